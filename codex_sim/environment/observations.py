"""The observations that a kernel can make: a game's own `numbers`, or those of its state."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.game import Game, State
from codex_sim.engine.play import make_resample
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import MOST_PLAYERS, NOBODY, Array, Int, Record, blank, record, wide
from codex_sim.engine.spec import GameSpec
from codex_sim.environment.pieces import PIECE, WORD_BITS, limits
from codex_sim.environment.probing import WORLDS, Probe
from codex_sim.jit import array_of, kernel, lanes

HIDDEN = 0  # so a number from 0 up is observed as one more, and a negative one as it is

# What a value of a piece means to a seat: it is known, it may be unseen, or it always is.
_KNOWN, _SECRET_AT_TIMES, _SECRET = range(3)
_MOST_MARKS = 4096  # for one piece and seat
_MOST_OWN_NUMBERS = 1 << 20

_SIGHT = record(is_shown=Int, lowest=Int, count=Int, first_mark=Int)  # `count` values have a mark
_COLUMN = record(piece=PIECE, seats=(_SIGHT, MOST_PLAYERS))


@kernel
def _number(state: Record, piece: Record) -> int:
    word = wide(lanes.word_at(state, piece.word * (WORD_BITS // 8)))
    value = word >> piece.shift & (1 << wide(piece.bits)) - 1
    if piece.is_signed and value >> piece.bits - 1:
        value -= 1 << wide(piece.bits)
    return value


@kernel
def _coded(number: int) -> int:
    """The highest number wraps round to the lowest code, so that an observation fits 32 bits."""
    if number == 2**31 - 1:
        return -(2**31)
    return number + 1 if number >= 0 else number


def make_observe(spec: GameSpec) -> Callable[..., None]:
    """The kernel writes into zeros."""
    resample = make_resample(spec)

    @kernel
    def observe_state(
        setup: Record, state: Record, world: Record, stream: Record, columns: Array, marks: Array,
        worlds: int, seat: int, seen: Array,
    ) -> None:  # fmt: skip
        """Numbers are read after the unseen cards are dealt again, so that none of those leaks."""
        is_over = state.player == NOBODY
        lanes.copy_into(state, world)
        restart(stream, 0)
        seen[0] = seat
        for deal in range(1 if is_over else worlds):
            if not is_over:
                resample(setup, world, seat, stream)
            for at in range(len(columns)):
                sight = columns[at].seats[seat]
                number = _number(world, columns[at].piece)
                if deal:
                    if seen[1 + at] != _coded(number):
                        seen[1 + at] = HIDDEN
                elif sight.is_shown:
                    mark = _KNOWN
                    if 0 <= number - sight.lowest < sight.count:
                        mark = marks[sight.first_mark + number - sight.lowest]
                    if mark == _KNOWN or (mark == _SECRET_AT_TIMES and not is_over):
                        seen[1 + at] = _coded(number)

    numbers: Any = spec.encoding and spec.encoding.numbers

    @kernel
    def observe_own_numbers(
        setup: Record, state: Record, world: Record, stream: Record, columns: Array, marks: Array,
        worlds: int, seat: int, seen: Array,
    ) -> None:  # fmt: skip
        numbers(setup, state, seat, seen)

    return observe_own_numbers if numbers else observe_state


class Observer:
    """What `make_observe` needs for one game and number of players, and its numbers' limits."""

    # Those of `arguments`, but for the first, which is the game's state.
    TYPES = (STREAM, array_of(_COLUMN), array_of(np.int8), np.int64)

    def __init__(self, game: Game, players: int) -> None:
        self.game, self.columns, self.marks = game, np.zeros(0, _COLUMN), np.zeros(0, np.int8)
        self.worlds = 2  # the second one finds a secret that no sample held
        widest = np.iinfo(Int)
        if game.spec.encoding and game.spec.encoding.numbers:
            write = game.kernels.step(
                "numbers", game.spec.encoding.numbers, np.int64, array_of(Int)
            )
            state = game.new(players)
            count = write(state.setup, state.record, 0, np.zeros(_MOST_OWN_NUMBERS, Int))
            self.lowest, self.highest = np.full(count, widest.min), np.full(count, widest.max)
        else:
            self._find_columns(Probe(game, players))
            lowest, highest = limits(self.columns["piece"])
            self.lowest = np.array([0, *lowest])
            self.highest = np.array([players - 1, *np.minimum(highest + 1, widest.max)])

    def _find_columns(self, probe: Probe) -> None:
        columns = np.zeros(len(probe.pieces), _COLUMN)
        marks: list[int] = []
        columns["piece"] = probe.pieces
        for seat, shown in enumerate(probe.shown_to_each_seat()):
            sights = columns["seats"][:, seat]
            sights["is_shown"] = shown
            secrets, told_apart = probe.secrets_from(seat, shown)
            for at, values in secrets.items():
                count = min(int(np.ptp(values)) + 1, _MOST_MARKS)
                sights[at] = (True, values[0], count, len(marks))
                mark = _SECRET_AT_TIMES if told_apart[at] else _SECRET
                is_taken = np.isin(values[0] + np.arange(count), values)
                marks += np.where(is_taken, mark, _KNOWN).tolist()
                if told_apart[at] or count == _MOST_MARKS:
                    self.worlds = WORLDS
        self.columns = columns[columns["seats"]["is_shown"].any(axis=1)]
        self.marks = np.array(marks, np.int8)

    def arguments(self) -> tuple[Any, ...]:
        """Those of the kernel between the state and the seat."""
        return blank(self.game.spec.state), blank(STREAM), self.columns, self.marks, self.worlds

    def seen_by(self, state: State, seat: int) -> Array:
        spec, seen = self.game.spec, np.zeros(len(self.highest), Int)
        types = spec.state, *self.TYPES, np.int64, array_of(Int)
        observe = self.game.kernels.step("observe", make_observe(spec), *types)
        observe(state.setup, state.record, *self.arguments(), seat, seen)
        return seen
