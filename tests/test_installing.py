"""The main job runs outside the checkout, from a wheel and from a git URL."""

import shutil
import subprocess
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_balance_runs_from_an_installed_copy(repository, tmp_path, source):
    wanted = f"git+{repository.as_uri()}"
    if source == "wheel":
        python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, repository)
        (wanted,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, wanted)
    assert (site / "codex_sim" / "py.typed").exists()

    code = "from codex_sim.engine.registry import *; print(*map(data_folder, BUILT_IN))"
    folders = python("-c", code, cwd=tmp_path, PYTHONPATH=str(site)).stdout.split()
    assert all(folder.startswith(str(site)) for folder in folders)
    assert all((Path(folder) / "master.json").exists() for folder in folders)
    flags = ("balance", "edges", "--games", "200", "--bots", "random", "--out", "run")
    result = python(site / "bin" / "codex-sim", *flags, cwd=tmp_path, PYTHONPATH=str(site))
    assert "Is Edge-matching Codex balanced?" in result.stdout
    assert "<svg" in (tmp_path / "run" / "report.html").read_text("utf-8")
