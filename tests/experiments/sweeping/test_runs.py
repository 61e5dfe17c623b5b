"""Run folders: the same rows however they are made, and nothing lost."""

import errno
import os
import shutil
import signal
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from experiments.files.errors import BadInput, BalanceError
from experiments.running import worker
from experiments.store.folder import RunFolder
from experiments.store.parts import Part, gaps
from experiments.store.stored_run import StoredRun
from tests.conftest import BALANCE
from tests.support.runs import assert_same_rows, play, rows, wait_for_parts

YARDSTICK = {"strategies": ["yardstick"]}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(worker, "MOST_GAMES_IN_A_PART", 70)


@pytest.mark.parametrize(
    ("game", "vary", "tables"),
    [
        ("lost-cities", {"deals": [1, 3]}, ("games", "expeditions")),
        ("magic-city", {"players": [2, 3, 4]}, ("games", "challenges", "points")),
    ],
)
def test_rows_do_not_depend_on_jobs_or_part_size(tmp_path, monkeypatch, game, vary, tables):
    changes = {"games": 300, "vary": vary, "strategies": ["default", "random"]}
    play(tmp_path / "one", game, **changes)
    monkeypatch.setattr(worker, "MOST_GAMES_IN_A_PART", 37)
    play(tmp_path / "two", game, jobs=2, **changes)
    play(tmp_path / "other seed", game, seed=2, **changes)
    assert_same_rows(tmp_path / "one", tmp_path / "two", tables)
    assert not rows(tmp_path / "one").equals(rows(tmp_path / "other seed"))


def test_games_table_has_the_promised_columns(tmp_path):
    play(
        tmp_path, "magic-city", games=60, vary={"players": [2, 3]}, strategies=["default", "random"]
    )
    games = rows(tmp_path)
    assert {"players", "stalled", "rounds", "election_draw"} <= set(games)
    assert list(games["game_id"]) == [*range(60)] * 2
    assert games.filter(like="win_").sum(axis=1).round(9).eq(1).all()
    assert games["score_2"].isna().equals(games["players"] == 2)
    seatings = games[games["players"] == 3].filter(like="strategy_").value_counts()
    assert list(seatings) == [20, 20, 20]
    points = rows(tmp_path, "points").query("seat == 1")
    sources = points[["politics", "effects", "spot", "challenges", "taken"]].sum(axis=1)
    assert list(sources) == list(games["score_1"])


def test_a_game_id_has_the_same_deal_at_every_point(tmp_path):
    play(tmp_path, games=200, vary={"bonus_length": [50, 60]}, **YARDSTICK)
    first, second = (list(point["score_0"]) for _, point in rows(tmp_path).groupby("point"))
    assert first == second
    assert len(set(first)) > 20


def test_more_games_extend_a_run_and_fewer_lose_nothing(tmp_path, small_parts):
    vary = {"vary": {"hand_size": [7, 8]}, **YARDSTICK}
    play(tmp_path / "whole", games=250, **vary)
    play(tmp_path / "grown", games=100, **vary)
    earlier = contents(tmp_path / "grown" / "games")
    play(tmp_path / "grown", games=250, **vary)
    assert earlier.items() <= contents(tmp_path / "grown" / "games").items()
    assert not play(tmp_path / "grown", games=10, **vary).parts[0].partial
    assert_same_rows(tmp_path / "whole", tmp_path / "grown")


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"seed": 2}, "seed is 1, not 2"),
        ({"set": {"hand_size": 7}}, "hand_size is 8, not 7"),
        ({"strategies": ["random"]}, "points or strategies"),
        ({"vary": {"suits": [5, 6]}}, "points or strategies"),
        ({"game": "magic-city", "strategies": ["random"]}, "lost-cities"),
    ],
)
def test_another_experiment_is_refused(tmp_path, other, reason):
    play(tmp_path, games=20, **YARDSTICK)
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=reason):
        play(tmp_path, **{"games": 20, **YARDSTICK, **other})
    assert contents(tmp_path) == before


def test_a_questions_rows_are_not_adopted_by_another_experiment(tmp_path):
    play(tmp_path, games=5, questions=["slowing"], **YARDSTICK)
    shutil.rmtree(tmp_path / "games")
    with pytest.raises(BadInput, match="seed"):
        play(tmp_path, games=5, questions=["slowing"], seed=7, **YARDSTICK)


@pytest.mark.scheduled
@pytest.mark.slow
def test_a_question_that_builds_on_another_is_played_anew_when_that_answer_moves(tmp_path):
    def suggested(out, games):
        asked = {"questions": ["suggested_challenges"], "games": games}
        run = play(tmp_path / out, "magic-city", strategies=["default"], **asked)
        return run.manifest.lists["challenges"]["suggested"]

    assert suggested("grown", 400) != suggested("grown", 600) == suggested("whole", 600)
    assert_same_rows(tmp_path / "grown", tmp_path / "whole", ["suggested_challenges"])


@pytest.mark.scheduled
def test_a_second_opinion_is_played_anew_when_the_list_that_it_tries_moves(tmp_path):
    asked = {
        "questions": ["suggested_challenges"],
        "strategies": ["default"],
        "second_opinions": True,
    }
    for out, games in (("grown", 200), ("grown", 300), ("whole", 300)):
        run = play(tmp_path / out, "magic-city", games=games, **asked)
    assert not run.parts[0].partial
    tables = ["suggested_challenges@cards_challenges", "suggested_challenges@players"]
    assert_same_rows(tmp_path / "grown", tmp_path / "whole", tables)


