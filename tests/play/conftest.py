import threading
from contextlib import ExitStack

import pytest

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.play.server import server_for
from codex_sim.play.table import Table
from tests.support import ROOT

run_file(ROOT / "examples" / "game_tricks.py")


@pytest.fixture
def serve(tmp_path):
    """Starts the page's server, after stopping the last one. Returns its table and its address."""
    running, ports = ExitStack(), [0]

    def start(game, bots=None, players=None, rules=None):
        running.close()
        table = running.enter_context(
            Table(cs.load(game, rules), bots, players, 0, tmp_path / "games").opened()
        )
        server = server_for(table, ports[-1])
        ports.append(server.port)
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        running.callback(thread.join)
        running.callback(server.shutdown)
        return table, f"http://127.0.0.1:{server.port}/"

    yield start
    running.close()


@pytest.fixture
def visit(browser):
    """The test fails on a script's error, a dialog, or a request to anywhere else."""
    problems, pages = [], []

    def go(address, width=1280, **settings):
        page = browser.new_page(
            viewport={"width": width, "height": 1080 if width > 1500 else 800}, **settings
        )
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: "://127.0.0.1:" in r.url or problems.append(r.url))
        page.goto(address)
        page.wait_for_selector("#players li, #error:not(:empty)")
        page.wait_for_selector("body:not(.busy)")
        return page

    yield go
    for page in pages:
        page.close()
    assert problems == []
