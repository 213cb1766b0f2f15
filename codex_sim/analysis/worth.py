"""What a card is worth in points: its effect on winning, as the head start that wins as often."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.intervals import t_quantile
from codex_sim.analysis.topics import narrowed
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key, Measure, Topic

WORTH, PROPERTY, OFF_THE_LINE = "worth", "property_worth", "off_the_line"
_STEPS = 40  # of head start, to either side
_FEWEST_CARDS_A_PROPERTY = 3
_MOST_LEVERAGE = 0.9  # of a card that settles a slope nearly by itself


class Scale:
    """The win share of a player whose final count gets so many points more."""

    def __init__(self, run: Run) -> None:
        scores = run.table("players", ["score"])["score"].to_numpy(float).reshape(-1, run.players)
        rivals = np.stack([np.delete(scores, s, 1).max(axis=1) for s in range(run.players)], 1)
        leads = np.sort((scores - rivals).ravel())
        step = max(1, int(np.abs(leads).mean() // (_STEPS / 4)))
        self.points = step * np.arange(-_STEPS, _STEPS + 1)
        behind = sum(np.searchsorted(leads, -self.points, side) for side in ("left", "right")) / 2
        shares: Array = 1 - behind / len(leads)
        self.gains = shares - shares[_STEPS] + 1e-9 * self.points  # which makes it rise strictly

    @property
    def a_point(self) -> float:
        """The win share that one point is worth, near an even game."""
        return float(np.diff(np.interp([-1, 1], self.points, self.gains))[0] / 2)

    def in_points(self, leads: pd.DataFrame) -> pd.DataFrame:
        ends = {
            c: np.interp(leads[c], self.gains, self.points) for c in ("estimate", "low", "high")
        }
        return leads.assign(metric=WORTH, **ends)


def deck_of(row: Any) -> str:
    return str(getattr(row, "deck", ""))


def measure_worth(run: Run, topic: Topic, scale: Scale) -> pd.DataFrame:
    """A row for each card of a judged topic, by id. `scored` is what it scores when played."""
    key, (judged,) = topic.keys[0], narrowed(topic, topic.judged, topic.compared).measures
    rows = run.game.cards.by_id(str(key.table))
    decks = sorted({deck_of(row) for row in rows.values()})
    lead = replace(
        judged, peers=judged.peers or (lambda _, ids: decks.index(deck_of(rows[ids[0]])))
    )
    measures: list[Measure] = [lead, *narrowed(topic, "points").measures]
    frame = measure_topics(run, [replace(topic, measures=measures)])[topic.name]
    frame = frame.set_index(frame[key.name].to_numpy())
    scored = rows_where(frame, metric="points")["estimate"]
    return scale.in_points(rows_where(frame, metric=judged.metric)).assign(scored=scored)


def _amounts(game: Game, key: Key, worth: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series, Array]:
    """Each card's properties, its deck, and whether it is a printed one."""
    rows, describe = game.cards.by_id(str(key.table)), game.spec.cards.properties or (lambda _: {})
    amounts = pd.DataFrame([describe(rows[n]) for n in worth.index], worth.index).fillna(0)
    decks = pd.Series([deck_of(rows[n]) for n in worth.index], worth.index)
    return amounts, decks, ~worth.index.isin(game.cards.added.get(str(key.table), ()))


def fit_properties(game: Game, key: Key, worth: pd.DataFrame) -> pd.DataFrame | None:
    """What each property adds within a deck. The intervals allow for the cards' scatter."""
    amounts, decks, is_printed = _amounts(game, key, worth := worth.dropna(subset="low"))
    design, amounts = pd.get_dummies(decks[is_printed]) * 1.0, amounts[is_printed]
    first = design.shape[1]
    for name in amounts.columns[(amounts != 0).sum() >= _FEWEST_CARDS_A_PROPERTY]:
        wider = design.join(amounts[name])
        if np.linalg.matrix_rank(wider) == wider.shape[1]:  # else the others imply it
            design = wider
    spare = len(design) - design.shape[1]
    if design.shape[1] == first or spare < 2:
        return None
    x, y = design.to_numpy(float), worth["estimate"][is_printed].to_numpy()
    response: Array = np.linalg.pinv(x)
    slopes, leverage = response @ y, np.minimum((x * response.T).sum(axis=1), _MOST_LEVERAGE)
    variance = response**2 @ ((y - x @ slopes) ** 2 / (1 - leverage) ** 2)
    reach = t_quantile(np.array(spare + 1)) * np.sqrt(variance)
    ends = {"estimate": slopes, "low": slopes - reach, "high": slopes + reach}
    return pd.DataFrame({"property": design.columns, "metric": PROPERTY, **ends, "n": len(y)})[
        first:
    ]


def off_the_line(game: Game, key: Key, worth: pd.DataFrame, slopes: pd.DataFrame) -> pd.DataFrame:
    """Each card's worth less the sum of its properties. A deck's printed cards average 0."""
    amounts, decks, is_printed = _amounts(game, key, worth)
    line = amounts[slopes["property"]] @ slopes["estimate"].to_numpy()
    line += decks.map((worth["estimate"] - line)[is_printed].groupby(decks).mean())
    ends = {end: worth[end] - line for end in ("estimate", "low", "high")}
    return worth.assign(metric=OFF_THE_LINE, **ends)
