"""A draft as the panels of a table, with its cursor and its problems marked on the cards."""

from collections.abc import Iterator
from html import escape
from itertools import product
from typing import Any

from codex_sim.game_parts import pictures
from codex_sim.game_parts.card_games import place_in_words
from codex_sim.game_parts.pictures import Placed
from codex_sim.kit import Game, InputError, Panel, svg

from ..pictures import boards, faces
from ..pictures.faces import HEIGHT, WIDTH
from ..position import naming
from ..position.told import back_named, parts_of_move
from ..rules.cards import KINGDOMS, tidy_side
from .draft import CARDS, OBJECTIVES, STARTERS, Draft, Slot
from .palette import CHOSEN, palette, paper
from .problems import checked, name_of

_FARTHEST = 40  # places from the starter
_WANTED = {
    "starter": "{whose} starter, on the side that lies up",
    "hand": "a card of {whose} hand",
    "moves": "the card that lies there, or its back if it lies face down",
    "market": "a card of the market",
    "decks": "the back on top of the {at} deck",
    "common": "a common objective",
    "secret": "your secret objective",
    "offered": "an objective that you are offered",
}
_PROBLEM = (
    svg.box(0, 0, WIDTH, HEIGHT, "none", stroke=pictures.LOSS, stroke_width=5, class_="problem")
    + svg.tag("circle", cx=WIDTH / 2, cy=HEIGHT / 2, r=11, fill=pictures.LOSS)
    + svg.text("!", WIDTH / 2, HEIGHT / 2, 17, fill="#fff", font_weight=700)
)


def edited(
    game: Game, stored: dict[str, Any], click: str
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    draft = Draft(game, stored)
    if click:
        draft.click(*click.split())
    drawing = _Drawing(draft)
    said = {"prompt": _prompt(draft), "problems": drawing.checked.problems}
    return draft.stored() | said, list(drawing.panels())


def _prompt(draft: Draft) -> str:
    if slot := draft.cursor:
        wanted = _WANTED[slot.key].format(whose=name_of(slot.seat).lower(), at=slot.at)
        return f"Choose {wanted}."
    if draft.chosen:
        return "Click the place where it lies."
    return "Click a place on the board, and then its card. Click a rival to enter their cards."


class _Drawing:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.rows, self.checked = draft, draft.game.cards, checked(draft)

    def panels(self) -> Iterator[tuple[str, str]]:
        yield Panel(None, "Cards", palette(self.draft, self.checked.told), "palette")
        yield "Market", self._spread(0, "market")
        yield "On top of the decks", self._spread(0, "decks")
        yield "Common objectives", self._spread(0, "common")
        yield "Objectives on offer, if you have yet to choose", self._spread(0, "offered")
        for seat in range(len(self.draft.seats)):
            yield Panel(seat, "Board", self._board(seat), "board")
            yield Panel(seat, "Hand", self._spread(seat, "hand"))
            if not seat:
                yield Panel(seat, "Secret objective", self._spread(seat, "secret"))
            yield Panel(seat, "Numbers", self._numbers(seat))

    def _spread(self, seat: int, key: str) -> str:
        pieces = []
        for at, slot in enumerate(self.draft.slots(seat, key)):
            name = slot.at if key == "decks" else at + 1
            label = f"{name_of(seat) + ' hand' if key == 'hand' else key.capitalize()}, {name}"
            mark = (
                (seat, key) if key == "secret" else (seat, key, slot.at if key == "decks" else at)
            )
            button = self._slot(slot, label, self._face(slot), mark)
            pieces.append((faces.whole(label, button), slot.at if key == "decks" else ""))
        return svg.spread(pieces)

    def _slot(self, slot: Slot, label: str, face: str, mark: tuple[object, ...]) -> str:
        """A button that puts the cursor there."""
        problem = self.checked.marks.get(mark, "")
        if not face:
            label += ": empty"
            face = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, svg.PAPER, stroke_dasharray="4 3")
        marks = (_PROBLEM if problem else "") + (CHOSEN if slot == self.draft.cursor else "")
        return svg.button(f"{label}. {problem}".strip(), face, marks, action=f"slot {slot}")

    def _face(self, slot: Slot) -> str:
        name = self.draft.content(slot)
        if name is None:
            return ""
        if slot.key == "decks":
            return faces.back(slot.at, name) if name in KINGDOMS else paper(name)
        return self._named(slot.takes[-1], name, side=self.draft.seats[slot.seat].get("side"))

    def _named(self, table: str, name: object, is_up: bool = True, side: object = None) -> str:
        if table == CARDS and (back := back_named(name)):
            return faces.back(back.deck, back.kingdom)
        try:
            row = naming.the_one(self.rows[table], table, name)
        except InputError:  # it is listed among the problems
            return paper(name)
        if table == STARTERS:
            sides = (
                r for r in self.rows[table] if (r.id, r.side) == (row.id, tidy_side(side or ""))
            )
            return "".join(map(faces.starter, sides)) or paper("no side yet")
        return faces.objective(row) if table == OBJECTIVES else boards.face_of(row, is_up)

    def _board(self, seat: int) -> str:
        """Its cards lie in the order in which advice takes them to have been laid."""
        starter, moves = Slot(seat, "starter", "0"), self.draft.listed(seat, "moves")
        label = f"{name_of(seat)} starter"
        things = [(0, 0, self._slot(starter, label, self._face(starter), (seat, "starter")))]
        for at in dict.fromkeys([*self.checked.told.seats[seat].order, *range(len(moves))]):
            name, is_up, x, y = parts_of_move(moves[at])
            if max(abs(x), abs(y)) > _FARTHEST:
                raise ValueError(f"{x},{y} is too far from the starter")
            slot, label = Slot(seat, "moves", f"{x},{y}"), f"The card {place_in_words(x, y)}"
            face = self._named(CARDS, name, is_up)
            things.append((x, y, self._slot(slot, label, face, (seat, "moves", at))))
        return boards.placed([*things, *self._free_places(seat, things)])

    def _free_places(self, seat: int, things: list[Placed]) -> Iterator[Placed]:
        taken = {(x, y) for x, y, _ in things}
        around = {(x + a, y + b) for (x, y), a, b in product(taken, (-1, 1), (-1, 1))}
        for x, y in sorted(around - taken):
            slot = Slot(seat, "moves", f"{x},{y}")
            spot = boards.spot(svg.text("+", WIDTH / 2, HEIGHT / 2, 18))
            mark, label = CHOSEN if slot == self.draft.cursor else "", place_in_words(x, y)
            button = svg.button(f"The free place {label}", spot, mark, action=f"slot {slot}")
            yield x, y, button if seat == self.draft.seat else ""

    def _numbers(self, seat: int) -> str:
        given, told = self.draft.seats[seat], self.checked.told.seats[seat]
        if told.is_score_open:
            unsaid = "needed"  # it depends on the order of play
        else:
            unsaid = "?" if seat and not told.moves else str(sum(told.points))
        fields = [(f"{name_of(seat)} score", "score", unsaid)]
        if not seat:
            fields.append(("Your turns after this one", "turns_left", "?"))
        return "".join(
            f'<label class="number">{escape(label)} <input inputmode="numeric" size="5" '
            f'data-field="set {seat} {key}" value="{escape(str(given.get(key, "")))}" '
            f'placeholder="{placeholder}"/></label>'
            for label, key, placeholder in fields
        )
