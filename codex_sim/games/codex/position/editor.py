"""Entering a position by clicks. A draft holds the keys of its file, and the card that is picked.

A click is a verb and its words: `pick cards 12`, `put 0 hand`, `lay 1 -1 1`, `top 0 3` and so on.
Seat 0 is the player's own, and the rivals follow. A number field adds its value: `set 0 score 12`.
"""

import math
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from typing import Any

from codex_sim.kit import Game, InputError, svg

from ..pictures import faces, scene
from ..pictures.faces import HEIGHT, WIDTH
from ..rules.cards import DECKS, KINGDOMS, SIDES, tidy_side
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
_HOW_TO = "Pick a card, then click where it goes. Pick a laid one to move it on top or remove it."
_PICKED = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, "none", stroke_width=5)

Draft = dict[str, Any]
_Palette = dict[str, list[tuple[str, str, str]]]  # by tab: a thing's click, label and picture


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

    def _things(self) -> _Palette:
        rows = self.game.cards
        things: _Palette = {tab: [] for tab in (_STARTERS, *KINGDOMS, _BACKS, _OBJECTIVES)}
        for row in rows[_STARTERS]:
            words = f"{_STARTERS} {row.id} {row.side}"
            things[_STARTERS].append((words, row.label, faces.starter(row)))
        for row in rows[_CARDS]:
            things[row.kingdom].append((f"{_CARDS} {row.id}", row.in_words, faces.front(row)))
        for deck, kingdom in product(DECKS, KINGDOMS):
            name = f"{kingdom} {deck}"
            things[_BACKS].append((f"{_BACKS} {name}", f"{name} back", faces.back(deck, kingdom)))
        for row in rows[_OBJECTIVES]:
            words = f"{_OBJECTIVES} {row.id}"
            things[_OBJECTIVES].append((words, row.in_words, faces.objective(row)))
        return things

    def _palette(self) -> tuple[str, str]:
        things, chosen = self._things(), self.draft["palette"]
        parts = [
            svg.moved(at * (WIDTH + 4), 0, _tab(name, f"show {name}", name == chosen))
            for at, name in enumerate(things)
        ]
        for at, (words, label, picture) in enumerate(things[chosen]):
            mark = _PICKED if words.split() == self.picked else ""
            button = svg.button(f"pick {label}", picture, mark, action=f"pick {words}")
            row, column = divmod(at, _ACROSS)
            parts.append(svg.moved(column * (WIDTH + 4), 38 + row * (HEIGHT + 4), button))
        height = 38 + math.ceil(len(things[chosen]) / _ACROSS) * (HEIGHT + 4)
        palette = svg.tag("g", *parts, class_="palette")
        return _HOW_TO, svg.drawing(_ACROSS * (WIDTH + 4), height, "Cards", palette)

    def _slot(self, click: str, is_open: bool) -> list[tuple[str, str]]:
        button = svg.button("put it here", scene.spot("here"), action=click)
        return [(button, "")] if is_open else []

    def _picture(self, table: str, name: object, is_up: bool = True) -> str:
        if table == _CARDS and (back := back_named(name)):
            return faces.back(back.deck, back.kingdom)
        try:
            row = naming.the_one(self.game.cards[table], table, name)
        except InputError:  # it is listed among the problems
            paper = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, svg.PAPER)
            return paper + svg.text(name, WIDTH / 2, HEIGHT / 2, 11, WIDTH)
        if table == _OBJECTIVES:
            return faces.objective(row)
        return faces.front(row) if is_up else faces.back(row.deck, row.kingdom)

    def _list(self, number: int, key: str, title: str) -> tuple[str, str]:
        cards = []
        for at, name in enumerate(_as_list(self.seats[number], key)):
            picture, click = self._picture(_LISTS[key], name), f"remove {number} {key} {at}"
            cards.append((svg.button(f"remove {name}", picture, action=click), "click to remove"))
        fits = self.kind == _LISTS[key] or (self.kind == _BACKS and number > 0)
        return scene.shelf(title, cards + self._slot(f"put {number} {key}", fits))

    def _starter(self, number: int) -> str:
        seat, picture = self.seats[number], scene.spot("starter")
        if "starter" in seat:
            rows = self.game.cards[_STARTERS]
            chosen = naming.the_one(rows, "starter", seat["starter"]).id
            side = tidy_side(seat.get("side", SIDES[0]))
            picture = "".join(faces.starter(r) for r in rows if (r.id, r.side) == (chosen, side))
        if self.kind != _STARTERS:
            return picture
        click = f"start {number}"
        return svg.button("lay the starter here", picture, scene.spot("here"), action=click)

    def _board(self, number: int) -> str:
        things, tools = [(0, 0, self._starter(number))], []
        for at, move in enumerate(_as_list(self.seats[number], "moves")):
            name, is_up, x, y = parts_of_move(move)
            if max(abs(x), abs(y)) > _FARTHEST:
                raise ValueError(f"{x},{y} is too far from the starter")
            picture, click = self._picture(_CARDS, name, is_up), f"pick laid {number} {at}"
            things.append((x, y, svg.button(f"pick {move}", picture, action=click)))
            if self.picked == ["laid", str(number), str(at)]:
                on_top = _tab("lies on top", f"top {number} {at}")
                remove = _tab("remove", f"remove {number} moves {at}")
                tools.append((x, y, on_top + svg.moved(0, 32, remove)))
        taken = {(x, y) for x, y, _ in things}
        xs, ys = (
            range(min(axis) - _MARGIN, max(axis) + _MARGIN + 1) for axis in zip(*taken, strict=True)
        )
        for x, y in product(xs, ys):
            if (x + y) % 2 == 0 and (x, y) not in taken:
                click = f"lay {number} {x} {y}"
                button = svg.button(f"lay it at {x},{y}", scene.spot("+"), action=click)
                tools.append((x, y, button if self.kind in (_CARDS, _BACKS) else ""))
        return scene.placed(things + tools)
