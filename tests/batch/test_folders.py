"""A run folder through resuming, extending and every fault."""

import errno
import json
import os
import shutil
from dataclasses import replace

import fastparquet
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim import files
from codex_sim.batch import shards, store
from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import UnfinishedRun
from codex_sim.batch.shards import split
from tests.support import assert_same_tables, python


def play(out=None, count=100, bots="steady,random", **options):
    return cs.simulate("codex", count, bots, out=out, **{"workers": 1} | options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stored_bytes(folder):
    return {path.read_bytes() for path in folder.rglob("*.parquet")}


def shard_file(folder, table="players"):
    return sorted((folder / table).iterdir())[1]


def assert_whole(folder, count=100):
    unbroken = play(count=count)
    assert_same_tables(cs.open_run(folder), unbroken)
    for table in unbroken.tables:
        pd.testing.assert_frame_equal(pd.read_parquet(folder / table), unbroken.table(table))


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "_MOST_GAMES", 25)


@pytest.fixture
def folder(tmp_path):
    return play(tmp_path / "run").folder


def test_pandas_reads_words_and_whole_numbers(folder):
    assert_whole(folder)
    players = pd.read_parquet(folder / "players")
    assert set(players["bot"]) == {"steady", "random"}
    assert set(players["side"]) == {"corners", "centre"}
    assert pd.api.types.is_integer_dtype(players["secret"])


def test_a_finished_run_is_left_as_it_is_and_extends_to_an_unbroken_one(folder):
    before = contents(folder)
    play(folder)
    assert contents(folder) == before
    play(folder, 173, workers=3)
    assert_whole(folder, 173)
    with pytest.raises(cs.InputError, match="at least 173 games"):
        play(folder, 172)
    assert_whole(folder, 173)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 5}, "the seed is 0 there and 5 here"),
        ({"bots": "random,steady"}, "line-up is steady,random there and random,steady here"),
        ({"rules": {"end_score": 25}}, "end_score is 20 there and 25 here"),
        ({"rules": {"objectives.91.points": 4}}, r"the objectives differ \(id 91\)"),
        ({"record": "moves"}, "what is recorded"),
    ],
)
def test_other_settings_are_refused_by_name(folder, change, named):
    before = contents(folder)
    with pytest.raises(cs.InputError, match=named):
        play(folder, 200, **change)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["notes.txt", "run.json", ".lock", "games/a.parquet"])
def test_a_folder_with_other_data_is_never_written_over(tmp_path, name):
    file = tmp_path / name
    file.parent.mkdir(exist_ok=True)
    file.write_text('{"mine": 1}')
    for out in tmp_path, file:
        with pytest.raises(cs.InputError, match=r"other data|not a run's"):
            play(out)
    assert [data for data in contents(tmp_path).values() if data] == [b'{"mine": 1}']


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    cause = "already exists|cannot find the path" if os.name == "nt" else "Not a directory"
    with pytest.raises(
        cs.InputError, match=rf"Cannot write .*file.run.*({cause}).*Nothing is lost"
    ):
        play(tmp_path / "file" / "run")


def test_a_full_disk_leaves_an_unfinished_run_that_says_so_and_resumes(tmp_path, monkeypatch):
    write, room = files._write, iter(range(6))  # the manifest and two and a half shards

    def fill(path, data, sync):
        if next(room, None) is None:
            write(path, data[:10], sync)
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data, sync)

    play()  # so that the kernel cache is written
    with monkeypatch.context() as patch:
        patch.setattr(files, "_write", fill)
        with pytest.raises(cs.InputError, match="No space left on device"):
            play(tmp_path)
    run = cs.open_run(tmp_path)
    assert len(pd.read_parquet(tmp_path / "games")) == run.games == 50
    assert not list(tmp_path.rglob("*.part"))
    for read in (lambda: run.table("games")), (lambda: cs.analysis.seats(run)):
        with pytest.warns(UnfinishedRun, match="50 of 100 games"):
            read()
    with pytest.raises(cs.InputError, match="Game 99 has not been played"):
        run.replay(99)
    play(tmp_path)
    assert_whole(tmp_path)


