"""The fields of the `bot` record: the expert's networks, and its notes on one decision."""

import numpy as np

from codex_sim.kit import Int, lanes, record

from ...rules.cards import LARGEST_PATTERN
from ...rules.layout import KINGDOMS, MOST_GOALS, MOST_OPEN, MOST_OPTIONS, SYMBOLS, TALLY
from ...rules.parameters import LARGEST_HAND
from .network import HIDDEN, INPUTS, PAIRS

# Each set-up choice has a network. Placing and drawing have one for each stage of the game.
STAGE_LIMITS = (12, 6, 0)  # points that the leader still needs, at which the next stage begins
STAGES = len(STAGE_LIMITS) + 1
SIDE_NETWORK, KEEP_NETWORK, FIRST_PLACE_NETWORK = range(3)
FIRST_DRAW_NETWORK = FIRST_PLACE_NETWORK + STAGES
NETWORKS = FIRST_DRAW_NETWORK + STAGES

OBJECTS = SYMBOLS - KINGDOMS
MOST_PROSPECTS = 31  # so that a set of them fits a lane
MOST_BATCHES = MOST_OPTIONS * lanes.padded(MOST_OPEN) // lanes.WIDTH

LANES, NARROW = (Int, lanes.WIDTH), (np.int16, lanes.WIDTH)

# A hand card, in lanes, since each candidate draw brings another one.
HAND_CARD = record(
    needs=(np.int16, KINGDOMS * lanes.WIDTH),
    helps=(
        np.int16,
        KINGDOMS * lanes.WIDTH,
    ),  # the most that it can add without any needs being met
    per_object=(np.int16, OBJECTS * lanes.WIDTH),
    per_corner=NARROW,
    fixed=NARROW,
    kingdom_bit=NARROW,
    objects=NARROW,
    for_sets=NARROW,  # what its symbols are worth to the goals
    for_patterns=NARROW,  # the same for its colour
    unseen=NARROW,
)

# A place where a pattern could be completed with one or two more cards.
PROSPECT = record(
    points=Int,
    anchor=Int,
    missing=Int,
    cells=(Int, 2),  # the missing ones; the same one twice, if there is only one
    kingdoms=(Int, 2),
    is_open=(Int, 2),
    rivals=Int,  # a bit for each prospect that would use one of the same cards
)

# A role in which a card would begin a new prospect, and its points at each of a block of cells.
OPENING = record(points=NARROW, kingdom=Int, corners=Int)

# Up to sixteen actions that are rated together.
BATCH = record(
    actions=LANES,
    values=LANES,  # the network's
    ratings=LANES,  # the same, or a last turn's exact points; LOWEST where there is no action
    inputs=(np.int16, INPUTS * lanes.WIDTH),
)

NOTES = record(
    symbols=(np.int16, SYMBOLS * lanes.WIDTH),  # after each candidate
    hand=(HAND_CARD, LARGEST_HAND),
    held=Int,
    goals=(Int, MOST_GOALS),
    goal_count=Int,
    set_values=TALLY,  # of each symbol
    pattern_values=TALLY,  # of each kingdom
    pattern_points=Int,  # that are on the board already
    on_offer=Int,  # a bit for each kingdom that can be drawn
    rival_total=Int,  # the best one's points, as far as they show
    rival_score=Int,  # the most card points
    rival_threat=Int,
    turns_left=Int,
    network=Int,
    prospects=(PROSPECT, MOST_PROSPECTS),
    prospect_count=Int,
    openings=(OPENING, MOST_GOALS * LARGEST_PATTERN),
    opening_count=Int,
    batches=(BATCH, MOST_BATCHES),
    batch_count=Int,
)

FIELDS = {
    "weights": (Int, (NETWORKS, HIDDEN * PAIRS)),
    "by_pair": (Int, (NETWORKS, HIDDEN * PAIRS)),
    "is_by_pair": (Int, NETWORKS),
    "biases": (Int, (NETWORKS, HIDDEN)),
    "outputs": (Int, (NETWORKS, HIDDEN)),
    "notes": NOTES,
}
