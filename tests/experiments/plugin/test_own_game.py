"""A game in one file outside the package gets every command, and its faults are told plainly."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest

import experiments
from tests.conftest import ROOT
from tests.support.runs import command

FERRY = ROOT / "examples" / "night_ferry.py"


@pytest.mark.scheduled
@pytest.mark.slow
def test_search_beats_random(tmp_path):
    options = {"strategies": ["search", "random"], "set": {"weights.search.budget": 1000}}
    run = experiments.run(
        FERRY, out=tmp_path, games=100, questions=[], effort=0.02, report=False, **options
    )
    games = run.table()
    assert np.where(games.strategy_0 == "search", games.win_0, games.win_1).mean() > 0.8


@pytest.mark.slow
def test_it_gets_every_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FERRY, "ferry.py")
    assert json.loads(command("validate", "ferry.py", "--json").stdout)["players"] == [2, 3, 4]
    command("tournament", "ferry.py", "--games", 8, "--effort", 0.01, "--jobs", 1, "--out", "ranks")
    sweep = [
        "sweep",
        "ferry.py",
        "--games",
        200,
        "--vary",
        "players=2,4",
        "--effort",
        0.01,
        "--jobs",
        1,
    ]
    command(*sweep, "--out", "a")
    command(*sweep, "--out", "b", "--set", "capacity=6", "--ask", "none", "--no-report")
    (tmp_path / "ferry.py").unlink()  # a run keeps its own copy
    (tmp_path / "a" / "report.html").unlink()
    command("report", "a")
    assert "Night Ferry" in (tmp_path / "a" / "report.html").read_text("utf-8")
    row = pd.read_parquet("a/games").query("point == 0 and game_id == 7").iloc[0]
    assert command("replay", "a", 7).stdout.endswith(f"scores: {row.score_0} {row.score_1}\n")
    assert "capacity" in command("compare", "a", "b").stdout


@pytest.mark.slow
def test_it_can_be_installed_under_an_entry_point(tmp_path, balance):
    shutil.copy(FERRY, tmp_path)
    info = tmp_path / "ferry-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: ferry\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[balance.games]\nnight-ferry = night_ferry:game\n")
    options = [
        "--effort",
        0.01,
        "--games",
        50,
        "--ask",
        "none",
        "--jobs",
        1,
        "--no-report",
        "--out",
        "run",
    ]
    balance("sweep", "night-ferry", *options, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert len(pd.read_parquet(tmp_path / "run" / "games")) == 50


def test_it_can_record_tables_of_its_own(tmp_path):
    record = "from simulator import Detail, write_row\n\ndef record(state, rules, ledger):\n"
    record += "    write_row(ledger, 0, (state.table.shown[6],))\n\n"
    path = edited(
        tmp_path,
        "game = Game(",
        f'{record}game = Game(record=record, details=[Detail("seen", ["sixes"])],',
    )
    run = experiments.run(
        path, out=tmp_path / "run", games=50, strategies=["random"], questions=[], report=False
    )
    assert run.table("seen").sixes.between(2, 8).sum() == 50


def edited(folder, old, new):
    source = FERRY.read_text()
    assert source.count(old) == 1
    (folder / "mine.py").write_text(source.replace(old, new))
    return folder / "mine.py"


def line_of(path, text):
    source = path.read_text()
    return source.count("\n", 0, source.index(text)) + 1


NEXT_SEAT = "(seat + 1) % rules.players if table.deck_size > 0 else OVER"
FAULTS = {
    "no table": ("    table: Quay\n", "", "class State", "needs a field `table`"),
    "no seats": ("    seats: Array", "    hands: Array", "class State", "needs `seats"),
    "no players": ("    players: int", "    people: int", "class Rules", "need `players"),
    "text parameter": (
        "    copies: int",
        '    mode: str = "a"\n    copies: int',
        "mode:",
        "not an int",
    ),
    "list parameter": (
        "    copies: int",
        "    ups: list[int] = []\n    copies: int",
        "ups:",
        "not an int",
    ),
    "column's name": (
        "    copies: int",
        "    turns: int = 3\n    copies: int",
        "turns:",
        "already use",
    ),
    "numpy's name": ("    load: int", "    size: int", "    size: int", "numpy keeps the name"),
    "list field": ("    load: int", "    load: list[int]", "load: list", "must be an int"),
    "arguments": (
        "world: State, rules: Rules, ",
        "world: State, ",
        "def imagine",
        "(world, rules, rng)",
    ),
    "no imagine": ("    imagine=imagine,\n", "", "game = Game", "'imagine'"),
    "will not compile": ("table.load += move", "table.lode += move", "table.lode", "'load'"),
    "out of bounds": ("table.shown[move] +=", "table.shown[move + 9] +=", "move + 9", "IndexError"),
    "conflicts raises": ("self.hand_size", "self.hand", "self.hand", "AttributeError"),
    "half a point": ("+= table.aboard[seat]", "+= table.aboard[seat] / 2", "] / 2", "a fraction"),
    "half a start": ("    load: int", "    load: int = 0.5", "load: int", "make it a float"),
    "seat before": ("scores[seat] +=", "scores[seat - 1] +=", "seat - 1", "nobody plays"),
    "divides by 0": ("load += move", "load += move // table.load", "move //", "ZeroDivisionError"),
    "huge state": (
        "    load: int",
        "    load: int\n    big: Array[int] = array(50_000_000)",
        "big:",
        "limit is 2,000,000",
    ),
    "4,097 moves": (
        "    add_move(moves, CAST_OFF)",
        "    for extra in range(4097):\n        add_move(moves, extra)",
        "add_move(moves, extra)",
        "more than 4,096 legal moves",
    ),
    "unimported annotation": (
        "def apply(state: State",
        "def apply(state: Stat",
        "def apply",
        "'Stat' is not defined",
    ),
    "too few seats": ("Array[Hand] = array(SEATS)", "Array[Hand] = array(1)", None, "room for 1"),
    "to_move": (NEXT_SEAT, "seat + 1", None, "to_move is 2"),
    "never ends": ("        cross(state, rules)\n", "        return\n", None, "has not ended"),
    "loses a card": ("    table.shown[stowaway] += 1\n", "", None, "crates of weight"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_told_in_short_with_its_line(tmp_path, fault):
    old, new, culprit, words = FAULTS[fault]
    path = edited(tmp_path, old, new)
    for arguments in (["validate", path], ["sweep", path, "--out", tmp_path / "run"]):
        message = command(*arguments, status=2).stderr.partition("Error: ")[2]
        assert words in message
        assert f"mine.py{f', line {line_of(path, culprit)}' if culprit else ''}: " in message
        assert len(message) < 500
    assert not (tmp_path / "run").exists()


@pytest.mark.scheduled
def test_a_loop_without_end_is_named(tmp_path, balance):
    path = edited(
        tmp_path,
        "    if move == CAST_OFF:",
        "    while move == CAST_OFF:\n        table.load = 0\n    if move == CAST_OFF:",
    )
    # The loop ends only with its process, so the command gets one of its own.
    assert "one call of apply has run" in balance("validate", path, status=2, env=os.environ).stderr


def test_a_game_inside_a_plugin_is_checked_too(tmp_path):
    path = edited(tmp_path, "    seats: Array", "    hands: Array")
    path.write_text(path.read_text() + "from experiments.plugin import Plugin\nit = Plugin(game)\n")
    message = command("sweep", path, "--out", tmp_path / "run", status=2).stderr
    assert f"line {line_of(path, 'class State')}: the state needs `seats" in message


def test_a_fault_keeps_its_line_when_cached_code_has_moved(tmp_path):
    for notes in ("", "# A note.\n" * 3):
        path = edited(tmp_path, "    table.load = 0", f"{notes}    table.load = 0.5")
        message = command("validate", path, status=2).stderr
        assert f"line {line_of(path, 'load = 0.5')}: a fraction" in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("    table.load = 0", "    table.load = LATE / 2", "a fraction"),
        ("    table.load = 0", "    table.load = 0 // (table.turns * 0 + 1 - LATE)", "division by"),
        (
            "add_move(moves, CAST_OFF)",
            "for n in range(1 + 4096 * LATE): add_move(moves, n)",
            "4,096",
        ),
    ],
)
def test_a_fault_that_the_trial_misses_has_its_line_too(tmp_path, old, new, words):
    path = edited(tmp_path, old, new.replace("LATE", "(rules.capacity == 15)"))
    sweep = ["sweep", path, "--vary", "capacity=14,15,16", "--games", 4, "--ask", "none"]
    message = command(*sweep, "--out", tmp_path / "run", status=1).stderr
    assert f"mine.py, line {line_of(path, '== 15')}: " in message
    assert words in message


def test_a_fraction_is_refused_in_pack_too(tmp_path):
    source = (ROOT / "tests/data/release-1/dice.py").read_text()
    path = tmp_path / "mine.py"
    path.write_text(source.replace("int(settings.dice[1:])", "int(settings.dice[1:]) + 0.5"))
    message = command("validate", path, status=2).stderr
    assert f"line {line_of(path, '+ 0.5')}: ValueError: a fraction" in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "old", "new", "words"),
    [
        ("benchmarks/games/pig.py", "start_stream(state.", "pass  # ", "never started"),
        (
            "tests/data/release-1/dice.py",
            "packed.players, packed.length = settings.players,",
            "packed.length =",
            "leaves `players` at 0",
        ),
    ],
)
def test_a_forgotten_line_that_would_skew_every_game_is_named(tmp_path, source, old, new, words):
    (path := tmp_path / "mine.py").write_text((ROOT / source).read_text().replace(old, new))
    assert words in command("validate", path, status=2).stderr


@pytest.mark.scheduled
def test_a_state_at_the_limit_can_be_searched(tmp_path, balance):
    path = edited(tmp_path, "    load: int", "    load: int\n    big: Array[int] = array(249_000)")
    options = [
        "--strategies",
        "search,random",
        "--set",
        "weights.search.budget=20",
        "--ask",
        "none",
    ]
    balance("sweep", path, *options, "--games", 2, "--effort", 0.001, "--no-report", "--out", "run")
    assert len(pd.read_parquet(tmp_path / "run" / "games")) == 2


@pytest.mark.scheduled
@pytest.mark.slow
def test_a_game_and_a_bot_print_from_a_cold_cache_and_a_warm_one(tmp_path, balance):
    path = edited(
        tmp_path, "    table.load = 0", "    table.load = 0\n    print('load', table.load)"
    )
    bot = "def bot(table, me, rules, rng):\n"
    bot += "    print('turn', table.turns, table.scores)\n    return 0\n"
    (tmp_path / "bots.py").write_text(bot)
    sweep = ["sweep", path, "--strategies", "bots.py:bot", "--games", 2, "--ask", "none"]
    cache = os.environ | {"BALANCE_CACHE_DIR": str(tmp_path / "cache")}
    for out in ("cold", "warm"):
        done = balance(*sweep, "--no-report", "--out", out, env=cache)
        assert {"load 0", "turn 0 [0 0 0 0 0 0]"} <= set(done.stdout.splitlines())
        assert ("Compiling" in done.stderr) == (out == "cold")
