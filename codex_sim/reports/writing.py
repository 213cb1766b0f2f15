"""The page of any run or study."""

import os
from importlib import import_module
from pathlib import Path

from codex_sim.batch.run import Run
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path
from codex_sim.reports.page import REPORT, Page
from codex_sim.studies.balance import Balance
from codex_sim.studies.opening import open_study
from codex_sim.studies.played import Study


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
    """Each study's page is in the module of its name, which is imported only when needed."""
    name = "balance" if isinstance(study, Balance) else study.settings["the study"]
    name = name.replace("-", "_")
    page: Page = getattr(import_module(f"codex_sim.reports.{name}"), f"{name}_page")(study)
    return page
