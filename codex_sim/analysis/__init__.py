"""Runs in, estimates out.

Each function returns a tidy frame: its keys, then `metric, estimate, low, high, n`. The interval
is a 95% one, and it and `n` count games, not rows.
"""

import pandas as pd

from codex_sim.analysis.drama import DRAMA, LEADERS, measure_drama
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.own import estimate
from codex_sim.analysis.topics import topic_named
from codex_sim.analysis.verdicts import judge
from codex_sim.batch.run import Run

__all__ = [
    "cards",
    "end_reasons",
    "estimate",
    "judge",
    "length",
    "objectives",
    "overall",
    "scores",
    "seats",
    "sides",
    "starters",
    "topic",
]


def topic(run: Run, name: str) -> pd.DataFrame:
    """Any section of a game's balance report, by name: "seats", "drama" and so on."""
    if name in (DRAMA.name, LEADERS):
        return measure_drama(run)[name]
    return measure_topics(run, [topic_named(run, name)])[name]


def seats(run: Run) -> pd.DataFrame:
    """Each seat's `win` and `score`."""
    return topic(run, "seats")


def objectives(run: Run) -> pd.DataFrame:
    """Each objective's strength: `win_offered`, `win_kept`, `pick_rate` and more."""
    return topic(run, "objectives")


def cards(run: Run) -> pd.DataFrame:
    """Each card's strength. A run with recorded moves gives more metrics."""
    return topic(run, "cards")


def starters(run: Run) -> pd.DataFrame:
    """Each starter's `win` and `score`."""
    return topic(run, "starters")


def sides(run: Run) -> pd.DataFrame:
    """The same for each side of each starter, and its `pick_rate`."""
    return topic(run, "sides")


def overall(run: Run) -> pd.DataFrame:
    """The mean `rounds`, `score`, `winning_score` and `margin`, and the rate of `shared_win`."""
    return topic(run, "overall")


def length(run: Run) -> pd.DataFrame:
    """The `share` of games that last each number of rounds."""
    return topic(run, "length")


def scores(run: Run) -> pd.DataFrame:
    """The `share` of players who end on each score."""
    return topic(run, "scores")


def end_reasons(run: Run) -> pd.DataFrame:
    """The `share` of games that end for each reason."""
    return topic(run, "end_reasons")
