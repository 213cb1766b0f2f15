"""Games of `master` on given terms, for experiments on the cards that players choose."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from codex_sim.batch.samples import sides_of
from codex_sim.batch.threads import worker_count
from codex_sim.engine.game import Game
from codex_sim.engine.play import contest_of, make_start
from codex_sim.engine.policy import UNMIXED_REACH
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import NOBODY, Array, Int, Record, blank, blanks, record, wide
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.taking import FAMILY_SPACE
from codex_sim.jit import array_of, function_of, kernel, lanes
from codex_sim.learning.families import families_of
from codex_sim.learning.terms import PLACES, TERMS, impose, overrule

OUTCOME = record(win=np.float32, lead=np.float32, score=np.float32, played=Int, rounds=Int)
# Of one family in one game. Decisions count from 1, so 0 is never.
TALLY = record(
    offered_at=np.int16,
    last_chance=np.int16,  # to take it
    chances=np.int16,  # up to the terms' `until`
    taken=np.int16,
    first_at=np.int16,
    first_round=np.int16,
    passed_up_for=np.int64,  # as bits: each `instead` with which a wish would have changed the game
)

_LAB = 0x1AB << 32  # into the seed, so that no run or training deals these games
_MOST_DECISIONS = 30_000


@kernel
def _note_a_chance(tally: Record, chosen: int, now: int, until: int) -> None:
    is_due = now <= until and now != tally.last_chance
    tally.last_chance, tally.chances = now, tally.chances + is_due
    if is_due and not tally.first_at:
        tally.passed_up_for |= 1 << wide(chosen) % PLACES


def make_play_on_terms(spec: GameSpec) -> Callable[..., None]:
    start, apply = make_start(spec), spec.apply
    win, lead = contest_of(spec).win, contest_of(spec).lead

    def play_on_terms(
        setup: Record, state: Record, choosers: Any, bot: Record, stream: Record, terms: Record,
        keys: Array, outcomes: Array, tallies: Array,
    ) -> None:  # fmt: skip
        """The outcomes and tallies are those of the terms' side."""
        taken, own, first = (
            lanes.scratch(FAMILY_SPACE),
            bot.mind.policy,
            lanes.lowest_bit(terms.side),
        )
        for game in range(len(keys)):
            start(setup, state, derive(keys[game], 0))
            played = 0
            for family in range(tallies.shape[1]):
                taken[family] = own.taking.offered_at[family] = 0
            while state.player != NOBODY and played < _MOST_DECISIONS:
                played += 1
                restart(stream, derive(keys[game], played))
                impose(bot, terms, state.player, played, taken)
                choosers[0](setup, state, bot, stream)
                overrule(bot, terms, taken)
                chosen = max(own.families[own.chosen], 0)
                tally = tallies[game, chosen]
                if own.taking.now and not tally.first_at:
                    tally.first_at, tally.first_round = played, state.rounds + 1
                for place in range(own.count if own.taking.now else 0):
                    other = tallies[game, max(own.families[place], 0)]
                    _note_a_chance(other, chosen, played, terms.until)
                apply(setup, state, own.actions[own.chosen])
            for family in range(tallies.shape[1]):
                tally = tallies[game, family]
                tally.taken, tally.offered_at = taken[family], own.taking.offered_at[family]
            outcome = outcomes[game]
            outcome.win = win(state, bot.players, first) if state.player == NOBODY else 0
            outcome.lead, outcome.score = lead(state, bot.players, first), state.scores[first]
            outcome.played, outcome.rounds = played, state.rounds

    return play_on_terms


@dataclass(frozen=True)
class Terms:
    """Cards by their families' numbers. One side takes the `wish` once, by decision `until`, the
    first time that it would take `instead`.
    """

    own_bars: frozenset[int] = frozenset()
    other_bars: frozenset[int] = frozenset()
    wish: int = 0
    until: int = 0
    instead: int = 0

    def as_record(self, side: int) -> Record:
        terms = blank(TERMS)
        for name in ("own_bars", "other_bars"):
            terms[name][: len(vars(self)[name])] = sorted(vars(self)[name])
        terms["side"], terms["wishes"][0], terms["copies"] = side, self.wish, 1
        terms["until"], terms["instead"] = self.until, self.instead
        return terms


@dataclass(frozen=True)
class Games:
    """By bot, side and deal; and the tallies by family too."""

    outcomes: Array
    tallies: Array


class Lab:
    """Each bot plays only itself, on deals of its own. All terms meet the same deals."""

    def __init__(
        self, game: Game, players: int, networks: Sequence[Mapping[str, str]], seed: int,
        workers: int | None,
    ) -> None:  # fmt: skip
        kernels, sides = game.kernels, np.array(sides_of(game, players))
        self.game, self.players, self._seed = game, players, seed
        self.families, taking = families_of(game)
        self.sides = [int((sides == side) @ (1 << np.arange(players))) for side in np.unique(sides)]
        self._workers, self.bot_count = worker_count(workers), len(networks)
        self._parts = -(-self._workers // len(networks))
        settings = [{"network": network} for network in networks] * self._parts
        self._bots = kernels.new_bots(settings, players)
        self._bots["mind"]["policy"]["taking"] = taking
        self._bots["mind"]["policy"]["reach"] = UNMIXED_REACH  # or it takes cards just to vary
        self._states = blanks(game.spec.state, len(settings))
        self._choosers = (kernels.master(is_policy=True).pointer,)
        arguments = (
            *(function_of(*kernels.chooser_arguments, count=1), kernels.bot, STREAM, TERMS),
            *(array_of(np.int64), array_of(OUTCOME), array_of(TALLY, 2)),
        )
        self._play = kernels.step("play_on_terms", make_play_on_terms(game.spec), *arguments)

    def play(self, terms: Terms, deals: int, batch: int = 0, only: Array | None = None) -> Games:
        """So many deals for each bot, or `only` those games. Another `batch` has other deals."""
        shape = self.bot_count, len(self.sides), deals
        games = Games(np.zeros(shape, OUTCOME), np.zeros((*shape, len(self.families) + 1), TALLY))
        keys, setup = self.keys(deals, batch), self.game.setup(self.players)

        def play_a_part(slot: int) -> None:
            part, bot = divmod(slot, self.bot_count)
            for place, side in enumerate(self.sides):
                wanted = np.arange(deals) if only is None else np.flatnonzero(only[bot, place])
                own = bot, place, np.array_split(wanted, self._parts)[part]
                outcomes, tallies = games.outcomes[own], games.tallies[own]
                given = setup, self._states[slot], self._choosers, self._bots[slot], blank(STREAM)
                self._play(*given, terms.as_record(side), keys[bot, own[2]], outcomes, tallies)
                games.outcomes[own], games.tallies[own] = outcomes, tallies

        with ThreadPoolExecutor(self._workers) as pool:
            list(pool.map(play_a_part, range(len(self._bots))))
        return games

    def keys(self, deals: int, batch: int) -> Array:
        """By bot and deal."""
        generator = np.random.default_rng([_LAB, self._seed, batch])
        return generator.integers(2**62, size=(self.bot_count, deals))

    def deals_in(self, seconds: float, allowed: range) -> int:
        """That each bot plays in about this time."""
        count = allowed[0]
        for _ in range(2):  # a few games take little longer than starting their threads
            started = time.perf_counter()
            self.play(Terms(), count)
            wanted = count * seconds / (time.perf_counter() - started)
            count = int(np.clip(wanted, allowed[0], allowed[-1]))
        return count
