"""Seven games, against the means of a runner that shares no code with ours."""

import json

import pytest

import codex_sim as cs
from codex_sim.rulebook.twin import Twin
from tests.support import ROOT, shared

GAMES = 4000


@pytest.mark.parametrize("line", range(12))
def test_the_means_of_random_play_agree(line):
    known = json.loads(shared("rulebooks/means.jsonl").read_text().splitlines()[line])
    loaded = cs.load(shared(f"rulebooks/{known['game']}.py"))
    run = cs.simulate(loaded, GAMES, "random", players=known["players"])
    found = run.table("players").query("seat == 0").merge(run.table("games"), on="game")
    for name in ("win", "score", "rounds", "decisions"):
        mean, error = known[name]
        assert abs(found[name].mean() - mean) <= 4 * (error**2 + found[name].sem() ** 2) ** 0.5
    Twin(loaded, known["players"], line).play_beside_the_machine()


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples/rulebooks").glob("*.py")), ids=lambda p: p.stem
)
def test_an_example_plays_alike_in_python(path):
    loaded = cs.load(path)
    for players in loaded.spec.players:
        assert Twin(loaded, players, players).play_beside_the_machine().is_over
