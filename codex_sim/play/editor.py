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
from flask import Flask, render_template, request

from codex_sim.errors import InputError
from codex_sim.play.showing import advice_of, asked_by_page, panels_of
from codex_sim.play.table import Table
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
        try:
            with _as_file(file.encode()) as path:
                problems = read_position(game, path).questions
        except InputError as error:
            problems = str(error).splitlines()
        return {"draft": edited, "panels": panels_of(panels), "file": file, "problems": problems}

    @app.get("/position")
    def editor() -> str:
        return render_template("editor.html", game=game)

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
            ranked = advice_on(position, table.judge, _ADVICE_SECONDS)
        return advice_of(position.sample(0), ranked)
