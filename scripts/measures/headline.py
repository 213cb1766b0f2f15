"""Games a second on one core, beside the C baseline and the first release, without AVX-512."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from scripts.measures.releases import asked, unpacked
from scripts.measures.tools import ROOT, Result, baseline_rate, in_turn, pinned, ratio

_RELEASE = "3fe7650"
_C = "C"

# The game, its bots, the games of a round, the other side, the least ratio, and the aim.
_ROWS = [
    ("codex", "steady,steady", 2**19, _C, 2.5, 4),
    ("codex", "random,random", 2**19, _C, 1, 1.5),
    ("codex", "greedy,greedy", 2**19, _C, 1, 1.5),
    ("codex", "expert,expert", 2**13, _RELEASE, 1.5, 3),
    ("gnomes", "steady,steady", 2**17, _RELEASE, 2, 4),
    ("edges", "steady,steady", 2**17, _RELEASE, 1.5, 3),
    ("codex", "steady,steady,steady,steady", 2**18, _C, 2.5, None),
    ("codex", "expert,steady", 2**14, _C, 0.1, None),
    ("codex", "steady,steady", 2**18, _RELEASE, 0.98, None),
    ("codex", "random,random", 2**18, _RELEASE, 0.98, None),
]


def table() -> Iterator[Result]:
    with unpacked(_RELEASE) as source, pinned(1), asked(ROOT) as today, asked(source) as release:
        for game, line_up, games, other, least, aim in _ROWS:
            bots = line_up.split(",")
            theirs = partial(release, "rate", game, games, bots)
            if other == _C:  # which has no `expert`, and no start-up to spread over many games
                theirs = partial(
                    baseline_rate, 2**17, line_up.replace("expert", "steady").split(",")
                )
            rates = in_turn(partial(today, "rate", game, games, bots), theirs)
            row = ratio(f"{game} {line_up} over {other}", *rates, least, "games a second")
            yield replace(row, target=f"{row.target}, aim {aim}×") if aim else row
