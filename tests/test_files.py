"""Nothing of a user's is written over, and a file that is held for a moment ends no command."""

import os
import sys

import pytest

import codex_sim as cs
from codex_sim import files
from codex_sim.learning.rating_course import RatingCourse
from tests.support import ROOT


def refuse_renames(monkeypatch, times, winerror):
    tries, replace = [], os.replace

    def held(source, target):
        tries.append(target)
        if len(tries) <= times:
            error = PermissionError(13, "It is in use")
            error.winerror = winerror
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(files.time, "sleep", lambda _seconds: None)
    return tries


@pytest.mark.parametrize("winerror", [5, 32, 33])
def test_a_rename_that_a_scanner_holds_up_is_tried_again(tmp_path, monkeypatch, winerror):
    refuse_renames(monkeypatch, 4, winerror)
    files.write_files({tmp_path / "file": b"new"})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


@pytest.mark.parametrize(("winerror", "tries"), [(32, 12), (None, 1)])
def test_a_rename_that_stays_refused_leaves_the_old_file(tmp_path, monkeypatch, winerror, tries):
    (tmp_path / "file").write_bytes(b"old")
    tried = refuse_renames(monkeypatch, 1000, winerror)
    with pytest.raises(cs.InputError, match=r"Cannot write .*file: It is in use"):
        files.write_files({tmp_path / "file": b"new"}, replace=True)
    assert len(tried) == tries
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("second", [{"minutes": 1}, {"minutes": 2}, {"seed": 1}])
def test_a_second_training_with_the_same_out_is_refused(tmp_path, monkeypatch, second):
    out = tmp_path / "weights.json"

    def train_while_another_starts(course, workers, show):
        course.brief.checkpoint.write_bytes(b"the first one's")
        with pytest.raises(cs.InputError, match="Another process is writing"):
            cs.train("codex", out, **second)
        assert course.brief.checkpoint.read_bytes() == b"the first one's"
        return {"trained_on": course.origin}

    monkeypatch.setattr(RatingCourse, "run", train_while_another_starts)
    cs.train("codex", out, minutes=1)
    assert list(tmp_path.iterdir()) == [out]


def test_a_file_that_appears_during_a_training_is_kept_with_the_checkpoint(tmp_path, monkeypatch):
    out = tmp_path / "weights.json"

    def train_while_a_file_appears(course, workers, show):
        course.brief.checkpoint.write_bytes(b"hours of work")
        out.write_bytes(b"mine")
        return {"trained_on": course.origin}

    monkeypatch.setattr(RatingCourse, "run", train_while_a_file_appears)
    with pytest.raises(cs.InputError, match="holds other data"):
        cs.train("codex", out, minutes=1)
    assert {path.read_bytes() for path in tmp_path.glob("w*")} == {b"mine", b"hours of work"}


@pytest.mark.parametrize("text", ['{"mine": 1}', "my notes", '{"format": 1, "settings": {}}'])
def test_another_programs_study_json_is_not_written_over(tmp_path, text):
    (tmp_path / "study.json").write_text(text)
    with pytest.raises(cs.InputError, match="not a study's"):
        cs.balance("codex", games=10, bots="random", out=tmp_path)
    assert (tmp_path / "study.json").read_text() == text


def test_the_scripts_never_empty_a_venv_that_they_did_not_make(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    monkeypatch.delitem(sys.modules, "environment", raising=False)
    import environment

    monkeypatch.setattr(environment, "FOLDER", tmp_path)
    monkeypatch.setattr(environment, "PYTHON", tmp_path / "bin" / "python")
    monkeypatch.setattr(environment, "_BEING_MADE", tmp_path / "being-made")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match="holds other data"):
        environment.ensure()
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
