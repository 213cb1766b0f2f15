"""Bazaar. On your turn, take your income and buy one card from the market, or pass.

Cards score points, and some raise your income. After the last round, the most points win.
"""

from codex_sim.rulebook import Game, Pile, Player, Rule


class Trader(Player):
    stall = Pile()
    coins = 0


class Bazaar(Game):
    seats = range(2, 5)
    player = Trader
    cards = "bazaar.csv"
    last_round = Rule(8, low=3, high=12)
    head_start = Rule(0, low=0, high=4)  # more coins for each later seat
    market = Pile()

    def play(self):
        self.box.shuffle()
        for player in self.players:
            player.coins = self.head_start * player.seat
        for _ in range(self.last_round):
            for player in self.players:
                self.turn(player)
            self.next_round()

    def turn(self, player):
        self.box.deal(self.market, 4 - len(self.market))
        player.coins += 2 + sum(card.income for card in player.stall)
        affordable = [card for card in self.market if card.cost <= player.coins]
        if card := player.choose("Buy a card", affordable, may_pass=True):
            card.move_to(player.stall)
            player.coins -= card.cost
            player.score += card.points
