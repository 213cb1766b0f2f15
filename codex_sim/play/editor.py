"""The page on which a position is entered by clicks. The game's `editor` gives them meaning.

The browser keeps the draft. It is checked as a file is, by being written to one.
"""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w
from flask import Flask, request

from codex_sim.errors import InputError
from codex_sim.play.showing import asked_by_page, framed
from codex_sim.play.table import Table
from codex_sim.reports import story
from codex_sim.reports.advice import drawn_advice
from codex_sim.reports.table import panels_of
from codex_sim.studies.advice import InventedBoard, advice_on
from codex_sim.tables.documents import read_document
from codex_sim.tables.files import FORMAT

_ADVICE_SECONDS = 4


@contextmanager
def _as_file(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "position.toml"
        path.write_bytes(data)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The file")) from None


def add_editor(app: Flask, table: Table) -> None:
    """Adds its routes, if the game has an editor."""
    game = table.game
    edit, read_position = game.spec.display.editor, game.spec.read_position
    if not edit or not read_position:
        return

    def shown(draft: object, click: str = "") -> dict[str, Any]:
        try:
            edited, panels = edit(game, draft, click)
            file = tomli_w.dumps({"format": FORMAT, **edited["position"]})
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise InputError(f"This is not a position that can be edited: {error}") from None
        seats = range(max(getattr(panel, "seat", None) or 0 for panel in panels) + 1)
        names = [f"Rival {seat}" if seat else story.YOU for seat in seats]
        return {
            "draft": edited,
            "file": file,
            "me": edited.get("seat", 0),
            "players": [{"name": name, "score": ""} for name in names],
            "prompt": edited.get("prompt", ""),
            "panels": panels_of(panels, names),
            "problems": edited["problems"] if "problems" in edited else problems_in(file),
        }

    def problems_in(file: str) -> list[str]:
        try:
            with _as_file(file.encode()) as path:
                return list(read_position(game, path).questions)
        except InputError as error:
            return str(error).splitlines()

    @app.get("/position")
    def editor() -> str:
        return framed("editor.html", game)

    @app.post("/position/click")
    def click() -> dict[str, Any]:
        asked = asked_by_page()
        return shown(asked.get("draft") or {}, str(asked.get("click", "")))

    @app.post("/position/load")
    def load() -> dict[str, Any]:
        with _as_file(request.get_data()) as path:
            return shown({"position": read_document(path).nested()})

    @app.post("/position/advise")
    def advice() -> dict[str, Any]:
        with _as_file(shown(asked_by_page().get("draft") or {})["file"].encode()) as path:
            position = read_position(game, path)
        with table.lock, warnings.catch_warnings(action="ignore", category=InventedBoard):
            ranked = advice_on(position, table.rivals.judge, _ADVICE_SECONDS)
        state = position.sample(0)
        return drawn_advice(state, ranked) | {"panels": panels_of(state.seen_by(state.player), [])}
