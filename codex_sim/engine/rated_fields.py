"""How weights that rate their chances see a game of kernels that names no facts.

Nothing trains such weights any more, and stored ones must go on playing the very same games.
"""

from collections.abc import Callable

import numpy as np

from codex_sim.engine.network import note_row, offer, share, weigh_row
from codex_sim.engine.play import lead_of, make_legal, make_resample, win_parts
from codex_sim.engine.records import MOST_PLAYERS, NOBODY, Int, Record, record, wide
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.state_facts import LEAD, TURN, cut_out
from codex_sim.jit import kernel, lanes

ROWS = 8192
MOST_WORDS, MOST_VALUES = 384, 64  # and of one word; more share their rows
ACTION_KEYS, ACTION_KINDS = 4096, 256  # an action's lowest bits, and the commonest of those
FIRST_SEAT_ROW = 1  # there is a row for each seat of each number of players, then for each kind
FIRST_ACTION_ROW = FIRST_SEAT_ROW + MOST_PLAYERS * (MOST_PLAYERS + 1)
NO_ROW = 0
_OWN_TURN, _RIVALS_TURN, _LOST, _WON = range(4)
_AMOUNT_BITS = 2  # a word's amount is its value's index without these

WORD = record(
    offset=Int,  # of four bytes of the state
    left=Int,  # shifts that cut the word out of those
    right=Int,
    low=Int,  # its values count from here, in steps of 1 << shift
    shift=Int,
    values=Int,
    first=Int,  # where each seat's values begin in `rows`
    amount_row=Int,  # the first seat's row for its size, or NO_ROW
)

INPUTS = record(
    count=Int,
    words=(WORD, MOST_WORDS),
    rows=(np.uint16, MOST_WORDS * MOST_VALUES * MOST_PLAYERS // 2),  # NO_ROW for what is hidden
    kinds=(np.uint8, ACTION_KEYS),
    # Whether chance, or what is hidden, decides what an action of a kind makes of a word.
    chancy=(np.uint8, ACTION_KINDS * MOST_WORDS),
)


@kernel
def value_of(state: Record, players: int, seat: int, word: Record) -> int:
    if word.offset == LEAD:
        return lead_of(state, players, seat)
    if word.offset == TURN:
        if state.player == NOBODY:
            return _WON if win_parts(state, players, seat) else _LOST
        return _OWN_TURN if state.player == seat else _RIVALS_TURN
    return cut_out(state, word)


@kernel
def index_of(value: int, word: Record) -> int:
    return max(min(value - word.low >> word.shift, word.values - 1), 0)


@kernel
def row_of(inputs: Record, word: Record, seat: int, index: int) -> int:
    return wide(inputs.rows[word.first + seat * word.values + index])


@kernel
def _tell(bot: Record, word: Record, seat: int, index: int, sign: int) -> None:
    row = row_of(bot.mind.inputs, word, seat, index)
    weigh_row(bot, row, sign * (row != NO_ROW))
    if word.amount_row != NO_ROW:
        amount = (index - word.values // 2) >> _AMOUNT_BITS * (word.values > 16)
        weigh_row(bot, word.amount_row + seat, sign * amount * (row != NO_ROW))


def make_consider(spec: GameSpec) -> Callable[..., None]:
    resample, legal, apply = make_resample(spec), make_legal(spec), spec.apply

    @kernel
    def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
        """Take each action in one imagined game, and tell what it changed for certain."""
        mind, inputs, seat = bot.mind, bot.mind.inputs, wide(state.player)
        lanes.copy_into(state, mind.world)
        resample(setup, mind.world, seat, stream)
        before = lanes.scratch(MOST_WORDS)
        note_row(bot, FIRST_SEAT_ROW + bot.players * MOST_PLAYERS + seat)
        for at in range(inputs.count):
            word = inputs.words[at]
            before[at] = index_of(value_of(mind.world, bot.players, seat, word), word)
            _tell(bot, word, seat, wide(before[at]), 1)
        share(bot)
        for index in range(legal(setup, state, mind.actions)):
            action = mind.actions[index]
            kind = wide(inputs.kinds[action % ACTION_KEYS])
            note_row(bot, FIRST_ACTION_ROW + kind)
            lanes.copy_into(mind.world, mind.trial)
            apply(setup, mind.trial, action)
            for at in range(inputs.count):
                word = inputs.words[at]
                after = index_of(value_of(mind.trial, bot.players, seat, word), word)
                if after != before[at] and not inputs.chancy[kind * MOST_WORDS + at]:
                    _tell(bot, word, seat, wide(before[at]), -1)
                    _tell(bot, word, seat, after, 1)
            offer(bot, stream, action)

    return consider


def check_inputs(inputs: Record, state_size: int) -> None:
    """Those of a file must keep the kernels within their records."""
    words = inputs["words"][: max(inputs["count"], 0)]
    fits = (words["offset"] >= TURN) & (words["offset"] <= state_size - 4) & (words["values"] > 0)
    fits &= (words["first"] >= 0) & (words["amount_row"] >= 0)
    fits &= words["first"] + MOST_PLAYERS * words["values"].astype(int) <= len(inputs["rows"])
    fits &= words["amount_row"] <= ROWS - MOST_PLAYERS
    if inputs["count"] > MOST_WORDS or not fits.all() or inputs["rows"].max() >= ROWS:
        raise ValueError("its inputs lie outside the game's state")
