"""The page of any run or study."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from codex_sim.batch.run import Run
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path
from codex_sim.reports.balance import balance_page
from codex_sim.reports.compare import compare_page
from codex_sim.reports.leave_out import leave_out_page
from codex_sim.reports.objectives import objectives_page
from codex_sim.reports.page import REPORT, Page
from codex_sim.reports.price import price_page
from codex_sim.reports.prices import prices_page
from codex_sim.reports.sweep import sweep_page
from codex_sim.reports.tournament import tournament_page
from codex_sim.reports.tune import tune_page
from codex_sim.studies.balance import Balance
from codex_sim.studies.choices.prices import Prices
from codex_sim.studies.opening import open_study
from codex_sim.studies.played import Study

_PAGES: dict[str, Callable[[Any], Page]] = {
    "compare": compare_page,
    "leave-out": leave_out_page,
    "objectives": objectives_page,
    "price": price_page,
    "sweep": sweep_page,
    "tournament": tournament_page,
    "tune": tune_page,
}


def report(folder: PathLike | Run, threshold: float | str | None = None) -> Path:
    """Write `report.html` into the folder of a run or a study, and return its path.

    `threshold` is the difference in win rate that matters: by default that of the study, or 2%.
    """
    given = folder.folder if isinstance(folder, Run) else folder
    if not isinstance(given, str | os.PathLike):
        raise InputError("A report needs a folder. Play the run or study with out=FOLDER.")
    place = as_path(given)
    return page_of(open_study(place, threshold)).write(place / REPORT)


def page_of(study: Balance | Study) -> Page:
    if isinstance(study, Balance):
        return balance_page(study)
    if isinstance(study, Prices):
        return prices_page(study)
    return _PAGES[study.settings["the study"]](study)
