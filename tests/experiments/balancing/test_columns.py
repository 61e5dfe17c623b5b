"""Targets and `tune` over a whole column, with `*` in place of a card's name."""

import json
import tomllib
from pathlib import Path

import pytest

from experiments.files.errors import BadInput
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.setup.tune_table import levers_of
from tests.conftest import ROOT
from tests.support.runs import command

pytestmark = pytest.mark.slow

STALLS = f"game = '{ROOT / 'tests/support/stalls.py'}'\nstrategies = ['default']\ngames = 1000\n"
EVEN = [f"{name},2,4" for name in ("Tea", "Silk", "Rice", "Wool")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(tables, *goods):
    Path("goods.csv").write_text("\n".join(["name,cost,points", *EVEN, *goods]))
    Path("x.toml").write_text(f"{STALLS}[rules]\ngoods = 'goods.csv'\n{tables}")
    return "x.toml"


def loaded(tables, *goods):
    return load_experiment(written(tables, *goods), Changes())


def test_a_cards_own_target_wins_wherever_it_stands_and_an_open_one_leaves_it_out():
    targets = "move_use = {Tea = [0.5, 1], '*' = [0.1, 0.9], Silk = [0, 0.2], Rice = [-inf, inf]}"
    assert loaded(f"[targets]\n{targets}").file.targets == {
        "move_use.Tea": [0.5, 1],
        "move_use.Wool": [0.1, 0.9],
        "move_use.Silk": [0, 0.2],
    }


def test_a_card_that_is_called_star_keeps_its_name(caplog):
    experiment = loaded(
        "[targets]\nmove_use.'*' = [0.1, 1]\n[tune]\ngood_cost.'*' = [1, 4]", "*,1,1"
    )
    assert "tune.good_cost.*: a card is called *" in caplog.text
    assert "targets.move_use.*: a card is called *" in caplog.text
    assert [*experiment.file.targets] == ["move_use.*"]
    assert [lever.key for lever in levers_of(experiment).levers] == ["good_cost.*"]


def test_magic_city_covers_the_cards_in_the_box_and_the_cells_that_can_change():
    Path("cards.csv").write_text(
        "name,type,copies,points,effect\nA,Politics,90,1,\nB,Magic,90,0,\nSpare,Politics,0,2,"
    )
    tables = "[targets]\ncard_wins.'*' = [-0.1, 0.1]\n[tune]\ncard_points.'*' = [0, 4]"
    Path("x.toml").write_text(f"game = 'magic-city'\n[rules]\ncards = 'cards.csv'\n{tables}")
    experiment = load_experiment("x.toml", Changes())
    assert [*experiment.file.targets] == ["card_wins.A", "card_wins.B"]
    assert [lever.card for lever in levers_of(experiment).levers] == ["A", "Spare"]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ("[targets]\nmove_use.'*' = [5, 80]", r"line 7: targets.move_use.\*: a share is a"),
        ("[targets]\nmove_use.Tea = [-inf, inf]", "at least one end"),
        ("[targets]\nmean_score.'*' = [1, 2]", "stands for every card"),
        ("[tune]\ngood_cost.'*' = [4, 1]", r"line 7: tune.good_cost.\*: the lower bound"),
    ],
)
def test_a_mistake_is_told_once(tables, message):
    with pytest.raises(BadInput, match=message) as error:
        loaded(tables)
    assert len(error.value.mistakes) == 1


def test_a_column_spares_what_is_named_or_varied_and_forces_no_change():
    tables = "[vary]\ngood_cost.Rice = [1, 2]\n[tune]\ngood_cost = {'*' = [3, 5], Tea = [1, 2]}"
    space = levers_of(loaded(tables))
    assert {each.card: list(each.options) for each in space.levers} == {
        "Tea": [1, 2],
        "Silk": [3, 4, 5],
        "Wool": [3, 4, 5],
    }
    assert not space.changes(space.home)


def test_check_names_only_the_cards_that_miss_and_a_run_tells_them_in_one_finding():
    path = written("[targets]\nmove_use.'*' = [0.05, 1]", "Dust,1,0", "Moon,9,9")
    printed = command("check", path, "--jobs", 1, status=1).stdout
    assert "MISSED     move_use.Dust is 0.0%" in printed and "Tea" not in printed
    assert "met        move_use for 4 other cards" in printed
    assert "move_use.Moon is not known" in printed and "[-inf, inf]" in printed
    command("sweep", path, "--ask", "moves", "--games", 200, "--jobs", 1, "--out", "run")
    findings = json.loads(Path("run/summary.json").read_bytes())["findings"]
    assert [each["text"] for each in findings if each["section"] == "Design targets"] == [
        "Use misses the target of 5 to 100% for 1 of 6 cards: Dust (0.0%). "
        "It is undecided for Moon."
    ]


@pytest.mark.scheduled
def test_tune_moves_only_the_cells_of_the_cards_at_fault():
    targets = "[targets]\nmove_use.'*' = [0.05, inf]\nmove_worth.'*' = [-inf, 0.35]"
    path = written(f"{targets}\n[tune]\ngood_points.'*' = [0, 9]", "Dust,2,0", "Salt,2,20")
    command("tune", path, "--jobs", 1, "--out", "tuned")
    summary = json.loads(Path("tuned/summary.json").read_bytes())
    cells = tomllib.loads(Path("tuned/tuned.toml").read_text())["rules"]["good_points"]
    assert cells.keys() == {"Dust", "Salt"} and 0 < cells["Dust"] <= 4 <= cells["Salt"] <= 9
    assert summary["verdict"] == "met" and summary["settings_tried"] < 20


@pytest.mark.scheduled
def test_a_target_that_is_no_cards_own_may_move_any_cell():
    tables = "[targets]\nmean_score = [40, 60]\n[tune]\ngood_points.'*' = [3, 9]"
    command("tune", written(tables), "--jobs", 1, "--out", "tuned")
    assert len(json.loads(Path("tuned/summary.json").read_bytes())["changes"]) == 1
