"""The numbers of the machine's instructions, natives and faults."""

# `a = b op c`. Where the machine has no meaning for one, it calls the library's method of b.
OPERATORS = (
    "add", "sub", "mul", "floordiv", "mod", "truediv", "pow", "and", "or", "xor", "lshift",
    "rshift", "iadd", "isub", "imul", "iand", "ior", "ixor", "eq", "lt", "le",
    "contains", "getitem", "len", "listed", "iter",
)  # fmt: skip
(
    ADD, SUB, MUL, FLOOR_DIVIDE, MODULO, DIVIDE, POWER, AND, OR, XOR, LEFT_SHIFT, RIGHT_SHIFT,
    ADD_TO, SUB_FROM, MUL_BY, AND_WITH, OR_WITH, XOR_WITH, EQUAL, LESS, AT_MOST, CONTAINS, ITEM,
    LENGTH,
    LISTED,  # b as a tuple or a list
    ITERATE,  # into the registers a and a + 1
    MOVE,
    IS,
    NOT,
    JUMP,  # to d
    JUMP_IF,  # b
    JUMP_UNLESS,
    NEXT,  # a = the next of the iterator in b, or else jump to d
    ATTRIBUTE,  # a = b.c
    SET_ATTRIBUTE,  # b.c = d
    SET_ITEM,  # b[c] = d
    BUILD,  # a = the c registers from b on, with the tag d
    APPEND,  # c to the list b
    UNPACK,  # b into the c registers from a on
    CHECK,  # that b has a value
    LOOK_UP,  # a, a + 1 = the method c of b, and b
    CALL,  # a = b(b + 1, ...) with c arguments after b + 1, of which the list d names the last
    CALL_PLAIN,  # the same, for a function that has nothing in b + 1
    RETURN,
    SUSPEND,  # return a generator that goes on from here
    YIELD,
    FINISH,  # a generator
) = range(47)  # fmt: skip

STARRED = -1  # as the c of a call: one list holds the arguments that have no keyword

NATIVES = (
    "top", "kinds", "find", "count", "shuffle", "deal", "move_all", "move_to", "show_to", "roll",
    "next_round", "rounds", "end", "ask", "hold", "held", "announce", "span", "recast", "tag_of",
    "whole", "place", "entry", "drop", "append", "sort", "fail",
)  # fmt: skip
(
    TOP, KINDS, FIND, COUNT, SHUFFLE, DEAL, MOVE_ALL, MOVE_TO, SHOW_TO, ROLL,
    NEXT_ROUND, ROUNDS, END, ASK, HOLD, HELD, ANNOUNCE, SPAN, RECAST, TAG_OF,
    WHOLE, PLACE, ENTRY, DROP, PUSH, SORT, FAIL,
) = range(len(NATIVES))  # fmt: skip

# `rulebook/faults.py` has their words.
(
    NO_FAULT, RAISED, WRONG_TYPES, NO_ATTRIBUTE, CANNOT_SET, UNBOUND, BY_ZERO, TOO_LARGE, NO_INDEX,
    NO_KEY, BAD_KEY, UNCHANGING, WRONG_LENGTH, NOT_CALLABLE, WRONG_ARGUMENTS, WRONG_KIND,
    EMPTY_PILE, NO_OPTIONS, MANY_OPTIONS, BAD_OPTION, BAD_SCORE, BAD_REASON, ENDLESS_LOOP,
    ENDLESS_CALLS, ENDLESS_GAME, NO_ROOM, NO_ORDER,
) = range(27)  # fmt: skip

MOVED, SHUFFLED, SHOWN, ROLLED, SCORED, ROUND_ENDED, CHOSE = range(7)  # the events of a story
SILENT, HASHING, TELLING = range(3)  # what becomes of events
START, ANSWER, IMAGINE, TIDY = range(4)  # what the machine is asked to do
