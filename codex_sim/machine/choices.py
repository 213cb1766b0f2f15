"""Asking a player, and the end of the game."""

from codex_sim.engine.named_facts import mixed
from codex_sim.engine.random import derive, pick
from codex_sim.engine.records import NOBODY, Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import codes, layout
from codex_sim.machine.knowledge import everyone, is_face_up, loosen
from codex_sim.machine.layout import MOST_OPTIONS, OPTIONS, QUESTION
from codex_sim.machine.operators import flatten, is_equal
from codex_sim.machine.piles import cards_of, tell
from codex_sim.machine.values import (
    BITS,
    BOOL,
    CARD,
    CARD_BITS,
    FAILED,
    FRACTION,
    GAME,
    LIST,
    MASK,
    NONE,
    OPEN,
    PAUSED,
    PILE,
    PLAYER,
    TRUE,
    TUPLE,
    WORD,
    as_float,
    card_value,
    fail,
    is_true,
    items,
    length,
    new_object,
    word_key,
)

_TABLE = 4 * layout.MOST_CARDS  # pairs at the start of `spare`, for finding like options
_PARTS = 2 * _TABLE  # where an option's parts are listed
_DICE = -1


@kernel
def roll(state: Record, sides: int) -> int:
    dice = state.engine_dice
    dice.rolled[0] += 1
    return 1 + pick(derive(derive(dice.key, _DICE), dice.rolled[0]), sides)


@kernel
def _likeness_of_part(setup: Record, state: Record, part: int, seat: int) -> int:
    tag = part & MASK
    if tag == CARD:
        card = state.cards[part >> CARD_BITS]
        if is_face_up(state, part >> CARD_BITS, seat):
            return (wide(card.kind) << 16 | card.pile) << CARD_BITS | OPEN | CARD
        return part & ~OPEN  # face down, each is an option of its own
    if tag == WORD:
        return word_key(setup, state, part) << BITS | WORD
    if tag == FRACTION:
        number = as_float(state, part)
        is_round = abs(number) < layout.LARGEST_NUMBER and number % 1 == 0
        return int(number) << BITS if is_round else state.memory[(part >> BITS) + 1] | MASK
    if tag > LIST or tag == GAME:
        fail(state, codes.BAD_OPTION, part, NONE)
    return part & ~BOOL if tag == BOOL else part


@subroutine
def likeness(setup: Record, state: Record, option: int, seat: int) -> int:
    """Options that share it are one to this seat."""
    end, key = _PARTS + 1, 0
    state.spare[_PARTS] = option
    if option & MASK > WORD:
        end = flatten(state, option, _PARTS)
    if end < 0:
        fail(state, codes.NO_ROOM, NONE, NONE)
    for at in range(_PARTS, end):
        part = _likeness_of_part(setup, state, state.spare[at], seat)
        key = part if end == _PARTS + 1 else derive(key, part >> 1) ^ part
    return key


@kernel
def _distinct(setup: Record, state: Record, given: int, seat: int, may_pass: bool) -> int:
    """As a tuple. Of like options the last stands where the first did."""
    if given & MASK == PILE:
        given = cards_of(state, given >> BITS)
        if given == FAILED:
            return FAILED
    count, size, spare = length(state, given), 8, state.spare
    if 2 * count > _TABLE:
        return fail(state, codes.MANY_OPTIONS, NONE, NONE)
    options, kept = new_object(state, TUPLE, 0, count + 1), 0
    if options == FAILED:
        return FAILED
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        spare[2 * slot] = -1
    for index in range(count + may_pass):
        option = state.memory[items(state, given) + index] if index < count else NONE
        key = likeness(setup, state, option, seat)
        slot = mixed(0, key) & size - 1
        while spare[2 * slot] >= 0 and spare[2 * slot + 1] != key:
            slot = slot + 1 & size - 1
        if spare[2 * slot] < 0:
            spare[2 * slot], spare[2 * slot + 1], kept = kept, key, kept + 1
        state.memory[items(state, options) + spare[2 * slot]] = option
    state.memory[options >> BITS] = kept
    if not 0 < kept <= MOST_OPTIONS:
        fail(state, codes.MANY_OPTIONS if kept else codes.NO_OPTIONS, seat << BITS | PLAYER, NONE)
    return FAILED if state.head.fault else options


@subroutine
def _hide_which(setup: Record, state: Record, value: int, seat: int) -> None:
    """Those who do not see a pile cannot tell which of its cards the seat has in mind."""
    for at in range(_PARTS, flatten(state, value, _PARTS)):
        if state.spare[at] & MASK == CARD:
            card = state.cards[state.spare[at] >> CARD_BITS]
            blind = everyone(setup) & ~state.piles[card.pile].seen & ~(1 << seat)
            loosen(state, wide(card.pile), blind)
            state.piles[card.pile].is_topped &= state.piles[card.pile].length == 1
            card.picked_at = state.head.choices


@kernel
def _not_open(state: Record, value: int) -> int:
    return card_value(state, value >> CARD_BITS) if value & MASK == CARD else value


