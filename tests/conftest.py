"""Tests run with bounds checks on, since an overrun of a record is otherwise silent.

`test_installing.py` runs without them, as users do.
"""

import compileall
import gc
import os
import shutil
import sys

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

import pytest
from hypothesis import HealthCheck, Phase, settings

gc.set_threshold(100_000)  # compiled kernels leave millions of objects, which are slow to sift

_COMMON = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
_UNSHRUNK = [Phase.explicit, Phase.generate]  # shrinking whole games would outlast CI
settings.register_profile("quick", max_examples=40, derandomize=True, phases=_UNSHRUNK, **_COMMON)
settings.register_profile("long", max_examples=2000, **_COMMON)
settings.load_profile("quick")  # unless pytest is given --hypothesis-profile long


# Kernels share most of their code, and a process compiles that once. So one worker takes the files
# that between them compile the built-in games, while the others start on files that need few.
_COMPILE_THE_GAMES = (
    "conformance/test_contract",
    "test_frozen_games",
    "test_stored_runs",
    "studies/test_character",
    "studies/test_advice",
    "environment/test_built_in",
    "environment/test_vector",
    "games/codex/bots/test_expert",
)
_ORDER = (
    *_COMPILE_THE_GAMES,
    *("test_installing", "batch", "tables", "known", "vetting", "jit", "engine", "analysis"),
    # Long ones, which should not come last:
    *("test_manual", "reports", "play", "studies", "conformance", "games/edges/rules"),
)


def pytest_sessionstart(session):
    """Where Python is told to write no bytecode, each subprocess would parse our source anew."""
    if sys.dont_write_bytecode and not hasattr(session.config, "workerinput"):
        compileall.compile_dir(session.config.rootpath / "codex_sim", quiet=2)


def pytest_sessionfinish():
    gc.freeze()  # or pytest and then Python sift all objects several times on their way out


def pytest_collection_modifyitems(items):
    def place_of(item):
        places = (n for n, start in enumerate(_ORDER) if item.nodeid.startswith(f"tests/{start}"))
        return next(places, len(_ORDER))

    items.sort(key=place_of)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    from xdist.scheduler import LoadFileScheduling

    class ByFileOrGames(LoadFileScheduling):
        def _split_scope(self, nodeid):
            file = nodeid.partition("::")[0].removeprefix("tests/")
            return "games" if file.startswith(_COMPILE_THE_GAMES) else file

    return ByFileOrGames(config, log)


@pytest.fixture(autouse=True, scope="session")
def short_training():
    """For the whole session, since a module's fixtures may train too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("codex_sim.learning.settling.FIRST_SECONDS", 0.5)
        yield


@pytest.fixture(autouse=True)
def no_earlier_plugins():
    """Commands that run in this process would otherwise print those of other tests."""
    from codex_sim import commands

    commands.given_plugins.clear()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    lightest = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (lightest, "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def serious_faults():
    """What the accessibility checker axe finds on a page as it is now."""
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        grave = (each for each in found if each["impact"] in ("serious", "critical"))
        return [(each["id"], each["nodes"][0]["html"][:200]) for each in grave]

    return check


@pytest.fixture
def open_page(browser):
    """Opens a file offline. The test fails on a console error, a dialog, a request or overflow."""
    problems, pages = [], []

    def open_file(path, width=1200, **settings):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **settings)
        pages.append(page)
        address = path.resolve().as_uri()
        page.on("console", lambda m: m.type == "error" and problems.append(m.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url != address and problems.append(r.url))
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_file
    for page in pages:
        page.close()
    assert problems == []
