"""A trained `master` against games whose answer is known."""

from collections.abc import Callable, Iterator

import numpy as np

import codex_sim as cs
from codex_sim.batch.bots import as_bot
from codex_sim.engine.game import Game, State
from codex_sim.engine.network import RATING_BITS
from codex_sim.engine.play import contest_of
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import blank
from scripts.measures.tools import Result
from scripts.measures.yardsticks import PIG_GOAL, pig_chances

Policy = Callable[[State], dict[int, float]]  # the chance of each action

_PIG_GAMES = 400

NIM = """from codex_sim.rulebook import Game


class Nim(Game):
    seats = 2
    heap = 100

    def play(self):
        while True:
            for player in self.players:
                self.heap -= player.choose("Take", range(1, min(3, self.heap) + 1))
                if not self.heap:
                    self.end("last taken", winners=[player])
"""


def _policy(game: Game, master: str) -> Policy:
    bot, stream = as_bot(game.spec, master), blank(STREAM)
    record = game.kernels.new_bots([bot.settings], 2)[0]

    def chances(state: State) -> dict[int, float]:
        bot.chooser(game).call(state.setup, state.record, record, stream)
        own, count = record["mind"]["policy"], record["mind"]["policy"]["count"]
        below = own["ratings"][:count].max() - own["ratings"][:count]
        odds = np.exp(-below / 2**RATING_BITS) * (below <= own["reach"])
        return dict(zip(own["actions"][:count].tolist(), odds / odds.sum(), strict=True))

    return chances


def _after(state: State, action: int) -> State:
    state = state.clone()
    state.apply(action)
    return state


def against_perfect_play(game: Game, master: str) -> Iterator[Result]:
    """Every move that it may make, against every move of a rival, from either seat."""
    policy, known = _policy(game, master), dict[bytes, tuple[float, ...]]()
    identity = contest_of(game.spec).identity
    assert identity

    def shares(state: State) -> tuple[float, ...]:
        """The first seat's: with perfect play, at worst for the bot there, and against the bot."""
        if state.wins:
            return (state.wins[0],) * 3
        if (key := identity(state)) not in known:
            every = {action: shares(_after(state, action)) for action in state.legal_codes()}
            own = [every[action] for action, chance in policy(state).items() if chance]
            first, second = (own, every.values()) if state.player == 0 else (every.values(), own)
            perfect = (min if state.player else max)(each[0] for each in every.values())
            known[key] = perfect, min(e[1] for e in first), max(e[2] for e in second)
        return known[key]

    perfect, as_first, as_second = shares(game.new())
    seats = {"first": as_first < perfect, "second": as_second > perfect}
    weak = " and ".join(seat for seat, can_slip in seats.items() if can_slip)
    said = f"it can, as the {weak} seat" if weak else "never"
    yield Result(f"{game.name}: loses a drawn or won game", said, "never", not weak)


def kuhn(game: Game, master: str) -> Iterator[Result]:
    policy, starts = _policy(game, master), (game.new(2, 0, number) for number in range(100))
    deals = {tuple(s.view(n)["players"][n]["hand"]["cards"][0] for n in (0, 1)): s for s in starts}

    def earned(state: State) -> float:
        if state.is_over:
            return state.scores[0]
        return sum(p * earned(_after(state, action)) for action, p in policy(state).items())

    def best_reply(worlds: list[tuple[float, State]], seat: int) -> float:
        """The worlds are those that the seat cannot tell apart, each with its chance."""
        state = worlds[0][1]
        if state.is_over:
            return sum(chance * world.scores[seat] for chance, world in worlds)
        is_own = state.player == seat
        branches = (
            [(p * (1 if is_own else policy(w)[action]), _after(w, action)) for p, w in worlds]
            for action in state.legal_codes()
        )
        results = [best_reply(branch, seat) for branch in branches]
        return max(results) if is_own else sum(results)

    value = float(np.mean([earned(state) for state in deals.values()]))
    yield Result(
        "kuhn: the first seat", f"{value:.3f}", "−0.056 ± 0.02", abs(value + 1 / 18) < 0.02
    )
    gains = [
        sum(
            best_reply([(1 / 6, s) for hands, s in deals.items() if hands[seat] == card], seat)
            for card in ("Jack", "Queen", "King")
        )
        + (1 - 2 * seat) / 18
        for seat in (0, 1)
    ]
    said = " and ".join(f"{gain:.3f}" for gain in gains)
    yield Result("kuhn: a best reply gains, in each seat", said, "under 0.05", max(gains) < 0.05)


def pig(game: Game, master: str) -> Iterator[Result]:
    """Against the best strategy it wins half, less all that its choices give away."""
    policy, chances, lost = _policy(game, master), pig_chances(), 0.0
    generator = np.random.default_rng(0)
    for number in range(_PIG_GAMES):
        state, seat = game.new(2, 2026, number), number % 2
        while not state.is_over:
            own, other = state.scores[state.player], state.scores[1 - state.player]
            stake = state.view()["game"]["at_stake"]
            # All stakes that reach the goal are alike.
            at = (own, other, stake) if own + stake < PIG_GOAL else (1, other, PIG_GOAL - 1)
            worth = np.array([each[at] for each in chances])
            odds = np.eye(2)[int(worth[1] >= worth[0])]
            if state.player == seat:
                odds = np.array([chance for _, chance in sorted(policy(state).items())])
                lost += (worth.max() - odds @ worth) / _PIG_GAMES
            state.apply(int(generator.choice(2, p=odds)))
    yield Result("pig: against the best strategy", f"{0.5 - lost:.1%}", "48.5%", lost <= 0.015)
    first = cs.simulate(game, 200_000, master).table("players").query("seat == 0")["win"].mean()
    yield Result("pig: the first seat", f"{first:.2%}", "53.06% ± 1", abs(first - 0.5306) < 0.01)
