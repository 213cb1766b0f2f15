"""A released bot plays the same games from a seed in every later release.

`frozen-games.json` holds a hash of the tables of each case. A new bot adds its own with
`python -m tests.test_frozen_games GAME BOT`. No hash is ever changed: when `master` gets better
weights, its line names the file that keeps the earlier ones.
"""

import hashlib
import json
import re
import sys

import pytest

import codex_sim as cs
from tests.support import ROOT, SAMPLES

FILE = SAMPLES / "frozen-games.json"
RECORD = {
    "codex": "moves,boards",
    "edges": "moves,boards",
    "gnomes": "moves,prices,purchases,finds",
}
RULES = {
    "codex": {
        "standard": {},
        "long": {"end_score": 60, "hand_gold": 3, "market_size": 4, "refill": "any_deck"},
        "goals": {"common_objectives": 6, "forced_objective": 91, "score_cap": 22},
    },
    "edges": {
        "standard": {},
        "literal": {"preset": "literal", "hand_limit": 4},
        "long": {"end_score": 200, "objectives": 8, "hidden_scoring": "all"},
    },
    "gnomes": {
        "standard": {},
        "scarce": {"gem_supply": 6, "mining_yield": "stacked", "ending": "round"},
    },
}


def digests(game, bot):
    found = {}
    for name, rules in RULES[game].items():
        for players in (2, 3, 4):
            count = 2 if bot.startswith("search") else 150
            run = cs.simulate(
                game, count, bot, players=players, seed=11, rules=rules, record=RECORD[game]
            )
            text = "".join(run.table(table).to_csv(lineterminator="\n") for table in run.tables)
            text = re.sub(r"master:weights=\S+?\.json", "master", text)  # as it was called then
            found[f"{name}, {players} players"] = hashlib.sha256(text.encode()).hexdigest()[:16]
    return found


@pytest.mark.parametrize("case", json.loads(FILE.read_text()))
def test_the_tables_are_those_of_the_release(case, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert digests(*case.split()) == json.loads(FILE.read_text())[case]


if __name__ == "__main__":
    cases = {" ".join(sys.argv[1:]): digests(*sys.argv[1:])} | json.loads(FILE.read_text())
    lines = (f" {json.dumps(case)}: {json.dumps(cases[case])}" for case in sorted(cases))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
