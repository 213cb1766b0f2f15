"""Is there more than one way to win? Bar what the best play leans on, and see what it finds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from codex_sim.analysis.fairness import TOO_STRONG
from codex_sim.analysis.losses import Loss, loss_of
from codex_sim.learning.families import Family
from codex_sim.learning.lab import Terms
from codex_sim.studies.choices.bench import Bench
from codex_sim.studies.choices.cards import Judged

_MOST_STRATEGIES, _MOST_CARDS = 4, 8
_CAN_WIN = 0.3  # of the bench's scale: what a way to win may lose against the best
_USUALLY = 0.5  # of the games in which a card is on offer, that a strategy takes it

Barred = tuple[Family, ...]


def strategies_of(bench: Bench, judged: Sequence[Judged]) -> list[Barred]:
    """Each is what the bot finds without the cards that all before it leaned on."""
    found: list[Barred] = [()]
    musts = {each.card for each in judged if each.verdict == TOO_STRONG}
    worths = {each.card: np.nan_to_num(each.worth.estimate) for each in judged}

    def leaning(card: Family, use: dict[str, float]) -> tuple[bool, float]:
        return card in musts, _a_game(use) if found[1:] else use["offered"] * worths[card]

    while len(found) < _MOST_STRATEGIES:
        usual = _usual_cards(bench, found[-1])
        leaned_on = [(c, use) for c, use in usual if not c.is_needed and c not in found[-1]]
        if not leaned_on:
            break
        found.append((*found[-1], max(leaned_on, key=lambda each: leaning(*each))[0]))
    return found


def _a_game(use: dict[str, float]) -> float:
    """The copies that it takes in an average game."""
    return use["offered"] * use["taken"] * use["copies"]


def _terms(own: Barred, others: Barred = ()) -> Terms:
    return Terms(frozenset(c.number for c in own), frozenset(c.number for c in others))


def _usual_cards(bench: Bench, barred: Barred) -> Iterator[tuple[Family, dict[str, float]]]:
    """In the order in which it first takes them."""
    tallies = bench.games(_terms(barred)).tallies
    uses = {card: bench.use_of(card, _terms(barred), look=0) for card in bench.cards}
    usual = [card for card in uses if uses[card]["taken"] >= _USUALLY]
    most = sorted(usual, key=lambda card: -_a_game(uses[card]))[:_MOST_CARDS]
    firsts = {card: tallies["first_at"][..., card.number] for card in most}
    for card in sorted(most, key=lambda card: firsts[card][firsts[card] > 0].mean()):
        yield card, uses[card]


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
