"""The edge-matching Codex in slow, plain Python, written from the rules. It uses no kernel.

Cards are the rows of the CSV tables. An action is a tuple: ("side", side), ("play", id, x, y),
("market", slot) or ("deck",).
"""

import csv
import functools
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

# Each edge's direction, and the neighbour's edge that it touches.
EDGES = {
    "top": (0, 1, "bottom"),
    "right": (1, 0, "left"),
    "bottom": (0, -1, "top"),
    "left": (-1, 0, "right"),
}

DEFAULT_RULES = {
    "hand_size": 3,
    "hand_limit": None,
    "market_size": 3,
    "objectives": 3,
    "attach": "any",
    "matching": "all",
    "end_score": 20,
    "max_rounds": None,
    "first_points": 3,
    "second_points": 1,
    "hidden_scoring": "uncovered",
}


@dataclass
class Player:
    starter: dict  # side -> row
    hand: list
    board: dict = field(default_factory=dict)  # (x, y) -> row, in the order of play

    @property
    def points(self):
        return sum(int(card.get("points", 0)) for card in self.board.values())


def hidden_on(card):
    return len([symbol for symbol in card.get("hidden", "").split("+") if symbol])


def beside(x, y):
    return [(x + dx, y + dy) for dx, dy, _ in EDGES.values()]


def fits(board, card, x, y, rules):
    matches = {
        (x + dx, y + dy): card[edge] == board[x + dx, y + dy][facing]
        for edge, (dx, dy, facing) in EDGES.items()
        if (x + dx, y + dy) in board
    }
    if (x, y) in board or not matches:
        return False
    if rules["attach"] == "last" and not matches.get(list(board)[-1]):
        return False
    return all(matches.values()) if rules["matching"] == "all" else any(matches.values())


def cells_for(board, card, rules):
    near = sorted({cell for place in board for cell in beside(*place)})
    return [(x, y) for x, y in near if fits(board, card, x, y, rules)]


def count(board, objective):
    lines = Counter()
    for (x, y), card in board.items():
        line = {"column": x, "row": y, "table": 0}[objective["scope"]]
        lines[line] += [card[edge] for edge in EDGES].count(objective["symbol"])
    return max(lines.values(), default=0)


def awards(counts, rules):
    first = max(counts)
    second = max((c for c in counts if c < first), default=0) if counts.count(first) == 1 else 0
    points = {first: rules["first_points"], second: rules["second_points"], 0: 0}
    return [points.get(c, 0) for c in counts]


def hidden_points(board, rules):
    return sum(
        hidden_on(card)
        for place, card in board.items()
        if rules["hidden_scoring"] == "all" or not all(cell in board for cell in beside(*place))
    )


class Game:
    def __init__(self, rules, deck, starters, objectives):
        """The piles are in their shuffled order, with one starter for each player."""
        self.rules = rules = DEFAULT_RULES | rules
        self.deck = list(deck)
        self.objectives = objectives[: rules["objectives"]]
        self.market = [self.deck.pop(0) for _ in range(rules["market_size"])]
        self.players = [
            Player(starter, [self.deck.pop(0) for _ in range(rules["hand_size"])])
            for starter in starters
        ]
        self.rounds, self.end_reason = 0, None
        self._turns = self._course()
        self.seat = next(self._turns)

    def _course(self):
        seats = range(len(self.players))
        yield from seats
        while not self.end_reason:
            if not any(map(self.actions, seats)):
                self.end_reason = "stuck" if self.deck or self.market else "deck_empty"
                return
            for seat in seats:
                if self.actions(seat):
                    yield seat
            self.rounds += 1
            if any(player.points >= self.rules["end_score"] for player in self.players):
                self.end_reason = "end_score"
            elif self.rounds == self.rules["max_rounds"]:
                self.end_reason = "max_rounds"

    def actions(self, seat):
        player, limit = self.players[seat], self.rules["hand_limit"]
        if not player.board:
            return [("side", side) for side in player.starter]
        actions = [
            ("play", card["id"], x, y)
            for card in player.hand
            for x, y in cells_for(player.board, card, self.rules)
        ]
        if limit is None or len(player.hand) < limit:
            actions += [("market", slot) for slot in range(len(self.market))]
            actions += [("deck",)] if self.deck else []
        return actions

    def apply(self, action):
        player = self.players[self.seat]
        match action:
            case ("side", side):
                player.board[0, 0] = player.starter[side]
            case ("play", id, x, y):
                player.board[x, y] = next(card for card in player.hand if card["id"] == id)
                player.hand.remove(player.board[x, y])
            case ("deck",):
                player.hand.append(self.deck.pop(0))
            case ("market", slot):
                player.hand.append(self.market.pop(slot))
                if self.deck:
                    self.market.insert(slot, self.deck.pop(0))
        self.seat = next(self._turns, None)

    def results(self):
        """For each seat: its card points, each objective's points, and its hidden points."""
        by_objective = [
            awards([count(player.board, objective) for player in self.players], self.rules)
            for objective in self.objectives
        ]
        return [
            (
                p.points,
                [points[seat] for points in by_objective],
                hidden_points(p.board, self.rules),
            )
            for seat, p in enumerate(self.players)
        ]

    def wins(self):
        keys = [(cards + sum(goals) + hidden, hidden) for cards, goals, hidden in self.results()]
        return [(key == max(keys)) / keys.count(max(keys)) for key in keys]


def by_side(rows):
    """Each starter's id with its two rows."""
    starters = {}
    for row in rows:
        starters.setdefault(row["id"], {})[row["side"]] = row
    return starters


@functools.cache
def _table(name):
    path = Path(__file__).resolve().parents[3] / "data" / "edges" / f"{name}.csv"
    return list(csv.DictReader(path.read_text().splitlines()))


def play_random_game(players: int, seed: int) -> None:
    """One whole game between `random` bots on the default set."""
    chance = random.Random(seed)
    deck = chance.sample(_table("cards"), len(_table("cards")))
    starters = chance.sample(list(by_side(_table("starters")).values()), players)
    game = Game({}, deck, starters, chance.sample(_table("objectives"), 3))
    while game.seat is not None:
        game.apply(chance.choice(game.actions(game.seat)))
    game.wins()
