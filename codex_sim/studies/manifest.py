"""`study.json`, which says what a study's folder holds, so that two studies are never mixed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codex_sim.batch import older_files, store
from codex_sim.batch.plan import Plan
from codex_sim.batch.playing import stored_plan
from codex_sim.batch.run import Run, open_run
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, read_json

NAME = "study.json"
FURTHER_RUNS = "also"  # in the folder of a study that is a run itself


def holds_results(folder: Path) -> bool:
    return any(file.name not in (NAME, store.MANIFEST) for file in folder.rglob("[!.]*.*"))


def entries(folder: Path) -> dict[str, Any]:
    """Those of the folder's manifest; none if it has none. Another program's file is refused."""
    if not (folder / NAME).is_file():
        return {}
    with read_json(folder / NAME, "a study's") as stored:
        found = older_files.study_entries(folder, stored) | {"settings": dict(stored["settings"])}
    return {name: value for name, value in found.items() if name not in ("format", "written_by")}


def first_plan(folder: Path, like: Game) -> Plan | None:
    """That of the games which the folder's study began with; None if it holds no result."""
    stored = entries(folder)
    if (folder / store.MANIFEST).exists() or not stored or not holds_results(folder):
        return stored_plan(folder, like)
    with read_json(folder / NAME, "a study's"):
        return Plan.from_json(stored["base"], like)


def checked(folder: Path, base: Plan, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The folder's manifest, if it is this study's. One that holds no result binds nothing."""
    stored = entries(folder)
    if not stored or not holds_results(folder):
        return {"settings": settings, "base": base.to_json(), "runs": []}
    old = stored["settings"]
    differences = [
        f"{name}: {_shown(old.get(name))} there, {_shown(value)} here"
        for name, value in json.loads(json.dumps(settings)).items()
        if old.get(name) != value
    ]
    if old.get("the study") != settings["the study"]:
        del differences[1:]
    elif not (folder / store.MANIFEST).exists():  # else the run itself is checked
        differences += base.differences(first_plan(folder, base.game) or base)
    if differences:
        raise InputError(
            f"{folder} holds another study: {'; '.join(differences)}. Choose another folder."
        )
    return stored | {"settings": settings, "runs": []}


def further_runs(folder: Path) -> list[Path]:
    """Those of the latest command, beside the run in the folder itself."""
    stored = entries(folder)
    names = stored["runs"] if stored else older_files.further_runs(folder)
    return [folder / name for name in names if name]


def open_single_run(folder: PathLike) -> Run:
    """As `open_run`, but someone who names a study's folder is told what to do."""
    folder = as_path(folder)
    if (folder / NAME).is_file() and not (folder / store.MANIFEST).exists():
        inside = min(folder.rglob(store.MANIFEST), default=None)
        raise InputError(
            f"{folder} is a study, not a run."
            + (f" Name one of its runs, such as {inside.parent}." if inside else "")
        )
    return open_run(folder)


def _shown(value: Any) -> str:
    return "not given" if value is None else value if isinstance(value, str) else json.dumps(value)