def test_a_second_writer_is_refused_and_a_dead_one_is_not_in_the_way(folder):
    with (
        store.claimed(folder, store.MANIFEST),
        pytest.raises(cs.InputError, match="Another process"),
    ):
        play(folder, 200)
    code = "import filelock, os, sys; held = filelock.FileLock(sys.argv[1]); held.acquire()"
    python("-c", f"{code}; os._exit(0)", folder / ".lock")
    assert play(folder, 200).games == 200


def lose(folder):
    shard_file(folder).unlink()


def cut(folder):
    shard_file(folder).write_bytes(shard_file(folder).read_bytes()[:-9])


def alter(folder):
    data = bytearray(shard_file(folder).read_bytes())
    data[40] ^= 1
    shard_file(folder).write_bytes(data)


def add_another_seed(folder):
    shutil.copy(shard_file(play(folder.with_name("other"), seed=9).folder), folder / "players")


def swap_in_another_seed(folder):
    lose(folder)
    add_another_seed(folder)


def add_the_same_games_split_otherwise(folder):
    other = play(folder.with_name("other"), 60).folder
    for table in "games", "players":
        shutil.copy(shard_file(other, table), folder / table)


@pytest.mark.parametrize(
    "damage",
    [lose, cut, alter, swap_in_another_seed, add_another_seed, add_the_same_games_split_otherwise],
)
def test_damage_is_found_on_reading_and_mended_by_resuming(folder, damage):
    damage(folder)
    with pytest.raises(cs.InputError, match=r"(games 25 to 49|\d\d-0+\d\d-).* again"):
        cs.open_run(folder).table("players")
    before = stored_bytes(folder)
    with pytest.warns(store.StrayFile, match="set-aside"):
        play(folder)
    assert_whole(folder)
    assert stored_bytes(folder) >= before


def test_what_was_set_aside_is_never_written_over(folder):
    for junk in b"one", b"two":
        shard_file(folder).write_bytes(junk)
        with pytest.warns(store.StrayFile):
            play(folder)
    assert stored_bytes(folder) >= {b"one", b"two"}


def test_a_refused_command_changes_nothing_in_a_damaged_run(folder):
    shutil.rmtree(folder / "players")
    before = contents(folder)
    with pytest.raises(cs.InputError, match="at least 100 games"):
        play(folder, 30)
    assert contents(folder) == before


def test_a_run_whose_files_a_power_cut_emptied_is_played_again(folder):
    for path in folder.glob("*/*.parquet"):
        path.write_bytes(b"")
    with pytest.warns(store.StrayFile):
        play(folder)
    assert_whole(folder)


def test_only_our_own_drafts_are_cleared_away(folder):
    ours, theirs = folder / "games" / f".{'a' * 32}.part", folder / "games" / ".download.part"
    ours.touch()
    theirs.touch()
    play(folder)
    assert (ours.exists(), theirs.exists()) == (False, True)


def test_the_manifest_is_synced_and_shards_wait_for_no_disk(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_ino))
    play(tmp_path)
    assert (tmp_path / "run.json").stat().st_ino in synced
    assert len(synced) <= 3  # its two versions, and the folder


def test_a_stray_file_is_pointed_out_and_left_alone(folder):
    stray = shutil.copy(shard_file(folder), folder / "players" / "copy.parquet")
    with pytest.warns(store.StrayFile, match=r"copy\.parquet"):
        assert_same_tables(play(folder, 150), play(count=150))
    assert stray.exists()


def edit_manifest(folder, **changes):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_key_added_to_the_manifest_does_no_harm_and_is_kept(folder):
    edit_manifest(folder, note="for March")
    assert_whole(folder)
    play(folder, 150)
    assert json.loads((folder / "run.json").read_text())["note"] == "for March"
    edit_manifest(folder, note="for April")
    assert_whole(folder, 150)


