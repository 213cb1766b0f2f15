"""Every test runs with bounds checks on, since an overrun of a record is otherwise silent."""

import os
import shutil

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

import pytest
from hypothesis import HealthCheck, Phase, settings

_COMMON = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
_UNSHRUNK = [Phase.explicit, Phase.generate]  # shrinking whole games would outlast CI
settings.register_profile("quick", max_examples=40, derandomize=True, phases=_UNSHRUNK, **_COMMON)
settings.register_profile("long", max_examples=2000, **_COMMON)
settings.load_profile("quick")  # unless pytest is given --hypothesis-profile long


def pytest_collection_modifyitems(items):
    """One worker compiles Codex's `master` at once, while the others run tests that need none."""
    first = (
        "tests/conformance/test_contract",
        "tests/jit",
        "tests/batch",
        "tests/tables",
        "tests/cli",
        "tests/engine",
        "tests/analysis",
        "tests/test_manual",  # the longest file
    )
    items.sort(
        key=lambda item: next(
            (n for n, start in enumerate(first) if item.nodeid.startswith(start)), len(first)
        )
    )


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr("codex_sim.learning.train.TRAINING_MINUTES", 0.01)


@pytest.fixture(autouse=True)
def no_earlier_plugins():
    """Commands that run in this process would otherwise print those of other tests."""
    from codex_sim import commands

    commands.given_plugins.clear()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens a file offline. The test fails on a console error, a dialog, a request or overflow."""
    problems, pages = [], []

    def open_file(path, width=1200):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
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
