"""Is the game tense? Comebacks, changes of the lead, and when the leader can feel safe.

The lead goes by the points scored so far. Where all players have the same points, nobody leads,
and such a moment counts towards no figure.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.rows import Traced
from codex_sim.analysis.verdicts import FEWEST_GAMES
from codex_sim.batch.plan import code_of
from codex_sim.batch.run import Run
from codex_sim.engine.kernels import STANDINGS
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key, Measure, Topic
from codex_sim.errors import InputError

SAFE = 0.9  # a leader who wins so often nearly always wins
DECIDED = "decided_round"
LEADERS = "leaders"

MOST_GAMES, BUDGET_MICROSECONDS = 20_000, 5_000_000
_MOST_ROUNDS = 200  # on the chart


@dataclass(frozen=True)
class _Leads:
    """A row for each round after which play goes on and somebody leads, in order."""

    game: Array  # the row of `games`
    round: Array
    leads: Array  # a truth for each seat
    wins: Array  # each seat's share of the win, in the end

    @classmethod
    def of(cls, games: Any) -> "_Leads":
        rows, seats = games.of_table(STANDINGS), games.players
        scores = rows["score"].reshape(-1, seats)
        if games.game.spec.contest:
            sides = games.by_seat("side")[np.searchsorted(games["game"], rows["game"][::seats])]
            scores = ((sides[:, :, None] == sides[:, None, :]) * scores[:, None, :]).sum(axis=2)
            scores = -scores if games.game.aim == "lowest" else scores
        leads = scores == scores.max(axis=1, keepdims=True)
        kept = ~leads.all(axis=1)
        game = np.searchsorted(games["game"], rows["game"][::seats])[kept]
        return cls(game, rows["round"][::seats][kept], leads[kept], games.by_seat("win")[game])

    @property
    def leader_wins(self) -> Array:
        """Rivals who share the lead get half of a win each, and partners who win together all."""
        winning = (self.leads & (self.wins > 0)).sum(axis=1) / self.leads.sum(axis=1)
        return winning * np.minimum((self.wins * self.leads).sum(axis=1), 1)

    def at(self, rounds: Array, values: Array) -> Array:
        """For each game, the value after its entry of `rounds`; NaN if nobody led then."""
        found, is_then = np.full(len(rounds), np.nan), self.round == rounds[self.game]
        found[self.game[is_then]] = values[is_then]
        return found


def _comeback(games: Any) -> Array:
    leads = _Leads.of(games)
    return leads.at(games["rounds"] // 2, leads.leader_wins == 0)


def _late_leader_wins(games: Any) -> Array:
    leads, standings = _Leads.of(games), games.of_table(STANDINGS)
    latest = np.zeros(len(games), int)
    np.maximum.at(latest, np.searchsorted(games["game"], standings["game"]), standings["round"])
    return leads.at(latest, leads.leader_wins)


def _lead_changes(games: Any) -> Array:
    """The lead changes when none of those who held it still do. The winners hold it last."""
    leads = _Leads.of(games)
    holders, changes = np.ones((len(games), games.players), bool), np.zeros(len(games))

    def hand_over(game: Array, leaders: Array) -> None:
        staying = holders[game] & leaders
        is_change = ~staying.any(axis=1)
        changes[game] += is_change
        holders[game] = np.where(is_change[:, None], leaders, staying)

    for number in np.unique(leads.round):
        hand_over(leads.game[leads.round == number], leads.leads[leads.round == number])
    hand_over(np.arange(len(games)), games.by_seat("win") > 0)
    return np.where(np.isin(np.arange(len(games)), leads.game), changes, np.nan)


DRAMA = Topic(
    "drama",
    "Tension",
    keys=[],
    measures=[
        Measure("comeback", "The leader at half time loses", [], _comeback, table="games"),
        Measure("lead_changes", "Changes of the lead", [], _lead_changes, "number", "games"),
        Measure(
            "late_leader_wins",
            "The leader before the last round wins",
            [],
            _late_leader_wins,
            table="games",
        ),
    ],
    note="The lead is by the points that players have scored so far, before any final scoring. "
    "Each figure counts only the games in which play went on and somebody led.",
)


def _leaders_topic(last: int) -> Topic:
    def leader_wins(games: Any) -> Array:
        leads, shares = _Leads.of(games), np.full((len(games), last), np.nan)
        shown = leads.round <= last
        shares[leads.game[shown], leads.round[shown] - 1] = leads.leader_wins[shown]
        return shares

    def each_round(_games: Any) -> Array:
        return np.arange(1, last + 1)[None, :]

    measure = Measure("leader_wins", "The leader wins", [each_round], leader_wins, table="games")
    return Topic(LEADERS, "The leader's chance", [Key("round")], [measure], chart="lines")


def can_replay(run: Run) -> bool:
    """Whether today's code is known to be that which played it."""
    plan = run.plan
    code = code_of(run.game, run.players, plan.has_python)
    return (plan.logic_version, plan.code) == (run.game.spec.logic_version, code)


def with_standings(*runs: Run) -> list[Run]:
    """As many of their first games as replay in a few seconds."""
    if not all(map(can_replay, runs)):
        raise InputError("The game's code has changed since this run, so it cannot be replayed.")
    unstored = (r for r in runs if not r.table_of_actions and STANDINGS not in r.tables)
    slow = (run.plan.microseconds for run in unstored)
    games = min(MOST_GAMES, max(1, int(BUDGET_MICROSECONDS / max(slow, default=1))))
    return [Traced(run, STANDINGS, games) for run in runs]


def measure_drama(run: Run) -> dict[str, pd.DataFrame]:
    """The frames `drama` and `leaders`."""
    run.check_readable()
    (sample,) = with_standings(run)
    longest = int(sample.table("games", ["rounds"])["rounds"].max())
    frames = measure_topics(sample, [DRAMA, _leaders_topic(int(np.clip(longest, 1, _MOST_ROUNDS)))])
    curve = frames[LEADERS]
    known = curve[curve["n"] >= FEWEST_GAMES] if longest <= _MOST_ROUNDS else curve[:0]
    row = {
        "metric": DECIDED,
        "estimate": _safe_from(known, "estimate"),
        "low": _safe_from(known, "high"),
        "high": _safe_from(known, "low"),
        "n": int(known["n"].max()) if len(known) else 0,
    }
    drama = pd.concat([frames[DRAMA.name], pd.DataFrame([row])], ignore_index=True)
    return frames | {DRAMA.name: drama.assign(low=drama["low"].clip(lower=0))}


def _safe_from(curve: pd.DataFrame, column: str) -> float:
    """The round from which this column stays at SAFE or above; NaN if it ends below."""
    last_unsafe = curve.loc[curve[column] < SAFE, "round"].to_numpy().max(initial=0)
    return float(curve.loc[curve["round"] > last_unsafe, "round"].min())
