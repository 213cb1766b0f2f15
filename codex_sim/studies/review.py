"""Where was a game won and lost? Each decision against the best one, by what its player saw."""

import functools
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.batch.run import Run
from codex_sim.batch.saved import SavedGame
from codex_sim.engine.game import Action, State
from codex_sim.engine.random import LARGEST_SEED, derive
from codex_sim.errors import InputError, whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.studies.judge import Judge, is_full_master
from codex_sim.studies.manifest import open_single_run
from codex_sim.studies.solving import PERFECT_PLAY, TOO_LARGE, Solver, TooLarge
from codex_sim.studies.trials import MOST_ROLLOUTS, Rollouts

SMALLEST_MISTAKE = 0.03  # of the win
MISTAKE, UNMARKED = "mistake", "no mistake found"

_SECONDS = 40
_CANDIDATES = 3  # beside the action that was taken
_MOST_BETTER = 3  # moves that are listed for a mistake
_CAUTION = 10  # at the usual level, one faultless game in 40 could get a mark; with this, 1 in 400
_PICKING_SHARE, _TESTING_SHARE, _MEASURING_SHARE = 0.35, 0.5, 0.3  # many decisions need no test


@dataclass(frozen=True)
class _Judged:
    """One decision. docs/play.md explains the fields."""

    best: int
    win: float = math.nan
    win_low: float = math.nan
    win_high: float = math.nan
    loss: float = math.nan
    low: float = math.nan
    high: float = math.nan
    n: int = 0
    verdict: str = NOT_JUDGED
    why: str = ""
    judge: str = ""
    better: tuple[dict[str, Any], ...] = ()


def review(
    run: Run | PathLike, n: int | None = None, rollouts: Any = None, seed: int = 0, bot: Any = None
) -> pd.DataFrame:
    """A row for each decision of game `n` of a run, or of a game that the play page saved.

    `win` is the chance that the action left its `seat`, `best` the best action found, and `loss`
    how much more that one wins, from `low` to `high`. `mistake` marks a loss beyond noise, and
    `better` then lists the moves that win more.
    `rollouts` counts the games played out for a decision. `bot` is as for `advise`.
    """
    saved, judge = game_and_judge(run, n, bot)
    return reviewed(saved, judge, rollouts, seed)


def game_and_judge(
    run: Run | PathLike, n: Any, bot: Any, progress: bool = False
) -> tuple[SavedGame, Judge]:
    if not isinstance(run, Run):
        path = as_path(run)
        if not path.is_dir():
            saved = SavedGame.read(path)
            return saved, Judge(saved.game, bot, progress)
        run = open_single_run(path)
    if n is None:
        raise InputError("Give the number of the run's game to review, from 0.")
    number = whole_number("The game number", n, 0, run.planned - 1)
    run.replay(number)  # refuses a game that no longer plays as it did
    saved = SavedGame(run.game, tuple(run.bots), run.seed, number).after(*run.actions(number))
    if not bot and not run.game.spec.learning.weights:
        bot = next(filter(is_full_master, run.plan.bots), None)
    return saved, Judge(run.game, bot, progress)


