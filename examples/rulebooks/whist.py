"""Whist, for two teams of two and one deal. Partners sit opposite each other.

Everyone gets 13 cards. The last seat deals, and shows its last card, whose suit is trumps. The
first seat leads. Follow suit if you can. The highest trump takes the trick, or else the highest
card of the suit led, and its player leads the next. The team with more tricks wins.
"""

from codex_sim.rulebook import Game, Pile, Player


class Partner(Player):
    hand = Pile(seen_by="owner")
    played = Pile()


class Whist(Game):
    seats = 4
    player = Partner
    cards = "playing_cards.csv"
    trumps = None
    discards = Pile()

    def play(self):
        self.box.shuffle()
        for player in self.players:
            player.team = player.seat % 2
            self.box.deal(player.hand, 13)
        dealer = self.players[-1]
        turned = dealer.hand.top
        for player in dealer.rivals:
            turned.show_to(player)
        self.trumps = turned.suit
        leader = dealer.left
        while leader.hand:
            leader = self.trick(leader)
            leader.score += 1
            self.next_round()

    def trick(self, leader):
        """Play one trick, and return who took it."""
        lead = leader.choose("Lead a card", leader.hand)
        lead.move_to(leader.played)
        for player in leader.rivals:
            same_suit = [card for card in player.hand if card.suit == lead.suit]
            player.choose("Play a card", same_suit or player.hand).move_to(player.played)

        def strength(player):
            card = player.played.top
            return card.suit == self.trumps, card.suit == lead.suit, card.rank

        winner = max(self.players, key=strength)
        for player in self.players:
            player.played.move_all(self.discards)
        return winner
