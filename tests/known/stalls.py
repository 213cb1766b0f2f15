"""A market whose every figure is known: roll a die, and take one card that costs no more.

More points are always better and nothing else passes between the players, so the best play takes
the most points that it can, and each chance of winning is a sum over the dice.
"""

from functools import reduce

import numpy as np

ROUNDS, SIDES = 8, 6
FAIR = {
    "Pin": (1, 1),
    "Cup": (2, 2),
    "Hat": (3, 3),
    "Rug": (4, 4),
    "Bed": (5, 5),
    "Yacht": (6, 6),
}  # the cost and points of each

RULES = f"""from codex_sim.rulebook import Game, Pile, Player


class Shopper(Player):
    bag = Pile()


class Stalls(Game):
    seats = 2
    player = Shopper
    cards = "stalls.csv"
    market = Pile()

    def play(self):
        self.box.move_all(self.market)
        for _ in range({ROUNDS}):
            for player in self.players:
                coins = self.roll({SIDES})
                cards = [card for card in self.market.kinds if card.cost <= coins]
                if card := player.choose("Take", cards, may_pass=True):
                    card.move_to(player.bag)
                    player.score += card.points
            self.next_round()
        # MORE
"""


def write(folder, cards, more="pass"):
    """`more` is one further statement at the end of the game."""
    rows = (f"{name},{2 * ROUNDS},{cost},{points}\n" for name, (cost, points) in cards.items())
    (folder / "stalls.csv").write_text("Name,Count,Cost,Points\n" + "".join(rows), "utf-8")
    (folder / "stalls.py").write_text(RULES.replace("# MORE", more), "utf-8")
    return folder / "stalls.py"


def scores(cards):
    """The chance of each final score."""
    best = [max([0, *(p for c, p in cards if c <= coins)]) for coins in range(1, SIDES + 1)]
    return reduce(np.convolve, [np.bincount(best) / SIDES] * ROUNDS)


def worth(cards, *barred):
    """The share of games that a player loses who does without these."""
    own = scores([card for name, card in cards.items() if name not in barred])
    other = scores(list(cards.values()))
    ahead = np.sign(np.subtract.outer(np.arange(len(own)), np.arange(len(other))))
    return -(own @ ahead @ other) / 2
