"""The suite runs on every built-in game and on each game in `examples/`."""

import pytest

import codex_sim as cs
from codex_sim import games
from codex_sim.batch.own_bots import run_file
from tests.support import ROOT

for example in sorted(ROOT.glob("examples/game_*.py")):
    run_file(example)


@pytest.fixture(params=games.names())
def game(request):
    return cs.load(request.param)
