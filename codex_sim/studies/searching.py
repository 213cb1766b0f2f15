"""The search of `tune`: Optuna, led by a linear model of how each field moves each gap.

A sampler sees one number a trial, and needs hundreds of trials to level sixteen cards. The gaps
say much more, so the model proposes while it has a new idea, and Optuna's sampler otherwise.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from codex_sim.analysis.aims import miss
from codex_sim.engine.records import Array
from codex_sim.errors import optional

Point = tuple[int, ...]  # for each field, the index of its value

_ASKS_A_TRIAL = 5  # the sampler may repeat itself, which costs no games
_SAMPLER_SEEDS = 2**32


class Search:
    def __init__(self, sizes: Sequence[int], base: Point, penalty: float) -> None:
        self.sizes, self.base, self.penalty = sizes, base, penalty
        self.tried: dict[Point, Array | None] = {}  # the gaps; None where the game refuses it

    def run(self, gaps_at: Callable[[Point], Array | None], trials: int, seed: int) -> None:
        optuna = optional("optuna", "tune needs Optuna", "optuna")
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            sampler = optuna.samplers.TPESampler(seed=seed % _SAMPLER_SEEDS)
            study = optuna.create_study(sampler=sampler)
        finally:
            optuna.logging.set_verbosity(verbosity)
        for _ in range(trials * _ASKS_A_TRIAL):
            if len(self.tried) >= min(trials, math.prod(self.sizes)):
                return
            if idea := self._idea():
                study.enqueue_trial({str(field): index for field, index in enumerate(idea)})
            trial = study.ask()
            point = tuple(trial.suggest_int(str(f), 0, n - 1) for f, n in enumerate(self.sizes))
            if point not in self.tried:
                self.tried[point] = gaps_at(point)
            study.tell(trial, self.loss(point, self.tried[point]))

    def best(self) -> Point:
        return min(self.tried, key=lambda point: self.loss(point, self.tried[point]))

    def loss(self, point: Point, gaps: Array | None) -> float:
        """The miss, and for each changed field `penalty` times the base's miss."""
        at_base = self.tried[self.base]
        if gaps is None or at_base is None:
            return math.inf
        changed = np.count_nonzero(np.subtract(point, self.base))
        return miss(gaps) + self.penalty * miss(at_base) * int(changed)

    def _idea(self) -> Point | None:
        """The base; then one step in each field; then the best that the model sees."""
        probes = (
            _moved(self.base, field, index + 1 if index + 1 < self.sizes[field] else index - 1)
            for field, index in enumerate(self.base)
        )
        if probe := next((p for p in (self.base, *probes) if p not in self.tried), None):
            return probe
        point = self.best()
        predicted = self._model(point)
        while True:
            near = [_moved(point, f, i) for f, size in enumerate(self.sizes) for i in range(size)]
            better = min([point, *near], key=predicted)
            if better == point:
                break
            point = better
        untried = [each for each in (point, *near) if each not in self.tried]
        promising = predicted(self.best()) + self.penalty * self.loss(
            self.base, self.tried[self.base]
        )
        return min((p for p in untried if predicted(p) < promising), key=predicted, default=None)

    def _model(self, centre: Point) -> Callable[[Point], float]:
        """The loss, from a plane through the gaps at `centre` that trusts near trials most."""
        known = {point: gaps for point, gaps in self.tried.items() if gaps is not None}
        steps = np.subtract(list(known), centre)
        weights = 1 / (1 + np.abs(steps).sum(axis=1, keepdims=True))
        design = np.column_stack([steps, np.ones(len(steps))]) * weights
        slopes = np.linalg.lstsq(design, np.array(list(known.values())) * weights)[0][:-1]
        return lambda point: self.loss(point, known[centre] + np.subtract(point, centre) @ slopes)


def _moved(point: Point, field: int, index: int) -> Point:
    return (*point[:field], index, *point[field + 1 :])
