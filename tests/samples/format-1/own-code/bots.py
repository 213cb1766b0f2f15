"""Two bots of your own: codex-sim tournament codex --bots greedy,examples/bots.py:collector"""


class FaceUp:
    """For any game. `view` is plain data, and an action prints as what it means."""

    def choose(self, view, actions, rng):
        liked = [action for action in actions if "face up" in str(action)] or actions
        return liked[rng.integers(len(liked))]


def collector(move):
    """For Codex, compiled by Numba. The placing or draw with the highest score is taken."""
    score = 3.0 * move.points + 2 * move.pattern_points
    for symbol in range(len(move.symbols)):
        worth = 1 + move.wanted[symbol] + 2 * (move.symbols[symbol] < move.hand_needs[symbol])
        score += worth * (move.gains[symbol] - move.covers[symbol])
        score -= 6 * max(move.needs[symbol] - move.symbols[symbol], 0)
    return score
