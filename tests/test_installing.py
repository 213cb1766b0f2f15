"""What users run: an installed copy, with no bounds checks and at first an empty cache.

The tests share that cache, so each kernel compiles once.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from codex_sim.jit.compiling import IS_PATCHED
from tests import test_frozen_games
from tests.support import ROOT, python


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    for name in ("codex_sim", "data"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    author = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        subprocess.run(["git", *step], cwd=copy, check=True, capture_output=True)
    return copy


def install(source, site, *flags):
    offline = "--no-deps", "--no-build-isolation"
    python("-m", "pip", "install", *offline, *flags, "--target", site, source)


@pytest.fixture(scope="module")
def site(repository, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install(f"git+{repository.as_uri()}", site)
    return site


@pytest.fixture(scope="module")
def users_python(site, tmp_path_factory):
    """It finds the installed copy first, and the checkout only for `tests`."""
    environment = {
        "PYTHONPATH": f"{site}{os.pathsep}{ROOT}",
        "NUMBA_CACHE_DIR": str(tmp_path_factory.mktemp("cache")),
        "NUMBA_BOUNDSCHECK": None,
    }
    return lambda *arguments, cwd=site: python(*arguments, cwd=cwd, **environment)


def test_a_wheel_installs_the_same_files_as_git(repository, site, tmp_path):
    def files_in(folder):
        paths = [folder / "bin" / "codex-sim", *(folder / "codex_sim").rglob("*")]
        return {
            path.relative_to(folder): path.read_bytes()
            for path in paths
            if path.is_file() and path.suffix != ".pyc"
        }

    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    install(wheel, tmp_path / "site", "--no-compile")
    assert files_in(tmp_path / "site") == files_in(site)
    assert (site / "codex_sim" / "py.typed").exists()


def test_it_reads_its_own_data_and_compiles_without_bounds_checks(site, users_python):
    code = (
        "import numba; from codex_sim.jit.compiling import IS_PATCHED\n"
        "from codex_sim.engine.registry import BUILT_IN, data_folder\n"
        "print(numba.config.BOUNDSCHECK, IS_PATCHED, *map(data_folder, BUILT_IN), sep='\\n')"
    )
    checks_bounds, is_patched, *folders = users_python("-c", code).stdout.splitlines()
    assert (checks_bounds, is_patched) == ("None", str(IS_PATCHED))
    assert folders and all(folder.startswith(str(site)) for folder in folders)
    assert all((Path(folder) / "master.json").exists() for folder in folders)


def test_the_main_job_runs(site, users_python, tmp_path):
    flags = ("balance", "codex", "--games", "200", "--out", "run")
    result = users_python(site / "bin" / "codex-sim", *flags, cwd=tmp_path)
    assert "Is Codex Naturalis balanced?" in result.stdout
    assert "<svg" in (tmp_path / "run" / "report.html").read_text("utf-8")
    bots = json.loads((tmp_path / "run" / "run.json").read_text("utf-8"))["bots"]
    assert [bot["label"] for bot in bots] == ["master", "master"]


def test_the_games_are_those_of_the_release(users_python):
    cases = ["codex master", "codex expert", "codex steady"]
    code = (
        "import json, sys; from tests.test_frozen_games import digests\n"
        "print(json.dumps([digests(*case.split()) for case in sys.argv[1:]]))"
    )
    frozen = json.loads(test_frozen_games.FILE.read_text())
    assert json.loads(users_python("-c", code, *cases).stdout) == [frozen[case] for case in cases]


def test_games_compiled_apart_can_be_used_together(users_python):
    """Numba numbers record types by process, so two cached games could share a symbol."""

    def played(*names):
        code = (
            "import sys, codex_sim as cs\n"
            "for name in sys.argv[1:]:\n"
            "    print(name, cs.simulate(name, 50, 'random').table('players').to_json())\n"
            "print(*sorted({m.split('.')[2] for m in sys.modules if 'sim.games.' in m}))"
        )
        result = users_python("-c", code, *names)
        *tables, imported = result.stdout.splitlines()
        assert imported.split() == sorted(names)
        if names != ("codex",):  # which the main job may have compiled
            assert ("Compiling" in result.stderr) == (len(names) == 1)
        return set(tables)

    apart = played("edges") | played("codex")
    assert apart == played("edges", "codex") == played("codex", "edges")
