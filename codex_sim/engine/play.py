"""The kernels that play and record any game. Each function here builds one for a given game."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.parts import Contest
from codex_sim.engine.random import bot_key, derive, game_key, new_dice, restart
from codex_sim.engine.records import (
    MOST_PLAYERS,
    MOST_SEATS,
    NOBODY,
    Array,
    Int,
    Record,
    record,
    wide,
)
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import is_guarded, kernel
from codex_sim.jit.faults import is_users_file
from codex_sim.jit.lanes import HIGHEST, clear, copy_into

JOB = record(
    seed=np.int64,
    players=Int,
    keeps_actions=Int,
    next_game=np.int64,  # read by the progress bar while the kernel runs
    stop_game=np.int64,
    most_decisions=np.int64,
    records=(Int, MOST_SEATS),  # which of the `bots` each seat uses
)

WHOLE_WIN = 12  # a win in parts, so that one to four winners share it exactly


@kernel
def standing(state: Record, seat: int) -> int:
    return (wide(state.scores[seat]) << 32) + state.tie_breaks[seat]


@kernel
def rank(state: Record, players: int, seat: int) -> int:
    """1 for the winners, and one more for each player who is ahead."""
    ahead = 0
    for other in range(players):
        ahead += standing(state, other) > standing(state, seat)
    return ahead + 1


@kernel
def win_parts(state: Record, players: int, seat: int) -> int:
    """The seat's part of WHOLE_WIN."""
    level = 0
    for other in range(players):
        level += standing(state, other) == standing(state, seat)
    return (rank(state, players, seat) == 1) * (WHOLE_WIN // level)


@kernel
def lead_of(state: Record, players: int, seat: int) -> int:
    """The seat's points less those of its best rival."""
    lead = HIGHEST
    for other in range(players):
        if other != seat:
            lead = min(lead, wide(state.scores[seat]) - state.scores[other])
    return lead


@kernel
def _points(state: Record, players: int, seat: int) -> int:
    return wide(state.scores[seat])


@kernel
def _win(state: Record, players: int, seat: int) -> float:
    return win_parts(state, players, seat) / WHOLE_WIN


_HIGHEST_WINS = Contest(
    seats=MOST_PLAYERS, points=_points, win=_win, rank=rank, lead=lead_of, reward=_win
)


def contest_of(spec: GameSpec) -> Contest:
    return spec.contest or _HIGHEST_WINS


@kernel
def _no_game_columns(setup: Record, state: Record, row: Record) -> None:
    pass


@kernel
def no_columns(setup: Record, state: Record, which: int, row: Record) -> None:
    pass


def _is_users(function: Any) -> bool:
    return is_users_file(getattr(function, "py_func", function).__code__.co_filename)


def make_start(spec: GameSpec) -> Callable[..., None]:
    """A user's game starts from zeros. A built-in one saves that time, and sets what it reads."""
    start, starts_from_zeros = spec.start, _is_users(spec.start)

    @kernel
    def start_with_dice(setup: Record, state: Record, key: int) -> None:
        if starts_from_zeros:
            clear(state)
        state.player = 0
        new_dice(state, key)
        start(setup, state, key)

    return start_with_dice


def make_legal(spec: GameSpec) -> Callable[..., int]:
    legal, most_actions = spec.legal, spec.most_actions

    @kernel
    def checked_legal(setup: Record, state: Record, out: Array) -> int:
        count = legal(setup, state, out)
        if not 1 <= count <= most_actions:
            raise ValueError(
                "legal must return from 1 to most_actions. Have apply skip a player who cannot move"
            )
        return count

    return checked_legal if _is_users(legal) else legal


def make_copy(spec: GameSpec) -> Callable[..., None]:
    copy = spec.copy

    @kernel
    def copy_with_dice(setup: Record, source: Record, target: Record) -> None:
        copy(setup, source, target)
        copy_into(source.engine_dice, target.engine_dice)

    return copy_with_dice


def make_resample(spec: GameSpec) -> Callable[..., None]:
    resample = spec.resample

    @kernel
    def resample_with_dice(setup: Record, state: Record, seat: int, stream: Record) -> None:
        resample(setup, state, seat, stream)
        new_dice(state, derive(stream.key, -1 - stream.drawn))  # it takes no number from the stream

    return resample_with_dice


def make_record_player(spec: GameSpec) -> Callable[..., None]:
    own_columns = spec.output.record_player or no_columns
    rank, win = contest_of(spec).rank, contest_of(spec).win

    @kernel
    def record_player(setup: Record, state: Record, seats: int, seat: int, line: Record) -> None:
        line.seat, line.score, line.rank = seat, state.scores[seat], rank(state, seats, seat)
        line.win = win(state, seats, seat)
        own_columns(setup, state, seat, line)

    return record_player


def make_record(spec: GameSpec) -> Callable[..., None]:
    record_game = spec.output.record_game or _no_game_columns
    record_player, end_reasons = make_record_player(spec), len(spec.end_reasons)

    @kernel
    def record_result(
        setup: Record, state: Record, game: int, seats: int, games: Array, players: Array
    ) -> None:
        """Write a finished game into the first rows."""
        if is_guarded() and not 0 <= state.end_reason < end_reasons:
            raise ValueError("at the end, state.end_reason must be an index into end_reasons")
        row = games[0]
        row.game, row.rounds, row.end_reason = game, state.rounds, state.end_reason
        record_game(setup, state, row)
        for seat in range(seats):
            players[seat].game = game
            record_player(setup, state, seats, seat, players[seat])

    return record_result


def make_play(spec: GameSpec) -> Callable[..., int]:
    start, apply, record_result = make_start(spec), spec.apply, make_record(spec)

    def play(
        setup: Record,
        state: Record,
        job: Record,
        choosers: Any,
        bots: Array,
        streams: Array,
        games: Array,
        players: Array,
        actions: Array,
        lengths: Array,
    ) -> int:
        """Play from `job.next_game` on, into the first rows. Returns how many actions it kept.

        It stops early when cancelled, or when another game's actions might not fit.
        """
        first_game, seats, kept = job.next_game, job.players, 0
        while job.next_game < job.stop_game and kept + job.most_decisions <= len(actions):
            key = game_key(job.seed, job.next_game)
            start(setup, state, key)
            for seat in range(seats):
                restart(streams[seat], bot_key(key, seat))
            decisions = 0
            while state.player != NOBODY:
                if decisions == job.most_decisions:
                    raise RuntimeError("A game took more decisions than its most_decisions.")
                seat = state.player
                if is_guarded() and not 0 <= seat < seats:
                    raise ValueError("state.player must be a seat of this game, or NOBODY")
                action = choosers[seat](setup, state, bots[job.records[seat]], streams[seat])
                actions[kept + decisions] = action
                decisions += 1
                apply(setup, state, action)
            if bots[0].cancelled:
                break
            kept += decisions * job.keeps_actions

            index = job.next_game - first_game
            lengths[index] = decisions
            record_result(
                setup, state, job.next_game, seats, games[index:], players[index * seats :]
            )
            job.next_game += 1
        return kept

    return play
