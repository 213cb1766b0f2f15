"""How a seat stands: its points, and how near it is to an objective."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Record, State, compiled

from ..rules import mechanics
from ..rules.cards import KINGDOMS, Card, Objective, symbols_on
from ..rules.layout import SETUP, STATE
from ..rules.setup import index_of


def _goal_points(setup: Record, state: Record, seat: int, objective: int) -> int:
    return mechanics.goal_points(
        setup, state, seat, state.seats[seat].board, setup.objectives[objective]
    )


def goal_points(setup: Record, state: Record, seat: int, objective: int) -> int:
    """What the objective with this id would score now."""
    call = compiled(_goal_points, SETUP, STATE, np.int64, np.int64)
    return int(call(setup, state, seat, index_of(setup, "objective", objective)))


def card_points(state: State, seat: int) -> int:
    return int(state.record.seats[seat].card_points) if state.is_over else state.scores[seat]


def goals_points(state: State, seat: int, objectives: Sequence[int]) -> int:
    return sum(goal_points(state.setup, state.record, seat, number) for number in objectives)


def symbols_added(card: Card, is_up: bool) -> Counter[str]:
    return Counter(symbols_on(card.corners) if is_up else [card.kingdom])


def of_objective(state: State, seat: int, goal: Objective, player: Mapping[str, Any]) -> str:
    """What it scores now, and what the next time still takes."""
    text = counted(goal_points(state.setup, state.record, seat, goal.id), "point")
    if goal.symbols:
        needs, shown = Counter(goal.symbols), player["symbols"]
        times = min(shown[symbol] // count for symbol, count in needs.items()) + 1
        lacking = ((times * count - shown[symbol], symbol) for symbol, count in needs.items())
        return f"{text}; next: {', '.join(f'{n} more {symbol}' for n, symbol in lacking if n > 0)}"
    if goal.cells:
        return f"{text}; next: {counted(len(goal.cells) - _nearest(goal, player), 'more card')}"
    return text


def _nearest(goal: Objective, player: Mapping[str, Any]) -> int:
    """Of those with no wrong card in their way."""
    laid = {(card["x"], card["y"]): card["kingdom"] for card in player["board"]} | {(0, 0): None}
    best = 0
    for x, y in laid:
        for anchor in goal.cells:
            places = [(cell, (x + cell.x - anchor.x, y + cell.y - anchor.y)) for cell in goal.cells]
            fits = [
                laid[at] == cell.kingdom or (bool(laid[at]) and cell.kingdom not in KINGDOMS)
                for cell, at in places
                if at in laid
            ]
            if all(fits) and len(fits) < len(goal.cells):
                best = max(best, len(fits))
    return best
