"""Where was a game won and lost? Each decision against the best one, by what its player saw."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.batch.run import Run
from codex_sim.batch.saved import SavedGame
from codex_sim.engine.game import Action, State
from codex_sim.engine.random import LARGEST_SEED, derive
from codex_sim.errors import InputError, whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.studies.advice import WORSE, Adviser
from codex_sim.studies.manifest import open_single_run

SMALLEST_MISTAKE = 0.03  # of the win

_SECONDS = 40
_CANDIDATES = 3  # beside the action that was taken
_SCREENING_SHARE = 0.4
_MOST_ROLLOUTS = 10**9


def review(
    run: Run | PathLike, n: int | None = None, rollouts: Any = None, seed: int = 0, bot: Any = None
) -> pd.DataFrame:
    """A row for each decision of game `n` of a run, or of a game that the play page saved.

    `win` is the chance that the action left its `seat`, `best` the best action found, and `loss`
    the chance that it gave away, from `low` to `high`. `mistake` marks a loss beyond noise.
    `rollouts` counts the games played out for a decision. `bot` is as for `advise`.
    """
    return reviewed(game_to_review(run, n), rollouts, seed, bot)


def game_to_review(run: Run | PathLike, n: Any) -> SavedGame:
    if not isinstance(run, Run):
        if not as_path(run).is_dir():
            return SavedGame.read(as_path(run))
        run = open_single_run(run)
    if n is None:
        raise InputError("Give the number of the run's game to review, from 0.")
    number = whole_number("The game number", n, 0, run.planned - 1)
    run.replay(number)  # refuses a game that no longer plays as it did
    return SavedGame(run.game, tuple(run.bots), run.seed, number).after(*run.actions(number))


def reviewed(
    saved: SavedGame,
    rollouts: Any = None,
    seed: Any = 0,
    bot: Any = None,
    progress: Callable[[float], None] = lambda _done: None,
) -> pd.DataFrame:
    if not saved.actions:
        raise InputError("Nobody has moved in this game, so there is nothing to review.")
    seed, states = whole_number("The seed", seed, 0, LARGEST_SEED), saved.states()
    adviser = Adviser(saved.game, len(saved.seats), bot)
    rollouts = rollouts or max(1, adviser.rollouts_in(_SECONDS) // len(saved.actions))
    rollouts = whole_number("The number of rollouts", rollouts, 1, _MOST_ROLLOUTS)

    def rows() -> Iterator[dict[str, Any]]:
        for move, (state, action) in enumerate(zip(states, saved.actions, strict=False)):
            judged = _judged(
                adviser, state, action, rollouts, derive(seed, move), len(saved.actions)
            )
            yield {"move": move, "round": state.rounds + 1, "seat": state.player, **judged}
            progress((move + 1) / len(saved.actions))

    frame = pd.DataFrame(rows(), dtype=object)
    return frame.infer_objects().assign(action=frame["action"], best=frame["best"])


def _judged(
    adviser: Adviser, state: State, taken: int, rollouts: int, key: int, decisions: int
) -> dict[str, Any]:
    """The best other action is picked on some worlds and measured on others: luck adds no loss."""
    actions = list(dict.fromkeys([taken, *adviser.shortlist(state, _CANDIDATES)]))
    if len(actions) > 2:
        screened = adviser.try_out(
            lambda _: state, actions[1:], int(rollouts * _SCREENING_SHARE), derive(key, 0)
        )
        actions = [taken, actions[1 + screened.shares.mean(axis=0).argmax()]]
    trials = adviser.try_out(
        lambda _: state, actions, int(rollouts * (1 - _SCREENING_SHARE)), derive(key, 1)
    )
    own = trials.compared(len(actions) - 1, decisions + 1).iloc[0]
    is_worse = own["gap"] < 0
    best = actions[-1] if is_worse else taken
    loss, low, high = np.maximum([-own["gap"], -own["gap_high"], -own["gap_low"]], 0)
    return {
        "action": Action(taken, state.game.spec.describe(state, taken)),
        "best": Action(best, state.game.spec.describe(state, best)),
        "win": own["estimate"],
        "loss": loss,
        "low": low,
        "high": high,
        "n": own["n"],
        "gain": own["gap"],
        "mistake": bool(own["verdict"] == WORSE and loss >= SMALLEST_MISTAKE),
        "why": own["why"] if is_worse else "",
    }


def luck_and_skill(frame: pd.DataFrame, wins: list[float]) -> pd.DataFrame:
    """Each seat's result above a fair share: what decisions made of it, and the rest.

    It adds the signed gains, in which noise cancels, and not the losses, in which it piles up.
    """
    seats = len(wins)
    own = frame.groupby("seat")["gain"].sum().reindex(range(seats), fill_value=0).to_numpy()
    skill = own - (own.sum() - own) / (seats - 1)
    result = np.array(wins) - 1 / seats
    return pd.DataFrame(
        {"seat": range(seats), "result": result, "skill": skill, "luck": result - skill}
    )
