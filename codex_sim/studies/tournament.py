"""Which bot is stronger? Each deal is played with the bots in every seat order."""

import itertools
from collections.abc import Iterator
from typing import Any

import pandas as pd

from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.ratings import measure_tournament
from codex_sim.analysis.verdicts import judge
from codex_sim.batch.bots import as_bots, line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import sides_of
from codex_sim.engine.bots import SEARCH, ladder
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.studies import manifest, trust
from codex_sim.studies.options import Count
from codex_sim.studies.played import Played, Runs, Study, run_name
from codex_sim.studies.runner import StudyRunner

MOST_LINE_UPS = 2000
MOST_BOTS = 16
_MOST_COUNTED = 100_000


def tournament_study(
    game: str | Game, games: Count = None, bots: Any = None, **options: Any
) -> Study:
    """Each bot's `rating`, `win` and `score`, and how often it finishes `ahead` of each other.

    `games` counts deals. `bots` are by default all fast ones. Where seats outnumber them,
    every seating that has them all is played. The other keywords are those of `balance`.
    """
    runner = StudyRunner("tournament", game, games, **options)
    if runner.options.retrain:
        raise InputError("A tournament retrains no bot. Train one, and enter master:weights=FILE.")
    spec = runner.game.spec
    if bots is None:
        stored = manifest.entries(runner.out).get("settings", {}) if runner.out else {}
        bots = stored.get("the bots") or [kind.name for kind in ladder(spec)]
    entrants = list({bot.label: bot for bot in as_bots(spec, runner.bots(bots))}.values())
    if not 2 <= len(entrants) <= MOST_BOTS:
        raise InputError(
            f"A tournament needs 2 to {MOST_BOTS} different bots, as in --bots "
            f"greedy,master, not {len(entrants)}."
        )
    counts = [len(line_up(spec, entrants[0], players)) for players in runner.player_counts]
    if any(runner.game.is_one_team(players) for players in counts):
        raise InputError(
            f"In {runner.game.name} the players are not rivals, so bots cannot meet. Run balance "
            "with each one, and see how they fare against the game."
        )
    every = (each for n in counts for each in _seatings(runner.game, n, len(entrants)))
    seatings = list(itertools.islice(every, _MOST_COUNTED))
    if len(seatings) > MOST_LINE_UPS:
        many = f"{'at least ' * (len(seatings) == _MOST_COUNTED)}{len(seatings):,}"
        raise InputError(
            f"These bots make {many} line-ups, and a tournament takes "
            f"{MOST_LINE_UPS:,}. Enter fewer bots, or seat fewer players."
        )
    plans = {
        run_name(len(seating), "-".join(str(bot + 1) for bot in seating)): Plan.of(
            runner.game, tuple(entrants[bot] for bot in seating), runner.options.seed, runner.record
        )
        for seating in seatings
    }
    with runner.opened(next(iter(plans.values())), {"the bots": [bot.label for bot in entrants]}):
        count = runner.games(
            plans, lambda pilot: rows_where(_measured(runner.played(pilot)), metric="ahead")
        )
        return tournament_of(runner.played(runner.play_all(plans, count)))


def _seatings(game: Game, players: int, bots: int) -> Iterator[tuple[int, ...]]:
    """One bot takes all the seats of a team."""
    sides = sides_of(game, players)
    teams = sorted(set(sides))
    is_full = bots >= len(teams)
    every = (
        itertools.permutations(range(bots), len(teams))
        if is_full
        else itertools.product(range(bots), repeat=len(teams))
    )
    for chosen in every:
        if is_full or len(set(chosen)) == bots:
            yield tuple(chosen[teams.index(side)] for side in sides)


def tournament_of(played: Played) -> Study:
    return Study(**played.found(_without_repeats(_measured(played), played.runs)))


def _measured(played: Played) -> pd.DataFrame:
    frames = []
    for players in played.player_counts:
        runs = [run for run in played.runs.values() if run.players == players]
        frame = measure_tournament(played.settings["the bots"], runs)
        met = judge(rows_where(frame, metric="ahead"), 0.5, played.threshold)
        frames.append(labelled(frame.assign(verdict=met["verdict"]), players=players))
    return stacked(frames)


def _without_repeats(frame: pd.DataFrame, runs: Runs) -> pd.DataFrame:
    """Weak bots may enter, but two that repeat a few games get no verdict against each other."""
    for run in runs.values():
        reason = trust.repetition(run)
        if reason and trust.has_choices(run.game, run.players):
            met = frame["bot"].isin(run.bots) & frame["opponent"].isin(run.bots)
            doubts = pd.Series(trust.Doubt(reason, SEARCH.name), frame.index)
            frame = trust.withheld(frame, doubts.where(met & (frame["players"] == run.players)))
    return frame
