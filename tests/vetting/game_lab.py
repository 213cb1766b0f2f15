"""One small game with a rule that plants a fault, so that one compile serves every test.

Each round, seat 0 bids in secret, seat 1 guesses the bid, and each draws a card and scores by it.
A hidden bonus and a hidden trap count at the end. Lines that tests name end in a comment.
"""

import random
from typing import Literal

import codex_sim as cs
from codex_sim import kit

SOUND = ("none", "shuffled_in_place", "not_reset", "late_error")
LEAKS = ("bid", "bonus", "trap", "deck", "top_card", "hand", "key", "late_roll")
SLIPS = ("overrun", "negative", "division", "fraction", "large_pile", "same_ids", "no_action")
OTHERS = ("unseeded", "writes_setup", "peeking_bot", "illegal_bot", "changes_view", "half")
FAULTS = SOUND + LEAKS + SLIPS + OTHERS
(NONE, IN_PLACE, NOT_RESET, LATE_ERROR) = range(4)
(BID, BONUS, TRAP, DECK, TOP_CARD, HAND, KEY, LATE_ROLL) = range(4, 12)
(OVERRUN, NEGATIVE, DIVISION, FRACTION, LARGE_PILE, SAME_IDS, NO_ACTION) = range(12, 19)
(UNSEEDED, WRITES_SETUP, PEEKING_BOT, ILLEGAL_BOT, CHANGES_VIEW, HALF) = range(19, 25)

CARDS, HELD, ROUNDS, PASS = 24, 3, 4, -1


class LabRules(kit.Rules):
    fault: Literal[FAULTS] = "none"


SETUP = kit.record(players=kit.Int, fault=kit.Int, ids=(kit.Int, 300), uses=kit.Int)
STATE = kit.state_record(
    deck=(kit.Int, CARDS),  # the two hands, then the pile
    top=kit.Int,  # in no view, but it follows from the round
    best=(kit.Int, 2),  # in no view, but it follows from the seat's hand
    first_card=kit.Int,  # hidden and never dealt again, but nothing reads it
    bonus=(kit.Int, 2),
    trap=kit.Int,  # nobody ever sees it
    bid=kit.Int,
    key=kit.STREAM,
    passes=(kit.Int, (2, 1)),
)


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup.players, setup.fault, setup.ids = players, FAULTS.index(rules.fault), range(300)
    if setup.fault == SAME_IDS:
        setup.ids[1] = 0
    if setup.fault == HALF:
        setup.ids[-1] = 5 / 2  # half
    return setup


@kit.kernel
def note_best(state, seat):
    state.best[seat] = max(state.deck[seat * HELD : (seat + 1) * HELD])


@kit.kernel
def start(setup, state, key):
    count = 257 if setup.fault == LARGE_PILE else CARDS
    kit.deal_order(state.deck, setup.ids, 0, count, kit.derive(key, 0))  # large_pile same_ids
    state.top, state.first_card = 2 * HELD, state.deck[0]
    state.trap = kit.roll(state, 6)
    kit.restart(state.key, key)
    for seat in range(2):
        state.bonus[seat] = kit.pick(kit.derive(key, 1 + seat), 3)
        note_best(state, seat)
    if setup.fault != NOT_RESET:
        state.scores[:] = state.passes[:] = state.rounds = state.bid = 0


@kit.kernel
def legal(setup, state, out):
    out[0], out[1], out[2] = PASS, 1, 2
    return 0 if setup.fault == NO_ACTION and state.rounds else 3


@kit.kernel
def slip(setup, state):
    if setup.fault == OVERRUN:
        state.bonus[state.player + 1] += 1  # overrun
    if setup.fault == NEGATIVE:
        state.passes[state.player - 1, 0] += 1  # negative
    if setup.fault == DIVISION:
        state.scores[0] += 6 // state.rounds  # division
    if setup.fault == FRACTION:
        state.scores[0] += state.top / 4  # fraction
    if setup.fault == LATE_ERROR and state.top == -7:
        raise ValueError("my own error")  # late_error
    if setup.fault == UNSEEDED:
        state.scores[0] += random.randint(1, 6)
    if setup.fault == WRITES_SETUP:
        setup.uses += 1


@kit.kernel
def apply(setup, state, action):
    slip(setup, state)
    seat = state.player
    state.passes[seat, 0] += action == PASS
    state.scores[seat] += state.deck[state.top] // 4 + kit.below(state.key, 2)
    state.top += 1
    if seat == 0:
        state.bid, state.player = action, 1
        return
    state.scores[1] += 3 * (action == state.bid)
    state.bid, state.player, state.rounds = 0, 0, state.rounds + 1
    if state.rounds == ROUNDS - 1:
        state.trap = kit.roll(state, 6)
    if state.rounds == ROUNDS:
        for each in range(2):
            state.scores[each] += state.bonus[each] + state.best[each]
        state.scores[0] -= state.trap
        state.player, state.end_reason = kit.NOBODY, 0


@kit.kernel
def is_dealt_again(setup, state, seat, slot):
    if slot < 2 * HELD:
        return slot // HELD != seat and setup.fault != HAND
    return slot >= state.top + (setup.fault == TOP_CARD) and setup.fault != DECK


@kit.kernel
def resample(setup, state, seat, stream):
    cards, count = kit.scratch(CARDS), 0
    for card in range(CARDS):
        slot = card
        while setup.fault != IN_PLACE and state.deck[slot] != card:
            slot = (slot + 1) % CARDS
        if is_dealt_again(setup, state, seat, slot):
            cards[count], count = state.deck[slot], count + 1
    kit.shuffle(cards, count, stream)
    for slot in range(CARDS):
        if is_dealt_again(setup, state, seat, slot):
            count -= 1
            state.deck[slot] = cards[count]
    note_best(state, 1 - seat)
    if setup.fault != BID and seat == 1:
        state.bid = (PASS, 1, 2)[kit.below(stream, 3)]
    if setup.fault != BONUS:
        state.bonus[seat if setup.fault == CHANGES_VIEW else 1 - seat] = kit.below(stream, 3)
    if setup.fault != TRAP and not (setup.fault == LATE_ROLL and state.rounds == ROUNDS - 1):
        state.trap = 1 + kit.below(stream, 6)
    if setup.fault != KEY:
        kit.restart(state.key, kit.next_key(stream))


@kit.kernel
def choose_plainly(setup, state, bot, stream):
    if setup.fault == PEEKING_BOT and state.player == 1:
        return state.bid
    return 7 if setup.fault == ILLEGAL_BOT else PASS


def view(state, seat):
    record = state.record
    return {
        "hand": sorted(record.deck[seat * HELD : (seat + 1) * HELD].tolist()),
        "drawn": record.deck[2 * HELD : record.top].tolist(),
        "bonus": int(record.bonus[seat]),
        "bid": int(record.bid) if seat == 0 else None,
        "scores": state.scores,
    }


SPEC = kit.GameSpec(
    name="lab",
    title="Lab",
    logic_version=1,
    players=range(2, 3),
    rules=LabRules,
    setup=SETUP,
    state=STATE,
    build=build,
    most_actions=3,
    most_decisions=lambda setup: 2 * ROUNDS,
    end_reasons=["over"],
    start=start,
    legal=legal,
    apply=apply,
    resample=resample,
    bots={"random": kit.uniform_bot(legal, 3), "plain": kit.BotSpec(choose_plainly)},
    view=view,
    describe=lambda state, action: f"bid {action}",
)
cs.register(SPEC)
