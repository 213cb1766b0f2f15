"""Codex in slow, plain Python, written from the rules and sharing no code with the kernels.

Cards are the rows of the CSV tables. An action is a tuple: ("side", side), ("keep", objective),
("place", hand index, face up, x, y), ("market", slot) or ("deck", deck).
"""

import csv
import functools
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

KINGDOMS = ("fungi", "plant", "animal", "insect")
OBJECTS = ("quill", "inkwell", "manuscript")
SYMBOLS = KINGDOMS + OBJECTS
DECKS = ("resource", "gold")
SIDES = ("corners", "centre")
CORNERS = {"nw": (-1, 1), "ne": (1, 1), "sw": (-1, -1), "se": (1, -1)}

DEFAULT_RULES = {
    "market_size": 2,
    "hand_resource": 2,
    "hand_gold": 1,
    "common_objectives": 2,
    "secret_choices": 2,
    "seat_known": False,
    "refill": "same_deck",
    "end_score": 20,
    "extra_rounds": 1,
    "max_rounds": 80,
    "score_cap": None,
    "tie_break": "objective_points",
}


@dataclass
class Face:
    corners: dict  # (dx, dy) -> a symbol, two joined by "+", "wild", "blank" or "none"
    centre: list = field(default_factory=list)
    colour: str | None = None
    points: int = 0
    per: str = "card"
    needs: Counter = field(default_factory=Counter)

    def symbols(self):
        return Counter(s for s in [*words_on(self.corners.values()), *self.centre] if s in SYMBOLS)


def words_on(corners):
    return [word for corner in corners for word in corner.split("+")]


@dataclass
class Objective:
    points: int
    cells: dict  # (x, y) -> kingdom, for a pattern
    symbols: Counter
    most: str | None = None  # the symbol of a majority

    @property
    def is_printed_kind(self):
        return not self.most and set(self.cells.values()) <= set(KINGDOMS)


class Cards:
    def __init__(self, cards, starters, objectives):
        self.deck, self.front, self.back, self.starters, self.objectives = {}, {}, {}, {}, {}
        for row in cards:
            card, kingdom = int(row["id"]), row["kingdom"]
            needs = +Counter({k: int(row[f"needs_{k}"]) for k in KINGDOMS})
            self.deck[card] = row["deck"]
            self.front[card] = Face(
                _corners(row), [], kingdom, int(row["points"]), row["points_per"], needs
            )
            self.back[card] = Face(dict.fromkeys(CORNERS.values(), "blank"), [kingdom], kingdom)
        for row in starters:
            centre = row["centre"].split("+") if row["centre"] else []
            self.starters.setdefault(int(row["id"]), {})[row["side"]] = Face(_corners(row), centre)
        for row in objectives:
            cells, symbols = {}, Counter()
            for word in row["needs"].split():
                name, _, place = word.partition("@")
                if place:
                    cells[tuple(map(int, place.split(":")))] = name
                else:
                    symbols[name] += 1
            most = row["needs"] if row["kind"] == "most" else None
            self.objectives[int(row["id"])] = Objective(int(row["points"]), cells, symbols, most)

    def face(self, card, up):
        return (self.front if up else self.back)[card]


def _corners(row):
    return {step: row[name] for name, step in CORNERS.items()}


def printed_tables():
    folder = Path(__file__).resolve().parents[3] / "data" / "codex"
    names = ("cards", "starters", "objectives")
    return {n: list(csv.DictReader((folder / f"{n}.csv").read_text().splitlines())) for n in names}


@functools.cache
def printed_cards():
    return Cards(**printed_tables())


def most_disjoint(matches):
    """The largest number of these sets that share no cell. The first is either taken or not."""

    @functools.cache
    def best(left):
        if not left:
            return 0
        first, *rest = left
        return max(best(tuple(rest)), 1 + best(tuple(m for m in rest if not m & first)))

    chained, apart = [], sorted(matches, key=sorted)
    while apart:  # neighbours are listed together, so that the same remainders come up again
        touching = (match for earlier in chained for match in apart if match & earlier)
        chained.append(next(touching, apart[0]))
        apart.remove(chained[-1])
    return best(tuple(chained))


