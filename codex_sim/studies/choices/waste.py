"""Is a card a waste? It gets its best chance, so that too weak means weak whenever it matters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from codex_sim.analysis.losses import Loss
from codex_sim.engine.records import Array
from codex_sim.learning.families import Family
from codex_sim.learning.lab import Terms
from codex_sim.learning.terms import ANYTHING, PLACES
from codex_sim.studies.choices.bench import (
    LAST_LOOK,
    MOSTLY,
    WHILE_IT_MATTERS,
    Bars,
    Bench,
    for_all,
)

# Of the games in which a card is on offer:
_OFTEN = 0.1  # if it is taken in so many, it is a real choice
_SELDOM = 0.1  # a kind of moment that comes in fewer does not redeem it
_HARDLY = 0.05  # if it can surely be taken in fewer, it is out of reach
_LATER = 0.8, 2  # parts of a game, for a card that can hardly be had while it matters
_CHEAPEST = 0.93  # such a card can be had nearly as often as any
_SURELY_CHEAPEST = 0.99  # so that a proposed price still holds on other games
_MOST_PEERS = 6


def is_out_of_reach(bench: Bench, card: Family, gone: Bars) -> bool:
    """Whether a player hardly ever gets the chance to take it where it is on offer."""
    for terms in (Terms(), for_all(gone)):
        tallies = bench.games(terms, 1).tallies[..., card.number]
        chances, offers = (np.count_nonzero(tallies[n]) for n in ("last_chance", "offered_at"))
        if chances + 2 * np.sqrt(chances) + 2 >= _HARDLY * offers:
            return False
    return True


def harm_of(bench: Bench, card: Family, line: float, gone: Bars, is_a_trial: bool) -> Loss:
    """Of taking one copy. There is no figure if the bot often takes it of its own accord."""
    now, then = (bench.use_of(card, terms)["taken"] for terms in (Terms(), for_all(gone)))
    if now >= _OFTEN or then >= MOSTLY:
        return Loss()
    for share in (WHILE_IT_MATTERS, *_LATER):
        base = replace(for_all(gone), until=bench.decision_at(share))
        tallies = bench.games(base, LAST_LOOK).tallies[..., card.number]
        if np.count_nonzero(tallies["chances"]) > _HARDLY * np.count_nonzero(tallies["offered_at"]):
            break
    harms = []
    for swap in _swaps(bench, card, base, _SURELY_CHEAPEST if is_a_trial else _CHEAPEST):
        harms.append(bench.settled(partial(bench.loss_in, *swap), line))
        if harms[-1].high < line:
            break
    return min((harm for harm in harms if harm.n), default=Loss())


def _swaps(
    bench: Bench, card: Family, base: Terms, cheapest: float
) -> Iterator[tuple[Terms, Terms, Array]]:
    """Terms without the card, terms with it, and the games in which they differ."""
    tallies = bench.games(base, LAST_LOOK).tallies
    own, chances = tallies[..., card.number], tallies["chances"].sum(axis=(0, 1, 2))
    could = own["chances"] > 0
    cheap = [c for c in bench.cards if chances[c.number] >= cheapest * chances[1:].max()]
    if card in cheap and len(cheap) > 1:
        # No lower price could help it, so it need only match one of its like.
        at_once = {c: replace(base, wish=c.number, instead=ANYTHING) for c in cheap}
        peers = [at_once[c] for c in cheap if c != card][:_MOST_PEERS]
        worst = max(peers, key=lambda terms: bench.loss_in(base, terms, could, 0).estimate)
        yield worst, at_once[card], could
    moments = [own["passed_up_for"] >> instead & 1 == 1 for instead in range(PLACES)]
    counts = np.sum(moments, axis=(1, 2, 3))
    for instead in np.flatnonzero(counts >= np.clip(_SELDOM * could.sum(), 1, counts.max() or 1)):
        yield base, replace(base, wish=card.number, instead=int(instead)), moments[instead]
