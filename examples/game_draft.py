"""Orchard: a pick-and-pass drafting game for 2 to 4 players.

Each gets a hidden hand of eight, from a deck with ten of each fruit. In turn, each lays a card face
up; then all pass their hands on, until these are empty. An apple scores 2, a pair of pears 5, three
plums 10, and n figs n * n. The most limes score 6, tied or not. The highest score wins.

    codex-sim --plugin examples/game_draft.py balance draft --bots random,greedy
"""

import codex_sim as cs
from codex_sim import kit

FRUITS = ["apple", "pear", "plum", "fig", "lime"]
APPLE, PEAR, PLUM, FIG, LIME = range(len(FRUITS))
APPLE_POINTS, PAIR_POINTS, TRIPLE_POINTS, MAJORITY_POINTS = 2, 5, 10, 6
KINDS, HAND, DECK = len(FRUITS), 8, 10 * len(FRUITS)
IDS = tuple(range(DECK))
SETUP = kit.record(players=kit.Int)
# The deck starts with the hands as dealt. A picked card moves to the back of its hand's slots.
STATE = kit.state_record(deck=(kit.Int, DECK), laid=(kit.Int, (kit.MOST_PLAYERS, KINDS)))


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup["players"] = players
    return setup


@kit.kernel
def start(setup, state, key):
    state.player, state.rounds, state.end_reason = 0, 0, kit.NOTHING
    state.scores[:] = state.tie_breaks[:] = state.laid[:] = 0
    kit.deal_order(state.deck, IDS, 0, DECK, kit.derive(key, 0))
    for slot in range(DECK):
        state.deck[slot] %= KINDS


@kit.kernel
def hand_slots(setup, state, seat):
    first = (seat - state.rounds) % setup.players * HAND
    return first, first + HAND - state.rounds - (seat < state.player)


@kit.kernel
def is_hidden(setup, state, seat, slot):
    dealt_to = slot // HAND
    _, stop = hand_slots(setup, state, (dealt_to + state.rounds) % setup.players)
    has_held = (seat - dealt_to) % setup.players <= state.rounds
    return dealt_to >= setup.players or (slot < stop and not has_held)


@kit.kernel
def legal(setup, state, out):
    first, stop = hand_slots(setup, state, state.player)
    count = 0
    for fruit in range(KINDS):
        if fruit in state.deck[first:stop]:
            out[count], count = fruit, count + 1
    return count


@kit.kernel
def apply(setup, state, action):
    first, stop = hand_slots(setup, state, state.player)
    kit.remove(state.deck[first:stop], stop - first, action)
    state.deck[stop - 1] = action
    state.laid[state.player, action] += 1
    for seat, laid in enumerate(state.laid):
        sets = laid[PEAR] // 2 * PAIR_POINTS + laid[PLUM] // 3 * TRIPLE_POINTS + laid[FIG] ** 2
        majority = MAJORITY_POINTS if laid[LIME] == max(state.laid[:, LIME]) > 0 else 0
        state.scores[seat] = laid[APPLE] * APPLE_POINTS + sets + majority
    state.player = (state.player + 1) % setup.players
    state.rounds += state.player == 0
    if state.rounds == HAND:
        state.player, state.end_reason = kit.NOBODY, 0


@kit.kernel
def resample(setup, state, seat, stream):
    unseen, count = kit.scratch(DECK), 0
    for fruit in range(KINDS):  # Sorted, so that the true order leaves no trace.
        for slot in range(DECK):
            if state.deck[slot] == fruit and is_hidden(setup, state, seat, slot):
                unseen[count], count = fruit, count + 1
    kit.shuffle(unseen, count, stream)
    for slot in range(DECK):
        if is_hidden(setup, state, seat, slot):
            count -= 1
            state.deck[slot] = unseen[count]


@kit.kernel
def record_player(setup, state, seat, row):
    for index in range(HAND):
        row.dealt[index] = state.deck[seat * HAND + index]


def view(state, seat):
    setup, record = state.setup, state.record
    names = ["?" if is_hidden(setup, record, seat, n) else FRUITS[record.deck[n]] for n in IDS]
    hands = [sorted(names[slice(*hand_slots(setup, record, s))]) for s in range(state.players)]
    laid = [dict(zip(FRUITS, own, strict=True)) for own in record.laid[: state.players].tolist()]
    return {"seat": seat, "hands": hands, "laid": laid}


WIN = kit.Measure("win_dealt", "Win rate when dealt", by=["dealt"], value="win")
TOPIC = kit.Topic("fruits", "Fruits", [kit.Key("fruit", words=FRUITS)], [WIN], judged="win_dealt")
SPEC = kit.GameSpec(
    name="draft",
    title="Orchard",
    logic_version=1,
    setup=SETUP,
    build=build,
    state=STATE,
    start=start,
    legal=legal,
    apply=apply,
    resample=resample,
    most_actions=KINDS,
    most_decisions=lambda setup: setup["players"] * HAND,
    end_reasons=["hands_empty"],
    view=view,
    describe=lambda state, action: f"pick {FRUITS[action]}",
    player_columns=[kit.Column("dealt", words=FRUITS, repeats=HAND)],
    record_player=record_player,
    topics=[TOPIC],
    how_to_play=lambda game: __doc__.split("\n\n")[1:2],
)
cs.register(SPEC)
