"""How a seat stands: its points, and how near it is to an objective."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from codex_sim.kit import Record, State, compiled

from ..rules import mechanics
from ..rules.cards import KINGDOMS, Objective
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


def of_objective(state: State, seat: int, goal: Objective, player: Mapping[str, Any]) -> list[str]:
    points = goal_points(state.setup, state.record, seat, goal.id)
    lines = [f"Scores {points} now."]
    if goal.symbols:
        needs = Counter(goal.symbols)
        times = min(player["symbols"][symbol] // count for symbol, count in needs.items())
        lacking = {
            symbol: (times + 1) * count - player["symbols"][symbol]
            for symbol, count in needs.items()
        }
        lines.append(
            f"For {goal.points} more: {', '.join(f'{n} {s}' for s, n in lacking.items() if n > 0)}."
        )
    elif goal.cells:
        lines.append(
            f"The nearest unfinished match has {_nearest(goal, player)} of {len(goal.cells)} cards."
        )
    return lines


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
