"""The records of Codex, and how cells, faces and actions are packed into integers."""

import numpy as np

from codex_sim.kit import MOST_PLAYERS, Int, action_at, kernel, lanes, record, state_record

from . import cards
from .cards import LARGEST_PATTERN, MOST_CARDS, MOST_FUNCTIONS, MOST_OBJECTIVES, MOST_STARTERS
from .parameters import LARGEST_HAND, LARGEST_MARKET, MOST_CHOICES, MOST_COMMON, MOST_ROUNDS

KINGDOMS = len(cards.KINGDOMS)
KINGDOM_SETS = 1 << KINGDOMS
SYMBOLS = len(cards.SYMBOLS)
DECKS = len(cards.DECKS)
RESOURCE, GOLD = range(DECKS)
BACKS = DECKS * KINGDOMS
CORNERS = 4

# A tally has a lane for each symbol and a last one for corners. What a card would cover at an
# open position is such a tally too, packed into one integer as a hexadecimal digit a lane.
CORNER_LANE = SYMBOLS
TALLY = (Int, SYMBOLS + 1)
DIGIT_BITS, DIGIT = 4, 0xF
NO_CORNER = 0

# The grid is turned by 45 degrees, so that a card's four diagonal neighbours are adjacent cells.
# It has room for a line of MOST_ROUNDS cards and a pattern beyond it, in any direction.
ROW_BITS = 8
ROW = 1 << ROW_BITS
CELLS = ROW * ROW
_MIDDLE = 160  # a usual board then fits one cache line a row
CENTRE = _MIDDLE * ROW + _MIDDLE

# A cell's ground is UNTOUCHED, or 1 + its index among the open positions, or one of these.
UNTOUCHED = 0
COLOURED = 240  # + the kingdom of the card that lies there
STARTER_GROUND = COLOURED + KINGDOMS
BLOCKED = 255
GROUNDS = 256

MOST_LAID = MOST_ROUNDS + 1
MOST_OPEN = CORNERS + 2 * MOST_ROUNDS
MOST_GOALS = MOST_COMMON + 1
MOST_SOURCES = DECKS * (LARGEST_MARKET + 1)
MOST_OPTIONS = 2 * LARGEST_HAND
MOST_ACTIONS = MOST_OPTIONS * MOST_OPEN

# Faces are numbered in pairs: each card's back and front, then each starter's two sides.
FIRST_STARTER_FACE = 2 * MOST_CARDS
FACES = FIRST_STARTER_FACE + 2 * MOST_STARTERS

# The kinds of action, which are also the phases of a game.
KINDS = ("side", "keep", "place", "draw")
SIDE, KEEP, PLACE, DRAW = range(len(KINDS))
# An action's subject is a side, an objective, a face, or a source: the market's slots, then decks.

END_REASONS = ("end_score", "decks_empty", "stuck", "max_rounds")
BY_SCORE, BY_DECKS, STUCK, BY_ROUNDS = range(len(END_REASONS))

TIE_BREAKS = ("objective_points", "objectives_met", "none")
BY_OBJECTIVE_POINTS, BY_OBJECTIVES_MET, NO_TIE_BREAK = range(len(TIE_BREAKS))

A_SET_POINT = 70  # what the bots make of a point from a set of symbols, in hundredths

EVERYONE = (1 << MOST_PLAYERS) - 1  # `seen_by` has a bit for each seat

# How a face scores beyond its symbols and corners, and the kinds of objective: see `mechanics`.
PLAIN, PER_ADJACENT, PER_CARD_LAID, BY_FUNCTION = range(4)
SET, PATTERN, LOOSE_PATTERN, MAJORITY, OWN_GOAL = range(5)
ANY_KINGDOM = KINGDOM_SETS - 1

FACE = record(
    gains=TALLY,
    needs=TALLY,
    offers=(Int, CORNERS),  # what a card laid on each corner covers, packed; or NO_CORNER
    kingdom=Int,
    missing_corners=Int,  # as bits
    blank_corners=Int,
    wild_corners=Int,
    # Its points are fixed + per_visible × what is visible + per_covered × what it covers,
    # both counted in one lane. That covers all three ways of scoring, without a branch.
    fixed=Int,
    per_visible=Int,
    per_covered=Int,
    counted_lane=Int,
    mechanic=Int,
    subject=Int,  # the mechanic's kingdom, or its function
    each=Int,  # points for each thing that the mechanic counts
)

ROLE = record(
    kingdom=Int,
    offsets=(Int, LARGEST_PATTERN - 1),  # of the other cells
    grounds=(Int, LARGEST_PATTERN - 1),  # that they need
    corners=Int,  # a bit for each of the new card's corners that one of them lies on
)

