"""Hearts, for four players and one deal. The lowest score wins.

Everyone gets 13 cards and passes three to the left, before seeing those that come from the right.
The 2 of clubs leads. Follow suit if you can; the highest card of the suit led takes the trick, and
its player leads the next. Nobody may throw points on the first trick, or lead a heart before one
has been played, unless they hold nothing else.

Each heart that you take costs 1 point, and the Queen of spades 13. Take them all and you have shot
the moon: you score nothing, and each rival scores 26.
"""

from codex_sim.rulebook import Game, Pile, Player, Rule


class Hand(Player):
    hand = Pile(seen_by="owner")
    passing = Pile(seen_by="owner")
    played = Pile()
    taken = Pile()


class Hearts(Game):
    seats = 4
    player = Hand
    cards = "playing_cards.csv"
    aim = "lowest"
    cards_passed = Rule(3, low=0, high=5)
    queen_points = Rule(13, low=0, high=26)
    hearts_broken = False

    def play(self):
        self.box.shuffle()
        for player in self.players:
            self.box.deal(player.hand, 13)
        self.pass_cards()
        leader = next(player for player in self.players if player.hand.find("2 of clubs"))
        for _ in range(13):
            leader = self.trick(leader)
            self.next_round()
        all_points = 13 + self.queen_points
        for shooter in self.players:
            if shooter.score == all_points:
                shooter.score = 0
                for rival in shooter.rivals:
                    rival.score = all_points
                self.end("shot the moon")

    def pass_cards(self):
        for player in self.players:
            for _ in range(self.cards_passed):
                player.choose("Pass a card to the left", player.hand).move_to(player.passing)
        for player in self.players:
            player.passing.move_all(player.left.hand)

    def trick(self, leader):
        """Play one trick, and return who took it."""
        lead = leader.choose("Lead a card", self.leads(leader))
        lead.move_to(leader.played)
        for player in leader.rivals:
            player.choose("Play a card", self.follows(player, lead.suit)).move_to(player.played)
        followers = [player for player in self.players if player.played.top.suit == lead.suit]
        winner = max(followers, key=lambda player: player.played.top.rank)
        for player in self.players:
            card = player.played.top
            self.hearts_broken |= card.suit == "hearts"
            winner.score += self.points(card)
            card.move_to(winner.taken)
        return winner

    def leads(self, player):
        if self.rounds == 0:
            return [player.hand.find("2 of clubs")]
        allowed = [card for card in player.hand if self.hearts_broken or card.suit != "hearts"]
        return allowed or player.hand

    def follows(self, player, suit):
        allowed = [card for card in player.hand if card.suit == suit]
        if not allowed and self.rounds == 0:
            allowed = [card for card in player.hand if not self.points(card)]
        return allowed or player.hand

    def points(self, card):
        if card.name == "Queen of spades":
            return self.queen_points
        return 1 if card.suit == "hearts" else 0
