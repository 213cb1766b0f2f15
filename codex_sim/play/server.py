"""The web server, for this machine alone."""

import logging
import socket
import tempfile
import warnings
from pathlib import Path
from typing import Any

import tomli_w
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from codex_sim.errors import InputError
from codex_sim.play.showing import advice_of, panels_of
from codex_sim.play.table import StalePage, Table
from codex_sim.reports.page import render
from codex_sim.studies.advice import InventedBoard, advice_on
from codex_sim.tables.documents import LARGEST_FILE, read_document
from codex_sim.tables.files import FORMAT

LOOPBACK = "127.0.0.1"
_POLICY = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"
_ADVICE_SECONDS = 4


def server_for(table: Table, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        with socket.create_server((LOOPBACK, port)) as listener:  # Werkzeug would exit on a failure
            return make_server(
                LOOPBACK,
                listener.getsockname()[1],
                app_for(table),
                threaded=True,
                fd=listener.fileno(),
            )
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another.") from None


def app_for(table: Table) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=2 * LARGEST_FILE)
    game = table.game

    @app.before_request
    def refuse_other_sites() -> None:
        is_embedded = (
            request.headers.get("Sec-Fetch-Site") == "cross-site"
            and request.headers.get("Sec-Fetch-Mode") != "navigate"
        )
        if request.origin not in (None, f"http://{request.host}") or is_embedded:
            abort(403, "Only the page itself may ask this.")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"})
        return response

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> Any:
        return {"error": str(error)}, 409 if isinstance(error, StalePage) else 400

    @app.errorhandler(HTTPException)
    def bad_request(error: HTTPException) -> Any:
        return {"error": error.description}, error.code

    @app.get("/")
    def page() -> str:
        return render("play.html", game=game, editing=False, **table.choices)

    @app.get("/game")
    def current() -> Any:
        with table.lock:
            return table.shown()

    @app.post("/<any(move, undo, new, hint):what>")
    def act(what: str) -> Any:
        asked = _asked()
        with table.lock:
            table.check(asked.get("stamp"))
            if what == "hint":
                return table.hint()
            if what == "move":
                table.move(asked.get("action"))
            elif what == "undo":
                table.undo()
            else:
                table.new_game(asked.get("rival"), asked.get("seat", 0))
            return table.shown()

    @app.route("/review", methods=["GET", "POST"])
    def review() -> Any:
        with table.lock:
            found = table.review()
        if isinstance(found, str) and request.method == "GET":
            return found
        return {"is_ready": isinstance(found, str), "done": 1 if isinstance(found, str) else found}

    if game.spec.display.editor:
        _add_editor(app, table)
    return app


def _asked() -> dict[str, Any]:
    asked = request.get_json()
    return asked if isinstance(asked, dict) else abort(400, "Send a JSON object.")


def _add_editor(app: Flask, table: Table) -> None:
    """The browser keeps the draft. It is checked as a file is, by being written to one."""
    game, spec = table.game, table.game.spec
    edit: Any = spec.display.editor

    def read(data: bytes, reader: Any) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "position.toml").write_bytes(data)
            try:
                return reader(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), "The file")) from None

    def as_file(draft: dict[str, Any]) -> str:
        return tomli_w.dumps({"format": FORMAT, **draft["position"]})

    def position_of(draft: dict[str, Any]) -> Any:
        return read(as_file(draft).encode(), lambda path: spec.read_position(game, path))  # type: ignore[misc]

    def shown(draft: Any, click: str = "") -> Any:
        try:
            draft, panels = edit(game, draft, click)
            file = as_file(draft)
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise InputError(f"This is not a position that can be edited: {error}") from None
        try:
            problems = position_of(draft).questions
        except InputError as error:
            problems = str(error).splitlines()
        return {"draft": draft, "panels": panels_of(panels), "file": file, "problems": problems}

    @app.get("/position")
    def editor() -> str:
        return render("play.html", game=game, editing=True)

    @app.post("/position/click")
    def click() -> Any:
        return shown(_asked().get("draft") or {}, str(_asked().get("click", "")))

    @app.post("/position/load")
    def load() -> Any:
        return shown(
            {"position": read(request.get_data(), lambda path: read_document(path).nested())}
        )

    @app.post("/position/advise")
    def advice() -> Any:
        position = position_of(shown(_asked().get("draft") or {})["draft"])
        with table.lock, warnings.catch_warnings(action="ignore", category=InventedBoard):
            ranked = advice_on(position, table.judge, _ADVICE_SECONDS)
        return advice_of(position.sample(0), ranked)
