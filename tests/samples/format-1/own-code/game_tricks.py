"""Tricks, a whole game in one file: codex-sim --plugin examples/game_tricks.py balance tricks

The cards are numbered 0 to 39. Each player holds a few in secret, and the rest stay unseen. In
each round everyone plays one card face up. The highest takes the trick and leads the next one.
The first trick scores 1 point, the second 2, and so on.
"""

from pydantic import Field

import codex_sim as cs
from codex_sim import kit

CARDS = 40
PLAYED, UNDEALT = -1, -2  # a card's place, if it is not a seat's hand


class TrickRules(kit.Rules):
    hand_size: int = Field(5, ge=1, le=10, description="Cards dealt to each player")


SETUP = kit.record(players=kit.Int, hand_size=kit.Int, ids=(kit.Int, CARDS))
STATE = kit.state_record(
    places=(kit.Int, CARDS),
    leader=kit.Int,
    highest=kit.Int,  # the best card of this trick so far
    taker=kit.Int,  # who played it
    best_dealt=(kit.Int, kit.MOST_PLAYERS),
)


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup.players, setup.hand_size, setup.ids = players, rules.hand_size, range(CARDS)
    return setup


@kit.kernel
def start(setup, state, key):
    state.player = state.leader = state.taker = state.rounds = state.end_reason = 0
    state.highest = kit.NOTHING
    for seat in range(setup.players):
        state.scores[seat] = state.tie_breaks[seat] = state.best_dealt[seat] = 0
    deck = kit.scratch(CARDS)
    kit.deal_order(deck, setup.ids, 0, CARDS, kit.derive(key, 0))
    for index in range(CARDS):
        card, seat = deck[index], index // setup.hand_size
        state.places[card] = seat if seat < setup.players else UNDEALT
        if seat < setup.players:
            state.best_dealt[seat] = max(state.best_dealt[seat], card)


@kit.kernel
def legal(setup, state, out):
    count = 0
    for card in range(CARDS):
        if state.places[card] == state.player:
            out[count] = card
            count += 1
    return count


@kit.kernel
def apply(setup, state, card):
    state.places[card] = PLAYED
    if card > state.highest:
        state.highest, state.taker = card, state.player
    state.player = (state.player + 1) % setup.players
    if state.player == state.leader:
        state.rounds += 1
        state.scores[state.taker] += state.rounds
        state.leader, state.highest = state.taker, kit.NOTHING
        state.player = state.leader if state.rounds < setup.hand_size else kit.NOBODY


@kit.kernel
def resample(setup, state, seat, stream):
    """Deal the unseen cards again. They are listed by number, so the true deal leaves no trace."""
    unseen, places, count = kit.scratch(CARDS), kit.scratch(CARDS), 0
    for place in range(UNDEALT, setup.players):
        for card in range(CARDS):
            if state.places[card] == place and place != seat and place != PLAYED:
                places[count] = place
                count += 1
    count = 0
    for card in range(CARDS):
        if state.places[card] != seat and state.places[card] != PLAYED:
            unseen[count] = card
            count += 1
    kit.shuffle(unseen, count, stream)
    for index in range(count):
        state.places[unseen[index]] = places[index]


@kit.kernel
def choose_thrifty(setup, state, bot, stream):
    """Plays its lowest card, which keeps the high ones for the dear tricks."""
    hand = kit.scratch(CARDS)
    legal(setup, state, hand)
    return hand[0]


@kit.kernel
def record_player(setup, state, seat, row):
    row.best_dealt = state.best_dealt[seat]


def view(state, seat):
    places = state.record.places.tolist()
    return {
        "hand": [card for card in range(CARDS) if places[card] == seat],
        "played": [card for card in range(CARDS) if places[card] == PLAYED],
        "highest": int(state.record.highest),
        "taker": int(state.record.taker),
        "scores": state.scores,
    }


BEST_CARD = kit.Topic(
    "best_card",
    "The best card dealt",
    keys=[kit.Key("card")],
    measures=[kit.Measure("win", "Win rate", by=["best_dealt"], value="win")],
    chart="lines",
)

cs.register(
    kit.GameSpec(
        name="tricks",
        title="Tricks",
        logic_version=1,
        rules=TrickRules,
        setup=SETUP,
        state=STATE,
        build=build,
        most_actions=CARDS,
        most_decisions=lambda setup: CARDS,
        end_reasons=["hands_empty"],
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        player_columns=[kit.Column("best_dealt")],
        record_player=record_player,
        bots={"random": kit.uniform_bot(legal, CARDS), "thrifty": kit.BotSpec(choose_thrifty)},
        view=view,
        describe=lambda state, card: f"play {card}",
        topics=[BEST_CARD],
    )
)
