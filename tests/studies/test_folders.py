"""What all studies share: their folders, their size and their quiet."""

import json

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.analysis.frames import rows_where


def compared(out=None, games=200, change=25, **more):
    options = {"bots": "steady", "workers": 1} | more
    return cs.compare("codex", {"end_score": change}, games, out=out, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_study_resumes_and_extends(tmp_path):
    compared(tmp_path)
    next(tmp_path.glob("*/changed/players/*")).unlink()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/base/players/*")}
    pd.testing.assert_frame_equal(compared(tmp_path, 500), compared(None, 500), atol=1e-6)
    assert kept and all(path.stat().st_mtime_ns == time for path, time in kept.items())


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"change": 30}, "end_score is 25 there and 30 here"),
        ({"seed": 1}, "the seed is 0 there and 1 here"),
        ({"players": [2, 3]}, r"player counts: \[2\] there, \[2, 3\] here"),
        ({"rules": {"cards.5.points": 2}}, r"the cards differ \(id 5\)"),
    ],
)
def test_other_settings_are_named_and_nothing_is_touched(tmp_path, other, message):
    compared(tmp_path, 20)
    before = contents(tmp_path)
    with pytest.raises(cs.InputError, match=message):
        compared(tmp_path, 40, **other)
    assert contents(tmp_path) == before


def test_other_folders_are_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(cs.InputError, match="holds other data"):
        compared(tmp_path, 20)
    out = tmp_path / "study"
    compared(out, 20)
    with pytest.raises(cs.InputError, match="the study: compare there, tournament here"):
        cs.tournament("codex", 20, out=out)
    stored = json.loads((out / "study.json").read_text())
    for text, message in ((json.dumps(stored | {"format": 2}), "upgrade"), ("[1", "damaged")):
        (out / "study.json").write_text(text)
        with pytest.raises(cs.InputError, match=message):
            compared(out, 20)


def test_precision_sets_the_number_of_games():
    def widest(frame):
        return (frame["high"] - frame["low"]).max() / 2

    assert 0.017 < widest(compared(games=None, precision="2%").dropna(subset="rank")) < 0.022
    balance = cs.balance("codex", bots="steady", precision=0.03, workers=1)
    assert 0.026 < widest(rows_where(balance.estimates("cards"), metric="win_dealt")) < 0.033
    with pytest.raises(cs.InputError, match="not both"):
        compared(precision="2%")


def test_many_small_runs_print_little(capsys):
    cs.sweep("codex", "end_score=10:21", 20, "steady", progress=True, workers=1)
    lines = [line for line in capsys.readouterr().err.splitlines() if "Compiling" not in line]
    assert len(lines) < 4
    assert lines[-1] == "sweep: 12 of 12 runs of 20 games"


def test_a_cluster_gives_the_same_frame():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        found = compared(scheduler=cluster.scheduler_address)
    pd.testing.assert_frame_equal(found, compared(), atol=1e-6)
