"""How lucky a draw was, beside the other cards that the deck could have given.

A draw shows two things: the front of the deck's top card, and the back of the one below. Any card
of the pile that looked alike was as likely, whatever anyone knew or did. So each term has a mean
of 0, and the weights decide only how much noise goes. It asks no network, which would cost more
time than the games that it saved.
"""

import numpy as np

from codex_sim.kit import CERTAIN, Array, Lanes, Record, copy_into, kernel, lanes, unpack, wide

from ...rules import placement, supply
from ...rules.layout import DRAW, GOLD, KINGDOMS, back_of, front_of
from ...rules.turn import NOT_ENDING
from . import cards, goals

# Four terms for a back and six for a front, as `_of_back` and `_of_front` list them.
_BACK, TERMS = 4, lanes.WIDTH
_HOPE = (10, 7, 4, 2, 1)  # in tenths: that a card is ever laid face up, by what it lacks
_LATE = 10  # points short of the end

# In 100,000ths of a win, by least squares on other games: `scripts/luck_weights.py` prints them.
_FITTED = [
    [-2412, 178, -376, -210, 2041, 308, 289, 222, 282, -241],  # a blind draw
    [2354, -325, 351, 122, 1253, 90, 29, 159, 142, -101],  # a new market card
    [-2681, 38, -246, -112, 3216, 139, -80, 248, 226, 96],  # both again, late in the game
    [2280, -93, 222, 124, 1618, 65, -12, 146, 79, -120],
]
_WEIGHTS = np.pad(_FITTED, [(0, 0), (0, TERMS - len(_FITTED[0]))]) / 100_000


@kernel
def luck_of(setup: Record, state: Record, bot: Record, action: int) -> tuple[int, float]:
    terms, luck = lanes.scratch(TERMS), 0.0
    seat, row, count = find_terms(setup, state, bot, action, terms)
    for term in range(TERMS if count else 0):
        luck += _WEIGHTS[row, term] * terms[term]
    return seat, CERTAIN * luck / max(count, 1)


@kernel
def find_terms(
    setup: Record, state: Record, bot: Record, action: int, terms: Array
) -> tuple[int, int, int]:
    """Whose luck it is, the row of its weights, and what to divide `terms` by; 0 for no luck.

    The lucky player is the one who draws blind, or else the next one to see the market.
    """
    kind, source, _ = unpack(action)
    deck = setup.source_decks[source if kind == DRAW else 0]
    is_ending = state.last_round != NOT_ENDING and state.rounds + 1 >= state.last_round
    if kind != DRAW or is_ending or supply.cards_left(setup, state, deck) < 2:
        return 0, 0, 0
    top, end = wide(state.tops[deck]), wide(setup.deck_starts[deck + 1])
    is_blind, following = source >= supply.market_slots(setup), (state.player + 1) % setup.players
    plan, seat = bot.plan, wide(state.player if is_blind else following)

    # A back counts for the next player, who may draw it first.
    board = state.seats[following].board
    in_hand = _look_at(setup, state, plan, following)
    backs = lanes.scratch(KINGDOMS)
    for kingdom in range(KINGDOMS):
        backs[kingdom] = 0
    for place in range(top + 1, end):
        backs[setup.faces[back_of(state.pile[place])].kingdom] += 1
    shown, rest = setup.faces[back_of(state.pile[top + 1])].kingdom, end - top - 1
    of_backs = _of_back(plan, board, deck, shown) * rest
    for kingdom in range(KINGDOMS):
        of_backs -= _of_back(plan, board, deck, kingdom) * backs[kingdom]

    if is_blind:
        board, in_hand = state.seats[seat].board, _look_at(setup, state, plan, seat)
    kingdom, of_fronts = setup.faces[back_of(state.pile[top])].kingdom, lanes.full(0)
    alike = backs[kingdom] + 1
    for place in range(top, end):
        face = setup.faces[front_of(state.pile[place])]
        if face.kingdom == kingdom:
            of_fronts += _of_front(plan, board, in_hand, face) * ((place == top) * alike - 1)

    rivals = setup.players - 1 if is_blind else 1  # they share what the drawer's luck takes away
    lanes.store(terms, 0, of_backs * alike + of_fronts * (rest * rivals))
    leader = max(state.scores[state.player], state.scores[following])
    return seat, (not is_blind) + 2 * (setup.end_score - leader <= _LATE), alike * rest * rivals


@kernel
def _look_at(setup: Record, state: Record, plan: Record, seat: int) -> Lanes:
    """Note in `plan` what the seat's objectives want, and return the symbols of its hand."""
    player, in_hand = state.seats[seat], lanes.whole(plan.in_hand) * 0
    copy_into(player.goals, plan.goals)
    plan.goal_count = setup.commons + 1
    goals.find_demands(setup, plan)
    for slot in range(player.held):
        in_hand += cards.help_of(setup, player.board, player.hand[slot])
    return in_hand


@kernel
def _in_lanes(first: int, numbers: tuple[int, ...]) -> Lanes:
    found = lanes.full(0)
    for index in range(len(numbers)):
        found = lanes.where(lanes.numbers(found) == first + index, numbers[index], found)
    return found


@kernel
def _of_back(plan: Record, board: Record, deck: int, kingdom: int) -> Lanes:
    shown = wide(min(board.symbols[kingdom], 5))
    wanted = wide(plan.for_patterns[kingdom]), wide(plan.for_sets[kingdom] >> 3)
    return _in_lanes(wide(0), (shown * (deck == GOLD), shown * (deck != GOLD), *wanted))


@kernel
def _of_front(plan: Record, board: Record, in_hand: Lanes, face: Record) -> Lanes:
    short = min(cards.lacks(board, face), len(_HOPE) - 1)
    later = placement.shortfall(face, lanes.whole(board.symbols) + in_hand, board.wilds)
    points, gains, hope = (
        wide(cards.usual_points(board, face)),
        lanes.whole(face.gains),
        _HOPE[short],
    )
    objects = lanes.total(lanes.where(lanes.numbers(gains) < KINGDOMS, 0, gains))
    numbers = (
        points * (short == 0),
        points * _HOPE[min(later, len(_HOPE) - 1)],
        objects * hope,
        (lanes.total(gains) - objects + lanes.count_bits(face.wild_corners)) * hope,
        lanes.total(gains * lanes.whole(plan.for_sets)) * hope >> 5,
        wide(hope),
    )
    return _in_lanes(wide(_BACK), numbers)
