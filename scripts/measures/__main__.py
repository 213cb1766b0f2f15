"""Runs the parts of the benchmark, and prints each as a Markdown table."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

from codex_sim.errors import unknown
from scripts.measures import (
    answers,
    choices,
    headline,
    learning,
    resources,
    rulebooks,
    speed,
    strength,
)
from scripts.measures.tools import Result

PARTS: dict[str, Callable[[], Iterator[Result]]] = {
    "answers": answers.speed,
    "answers-price": answers.price,
    "answers-strength": answers.strength,
    "speed": headline.table,
    "games": speed.other_games,
    "workers": speed.workers,
    "memory": resources.memory,
    "startup": resources.startup,
    "strength": strength.fast_bots,
    "search": strength.search,
    "master": strength.master,
    "master-search": strength.master_search,
    "environments": speed.environments,
    "rulebooks": rulebooks.speed,
}
ON_REQUEST = {
    "scale": resources.scale,
    "cluster": resources.cluster,
    "choices": choices.times,
    "choices-known": choices.known_answers,
    "learning": learning.table,
    "learning-solved": partial(learning.over_seeds, learning.solved_games),
    "learning-ladders": partial(learning.over_seeds, learning.ladders),
    "learning-wharf": partial(learning.over_seeds, learning.wharf, learning.edited_wharf),
    "learning-kernels": partial(learning.over_seeds, learning.kernel_examples),
}

missed = 0
for name in sys.argv[1:] or PARTS:
    if not (part := (PARTS | ON_REQUEST).get(name)):
        sys.exit(str(unknown("part", name, PARTS | ON_REQUEST)))
    print(f"\n## {name}\n\n| Measure | Result | Target | |\n|---|---|---|---|", flush=True)
    for row in part():
        verdict = "" if row.met is None else "met" if row.met else "MISSED"
        missed += verdict == "MISSED"
        print(f"| {row.measure} | {row.result} | {row.target} | {verdict} |", flush=True)
sys.exit(f"\n{missed} targets missed." if missed else 0)
