"""Entering a position by clicks. A draft holds the keys of its file, and the card that is picked.

A click is a verb and its words: `pick cards 12`, `put 0 hand`, `lay 1 -1 1`, `top 0 3` and so on.
Seat 0 is the player's own, and the rivals follow. A number field adds its value: `set 0 score 12`.
"""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from codex_sim.kit import Game, InputError, svg

from ..pictures import faces, scene
from ..pictures.faces import HEIGHT, WIDTH
from ..rules.cards import DECKS, KINGDOMS, SIDES
from . import naming
from .numbers import number_fields
from .told import back_named, parts_of_move

_CARDS, _BACKS, _OBJECTIVES, _STARTERS = "cards", "backs", "objectives", "starters"
_LISTS = {
    "hand": _CARDS,
    "market": _CARDS,
    "common": _OBJECTIVES,
    "offered": _OBJECTIVES,
    "secret": _OBJECTIVES,
}
_MARGIN, _FARTHEST = 2, 40  # places around a board, and from its starter
_ACROSS = 10  # cards in a row of the palette

Draft = dict[str, Any]


def edited(game: Game, draft: Draft, click: str) -> tuple[Draft, list[tuple[str, str]]]:
    draft = {"position": {}, "picked": [], "palette": _STARTERS} | deepcopy(draft)
    draft["position"].pop("format", None)
    if click:
        _apply(draft, *click.split())
    return draft, list(_Drawing(game, draft).panels())


def _seats(draft: Draft) -> list[dict[str, Any]]:
    return [draft["position"], *draft["position"].get("rivals", [])]


def _as_list(told: dict[str, Any], key: str) -> list[Any]:
    values = told.get(key, [])
    return list(values) if isinstance(values, list) else [values]


def _apply(draft: Draft, verb: str, *words: str) -> None:
    position, picked = draft["position"], draft["picked"]
    draft["picked"] = list(words) if verb == "pick" and list(words) != picked else []
    if verb == "show":
        draft["palette"] = words[0]
    elif verb == "rivals":
        position["rivals"] = [*position.get("rivals", []), {}][: int(words[0])]
    elif verb != "pick":
        _change(_seats(draft)[int(words[0])], " ".join(picked[1:]), verb, *words[1:])
        draft["palette"] = KINGDOMS[0] if verb == "start" else draft["palette"]


def _change(seat: dict[str, Any], picked: str, verb: str, *words: str) -> None:
    moves = _as_list(seat, "moves")
    if verb == "start":
        seat["starter"], seat["side"] = picked.split()
    elif verb == "put":
        seat[words[0]] = picked if words[0] == "secret" else [*_as_list(seat, words[0]), picked]
    elif verb == "set":
        seat.pop(words[0], None)
        if len(words) > 1:  # anything but a whole number is listed among the problems
            seat[words[0]] = int(words[1]) if words[1].isdecimal() else words[1]
    elif verb == "deck":
        seat.setdefault("decks", {})[picked.split()[1]] = picked.split()[0]
    elif verb == "lay":
        seat["moves"] = [
            *moves,
            f"{picked} {'down' if back_named(picked) else 'up'} at {words[0]},{words[1]}",
        ]
    elif verb == "top":
        moves.append(moves.pop(int(words[0])))
        seat["moves"] = moves
    elif verb == "remove":
        seat[words[0]] = [
            value for at, value in enumerate(_as_list(seat, words[0])) if at != int(words[1])
        ]
        if not seat[words[0]]:
            del seat[words[0]]


def _tab(label: str, click: str, is_chosen: bool = False) -> str:
    box = svg.box(1, 1, WIDTH - 2, 30, "#fff2c6" if is_chosen else svg.PAPER)
    return svg.button(label, box, svg.text(label, WIDTH / 2, 16, 12, WIDTH - 6), action=click)


