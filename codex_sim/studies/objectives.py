"""Which objectives are strong? The same deals, with each one forced on a player in turn."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.forced import EFFECT, forced_topics, measure_effects, measure_forced
from codex_sim.analysis.frames import labelled, rows_where, stacked, with_topics
from codex_sim.analysis.verdicts import LEVELLED, STRONG, WEAK
from codex_sim.batch.bots import Bot, as_bots
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.studies import trust
from codex_sim.studies.options import Count
from codex_sim.studies.played import Played, Runs, Study, first_doubt, named
from codex_sim.studies.runner import RETRAINED, StudyRunner
from codex_sim.studies.sizing import Size, default_games
from codex_sim.tables.loading import load

_SIDES = {"S": STRONG, "A": STRONG, "B": LEVELLED, "C": WEAK, "D": WEAK}
TIERS = list(_SIDES)
TIER_STEPS = (3, 1, -1, -3)  # where each tier ends, in thresholds from the average
_FREE = "free"  # the run in which players choose
_FEWEST_TO_CONFIRM = 2 * verdicts.FEWEST_GAMES


@dataclass(frozen=True, kw_only=True)
class Objectives(Study):
    topic: Topic
    confirm: str | None  # the label of the bot that confirms

    @property
    def deal_counts(self) -> set[int]:
        """What is still open after a first look gets more deals."""
        return {run.games for run in self.runs.values() if run.bots[0] == self.first_run.bots[0]}


def objectives_study(
    game: str | Game,
    games: Count = None,
    bots: Any = None,
    *,
    confirm: Any = None,
    confirm_games: Count = None,
    **options: Any,
) -> Objectives:
    """Each objective's `effect` on the win rate of a player who must keep it, its tier, and more.

    `games` counts deals, each played once for each objective and once with a free choice. Each
    of `bots` plays its own experiment, in every seat. `confirm` is a stronger bot, which plays
    the first `confirm_games` deals again. The other keywords are those of `balance`.
    """
    runner = StudyRunner("objectives", game, games, **options)
    topic, spec = _studied(runner.game), runner.game.spec
    if not topic.forcing:
        if confirm is not None or confirm_games is not None:
            raise InputError(
                f"In {spec.name} all players share the objectives, so there are no "
                f"tiers to confirm."
            )
        plans = named(runner.plans(bots), _FREE)
        with runner.opened(next(iter(plans.values())), {}):
            leading = topic.measures[0].metric
            count = runner.games(
                plans, lambda runs: rows_where(_shared(topic, runs), metric=leading)
            )
            return objectives_of(runner.played(runner.play_all(plans, count)))
    main = list({bot.label: bot for bot in as_bots(spec, runner.bots(bots))}.values())
    second = None if confirm is None else as_bots(spec, runner.bots([confirm]))[0]
    if second in main:
        raise InputError(f"{confirm} plays the experiment already. Confirm it with another bot.")
    if second is None and confirm_games is not None:
        raise InputError("Name the bot that plays the confirming games, as in --confirm search.")
    plans = {name: plan for bot in main for name, plan in _plans(runner, topic, bot).items()}
    again = _plans(runner, topic, second) if second else {}
    asked = Size.of(confirm_games, None).count

    def effects(pilot: Runs) -> pd.DataFrame:
        played = runner.played(pilot)
        frames = (_measured(played, topic, free) for free in _free_runs(played))
        return rows_where(stacked(frames), metric=EFFECT)

    def still_open(runs: Runs) -> Iterator[str]:
        for folder in (name.removesuffix(_FREE) for name in runs if name.endswith(_FREE)):
            by_card = {card: runs[f"{folder}{card}"] for card in _ids(runner.game, topic)}
            found = verdicts.for_an_early_look(measure_effects(topic, by_card))
            is_open = verdicts.is_open(verdicts.judge(found, 0, runner.threshold))
            yield from (f"{folder}{card}" for card in compress(by_card, is_open))

    with runner.opened(next(iter(plans.values())), {"the bots": [bot.label for bot in main]}):
        if runner.is_unsized:
            runs = runner.play_in_two_looks(plans, runner.default_looks(plans), still_open)
        else:
            runs = runner.play_all(plans, runner.games(plans, effects))
        if again:
            count = min(run.games for run in runs.values())
            fewer = min(count, max(default_games(list(again.values())), _FEWEST_TO_CONFIRM))
            runs |= runner.play_all(again, asked or fewer)
        return objectives_of(runner.played(runs))


def objectives_of(played: Played) -> Objectives:
    topic = _studied(played.game)
    if not topic.forcing:
        found = played.found(_shared(topic, played.runs), first_doubt(played.runs))
        return Objectives(topic=topic, confirm=None, **found)
    main, checks, doubts, confirm = [], {}, [], None
    for name in _free_runs(played):
        free = played.runs[name]
        doubt = trust.doubt_of(free)  # of several bots, a poor one loses only its own verdicts
        frame = _withheld(_measured(played, topic, name), doubt)
        if _label(free) in played.settings["the bots"]:
            main.append(frame)
            doubts.append(doubt)
        else:
            checks[free.players], confirm = frame, _label(free)
    if checks:
        main = [_confirmed(frame, checks[frame["players"].iloc[0]]) for frame in main]
    found = played.found(stacked([*main, *checks.values()]), doubts[0] if all(doubts) else None)
    return Objectives(topic=topic, confirm=confirm, **found)


def _free_runs(played: Played) -> list[str]:
    """The name of one for each experiment, by the number of players."""
    names = (name for name in played.runs if name.endswith(_FREE))
    return sorted(names, key=lambda name: played.runs[name].players)


def _label(run: Run) -> str:
    return run.bots[0].removesuffix(RETRAINED)


def _withheld(frame: pd.DataFrame, doubt: trust.Doubt | pd.Series | None) -> pd.DataFrame:
    frame = trust.withheld(frame, doubt)
    return frame.assign(tier=frame["tier"].where(frame["why"] == ""))


def _shared(topic: Topic, runs: Runs) -> pd.DataFrame:
    """What all players have cannot be forced on one, so one run shows what each decides."""
    return stacked(
        labelled(
            with_topics(measure_topics(run, [topic])),
            players=run.players,
            bots=",".join(run.plan.labels),
        )
        for run in runs.values()
    )


def _studied(game: Game) -> Topic:
    topics = [
        topic for topic in game.spec.output.topics if topic.forcing or topic.name == "objectives"
    ]
    if not topics:
        raise InputError(
            f"{game.name} has no objectives. `balance {game.kernels.file or game.name}` rates its "
            "cards, and `leave-out` plays without each."
        )
    topic = max(topics, key=lambda topic: bool(topic.forcing))
    if topic.forcing and topic.forcing.rule in game.rules.changes():
        raise InputError(
            f"Leave {topic.forcing.rule} unset: this study sets it to each id in turn."
        )
    return topic


def _folder(bot: Bot, card: int | str) -> str:
    """A bot's label may hold a path or options, so only its kind and a hash name the folder."""
    digest = hashlib.sha256(bot.label.encode()).hexdigest()[:6]
    kind = bot.kind.name
    return f"{kind}/{card}" if bot.label == kind else f"{kind}-{digest}/{card}"


