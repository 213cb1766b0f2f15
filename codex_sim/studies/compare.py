"""What would a change do? A base against changed rules or cards, on the same deals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.differences import comparable_topics, differences
from codex_sim.analysis.drama import DRAMA, can_replay, with_standings
from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.own import OWN, OWN_TITLE, own_topic
from codex_sim.analysis.topics import judged_only
from codex_sim.analysis.verdicts import FEWEST_GAMES, for_an_early_look, is_open, judge_differences
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure, Topic
from codex_sim.errors import InputError
from codex_sim.studies import trust
from codex_sim.studies.character import Character
from codex_sim.studies.notes import as_note, noted
from codex_sim.studies.options import Count
from codex_sim.studies.own_cards import keep_cards
from codex_sim.studies.played import Played, Runs, Study, first_doubt, named, run_name
from codex_sim.studies.runner import StudyRunner, in_place_of_master
from codex_sim.tables import as_written
from codex_sim.tables.loading import load

SIDES = BASE, CHANGED = "base", "changed"
ONE_SIDE = "on one side only"  # the verdict on a card that the other side lacks


@dataclass(frozen=True, kw_only=True)
class Comparison(Study):
    changed: Game
    topics: list[Topic]
    characters: Mapping[str, Character]  # by side, at the first player count

    @property
    def deal_counts(self) -> set[int]:
        """What is still open after a first look gets more deals."""
        return {run.games for run in self.runs.values()}


def comparison(
    game: str | Game,
    change: Any = None,
    games: Count = None,
    bots: Any = None,
    *,
    change_cards: Any = None,
    change_add_cards: Any = None,
    metrics: Mapping[str, Any] | None = None,
    **options: Any,
) -> Comparison:
    """Each metric's difference, changed minus base, with a paired interval and a verdict.

    `rules`, `cards` and `add_cards` make the base. On top of it, `change` (rules and card
    fields, or a loaded game), `change_cards` and `change_add_cards` make the changed side.
    `metrics` maps names to columns or functions, as `analysis.estimate` takes them. `retrain`
    fits a `master` that ships to each side, as any other always is. The other keywords are
    those of `balance`.
    """
    retrain = options.pop("retrain", False)
    runner = StudyRunner("compare", game, games, **options)
    runner.record += runner.game.spec.output.balance_records
    start, settings = (change, None) if isinstance(change, Game) else (runner.game, change)
    if isinstance(settings, Mapping):
        settings = as_written(settings)
    changed = load(start, settings, change_cards, change_add_cards)
    if changed.name != runner.game.name:
        raise InputError(f"Both sides must be one game, not {runner.game.name} and {changed.name}.")
    metrics = {} if metrics is None else metrics
    if not isinstance(metrics, Mapping) or not all(
        isinstance(values, str) or callable(values) for values in metrics.values()
    ):
        raise InputError("metrics must map names to columns, or to functions of a run.")
    bots = MASTER.name if retrain and bots is None else bots
    bases = runner.plans(bots)
    sides = {BASE: bases, CHANGED: runner.plans(bots, changed)}
    if metrics:  # a fault in one shows before the long runs
        own_topic(runner.play(bases[0], FEWEST_GAMES), metrics)

    def win_rates(runs: Runs) -> pd.DataFrame:
        topics = judged_only(comparable_topics(next(iter(runs.values()))))
        return stacked(differences(*_sides(runs, plan.players), topics) for plan in bases)

    def still_open(runs: Runs) -> Iterator[str]:
        topics = comparable_topics(next(iter(runs.values())))
        topics = [*judged_only(topics), *(topic for topic in topics if not topic.keys)]
        for players in (plan.players for plan in bases):
            found = for_an_early_look(differences(*_sides(runs, players), topics))
            judged = judge_differences(found, runner.threshold)
            if (is_open(judged) & is_in_question(judged, topics, runner.game, changed)).any():
                yield from (run_name(players, side) for side in SIDES)

    with runner.opened(bases[0], {"retraining": bool(retrain)}):
        plans: dict[str, Plan] = {}
        for side, each in sides.items():
            if retrain:
                bot = runner.retrained(each[0], side)
                each = [in_place_of_master(plan, bot) for plan in each]
            plans |= named(each, side)
        runs: Runs
        if runner.is_unsized:
            runs = runner.play_in_two_looks(plans, runner.default_looks(plans), still_open)
            runs = _equally_long(runner, plans, runs)
        else:
            runs = runner.play_all(plans, runner.games(plans, win_rates))
        return comparison_of(runner.played(runs), metrics)


def comparison_of(played: Played, metrics: Mapping[str, Any] | None = None) -> Comparison:
    """Without `metrics`, it shows those that the study was last asked for."""
    first = dict(zip(SIDES, _sides(played.runs, played.player_counts[0]), strict=True))
    topics, changed = comparable_topics(first[BASE]), first[CHANGED].game
    frames, own = [], []
    for players in played.player_counts:
        base, other = _sides(played.runs, players)
        rows = pd.DataFrame(
            noted(other, "metrics", partial(_own_rows, base, other, metrics), metrics is not None)
        )
        if len(rows):  # only to show the rows by, since the functions are not stored
            measures = [Measure(r.metric, r.metric, [], None, r.unit) for r in rows.itertuples()]
            own = [Topic(OWN, OWN_TITLE, [], measures)]
        tension = pd.DataFrame(noted(other, "tension", partial(_tension, base, other)))
        found = stacked(filter(len, [rows, differences(base, other, topics), tension]))
        judged = judge_differences(labelled(found, players=players), played.threshold)
        frames.append(_ranked(judged, topics))
    frame = stacked(frames)
    for topic in topics:
        rows = rows_where(frame, topic=topic.name)
        ignored = trust.doubts_of_rows(first[BASE].plan, topic.keys, rows)
        frame = trust.withheld(frame, ignored.reindex(frame.index))
        for key in (key for key in topic.keys if key.table):
            old, new = (side.cards.by_id(str(key.table)).keys() for side in (played.game, changed))
            is_lone = (frame["topic"] == topic.name) & frame[key.name].isin(old ^ new)
            frame.loc[is_lone, "verdict"] = ONE_SIDE
    doubt = first_doubt(played.runs) or trust.ignored_change(first[CHANGED].plan, played.game)
    has_report = played.folder is not None and doubt is None
    characters = {side: Character.of(run) for side, run in first.items() if has_report}
    keep_cards(changed, played.folder and played.folder / CHANGED)
    return Comparison(
        changed=changed,
        topics=[*own, *topics, DRAMA],
        characters={side: found for side, found in characters.items() if found},
        **played.found(frame, doubt),
    )


def is_in_question(frame: pd.DataFrame, topics: list[Topic], base: Game, other: Game) -> pd.Series:
    """The rows that more games are spent on: all but those of cards that the change leaves."""
    is_asked = pd.Series(True, frame.index)
    for topic in topics:
        for key in (key for key in topic.keys if key.table):
            old, new = (set(side.cards[str(key.table)]) for side in (base, other))
            is_changed = frame[key.name].isin([row.id for row in old ^ new])
            is_asked &= (frame["topic"] != topic.name) | is_changed
    return is_asked


def _equally_long(runner: StudyRunner, plans: Mapping[str, Plan], runs: Runs) -> Runs:
    """A command with more games may have been stopped between the two sides."""
    for players in {run.players for run in runs.values()}:
        both = {name: plan for name, plan in plans.items() if plan.players == players}
        if len(counts := {runs[name].games for name in both}) > 1:
            runs = {**runs, **runner.play_all(both, max(counts))}
    return runs


def _sides(runs: Runs, players: int) -> tuple[Run, Run]:
    return runs[run_name(players, BASE)], runs[run_name(players, CHANGED)]


def _tension(base: Run, other: Run) -> dict[str, list[Any]]:
    if not (can_replay(base) and can_replay(other)):
        return {}
    first, second = with_standings(base, other)
    return as_note(differences(first, second, [DRAMA]))


def _own_rows(base: Run, other: Run, metrics: Mapping[str, Any] | None) -> dict[str, list[Any]]:
    return as_note(differences(base, other, [own_topic(base, metrics)])) if metrics else {}


def _ranked(frame: pd.DataFrame, topics: list[Topic]) -> pd.DataFrame:
    """Rank the judged win rates by how far each has moved at least."""
    is_judged = frame["metric"] == frame["topic"].map({t.name: t.judged for t in topics})
    at_least = np.maximum(frame["low"], -frame["high"]).where(
        is_judged & (frame["n"] >= FEWEST_GAMES)
    )
    return frame.assign(rank=at_least.rank(ascending=False, method="first").astype("Int64"))
