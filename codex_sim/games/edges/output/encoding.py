"""The game as fixed-size arrays of whole numbers, none negative. Zero is nothing, or unseen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from codex_sim.game_parts.card_games import padded_rows
from codex_sim.kit import Array, Encoding, Game, Int, Record, State, unpack

from ..rules.cards import SCOPES, SYMBOLS
from ..rules.layout import DECK, DRAW, EDGES, SIDE, SIDES, most_open
from .numbers import write_numbers
from .view import open_cells

_CARD_WIDTH = EDGES + 2  # then its points and its hidden symbols
_PLACE_WIDTH = 2


def _most_held(setup: Record) -> int:
    return int(min(setup.hand_limit, setup.card_count))


def _most_open(setup: Record) -> int:
    return most_open(int(setup.card_count) + 1) if setup.attaches_to_any else EDGES


def _first_play(setup: Record) -> int:
    """Before the plays come the sides, the market's slots and the deck."""
    return SIDES + int(setup.market_size) + 1


def _slots(setup: Record) -> int:
    return _first_play(setup) + _most_held(setup) * _most_open(setup)


def _slot_of(state: State, action: int) -> int:
    kind, subject, cell = unpack(int(action))
    setup, player = state.setup, state.record.seats[state.player]
    if kind == SIDE:
        return subject
    if kind == DRAW:
        return SIDES + (int(setup.market_size) if subject == DECK else subject)
    held, opening = player.hand.tolist().index(subject), list(open_cells(player.board)).index(cell)
    return _first_play(setup) + held * _most_open(setup) + opening


def _symbols(names: Sequence[str | None]) -> list[int]:
    return [SYMBOLS.index(name) + 1 if name else 0 for name in names]


def _card(card: dict[str, Any]) -> list[int]:
    hidden = 0 if card["hidden"] is None else len(card["hidden"]) + 1
    return [*_symbols(card["edges"] or [None] * EDGES), card["points"] or 0, hidden]


def _observe(game: Game, view: dict[str, Any]) -> Array:
    setup = game.setup(len(view["players"]))
    cards = int(setup.card_count)

    def place(cell: dict[str, Any]) -> list[int]:
        return [cell[axis] + cards + 2 for axis in "xy"]

    numbers = [view["seat"], view["rounds"], view["deck"]]
    for goal in map(game.cards.by_id("objectives").__getitem__, view["common"]):
        numbers += [*_symbols([goal.symbol]), SCOPES.index(goal.scope) + 1]
    numbers += padded_rows(list(map(_card, view["market"])), int(setup.market_size), _CARD_WIDTH)
    openings = [place(cell) + _symbols(cell["touches"]) for cell in view["players"][0]["open"]]
    numbers += padded_rows(openings, _most_open(setup), _PLACE_WIDTH + EDGES)
    for player in view["players"]:
        sides = {row.side: row for row in game.cards["starters"] if row.id == player["starter"]}
        up = {None: 0, "front": 1, "back": 2}[player["side"]]
        numbers += [player["score"], len(player["hand"]), *player["counts"], up]
        numbers += _symbols([*sides["front"].edges, *sides["back"].edges])
        numbers += padded_rows(list(map(_card, player["hand"])), _most_held(setup), _CARD_WIDTH)
        laid = [place(card) + _card(card) for card in player["board"]]
        numbers += padded_rows(laid, cards, _PLACE_WIDTH + _CARD_WIDTH)
    return np.array(numbers, Int)


ENCODING = Encoding(_slots, _slot_of, _observe, write_numbers)
