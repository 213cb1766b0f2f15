"""What a card is worth in points: the head start that does as much for a player."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.estimates import frames_of, measure_topics, sum_topics
from codex_sim.analysis.intervals import t_quantile, with_sure_ends
from codex_sim.analysis.luck import without_luck
from codex_sim.analysis.observations import evaluate
from codex_sim.analysis.topics import Copies, narrowed
from codex_sim.batch.run import Run
from codex_sim.engine.cards import LARGEST_ID
from codex_sim.engine.game import Game
from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Rows, Topic

WORTH, PROPERTY, OFF_THE_LINE = "worth", "property_worth", "off_the_line"


_ENDS = ("estimate", "low", "high", "sure_low", "sure_high")
_REACH = 2  # times the usual gap between a player and the best rival
_STEPS = 40  # of head start, to either side
_FEWEST_CARDS_A_PROPERTY = 3
_MOST_LEVERAGE = 0.9  # of a card that settles a slope nearly by itself


def _leads(scores: Array) -> Array:
    """From a row of scores for each game: each player's points less those of the best rival."""
    rivals = [np.delete(scores, seat, 1).max(axis=1) for seat in range(scores.shape[1])]
    return (scores - np.column_stack(rivals)).ravel()


class Scale:
    """How much better a player fares whose final count gets so many points more.

    `gains` counts wins. `soft_gains` counts a close result as a part of a win, which makes for
    far less noise: from nothing at `reach` points behind to a whole one at as many ahead.
    """

    def __init__(self, run: Run) -> None:
        scores = run.table("players", ["score"])["score"].to_numpy(float).reshape(-1, run.players)
        leads = np.sort(_leads(scores))
        self.reach = max(1, round(_REACH * np.abs(leads).mean()))
        step = max(1, int(np.abs(leads).mean() // (_STEPS / 4)))
        self.points = step * np.arange(-_STEPS, _STEPS + 1)
        behind = sum(np.searchsorted(leads, -self.points, side) for side in ("left", "right")) / 2
        shares: Array = 1 - behind / len(leads)
        self.gains = shares - shares[_STEPS] + 1e-9 * self.points  # which makes it rise strictly
        values, counts = np.unique(leads, return_counts=True)
        shares = self._softened(values + self.points[:, None]) @ counts / len(leads)
        self.soft_gains = shares - shares[_STEPS] + 1e-9 * self.points

    def _softened(self, leads: Array) -> Array:
        return np.clip(0.5 + leads / (2 * self.reach), 0, 1)

    def soft_win(self, players: Any) -> Array:
        return self._softened(_leads(players["score"].astype(float).reshape(-1, players.players)))

    @property
    def a_point(self) -> float:
        """The win share that one point is worth, near an even game."""
        return float(np.diff(np.interp([-1, 1], self.points, self.gains))[0] / 2)

    def in_points(self, leads: pd.DataFrame, is_soft: bool) -> pd.DataFrame:
        gains = self.soft_gains if is_soft else self.gains
        ends = {end: np.interp(leads[end], gains, self.points) for end in _ENDS}
        return leads.assign(metric=WORTH, **ends)


def measure_worth(
    run: Run, topic: Topic, scale: Scale, copies: Copies | None = None, tested: int = 1
) -> pd.DataFrame:
    """A row for each card of a judged topic, by the id of its first copy.

    `sure_low` and `sure_high` are its interval, widened so that `tested` of them hold together.
    `peers` numbers its deck. `scored` is what it scores when played, and `scored_high` the upper
    end of that one's interval.
    """
    key, (judged,) = topic.keys[0], narrowed(topic, topic.judged, topic.compared).measures
    declared = next(t for t in run.game.spec.output.topics if t.name == topic.name).measures
    is_soft = any(
        (m.metric, m.value, m.table) == (topic.judged, "win", "players") for m in declared
    )
    if is_soft:
        judged = replace(judged, value=without_luck(run, scale.soft_win))
    rows = run.game.cards.by_id(str(key.table))
    copies = copies or {number: [number] for number in rows}
    decks = sorted({row.priced_deck for row in rows.values()})
    peers = judged.peers or (lambda _, ids: decks.index(rows[ids[0]].priced_deck))
    lead = replace(topic, measures=[_pooled(replace(judged, peers=peers), copies)])
    leads = _leads_over_printed(run, lead).set_index(key.name, drop=False).loc[list(copies)]
    leads = leads.rename_axis(None)
    scored = pd.DataFrame(columns=["estimate", "high"], dtype=float)
    for measure in narrowed(topic, "points").measures:
        points = replace(topic, measures=[_pooled(measure, copies)])
        scored = measure_topics(run, [points])[topic.name].set_index(key.name)
    return scale.in_points(with_sure_ends(leads, tested), is_soft).assign(
        points=[rows[number].priced_points for number in copies],
        peers=[peers(run.game, (number,)) for number in copies],
        scored=scored["estimate"],
        scored_high=scored["high"],
    )


def _leads_over_printed(run: Run, topic: Topic) -> pd.DataFrame:
    """New cards stay out of their deck's average, or a broken one would shift all the others.

    A deck with only new cards has no other average than theirs.
    """
    (measure,), game, table = topic.measures, run.game, str(topic.keys[0].table)
    assert measure.peers
    decks = {number: measure.peers(game, (number,)) for number in game.cards.by_id(table)}
    added = game.cards.added.get(table, ())
    printed_decks = {deck for number, deck in decks.items() if number not in added}
    apart = {(number,) for number in added if decks[number] in printed_decks}
    return frames_of(run, [topic], sum_topics(run, [topic], apart))[topic.name]


def _pooled(measure: Measure, copies: Copies) -> Measure:
    """Each copy counts for the first."""
    first_of = np.full(LARGEST_ID + 2, NOTHING)  # NOTHING reads the last entry
    for first, ids in copies.items():
        first_of[list(ids)] = first

    def first_copy(rows: Rows) -> Array:
        ids = np.nan_to_num(evaluate(rows, measure.by[0]), nan=NOTHING)
        return first_of[np.maximum(ids, NOTHING).astype(np.int32)]

    return replace(measure, by=[first_copy])


def _amounts(game: Game, key: Key, worth: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series, Array]:
    """Each card's properties, its deck, and whether it is a printed one."""
    rows, describe = game.cards.by_id(str(key.table)), game.spec.cards.properties or (lambda _: {})
    amounts = pd.DataFrame([describe(rows[n]) for n in worth.index], worth.index).fillna(0)
    decks = pd.Series([rows[n].priced_deck for n in worth.index], worth.index)
    return amounts, decks, ~worth.index.isin(game.cards.added.get(str(key.table), ()))


@dataclass(frozen=True)
class Line:
    """What each property adds to a card's worth within a deck."""

    slopes: pd.DataFrame
    covariance: Array  # of the slopes


def fit_properties(game: Game, key: Key, worth: pd.DataFrame) -> Line | None:
    """None if the cards vary too little. The intervals allow for the cards' scatter."""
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
    pulls = response * (y - x @ slopes) / (1 - leverage)
    covariance = pulls @ pulls.T
    reach = t_quantile(np.array(spare + 1)) * np.sqrt(covariance.diagonal())
    ends = {"estimate": slopes, "low": slopes - reach, "high": slopes + reach}
    frame = pd.DataFrame({"property": design.columns, "metric": PROPERTY, **ends, "n": len(y)})
    return Line(frame[first:], covariance[first:, first:])


def off_the_line(game: Game, key: Key, worth: pd.DataFrame, line: Line) -> pd.DataFrame:
    """Each card's worth less the sum of its properties. A deck's printed cards average 0.

    The interval allows for the error of the line as well as for that of the worth.
    """
    amounts, decks, is_printed = _amounts(game, key, worth)
    values = amounts.reindex(columns=line.slopes["property"], fill_value=0)
    values = values.assign(_worth=worth["estimate"])
    usual = values[is_printed].groupby(decks).mean().reindex(decks).to_numpy()
    above = values.to_numpy(float) - usual
    more, worth_more = above[:, :-1], above[:, -1]
    off = worth_more - more @ line.slopes["estimate"].to_numpy()
    variance = ((more @ line.covariance) * more).sum(axis=1)
    reach = t_quantile(line.slopes["n"].iloc[0]) * np.sqrt(np.maximum(variance, 0))
    found = worth.assign(
        metric=OFF_THE_LINE,
        estimate=off,
        low=off - np.hypot(worth["estimate"] - worth["low"], reach),
        high=off + np.hypot(worth["high"] - worth["estimate"], reach),
    )
    return with_sure_ends(found, len(found))
