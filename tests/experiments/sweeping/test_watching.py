"""`sweep --watch`, as a designer uses it."""

import json
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.store.stored_run import StoredRun
from experiments.sweeping.comparison import comparisons
from experiments.sweeping.watch_steps import Request, first, read, refined, rough
from reports.page.summary import as_json
from reports.report import RunReport
from tests.conftest import BALANCE, ROOT
from tests.support.sheets import as_xlsx

QUICK = Changes(games=300, questions=[])
posix = pytest.mark.skipif(sys.platform == "win32", reason="the test sends a POSIX signal")


@pytest.fixture(autouse=True)
def design(tmp_path, monkeypatch):
    for name in ("stalls.py", "stalls.csv"):
        shutil.copy(ROOT / "tests" / "support" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def save(name, old, new):
    """By a rename, as many editors do."""
    text = Path(name).read_text()
    assert old in text
    Path("saving.tmp").write_text(text.replace(old, new))
    Path("saving.tmp").replace(name)


def request(changes=QUICK, experiment="stalls.py"):
    return Request(experiment, changes, None, Workers(1), False, ["sweep", experiment, "--watch"])


@contextmanager
def watching(*options):
    command = [BALANCE, "sweep", "stalls.py", "--watch", "--ask", "none", "--jobs", "1", *options]
    process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    lines = queue.Queue()
    threading.Thread(target=lambda: [*map(lines.put, process.stdout)], daemon=True).start()

    def until(words):
        told = ""
        while words not in told:
            told += lines.get(timeout=300)
            assert "Traceback" not in told
        return told

    try:
        yield process, until
    finally:
        if process.poll() is None:
            process.kill()


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    for _ in range(300):
        if all(map(has_ended, processes)):
            return True
        time.sleep(0.1)
    return False


def runs():
    return sorted(path.name for path in Path("runs").iterdir())


@posix
@pytest.mark.slow
def test_a_mistake_gets_its_message_and_the_next_save_a_rough_and_a_refined_answer():
    with watching("--games", "3000") as (process, until):
        assert "Changes: runs/stalls/changes.html" in until("Watching stalls.py and stalls.csv")
        kept = Path("runs/stalls/report.html").read_bytes()
        save("stalls.csv", "Gold,6,7", "Gold,six,7")
        assert "Error: stalls.csv, row 7" in until("Waiting for another save")
        Path(".~lock.stalls.csv#").write_text("a spreadsheet's lock")
        save("stalls.csv", "Gold,six,7", "Gold,1,20")
        told = until("Refining")
        assert "Rough answer" in told and "3,000 games of stalls before, and 2,000 after" in told
        assert "Gold, cost: 6 → 1" in told and "* games" not in told
        assert "Mean score" in told.partition("Moved")[2].partition("\n\n")[0]
        assert "3,000 games of stalls before, and 3,000 after" in until("Watching")
        save("stalls.csv", "Moon,9,50", "Moon,9,50\n")
        assert "answer" not in until("Nothing differs from runs/stalls-2")
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        until("The watch has ended")
        assert process.wait(60) == 130 and children and have_ended(children)
    assert runs() == ["stalls", "stalls-2"]
    assert Path("runs/stalls/report.html").read_bytes() == kept
    assert "Gold, cost" in Path("runs/stalls/changes.html").read_text("utf-8")


@posix
@pytest.mark.scheduled
@pytest.mark.parametrize("backend", ["threads", "processes"])
def test_a_save_cancels_the_sweep_in_hand_and_leaves_no_worker(backend):
    endless = ("--games", "2000000000", "--backend", backend, "--jobs", "2", "--out", "runs/mine")
    with watching(*endless) as (process, until):
        until(" left")
        workers = [p for p in process.children(True) if "resource_tracker" not in str(p.cmdline())]
        save("stalls.csv", "Moon,9,50", "Moon,9,50\n")
        until("That save changes nothing")
        assert all(each.is_running() for each in workers)
        save("stalls.csv", "Gold,6,7", "Gold,1,20")
        assert "Error" not in until("stalls: ")
        assert workers and have_ended(workers)
        until(" left")
        workers = process.children(recursive=True)
        process.kill()
        assert have_ended(workers)
    assert runs() == ["mine", "mine-2"]
    assert StoredRun.open(Path("runs/mine")).parts[0].games_played[0] > 0


@pytest.mark.scheduled
def test_an_open_tab_follows_and_a_cancelled_refinement_leaves_no_folder(browser):
    with watching("--games", "3000") as (_, until):
        until("Watching")
        page = browser.new_page()
        page.goto(Path("runs/stalls/changes.html").absolute().as_uri())
        page.get_by_text("Nothing yet").wait_for()
        save("stalls.csv", "Gold,6,7", "Gold,5,7")
        until("Refining")
        save("stalls.csv", "Gold,5,7", "Gold,<b>x</b>,7")
        page.locator("#status.failed").get_by_text("<b>x</b>").wait_for()
        page.get_by_text("This is a rough answer").wait_for()
        save("stalls.csv", "Gold,<b>x</b>,7", "Gold,1,20")
        until("Refined answer")
        page.get_by_text("After: runs/stalls-2").wait_for()
        page.get_by_text("The last full report").click()
        page.wait_for_url("**/stalls-2/report.html")
        assert runs() == ["stalls", "stalls-2"]


@pytest.mark.scheduled
@pytest.mark.parametrize(
    ("name", "words"), [("lost-cities", "no file of yours to watch"), ("no.toml", "no such file")]
)
def test_with_nothing_to_watch_it_ends_with_a_message(name, words):
    done = subprocess.run([BALANCE, "sweep", name, "--watch"], capture_output=True, text=True)
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr


@pytest.mark.scheduled
def test_a_refused_folder_ends_it():
    Path("taken").mkdir()
    Path("taken/notes.txt").write_text("mine")
    command = [BALANCE, "sweep", "stalls.py", "--watch", "--ask", "none", "--out", "taken"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "--out" in done.stderr and "Waiting" not in done.stderr


def test_a_save_counts_only_if_it_changes_a_cell_a_key_or_the_code():
    def key(cost=1, notes="", **sheets):
        goods = [["name", "cost", "points"], *([name, cost, 3] for name in "ABCD")]
        Path("goods.xlsx").write_bytes(as_xlsx(goods=goods, **sheets))
        keys = f'game = "stalls.py"\n{notes}\n[rules]\ngoods = "goods.xlsx#goods"\n'
        Path("mine.toml").write_text(keys)
        reading = read(request(experiment="mine.toml"))
        assert {path.name for path in reading.files} == {"mine.toml", "stalls.py", "goods.xlsx"}
        assert not reading.error
        return reading.key

    usual = key()
    save("stalls.py", "REST = 3", "REST = 3  # a remark")
    assert key(notes="# a remark", scribbles=[["an idea"]]) == usual
    assert len({usual, key(cost=2), key(notes="seed = 2"), key(notes="effort = 2")}) == 4
    save("stalls.py", "REST = 3", "SPARE = 1\nREST = 3")
    assert key() != usual


def test_a_missing_sheet_is_still_watched():
    Path("stalls.csv").unlink()
    reading = read(request())
    assert "no such file" in str(reading.error) and reading.files[Path("stalls.csv")] is None


@pytest.mark.slow
def test_the_last_player_gives_the_rough_answer_as_it_is_and_then_trains_on():
    def learned(path):
        return json.loads(Path(path, "manifest.json").read_bytes())["strategies"]["learned"]

    asked = request(replace(QUICK, strategies=["learned"], effort=0.01))
    last = first(asked, False).run
    save("stalls.csv", "Gold,6,7", "Gold,1,7")
    assert "not yet learned the change" in rough(asked, last, Path("rough")).text
    assert learned("rough")["weights"] == learned(last)["weights"]
    answer = refined(asked, last, Path("scratch"))
    run, told = answer.run, " ".join(answer.text.split())
    assert "games → trained again, on" in told and "network" not in told and "anew" in told
    games = learned(last)["weights"]["training"]["games"]
    assert learned(run)["weights"]["training"]["earlier_games"] == games
    assert StoredRun.open(run).manifest.command == f"balance sweep stalls.py --from {last}"


def test_changed_prices_come_first_and_a_rough_verdict_alone_is_no_change(monkeypatch):
    before = first(request(), False).run
    save("stalls.csv", "Gold,6,7", "Gold,1,7")
    save("stalls.csv", "Dust,1,0", "Dust,1,1")
    after = first(request(), False).run
    same = [("Dust", 1, None, None, None, "not tested"), ("Salt", 2, 2.0, 1.5, 2.5, "fair")]
    prices = {
        str(before): [
            ("Tea", 3, 4.0, 3.6, 4.4, "too strong"),
            ("Silk", 4, 4.0, 3.8, 4.2, "fair"),
            ("Gold", 6, 6.0, 5.5, 6.5, "fair"),
        ],
        str(after): [
            ("Tea", 3, 3.9, 2.9, 4.9, "fair"),
            ("Silk", 4, 3.0, 2.5, 3.5, "too weak"),
            ("Gold", 1, 5.8, 5.0, 6.6, "too strong"),
        ],
    }

    def summary(part):
        keys = "card", "printed", "fair", "low", "high", "verdict"
        rows = [*prices[part.run.folder], *same]
        return {"prices": [dict(zip(keys, row, strict=True)) for row in rows]}

    monkeypatch.setattr(RunReport, "summary", property(summary))
    stored = [StoredRun.open(run) for run in (before, after)]
    for run in stored:
        run.parts[0].manifest.questions["prices"] = 1
    (full,), (brief,) = comparisons(*stored), comparisons(*stored, is_rough=True)
    assert [each.card for each in full.prices] == ["Gold", "Dust", "Tea", "Silk"]
    assert [each.card for each in brief.prices] == ["Gold", "Dust", "Silk"]
    assert " ".join(" ".join(full.lines()).split()).startswith(
        "Prices * Gold: printed 1, fair at 5.8 (5.0 to 6.6): too strong. "
        "Before: printed 6, fair at 6.0 (5.5 to 6.5): fair."
    )
    assert full.chapter.sections[0].findings[0].text.startswith("Gold is now too strong, at 1.")
    gold, dust, *_ = json.loads(as_json(full.summary))["prices"]
    assert (gold["card"], gold["before"]["printed"], dust["after"]["fair"]) == ("Gold", 6, None)
    assert gold["after"] == {
        "printed": 1,
        "fair": 5.8,
        "low": 5,
        "high": 6.6,
        "verdict": "too strong",
    }