def test_an_edited_card_list_is_refused(tmp_path):
    sheet = tmp_path / "cards.csv"
    changes = {"games": 5, "set": {"cards": str(sheet)}, "strategies": ["random"]}
    sheet.write_text("name,type,copies,points,effect\nVote,A,60,1,\n")
    play(tmp_path / "run", "magic-city", **changes)
    sheet.write_text("name,type,copies,points,effect\nVote,A,60,2,\n")
    with pytest.raises(BadInput, match="list of cards"):
        play(tmp_path / "run", "magic-city", **changes)


@pytest.mark.parametrize("name", ["report.html", "manifest.json"])
def test_a_folder_of_the_users_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(BadInput, match="Nothing was changed"):
        play(tmp_path, games=5, **YARDSTICK)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_with_no_out_each_experiment_finds_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [play(None, games=5, seed=seed, **YARDSTICK).folder.path.name for seed in (1, 2, 1)]
    assert folders == ["lost-cities", "lost-cities-2", "lost-cities"]


def test_a_file_that_the_user_edited_is_kept(tmp_path):
    folder = RunFolder(tmp_path)
    folder.write_editable("list.csv", "first")
    assert folder.write_editable("list.csv", "second").read_text() == "second"
    (tmp_path / "list.csv").write_text("mine")
    assert folder.write_editable("list.csv", "third").name == "list-2.csv"
    assert (tmp_path / "list.csv").read_text() == "mine"


@pytest.mark.slow
def test_a_second_writer_is_refused(tmp_path, balance):
    with RunFolder(tmp_path / "run").writing():
        done = balance("sweep", "lost-cities", "--out", "run", status=2)
    assert "another balance is writing" in done.stderr


@pytest.mark.parametrize("damage", ["cut short", "one byte", "deleted"])
def test_a_damaged_part_is_named_and_played_again(tmp_path, small_parts, caplog, damage):
    for name in ("sound", "mended"):
        play(tmp_path / name, games=200, **YARDSTICK)
    path = sorted((tmp_path / "mended" / "expeditions").iterdir())[1]
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data[:100] if damage == "cut short" else data)
    if damage == "deleted":
        path.unlink()
    assert StoredRun.open(tmp_path / "mended").parts[0].partial
    play(tmp_path / "mended", games=200, **YARDSTICK)
    assert (path.name in caplog.text) == (damage != "deleted")
    assert_same_rows(tmp_path / "sound", tmp_path / "mended")


def test_a_full_disk_keeps_what_is_finished(tmp_path, small_parts, monkeypatch):
    play(tmp_path / "whole", games=400, **YARDSTICK)
    write_bytes, written = Path.write_bytes, []

    def filling_up(path, data):
        written.append(path)
        if len(written) > 6:
            write_bytes(path, data[:50])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(BalanceError, match="No space left"):
        patch.setattr(Path, "write_bytes", filling_up)
        play(tmp_path / "run", games=400, **YARDSTICK)
    assert 0 < len(rows(tmp_path / "run")) < 400
    play(tmp_path / "run", games=400, **YARDSTICK)
    assert_same_rows(tmp_path / "whole", tmp_path / "run")


def test_a_run_too_large_for_the_disk_is_warned_of(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("experiments.sweeping.run._WORTH_A_DISK_CHECK", 0)
    for free, warned in ((100_000, False), (20_000, True)):
        monkeypatch.setattr("shutil.disk_usage", lambda _, n=free: namedtuple("Usage", "free")(n))
        play(tmp_path / str(free), games=2000, **YARDSTICK)
        assert ("the disk has" in caplog.text) == warned


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_reports_and_resumes(tmp_path, balance, stop, status):
    command = ["sweep", "lost-cities", "--strategies", "yardstick", "--jobs", "1", "--out", "run"]
    process = subprocess.Popen([BALANCE, *command, "--games", "9000000"], cwd=tmp_path)
    wait_for_parts(tmp_path / "run", process)
    process.send_signal(getattr(signal, stop))
    assert process.wait() == status
    games = len(rows(tmp_path / "run")) + 1000
    balance("report", "run")
    assert "partial" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8").lower()
    balance(*command, "--games", games, "--no-report")
    play(tmp_path / "whole", games=games, **YARDSTICK)
    assert_same_rows(tmp_path / "whole", tmp_path / "run")


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_ctrl_c_on_processes_ends_with_our_own_message(tmp_path):
    command = [BALANCE, "sweep", "lost-cities", "--strategies", "yardstick", "--out", "run"]
    command += ["--games", "9000000", "--backend", "processes", "--jobs", "2"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    wait_for_parts(tmp_path / "run", process)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].endswith("the same command goes on from them.\n")


def test_gaps_are_what_no_part_holds():
    finished = [Part(0, 0, 2, 10), Part(1, 20, 2, 30), Part(0, 35, 1, 99)]
    assert gaps(finished, 3, range(40)) == [
        [range(10, 35)],
        [range(10, 20), range(30, 40)],
        [range(40)],
    ]
