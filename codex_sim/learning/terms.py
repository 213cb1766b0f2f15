"""The terms of a game: cards that some seats do without, or must take. Training draws them."""

import random
from collections.abc import Sequence

import numpy as np

from codex_sim.engine.records import Array, Int, Record, blanks, record
from codex_sim.engine.taking import MOST_BARS, MOST_WISHES, is_wished
from codex_sim.jit import kernel, lanes
from codex_sim.learning.families import Family

ANYTHING, _EVER = -1, 1 << 30
# `instead` knows a family by its remainder from this, so that a set of them is one number.
PLACES = 63
TERMS = record(
    side=Int,  # as bits: the seats that are watched
    own_bars=(Int, MOST_BARS),
    other_bars=(Int, MOST_BARS),
    wishes=(Int, MOST_WISHES),  # the side takes these,
    copies=Int,  # until it has so many of each,
    since=Int,  # from this decision of the game
    until=Int,  # to this one,
    instead=Int,  # of this family, or 0 for no card; for ANYTHING it also works toward them
)

_DRAWN = 8  # for a spell of games
_BARS_FOR_ALL, _WISHED, _ANOTHER_BAR, _ONE_COPY = 0.35, 0.45, 0.55, 0.5  # chances
_MOST_DRAWN_BARS, _MOST_COPIES = 4, 4
_ANY_CARD = 0.15  # the weight of a card that is never taken, where one a game has 1
_MEMORY = 0.8


@kernel
def impose(bot: Record, terms: Record, seat: int, played: int, taken: Array) -> None:
    """Before a decision. `taken` counts the side's cards in this game, by family."""
    taking, is_own = bot.mind.policy.taking, terms.side >> seat & 1
    taking.now = played * is_own
    for place in range(MOST_BARS):
        taking.bars[place] = terms.own_bars[place] if is_own else terms.other_bars[place]
    is_due = is_own and terms.since <= played <= terms.until
    for place in range(MOST_WISHES):
        wish = terms.wishes[place]
        taking.wishes[place] = wish if is_due and taken[wish] < terms.copies else 0


@kernel
def overrule(bot: Record, terms: Record, taken: Array) -> bool:
    """After it. Whether a wish has moved `policy.chosen`."""
    own = bot.mind.policy
    chosen, best, is_any = own.chosen, lanes.LOWEST, terms.instead == ANYTHING
    is_due = is_any or max(own.families[chosen], 0) % PLACES == terms.instead
    for place in range(own.count if is_due else 0):
        family = abs(own.families[place]) if is_any else max(own.families[place], 0)
        if is_wished(bot, family) and (place == chosen or own.ratings[place] >= best):
            own.chosen, best = place, lanes.HIGHEST if place == chosen else own.ratings[place]
    if own.taking.now:
        taken[max(own.families[own.chosen], 0)] += 1
    return own.chosen != chosen


class Practice:
    """It bars what play leans on, and then what play leans on without that."""

    def __init__(self, families: Sequence[Family], share: float) -> None:
        """`share` is that of the games which have any terms."""
        self._cards = [family.number for family in families if not family.is_needed]
        self._share, self._size = share if self._cards else 0, len(families) + 1
        self._leanings: dict[frozenset[int], Array] = {}

    def draw(self, seed: int, players: int, length: int) -> tuple[Array, Array]:
        """Terms, and for each a row in which to count the cards taken. Column 0 counts games."""
        chance, drawn = random.Random(seed), blanks(TERMS, _DRAWN)
        for terms in drawn:
            terms["side"] = 1 << chance.randrange(players)
            if chance.random() < self._share:
                self._fill(terms, chance, length)
        return drawn, np.zeros((_DRAWN, self._size), Int)

    def _fill(self, terms: Record, chance: random.Random, length: int) -> None:
        is_wishing, bars = chance.random() < _WISHED, list[int]()
        most = min(_MOST_DRAWN_BARS, len(self._cards))
        while len(bars) < most and (not (bars or is_wishing) or chance.random() < _ANOTHER_BAR):
            taken = self._leanings.get(frozenset(bars), np.zeros(self._size))
            others = [card for card in self._cards if card not in bars]
            bars += chance.choices(others, (np.sqrt(taken[others]) + _ANY_CARD).tolist())
        terms["own_bars"][: len(bars)] = bars
        if chance.random() < _BARS_FOR_ALL:
            terms["other_bars"] = terms["own_bars"]
        if is_wishing:
            terms["wishes"] = chance.choices(self._cards, k=MOST_WISHES)
            copies = 1 if chance.random() < _ONE_COPY else chance.randint(2, _MOST_COPIES)
            terms["copies"], terms["instead"] = copies, ANYTHING
            terms["since"], terms["until"] = int(length * chance.random() ** 2 / 2), _EVER

    def learn(self, drawn: Array, counts: Array) -> None:
        for terms, taken in zip(drawn, counts, strict=True):
            if self._share and taken[0] and not terms["copies"]:
                bars, new = frozenset(filter(None, terms["own_bars"].tolist())), taken / taken[0]
                self._leanings[bars] = new + _MEMORY * (self._leanings.get(bars, new) - new)
