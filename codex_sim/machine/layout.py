"""The machine's records, and its limits."""

import numpy as np

from codex_sim.engine.random import STREAM
from codex_sim.engine.records import MOST_SEATS as MOST_SEATS
from codex_sim.engine.records import Int, record

MOST_CARDS, MOST_KINDS, MOST_COLUMNS, MOST_PILES = 4096, 512, 64, 256
MOST_OPTIONS, MOST_DECISIONS = 2048, 10_000
MOST_STEPS = 10_000_000  # turns of loops and calls, between two decisions
MOST_CALLS, MOST_REGISTERS = 400, 128
MOST_INSTRUCTIONS, MOST_FUNCTIONS, MOST_NAMES = 16_000, 1024, 1024
MOST_FIELDS = 48  # of a player or the game, that a run stores
LARGEST_NUMBER, LARGEST_SCORE = 10**17, 10**9

# `memory` holds, in this order: constants, what never changes, roots, fields, the heap, the stack.
MOST_FIXED, HEAP_SIZE, STACK_SIZE = 48 * 1024, 64 * 1024, 16 * 1024
MOST_VALUES = 20_000  # in use at once. The rest of the heap is for garbage, and for lists to grow.
STACK = MOST_FIXED + HEAP_SIZE
QUESTION, OPTIONS, STORY, PENDING = range(4)  # the roots, from `setup.roots` on
ROOTS = PENDING + MOST_SEATS
SCORE, TIE_BREAK, TEAM = range(3)  # a player's first fields

TAGS = 32
NO_MEMBER, FIELD, FIXED_FIELD, COLUMN, METHOD, PROPERTY = range(6)
HIGHEST_WINS, LOWEST_WINS, FOR_POINTS = range(3)
NO_CARD = -1

Long, Short = np.int64, np.int16

INSTRUCTION = record(
    op=Short,
    a=Short,  # an operand from 0 up is a register, and `~n` is constant number n
    b=Short,
    c=Short,
    d=Short,
    lead_in=Short,  # of a choice: where its options begin to be worked out, or -1
)

FUNCTION = record(
    entry=Int,  # its first instruction, or `~n` for native number n
    registers=Int,
    required=Int,
    positional=Int,
    parameters=Int,  # with those that only a keyword gives
    has_rest=Int,  # `*rest`, in the register after the parameters
    names=Int,  # where its parameters' names begin in `name_lists`
)

# In a mask, bit n is seat n. The bit after the last seat is an onlooker, who sees what all see.
CARD = record(
    kind=Short,  # its row of the table
    pile=Short,
    below=Short,
    above=Short,
    unseen=Short,  # mask: those who do not know what it is
    loose=Short,  # mask: those who cannot tell its place from those of its pile's other loose cards
    shown=Short,  # mask
    dealt_to=Short,  # the owner of its pile at the first decision
    shown_at=Int,  # `choices` at the time
    picked_at=Int,
    # For each who has not seen it. They know what cards a group holds, and not which is which.
    groups=(Short, MOST_SEATS + 1),
)

PILE = record(
    top=Short,
    bottom=Short,
    length=Short,
    seen=Short,  # mask: those who see its cards
    owner=Short,  # a seat, or the number of players for the game's own
    doubted=Short,  # mask: those to whom one of its cards may be unseen or loose
    all_loose=Short,  # mask: those to whom all are loose
    is_topped=Short,  # the rules have last reached into it by `top`, so all saw which card
    shuffles=Int,
)

TALLY = record(count=Short, top=Short)  # of one name in one pile
CALL = record(pc=Int, frame=Int, reach=Int)  # how to go on when a function returns

SETUP = record(
    machine=Long,  # the address of `interpreter.serve`
    program=Long,  # a hash of all the rest, never 0
    players=Long,
    aim=Long,
    cards=Long,
    kinds=Long,
    names=Long,  # of cards
    piles=Long,
    roots=Long,  # all of `memory` below it never changes
    fields=Long,
    fields_each=Long,
    heap=Long,
    heap_top=Long,
    play=Long,  # the function
    reasons=Long,  # a tuple of words
    first_operator=Long,  # the name of the library's method for op 0
    stored=(Int, (2, MOST_FIELDS)),  # the fields in `players` and in `games`; -1 after the last
    widths=(Int, (2, MOST_NAMES)),  # of each field in an observation
    field_keys=(Long, (2, MOST_NAMES)),  # hashes of names, by which `master` knows things
    column_keys=(Long, MOST_COLUMNS),
    pile_keys=(Long, MOST_PILES),
    site_keys=(Long, MOST_INSTRUCTIONS),
    column_count=Long,
    code=(INSTRUCTION, MOST_INSTRUCTIONS),
    live=(np.uint8, (MOST_INSTRUCTIONS, MOST_REGISTERS // 8)),  # bits: what is read after a pause
    functions=(FUNCTION, MOST_FUNCTIONS),
    name_lists=(Int, 8 * MOST_FUNCTIONS),
    member_kinds=(np.uint8, MOST_NAMES * TAGS),
    members=(Int, MOST_NAMES * TAGS),  # a field's or column's number, or a function
    columns=(Long, MOST_KINDS * MOST_COLUMNS),
    name_of_kind=(Short, MOST_KINDS),
    kind_of_card=(Short, MOST_CARDS),
    first_piles=(PILE, MOST_PILES),
    first_memory=(Long, STACK),
)

STATE = record(
    # What the engine reads.
    player=Int,
    rounds=Int,
    end_reason=Int,
    scores=(Int, MOST_SEATS),
    tie_breaks=(Int, MOST_SEATS),
    engine_dice=record(key=np.int64, rolled=(Int, 4)),
    no_stream=STREAM,  # stands in where the machine draws from none
    head=record(
        program=Long,  # whose constants `memory` holds
        aim=Long,
        pc=Long,
        frame=Long,
        reach=Long,  # the end of all frames
        depth=Long,
        heap_top=Long,
        heap_end=Long,
        public_top=Long,  # after `collect`: the end of what the fields lead to
        tidy_at=Long,
        options=Long,  # how many
        decisions=Long,
        choices=Long,  # those that nobody was asked for count too
        chooser=Long,
        moved=Long,  # a count of moves and shuffles, which names new groups
        peeked=Long,  # mask: since the chooser changed, the rules read what these cannot know
        winners=Long,  # mask, once the game is over
        is_imagined=Long,
        is_together=Long,
        is_rehearsal=Long,
        tells=Long,  # whether what happens goes into `heard`, and into the STORY too
        twist=Long,  # for `trial`: each shuffle ends by swapping two cards
        effort=Long,  # steps since `trial` last looked
        fault=Long,
        culprits=(Long, 2),
        teams=(Int, MOST_SEATS),  # each team's first seat
        fresh_since=(Int, MOST_SEATS + 1),  # `choices` when another was last given a choice
        heard=(Long, MOST_SEATS + 1),  # hashes of all that was told
    ),
    calls=(CALL, MOST_CALLS),
    piles=(PILE, MOST_PILES),
    moves=(Short, MOST_DECISIONS),
    cards=(CARD, MOST_CARDS),
    tallies=(TALLY, MOST_PILES * MOST_KINDS),
    memory=(Long, STACK + STACK_SIZE),
    spare=(Long, HEAP_SIZE),
)
