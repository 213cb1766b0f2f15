"""The web server, for this machine alone."""

import logging
import os
import socket
import zlib

import jinja2
from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from codex_sim.errors import InputError
from codex_sim.play.editor import add_editor
from codex_sim.play.reviews import add_reviews
from codex_sim.play.showing import asked_by_page, failure_in_words, framed
from codex_sim.play.table import StalePage, Table
from codex_sim.tables.documents import LARGEST_FILE

LOOPBACK = "127.0.0.1"
_FIRST_PORT, _PORTS, _PORTS_TRIED = 20_000, 10_000, 20  # below those that systems hand out
_TEMPLATES = ("codex_sim.play", "codex_sim.reports")  # the table is that of replays too
_POLICY = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"


def server_for(table: Table, port: int | None) -> BaseWSGIServer:
    """With no port given, a folder always gets the same one, so that its address stays."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    usual = _FIRST_PORT + zlib.crc32(os.fsencode(table.folder.resolve())) % _PORTS
    for each in range(usual, usual + _PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((LOOPBACK, each))  # Werkzeug would exit on a failure
        except OSError as error:
            refusal = f"Cannot use port {each}: {error.strerror}. Choose another with --port."
            continue
        with listener:
            taken = listener.getsockname()[1]
            return make_server(LOOPBACK, taken, app_for(table), threaded=True, fd=listener.fileno())
    raise InputError(refusal)


def app_for(table: Table) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=2 * LARGEST_FILE)
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in _TEMPLATES])
    app.jinja_options = {"loader": loader, "undefined": jinja2.StrictUndefined}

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

    def refusal(text: str, code: int) -> ResponseReturnValue:
        """A page for a person who came by an address, and data for a script."""
        if request.accept_mimetypes.best == "text/html":
            return framed("message.html", table.game, text=text, is_waiting=False), code
        return {"error": text}, code

    @app.errorhandler(Exception)
    def failure(error: Exception) -> ResponseReturnValue:
        if isinstance(error, InputError):
            return refusal(str(error), 409 if isinstance(error, StalePage) else 400)
        if isinstance(error, HTTPException):
            return refusal(error.description or error.name, error.code or 400)
        return refusal(failure_in_words(error), 500)

    @app.get("/")
    def page() -> str:
        has_editor = "editor" in app.view_functions
        return framed("play.html", table.game, has_editor=has_editor, **table.choices)

    @app.get("/<any(game, games):what>")
    def look(what: str) -> ResponseReturnValue:
        with table.lock:
            return table.shown() if what == "game" else {"games": table.games()}

    @app.post("/<any(move, undo, hint, new, open):what>")
    def act(what: str) -> ResponseReturnValue:
        asked = asked_by_page()
        with table.lock:
            if what != "open":
                table.check(asked.get("stamp"))
            if what == "hint":
                return table.hint()
            if what == "move":
                table.move(asked.get("action"))
            elif what == "undo":
                table.undo()
            elif what == "open":
                table.open(asked.get("name"))
            elif asked.get("like_this"):
                table.deal(table.saved.seats)
            else:
                table.new_game(asked.get("rival"), asked.get("seat", 0), asked.get("players"))
            return table.shown()

    add_reviews(app, table)
    add_editor(app, table)
    return app
