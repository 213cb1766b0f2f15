from codex_sim.rulebook import Game, Pile, Player


class Shopper(Player):
    bag = Pile()


class Stalls(Game):
    seats = 2
    player = Shopper
    cards = "stalls.csv"
    market = Pile()

    def play(self):
        self.box.move_all(self.market)
        for _ in range(8):
            for player in self.players:
                coins = self.roll(6)
                cards = [card for card in self.market.kinds if card.cost <= coins]
                if card := player.choose("Take", cards, may_pass=True):
                    card.move_to(player.bag)
                    player.score += card.points
            self.next_round()
        pass
