"""Kalah, the mancala game for two. The fuller store wins.

Each player has six pits of four seeds, and a store. Empty one of your pits and sow its seeds one
by one: along your pits, into your store, along your rival's pits, and round again. If the last seed
falls in your store, move again. If it falls in an empty pit of yours and the pit opposite has
seeds, it goes to your store with all of those.

When either side is empty, each player stores the seeds left on their own side.
"""

from codex_sim.rulebook import Game, Player, Rule

PITS = 6


class Sower(Player):
    pits = [0] * PITS


class Kalah(Game):
    seats = 2
    player = Sower
    seeds = Rule(4, low=1, high=6)

    def play(self):
        for player in self.players:
            player.pits = [self.seeds] * PITS
        player = self.players[0]
        while all(any(side.pits) for side in self.players):
            pit = player.choose("Sow which pit?", [i for i, n in enumerate(player.pits) if n])
            if not self.sow(player, pit):
                player = player.left
                if player.seat == 0:
                    self.next_round()
        for player in self.players:
            player.score += sum(player.pits)
            player.pits = [0] * PITS

    def sow(self, player, place):
        """Sow from a pit, and return whether the last seed fell in the store."""
        rival = player.left
        seeds, player.pits[place] = player.pits[place], 0
        for _ in range(seeds):
            place = (place + 1) % (2 * PITS + 1)
            if place < PITS:
                player.pits[place] += 1
            elif place == PITS:
                player.score += 1
            else:
                rival.pits[place - PITS - 1] += 1
        opposite = PITS - 1 - place
        if place < PITS and player.pits[place] == 1 and rival.pits[opposite]:
            player.score += 1 + rival.pits[opposite]
            player.pits[place] = rival.pits[opposite] = 0
        return place == PITS