class _Drawing:
    def __init__(self, game: Game, draft: Draft) -> None:
        self.game, self.draft, self.seats = game, draft, _seats(draft)
        self.picked = draft["picked"]
        self.kind = self.picked[0] if self.picked else ""

    def panels(self) -> Iterator[tuple[str, str]]:
        yield self._palette()
        yield "Scores", number_fields(self.game, self.seats)
        for number in range(len(self.seats)):
            whose = f"Rival {number}'s" if number else "Your"
            yield f"{whose} board", self._board(number)
            yield self._list(number, "hand", f"{whose} hand")
        yield self._list(0, "market", "Market")
        tops = self.seats[0].get("decks", {}).items()
        decks = [(faces.back(deck, top), deck) for deck, top in tops if top in KINGDOMS]
        yield scene.shelf("On top of the decks", decks + self._slot("deck 0", self.kind == _BACKS))
        yield self._list(0, "common", "Common objectives")
        yield self._list(0, "secret", "Your secret objective")
        yield self._list(0, "offered", "Or those that you must choose from")
        counts = {"add a rival": len(self.seats), "remove a rival": len(self.seats) - 2}
        tabs = [
            (_tab(label, f"rivals {count}"), "")
            for label, count in counts.items()
            if 0 <= count < self.game.spec.players[-1]
        ]
        yield "Rivals", svg.shelf("Rivals", tabs, WIDTH, 32)

    def _palette(self) -> tuple[str, str]:
        rows, chosen = self.game.cards, self.draft["palette"]
        things = {
            _STARTERS: [
                (f"{_STARTERS} {r.id} {r.side}", r.label, faces.starter(r)) for r in rows[_STARTERS]
            ],
            **{
                k: [
                    (f"{_CARDS} {r.id}", r.in_words, faces.front(r))
                    for r in rows[_CARDS]
                    if r.kingdom == k
                ]
                for k in KINGDOMS
            },
            _BACKS: [
                (f"{_BACKS} {k} {d}", f"{k} {d} back", faces.back(d, k))
                for d in DECKS
                for k in KINGDOMS
            ],
            _OBJECTIVES: [
                (f"{_OBJECTIVES} {r.id}", r.in_words, faces.objective(r)) for r in rows[_OBJECTIVES]
            ],
        }
        parts = [
            svg.moved(at * (WIDTH + 4), 0, _tab(name, f"show {name}", name == chosen))
            for at, name in enumerate(things)
        ]
        for at, (words, label, picture) in enumerate(things[chosen]):
            frame = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, "none", stroke_width=5)
            mark = frame if words.split() == self.picked else ""
            place = at % _ACROSS * (WIDTH + 4), 38 + at // _ACROSS * (HEIGHT + 4)
            parts.append(
                svg.moved(
                    *place, svg.button(f"pick {label}", picture, mark, action=f"pick {words}")
                )
            )
        title = (
            "Pick a card, then click where it goes. Pick a laid one to move it on top or remove it."
        )
        height = 38 + -(-len(things[chosen]) // _ACROSS) * (HEIGHT + 4)
        return title, svg.drawing(
            _ACROSS * (WIDTH + 4), height, "Cards", svg.tag("g", *parts, class_="palette")
        )

    def _slot(self, click: str, is_open: bool) -> list[tuple[str, str]]:
        return (
            [(svg.button("put it here", scene.spot("here"), action=click), "")] if is_open else []
        )

    def _picture(self, table: str, name: Any, is_up: bool = True) -> str:
        row: Any = back_named(name) if table == _CARDS else None
        is_back = bool(row) or not is_up
        try:
            row = row or naming.the_one(self.game.cards[table], table, name)
        except InputError:  # it is listed among the problems
            return svg.box(1, 1, WIDTH - 2, HEIGHT - 2, svg.PAPER) + svg.text(
                name, WIDTH / 2, HEIGHT / 2, 11, WIDTH
            )
        return (
            faces.objective(row)
            if table == _OBJECTIVES
            else faces.back(row.deck, row.kingdom)
            if is_back
            else faces.front(row)
        )

    def _list(self, number: int, key: str, title: str) -> tuple[str, str]:
        cards = [
            (
                svg.button(
                    f"remove {name}",
                    self._picture(_LISTS[key], name),
                    action=f"remove {number} {key} {at}",
                ),
                "click to remove",
            )
            for at, name in enumerate(_as_list(self.seats[number], key))
        ]
        fits = self.kind == _LISTS[key] or (self.kind == _BACKS and number > 0)
        return scene.shelf(title, cards + self._slot(f"put {number} {key}", fits))

    def _board(self, number: int) -> str:
        seat, starter = self.seats[number], scene.spot("starter")
        if "starter" in seat:
            chosen = naming.the_one(self.game.cards[_STARTERS], "starter", seat["starter"]).id
            side = str(seat.get("side", SIDES[0])).lower().replace("center", "centre")
            starter = "".join(
                faces.starter(r)
                for r in self.game.cards[_STARTERS]
                if (r.id, r.side) == (chosen, side)
            )
        if self.kind == _STARTERS:
            starter = svg.button(
                "lay the starter here", starter, scene.spot("here"), action=f"start {number}"
            )
        things, tools = [(0, 0, starter)], []
        for at, move in enumerate(_as_list(seat, "moves")):
            name, is_up, x, y = parts_of_move(move)
            if max(abs(x), abs(y)) > _FARTHEST:
                raise ValueError(f"{x},{y} is too far from the starter")
            things.append(
                (
                    x,
                    y,
                    svg.button(
                        f"pick {move}",
                        self._picture(_CARDS, name, is_up),
                        action=f"pick laid {number} {at}",
                    ),
                )
            )
            if self.picked == ["laid", str(number), str(at)]:
                tools.append(
                    (
                        x,
                        y,
                        _tab("lies on top", f"top {number} {at}")
                        + svg.moved(0, 32, _tab("remove", f"remove {number} moves {at}")),
                    )
                )
        taken = {(x, y) for x, y, _ in things}
        xs, ys = (
            range(min(axis) - _MARGIN, max(axis) + _MARGIN + 1) for axis in zip(*taken, strict=True)
        )
        free = [(x, y) for x in xs for y in ys if not (x + y) % 2 and (x, y) not in taken]
        for x, y in free:
            button = svg.button(
                f"lay it at {x},{y}", scene.spot("+"), action=f"lay {number} {x} {y}"
            )
            tools.append((x, y, button if self.kind in (_CARDS, _BACKS) else ""))
        return scene.placed(things + tools)