RULE = record(
    kind=Int,
    points=Int,
    subject=Int,  # a majority's symbol, or a function
    cells=Int,
    steps=(Int, LARGEST_PATTERN),  # from a pattern's first cell to each
    colourings=Int,  # one, or one for each kingdom that `same` may stand for
    accepts=(Int, KINGDOMS),  # in each colouring: a set of kingdoms, as a digit, for each cell
)

# `rule` describes any objective. The rest is for sets and for patterns of named kingdoms, which
# are all that `steady` and `expert` plan for: to them, any other is worth nothing.
OBJECTIVE = record(
    rule=RULE,
    points=Int,
    cells=Int,  # 0 for a set of symbols
    overlaps=(Int, lanes.WIDTH),  # the distances at which two matches share a card
    needs=TALLY,
    points_a_symbol=TALLY,  # the bots' value of each symbol in the set
    cells_of=TALLY,  # each kingdom
    # A role is the cell of the pattern that a new card would be. For each set of kingdoms, as bits:
    roles_for=(Int, KINGDOM_SETS),  # the roles that a hand of them can play
    roles_near=(Int, KINGDOM_SETS),  # the roles that a board of them can leave one card short
    roles=(ROLE, LARGEST_PATTERN),
)

SETUP = record(
    players=Int,
    market_size=Int,
    source_decks=(Int, MOST_SOURCES),
    dealt=(Int, DECKS),
    hand_size=Int,
    commons=Int,
    secret_choices=Int,
    seat_known=Int,
    refills_from_any=Int,
    end_score=Int,
    extra_rounds=Int,
    max_rounds=Int,
    score_cap=Int,
    tie_break=Int,
    forced_objective=Int,
    has_mechanics=Int,  # whether any face has one, or a wild
    deck_starts=(Int, DECKS + 1),  # cards are numbered deck by deck
    starter_count=Int,
    objective_count=Int,
    card_ids=(Int, MOST_CARDS),
    starter_ids=(Int, MOST_STARTERS),
    objective_ids=(Int, MOST_OBJECTIVES),
    faces=(FACE, FACES),
    typical_fronts=(FACE, BACKS),  # the mean of the cards with each back
    objectives=(OBJECTIVE, MOST_OBJECTIVES),
    functions=(np.int64, MOST_FUNCTIONS),  # where users' compiled functions are in memory
    code=np.int64,  # their hash
)

BOARD = record(
    symbols=TALLY,
    open_count=Int,
    laid_count=Int,
    kingdoms=Int,  # a bit for each that has a card here
    wilds=Int,  # that are visible
    open_cells=(Int, lanes.padded(MOST_OPEN + 1)),
    covered=(Int, GROUNDS),  # at each open position, packed; the rest is spare
    laid_cells=(Int, lanes.padded(MOST_LAID)),
    laid_faces=(Int, MOST_LAID),
    ground=(np.uint8, CELLS),
)

PLAYER = record(
    held=Int,
    hand=(Int, LARGEST_HAND),
    opening_hand=(Int, LARGEST_HAND),
    starter=Int,
    choices=Int,
    offered=(Int, MOST_CHOICES),
    goals=(Int, MOST_GOALS),  # the common objectives, then the secret one
    goal_points=(Int, MOST_GOALS),
    card_points=Int,
    board=BOARD,
)

STATE = state_record(
    phase=Int,
    first=Int,  # who begins each round: 0, unless resampled for a player who cannot know
    last_round=Int,
    anyone_moved=Int,
    tops=(Int, DECKS),  # where each deck's top card is in `pile`
    available=Int,  # a bit for each source that has a card
    sources=(Int, lanes.padded(MOST_SOURCES)),  # the market's slots, then each deck's top card
    pile=(Int, MOST_CARDS),
    seen_by=(np.int8, MOST_CARDS),
    seats=(PLAYER, MOST_PLAYERS),
)


def cell_step(x: int, y: int) -> int:
    return (x + y) // 2 + (x - y) // 2 * ROW


STEPS = (cell_step(-1, 1), cell_step(1, 1), cell_step(-1, -1), cell_step(1, -1))  # nw ne sw se


@kernel
def position_of(cell: int) -> tuple[int, int]:
    along, across = cell % ROW - _MIDDLE, cell // ROW - _MIDDLE
    return along + across, along - across


@kernel
def back_of(card: int) -> int:
    return 2 * card


@kernel
def front_of(card: int) -> int:
    return 2 * card + 1


@kernel
def card_of(face: int) -> int:
    return face >> 1


@kernel
def is_front(face: int) -> int:
    return face & 1


@kernel
def starter_face(starter: int, side: int) -> int:
    return FIRST_STARTER_FACE + 2 * starter + side


@kernel
def placing(face: int, cell: int) -> int:
    return action_at(PLACE, face, cell)