def reviewed(
    saved: SavedGame,
    judge: Judge,
    rollouts: Any = None,
    seed: Any = 0,
    progress: Callable[[float], None] = lambda _done: None,
) -> pd.DataFrame:
    if not saved.actions:
        raise InputError("Nobody has moved in this game, so there is nothing to review.")
    seed, decisions = whole_number("The seed", seed, 0, LARGEST_SEED), len(saved.actions)
    if rollouts is not None:
        rollouts = whole_number("The number of rollouts", rollouts, 1, MOST_ROLLOUTS)
    states, solver = saved.states(), Solver()

    @functools.cache
    def player() -> Rollouts:
        """Made on demand, since a game that is solved needs no bot."""
        return Rollouts(saved.game, len(saved.seats), judge.bot)

    def judged(move: int) -> _Judged:
        state, taken = states[move], saved.actions[move]
        try:
            if shares := solver.shares(state):
                return _exact(shares, taken)
        except TooLarge:
            return _Judged(taken, why=TOO_LARGE)
        if doubt := judge.doubt(state.players):
            return _Judged(taken, why=doubt)
        count = rollouts or player().count_in(_SECONDS / decisions)
        return _played_out(player(), state, taken, count, derive(seed, move), decisions)

    rows = []
    for move in reversed(range(decisions)):  # as the solver wants them
        state, found = states[move], judged(move)
        row = {"move": move, "round": state.rounds + 1, "seat": state.player}
        taken, best = (
            Action(code, saved.game.spec.describe(state, code))
            for code in (saved.actions[move], found.best)
        )
        rows.append({**row, "action": taken, **asdict(found), "best": best})
        progress(len(rows) / decisions)
    frame = pd.DataFrame(rows[::-1], dtype=object)
    frame = frame.infer_objects().assign(action=frame["action"], best=frame["best"])
    return frame.assign(gain=-frame["loss"], mistake=frame["verdict"] == MISTAKE)


def _exact(shares: dict[int, float], taken: int) -> _Judged:
    win, best = shares[taken], max(shares, key=shares.__getitem__)
    loss = round(shares[best] - win, 9)
    ranked = sorted(shares.items(), key=lambda each: -each[1])[:_MOST_BETTER]
    better = tuple(
        {"action": int(action), **dict.fromkeys(("estimate", "low", "high"), share), "why": ""}
        for action, share in ranked
        if round(share - win, 9) >= SMALLEST_MISTAKE
    )
    return _Judged(
        better=better,
        best=best if loss else taken,
        win=win,
        win_low=win,
        win_high=win,
        loss=loss,
        low=loss,
        high=loss,
        verdict=MISTAKE if loss >= SMALLEST_MISTAKE else UNMARKED,
        judge=PERFECT_PLAY,
    )


def _played_out(
    player: Rollouts, state: State, taken: int, rollouts: int, key: int, decisions: int
) -> _Judged:
    """Picking the best action, testing for a mistake and measuring each take worlds of their own.

    So neither being picked nor being marked adds to the loss that is stated.
    """

    def sample(_key: int) -> State:
        return state

    best, is_mistake, why = taken, False, ""
    actions = list(dict.fromkeys([taken, *player.shortlist(state, _CANDIDATES)]))
    if len(actions) > 1:
        picked = player.try_out(sample, actions, rollouts * _PICKING_SHARE, derive(key, 0))
        best = picked.ranked[0]
    compared = list(dict.fromkeys([taken, best]))
    if best != taken:
        tested = player.try_out(sample, compared, rollouts * _TESTING_SHARE, derive(key, 1))
        test = tested.against(taken, decisions * _CAUTION).loc[best]
        is_mistake = test["is_better"] and test["gap"] >= SMALLEST_MISTAKE

    count = rollouts * _MEASURING_SHARE
    if is_mistake:  # all that came before the action taken are measured, each as closely as two
        compared = [taken, *picked.ranked[: picked.ranked.index(taken)]]
        count = rollouts * len(compared) // 2
    measured = player.try_out(sample, compared, count, derive(key, 2))
    if best != taken:
        why = measured.why(best, taken, tested)
    figures = measured.against(taken)
    own, other = figures.loc[taken], figures.loc[best]
    better = tuple(
        {
            "action": int(action),
            **figures.loc[action, ["estimate", "low", "high"]].to_dict(),
            "why": why if action == best else measured.why(action, taken, picked),
        }
        for action in compared[1:]
        if is_mistake and (action == best or figures.loc[action, "gap_low"] > 0)
    )
    return _Judged(
        better=better,
        best=best,
        win=own["estimate"],
        win_low=own["low"],
        win_high=own["high"],
        loss=other["gap"],
        low=other["gap_low"],
        high=other["gap_high"],
        n=measured.rollouts,
        verdict=MISTAKE if is_mistake else UNMARKED,
        why=why,
        judge=player.bot.label,
    )
