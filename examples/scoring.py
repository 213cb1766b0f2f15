"""Ways of scoring for examples/expansion:

codex-sim --plugin examples/scoring.py balance codex --add-cards examples/expansion
"""

from codex_sim.games import codex


@codex.scoring
def cards_in_row(view):
    """The cards at the same height as the one just laid, that one included."""
    count = 0
    for card in range(view.own.cards):
        count += view.own.y[card] == view.y
    return count
