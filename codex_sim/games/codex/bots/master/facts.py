"""All that `master` is told of a position. No fact names a kingdom, a direction or a card.

The shipped weights have a row for each of these, so none may change.
"""

from codex_sim.kit import Features

FEATURES = Features()
_add = FEATURES.add

# A stage stands for the turns that the player probably has left.
STAGE_OF_TURNS = (0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6)
STAGES, PHASES = STAGE_OF_TURNS[-1] + 1, 4
LARGEST_LEAD = 14
SHORT = 5  # a card's needs lack 0 to 4 or more symbols

# The race. After each comment comes what the fact is weighed by, if anything.
TURNS = _add(16, PHASES, 2)  # left, and whether that is certain
LEAD = _add(STAGES, 2 * LARGEST_LEAD + 1)  # in points, were the game to end now
LEAD_SIZE = _add(STAGES, 2)  # whether the player moves last; the lead
NEED = _add(22, 2)  # card points to the end score, and whether the player moves last
NEED_AHEAD = _add(STAGES, 13)  # how much nearer the end score it is than any rival
SEAT = _add(3, 5, STAGES)  # players, and rivals still to move in this round
RIVAL_NEED = _add(22, 2)
RIVAL_BEHIND = _add(STAGES, 9)  # how far each further rival trails the best
RIVAL_GOLD = _add(STAGES, 7)  # the symbols that it shows of an unseen gold card's kingdom
RIVAL_CARD = _add(STAGES, SHORT)  # one that was seen; its points
RIVAL_SYMBOLS = _add(STAGES, 3)  # kingdoms, objects, and its commonest kingdom; how many
RIVAL_OFFER = _add(2, STAGES, SHORT)  # after drawing or before; a market card's points to the next

# Symbols and room.
KINGDOM_RANK = _add(4, 9, STAGES)  # commonest first, and its count
KINGDOM_USE = _add(5, 3, 8)  # how much patterns and sets want it, and its count
KINGDOM_GOALS = _add(5, 3, STAGES)
OBJECT = _add(5, 4, STAGES)  # its count, and how much sets want it
WILDS = _add(STAGES)  # how many
OPEN = _add(12)
FREE = _add(7, STAGES)  # positions that cover no symbol
JOINTS = _add(3, 4, 2)  # positions that cover 2, 3 or 4 corners, and whether a held card cares

# Objectives, each weighed by its points.
SET = _add(2 * STAGES, 5, 4)  # of objects or not; symbols to the next set, and of those in hand
SET_OFFERED = _add(2 * PHASES, 4, 3)  # symbols not in hand, and of those in the market
SET_SUPPLY = _add(2, STAGES)  # in hand, for any set to come
SET_SIZE = _add(2 * STAGES, 5, 3)  # its symbols, and how many kinds
MAJORITY = _add(STAGES, 7, 3)  # the lead in its symbol, and how many more are in hand
OWN_GOAL = _add(STAGES)
SHAPE = _add(STAGES, 4, 4)  # a pattern's kingdoms, and its cells that touch
SHAPE_SIZE = _add(STAGES, 5, 4)  # its cells, and how freely they may be coloured
STANDINGS, GAPS = 4, 16  # see `places`
NEAR = _add(STANDINGS * STAGES, GAPS)  # a place that lacks one card
FAR = _add(STANDINGS, GAPS, GAPS)  # two
FAR_BY_STAGE = _add(STANDINGS * STAGES, 4, 4)
DISTANT = _add(STAGES, 3)  # more

# The hand.
HELD = _add(6, SHORT, STAGES)  # how it scores, and what it lacks
HELD_POINTS = _add(SHORT, 4, STAGES)  # what it lacks now, and once the rest is laid; its points
HELD_HOPE = _add(PHASES, 4, 4)  # and after the market's help too; its points
HELD_COLOUR = _add(5, 3, STAGES)  # how much patterns and sets want its kingdom
HELD_GAINS = _add(3, 3, STAGES)  # kingdoms, objects or corners, and what it lacks; how many
HELD_FOLLOWS = _add(7, STAGES)  # the visible symbols of its kingdom
HELD_WAITING = _add(3, STAGES)  # what it lacks; its worth at its best position, could it be laid
NEXT = _add(3, STAGES)  # the best, second and third card to lay next; its worth
NEXT_POINTS = _add(3, 7, STAGES)  # their points
UNSEEN = _add(2, STAGES, 7)  # a card drawn blind: its deck, and the symbols of its kingdom
UNSEEN_POINTS = _add(SHORT, STAGES)  # the mean over the cards that it may be
UNSEEN_GAINS = _add(2, STAGES)

# The market.
OFFER_POINTS = _add(2 * STAGES, SHORT, 3)  # before drawing or after; as HELD_POINTS
BEST_OFFER = _add(2, 2, STAGES)  # the best and the second; its worth
DECK_TOP = _add(3 * 2, 7, 3)  # before drawing, after, or turned up next; its kingdom's use
GOLD_LEFT = _add(8, STAGES)  # rounds' worth of the deck
