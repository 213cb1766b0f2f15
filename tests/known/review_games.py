"""Two small games in which the worth of every move is known."""

import functools

from pydantic import Field

import codex_sim as cs
from codex_sim import kit


def _register(name, **parts):
    spec = kit.GameSpec(
        name=name,
        title=name,
        logic_version=1,
        resample=_nothing_hidden,
        end_reasons=["over"],
        describe=lambda state, action: f"option {action}",
        **parts,
    )
    cs.register(spec)


@kit.kernel
def _nothing_hidden(setup, state, seat, stream):
    pass


@kit.kernel
def _clear(state):
    state.player, state.rounds, state.end_reason = 0, 0, kit.NOTHING
    state.scores[:] = state.tie_breaks[:] = 0


# Wagers: in turn, each takes a wager, and scores a point with that wager's chance.

WAGERS, MOST_WAGERS = "known-wagers", 9
_WAGERS_SETUP = kit.record(players=kit.Int, length=kit.Int, count=kit.Int, odds=(kit.Int, 9))


class WagerRules(kit.Rules):
    length: int = Field(3, ge=1, le=20, description="Rounds.")
    count: int = Field(4, ge=1, le=MOST_WAGERS, description="Wagers to choose from.")
    usual: int = Field(50, ge=0, le=100, description="The chance of a wager, in percent.")
    last: int = Field(50, ge=0, le=100, description="That of the last one.")


def odds_of(rules):
    return [rules.usual] * (rules.count - 1) + [rules.last]


def _build_wagers(rules, cards, players):
    setup = kit.blank(_WAGERS_SETUP)
    setup.players, setup.length, setup.count = players, rules.length, rules.count
    setup.odds[: rules.count] = odds_of(rules)
    return setup


@kit.kernel
def _start_wagers(setup, state, key):
    _clear(state)


@kit.kernel
def _legal_wagers(setup, state, out):
    for wager in range(setup.count):
        out[wager] = wager
    return setup.count


@kit.kernel
def _wager(setup, state, wager):
    for _ in range(wager):  # each wager meets another die, so that equal ones differ by luck
        kit.roll(state, 100)
    if kit.roll(state, 100) <= setup.odds[wager]:
        state.scores[state.player] += 1
    state.rounds += state.player
    state.player = 1 - state.player
    if state.rounds == setup.length:
        state.player, state.end_reason = kit.NOBODY, 0


@kit.kernel
def _first_wager(setup, state, bot, stream):
    return 0


def wager_worth(state, wager):
    """The deciding player's share of the win, if all take the first wager from then on."""
    rules, seat = state.game.rules, state.player
    odds = [percent / 100 for percent in odds_of(rules)]

    @functools.cache
    def share(lead, move, chance):
        if move == 2 * rules.length:
            return (lead > 0) + (lead == 0) / 2
        hit = lead + (1 if move % 2 == seat else -1)
        return chance * share(hit, move + 1, odds[0]) + (1 - chance) * share(
            lead, move + 1, odds[0]
        )

    return share(state.scores[seat] - state.scores[1 - seat], 2 * state.rounds + seat, odds[wager])


_register(
    WAGERS,
    players=range(2, 3),
    rules=WagerRules,
    setup=_WAGERS_SETUP,
    build=_build_wagers,
    state=kit.state_record(),
    start=_start_wagers,
    legal=_legal_wagers,
    apply=_wager,
    most_actions=MOST_WAGERS,
    most_decisions=lambda setup: 2 * setup["length"],
    view=lambda state, seat: {"scores": state.scores, "rounds": state.rounds},
    bots={"first": kit.BotSpec(_first_wager)},
)

# The heap: in turn, each takes one to three stones, and the last stone wins. With `coin`, a coin
# then decides who wins. Without it there is no chance, and one should leave a multiple of four.

HEAP = "known-heap"
_HEAP_SETUP = kit.record(players=kit.Int, stones=kit.Int, coin=kit.Int)


class HeapRules(kit.Rules):
    stones: int = Field(21, ge=1, le=1000, description="At the start.")
    coin: bool = Field(False, description="Whether a coin decides.")


def _build_heap(rules, cards, players):
    setup = kit.blank(_HEAP_SETUP)
    setup.players, setup.stones, setup.coin = players, rules.stones, rules.coin
    return setup


@kit.kernel
def _start_heap(setup, state, key):
    _clear(state)
    state.heap = setup.stones


@kit.kernel
def _legal_heap(setup, state, out):
    for at in range(min(3, state.heap)):
        out[at] = at + 1
    return min(3, state.heap)


@kit.kernel
def _take(setup, state, stones):
    state.heap -= stones
    if state.heap:
        state.player = (state.player + 1) % setup.players
        state.rounds += state.player == 0
    else:
        state.scores[kit.roll(state, 2) - 1 if setup.coin else state.player] = 1
        state.player, state.end_reason = kit.NOBODY, 0


_register(
    HEAP,
    players=range(2, 4),
    rules=HeapRules,
    setup=_HEAP_SETUP,
    build=_build_heap,
    state=kit.state_record(heap=kit.Int),
    start=_start_heap,
    legal=_legal_heap,
    apply=_take,
    most_actions=3,
    most_decisions=lambda setup: setup["stones"],
    view=lambda state, seat: {"heap": int(state.record.heap)},
)
