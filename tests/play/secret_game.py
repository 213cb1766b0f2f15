"""A draft full of secrets: picks lie face down, and so do the points that they score.

Each picks a card and passes the rest on. In place of that, one may take the top card of the box
unseen, and `describe` and `why_illegal` carelessly name it. With `open`, picks lie face up.
"""

from pydantic import Field

import codex_sim as cs
from codex_sim import kit

NAME, CARDS, HAND = "secrets", 40, 3
IDS, BLIND = tuple(range(CARDS)), CARDS
PICKED, BOX = 2, 4  # places, after the two hands
SETUP = kit.record(players=kit.Int, open=kit.Int)
STATE = kit.state_record(place=(kit.Int, CARDS), known=(kit.Int, (2, CARDS)), top=kit.Int)


class SecretRules(kit.Rules):
    open: bool = Field(False, description="Whether picks lie face up.")


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup.players, setup.open = players, rules.open
    return setup


@kit.kernel
def look_and_count(state):
    state.scores[:] = 0
    for card in range(CARDS):
        if state.place[card] < PICKED:
            state.known[state.place[card], card] = 1
        elif state.place[card] < BOX:
            state.scores[state.place[card] - PICKED] += 100 + card


@kit.kernel
def start(setup, state, key):
    state.player = state.rounds = state.end_reason = 0
    state.tie_breaks[:] = state.known[:] = 0
    deck = kit.scratch(CARDS)
    kit.deal_order(deck, IDS, 0, CARDS, kit.derive(key, 0))
    for index in range(CARDS):
        state.place[deck[index]] = index // HAND if index < 2 * HAND else BOX
    state.top = deck[CARDS - 1]
    look_and_count(state)


@kit.kernel
def legal(setup, state, out):
    count = 0
    for card in range(CARDS):
        if state.place[card] == state.player:
            out[count], count = card, count + 1
    if state.player == 0 and state.rounds == HAND - 1:
        out[count], count = BLIND, count + 1
    return count


@kit.kernel
def apply(setup, state, action):
    card = state.top if action == BLIND else action
    state.place[card] = PICKED + state.player
    if setup.open:
        state.known[1 - state.player, card] = 1
    state.player = 1 - state.player
    if state.player == 0:
        state.rounds += 1
        for other in range(CARDS):
            if state.place[other] < PICKED:
                state.place[other] = 1 - state.place[other]
    look_and_count(state)
    if state.rounds == HAND:
        state.player = kit.NOBODY


@kit.kernel
def resample(setup, state, seat, stream):
    unseen, places, count = kit.scratch(CARDS), kit.scratch(CARDS), 0
    for place in range(BOX + 1):
        for card in range(CARDS):
            if state.place[card] == place and not state.known[seat, card]:
                places[count], count = place, count + 1
    count = 0
    for card in range(CARDS):
        if not state.known[seat, card]:
            unseen[count], count = card, count + 1
    kit.shuffle(unseen, count, stream)
    for index in range(count):
        state.place[unseen[index]] = places[index]
        state.known[1 - seat, unseen[index]] = places[index] < BOX
    state.top = unseen[count - 1]
    look_and_count(state)


def view(state, seat):
    place = state.record.place.tolist()
    seen = {
        "hand": [card for card in IDS if place[card] == seat],
        "seen": [card for card in IDS if state.record.known[seat, card]],
        "own": {"score": state.scores[seat]},
        "is_ahead": state.scores[seat] > 1000,
    }
    if state.setup.open:
        seen["picks"] = [card for card in IDS if PICKED <= place[card] < BOX]
        seen["scores"], seen["rounds"] = state.scores, state.rounds
    return seen


def describe(state, action):
    return f"take card {state.record.top} unseen" if action == BLIND else f"pick card {action}"


cs.register(
    kit.GameSpec(
        name=NAME,
        title="Secrets",
        logic_version=1,
        players=range(2, 3),
        rules=SecretRules,
        setup=SETUP,
        state=STATE,
        build=build,
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        most_actions=HAND + 1,
        most_decisions=lambda setup: 2 * HAND,
        end_reasons=["done"],
        view=view,
        describe=describe,
        why_illegal=lambda state, card: f"it is in place {state.record.place[card % CARDS]}",
    )
)
