"""The working space of `master`, and what its rules of thumb make of things."""

from codex_sim.kit import Int, lanes, record

from ...rules.layout import (
    BOARD,
    CORNERS,
    KINGDOMS,
    MOST_GOALS,
    MOST_OPEN,
    MOST_OPTIONS,
    STATE,
    TALLY,
)
from ...rules.parameters import LARGEST_HAND

SPOTS = lanes.padded(MOST_OPEN + 1)
MOST_PLACES = 96  # of one pattern

# In hundredths of a point. They only pick what is worth rating, and sum up a card's best use.
POINT = 100
A_QUARTER = 25

# Where a pattern may yet come to lie: its first cell, and the kingdoms that each cell takes.
PLACES = record(
    count=Int,
    before=Int,  # the count without the card that is being tried
    anchors=(Int, MOST_PLACES + 1),
    accepts=(Int, MOST_PLACES + 1),
)

PLAN = record(
    goal_count=Int,
    goals=(Int, MOST_GOALS),
    places=(PLACES, MOST_GOALS),
    for_sets=TALLY,  # what the objectives make of one more of each symbol
    for_patterns=TALLY,  # the points that they have for each kingdom's cards
    values=TALLY,  # of one more of each symbol, all told
    rival_score=Int,
    rival_total=Int,
    moves_last=Int,
    turns_left=Int,  # at most, after this one
    # The position that is being described:
    stage=Int,
    held=Int,  # cards whose fronts are known
    hand=(Int, LARGEST_HAND),
    unseen=Int,  # a card drawn blind, of which only the back may be read; or NOTHING
    taken=Int,  # the source just drawn from, or NOTHING
    in_hand=TALLY,  # the symbols that the hand can add
    on_offer=TALLY,  # the most that one market card can
    playable=Int,  # kingdoms, as bits: of cards that can be laid face up
    kingdoms_held=Int,
    held_twice=Int,
    offered=Int,
    wanted=TALLY,  # what a card of each kingdom would do for the nearest pattern
    appeal=(Int, KINGDOMS * SPOTS),  # of each open position to a card of each kingdom
    completes=(Int, KINGDOMS * SPOTS),  # the most pattern points that such a card may add there
    met=(Int, MOST_GOALS),  # how often each set is
    cost=(Int, SPOTS),  # of using it up
    corner_worth=(Int, CORNERS * SPOTS),  # of having each corner there
    promise=(Int, MOST_OPTIONS * SPOTS),  # of each option at each position
    board=BOARD,
    is_ahead=Int,  # in a turn that is only imagined
    world=STATE,
    trial=STATE,
)
