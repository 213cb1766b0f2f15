"""The experiments on chosen cards: how long they take, and whether they are right."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

import codex_sim as cs
from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK
from codex_sim.learning import keeping, settling
from codex_sim.studies.choices.bench import STUDENTS, Bench, students_of
from codex_sim.studies.choices.cards import judge
from codex_sim.studies.price import pricing
from scripts.measures.learning import SEEDS
from scripts.measures.rulebooks import ABSENT, SHARED
from scripts.measures.tools import Result, pinned
from tests.known import stalls

_PLANTED = {"Smuggler": TOO_STRONG, "Statue": TOO_WEAK}
_ABOUT = 1.15  # times a target in minutes
_TRAININGS, _STUDIES_EACH, _SHORT_STAGE = 20, 3, 1.0


@contextmanager
def _from_nothing() -> Iterator[Path]:
    """A folder for the game, in which no bot is kept yet. The kernels stay compiled."""
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(keeping, "cache_folder", lambda: Path(folder)),
        pinned(2),
    ):
        yield Path(folder)


def _timed(measure: str, minutes: float, study: Callable[[], Any]) -> tuple[Any, Result]:
    started = time.perf_counter()
    found, taken = study(), (time.perf_counter() - started) / 60
    return found, Result(measure, f"{taken:.1f} min", f"about {minutes}", taken <= _ABOUT * minutes)


def _verdicts(measure: str, cards: pd.DataFrame, wanted: dict[str, str]) -> Result:
    found = dict(zip(cards["name"], cards["verdict"], strict=True))
    said = "; ".join(f"{name} {found[name]}" for name in found if found[name] != FAIR)
    target = "; ".join(f"{name} {verdict}" for name, verdict in wanted.items())
    return Result(measure, said or "all fair", target, wanted.items() <= found.items())


def wharf(seed: int) -> Iterator[Result]:
    """A designer's loop: ask, price, put the new costs into the spreadsheet, and ask again."""
    with _from_nothing() as folder:
        path, sheet = (shutil.copyfile(SHARED / n, folder / n) for n in ("wharf.py", "wharf.csv"))
        study, first = _timed("balance of a new file", 6, lambda: cs.balance(path, seed=seed))
        yield from (first, _verdicts("it finds", study.verdicts("cards"), _PLANTED))
        prices, result = _timed(
            "price after that", 10, lambda: pricing(path, seed=seed, out=folder / "price")
        )
        rows = prices.frame.query("metric == 'worth' and fair != now")
        said = ", ".join(f"{row.name} {row.now} → {row.fair}" for row in rows.itertuples())
        yield from (result, Result("it proposes", said))
        shutil.copyfile(prices.written, sheet)
        study, again = _timed("balance after the edit", 2, lambda: cs.balance(path, seed=seed + 9))
        fair = dict.fromkeys(_PLANTED, FAIR)
        yield from (again, _verdicts("it then finds", study.verdicts("cards"), fair))


def times(seeds: tuple[int, ...] = SEEDS) -> Iterator[Result]:
    if not SHARED.is_dir():
        yield ABSENT
        return
    for seed in seeds:
        for found in wharf(seed):
            yield replace(found, measure=f"wharf, seed {seed}: {found.measure}")


def known_answers() -> Iterator[Result]:
    """A fair market whose worths can be worked out. It is simple, so training is cut short."""
    held, findings = list[bool](), list[bool]()
    for training in range(_TRAININGS):
        with _from_nothing() as folder, mock.patch.object(settling, "FIRST_SECONDS", _SHORT_STAGE):
            game = cs.load(stalls.write(folder, stalls.FAIR))
            start = keeping.master_of(game).file
            for seed in range(training * _STUDIES_EACH, (training + 1) * _STUDIES_EACH):
                bots = students_of(game, 2, start, seed, STUDENTS, False, 2)
                judged, pairs = judge(Bench(game, 2, bots, seed, 2))
                findings.append(bool(pairs) or any(each.verdict != FAIR for each in judged))
                for each in judged:
                    truth = stalls.worth(stalls.FAIR, each.card.name)
                    held.append(each.worth.low <= truth <= each.worth.high)
    share, measure = (
        np.mean(held),
        f"Of {len(held)} intervals of a worth, those that hold the truth",
    )
    yield Result(measure, f"{share:.1%}", "93 to 97%", 0.93 <= share <= 0.97)
    measure = f"Of {len(findings)} studies of a fair game, those with a finding"
    yield Result(measure, str(sum(findings)), "1 in 20", np.mean(findings) <= 0.05)
