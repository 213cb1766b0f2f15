"""Which bot is stronger? Each deal is played with the bots in every seat order."""

import itertools
from typing import Any

import pandas as pd

from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.ratings import measure_tournament
from codex_sim.analysis.verdicts import judge
from codex_sim.batch.bots import as_bots, line_up
from codex_sim.batch.plan import Plan
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import SEARCH
from codex_sim.errors import InputError
from codex_sim.studies import trust
from codex_sim.studies.runner import Runs, Study, StudyRunner, run_name

MOST_LINE_UPS = 2000
MOST_BOTS = 16


def tournament_study(
    game: str | Game, games: int | float | None = None, bots: Any = None, **common: Any
) -> Study:
    if common.pop("retrain", False):
        raise InputError("A tournament retrains no bot. Train one, and enter master:weights=FILE.")
    runner = StudyRunner("tournament", game, games, **common)
    spec = runner.game.spec
    entrants = list(
        {b.label: b for b in as_bots(spec, spec.bots if bots is None else bots)}.values()
    )
    if not 2 <= len(entrants) <= MOST_BOTS:
        raise InputError(
            f"A tournament needs 2 to {MOST_BOTS} different bots, as in --bots "
            f"{','.join(spec.bots)}, not {len(entrants)}."
        )
    counts = [len(line_up(spec, entrants[0], players)) for players in runner.player_counts]
    seatings = [
        seating
        for players in counts
        for seating in itertools.product(range(len(entrants)), repeat=players)
        if len(set(seating)) == min(players, len(entrants))
    ]
    if len(seatings) > MOST_LINE_UPS:
        raise InputError(
            f"These bots make {len(seatings):,} line-ups, and a tournament takes "
            f"{MOST_LINE_UPS:,}. Enter fewer bots, or seat fewer players."
        )
    plans = {
        run_name(len(seating), "-".join(str(bot + 1) for bot in seating)): Plan.of(
            runner.game, tuple(entrants[bot] for bot in seating), runner.seed, runner.record
        )
        for seating in seatings
    }
    labels = [bot.label for bot in entrants]

    def measured(runs: Runs) -> pd.DataFrame:
        tables = {n: [run for run in runs.values() if run.players == n] for n in counts}
        frames = {n: measure_tournament(labels, tables[n]) for n in counts}
        for frame in frames.values():
            frame["verdict"] = judge(rows_where(frame, metric="ahead"), 0.5, runner.threshold)[
                "verdict"
            ]
        return stacked(labelled(frame, players=n) for n, frame in frames.items())

    with runner.opened(next(iter(plans.values())), {"the bots": labels}):
        count = runner.games(plans, lambda pilot: rows_where(measured(pilot), metric="ahead"))
        runs = runner.play_all(plans, count)
        return Study(**runner.result(_without_repeats(measured(runs), runs), runs))


def _without_repeats(frame: pd.DataFrame, runs: Runs) -> pd.DataFrame:
    """Weak bots may enter, but two that repeat a few games get no verdict against each other."""
    for run in runs.values():
        reason = trust.repetition(run)
        if reason and trust.has_choices(run.game, run.players):
            met = frame["bot"].isin(run.bots) & frame["opponent"].isin(run.bots)
            doubts = pd.Series(trust.Doubt(reason, SEARCH), frame.index)
            frame = trust.withheld(frame, doubts.where(met & (frame["players"] == run.players)))
    return frame
