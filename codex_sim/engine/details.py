"""The tables that are written by replaying each game. Each function builds a kernel for a game."""

from collections.abc import Callable
from typing import Any

from codex_sim.engine.columns import AT_THE_END
from codex_sim.engine.network import CERTAIN
from codex_sim.engine.play import make_start, no_columns
from codex_sim.engine.random import game_key
from codex_sim.engine.records import NOBODY, Array, Record
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import kernel


def make_write_move(spec: GameSpec) -> Callable[..., int]:
    """The detail kernel of the `moves` table."""
    record_move = spec.output.record_move or no_columns

    @kernel
    def write_move(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
        if action == AT_THE_END:
            return count
        row = rows[count]
        row.move = count
        row["round"] = state.rounds + 1
        row.seat = state.player
        row.action = action
        record_move(setup, state, action, row)
        return count + 1

    return write_move


def make_write_luck(spec: GameSpec) -> Callable[..., int]:
    """The detail kernel of the `luck` table, which has a row for each seat."""
    luck_of: Any = spec.learning.luck

    @kernel
    def write_luck(
        setup: Record, state: Record, bot: Record, action: int, rows: Array, count: int
    ) -> int:
        for seat in range(count, bot.players):
            rows[seat].seat, rows[seat].luck = seat, 0
        if action != AT_THE_END:
            lucky, luck = luck_of(setup, state, bot, action)
            for seat in range(bot.players):
                rows[seat].luck += luck / CERTAIN * (1 if seat == lucky else 1 / (1 - bot.players))
        return bot.players

    return write_luck


@kernel
def write_standings(
    setup: Record, state: Record, bot: Record, action: int, rows: Array, count: int
) -> int:
    """The detail kernel of the `standings` table: the scores after each round but the last."""
    if action == AT_THE_END or state.rounds <= (rows[count - 1]["round"] if count else 0):
        return count
    for seat in range(bot.players):
        row = rows[count + seat]
        row["round"], row.seat, row.score = state.rounds, seat, state.scores[seat]
    return count + bot.players


def without_bot(write: Callable[..., int]) -> Callable[..., int]:
    """A game's own detail kernel, in the form of the engine's."""

    @kernel
    def write_rows(
        setup: Record, state: Record, bot: Record, action: int, rows: Array, count: int
    ) -> int:
        return write(setup, state, action, rows, count)

    return write_rows


def make_trace(spec: GameSpec, write: Callable[..., int]) -> Callable[..., tuple[int, int]]:
    start, apply = make_start(spec), spec.apply

    def trace(
        setup: Record,
        state: Record,
        bot: Record,
        job: Record,
        actions: Array,
        rows: Array,
        most_rows: int,
    ) -> tuple[int, int]:
        """Replay games from `job.next_game` on, while their rows are sure to fit.

        Returns how many actions it read and how many rows it wrote.
        """
        read = written = 0
        while job.next_game < job.stop_game and written + most_rows <= len(rows):
            start(setup, state, game_key(job.seed, job.next_game))
            own_rows, count = rows[written:], 0
            while True:
                action = AT_THE_END if state.player == NOBODY else actions[read]
                count = write(setup, state, bot, action, own_rows, count)
                if action == AT_THE_END:
                    break
                apply(setup, state, action)
                read += 1
            for index in range(count):
                own_rows[index].game = job.next_game
            written += count
            job.next_game += 1
        return read, written

    return trace
