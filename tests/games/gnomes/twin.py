"""The Gnomes of Zavandor in plain Python, written from the rules. It shares no logic of ours.

Actions are the words that the product prints, and cards are the tables' rows.
"""

import functools
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

import codex_sim as cs

GEMS = ("diamond", "ruby", "sapphire", "emerald")
DECKS = ("jewelry", "artifact")
TRADERS = tuple(combinations(GEMS, 2))


@dataclass
class Deal:
    tiles: dict  # by space
    decks: dict  # by name: the items from the top down, before any is turned up
    gnome: int


@dataclass
class Player:
    gold: int
    gems: Counter = field(default_factory=Counter)
    rights: dict = field(default_factory=dict)  # tiles by space
    items: list = field(default_factory=list)
    sampled: set = field(default_factory=set)
    held: object = None
    trader: tuple | None = None

    @property
    def score(self):
        return sum(card.points for card in [*self.rights.values(), *self.items])

    def effect(self, name, gem="none"):
        return sum(item.amount for item in self.items if (item.effect, item.gem) == (name, gem))

    def cost(self, card, discount):
        return {g: max(getattr(card, f"cost_{g}") - self.effect(discount, g), 0) for g in GEMS}

    def affords(self, card, discount):
        return all(self.gems[gem] >= count for gem, count in self.cost(card, discount).items())


def removed_from(rules, players, tier):
    return 0 if rules.remove_from == "first_tier" and tier > 1 else {2: 2, 3: 1, 4: 0}[players]


def random_deal(rules, cards, players, chance):
    tiles, decks = {}, {name: [] for name in DECKS}
    for in_town in (True, False):
        spaces = [space for space in cards["spaces"] if (space.district == 0) == in_town]
        pile = [tile for tile in cards["tiles"] if (tile.area == "diamantina") == in_town]
        tiles |= zip(spaces, chance.sample(pile, len(spaces)), strict=True)
    for name, deck in decks.items():
        for tier in (1, 2, 3):
            pile = [item for item in cards["items"] if (item.deck, item.tier) == (name, tier)]
            chance.shuffle(pile)
            deck += pile[removed_from(rules, players, tier) :]
    return Deal(tiles, decks, chance.randint(1, 5))


