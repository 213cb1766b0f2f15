"""The records that the kernels work on, and how cells and edges are packed."""

from typing import Any

import numpy as np

from codex_sim.kit import MOST_PLAYERS, Int, kernel, lanes, record, state_record

from . import cards
from .cards import MOST_CARDS, MOST_OBJECTIVES, MOST_STARTERS
from .parameters import LARGEST_DEAL, LARGEST_MARKET, MOST_GOALS

SYMBOLS, EDGES, SIDES = len(cards.SYMBOLS), len(cards.EDGES), len(cards.SIDES)
COLUMN, ROW, TABLE = range(len(cards.SCOPES))

# A cell is its x and y in one number. Even a straight line of every card stays within SPAN.
_SPAN_BITS = 9
SPAN = 1 << _SPAN_BITS
MIDDLE = SPAN // 2
CENTRE = MIDDLE * SPAN + MIDDLE
STEPS = (SPAN, 1, -SPAN, -1)  # to the neighbour beyond each edge

# An edge mask has a bit for each symbol on each edge, so a match is an `&`.
EVERY_EDGE = (1 << EDGES * SYMBOLS) - 1
TAKEN = EVERY_EDGE + 1

TABLE_LINE = 2 * SPAN  # after the columns and the rows

# An action's subject is a side, a card, or a source: a market slot, or DECK.
KINDS = ("side", "play", "draw")
SIDE, PLAY, DRAW = range(len(KINDS))
DECK = LARGEST_MARKET
SOURCES = LARGEST_MARKET + 1

END_REASONS = ("end_score", "deck_empty", "stuck", "max_rounds")
BY_SCORE, BY_DECK, STUCK, BY_ROUNDS = range(len(END_REASONS))

# Cells are read a page at a time. Most boards fit one, so the processor can foresee each loop.
BLOCKS_A_PAGE = 3
PAGE = BLOCKS_A_PAGE * lanes.WIDTH

UNIT = 64  # of the bots' values to a point


def most_open(laid: int) -> int:
    """The empty cells beside this many cards, which is most when they lie in a line."""
    return 2 * laid + 2


_MOST_LAID = MOST_CARDS + 1
_CELL_SPACE = lanes.padded(_MOST_LAID + most_open(_MOST_LAID) + PAGE)
MOST_ACTIONS = SOURCES + max(held * most_open(_MOST_LAID - held) for held in range(_MOST_LAID))

TALLY = record(of=(Int, SYMBOLS))  # how many edges show each symbol

# A main card, or after those one side of a starter.
FACE = record(
    edges=Int,
    points=Int,
    tally=TALLY,
    offers=(Int, EDGES),  # what the neighbour beyond each edge touches, as a bit of its own mask
)

OBJECTIVE = record(symbol=Int, scope=Int)

SETUP = record(
    players=Int,
    hand_size=Int,
    hand_limit=Int,
    market_size=Int,
    goal_count=Int,
    attaches_to_any=Int,
    must_match=Int,  # EVERY_EDGE, or 0 if one matching edge is enough
    end_score=Int,
    max_rounds=Int,
    first_points=Int,
    second_points=Int,
    covering_counts=Int,
    card_count=Int,
    starter_count=Int,
    objective_count=Int,
    total_points=Int,  # of all main cards
    mean_hidden=Int,  # in UNITs
    card_ids=(Int, MOST_CARDS),
    starter_ids=(Int, MOST_STARTERS),
    objective_ids=(Int, MOST_OBJECTIVES),
    hidden=(Int, MOST_CARDS),  # how many symbols each back has
    true_backs=(Int, MOST_CARDS),
    faces=(FACE, MOST_CARDS + SIDES * MOST_STARTERS),
    objectives=(OBJECTIVE, MOST_OBJECTIVES),
)

# A board lists the cells that hold or touch a card. A page of zeros follows the last one.
BOARD = record(
    cell_count=Int,
    laid_count=Int,
    best=(TALLY, len(cards.SCOPES)),  # the most of each symbol in any one line
    cells=(Int, _CELL_SPACE),
    touches=(Int, _CELL_SPACE),  # the neighbours' edges, and TAKEN
    anchors=(Int, _CELL_SPACE),  # those of them that a new card may attach to
    faces=(Int, _CELL_SPACE),  # of taken cells
    laid=(Int, _MOST_LAID),  # indices into those, in the order of play
    tallies=(TALLY, TABLE_LINE + 1),  # valid up to `laid_count` lines from the middle
)

PLAYER = record(
    held=Int,
    starter=Int,
    card_points=Int,  # this and the next are set at the end
    goal_points=(Int, MOST_GOALS),
    opening_hand=(Int, LARGEST_DEAL),
    hand=(Int, MOST_CARDS),
    plays_before=(Int, MOST_CARDS + 1),  # the legal plays of all earlier slots
    board=BOARD,
)

STATE = state_record(
    anyone_moved=Int,
    top=Int,  # where the deck's top card is in `pile`
    market_count=Int,
    market=(Int, SOURCES),  # its last slot, DECK, holds the deck's top card
    goals=(Int, MOST_GOALS),
    pile=(Int, MOST_CARDS),
    backs=(Int, MOST_CARDS),  # whose hidden symbols each card has: its own, unless resampled
    from_market=(np.int8, MOST_CARDS),  # for a card in a hand, whether all saw its front
    seats=(PLAYER, MOST_PLAYERS),
)


@kernel
def position_of(cell: int) -> tuple[int, int]:
    return (cell & SPAN - 1) - MIDDLE, (cell >> _SPAN_BITS) - MIDDLE


@kernel
def line_of(cell: Any, scope: int) -> Any:
    """Where a board keeps the tally of a cell's column, its row, or the table. Or of lanes."""
    along = cell >> (scope == ROW) * _SPAN_BITS & (scope != TABLE) * (SPAN - 1)
    return along + scope * SPAN


@kernel
def starter_face(starter: int, side: int) -> int:
    return MOST_CARDS + SIDES * starter + side


@kernel
def side_of(face: int) -> int:
    return (face - MOST_CARDS) % SIDES


def edge_bit(edge: int, symbol: int) -> int:
    return 1 << SYMBOLS * edge + symbol
