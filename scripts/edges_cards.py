"""Writes the stand-in cards of `edges`: python scripts/edges_cards.py [FOLDER]

Every design comes in all four cyclic shifts of the symbols, so the set treats them alike.
"""

import csv
import sys
from itertools import product
from pathlib import Path

from codex_sim.engine.random import STREAM, below, restart
from codex_sim.engine.records import blank
from codex_sim.game_parts.files import data_folder
from codex_sim.games.edges.rules.cards import EDGES, SCOPES, SIDES, SYMBOLS

SEED = 1
SHIFTS = range(len(SYMBOLS))

# How many designs have these points and this many hidden symbols. Poor cards hide more.
DESIGNS = {
    (0, 0): 1,
    (0, 1): 1,
    (0, 2): 2,
    (0, 3): 1,
    (1, 0): 3,
    (1, 1): 3,
    (1, 2): 1,
    (2, 0): 4,
    (2, 1): 2,
    (3, 0): 2,
}


def shifted(symbols, shift):
    return [SYMBOLS[(symbol + shift) % len(SYMBOLS)] for symbol in symbols]


def tables():
    stream, used = blank(STREAM), []
    restart(stream, SEED)

    def symbols(count):
        return [int(below(stream, len(SYMBOLS))) for _ in range(count)]

    def new_edges():
        """Edges that no other design has in any shift."""
        while shifted(edges := symbols(len(EDGES)), 0) in used:
            pass
        used.extend(shifted(edges, shift) for shift in SHIFTS)
        return edges

    cards = []
    for (points, hidden), count in DESIGNS.items():
        for _ in range(count):
            edges, back = new_edges(), symbols(hidden)
            cards += [[*shifted(edges, s), points, "+".join(shifted(back, s))] for s in SHIFTS]

    # Six starters: one design in four shifts, and two cards that share the shifts of one side.
    front, back, shared = new_edges(), new_edges(), new_edges()
    starters = [(shifted(front, shift), shifted(back, shift)) for shift in SHIFTS]
    starters += [(shifted(shared, shift), shifted(shared, shift + 2)) for shift in (0, 1)]
    objectives = [(symbol, scope) for scope, symbol in product(SCOPES, SYMBOLS)]

    first_starter = len(cards) + 1
    first_objective = first_starter + len(starters)
    return {
        "cards": [
            ["id", *EDGES, "points", "hidden"],
            *([id, *card] for id, card in enumerate(cards, 1)),
        ],
        "starters": [
            ["id", "side", *EDGES],
            *(
                [id, side, *edges]
                for id, sides in enumerate(starters, first_starter)
                for side, edges in zip(SIDES, sides, strict=True)
            ),
        ],
        "objectives": [
            ["id", "symbol", "scope"],
            *([id, *objective] for id, objective in enumerate(objectives, first_objective)),
        ],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else data_folder("edges")
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables().items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
