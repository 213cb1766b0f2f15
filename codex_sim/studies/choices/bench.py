"""The measurements that the experiments are made of, and the bots that play them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from codex_sim.analysis.losses import Loss, loss_of
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import LEAST_SPREAD
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.learning import settling
from codex_sim.learning.course import Brief, Stored
from codex_sim.learning.families import Family, families_of
from codex_sim.learning.lab import Games, Lab, Terms
from codex_sim.learning.policy_course import PolicyCourse
from codex_sim.learning.terms import ANYTHING
from codex_sim.progress import progress_of
from codex_sim.studies.openings import has_one_policy

STUDENTS = 4
MOSTLY = 0.5  # of the games in which a card is on offer: taken in so many, it is not overlooked
WHILE_IT_MATTERS = 0.55  # of a game

# In first stages of training: a student's time, and that of a first look at one card.
_STUDENT_TIME, _LOOK_TIME = 0.3, 0.018
_ON_TERMS = 0.75  # of a student's games
_FEWEST_DEALS, _MOST_DEALS = 10, 2000  # of a first look: for each bot, and for all
_SECOND_LOOK, LAST_LOOK = 4, 2
_TALLIES_KEPT = 8  # they are large, and playing again gives the same
_HELPS_TRIED = 2
_LEAST_WINS = 0.05

Bars = Collection[int]


def can_experiment(plan: Plan) -> bool:
    """Whether players choose cards, and one `master` that can do without some takes every seat."""
    is_able = has_one_policy(plan) and not plan.bots[0].settings.get("barred")
    return is_able and bool(families_of(plan.game)[0])


def students_of(
    game: Game, players: int, start: Stored, seed: int, count: int, progress: bool,
    workers: int | None, length: float = 1,
) -> list[Stored]:  # fmt: skip
    """Copies of a bot that have each, by themselves, practised doing without cards."""
    minutes, students = length * _STUDENT_TIME * settling.FIRST_SECONDS / 60, list[Stored]()
    brief = Brief(minutes=minutes, players=players, start=start, points=1, on_terms=_ON_TERMS)
    with progress_of("Practising without cards", progress) as show:
        for number in range(count):
            course = PolicyCourse(game, replace(brief, seed=seed ^ number + 1 << 40))
            students.append(
                course.run(workers, lambda own: show((len(students) + own.done) / count, "a bot"))
            )
    return students


class Bench:
    """Results are wins; or points, where those are the aim. `scale` is a side's usual share of
    the wins, or the spread of its points."""

    def __init__(
        self, game: Game, players: int, bots: Sequence[Stored], seed: int, workers: int | None
    ) -> None:
        self.lab = lab = Lab(game, players, [bot["network"] for bot in bots], seed, workers)
        allowed = range(_FEWEST_DEALS, _MOST_DEALS // len(bots) + 1)
        self._deals = lab.deals_in(_LOOK_TIME * settling.FIRST_SECONDS, allowed)
        self._play, self._outcomes = lru_cache(_TALLIES_KEPT)(lab.play), dict[object, Array]()
        self._replayed, self._helped = 0, dict[Terms, Terms]()
        free = self.games(Terms(), look=1)
        self.is_for_points = game.plays_for_points(players) or not np.ptp(free.outcomes["win"])
        self._column = "lead" if self.is_for_points else "win"
        results = free.outcomes[self._column]
        self.usual = float(results.mean())
        self.scale = float(np.clip(self.usual, _LEAST_WINS, 0.5))
        if self.is_for_points:
            self.scale = max(float(results.std()), LEAST_SPREAD)
        could_take = free.tallies["last_chance"].any(axis=(0, 1, 2))
        self.cards = [family for family in lab.families if could_take[family.number]]

    @property
    def game_count(self) -> int:
        return self._replayed + sum(outcomes.size for outcomes in self._outcomes.values())

    def games(self, terms: Terms, look: int = 0) -> Games:
        """Each further look has more deals, and other ones."""
        terms = self._helped.get(terms, terms)
        games = self._play(terms, self._deals * _SECOND_LOOK**look, look)
        self._outcomes[terms, look] = games.outcomes
        return games

    def results(self, terms: Terms, look: int = 0) -> Array:
        known = self._outcomes.get((self._helped.get(terms, terms), look))
        return (self.games(terms, look).outcomes if known is None else known)[self._column]

    def settled(self, measure: Callable[[int], Loss], line: float) -> Loss:
        return measure(1) if (first := measure(0)).is_open(line) or not first.n else first

    def lost_without(self, card: Family, gone: Bars, look: int) -> tuple[Array, Array]:
        """By a side that does without the card, where nobody may take those that are `gone`.

        And whether it would have been on offer.
        """
        base = for_all(gone)
        barred = replace(base, own_bars=base.own_bars | {card.number})
        is_offered = self.games(base, look).tallies["offered_at"][..., card.number] > 0
        return self.results(base, look) - self.results(barred, look), is_offered

    def worth(self, card: Family, line: float, gone: Bars = ()) -> Loss:
        return self.settled(lambda look: loss_of(*self.lost_without(card, gone, look)), line)

    def decision_at(self, share: float) -> int:
        return int(share * np.median(self.games(Terms()).outcomes["played"]))

    def help_to_do_without(self, card: Family) -> None:
        """The bot may have overlooked the card that would take this one's place.

        If a side that does without this one gains by having to take another, it always will.
        """
        plain = Terms(frozenset([card.number]))
        unused = [c for c in self.cards if c != card and self.use_of(c, plain, 0)["taken"] < MOSTLY]
        until = self.decision_at(WHILE_IT_MATTERS)
        tried = [replace(plain, wish=c.number, until=until, instead=ANYTHING) for c in unused]
        for look, kept in ((0, _HELPS_TRIED), (1, 1)):
            tried = sorted(tried, key=lambda terms: -self.results(terms, look).mean())[:kept]
        if tried and loss_of(self.results(tried[0], 1) - self.results(plain, 1)).low > 0:
            self._helped[plain] = tried[0]

    def use_of(self, card: Family, terms: Terms, look: int = 1) -> dict[str, float]:
        """In the games in which it is on offer."""
        tallies = self.games(terms, look).tallies[..., card.number]
        offered, taken = tallies[tallies["offered_at"] > 0], tallies[tallies["taken"] > 0]
        has_rounds = len(taken) and self.games(terms, look).outcomes["rounds"].any()
        return {
            "offered": len(offered) / tallies.size,
            "could_take": np.count_nonzero(tallies["last_chance"]) / max(len(offered), 1),
            "taken": len(taken) / max(len(offered), 1),
            "copies": float(taken["taken"].mean()) if len(taken) else 0.0,
            "first_round": float(np.median(taken["first_round"])) if has_rounds else np.nan,
        }

    def loss_in(self, one: Terms, other: Terms, chances: Array, look: int) -> Loss:
        """Of the last look, only games that a wish changes are played again; at first a few."""
        most = self._deals * (_SECOND_LOOK if look else 0.5)
        only = chances & (chances.cumsum(axis=-1) <= most)

        def results(terms: Terms) -> Array:
            if not terms.wish:
                return self.results(terms, LAST_LOOK)
            self._replayed += int(only.sum())
            return self.lab.play(terms, only.shape[-1], LAST_LOOK, only).outcomes[self._column]

        return loss_of(only * (results(one) - results(other)), only)


def for_all(bars: Bars) -> Terms:
    return Terms(frozenset(bars), frozenset(bars))
