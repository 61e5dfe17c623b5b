"""What every command has in common: options, Ctrl-C and odd surroundings."""

import json
import os
import subprocess
import sys

import pytest

import experiments
from experiments.commands.listing import _group

pytestmark = pytest.mark.slow

CTRL_C_ON_IMPORT = """
import signal, sys
sys.addaudithook(lambda kind, of: kind == "import" and of[0] == "click" and signal.raise_signal(2))
from experiments.cli import main
main()
"""


def python(code, *arguments, cwd):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_a_list_given_twice_is_joined_and_a_number_is_warned_of(balance, tmp_path):
    twice = ["--strategies", "yardstick", "--strategies", "random", "--games", 9, "--games=4"]
    done = balance("sweep", "lost-cities", *twice, "--no-report", "--out", "run")
    assert "--games is given twice; the last counts" in done.stderr
    rows = experiments.open_run(tmp_path / "run").table()
    assert list(rows.strategy_0) == ["yardstick", "random"] * 2


def test_a_long_default_does_not_squeeze_the_list_of_parameters(balance):
    lines = balance("list", "magic-city").stdout.splitlines()
    assert max(map(len, lines)) <= 100
    assert ["spots", "the", "worker", "spots"] in [line.split() for line in lines]


def test_a_style_is_listed_by_where_it_departs_from_default(balance):
    lines = [" ".join(line.split()) for line in balance("list", "lost-cities").stdout.splitlines()]
    assert "staller those of default, but pile_reluctance=-3.0" in lines


def test_a_long_name_is_listed_on_a_line_of_its_own():
    rows = [("x" * 120, "the long one"), ("short", "the short one")]
    assert list(_group("Rules", rows))[1:] == [
        "  " + "x" * 120,
        "         the long one",
        "  short  the short one",
    ]


@pytest.mark.parametrize("command", ["sweep", "tournament", "train", "tune", "check"])
def test_ctrl_c_is_heard_during_imports_and_promises_only_what_is_true(tmp_path, command):
    done = python(CTRL_C_ON_IMPORT, command, cwd=tmp_path)
    assert done.returncode == 130 and "Traceback" not in done.stderr
    assert ("games are kept" in done.stderr) == (command in ("sweep", "tournament"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("place", ["out", "list"])
def test_a_name_that_is_not_utf_8_gets_a_message(balance, tmp_path, place):
    name = os.fsdecode(b"caf\xe9.csv")
    (tmp_path / name).write_text("letters,points\nAB,2\n")
    options = ["--out", name[:-4]] if place == "out" else ["--set", f"challenges={name}"]
    done = balance("sweep", "magic-city", "--games", 4, *options, status=2)
    assert "is not UTF-8" in done.stderr and "caf" in done.stderr
    assert "--games" not in done.stderr


def test_a_notebooks_own_file_that_hides_a_package_is_named(tmp_path):
    (tmp_path / "strategies.py").touch()
    done = python("from experiments import run", cwd=tmp_path)
    assert "strategies.py hides balance's own 'strategies'; rename it" in done.stderr


def test_search_follows_the_default_that_the_experiment_names(balance, tmp_path):
    def scores(name, **weights):
        keys = {"game": "lost-cities", "strategies": ["search"], "games": 4}
        keys["weights"] = {"search": {"budget": 0}, **weights}
        run = experiments.run(keys, out=tmp_path / name, report=False, jobs=1)
        return list(run.table().score_0)

    keys = {"games": 4, "strategies": ["gambler"], "report": False, "jobs": 1}
    gamblers = experiments.run("lost-cities", out=tmp_path / "gamblers", **keys).table()
    assert scores("plain") != scores("run", default={"from": "gambler"}) == list(gamblers.score_0)
    balance("replay", "run", 3)
    manifest = json.loads((tmp_path / "run/manifest.json").read_bytes())
    assert manifest["strategies"]["default"]["name"] == "gambler"
    with pytest.raises(experiments.BadInput, match="strategy default"):
        scores("run")
