"""Which chosen cards must one take, which are a waste, and which depend on each other?"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from statistics import median_low

import numpy as np

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK
from codex_sim.analysis.losses import Loss, loss_of
from codex_sim.engine.taking import MOST_BARS
from codex_sim.learning.families import Family
from codex_sim.learning.lab import Terms
from codex_sim.studies.choices.bench import Bench
from codex_sim.studies.choices.waste import harm_of, is_out_of_reach

# As parts of the bench's scale. With two players, a part of 0.4 is 20 points of a win rate.
MUST, WASTE, TOGETHER = 0.4, 0.18, 0.2
_EITHER = 0.65  # that each of two cards must be worth once the other is gone
NEARLY = 0.65  # of a line: on other games, such a figure might pass it
ALWAYS = 0.97  # of the games
_WORTH_HAVING = 0.06
_MOST_PAIRED, _MOST_REPLACED = 4, 2
_FEWEST_TO_SPARE = 4  # cards to judge; with fewer, doing without two is bound to hurt

PARTNERS, STAND_INS = "partners", "stand-ins"


@dataclass
class Judged:
    card: Family
    worth: Loss = field(default_factory=Loss)  # what a side loses that does without it
    harm: Loss = field(default_factory=Loss)  # what a side loses that takes it
    line: float = np.inf  # the worth that makes it a must
    stand_in: Family | None = None  # one must take this card or that one
    verdict: str = FAIR


@dataclass(frozen=True)
class Pair:
    kind: str
    card: Family
    other: Family
    together: Loss  # the card's worth as the game is
    apart: Loss  # and where nobody may take the other


def judge(bench: Bench, only: Collection[int] = ()) -> tuple[list[Judged], list[Pair]]:
    """With `only`, no other family is tested for being a waste."""
    found = [Judged(card) for card in bench.cards]
    tested = [each for each in found if not each.card.is_needed] if len(found) > 1 else []
    for each in tested:
        each.worth = bench.worth(each.card, MUST * bench.scale)
        if each.worth.estimate > NEARLY * MUST * bench.scale:
            bench.help_to_do_without(each.card)
            each.worth = bench.worth(each.card, MUST * bench.scale)
    # Where there are few kinds of card, doing without any one hurts. A must stands out.
    middle = median_low([each.worth.estimate for each in tested if each.worth.n] or [0])
    for each in tested:
        each.line = MUST * bench.scale + max(middle, 0)
        each.verdict = TOO_STRONG if each.worth.passes(each.line) else FAIR
    pairs = list(_pairs(bench, tested))
    strong = sorted((e for e in tested if e.verdict == TOO_STRONG), key=lambda e: -e.worth.estimate)
    # Beside a must that is always on offer, nearly every card is a waste. So nobody may take it.
    # One that comes and goes leaves moments without it, and would clog a market if it were barred.
    always = [e.card.number for e in strong if bench.use_of(e.card, Terms())["offered"] > ALWAYS]
    gone, line = always[: MOST_BARS - 1], WASTE * bench.scale
    for each in tested:
        is_worth_having = each.worth.low > 0 and each.worth.estimate > _WORTH_HAVING * bench.scale
        if each not in strong and not is_worth_having and (not only or each.card.number in only):
            each.harm = harm_of(bench, each.card, line, gone, is_a_trial=bool(only))
            if each.harm.passes(line) or is_out_of_reach(bench, each.card, gone):
                each.verdict = TOO_WEAK
    return found, pairs


def _pairs(bench: Bench, tested: list[Judged]) -> Iterator[Pair]:
    """Cards can only lose a worth that they have, so few pairs need a test."""
    line = TOGETHER * bench.scale
    ranked = sorted(tested, key=lambda each: -np.nan_to_num(each.worth.estimate))
    valued = [each for each in ranked[:_MOST_PAIRED] if each.worth.estimate > line]
    for two in combinations(valued, 2):
        found = [_as_partners(bench, each, other.card) for each, other in (two, two[::-1])]
        yield from sorted(filter(None, found), key=lambda pair: pair.apart.estimate)[:1]
    if len(tested) < _FEWEST_TO_SPARE:
        return
    for each in sorted(tested, key=lambda each: -_takes(bench, each.card))[:_MOST_REPLACED]:
        barred = Terms(own_bars=frozenset([each.card.number]))
        others = (other for other in tested if other is not each)
        other = max(others, key=lambda o: _takes(bench, o.card, barred) - _takes(bench, o.card))
        if TOO_STRONG not in (each.verdict, other.verdict):
            yield from _as_stand_ins(bench, each, other)


def _takes(bench: Bench, card: Family, terms: Terms | None = None) -> float:
    return float(bench.games(terms or Terms()).tallies["taken"][..., card.number].mean())


def _as_partners(bench: Bench, each: Judged, other: Family) -> Pair | None:
    def drop(look: int) -> Loss:
        together, is_offered = bench.lost_without(each.card, (), look)
        return loss_of(
            together - bench.lost_without(each.card, [other.number], look)[0], is_offered
        )

    line = max(TOGETHER * bench.scale, each.worth.estimate / 2)
    if not bench.settled(drop, line).passes(line):
        return None
    apart = bench.worth(each.card, np.inf, [other.number])
    return Pair(PARTNERS, each.card, other, each.worth, apart)


def _as_stand_ins(bench: Bench, one: Judged, other: Judged) -> Iterator[Pair]:
    """Two cards that are nearly alike hide each other's strength."""
    line = max(one.line, other.line) + (_EITHER - MUST) * bench.scale
    apart = bench.worth(one.card, line, [other.card.number])
    if apart.passes(line) and bench.worth(other.card, line, [one.card.number]).passes(line):
        one.stand_in, other.stand_in = other.card, one.card
        one.verdict = other.verdict = TOO_STRONG
        yield Pair(STAND_INS, one.card, other.card, one.worth, apart)
