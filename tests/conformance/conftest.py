"""The suite runs on every built-in game and one plugin. All of `examples/` get the checks."""

import pytest

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.engine import registry
from tests.support import ROOT

for example in sorted(ROOT.glob("examples/game_*.py")):
    run_file(example)


@pytest.fixture(params=[*registry.BUILT_IN, "tricks"])
def game(request):
    return cs.load(request.param)


@pytest.fixture(params=registry.names())
def any_game(request):
    return cs.load(request.param)
