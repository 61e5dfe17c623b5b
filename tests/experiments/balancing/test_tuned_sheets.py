"""The copies of a designer's own files that `tune` writes."""

import json

import openpyxl
import pytest

from experiments.balancing.tuned_files import write_copies
from experiments.balancing.tuner import tune
from experiments.files.columns import SheetOptions
from experiments.files.sheets import read_list
from experiments.magic_city.lists import CARDS, CHALLENGES
from experiments.running.backends import Workers
from experiments.store.folder import RunFolder
from tests.support.sheets import as_xlsx
from tests.support.timer import TIMER, command, timer

MINE = "Combo;Worth;Art\r\nAB;2;a.png\r\nCD;2;b.png\r\nAC;2;\r\nBD;2;\r\nAAA;1;<b>.png\r\n"
OPTIONS = "[sheets.challenges]\ncolumns.points = 'Worth'\n"
# The bounds leave one way to mend the order, whatever the games say.
TUNING = """
[targets]
mean_rounds = [1, 50]
[tune]
challenge_points.pure3%s = [1, 9]
order = "challenge_points: pair < pure3"
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_bytes(MINE.encode())


def tuned(tables, **rules):
    experiment = timer(OPTIONS + tables, games=600, set={"challenges": "mine.csv"} | rules)
    return tune(experiment, Workers(1))


def test_two_lists_of_one_workbook_share_its_copy(tmp_path):
    cards = [line.split(",") for line in CARDS.shipped.read_text().splitlines()]
    book = as_xlsx(Cards=cards, Goals=[line.split(";") for line in MINE.splitlines()])
    (tmp_path / "game.xlsx").write_bytes(book)
    tables = "cards = 'game.xlsx#Cards'\nchallenges = 'game.xlsx#Goals'\n" + OPTIONS + TUNING % ""
    (tmp_path / "a.toml").write_text(f"{TIMER}{tables}card_points.Filibuster = [7, 7]\n")
    done = command("tune", "a.toml", "--games", 600, "--out", "out")
    assert "Goals!B6, points of AAA: 1 -> 3" in done.stdout and "2 cells changed" in done.stdout
    assert (tmp_path / "game.xlsx").read_bytes() == book
    copy = openpyxl.load_workbook(tmp_path / "out/game-tuned.xlsx")
    assert [cell.value for cell in copy["Goals"][6]] == ["AAA", 3, "<b>.png"]
    for kind, tab, columns in ((CARDS, "Cards", {}), (CHALLENGES, "Goals", {"points": "Worth"})):
        plain = read_list(tmp_path / f"out/tuned-{kind.name}.csv", kind, SheetOptions())
        options = SheetOptions(sheet=tab, columns=columns)
        assert read_list(tmp_path / "out/game-tuned.xlsx", kind, options) == plain
    (sheet,) = json.loads((tmp_path / "out/summary.json").read_text())["sheets"]
    assert [(cell["tab"], cell["new"]) for cell in sheet["cells"]] == [
        ("Cards", "7"),
        ("Goals", "3"),
    ]
    assert "points of AAA" in (tmp_path / "out/report.html").read_text("utf-8")


def test_each_player_count_gets_its_own_copy_if_they_differ(tmp_path):
    rules = {"challenge_points": {"2": {}, "3": {"pair": 4}}, "market_deck_size": 26}
    found = tuned("[vary]\nplayers = [2, 3]\n" + TUNING % ".each", **rules)
    copies = list(write_copies(found, RunFolder(tmp_path)))
    assert [copy.source for copy in copies] == [f"mine.csv for {n} players" for n in (2, 3)]
    three = MINE.replace(";2;", ";4;").replace(";1;", ";5;")
    assert (tmp_path / "mine-tuned-2-players.csv").read_bytes() == MINE.replace(
        ";1;", ";3;"
    ).encode()
    assert (tmp_path / "mine-tuned-3-players.csv").read_bytes() == three.encode()


def test_an_earlier_copy_that_the_experiment_reads_is_spared(tmp_path):
    folder, earlier = RunFolder(tmp_path), MINE.replace("AC;2", "AC;0")
    folder.write_editable("mine-tuned.csv", earlier)
    tables = f"{OPTIONS}[vary]\nchallenges = ['mine.csv', 'mine-tuned.csv']\n{TUNING % ''}"
    copies = list(write_copies(tune(timer(tables, games=600), Workers(1)), folder))
    assert (tmp_path / "mine-tuned.csv").read_bytes() == earlier.encode()
    assert copies[0].copy.endswith("mine-tuned-2.csv") and len(copies) == 2


def test_a_list_that_was_edited_meanwhile_is_not_copied(tmp_path):
    found = tuned(TUNING % "")
    (tmp_path / "mine.csv").write_text(MINE.replace("AB;2", "AB;7"))
    (copy,) = write_copies(found, RunFolder(tmp_path))
    assert not copy.copy and "edited in the meantime" in copy.notes[0]