class Twin:
    def __init__(self, rules, players, deal):
        self.rules = rules
        self.end_points = rules.end_points or {2: 20, 3: 18, 4: 16}[players]
        self.players = [Player(rules.start_gold) for _ in range(players)]
        self.current = dict(zip(GEMS, rules.start_prices, strict=True))
        self.target = dict(self.current)
        self.spaces, self.gnome = dict(deal.tiles), deal.gnome
        self.decks = {name: list(items) for name, items in deal.decks.items()}
        self.face_up = {name: [] for name in DECKS}
        self.put_under_by = {}
        self.drawn, self.wilds = [], []
        self.first, self.rounds, self.end_reason = 0, 0, None
        self.prices = []  # (round, gem, current, target) as each round's actions end
        self._refill()
        self._begin_round()

    @property
    def seat(self):
        return -1 if self.end_reason else (self.wilds or self.turns)[0]

    def supply(self, gem):
        if self.rules.gem_supply is None:
            return float("inf")
        return self.rules.gem_supply - sum(player.gems[gem] for player in self.players)

    def wealth(self, player):
        return player.gold + sum(player.gems[gem] * self.current[gem] for gem in GEMS)

    def wins(self):
        standings = [(player.score, self.wealth(player)) for player in self.players]
        return [(own == max(standings)) / standings.count(max(standings)) for own in standings]

    def moves(self):
        """Each legal action's words, with the method and the arguments that carry it out."""
        me, rules = self.players[self.seat], self.rules
        if self.wilds:
            return {f"mine a wild as {g}": (self._wild, g) for g in GEMS if self.supply(g) > 0}
        moves = {}
        if self.drawn:
            for item in self.drawn:
                moves[f"keep item {item.id}"] = self._keep, item, False
                if len(self.drawn) == 2 and me.held and me.held.deck == item.deck:
                    moves[f"keep item {item.id}, old card under first"] = self._keep, item, True
            return moves
        moves["take gold"] = (self._take_gold,)
        for gem in GEMS:
            for count in range(1, rules.trade_limit + 1):
                if count * self.current[gem] <= me.gold and count <= self.supply(gem):
                    moves[f"buy {count} {gem}"] = self._trade, gem, count
                if count <= me.gems[gem]:
                    moves[f"sell {count} {gem}"] = self._trade, gem, -count
        for space in self.spaces:
            if space not in me.sampled and me.gold >= rules.sample_cost:
                moves[f"sample space {space.id}"] = self._sample, space
            if space.district in (0, self.gnome) and me.affords(space, "right_discount"):
                moves[f"buy space {space.id}"] = self._buy_right, space
        for name, deck in self.decks.items():
            if deck:
                moves[f"draw from the {name} deck"] = self._draw, name
        for item in [*self.face_up["jewelry"], *self.face_up["artifact"], me.held]:
            if item and me.affords(item, "item_discount"):
                moves[f"buy item {item.id}"] = self._buy_item, item
        for trader in TRADERS:
            if all(player.trader != trader for player in self.players):
                moves[f"take the {'-'.join(trader)} trader"] = self._take_trader, trader
        for given, taken in (me.trader, me.trader[::-1]) if me.trader else ():
            for count in (1, 2):
                if count <= me.gems[given] and count <= self.supply(taken):
                    moves[f"trade {count} {given} for {taken}"] = self._swap, given, taken, count
        return moves

    def play(self, move):
        method, *arguments = move
        method(self.players[self.seat], *arguments)
        if method not in (self._sample, self._draw, self._wild):
            self._end_action()

    def _move_target(self, gem, step):
        moved = self.target[gem] + step
        self.target[gem] = min(max(moved, self.rules.min_price), self.rules.max_price)

    def _refill(self):
        for name, deck in self.decks.items():
            while deck and len(self.face_up[name]) < 3:
                self.face_up[name].append(deck.pop(0))

    def _sample(self, me, space):
        me.gold -= self.rules.sample_cost
        me.sampled.add(space)

    def _take_gold(self, me):
        me.gold += self.rules.gold_action

    def _trade(self, me, gem, count):
        me.gold -= count * self.current[gem]
        me.gems[gem] += count
        self._move_target(gem, 1 if count > 0 else -1)

    def _draw(self, me, name):
        self.drawn, self.decks[name] = self.decks[name][:2], self.decks[name][2:]

    def _keep(self, me, kept, old_first):
        returned = [item for item in [*self.drawn, me.held] if item and item is not kept]
        for item in reversed(returned) if old_first else returned:
            self.decks[item.deck].append(item)
            self.put_under_by[item] = self.seat
        me.held, self.drawn = kept, []
        self._refill()

    def _pay(self, me, cost):
        for gem, count in cost.items():
            me.gems[gem] -= count
            self._move_target(gem, count)

    def _buy_right(self, me, space):
        self._pay(me, me.cost(space, "right_discount"))
        me.rights[space] = self.spaces.pop(space)
        self.right_bought = True

    def _buy_item(self, me, item):
        self._pay(me, me.cost(item, "item_discount"))
        me.items.append(item)
        if item is me.held:
            me.held = None
        else:
            self.face_up[item.deck].remove(item)
            self._refill()

    def _take_trader(self, me, trader):
        me.trader = trader

    def _swap(self, me, given, taken, count):
        me.gems[given] -= count
        me.gems[taken] += count

    def _turn_order(self):
        return [(self.first + step) % len(self.players) for step in range(len(self.players))]

    def _begin_round(self):
        self.right_bought = False
        self.turns = self._turn_order() * self.rules.actions
        extras = [player.effect("extra_actions") for player in self.players]
        for extra in range(max(extras)):
            self.turns += [seat for seat in self._turn_order() if extras[seat] > extra]

    def _end_action(self):
        self.turns.pop(0)
        reached = any(player.score >= self.end_points for player in self.players)
        held = [player.held for player in self.players]
        sold_out = not any([self.spaces, *self.decks.values(), *self.face_up.values(), *held])
        ends = sold_out or (reached and (self.rules.ending == "immediately" or not self.turns))
        if ends or not self.turns:
            self.prices += [(self.rounds + 1, g, self.current[g], self.target[g]) for g in GEMS]
        if ends:
            self.rounds += 1
            self.end_reason = "end_points" if reached else "sold_out"
        elif not self.turns:
            self._mine()

    def _receive(self, seat, gem, count):
        count = min(count, self.supply(gem))
        self.players[seat].gems[gem] += count
        self.mined[seat][gem] += count

    def _mine(self):
        self.mined = [Counter() for _ in self.players]
        for seat in self._turn_order():
            player = self.players[seat]
            for gem in GEMS:
                count = sum(getattr(tile, f"yields_{gem}") for tile in player.rights.values())
                if count and self.rules.mining_yield == "stacked":
                    count = 2 * count - 1
                self._receive(seat, gem, count + player.effect("gem_income", gem))
            player.gold += player.effect("gold_income")
            wilds = sum(tile.yields_wild for tile in player.rights.values())
            self.wilds += [seat] * (wilds + player.effect("gem_income", "wild"))
        self._end_round_after_wilds()

    def _wild(self, me, gem):
        self._receive(self.wilds.pop(0), gem, 1)
        self._end_round_after_wilds()

    def _end_round_after_wilds(self):
        if self.wilds and any(self.supply(gem) for gem in GEMS):
            return
        self.wilds = []
        for payer in self._turn_order():
            for owner in (self.players[seat] for seat in self._turn_order() if seat != payer):
                due = sum(owner.effect("toll", gem) * n for gem, n in self.mined[payer].items())
                paid = min(due, self.players[payer].gold)
                self.players[payer].gold -= paid
                owner.gold += paid
        for gem in GEMS:
            self._move_target(gem, -sum(mined[gem] for mined in self.mined))
        self.current = dict(self.target)
        if self.right_bought:
            ring = [(self.gnome + step - 1) % 5 + 1 for step in range(1, 5)]
            filled = {space.district for space in self.spaces}
            self.gnome = next((district for district in ring if district in filled), self.gnome)
        self.first = (self.first + 1) % len(self.players)
        self.rounds += 1
        if self.rounds == 1:
            self._correct_market()
        if self.rounds == self.rules.max_rounds:
            self.end_reason = "max_rounds"
        else:
            self._begin_round()

    def _correct_market(self):
        dearest = max(self.current.values())
        for player in self.players:
            player.gold += dearest
        for gem in GEMS:
            if self.current[gem] == dearest:
                self._move_target(gem, -(sum(player.gems[gem] for player in self.players) // 4))
                self.current[gem] = self.target[gem]


@functools.cache
def _default_game():
    return cs.load("gnomes")


def play_random_game(players: int, seed: int) -> Twin:
    """One whole game of `random` bots on the default set, for the benchmark."""
    game, chance = _default_game(), random.Random(seed)
    twin = Twin(game.rules, players, random_deal(game.rules, game.cards, players, chance))
    while not twin.end_reason:
        twin.play(chance.choice(list(twin.moves().values())))
    return twin