@subroutine
def announce(setup: Record, state: Record, seat: int, question: int, answer: int) -> None:
    told, key = everyone(setup), 0
    for at in range(_PARTS, flatten(state, answer, _PARTS)):
        part = state.spare[at]
        if part & MASK == CARD:
            card = state.cards[part >> CARD_BITS]
            is_seen = is_face_up(state, part >> CARD_BITS, seat)
            told &= state.piles[card.pile].seen | wide(is_seen) << seat
        else:
            key = mixed(key, _likeness_of_part(setup, state, part, seat))
    for other in range(setup.players):
        state.head.heard[other] = mixed(state.head.heard[other], key + seat)
    tell(setup, state, codes.CHOSE, seat << BITS | PLAYER, question, answer, told)


@subroutine
def take(setup: Record, state: Record, index: int) -> int:
    """The answer to the open question, which is then closed."""
    memory, head = state.memory, state.head
    options, question = memory[setup.roots + OPTIONS], memory[setup.roots + QUESTION]
    answer = memory[items(state, options) + index]
    memory[setup.roots + OPTIONS] = memory[setup.roots + QUESTION] = NONE
    if setup.cards and (head.is_together or answer & MASK == CARD or answer & MASK > WORD):
        _hide_which(setup, state, options if head.is_together else answer, head.chooser)
        if answer & MASK == TUPLE and answer >> BITS >= setup.roots:
            for at in range(items(state, answer), items(state, answer) + length(state, answer)):
                memory[at] = _not_open(state, memory[at])
        answer = _not_open(state, answer)
    if head.tells and not head.is_together:
        announce(setup, state, head.chooser, question, answer)
    return answer


@subroutine
def ask(setup: Record, state: Record, at: int) -> int:
    """The registers from `at` on hold the player, question, options, `may_pass` and `at_random`."""
    memory, head = state.memory, state.head
    seat, question, given = memory[at] >> BITS, memory[at + 1], memory[at + 2]
    if question & MASK != WORD:
        return fail(state, codes.WRONG_KIND, question, WORD)
    options = _distinct(setup, state, given, seat, is_true(state, memory[at + 3]))
    if options == FAILED:
        return FAILED
    memory[setup.roots + QUESTION], memory[setup.roots + OPTIONS] = question, options
    head.options = length(state, options)
    if head.is_rehearsal:
        return PAUSED if seat == state.player and head.options > 1 else FAILED
    head.choices += 1
    if seat != head.chooser:
        head.chooser, head.peeked = seat, 0
    for other in range(setup.players):
        if other != seat:
            head.fresh_since[other] = head.choices
    if memory[at + 4] == TRUE:
        return take(setup, state, roll(state, head.options) - 1)
    if head.options == 1:
        return take(setup, state, wide(0))
    if head.decisions == layout.MOST_DECISIONS:
        return fail(state, codes.ENDLESS_GAME, NONE, NONE)
    state.player = seat
    return PAUSED


@subroutine
def note_standing(setup: Record, state: Record) -> None:
    """Copy the scores and teams to where the engine reads them."""
    for seat in range(setup.players):
        own = setup.fields + seat * setup.fields_each
        state.scores[seat] = state.memory[own + layout.SCORE] >> BITS
        state.tie_breaks[seat] = state.memory[own + layout.TIE_BREAK] >> BITS
        mate, team = 0, state.memory[own + layout.TEAM]
        while mate < seat:
            other = state.memory[setup.fields + mate * setup.fields_each + layout.TEAM]
            if is_equal(setup, state, team, other):
                break
            mate += 1
        state.head.teams[seat] = mate


@kernel
def team_total(state: Record, players: int, seat: int) -> tuple[int, int]:
    """Its score, such that more is better, and its tie break."""
    score = tie_break = 0
    for other in range(players):
        if state.head.teams[other] == state.head.teams[seat]:
            score, tie_break = score + state.scores[other], tie_break + state.tie_breaks[other]
    return -score if state.head.aim == layout.LOWEST_WINS else score, tie_break


@subroutine
def finish(setup: Record, state: Record, reason: int, winners: int) -> int:
    """`winners` is a tuple of players, or NONE for the best team."""
    note_standing(setup, state)
    named, won = 0, 0
    if winners != NONE:
        for at in range(items(state, winners), items(state, winners) + length(state, winners)):
            if state.memory[at] & MASK != PLAYER:
                return fail(state, codes.WRONG_KIND, state.memory[at], PLAYER)
            named |= 1 << wide(state.head.teams[state.memory[at] >> BITS])
    best = team_total(state, setup.players, 0)
    for seat in range(1, setup.players):
        own = team_total(state, setup.players, seat)
        if own > best:
            best = own
    for seat in range(setup.players):
        if winners == NONE:
            won |= wide(team_total(state, setup.players, seat) == best) << seat
        else:
            won |= (named >> state.head.teams[seat] & 1) << seat
    state.player, state.end_reason, state.head.winners = NOBODY, reason, won
    state.memory[setup.roots + OPTIONS] = state.memory[setup.roots + QUESTION] = NONE
    return PAUSED
