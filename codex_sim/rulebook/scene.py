"""A rulebook's table, laid out from its piles and fields, with a button on each option."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import Any

from codex_sim.engine.game import State
from codex_sim.engine.parts import Panel
from codex_sim.engine.views import view_as_html
from codex_sim.kit import svg
from codex_sim.machine.knowledge import is_face_up
from codex_sim.rulebook import sheet, words
from codex_sim.rulebook.position import CardRef, PileRef, SeatRef, position_of
from codex_sim.rulebook.translation.program import parts_of

_WIDTH, _HEIGHT, _CELL = svg.PLAIN_WIDTH, svg.PLAIN_HEIGHT, 56
_BACK, _EMPTY = "#51607a", "#f1efe8"
_SEAT_COLOURS = (
    "#1f6fb2",
    "#c0392b",
    "#2d7d46",
    "#8e44ad",
    "#a35f00",
    "#0b7a7a",
    "#b03a7c",
    "#555",
)
_MOST_NAMED = 4
_LARGEST_BOARD = 30  # cells each way


def face(columns: dict[str, Any]) -> str:
    shown = [(n, v) for n, v in columns.items() if v and n not in ("id", "name", sheet.COUNT)]
    return svg.plain_card(columns["name"], shown)


def picture(row: Any) -> str:
    return svg.drawing(_WIDTH, _HEIGHT, row.name, face(sheet.columns_of(row)))


def _blank(fill: str, text: object, ink: str) -> str:
    frame = svg.box(1, 1, _WIDTH - 2, _HEIGHT - 2, fill, rx=5)
    return frame + svg.text(text, _WIDTH / 2, _HEIGHT / 2, 16, _WIDTH - 8, fill=ink)


class _Scene:
    def __init__(self, state: State, seat: int | None) -> None:
        self.position, self.seat = position_of(state), seat
        is_asked = seat is not None and seat == state.player
        self.options = dict(enumerate(self.position.options)) if is_asked else {}
        self.names = words.option_names(self.position) if is_asked else []

    def panels(self) -> Iterator[Panel]:
        position = self.position
        for holder in (None, *range(position.players)):
            fields = self._plain_fields(holder)
            for name in [name for name, value in fields.items() if _is_board(value)]:
                yield Panel(holder, _title(name), self._board(fields.pop(name)))
            for number, slot in enumerate(position.linked.piles):
                if slot.owner == holder and (number or position.record["piles"][0]["length"]):
                    summary = self._summary(number)
                    yield Panel(holder, _title(slot.title), self._pile(number), summary=summary)
            if fields:
                data = words.as_data(position, fields, self.seat)
                short = (name for name, value in data.items() if not isinstance(value, list | dict))
                said = (f"{n} {words.in_words(position, fields[n], self.seat)}" for n in short)
                title = "On the table" if holder is None else "Counters"
                summary = " · ".join(said).replace("_", " ")
                yield Panel(holder, title, view_as_html(data), summary=summary)

    def _summary(self, pile: int) -> str:
        """A few cards in sight go by their names, and any others by their number."""
        title = self.position.linked.piles[pile].title
        kinds = self.position.sight_of(pile, self.seat).placed
        if kinds and None not in kinds and len(set(kinds)) <= _MOST_NAMED:
            return f"{title}: {words.cards_in_words(self.position, kinds)}"
        return f"{title} {len(kinds)}" if kinds else ""

    def _plain_fields(self, holder: int | None) -> dict[str, Any]:
        position, program = self.position, self.position.linked.program
        fields = position.fields(holder)
        if holder is None and self.options:
            held = position.variables()
            fields = {n: v for n, v in held.items() if not isinstance(v, SeatRef)} | fields
        unused = {"tie_break", "team"} - set(program.assigned)
        left_out = program.book.parameters if holder is None else ("score", *unused)
        return {
            name: value
            for name, value in fields.items()
            if name not in left_out and not name.startswith(("_", "."))
            if not any(isinstance(part, PileRef) for part in parts_of(value))
        }

    def _thing(self, option: Any) -> Any:
        """What stands for a card or a pile on the table."""
        if not isinstance(option, CardRef):
            return option if isinstance(option, PileRef) else None
        card = self.position.cards[option.number]
        if is_face_up(self.position.record, option.number, self.seat or 0):
            return int(card["pile"]), int(card["kind"])
        return int(card["pile"]), ~self.position.pile(int(card["pile"])).index(option.number)

    def _clickable(self, thing: Any, label: str, shapes: str) -> str:
        """An option of two things takes two clicks."""
        later = []
        for action, option in self.options.items():
            pair = [self._thing(part) for part in option] if isinstance(option, tuple) else []
            if self._thing(option) == thing:
                return svg.button(self.names[action], shapes, action=action)
            if len(pair) == 2 and all(pair) and pair[0] != pair[1] and thing in pair:
                later.append((action, pair[0]))
        if any(first == thing for _, first in later):
            shapes = svg.button(label, shapes, pick=_pick(thing))
        cover = svg.box(1, 1, _WIDTH - 2, _HEIGHT - 2, "#2d7d46", rx=5, fill_opacity=0.18)
        return shapes + "".join(
            svg.shown(_pick(first), svg.button(self.names[action], cover, action=action))
            for action, first in later
            if first != thing
        )

    def _pile(self, number: int) -> str:
        position = self.position
        sight = position.sight_of(number, self.seat)
        offered = [p for o in self.options.values() for p in parts_of(o) if isinstance(p, CardRef)]
        blind = sorted({~t[1] for t in map(self._thing, offered) if t[0] == number and t[1] < 0})
        known = [kind for kind in (*sight.unplaced, *sight.placed) if kind is not None]
        counts, top = Counter(known), next(iter(sight.placed[-1:]), None)
        is_deck = position.linked.piles[number].seen_by == "nobody" and not any(
            self._thing(card)[0] == number and self._thing(card)[1] >= 0 for card in offered
        )
        pieces: list[tuple[Any, str, str, str]] = []
        if is_deck and sight.placed and not blind:
            counts = Counter() if top is None or self.seat is not None else Counter([top])
        for kind in sorted(counts) if len(counts) < len(known) else counts:
            remarks = [f"× {counts[kind]}"] * (counts[kind] > 1)
            remarks += ["on top"] * (kind == top and self._has_order(number, len(known)))
            shapes = face(position.linked.kinds[kind])
            pieces.append(((number, kind), position.name_of(kind), shapes, ", ".join(remarks)))
        for place in blind:
            label = f"face-down card {place + 1}"
            pieces.append(
                ((number, ~place), label, _blank(_BACK, "?", "white"), f"no. {place + 1}")
            )
        if not blind and (rest := len(sight.placed) - counts.total()):
            label = f"{rest} face down"
            if is_deck and known and self.seat is not None:
                label += f", with {words.cards_in_words(position, known)}"
                label += "" if top is None else f"; {position.name_of(top)} is on top"
            pieces.insert(0, (None, label, _blank(_BACK, rest, "white"), ""))
        is_target = any(PileRef(number) in parts_of(option) for option in self.options.values())
        if is_target or not pieces:
            label = words.pile_name(position, number)
            shapes = _blank(_EMPTY, "here" if is_target else "empty", "#5a5a5a")
            pieces.append((PileRef(number), label, shapes, ""))
        return svg.spread(
            [
                (
                    svg.drawing(_WIDTH, _HEIGHT, label, self._clickable(thing or (), label, s)),
                    remark,
                )
                for thing, label, s, remark in pieces
            ]
        )

    def _has_order(self, pile: int, known: int) -> bool:
        """Whether its top card is worth marking."""
        program, slot = self.position.linked.program, self.position.linked.piles[pile]
        return known > 1 and "top" in program.names and slot.seen_by != "owner"

    def _board(self, rows: Any) -> str:
        """Options of a row and a column lie on it, if all those cells look the same."""
        places = {o: action for action, o in self.options.items() if _is_cell(o, rows)}
        is_meant = len({repr(rows[row][column]) for row, column in places}) == 1
        cells = []
        for row, line in enumerate(rows):
            for column, value in enumerate(line):
                shapes = svg.box(1, 1, _CELL - 2, _CELL - 2, svg.PAPER) + self._mark(value)
                if is_meant and (row, column) in places:
                    label = f"row {row + 1}, column {column + 1}"
                    shapes = svg.button(label, shapes, action=places[row, column])
                cells.append(svg.moved(column * _CELL, row * _CELL, shapes))
        return svg.drawing(len(rows[0]) * _CELL, len(rows) * _CELL, "The board", *cells)

    def _mark(self, value: Any) -> str:
        middle = _CELL / 2
        if isinstance(value, SeatRef):
            disc = svg.tag("circle", cx=middle, cy=middle, r=20, fill=_SEAT_COLOURS[value.seat])
            text = "You" if value.seat == self.seat else _ORDINALS[value.seat]
            return disc + svg.text(text, middle, middle, 14, fill="white", font_weight=700)
        text = "" if value is None else words.in_words(self.position, value, self.seat)
        return svg.text(text, middle, middle, 20, _CELL - 6)


_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")


def _pick(thing: Any) -> str:
    return escape("-".join(map(str, thing if isinstance(thing, tuple) else [thing.number])))


def _title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def _is_board(value: Any) -> bool:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return False
    widths = {len(row) for row in value}
    return len(widths) == 1 and all(2 <= size <= _LARGEST_BOARD for size in (len(value), *widths))


def _is_cell(option: Any, rows: list[list[Any]]) -> bool:
    is_pair = isinstance(option, tuple) and [type(part) for part in option] == [int, int]
    return is_pair and 0 <= option[0] < len(rows) and 0 <= option[1] < len(rows[0])


def seen_by(state: State, seat: int | None = None) -> list[Panel]:
    """For a seat of None, with the hidden cards."""
    return list(_Scene(state, seat).panels())
