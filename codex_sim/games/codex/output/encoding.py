"""Codex as fixed-size arrays of whole numbers. Zero is nothing, or unseen."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from codex_sim.game_parts.card_games import padded_rows
from codex_sim.kit import Array, Encoding, Game, Int, Record, State, unpack

from ..rules import layout, supply
from ..rules.cards import (
    ANY,
    CORNER_WORDS,
    DECKS,
    KINGDOMS,
    LARGEST_PATTERN,
    POINTS_PER,
    SAME,
    SIDES,
    SYMBOLS,
    Card,
    Cornered,
    Objective,
)
from ..rules.layout import CORNERS, DRAW, KEEP, KINDS, SIDE
from .numbers import write_numbers
from .view import open_positions

_PHASES = (*KINDS, "over")
_CORNER_CODES = (*CORNER_WORDS, *map("+".join, product(SYMBOLS, repeat=2)))
_CELL_CODES = (*KINGDOMS, ANY, SAME)
_CARD_WIDTH = 2 + CORNERS + 2 + len(KINGDOMS)  # back, corners, points, needs
_STARTER_WIDTH = CORNERS + len(SYMBOLS)
_OBJECTIVE_WIDTH = 1 + len(SYMBOLS) + 3 * LARGEST_PATTERN


def _most_open(setup: Record) -> int:
    return int(CORNERS + 2 * setup.max_rounds)


def _firsts(setup: Record) -> tuple[int, int, int]:
    """After the sides come the objectives offered, the sources, and the placings."""
    first_draw = len(SIDES) + int(setup.secret_choices)
    return len(SIDES), first_draw, first_draw + int(supply.market_slots(setup)) + len(DECKS)


def _slots(setup: Record) -> int:
    return _firsts(setup)[-1] + 2 * int(setup.hand_size) * _most_open(setup)


def _slot_of(state: State, action: int) -> int:
    kind, subject, cell = unpack(int(action))
    first_keep, first_draw, first_placing = _firsts(state.setup)
    player = state.record.seats[state.player]
    if kind in (SIDE, DRAW):
        return first_draw + subject if kind == DRAW else subject
    if kind == KEEP:
        return int(first_keep + player.offered.tolist().index(subject))
    option = 2 * player.hand.tolist().index(layout.card_of(subject)) + layout.is_front(subject)
    position = open_positions(player.board).index(layout.position_of(cell))
    return int(first_placing + option * _most_open(state.setup) + position)


def _corners(row: Cornered) -> list[int]:
    return [_CORNER_CODES.index(corner) + 1 for corner in row.corners]


def _function_number(table: Mapping[int, Card | Objective], row: Card | Objective) -> int:
    """Tells apart the user's functions that score a table's rows."""
    return sorted({each.function for each in table.values() if each.function}).index(row.function)


def _observe(game: Game, view: dict[str, Any]) -> Array:
    setup = game.setup(len(view["players"]))
    cards, objectives = game.cards.by_id("cards"), game.cards.by_id("objectives")

    def card(number: int | None, back: dict[str, Any] | None = None) -> list[int]:
        if number is not None:
            row = cards[number]
            if row.function:
                per = len(POINTS_PER) + _function_number(cards, row)
            else:
                per = POINTS_PER.index(row.points_per)
            scoring = [row.points, per + 1]
            return [*card(None, dict(row))[:2], *_corners(row), *scoring, *row.needs]
        shown = [DECKS.index(back["deck"]) + 1, KINGDOMS.index(back["kingdom"]) + 1] if back else []
        return shown + [0] * (_CARD_WIDTH - len(shown))

    def objective(number: int) -> list[int]:
        row = objectives[number]
        cells = [(_CELL_CODES.index(kingdom) + 1, x, y) for kingdom, x, y in row.cells]
        if row.function:
            cells = [(len(_CELL_CODES) + 1 + _function_number(objectives, row), 0, 0)]
        return [
            row.points,
            *(
                row.symbols.count(each) - (row.kind == "most" and row.needs == each)
                for each in SYMBOLS
            ),
            *padded_rows(cells, LARGEST_PATTERN, 3),
        ]

    own = view["players"][0]
    seat = 0 if view["seat"] is None else view["seat"] + 1
    numbers = [_PHASES.index(view["phase"]), seat, view["rounds"], view["last_round"] or 0]
    numbers += [number for slot in view["market"] for number in card(slot)]
    for deck in view["decks"].values():
        numbers += [deck["left"], KINGDOMS.index(deck["top"]) + 1 if deck["top"] else 0]
    kept = [] if own["secret"] is None else [own["secret"]]
    for ids, room in (
        (view["common"], setup.commons),
        (view["offered"], setup.secret_choices),
        (kept, 1),
    ):
        numbers += padded_rows(list(map(objective, ids)), room, _OBJECTIVE_WIDTH)
    numbers += padded_rows([(1, x, y) for x, y in own["open"]], _most_open(setup), 3)
    for player in view["players"]:
        sides = [
            row
            for side in SIDES
            for row in game.cards["starters"]
            if (row.id, row.side) == (player["starter"], side)
        ]
        starter = [[*_corners(row), *map(row.centre_symbols.count, SYMBOLS)] for row in sides]
        numbers += [player["score"], SIDES.index(player["side"]) + 1 if player["side"] else 0]
        numbers += [*player["symbols"].values(), *padded_rows(starter, len(SIDES), _STARTER_WIDTH)]
        hand = [card(held["card"], held) for held in player["hand"]]
        laid = [[c["x"], c["y"], c["face"] == "up", *card(c["card"], c)] for c in player["board"]]
        numbers += padded_rows(hand, setup.hand_size, _CARD_WIDTH)
        numbers += padded_rows(laid, setup.max_rounds, 3 + _CARD_WIDTH)
    return np.array(numbers, Int)


ENCODING = Encoding(_slots, _slot_of, _observe, write_numbers)
