"""Cards that players choose to take, and a `master` that must do without some, or take some.

Cards that play alike are one family. Families count from 1, so that a blank record bars nothing.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from codex_sim.engine.cards import Row
from codex_sim.engine.named_facts import PART, tell
from codex_sim.engine.records import Int, Record, record
from codex_sim.jit import kernel

MOST_CARDS, MOST_SOURCES, MOST_BARS, MOST_WISHES = 512, 16, 8, 2
FAMILY_SPACE = MOST_CARDS + 1
_BARRED = 13 * PART  # stored weights depend on it

TAKING = record(
    families=(Int, MOST_CARDS),  # by the game's own number for a card
    keys=(np.int64, FAMILY_SPACE),  # by family: a hash of its name
    sources=(np.int64, MOST_SOURCES),  # in a rulebook: the piles that cards are taken from
    bars=(Int, MOST_BARS),
    wishes=(Int, MOST_WISHES),
    now=Int,  # the number of this decision in the game; 0 for a seat that nobody watches
    offered_at=(Int, FAMILY_SPACE),  # by family: `now` when it was first on offer
)


@dataclass(frozen=True)
class Choosable:
    """The cards that a game's `describe` reports, each with its table, by the game's own number."""

    rows: Mapping[int, tuple[str, Row]]
    sources: tuple[int, ...] = ()
    named: Collection[str] = ()  # in the rules, so that like columns do not make them alike
    needed: Collection[str] = ()  # meant to be taken, such as plain money
    unread: Collection[str] = ()  # columns that the rules never look at, such as flavour


@kernel
def family_of(bot: Record, card: int) -> int:
    """0 for NOTHING."""
    return bot.mind.policy.taking.families[card] if card >= 0 else 0


@kernel
def may_take(bot: Record, family: int) -> bool:
    """Call it for each card that is on offer."""
    taking, is_barred = bot.mind.policy.taking, False
    if family:
        taking.offered_at[family] = taking.offered_at[family] or taking.now
        for place in range(MOST_BARS):
            is_barred |= taking.bars[place] == family
    return not is_barred


@kernel
def is_wished(bot: Record, family: int) -> bool:
    wishes = bot.mind.policy.taking.wishes
    return family != 0 and (wishes[0] == family) | (wishes[1] == family)


@kernel
def tell_bars(bot: Record) -> None:
    taking = bot.mind.policy.taking
    for place in range(MOST_BARS):
        if taking.bars[place]:
            tell(bot, taking.keys[taking.bars[place]], _BARRED)
