"""Go Fish, for two to five players. The most books win.

Two or three players get seven cards each, and more get five. The rest are the pond. On your turn,
ask a rival for a rank that you hold. They hand over all that they have of it, and you ask again.
If they have none, you draw from the pond: if that is the rank that you asked for, show it and ask
again, and otherwise your turn ends.

Four of a rank are a book, which you lay down at once. If your hand is empty when you are to ask,
draw a card first. The game ends when all 13 books are down.
"""

from codex_sim.rulebook import Game, Pile, Player


class Angler(Player):
    hand = Pile(seen_by="owner")
    books = Pile()


class GoFish(Game):
    seats = range(2, 6)
    player = Angler
    cards = "go_fish.csv"
    pond = Pile(seen_by="nobody")

    def play(self):
        self.box.shuffle()
        self.box.move_all(self.pond)
        for player in self.players:
            self.pond.deal(player.hand, 7 if len(self.players) <= 3 else 5)
            self.lay_books(player)
        while self.pond or any(player.hand for player in self.players):
            for player in self.players:
                while self.ask(player):
                    pass
            self.next_round()

    def ask(self, player):
        """Ask once, and return whether the player may ask again."""
        if not player.hand:
            self.pond.deal(player.hand)
        rivals = [rival for rival in player.rivals if rival.hand]
        if not player.hand or not rivals:
            return self.fish(player, None)
        rival = player.choose("Ask whom?", rivals)
        rank = player.choose("Ask for which rank?", [card.name for card in player.hand.kinds])
        # To ask is to admit to one such card. Show the oldest, so that a second stays secret.
        self.show(next(card for card in player.hand if card.name == rank))
        catch = [card for card in rival.hand if card.name == rank]
        if not catch:
            return self.fish(player, rank)
        for card in catch:
            self.show(card)
            card.move_to(player.hand)
        self.lay_books(player)
        return True

    def fish(self, player, rank):
        if not self.pond:
            return False
        card = self.pond.top
        card.move_to(player.hand)
        lucky = card.name == rank
        if lucky:
            self.show(card)
        self.lay_books(player)
        return lucky

    def show(self, card):
        for player in self.players:
            card.show_to(player)

    def lay_books(self, player):
        for kind in player.hand.kinds:
            if player.hand.count(kind.name) == 4:
                for card in player.hand:
                    if card.name == kind.name:
                        card.move_to(player.books)
                player.score += 1
