"""The suite runs on every built-in game and on each game in `examples/`."""

import pytest

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.engine import registry
from tests.support import ROOT

for example in sorted(ROOT.glob("examples/game_*.py")):
    run_file(example)


@pytest.fixture(params=registry.names())
def game(request):
    return cs.load(request.param)
