"""What a side loses on other terms, in the games of several bots that were trained apart."""

from typing import NamedTuple

import numpy as np

from codex_sim.analysis.intervals import t_quantile
from codex_sim.engine.records import Array

_FEWEST_DEALS = 20
_FLOOR = 0.75  # a higher one would make intervals too wide where the bots play alike
_SURELY = 2 / 3  # of a line, that all of an interval must pass


class Loss(NamedTuple):
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    n: int = 0

    def passes(self, line: float) -> bool:
        return self.estimate >= line and self.low > _SURELY * line

    def is_open(self, line: float) -> bool:
        return self.low < line < self.high


def loss_of(lost: Array, exposed: Array | None = None) -> Loss:
    """For each game that was `exposed` to the cause, or else for each. Axes: bot, side, deal.

    The interval is as wide as the differences between the bots make it, which holds the chance in
    their training. Those may be small by luck, so the chance in the deals sets a floor.
    """
    lost = lost.mean(axis=1, dtype=float)
    exposed = np.ones_like(lost) if exposed is None else exposed.mean(axis=1, dtype=float)
    if (deals := int(np.count_nonzero(exposed))) < _FEWEST_DEALS:
        return Loss()
    estimate, bots = lost.sum() / exposed.sum(), len(lost)
    errors = (lost - estimate * exposed) / exposed.mean()
    reach = t_quantile(errors.size) * errors.std(ddof=1) / np.sqrt(errors.size)
    if bots > 1:
        reach = max(
            _FLOOR * reach, t_quantile(bots) * errors.mean(axis=1).std(ddof=1) / np.sqrt(bots)
        )
    reach = max(reach, 1 / exposed.sum())  # the next deal may differ from all so far
    return Loss(float(estimate), float(estimate - reach), float(estimate + reach), deals)
