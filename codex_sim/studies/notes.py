"""What a study found in further games that it does not store, so that a report need play none."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from codex_sim.batch.run import Run
from codex_sim.files import read_json, write_json

NAME = "notes.json"  # in the folder of the run that they are about


def noted(run: Run, name: str, find: Callable[[], Any], is_new: bool = False) -> Any:
    """The note of this name; or else what `find` gives, which is plain data, and a study keeps."""
    notes: dict[str, Any] = {}
    if run.folder and (run.folder / NAME).exists():
        with read_json(run.folder / NAME, "a study's notes") as stored:
            notes = dict(stored["notes"]) if stored["games"] == run.games else {}
    if is_new or name not in notes:
        notes[name] = find()
        if run.folder and run.keeps_notes:
            write_json(run.folder / NAME, {"games": run.games, "notes": notes})
    return notes[name]


def as_note(frame: pd.DataFrame) -> dict[str, list[Any]]:
    """`pd.DataFrame` takes it back."""
    return {str(name): column.tolist() for name, column in frame.items()}
