"""What a study found in further games that it does not store, so that a report need play none."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from codex_sim.batch.run import Run
from codex_sim.files import read_json, write_json

NAME = "notes.json"  # in the folder of the run that they are about


def noted(run: Run, name: str, find: Callable[[], Any], is_new: bool = False) -> Any:
    """The note of this name; or else what `find` gives, which is plain data, and a study keeps."""
    if is_new or name not in _notes(run):
        run.notes[name] = find()
        if run.folder and run.keeps_notes:
            write_json(run.folder / NAME, {"games": run.games, "notes": _notes(run)})
    return _notes(run)[name]


def note_of(run: Run, name: str) -> Any:
    """None if there is none."""
    return _notes(run).get(name)


def _notes(run: Run) -> dict[str, Any]:
    if run.folder and (run.folder / NAME).exists():
        with read_json(run.folder / NAME, "a study's notes") as stored:
            if stored["games"] == run.games:
                return dict(stored["notes"]) | run.notes
    return run.notes


def as_note(frame: pd.DataFrame) -> dict[str, list[Any]]:
    """`pd.DataFrame` takes it back."""
    return {str(name): column.tolist() for name, column in frame.items()}