def test_files_whose_checksums_cover_an_added_key_still_open(folder):
    edit_manifest(folder, note="for March")
    covered = store._checksum_of(store.read_manifest(folder).settings)
    for path in list(folder.glob("*/*.parquet")):
        first, last, _ = path.name.split("-")
        name = store._name(range(int(first), int(last) + 1), path.read_bytes(), covered)
        path.rename(path.with_name(name))
    play(folder, 150)
    assert_whole(folder, 150)


@pytest.mark.parametrize("edit", [{"notice": "mine"}, {"seed": 1}])
def test_an_edited_setting_is_refused_and_no_file_is_touched(folder, edit):
    edit_manifest(folder, **edit)
    before = contents(folder)
    with pytest.raises(cs.InputError, match="not played with the settings"):
        play(folder, 200, seed=edit.get("seed", 0))
    assert contents(folder) == before


def test_a_newer_format_is_refused_by_name(folder):
    edit_manifest(folder, format=2, written_by="9.1")
    for use in cs.open_run, play:
        with pytest.raises(cs.InputError, match=r"format 2, from codex-sim 9\.1"):
            use(folder)


@pytest.mark.parametrize("field", ["games", "seed", "rules", "cards", "bots", "record", "game"])
@pytest.mark.parametrize("value", [None, float("inf"), [7]])
def test_a_damaged_manifest_is_an_input_error(folder, field, value):
    edit_manifest(folder, **{field: value})
    with pytest.raises(cs.InputError):
        cs.open_run(folder).table("games")


def test_an_edited_manifest_does_not_vouch_for_the_games(folder):
    edit_manifest(folder, seed=1)
    run = cs.open_run(folder)
    for use in (lambda: run.table("games")), (lambda: run.replay(0)):
        with pytest.raises(cs.InputError, match="not of the run"):
            use()


def test_a_run_of_older_logic_is_analysed_but_not_extended_or_replayed(folder, monkeypatch):
    spec, seats = cs.load("codex").spec, cs.analysis.seats(cs.open_run(folder))
    newer = replace(spec, logic_version=spec.logic_version + 1)
    monkeypatch.setattr("codex_sim.games.codex.spec.SPEC", newer)
    run = cs.open_run(folder)
    pd.testing.assert_frame_equal(cs.analysis.seats(run), seats)
    for use in (lambda: run.replay(0)), (lambda: play(folder, 200)):
        with pytest.raises(cs.InputError, match=r"version .* logic"):
            use()


def test_an_unreadable_shard_is_named(tmp_path):
    cs.simulate("edges", 10, "steady", out=tmp_path, workers=1)
    (shard,) = (tmp_path / "players").iterdir()
    shard.unlink()
    shard.mkdir()
    with pytest.raises(cs.InputError, match=f"Cannot read .*{shard.name}"):
        cs.simulate("edges", 20, "steady", out=tmp_path)


def test_fastparquet_reads_what_we_wrote(tmp_path):
    run = cs.simulate("codex", 3000, "steady", out=tmp_path, record="moves", workers=1)
    for table in run.tables:
        (shard,) = (tmp_path / table).iterdir()
        theirs, ours = fastparquet.ParquetFile(str(shard)).to_pandas(), run.table(table)
        for column in ours:
            assert theirs[column].dropna().tolist() == ours[column].dropna().tolist()


def test_the_longest_games_make_small_shards():
    game = cs.load("gnomes", {"max_rounds": 500, "gem_supply": 0, "actions": 10})
    plan = Plan.of(game, line_up(game.spec, "random", 4), 0, "moves,prices")
    rows = len(next(split(plan, [range(10**6)], 1))) * game.spec.most_decisions(game.setup(4))
    assert 10**5 < rows < 2 * 10**6
