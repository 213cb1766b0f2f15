"""`codex-sim play` itself."""

import urllib.request

from codex_sim.cli.options import Setting
from codex_sim.cli.playing import play
from codex_sim.play.server import server_for
from tests.play.secret_game import NAME


def test_the_page_is_served_while_the_browser_is_being_opened(tmp_path, monkeypatch):
    servers, statuses = [], []

    def kept_server(table, port):
        servers.append(server_for(table, port))
        return servers[0]

    def blocking_browser(address):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=60) as response:
            statuses.append(response.status)
        servers[0].shutdown()

    monkeypatch.setattr("codex_sim.play.server.server_for", kept_server)
    monkeypatch.setattr("webbrowser.open", blocking_browser)
    play(Setting(NAME), bots="random", out=tmp_path)
    assert statuses == [200]
