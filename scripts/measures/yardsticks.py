"""Rivals for a trained `master` that owe nothing to it: exact, or written by rule of thumb."""

import functools
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from codex_sim.batch.bots import Bot
from codex_sim.engine.bots import BotKind
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array, Record
from codex_sim.jit import Compiled
from codex_sim.jit.cache import sources_of
from codex_sim.machine import layout, serving
from codex_sim.machine.values import CARD, CARD_BITS, MASK, items
from codex_sim.rulebook.linking import kinds_of

PIG_GOAL = 100


@functools.cache
def pig_chances() -> tuple[Array, Array]:
    """With best play, the chance of winning by rolling and by banking: [own, rival's, at stake]."""
    size = PIG_GOAL
    own, other, stake = np.indices((size, size, size))
    best, has_won = np.zeros((size, size, size + 6)), own + stake >= size
    best[:, :, size:] = 1
    while True:
        before = best.copy()
        lost = 1 - best[:, :, 0].T
        bank = np.where(has_won, 1, 1 - best[other, np.minimum(own + stake, size - 1), 0])
        roll = np.zeros_like(bank)
        for at in reversed(range(size)):
            roll[:, :, at] = (lost + best[:, :, at + 2 : at + 7].sum(axis=2)) / 6
            best[:, :, at] = np.maximum(roll[:, :, at], bank[:, :, at] * (at > 0))
        if np.abs(best - before).max() < 1e-7:
            return roll, bank


def ladders_by_thumb(values: list[int], players: int, games: int) -> float:
    """The win rate of the best of a few rules. Each lays the card that leaves a row lowest."""
    rules = list(itertools.product((0, 0.5, 1, 1.5), (0, 3, 10), (0, 0.3)))
    best = max(rules, key=lambda rule: _ladders(values, players, games // 10, 0, *rule))
    return _ladders(values, players, games, 1, *best)


def _ladders(
    values: list[int], players: int, games: int, seed: int, ahead: float, ways: float, low: float
) -> float:
    """`ahead` weighs the player's own next move, `ways` the remainders by four that the rows have
    on top, and `low` getting rid of low cards."""

    def moves(hand: list[int], tops: list[int]) -> Iterator[tuple[int, int]]:
        pairs = itertools.product(hand, (0, 1))
        return ((c, r) for c, r in pairs if c > tops[r] or (tops[r] - c) % 4 == 0)

    def cost(hand: list[int], tops: list[int], card: int, row: int) -> float:
        after, rest = [card, tops[1 - row]], [each for each in hand if each != card]
        then = min((c - after[r] for c, r in moves(rest, after)), default=100 * bool(rest))
        return card - tops[row] + low * card + ahead * then + ways * ((card - after[1]) % 4 == 0)

    chance, wins = random.Random(seed), 0
    for _ in range(games):
        deck, tops = chance.sample(values, len(values)), [0, 0]
        hands = [[deck.pop() for _ in range(min(7, len(deck)))] for _ in range(players)]
        for hand in filter(None, itertools.cycle(hands)):
            if not (open_moves := list(moves(hand, tops))):
                break
            card, row = min(open_moves, key=lambda move: cost(hand, tops, *move))
            hand.remove(card)
            tops[row] = card
            hand += [deck.pop()] if deck else []
            if not any(hands):
                wins += 1
                break
    return wins / games


_BUY, _MOST, _LEFT, _PLAY, _KEEP, _PARTS = range(6)  # of each kind, in `bot.candidates`
_WANTED = ("Lighthouse", "Crown", "Depot", "ACTION", "Shilling", "Shed")


def _by_the_list(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    options = items(state, state.memory[setup.roots + layout.OPTIONS])
    supply, lighthouses, may_pass = -1, 0, False
    for action in range(state.head.options):
        value = state.memory[options + action]
        may_pass |= value & MASK != CARD
        if value & MASK == CARD:
            pile = state.cards[value >> CARD_BITS].pile
            supply = pile if state.piles[pile].owner == setup.players else -1
    for card in range(setup.cards):
        lighthouses += state.cards[card].pile == supply and state.cards[card].kind == bot.rollouts
    chosen, best = 0, -1000
    for action in range(state.head.options):
        value, merit = state.memory[options + action], 0
        if value & MASK == CARD:
            kind, owned = state.cards[value >> CARD_BITS].kind, 0
            wish = bot.candidates[kind * _PARTS :]
            for card in range(setup.cards if supply >= 0 else 0):
                is_own = state.piles[state.cards[card].pile].owner == state.player
                owned += is_own and state.cards[card].kind == kind
            merit = wish[_PLAY] if may_pass else -wish[_KEEP]
            if supply >= 0:
                merit = wish[_BUY] if owned < wish[_MOST] and lighthouses <= wish[_LEFT] else -1
        if merit > best:
            chosen, best = action, merit
    return chosen


@functools.cache
def _compiled_list(arguments: tuple[np.dtype, ...]) -> Compiled:  # type: ignore[type-arg]
    version = sources_of(serving.__name__) + _by_the_list.__code__.co_code.hex()[:64]
    return Compiled(_by_the_list, arguments, name="buy_list", version=version, by_address=True)


@dataclass(frozen=True)
class BuyList(Bot):
    """For `wharf`: it buys the first card of its list that it can pay for and still wants."""

    def chooser(self, game: Game) -> Compiled:
        return _compiled_list(game.kernels.chooser_arguments)


def buy_lists(game: Game) -> Iterator[Bot]:
    """One action card and how many of it; money or none; and how late land is bought."""
    cards = kinds_of(game.cards)
    names = [card["name"] for card in cards]
    actions = [card["name"] for card in cards if card["type"] == "action"]
    grid = itertools.product(actions, (1, 2, 10), (0, 99), (0, 99), (3, 6), (0, 2), (False, True))
    for action, copies, crowns, shillings, depots, sheds, is_first in grid:
        wanted = [action if name == "ACTION" else name for name in _WANTED]
        if is_first:
            wanted.insert(1, wanted.pop(wanted.index(action)))
        most = {action: copies, "Crown": crowns, "Shilling": shillings}
        wishes = np.zeros((layout.MOST_OPTIONS // _PARTS + 1, _PARTS), int)
        for wish, name, card in zip(wishes, names, cards, strict=False):
            wish[_BUY] = len(wanted) - wanted.index(name) if name in wanted else -1
            wish[_MOST], wish[_LEFT] = (
                most.get(name, 99),
                {"Depot": depots, "Shed": sheds}.get(name, 99),
            )
            wish[_PLAY] = (1 + card["cost"] + 20 * card["actions"]) * (card["effect"] != "burn")
            wish[_PLAY] -= card["effect"] == "burn"
            wish[_KEEP] = card["coins"] + card["draw"]
        label = f"{copies} {action}{' first' * is_first}, {most}, land at {depots} and {sheds}"
        settings = {"candidates": tuple(wishes.ravel()[: layout.MOST_OPTIONS].tolist())}
        settings["rollouts"] = names.index("Lighthouse")
        yield BuyList(label, BotKind("random"), settings)
