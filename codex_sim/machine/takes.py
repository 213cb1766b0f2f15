"""The card that an option takes, for a `master` that does without some. See `engine/taking.py`."""

from codex_sim.engine.named_facts import mixed
from codex_sim.engine.records import Record, wide
from codex_sim.engine.taking import MOST_SOURCES, family_of, may_take
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import sight
from codex_sim.machine.layout import NO_CARD
from codex_sim.machine.values import (
    BITS,
    CARD,
    CARD_BITS,
    LIST,
    MASK,
    PILE,
    TUPLE,
    items,
    length,
)


@kernel
def card_in(state: Record, option: int) -> int:
    """The first card that the chooser sees in it, maybe on top of a pile; or else -1."""
    is_tuple, seat = TUPLE <= option & MASK <= LIST, wide(state.player)
    for index in range(length(state, option) if is_tuple else 1):
        part = wide(state.memory[items(state, option) + index]) if is_tuple else option
        if part & MASK == CARD and sight.kind_seen(state, part, seat) >= 0:
            return part >> CARD_BITS
        if part & MASK == PILE and sight.top_seen(state, part >> BITS, seat) >= 0:
            return wide(state.piles[part >> BITS].top)
    return -1


@kernel
def source_of(setup: Record, state: Record, pile: int) -> int:
    """A hash of the pile's name, and of whether it is the chooser's own."""
    return mixed(wide(setup.pile_keys[pile]), wide(state.piles[pile].owner == state.player))


@kernel
def family_taken(setup: Record, state: Record, bot: Record, option: int) -> int:
    sources = bot.mind.policy.taking.sources
    card = card_in(state, option) if sources[0] else -1
    if card >= 0:
        source = source_of(setup, state, wide(state.cards[card].pile))
        for place in range(MOST_SOURCES):
            if sources[place] == source:
                return family_of(bot, wide(state.cards[card].kind))
    return 0


@subroutine
def note_the_offer(setup: Record, state: Record, bot: Record, options: int) -> None:
    """A card that lies beside an option is on offer too, though the player cannot pay for it."""
    last = -1
    for action in range(state.head.options):
        option = state.memory[options + action]
        if option & MASK != PILE and family_taken(setup, state, bot, option):
            pile = wide(state.cards[card_in(state, option)].pile)
            card, last = wide(state.piles[pile].top if pile != last else NO_CARD), pile
            while card != NO_CARD:
                may_take(bot, family_of(bot, wide(state.cards[card].kind)))
                card = wide(state.cards[card].below)
