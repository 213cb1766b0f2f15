"""Is the game tense? Comebacks, changes of the lead, and when the leader can feel safe."""

from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.rows import Traced
from codex_sim.batch.plan import code_of
from codex_sim.batch.run import Run
from codex_sim.engine.kernels import MOVES, STANDINGS
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key, Measure, Topic
from codex_sim.errors import InputError

SAFE = 0.9  # a leader who wins so often nearly always wins
DECIDED = "decided_round"
LEADERS = "leaders"

MOST_GAMES, BUDGET_MICROSECONDS = 20_000, 5_000_000
_MOST_ROUNDS = 200  # on the chart


def _standings(games: Any) -> tuple[Array, Array, Array]:
    """For each round that the game goes on after: the game's row, the round, and who leads."""
    rows = games.of_table(STANDINGS)
    scores = rows["score"].reshape(-1, games.players)
    index = np.searchsorted(games["game"], rows["game"][:: games.players])
    return index, rows["round"][:: games.players], scores == scores.max(axis=1, keepdims=True)


def _comeback(games: Any) -> Array:
    index, rounds, leads = _standings(games)
    is_early = rounds <= np.maximum(games["rounds"] // 2, 1)[index]
    trailed = np.full(len(games), np.nan)
    at = np.flatnonzero(
        is_early & ~np.append(is_early[1:] & (np.diff(index) == 0), False)[: len(index)]
    )
    trailed[index[at]] = (games.by_seat("win")[index[at]] * ~leads[at]).sum(axis=1)
    return trailed


def _lead_changes(games: Any) -> Array:
    """From one sole leader to another, the winner included."""
    index, _, leads = _standings(games)
    index = np.append(index, np.arange(len(games)))
    leads = np.vstack([leads, games.by_seat("win") > 0])
    order = np.argsort(index, kind="stable")
    order = order[leads[order].sum(axis=1) == 1]
    is_change = (np.diff(index[order]) == 0) & (np.diff(leads[order].argmax(axis=1)) != 0)
    return np.bincount(index[order][1:], is_change, len(games))


DRAMA = Topic(
    "drama",
    "Tension",
    keys=[],
    measures=[
        Measure("comeback", "The winner trailed at half time", [], _comeback, table="games"),
        Measure("lead_changes", "Changes of the lead", [], _lead_changes, "number", "games"),
    ],
    note="The lead is by the points that players have scored so far, before any final scoring.",
)


def _leaders_topic(last: int) -> Topic:
    def leader_wins(games: Any) -> Array:
        index, rounds, leads = _standings(games)
        shares = np.where(np.arange(1, last + 1) >= games["rounds"][:, None], 1, np.nan)
        won, shown = (games.by_seat("win")[index] * leads).sum(axis=1), rounds <= last
        shares[index[shown], rounds[shown] - 1] = (won / leads.sum(axis=1))[shown]
        return shares

    def each_round(_games: Any) -> Array:
        return np.arange(1, last + 1)[None, :]

    measure = Measure("leader_wins", "The leader wins", [each_round], leader_wins, table="games")
    return Topic(LEADERS, "The leader's chance", [Key("round")], [measure], chart="lines")


def can_replay(run: Run) -> bool:
    """Whether today's code is known to be that which played it."""
    plan = run.plan
    return plan.logic_version == run.game.spec.logic_version and plan.code in (
        code_of(run.game, run.players, plan.has_python),
        *[None] * (not run.game.kernels.code),
    )


def with_standings(*runs: Run) -> list[Run]:
    """As many of their first games as replay in a few seconds."""
    if not all(map(can_replay, runs)):
        raise InputError("The game's code has changed since this run, so it cannot be replayed.")
    slow = (run.plan.microseconds for run in runs if not {MOVES, STANDINGS} & set(run.tables))
    games = min(MOST_GAMES, max(1, int(BUDGET_MICROSECONDS / max(slow, default=1))))
    return [Traced(run, STANDINGS, games) for run in runs]


def measure_drama(run: Run) -> dict[str, pd.DataFrame]:
    """The frames `drama` and `leaders`. A game that is over counts as won by its leader."""
    run.check_readable()
    (sample,) = with_standings(run)
    last = int(np.clip(sample.table("games", ["rounds"])["rounds"].max(), 1, _MOST_ROUNDS))
    frames = measure_topics(sample, [DRAMA, _leaders_topic(last)])
    curve = frames[LEADERS]
    decided = {
        end: curve.loc[curve[by] >= SAFE, "round"].min()
        for end, by in (("estimate", "estimate"), ("low", "high"), ("high", "low"))
    }
    row = pd.DataFrame([{"metric": DECIDED, **decided, "n": sample.games}])
    return frames | {DRAMA.name: pd.concat([frames[DRAMA.name], row], ignore_index=True)}
