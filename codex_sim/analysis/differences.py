"""Two runs on the same deals: how each metric differs."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from codex_sim.analysis import contrasts, estimates, sums
from codex_sim.analysis.frames import with_topics
from codex_sim.analysis.observations import observe
from codex_sim.analysis.rows import ShardTables
from codex_sim.analysis.topics import topics_of
from codex_sim.batch.run import Run
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure, Topic

_RATE, _RATE_TITLE = "_rate", "Win rate when chance gives it"
_RATE_NOTE = (
    "This is the win rate of the player to whom chance gives it. It also moves with whatever moves "
    "all its peers, such as the advantage of the seat that usually finds them."
)


def comparable_topics(run: Run) -> list[Topic]:
    """All but the histograms, whose means stand for them."""
    return [_without_peers(topic) for topic in topics_of(run) if topic.chart != "bars"]


def _without_peers(topic: Topic) -> Topic:
    """The other side takes the place of a lead's peers, so the rate behind it is compared."""
    measures = [
        replace(m, metric=m.metric + _RATE, title=_RATE_TITLE, peers=None) if m.peers else m
        for m in topic.measures
    ]
    judged = topic.compared + _RATE if topic.compared else topic.judged
    note = _RATE_NOTE if topic.compared else topic.note
    return replace(topic, measures=measures, judged=judged, compared=None, note=note)


def moves_with_seats(game: Game, differences: pd.DataFrame) -> pd.Series:
    """Which ranked rows are the rate behind a lead, which a seat's advantage carries along."""
    leads = [topic.name for topic in game.spec.output.topics if topic.compared]
    return differences["rank"].notna() & differences["topic"].isin(leads)


def with_cards_of_both(base: Game, changed: Game) -> Game:
    """For naming and picturing: the base, with the cards that only the changed game has."""
    tables = {}
    for table, rows in base.cards.tables.items():
        known = base.cards.by_id(table)
        tables[table] = (*rows, *(row for row in changed.cards[table] if row.id not in known))
    return replace(base, cards=CardSet(tables, changed.cards.added))


def differences(base: Run, changed: Run, topics: Sequence[Topic]) -> pd.DataFrame:
    """Changed minus base, with `base`, `changed`, `saving` and `unit` after the usual columns."""
    pairs, both = estimates.measures_of(topics), with_cards_of_both(base.game, changed.game)

    def add_up(games: range) -> list[sums.Groups]:
        shards, added = [ShardTables(run, games) for run in (base, changed)], []
        for topic, measure in pairs:
            old, new = (observe(shard[measure.table], topic.keys, measure) for shard in shards)
            added.append(contrasts.add_up(old, new, new.keys_of()))
        return added

    def frame(topic: Topic, measure: Measure, total: sums.Groups) -> pd.DataFrame:
        seen = contrasts.groups_in(total, base_too=True)
        listed = sorted({*seen, *estimates.expected_groups(both, topic.keys)})
        contrast = contrasts.Contrast.of(total, listed, listed)
        if measure.value is None:
            contrast = contrast.as_share_of_rows(base.games, estimates.rows_a_game(base, measure))
        keys = estimates.key_columns(both, topic.keys, listed)
        numbers = contrast.difference() | contrast.sides()
        return pd.DataFrame({**keys, "metric": measure.metric, **numbers, "unit": measure.unit})

    totals = zip(pairs, estimates.over_shards(add_up, [base, changed]), strict=True)
    return with_topics(estimates.by_topic((t, frame(t, m, total)) for (t, m), total in totals))
