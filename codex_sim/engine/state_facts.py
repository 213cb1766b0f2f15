"""What `master` is told of a game of kernels that names no facts: the numbers in its state.

`learning.fields` finds out which of them a player is ever shown. They are read in two games that
were dealt again, and told only where both agree, so nothing hidden can leak.
"""

from collections.abc import Callable

import numpy as np

from codex_sim.engine.named_facts import mixed, tell, tell_signed
from codex_sim.engine.network import MOST_NOTED, share
from codex_sim.engine.play import lead_of, make_legal, make_resample, win_parts
from codex_sim.engine.policy import OPTION_FACTS, decide, propose
from codex_sim.engine.random import next_key
from codex_sim.engine.records import MOST_PLAYERS, NOBODY, Array, Int, Record, record, wide
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import kernel, lanes, subroutine

MOST_WORDS = 384
LEAD, TURN = -1, -2  # in place of an offset
UNKNOWN = -(2**31)  # as a word's value
DOUBTED_VALUES = 63  # a word's values are doubted by their remainder from this

_OWN_TURN, _RIVALS_TURN, _LOST, _SHARED, _WON = range(5)
_SEAT, _ACTION, _OFFERED, _GAIN = (mixed(1, number) for number in range(4))
_A_WORDS_FACTS = 6
_MOST_SHARED = MOST_NOTED - OPTION_FACTS - _A_WORDS_FACTS
_MOST_OFFERED = 24  # actions that are facts of the position too

# How one seat sees a word. A key of 0 tells nothing, and a negative one differs by the round.
SIGHT = record(
    doubted=np.int64,  # bits for the values that it rarely knows to be true
    number_key=np.int64,  # for its exact value and its size
    keys=(np.int64, 2),  # for its exact value: its own, or one that like words share
    usual=Int,  # the value that goes without saying
)
WORD = record(
    sights=(SIGHT, MOST_PLAYERS),
    offset=Int,  # of four bytes of the state
    left=Int,  # shifts that cut the word out of those
    right=Int,
)
FIELDS = record(words=(WORD, MOST_WORDS), count=Int, has_chance=Int, has_secrets=Int)


@kernel
def cut_out(state: Record, word: Record) -> int:
    return lanes.word_at(state, word.offset) << 32 + word.left >> 32 + word.right


@kernel
def value_of(state: Record, players: int, seat: int, word: Record) -> int:
    if word.offset == LEAD:
        return lead_of(state, players, seat)
    if word.offset != TURN:
        return cut_out(state, word)
    if state.player != NOBODY:
        return _OWN_TURN if state.player == seat else _RIVALS_TURN
    if not win_parts(state, players, seat):
        return _LOST
    return _WON if lead_of(state, players, seat) else _SHARED


@subroutine
def _read(bot: Record, state: Record, seat: int, values: Array, is_second: bool) -> None:
    fields = bot.mind.fields
    for at in range(fields.count):
        word = fields.words[at]
        value, doubted = value_of(state, bot.players, seat, word), word.sights[seat].doubted
        is_doubted = doubted != 0 and doubted >> value % DOUBTED_VALUES & 1 != 0
        values[at] = UNKNOWN if is_doubted or (is_second and value != values[at]) else value


@subroutine
def _tell_word(bot: Record, sight: Record, value: int, sign: int) -> None:
    if value == sight.usual:
        return
    if sight.number_key and value != UNKNOWN:
        tell_signed(bot, sight.number_key, value, sign)
    elif sight.number_key:
        tell(bot, sight.number_key, value, sign)
    for key in sight.keys:
        if key:
            tell(bot, key if key > 0 else mixed(-key, bot.mind.world.rounds), value, sign)


def make_describe(spec: GameSpec) -> Callable[..., None]:
    resample, legal, apply = make_resample(spec), make_legal(spec), spec.apply

    @kernel
    def describe(setup: Record, state: Record, bot: Record, stream: Record) -> None:
        """Take each action in the imagined games, and tell what it changed."""
        mind, fields, seat = bot.mind, bot.mind.fields, wide(state.player)
        before, after = lanes.scratch(MOST_WORDS), lanes.scratch(MOST_WORDS)
        worlds = 2 if fields.has_chance else 1
        for number in range(worlds):
            world = mind.blank if number else mind.world
            lanes.copy_into(state, world)
            next_key(stream)  # or both would roll the same dice
            resample(setup, world, seat, stream)
            _read(bot, world, seat, before, number > 0)
        tell(bot, _SEAT + bot.players, seat)
        count = legal(setup, state, mind.actions)
        for index in range(count if count <= _MOST_OFFERED else 0):
            tell(bot, _OFFERED, wide(mind.actions[index]))
        told = 0
        while told < fields.count and mind.count < _MOST_SHARED:
            _tell_word(bot, fields.words[told].sights[seat], wide(before[told]), wide(1))
            told += 1
        share(bot)
        for index in range(count):
            action = mind.actions[index]
            for number in range(worlds):
                lanes.copy_into(mind.blank if number else mind.world, mind.trial)
                apply(setup, mind.trial, action)
                _read(bot, mind.trial, seat, after, number > 0)
            tell(bot, _ACTION, wide(action))
            for at in range(told):
                has_room = mind.count - mind.shared_count < OPTION_FACTS - 3 * _A_WORDS_FACTS
                if after[at] != before[at] and has_room:
                    sight, old, new = fields.words[at].sights[seat], before[at], after[at]
                    _tell_word(bot, sight, wide(old), wide(-1))
                    _tell_word(bot, sight, wide(new), wide(1))
                    if sight.number_key and old != UNKNOWN and new != UNKNOWN:
                        tell_signed(bot, sight.number_key + _GAIN, wide(new) - old, wide(1))
            propose(bot, stream, action)
        decide(bot)

    return describe


def check_fields(fields: Record, state_size: int) -> None:
    """Those of a file must keep the kernels within their records."""
    words = fields["words"][: max(fields["count"], 0)]
    fits = (words["offset"] >= TURN) & (words["offset"] <= state_size - 4)
    if fields["count"] > MOST_WORDS or not fits.all():
        raise ValueError("its inputs lie outside the game's state")
