import pytest

import codex_sim as cs
from codex_sim.engine.cards import CardSet


@pytest.fixture(scope="session")
def few():
    """Codex with six objectives, which keeps the experiments short."""
    game = cs.load("codex")
    kept = tuple(row for row in game.cards["objectives"] if row.id in (87, 91, 95, 96, 99, 100))
    return cs.load(game, cards=CardSet({**game.cards.tables, "objectives": kept}))
