"""`study.json`, which says what a study's folder holds, so that two studies are never mixed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codex_sim import __version__
from codex_sim.batch import store
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run, open_run
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, write_files

FORMAT = 1
NAME = "study.json"


def keep(folder: Path, study: str, base: Plan, settings: Mapping[str, Any]) -> None:
    """Write it, or check that it is this study's."""
    path = folder / NAME
    settings = json.loads(json.dumps({"the study": study, **settings}))
    if not path.exists():
        write_json(path, {"settings": settings, "base": base.to_json()})
        return
    stored = read_json(path, settings=dict, base=Plan.from_json)
    differences = [
        f"{name}: {_shown(stored['settings'].get(name))} there, {_shown(value)} here"
        for name, value in settings.items()
        if stored["settings"].get(name) != value
    ]
    if stored["settings"].get("the study") != study:
        _refuse(folder, differences[:1])
    _refuse(folder, [*differences, *base.differences(stored["base"])])


def check_run(folder: Path, plan: Plan) -> None:
    """Refuse a run of other settings before any of its fellows is played or extended."""
    if (folder / store.MANIFEST).exists():
        _refuse(folder, list(plan.differences(store.read_manifest(folder)[0])))


def open_single_run(folder: PathLike) -> Run:
    """As `open_run`, but someone who names a study's folder is told what to do."""
    folder = as_path(folder)
    if (folder / NAME).is_file():
        inside = min(folder.rglob(store.MANIFEST), default=None)
        raise InputError(
            f"{folder} is a study, not a run. Repeat the study's command to write its report"
            + (f", or name one of its runs, such as {inside.parent}." if inside else ".")
        )
    return open_run(folder)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    head = {"format": FORMAT, "written_by": __version__}
    lines = (f" {json.dumps(name)}: {json.dumps(v)}" for name, v in {**head, **content}.items())
    write_files({path: ("{\n" + ",\n".join(lines) + "\n}\n").encode()}, replace=True)


def read_json(path: Path, **readers: Any) -> dict[str, Any]:
    """The named entries of a file, each passed through its reader."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"{path} has format {stored['format']}, from codex-sim {stored.get('written_by')}. "
                f"This version reads format {FORMAT}: upgrade it."
            )
        return {name: read(stored[name]) for name, read in readers.items()}
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not a study's: {error!r}") from None


def _refuse(folder: Path, differences: list[str]) -> None:
    if differences:
        raise InputError(
            f"{folder} holds another study: {'; '.join(differences)}. Choose another folder."
        )


def _shown(value: Any) -> str:
    return "not given" if value is None else value if isinstance(value, str) else json.dumps(value)
