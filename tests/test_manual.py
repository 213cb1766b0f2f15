"""The code in the manual runs, and its links lead somewhere. Only the numbers of games shrink."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import codex_sim as cs
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELL_PAGES = {"tutorial.md", "advice.md"}  # elsewhere, other tests run the commands
FEW = 300

# It runs in a process of its own, since a page may register a game or change folder.
PRELUDE = f"""
import sys
from codex_sim.studies import sizing
sys.path.append("examples")
sizing._ROUND_NUMBERS[:] = [{FEW}]
"""


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def fewer_games(code):
    code = re.sub(r"(--games |games=|--rollouts )[\d_e]+", rf"\g<1>{FEW}", code)
    return re.sub(r'(simulate\("\w+", )[\d_]+', rf"\g<1>{FEW}", code)


def run(arguments, folder):
    result = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_a_page_runs(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if page.name in SHELL_PAGES and sys.platform != "win32":
        script = "".join(blocks(page, "sh")).replace("keep.toml", f"keep.toml --rollouts {FEW}")
        script = f'codex-sim() {{ "{sys.executable}" -m codex_sim "$@"; }}\n{fewer_games(script)}'
        assert run(["bash", "-ec", script], tmp_path)
    run([sys.executable, "-c", PRELUDE + fewer_games("".join(blocks(page, "python")))], tmp_path)


def test_the_notebook_runs_and_each_cell_shows_something():
    cells, names = json.loads((ROOT / "examples/tour.ipynb").read_text("utf-8"))["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        statements, _, last = fewer_games("".join(cell["source"])).rpartition("\n")
        exec(statements, names)
        shown = eval(last, names)
        drawn = (getattr(shown, "_repr_html_", None) or shown._repr_svg_)()
        assert "<table" in drawn or "<svg" in drawn


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_public_name_is_in_the_manual():
    text = (ROOT / "docs/api.md").read_text("utf-8")
    for name in [*cs.__all__, *cs.analysis.__all__]:
        assert re.search(rf"`(cs\.)?{name}\b", text), name
