"""What `tune` aims for, and how far a setting misses it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from codex_sim.analysis import estimates, intervals, sums, verdicts
from codex_sim.analysis.contests import overall_topic, seats_topic
from codex_sim.analysis.rows import Part
from codex_sim.analysis.topics import fair_values, judged_only, narrowed, what_matters
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Measure, Topic
from codex_sim.errors import InputError, unknown

_BLOCKS = 20  # of games, which the jackknife leaves out in turn


@dataclass(frozen=True)
class Aim:
    """Level win rates within a topic, or a target for one of the game's means."""

    topic: Topic  # with one measure
    game: Game
    target: float | None = None

    @classmethod
    def of(cls, game: Game, text: str) -> "Aim":
        """From `"objectives"`, `"seats"` or `"rounds=18"`."""
        name, equals, number = (part.strip() for part in str(text).lower().partition("="))
        name = name.removeprefix("level").strip(" -_")
        levelled = {topic.name: topic for topic in _levelled(game)}
        means = [measure.metric for measure in overall_topic(game).measures]
        if name in levelled and not equals:
            return cls(levelled[name], game)
        if name not in means:
            raise unknown(f"aim for {game.name}", text, [*levelled, *(f"{m}=N" for m in means)])
        try:
            target = float(number)
        except ValueError:
            target = math.nan
        if not math.isfinite(target):
            raise InputError(f"Give the aim a number, as in {name}=18, not {text!r}.")
        return cls(narrowed(overall_topic(game), name), game, target)

    @property
    def measure(self) -> Measure:
        return self.topic.measures[0]

    @classmethod
    def from_words(cls, game: Game, words: str) -> "Aim":
        """The aim that prints as these."""
        texts = [topic.name for topic in _levelled(game)]
        if not words.startswith("level"):
            target = words.rpartition(" ")[2]
            texts = [f"{each.metric}={target}" for each in overall_topic(game).measures]
        return next(aim for text in texts if str(aim := cls.of(game, text)) == words)

    def __str__(self) -> str:
        if self.target is None:
            return f"level {self.topic.title.lower()}"
        return f"{self.measure.title.lower()} at {self.target:g}"

    def judged(self, rows: pd.DataFrame, threshold: float) -> pd.DataFrame:
        """Estimates of the aim's measure, each with a `verdict` and how far it is `off` the aim."""
        if self.target is None:
            wanted = fair_values(self.topic, rows)
            threshold = what_matters(self.topic, wanted, threshold)
        else:
            wanted = pd.Series(self.target, rows.index)
            if self.measure.unit != "share":
                threshold *= max(abs(self.target), 1)
        off = (rows["estimate"] - wanted).abs()
        return verdicts.judge(rows, wanted, threshold).assign(off=off)

    def sums_of(self, run: Run) -> Array:
        """A row for each card or seat."""
        plain = replace(self.topic, measures=[replace(self.measure, peers=None)])
        (total,) = estimates.sum_topics(run, [plain])
        listed = {*total, *estimates.expected_groups(run.game, self.topic.keys)}
        return sums.as_table(total, sorted(listed))

    def gaps(self, tables: Sequence[Array]) -> Array:
        """Each mean's distance from the aim, given the sums of a run for each player count."""
        gaps = []
        for table in tables:
            means, _ = intervals.mean_and_variance(table)
            aimed_at = self._level(table) if self.target is None else self.target
            gaps.append(np.nan_to_num(means - aimed_at))
        return np.concatenate(gaps)

    def _level(self, table: Array) -> Array:
        """For each row, the mean of its peers; of all rows, if the measure has no peers."""
        pools = np.zeros(len(table), int)
        if peers := self.measure.peers:
            keys = sorted(estimates.expected_groups(self.game, self.topic.keys))
            pools = np.unique([peers(self.game, key) for key in keys], return_inverse=True)[1]
        with np.errstate(divide="ignore", invalid="ignore"):
            return (np.bincount(pools, table[:, sums.Y]) / np.bincount(pools, table[:, sums.N]))[
                pools
            ]


def _levelled(game: Game) -> list[Topic]:
    return judged_only([seats_topic(game), *game.spec.output.topics])


def miss(gaps: Array) -> float:
    """The root mean square: for level win rates, their standard deviation."""
    return float(np.sqrt(np.mean(np.square(gaps))))


def harmed(base: pd.DataFrame, tuned: pd.DataFrame) -> Array:
    """Which of two sides' judged rows are surely further off the aim after the change.

    It allows for the number of rows. It ignores that both sides share their deals, which only
    makes it more careful.
    """
    games = np.minimum(base["n"].to_numpy(), tuned["n"].to_numpy())
    widening = intervals.widening(games, len(games))
    reach = np.hypot(*((side["high"] - side["low"]).to_numpy() / 2 for side in (base, tuned)))
    further = tuned["off"].to_numpy() - base["off"].to_numpy()
    return (further > reach * widening) & (games >= verdicts.FEWEST_GAMES)


def misses(aim: Aim, base: Sequence[Run], tuned: Sequence[Run]) -> pd.DataFrame:
    """The miss of both sides, and its paired difference, by a jackknife over blocks of deals."""
    games = base[0].games
    cuts = np.linspace(0, games, min(_BLOCKS, games) + 1).astype(int).tolist()
    blocks = [range(first, stop) for first, stop in pairwise(cuts)]
    tables = (
        np.array([np.concatenate([aim.sums_of(Part(run, b)) for run in runs]) for b in blocks])
        for runs in (base, tuned)
    )
    sizes = np.cumsum([len(aim.sums_of(Part(run, blocks[0]))) for run in base])[:-1]
    before, after = (_pseudo_values(aim, table, sizes) for table in tables)
    rows = []
    for side, values in (("base", before), ("tuned", after), ("difference", after - before)):
        error = values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else math.nan
        ends = (
            values.mean()
            + np.array([0, -1, 1]) * intervals.t_quantile(np.array(len(values))) * error
        )
        ends = ends if side == "difference" else np.maximum(ends, 0)
        rows.append([side, "miss", *ends, games])
    return pd.DataFrame(rows, columns=["side", "metric", "estimate", "low", "high", "n"])


def _pseudo_values(aim: Aim, blocks: Array, sizes: Array) -> Array:
    """Their mean is the miss without most of what noise adds to it."""
    total, count = blocks.sum(axis=0), len(blocks)
    whole, *without = (miss(aim.gaps(np.split(t, sizes))) for t in (total, *(total - blocks)))
    return count * whole - (count - 1) * np.array(without)
