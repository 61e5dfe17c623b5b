"""A run folder as backups, sync tools and other programs leave it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import experiments
from experiments import BadInput, BalanceError
from experiments.running import worker
from experiments.store import folder
from experiments.store.folder import RunFolder, reached


def play(out, games=300):
    keys = {"strategies": ["yardstick"], "jobs": 1, "report": False}
    return experiments.run("lost-cities", out=out, games=games, **keys)


def test_two_merged_copies_count_each_game_once(tmp_path, monkeypatch, caplog):
    for name, most in (("one", 70), ("other", 110)):
        monkeypatch.setattr(worker, "MOST_GAMES_IN_A_PART", most)
        rows = play(tmp_path / name).table()
    shutil.copytree(tmp_path / "one", tmp_path / "other", dirs_exist_ok=True)
    pd.testing.assert_frame_equal(experiments.open_run(tmp_path / "other").table(), rows)
    assert "games that other files hold too" in caplog.text
    play(tmp_path / "other")
    assert sorted(pd.read_parquet(tmp_path / "other/games").game_id) == list(range(300))
    assert len(pd.read_parquet(tmp_path / "other/set-aside/games")) == 300


def test_stray_files_are_named_and_set_aside(tmp_path, caplog):
    games = play(tmp_path).path / "games"
    parts = sorted(games.iterdir())
    strays = [f"{parts[0].stem} (conflicted copy).parquet", "Thumbs.db", ".p0.parquet.unfinished"]
    for name in strays:
        shutil.copy(parts[0], games / name)
    play(tmp_path)
    assert sorted(games.iterdir()) == parts
    assert all(name in caplog.text for name in strays)
    assert {path.name for path in tmp_path.glob("set-aside/games/*")} == set(strays)


def test_no_unfinished_file_ever_lies_among_the_parts(tmp_path, monkeypatch):
    written, write_bytes = [], Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda p, d: (written.append(p), write_bytes(p, d)))
    play(tmp_path)
    assert {path.parent for path in written if tmp_path in path.parents} == {tmp_path}


def test_a_new_folder_is_free_despite_what_the_system_put_there(tmp_path):
    (tmp_path / "desktop.ini").touch()
    assert len(play(tmp_path, 10).table()) == 10


@pytest.fixture
def held_open(monkeypatch):
    """How many more times each file refuses to be replaced, as an open one does on Windows."""
    refusals, replace = {}, Path.replace

    def replaced(source, target):
        if refusals.get(target.name):
            refusals[target.name] -= 1
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replaced)
    monkeypatch.setattr(folder, "_WAITS", (0, 0))
    return refusals


def test_a_file_held_open_is_waited_for_and_then_written_beside(tmp_path, held_open, caplog):
    run = RunFolder(tmp_path)
    run.write_editable("list.csv", "first")
    held_open["list.csv"] = 2
    assert run.write_editable("list.csv", "second").name == "list.csv"
    held_open["list.csv"] = 99
    assert run.write_editable("list.csv", "third").name == "list-2.csv"
    assert "close it" in caplog.text
    with pytest.raises(BalanceError, match=r"list\.csv is open in another program; close it"):
        run.write("list.csv", "fourth")
    assert (tmp_path / "list.csv").read_text() == "second"


def test_training_tries_its_folder_first(tmp_path, monkeypatch):
    from experiments.commands import balance

    def read_only(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", read_only)
    monkeypatch.setattr("experiments.training.fitting.Training", None)
    train = balance.get_command(None, "train")
    with pytest.raises(BadInput, match="cannot be written to"):
        train.main(["lost-cities", "--out", str(tmp_path / "new")], standalone_mode=False)


def test_a_file_on_another_drive_is_named_in_full(tmp_path, monkeypatch):
    def on_another_drive(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    assert reached(tmp_path / "bots.py", tmp_path / "out") == "../bots.py"
    monkeypatch.setattr("os.path.relpath", on_another_drive)
    assert Path(reached(tmp_path / "bots.py", tmp_path / "out")) == (tmp_path / "bots.py").resolve()
