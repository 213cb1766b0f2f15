"""A study's games once they are played. Its findings follow from these alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.studies.own_cards import keep_cards
from codex_sim.studies.trust import Doubt, doubt_of, withheld

Runs = Mapping[str, Run]  # by the name of each run's folder


@dataclass(frozen=True, kw_only=True)
class Played:
    game: Game
    settings: Mapping[str, Any]  # of the question, as `study.json` has them
    runs: Runs
    folder: Path | None
    threshold: float
    typed: Sequence[str]  # the words of its command; none if Python asked

    @property
    def first_run(self) -> Run:
        return next(iter(self.runs.values()))

    @property
    def player_counts(self) -> list[int]:
        return sorted({run.players for run in self.runs.values()})

    def run(self, players: int, name: str) -> Run:
        return self.runs[run_name(players, name)]

    def found(self, frame: pd.DataFrame, doubt: Doubt | None = None) -> dict[str, Any]:
        """The fields of a Study. With a doubt, its frame has no verdicts."""
        keep_cards(self.game, self.folder)
        frame = withheld(frame, doubt)
        frame.attrs["notice"] = self.game.notice
        own = {field.name: getattr(self, field.name) for field in fields(Played)}
        return own | {"frame": frame, "doubt": doubt}


@dataclass(frozen=True, kw_only=True)
class Study(Played):
    """With its findings, which are all that its report needs."""

    frame: pd.DataFrame
    doubt: Doubt | None  # why nothing in it is judged

    @property
    def deal_counts(self) -> set[int]:
        """How many deals its answer rests on."""
        return {self.first_run.games}

    def results(self) -> dict[str, object]:
        """What `--json` prints."""
        return {"estimates": self.frame}


def first_doubt(runs: Runs) -> Doubt | None:
    """For a study whose answer rests on all its runs.

    Of many versions of a game, only the first has its bot tested thoroughly.
    """
    versions = list(dict.fromkeys(run.game.version for run in runs.values()))
    for number, (name, run) in enumerate(runs.items()):
        is_first = run.game.version == versions[0]
        if doubt := doubt_of(run, is_thorough=is_first or len(versions) == 2):
            return replace(doubt, reason=f"{doubt.reason} (Run {name}.)") if number else doubt
    return None


def named(plans: list[Plan], name: str) -> dict[str, Plan]:
    """By the folders of their runs."""
    return {run_name(plan.players, name): plan for plan in plans}


def run_name(players: int, name: str) -> str:
    return f"{players}-players/{name}"
