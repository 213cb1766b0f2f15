"""The encoding that every game has: the numbers of its state that a player knows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.batch.bots import PYTHON, Bot, as_bot
from codex_sim.engine import own_fields
from codex_sim.engine.game import Game, State
from codex_sim.engine.own_fields import INPUTS, NO_ROW
from codex_sim.engine.play import make_copy, make_resample
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import Array, Int, Record, blank
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError
from codex_sim.jit import array_of, kernel
from codex_sim.learning.inputs import find_inputs, largest_action

_MOST_NUMBERED = 2048  # with larger actions than this, a slot is a place in the legal list


def fast_bot(game: Game, opponent: Any) -> Bot:
    bot = as_bot(game.spec, opponent)
    bot.check_suits(game)
    if bot.kind == PYTHON:
        raise InputError(
            f"An opponent plays inside the kernels, which the Python bot {bot.label} cannot."
        )
    return bot


def make_observe(spec: GameSpec) -> Callable[..., None]:
    copy, resample = make_copy(spec), make_resample(spec)

    @kernel
    def observe(
        setup: Record, state: Record, world: Record, stream: Record, inputs: Record, players: int,
        seat: int, seen: Array,
    ) -> None:  # fmt: skip
        """The seat, and then for each word 0 if it is hidden, or else its value's index from 1."""
        copy(setup, state, world)
        restart(stream, 0)
        if state.player >= 0:
            resample(setup, world, seat, stream)
        seen[0] = seat
        for at in range(inputs.count):
            word = inputs.words[at]
            index = own_fields.index_of(own_fields.value_of(world, players, seat, word), word)
            seen[1 + at] = (index + 1) * (own_fields.row_of(inputs, word, seat, index) != NO_ROW)

    return observe


class PlainEncoding:
    """A slot is the action's own number if all of those are small."""

    def __init__(self, game: Game, players: int) -> None:
        self.game, self.players, self.inputs = game, players, find_inputs(game, [players])
        words = self.inputs["words"][: self.inputs["count"]]
        self.highest = np.array([players - 1, *words["values"]], Int)
        largest = largest_action(game, players)
        self.is_numbered = largest < _MOST_NUMBERED
        self.slot_count = game.spec.most_actions
        if self.is_numbered and largest >= self.slot_count:
            self.slot_count = 2 << largest.bit_length()  # room for actions that no sample showed
        self._world, self._stream = blank(game.spec.state), blank(STREAM)

    def slots(self, _setup: Record) -> int:
        return self.slot_count

    def slot_of(self, state: State, action: int) -> int:
        if self.is_numbered and not 0 <= action < self.slot_count:
            raise InputError(f"The action {action} has no slot. Give the game an `encoding`.")
        return action if self.is_numbered else state.legal_codes().index(action)

    def seen_by(self, state: State, seat: int) -> Array:
        spec, seen = self.game.spec, np.zeros(len(self.highest), Int)
        types = spec.state, STREAM, INPUTS, np.int64, np.int64, array_of(Int)
        observe = self.game.kernels.step("observe", make_observe(spec), *types)
        observe(
            state.setup,
            state.record,
            self._world,
            self._stream,
            self.inputs,
            self.players,
            seat,
            seen,
        )
        return seen
