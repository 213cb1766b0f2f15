"""The web server, for this machine alone."""

import logging
import socket

import jinja2
from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from codex_sim.errors import InputError
from codex_sim.play.editor import add_editor
from codex_sim.play.showing import asked_by_page
from codex_sim.play.table import StalePage, Table
from codex_sim.tables.documents import LARGEST_FILE

LOOPBACK = "127.0.0.1"
_TEMPLATES = ("codex_sim.play", "codex_sim.reports")  # the page shares the style of the reports
_POLICY = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"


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

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> ResponseReturnValue:
        return {"error": str(error)}, 409 if isinstance(error, StalePage) else 400

    @app.errorhandler(HTTPException)
    def bad_request(error: HTTPException) -> ResponseReturnValue:
        return {"error": error.description}, error.code or 400

    @app.get("/")
    def page() -> str:
        return render_template("play.html", game=table.game, **table.choices)

    @app.get("/game")
    def current() -> ResponseReturnValue:
        with table.lock:
            return table.shown()

    @app.post("/<any(move, undo, new, hint):what>")
    def act(what: str) -> ResponseReturnValue:
        asked = asked_by_page()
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
    def review() -> ResponseReturnValue:
        with table.lock:
            found = table.review()
        if isinstance(found, str) and request.method == "GET":
            return found
        return {"is_ready": isinstance(found, str), "done": 1 if isinstance(found, str) else found}

    add_editor(app, table)
    return app
