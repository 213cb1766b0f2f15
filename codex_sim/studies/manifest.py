"""`study.json`, which says what a study's folder holds, so that two studies are never mixed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codex_sim.batch import store
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run, open_run
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, read_json

NAME = "study.json"
FURTHER_RUNS = "also"  # in the folder of a study that is a run itself


def holds_results(folder: Path) -> bool:
    return any(file.name not in (NAME, store.MANIFEST) for file in folder.rglob("[!.]*.*"))


def checked(folder: Path, study: str, base: Plan, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The folder's manifest, if it is this study's. One that holds no result binds nothing."""
    path, settings = folder / NAME, json.loads(json.dumps({"the study": study, **settings}))
    fresh = {"settings": settings, "base": base.to_json(), "runs": []}
    if not path.exists():
        return fresh
    with read_json(path, "a study's") as stored:  # which refuses another program's file
        old, old_base = dict(stored["settings"]), stored["base"]
        if not holds_results(folder):
            return fresh
        old_base = Plan.from_json(old_base, base.game)
    differences = [
        f"{name}: {_shown(old.get(name))} there, {_shown(value)} here"
        for name, value in settings.items()
        if old.get(name) != value
    ]
    is_alike = old.get("the study") == study
    if differences := [*differences, *base.differences(old_base)] if is_alike else differences[:1]:
        raise InputError(
            f"{folder} holds another study: {'; '.join(differences)}. Choose another folder."
        )
    kept = {name: value for name, value in stored.items() if name not in ("format", "written_by")}
    return kept | {"settings": settings, "runs": []}


def stored_bots(folder: Path, study: str) -> list[str]:
    """The kinds of those that played the folder's first run; none if it has no games."""
    path = folder / (store.MANIFEST if study == "balance" else NAME)
    if not path.is_file() or not holds_results(folder):
        return []
    with read_json(path, "a study's") as stored:
        return [bot["kind"] for bot in stored.get("base", stored)["bots"]]


def further_runs(folder: Path) -> list[Path]:
    """Those of the latest command, beside the run in the folder itself."""
    for home, name in ((folder, NAME), (folder / FURTHER_RUNS, "runs.json")):  # the second is older
        if (home / name).exists():
            with read_json(home / name, "a study's") as stored:
                return [home / run for run in stored["runs"] if run]
    return [path.parent for path in sorted(folder.glob(f"{FURTHER_RUNS}/*/{store.MANIFEST}"))]


def open_single_run(folder: PathLike) -> Run:
    """As `open_run`, but someone who names a study's folder is told what to do."""
    folder = as_path(folder)
    if (folder / NAME).is_file() and not (folder / store.MANIFEST).exists():
        inside = min(folder.rglob(store.MANIFEST), default=None)
        raise InputError(
            f"{folder} is a study, not a run. Repeat the study's command to write its report"
            + (f", or name one of its runs, such as {inside.parent}." if inside else ".")
        )
    return open_run(folder)


def _shown(value: Any) -> str:
    return "not given" if value is None else value if isinstance(value, str) else json.dumps(value)
