"""The search for one card's fair price: other points first, then the game's own remedies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pandas as pd

from codex_sim.analysis.fairness import FAIR, HALF_A_POINT, UNFAIR
from codex_sim.engine.cards import Row

Change = dict[str, Any]  # a card's fields, with their new values
Remedies = Callable[[Any, bool], tuple[str, Sequence[Mapping[str, Any]]]]

_REACH = 1000  # points to either side, where the table sets no bound
_LEAST_SLOPE = 0.02  # in worth, that is expected of a printed point
_BOLDER = 4  # times as far, after each step that showed no effect


@dataclass(frozen=True)
class Trial:
    points: int
    remedy: Change  # of other fields
    found: pd.Series  # its row of `judge_worth`

    @property
    def rank(self) -> tuple[bool, float]:
        """The lowest is the fairest."""
        return self.found.verdict in UNFAIR, abs(self.found.estimate)

    @property
    def is_promising(self) -> bool:
        return bool(self.found.verdict == FAIR or abs(self.found.estimate) <= HALF_A_POINT)

    def surely_differs(self, other: "Trial") -> bool:
        return bool(self.found.low > other.found.high or self.found.high < other.found.low)


class PriceSearch:
    """Ask for `next_change`, play it, and `record` what it was worth."""

    def __init__(self, row: Row, printed: pd.Series, remedies: Remedies | None) -> None:
        self.row, self.trials = row, [Trial(int(printed.points), {}, printed)]
        self.reason = ""  # why no points make it fair, once all that might have been tried
        self.is_over = False
        self._remedies = remedies
        self._untried_remedies: list[Change] = []
        self._slope: float | None = None  # the worth of a point, once the trials have shown it

    @property
    def proposal(self) -> Change:
        """The fairest change that was not surely unfair; empty if there was none."""
        best = min(self.trials, key=lambda trial: trial.rank)
        return {} if best.found.verdict in UNFAIR else self._change(best.points, best.remedy)

    @property
    def is_exhausted(self) -> bool:
        """Whether the search is over, and all its trials but the proposal were surely unfair."""
        hopes = [trial for trial in self.trials if trial.found.verdict not in UNFAIR]
        return self.is_over and len(hopes) <= 1 and not any(hope.is_promising for hope in hopes)

    def record(self, change: Change, found: pd.Series) -> None:
        remedy = {name: value for name, value in change.items() if name != "points"}
        self.trials.append(Trial(int(found.points), remedy, found))

    def next_change(self, allows: Callable[[Change], object]) -> Change | None:
        """None when the search is over."""
        remedy = self.trials[-1].remedy
        alike = [trial for trial in self.trials if trial.remedy == remedy]
        best = min(alike, key=lambda trial: trial.rank)
        # A card that is idle even with a remedy needs a stronger one, not other points.
        if not (remedy and best.found.is_idle):
            for points in self._points_to_try(best, alike):
                if allows(change := self._change(points, remedy)):
                    return change
        if best.found.verdict in UNFAIR and not self.reason:
            self._give_up_on_points(best, alike)
        if not best.is_promising:
            points = best.points if best.found.estimate > 0 else self.trials[0].points
            while self._untried_remedies:
                if allows(change := self._change(points, self._untried_remedies.pop(0))):
                    return change
        self.is_over = True
        return None

    def _change(self, points: int, remedy: Change) -> Change:
        fields = {"points": points, **remedy}
        return {name: value for name, value in fields.items() if value != getattr(self.row, name)}

    def _points_to_try(self, best: Trial, alike: list[Trial]) -> list[int]:
        """The most promising first."""
        if shown := [t for t in alike if t.points != best.points and t.surely_differs(best)]:
            other = min(shown, key=lambda trial: abs(trial.points - best.points))
            self._slope = (other.found.estimate - best.found.estimate) / (
                other.points - best.points
            )
        step = -best.found.estimate / (self._slope or self._guessed_slope(len(alike)))
        if best.is_promising and abs(step) < HALF_A_POINT:
            return []
        if not best.is_promising and (between := _between_weak_and_strong(alike)):
            return between
        if self._slope or best.found.verdict not in UNFAIR:
            return _up_to_next_trial(best, step, alike)
        # Nothing has shown yet which way points push this card, so both ways stay open.
        by_points = sorted(alike, key=lambda trial: trial.points * step)
        onward = _up_to_next_trial(by_points[-1], step, alike)
        backward = _up_to_next_trial(by_points[0], -2 * step, alike)
        return onward if best.found.is_idle else onward + backward

    def _guessed_slope(self, tried: int) -> float:
        """What the card scores for each printed point, if the game tells."""
        printed, slope = self.trials[0], 1.0
        if printed.points and pd.notna(printed.found.scored):
            slope = printed.found.scored / printed.points
        if abs(slope) < _LEAST_SLOPE:
            slope = _LEAST_SLOPE
        return float(slope / _BOLDER ** (tried - 1))

    def _give_up_on_points(self, best: Trial, alike: list[Trial]) -> None:
        is_weak = bool(best.found.estimate < 0)
        if any((trial.found.estimate < 0) != is_weak for trial in alike):
            self.reason = "the next points that the table allows take it past what is fair"
        elif self._remedies:
            self.reason, changes = self._remedies(self.row, is_weak)
            self._untried_remedies = [dict(change) for change in changes]
        elif best.found.is_idle:
            self.reason = "it hardly ever scores"
        elif self._slope is None:
            self.reason = "other points were not seen to make a difference"
        else:
            self.reason = f"it stays {best.found.verdict} at {best.points}, the table's limit"


def _between_weak_and_strong(alike: list[Trial]) -> list[int]:
    """The untried points between two trials on either side of the average, likeliest first."""
    for lower, upper in pairwise(sorted(alike, key=lambda trial: trial.points)):
        if lower.found.estimate * upper.found.estimate < 0:
            part = lower.found.estimate / (lower.found.estimate - upper.found.estimate)
            return _up_to_next_trial(lower, part * (upper.points - lower.points), alike)
    return []


def _up_to_next_trial(start: Trial, step: float, alike: list[Trial]) -> list[int]:
    """The untried points in the direction of `step`, those nearest to its end first."""
    tried, direction = {trial.points for trial in alike}, 1 if step > 0 else -1
    points = []
    for distance in range(1, _REACH + 1):
        if (value := start.points + direction * distance) in tried:
            break
        points.append(value)
    return sorted(points, key=lambda value: abs(value - start.points - step))