class Board:
    def __init__(self, starter):
        self.faces = {(0, 0): starter}  # in the order laid

    def facing(self, x, y):
        """The corners that the neighbours point at a position."""
        return [
            self.faces[x + dx, y + dy].corners[-dx, -dy]
            for dx, dy in CORNERS.values()
            if (x + dx, y + dy) in self.faces
        ]

    def is_possible(self, x, y):
        return (x, y) not in self.faces and "none" not in self.facing(x, y)

    def open_positions(self):
        near = {(x + dx, y + dy) for x, y in self.faces for dx, dy in CORNERS.values()}
        return sorted(position for position in near if self.is_possible(*position))

    def visible(self):
        seen, earlier = Counter(), set()
        for (x, y), face in self.faces.items():
            seen.update(face.centre)
            for (dx, dy), corner in face.corners.items():
                if (x + dx, y + dy) not in self.faces or (x + dx, y + dy) in earlier:
                    seen.update(corner.split("+"))
            earlier.add((x, y))
        return seen

    def symbols(self):
        seen = self.visible()
        return Counter({symbol: seen[symbol] for symbol in SYMBOLS})

    def lacks(self, face):
        """How many symbols, beyond those that wilds stand in for."""
        seen = self.visible() if face.needs else Counter()
        return max((face.needs - seen).total() - seen["wild"], 0)

    def affords(self, face):
        return not self.lacks(face)

    def points(self, face, x, y):
        """What the face would score there."""
        if face.per == "card":
            return face.points
        if face.per == "corner":
            return face.points * len(self.facing(x, y))
        self.faces[x, y] = face
        match face.per.split():
            case ["adjacent", kingdom]:
                count = sum(self.colour(x + dx, y + dy) == kingdom for dx, dy in CORNERS.values())
            case [kingdom, "card"]:
                count = sum(each.colour == kingdom for each in self.faces.values())
            case ["function", "cards_in_row"]:
                count = sum(row == y for (_, row), each in self.faces.items() if each.colour)
            case [symbol]:
                count = self.symbols()[symbol]
        del self.faces[x, y]
        return face.points * count

    def place(self, face, x, y):
        points = self.points(face, x, y)
        self.faces[x, y] = face
        return points

    def colour(self, x, y):
        return self.faces[x, y].colour if (x, y) in self.faces else None

    def objective_points(self, objective, rivals=()):
        if objective.most:
            own, *others = (board.symbols()[objective.most] for board in (self, *rivals))
            return objective.points * (own >= max([1, *others]))
        if not objective.cells:
            visible = self.symbols()
            return objective.points * min(visible[s] // n for s, n in objective.symbols.items())
        (x0, y0), matches = next(iter(objective.cells)), []
        for x, y in self.faces:
            cells = {(x + cx - x0, y + cy - y0): k for (cx, cy), k in objective.cells.items()}
            found = [(wanted, self.colour(*cell)) for cell, wanted in cells.items()]
            fits = all(colour and wanted in (colour, "any", "same") for wanted, colour in found)
            if fits and len({colour for wanted, colour in found if wanted == "same"}) <= 1:
                matches.append(frozenset(cells))
        return objective.points * most_disjoint(matches)


@dataclass
class Player:
    starter: int
    side: str | None = None
    board: Board | None = None
    hand: list = field(default_factory=list)
    opening_hand: list = field(default_factory=list)
    offered: list = field(default_factory=list)
    secret: int | None = None
    laid: list = field(default_factory=list)  # (card, face up, x, y)
    points: int = 0


@dataclass
class Deal:
    """All that chance decides."""

    market: list  # the resource slots, then the gold ones
    decks: dict  # what is left after the market, top card first
    starters: list
    common: list
    offered: list


def shuffled_deal(cards, rules, players, chance):
    def shuffled(items):
        return iter(chance.sample(list(items), len(items)))

    def take(pile, count):
        return [next(pile) for _ in range(count)]

    resource, gold = (shuffled([c for c in cards.deck if cards.deck[c] == d]) for d in DECKS)
    objectives = shuffled(cards.objectives)
    market = take(resource, rules["market_size"]) + take(gold, rules["market_size"])
    return Deal(
        market,
        {"resource": list(resource), "gold": list(gold)},
        take(shuffled(cards.starters), players),
        take(objectives, rules["common_objectives"]),
        [take(objectives, rules["secret_choices"]) for _ in range(players)],
    )


class Game:
    """`seat` chooses among `legal`, and `apply` moves on. At the end, `seat` is -1."""

    def __init__(self, cards, rules, deal):
        self.cards, self.rules = cards, DEFAULT_RULES | rules
        self.market, self.decks = list(deal.market), {d: list(deal.decks[d]) for d in DECKS}
        self.players = [Player(starter) for starter in deal.starters]
        self.common, self.public = [], set()  # public: cards taken from the market
        self.rounds, self.last_round, self.end_reason = 0, None, None
        self._script = self._play(deal)
        self.seat, self.legal = next(self._script)

    def apply(self, action):
        assert action in self.legal, action
        self.seat, self.legal = self._script.send(action)

    def _play(self, deal):
        for seat, player in enumerate(self.players):
            _, player.side = yield seat, [("side", side) for side in SIDES]
            player.board = Board(self.cards.starters[player.starter][player.side])
        self.common = list(deal.common)
        for player, offered in zip(self.players, deal.offered, strict=True):
            for deck in DECKS:
                player.hand += [self.decks[deck].pop(0) for _ in range(self.rules[f"hand_{deck}"])]
            player.opening_hand, player.offered = list(player.hand), list(offered)
        for seat, player in enumerate(self.players):
            _, player.secret = yield seat, [("keep", objective) for objective in player.offered]
        self.end_reason = yield from self._rounds()
        yield -1, []

    def _rounds(self):
        reason = None
        while self.rounds != self.last_round:
            if self.rounds == self.rules["max_rounds"]:
                return "max_rounds"
            movers = 0
            for seat, player in enumerate(self.players):
                if player.hand and player.board.open_positions():
                    movers += 1
                    yield from self._turn(seat, player)
            if not movers:
                return "stuck"
            self.rounds += 1
            if reason is None:
                if any(player.points >= self.rules["end_score"] for player in self.players):
                    reason = "score"
                elif not any(self.decks.values()):
                    reason = "decks"
                if reason:
                    self.last_round = self.rounds + self.rules["extra_rounds"]
        return reason

    def _turn(self, seat, player):
        positions = player.board.open_positions()
        placings = [
            ("place", index, up, x, y)
            for index, card in enumerate(player.hand)
            for up in (False, True)
            if player.board.affords(self.cards.face(card, up))
            for x, y in positions
        ]
        _, index, up, x, y = yield seat, placings
        card = player.hand.pop(index)
        player.laid.append((card, up, x, y))
        player.points += player.board.place(self.cards.face(card, up), x, y)
        if self.rules["score_cap"] is not None:
            player.points = min(player.points, self.rules["score_cap"])

        sources = [("market", slot) for slot, card in enumerate(self.market) if card is not None]
        sources += [("deck", deck) for deck in DECKS if self.decks[deck]]
        if sources:
            kind, which = yield seat, sources
            player.hand.append(self._take(which) if kind == "market" else self.decks[which].pop(0))

    def _take(self, slot):
        card = self.market[slot]
        self.public.add(card)
        decks = DECKS if slot < self.rules["market_size"] else DECKS[::-1]
        decks = decks if self.rules["refill"] == "any_deck" else decks[:1]
        self.market[slot] = next((self.decks[d].pop(0) for d in decks if self.decks[d]), None)
        return card

    def goals(self, player):
        return [self.cards.objectives[objective] for objective in [*self.common, player.secret]]

    def objective_points(self, player):
        """Of the common objectives, and last of the secret one."""
        rivals = [other.board for other in self.players if other is not player]
        return [player.board.objective_points(goal, rivals) for goal in self.goals(player)]

    def planned_goals(self, player):
        """`steady` has no eye for the other kinds."""
        return [goal for goal in self.goals(player) if goal.is_printed_kind]

    def scores(self):
        over = self.seat == -1
        return [p.points + (sum(self.objective_points(p)) if over else 0) for p in self.players]

    def ranks(self):
        standings = []
        for player, score in zip(self.players, self.scores(), strict=True):
            points = self.objective_points(player)
            ties = {"objective_points": sum(points), "objectives_met": sum(map(bool, points))}
            standings.append((score, ties.get(self.rules["tie_break"], 0)))
        return [1 + sum(other > own for other in standings) for own in standings]

    def wins(self):
        ranks = self.ranks()
        return [(rank == 1) / ranks.count(1) for rank in ranks]

    def points_of(self, placing):
        player, (_, index, up, x, y) = self.players[self.seat], placing
        return player.board.points(self.cards.face(player.hand[index], up), x, y)


def greedy_choices(game):
    """The actions that `greedy` picks among, with equal odds."""
    if game.legal[0][0] != "place":
        return game.legal
    points = {placing: game.points_of(placing) for placing in game.legal}
    most = max(points.values())
    return [placing for placing in game.legal if points[placing] == most]


def _tie_order(swapped, first, second):
    def key(x, y):
        major, minor = (x - y, x + y) if swapped else (x + y, x - y)
        return first * major, second * minor

    return key


TIE_ORDERS = [_tie_order(s, f, g) for s in (False, True) for f in (1, -1) for g in (1, -1)]


def steady_choices(game):
    """What `steady` places or draws, under each of the eight tie orders."""
    player = game.players[game.seat]
    values = _symbol_values(game, player)
    if game.legal[0][0] != "place":
        best = max(game.legal, key=lambda source: _draw_value(game, player, values, source))
        return [best] * len(TIE_ORDERS)
    worth = {placing: _place_value(game, player, values, placing) for placing in game.legal}
    most = max(worth.values())
    tied = [placing for placing in game.legal if worth[placing] == most]
    return [min(tied, key=lambda p, key=key: (p[1], p[2], key(*p[3:]))) for key in TIE_ORDERS]


def _symbol_values(game, player):
    values = dict.fromkeys(KINGDOMS, 55) | dict.fromkeys(OBJECTS, 45)
    for goal in game.planned_goals(player):
        for symbol in goal.symbols:
            values[symbol] += 70 * goal.points // goal.symbols.total()
    visible = player.board.symbols()
    for card in player.hand:
        for kingdom in game.cards.front[card].needs - visible:
            values[kingdom] += 100
    return values


def _worth(symbols, values):
    return sum(values.get(symbol, 0) for symbol in symbols)


def _place_value(game, player, values, placing):
    _, index, up, x, y = placing
    face, covered = game.cards.face(player.hand[index], up), player.board.facing(x, y)
    return (
        100 * game.points_of(placing)
        + 25 * up
        + _worth(face.symbols().elements(), values)
        - _worth(words_on(covered), values)
        - 25 * len(covered)
        + sum(
            g.points * _progress(player.board, g, face.colour, x, y)
            for g in game.planned_goals(player)
        )
    )


def _progress(board, goal, colour, x, y):
    best = 0
    for (own_x, own_y), own in goal.cells.items():
        if own != colour:
            continue
        cells = {(x + cx - own_x, y + cy - own_y): k for (cx, cy), k in goal.cells.items()}
        lacking = [c for c, kingdom in cells.items() if c != (x, y) and board.colour(*c) != kingdom]
        if not lacking:
            best = 70
        elif len(lacking) == 1 and board.is_possible(*lacking[0]):
            best = max(best, 25)
    return best


def _draw_value(game, player, values, source):
    kind, which = source
    card = game.market[which] if kind == "market" else game.decks[which][0]
    face, visible = game.cards.front[card], player.board.symbols()
    liked = sum(list(goal.cells.values()).count(face.colour) for goal in game.planned_goals(player))
    value = 45 * liked + 60 * (game.cards.deck[card] == "gold")
    if kind == "deck":
        return value + {"resource": 50, "gold": 400}[which]
    times = {"card": 1, "corner": 2}.get(
        face.per, (visible + face.symbols())[face.per] if face.per in SYMBOLS else 1
    )
    value += 150 * face.points * times + 2 * _worth(face.symbols().elements(), values)
    return value - 400 * (face.needs - visible).total()


def play_random_game(players: int, seed: int) -> None:
    """One whole game of `random` bots with the printed cards, scored."""
    chance, cards = random.Random(seed), printed_cards()
    game = Game(cards, {}, shuffled_deal(cards, DEFAULT_RULES, players, chance))
    while game.legal:
        game.apply(chance.choice(game.legal))
    game.wins()