def _ids(game: Game, topic: Topic) -> list[int]:
    return list(game.cards.by_id(str(topic.keys[0].table)))


def _plans(runner: StudyRunner, topic: Topic, bot: Bot) -> dict[str, Plan]:
    assert topic.forcing
    plans = named(runner.plans(bot), _folder(bot, _FREE))
    for card in _ids(runner.game, topic):
        forced = load(runner.game, {topic.forcing.rule: card})
        plans |= named(runner.plans(bot, forced), _folder(bot, card))
    return plans


def _measured(played: Played, topic: Topic, name: str) -> pd.DataFrame:
    """The experiment whose free run has this name."""
    free, folder = played.runs[name], name.removesuffix(_FREE)
    by_card = {n: played.runs[f"{folder}{n}"] for n in _ids(played.game, topic)}
    forced = measure_forced(topic, by_card)
    is_lead = forced["metric"].isin([EFFECT, "keep_gain", "synergy"])
    for _, leads in forced[is_lead].groupby(["topic", "metric"]):
        forced.loc[leads.index, "verdict"] = verdicts.judge(leads, 0, played.threshold)["verdict"]
    forced["tier"] = _tiers(rows_where(forced, metric=EFFECT), played.threshold)
    frame = stacked([forced, with_topics(measure_topics(free, [topic]))])
    keys = {key.name: key for each in forced_topics(topic) for key in each.keys if key.table}
    frame = _withheld(frame, trust.doubts_of_rows(free.plan, list(keys.values()), frame))
    return labelled(frame, players=free.players, bots=_label(free))


def tier_by_estimate(effects: pd.DataFrame, threshold: float) -> pd.Series:
    place = (effects["estimate"].to_numpy()[:, None] < np.multiply(TIER_STEPS, threshold)).sum(1)
    return pd.Series([TIERS[index] for index in place], effects.index)


def _tiers(effects: pd.DataFrame, threshold: float) -> pd.Series:
    """By the estimate, where it has a verdict or is known to within one threshold."""
    is_sharp = (effects["high"] - effects["low"] < threshold) & (
        effects["n"] >= verdicts.FEWEST_GAMES
    )
    tiers = tier_by_estimate(effects, threshold)
    return tiers.where(is_sharp | (effects["verdict"] != verdicts.UNSETTLED))


def _confirmed(frame: pd.DataFrame, check: pd.DataFrame) -> pd.DataFrame:
    """Whether the stronger bot puts each objective on the same side of the average."""
    own, other = (rows_where(each, metric=EFFECT) for each in (frame, check))
    first, second = (each["tier"].map(_SIDES).fillna(verdicts.UNSETTLED) for each in (own, other))
    skill = pd.Series(map(verdicts.across_skill, first, second), own.index)
    # Two estimates that agree may still fall on either side of a tier's edge.
    overlap = (own["low"] <= other["high"].to_numpy()) & (own["high"] >= other["low"].to_numpy())
    return frame.assign(
        skill=skill.mask(overlap & (skill == verdicts.DEPENDS), verdicts.UNCONFIRMED)
    )
