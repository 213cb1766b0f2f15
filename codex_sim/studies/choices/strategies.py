"""Is there more than one way to win? Bar what the best play leans on, and see what it finds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

from codex_sim.analysis.losses import Loss, loss_of
from codex_sim.learning.families import Family
from codex_sim.learning.lab import Terms
from codex_sim.studies.choices.bench import Bench
from codex_sim.studies.choices.cards import Judged

_MOST_STRATEGIES = 4
_CAN_WIN = 0.3  # of the bench's scale: what a way to win may lose against the best
_USUALLY = 0.5  # of its games, that a strategy takes a card which is part of it

Barred = tuple[Family, ...]


def strategies_of(bench: Bench, judged: Sequence[Judged]) -> list[Barred]:
    """Each is what the bot finds without the cards that all before it leaned on."""
    found: list[Barred] = [()]
    worths = {each.card: each.worth.estimate for each in judged}
    while len(found) < _MOST_STRATEGIES:
        copies = {card: use["copies"] for card, use in _usual_cards(bench, found[-1])}
        leaned_on = [card for card in copies if not card.is_needed and card not in found[-1]]
        if not leaned_on:
            break
        found.append(
            (*found[-1], max(leaned_on, key=(copies if found[1:] else worths).__getitem__))
        )
    return found


def _terms(own: Barred, others: Barred = ()) -> Terms:
    return Terms(frozenset(c.number for c in own), frozenset(c.number for c in others))


def _usual_cards(bench: Bench, barred: Barred) -> Iterator[tuple[Family, dict[str, float]]]:
    """In the order in which it first takes them."""
    tallies = bench.games(_terms(barred)).tallies
    taken = {c: tallies[..., c.number][tallies["taken"][..., c.number] > 0] for c in bench.cards}
    usual = [card for card in taken if len(taken[card]) >= _USUALLY * tallies[..., 0].size]
    for card in sorted(usual, key=lambda card: taken[card]["first_at"].mean()):
        yield card, bench.use_of(card, _terms(barred), look=0)


def strategy_rows(bench: Bench, strategies: Sequence[Barred]) -> Iterator[dict[str, Any]]:
    """Each one's result against a table that may take anything."""
    line = _CAN_WIN * bench.scale

    def lost(barred: Barred, look: int) -> Loss:
        return loss_of(bench.results(Terms(), look) - bench.results(_terms(barred), look))

    for number, barred in enumerate(strategies):
        loss = bench.settled(partial(lost, barred), line) if barred else Loss(0, 0, 0)
        yield {
            "strategy": number,
            "without": [card.name for card in barred],
            "takes": [{"name": card.name, **use} for card, use in _usual_cards(bench, barred)],
            "estimate": bench.usual - loss.estimate,
            "low": bench.usual - loss.high,
            "high": bench.usual - loss.low,
            "can_win": loss.estimate < line,
        }


def meeting_rows(bench: Bench, strategies: Sequence[Barred]) -> Iterator[dict[str, Any]]:
    """One side plays the `strategy`, and all others the one that it is `against`."""
    sides = len(bench.lab.sides)
    for (number, own), (against, others) in permutations(enumerate(strategies), 2):
        if sides == 2 and number < against:  # the same games, seen from the other side
            results = 2 * bench.usual - bench.results(_terms(others, own))
        elif sides > 1:
            results = bench.results(_terms(own, others))
        else:
            return
        yield {"strategy": number, "against": against, **loss_of(results)._asdict()}
