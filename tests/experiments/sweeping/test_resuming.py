"""What a run knows of the code and files that played it."""

import json
import math
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import experiments
from experiments import BadInput
from experiments.files.code import UserFile
from experiments.running import runner
from experiments.store.parts import Part, encode
from experiments.store.stored_run import StoredRun
from experiments.sweeping.comparison import comparisons
from experiments.sweeping.recorded_games import recorded_game
from experiments.sweeping.report import write_report
from simulator import Record
from simulator.jit.hashes import cache_key, signature, source_signature
from tests.conftest import ROOT
from tests.support.games import EARLIER_WEIGHTS

KEPT = ROOT / "tests/data/release-1"
QUIETLY = {"report": False, "jobs": 1, "questions": [], "strategies": ["default"]}

BOT = """from helper import threshold

def timid(table, me, rules, rng):
    return 0 if table.turns > threshold() or me.faces & (me.faces - 1) == 0 else 1
"""
FROM_A_SHEET = """packed.sides = int(settings.dice[1:])
    packed.sides += int(open(__file__.replace("dice.py", "bonus.csv")).read())"""


@pytest.fixture(autouse=True)
def design(tmp_path, monkeypatch):
    shutil.copytree(KEPT, tmp_path / "design")
    monkeypatch.chdir(tmp_path / "design")


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def play(out, game="dice.py", games=40, **keys):
    return experiments.run(game, out=out, games=games, **QUIETLY | keys)


def compared(before, after):
    (comparison,) = comparisons(StoredRun.open(Path(before)), StoredRun.open(Path(after)))
    moves = {move.figure.name: move.change for move in comparison.moves}
    return [each.what for each in comparison.differences], moves


def test_a_file_that_pack_reads_is_named_when_it_changes():
    edit("dice.py", "packed.sides = int(settings.dice[1:])", FROM_A_SHEET)
    for out, bonus in (("before", "0"), ("after", "9")):
        Path("bonus.csv").write_text(bonus)
        play(out)
    (what,), moves = compared("before", "after")
    assert "a file that it reads" in what
    assert 0 < moves["mean_score"].low < moves["mean_score"].value < moves["mean_score"].high
    with pytest.raises(BadInput, match="a file that it reads was edited, so restore"):
        recorded_game(Path("before"), "games", 0, 3)
    with pytest.raises(BadInput, match="a file that it reads was edited"):
        play("before", games=80)


def test_runs_that_differ_with_no_recorded_cause_get_real_intervals():
    for out, seed in (("before", 1), ("after", 2)):
        play(out, seed=seed)
    edit("after/manifest.json", '"seed": 2', '"seed": 1')
    (what,), moves = compared("before", "after")
    assert "do not record" in what
    assert moves["mean_score"].low < moves["mean_score"].high


def test_a_helper_is_imported_kept_with_the_run_and_watched():
    Path("bot.py").write_text(BOT)
    Path("helper.py").write_text("from limits import MOST\ndef threshold():\n    return MOST\n")
    Path("limits.py").write_text("MOST = 3")
    assert play("run", strategies=["bot.py:timid"]).table().rerolls.max() == 4
    Path("limits.py").write_text("MOST = 1")
    assert play("other", strategies=["bot.py:timid"]).table().rerolls.max() == 2
    with pytest.raises(BadInput, match=r"code of the strategy bot\.py:timid has changed"):
        play("run", strategies=["bot.py:timid"])
    for name in ("bot.py", "helper.py", "limits.py"):
        Path(name).unlink()
    assert recorded_game(Path("run"), "games", 0, 3)[-1].startswith("scores: ")


@pytest.mark.slow
def test_a_bot_imports_its_own_game(balance):
    Path("bot.py").write_text(
        "import dice\nfrom dice import Cup\ndef bold(table, me: Cup, rules, rng):\n"
        "    return 1 if dice.is_legal(table, me, rules, 1) else 0\n"
    )
    assert play("run", strategies=["bot.py:bold"]).table().rerolls.mean() > 6
    assert "bold" in balance("validate", "design/bot.py").stdout


@pytest.mark.parametrize(
    ("helper", "message"),
    [
        ("def threshold(:\n", r"helper\.py, line 1: SyntaxError"),
        ("import nowhere\n", r"helper\.py, line 1: .*'nowhere'.*files beside it"),
        ("def threshold():\n    return 1 // 0\n", r"helper\.py, line 2: .*ZeroDivisionError"),
    ],
)
def test_a_helpers_mistake_has_its_line(helper, message):
    Path("bot.py").write_text(BOT)
    Path("helper.py").write_text(helper)
    with pytest.raises(experiments.BalanceError, match=message):
        play("run", strategies=["bot.py:timid"])


def test_a_run_resumes_from_another_directory(monkeypatch):
    def sweep(out, folder, games):
        players = [f"{folder}citizen.py:citizen", f"{folder}default.json"]
        vary = {"challenges": ["shipped", f"{folder}list.csv"]}
        return play(out, "magic-city", games, strategies=players, vary=vary).table()

    Path("list.csv").write_text("letters,points\nAB,2\n")
    sweep("grown", "", 4)
    whole = sweep("whole", "", 8)
    monkeypatch.chdir("..")
    pd.testing.assert_frame_equal(sweep("design/grown", "design/", 8), whole)
    Path("design/list.csv").write_text("letters,points\nAB,3\n")
    with pytest.raises(BadInput, match="list of challenges"):
        sweep("design/grown", "design/", 12)


def test_an_old_run_minds_an_edit_of_its_strategy_and_of_nothing_else():
    keys = {"strategies": ["citizen.py:citizen", "default"]}
    earlier = {name: value for name, value in EARLIER_WEIGHTS.items() if name != "endgame"}
    keys["game"] = {"game": "magic-city", "weights": {"default": earlier}}
    keys["set"] = {"cards": "runs/citizen"}
    edit("citizen.py", "def citizen(", "def unused(n):\n    return n\n\n\ndef citizen(")
    edit("citizen.py", "Stirs all", "It stirs all")
    shutil.copytree("runs/citizen", "copy")
    assert len(play("copy", games=14, **keys).table()) == 14
    edit("citizen.py", "seen + 5 * first", "seen + 6 * first")
    for run in ("copy", "runs/citizen"):
        with pytest.raises(BadInput, match="code of the strategy citizen"):
            play(run, games=16, **keys)


def test_an_old_run_refuses_the_new_play():
    with pytest.raises(BadInput, match="weights of the strategy default"):
        play("runs/plain", {"game": "magic-city", "weights": {"default": {"endgame": 1}}})


def test_shipped_code_that_plays_otherwise_is_refused_with_the_version_needed(monkeypatch):
    monkeypatch.setattr(runner, "SECONDS", math.inf)  # A busy machine would check fewer games.
    path = min(play("run", "lost-cities", 8, strategies=["yardstick"]).path.glob("games/*"))
    rows = pd.read_parquet(path)
    last = len(rows) - 1
    rows.loc[last, "score_0"] += 1
    data = encode(pa.Table.from_pandas(rows))
    path.unlink()
    path.with_name(Part.named(path.name).file_name(data)).write_bytes(data)
    with pytest.raises(BadInput, match=r"go otherwise: a rule or a player has changed since bal"):
        play("run", "lost-cities", 16, strategies=["yardstick"])
    with pytest.raises(BadInput, match="a rule or a player has changed since"):
        recorded_game(Path("run"), "games", 0, last)


def keys_of(table, *above):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table[:1]):
        yield (*above, key)
        own = key in ("weights", "rules", "values", "rows", "questions", "versions", "tables")
        if isinstance(value, dict | list) and not own:
            yield from keys_of(value, *above, key)


@pytest.mark.slow
def test_a_manifest_that_lacks_any_key_gets_a_message():
    text = Path("runs/citizen/manifest.json").read_text(encoding="utf-8")
    refused = 0
    for *above, last in keys_of(json.loads(text)):
        table = manifest = json.loads(text)
        for key in above:
            table = table[key]
        del table[last]
        Path("runs/citizen/manifest.json").write_text(json.dumps(manifest))
        try:
            write_report(StoredRun.open(Path("runs/citizen")))
        except BadInput as error:
            assert "manifest.json is damaged" in str(error)
            refused += 1
    assert refused > 40


def function_with(constant):
    def steps():
        return "constant"

    steps.__code__ = steps.__code__.replace(co_consts=(None, constant))
    return steps


@pytest.mark.parametrize(("one", "other"), [(slice(1), slice(6)), (1j, 2j), (Path("a"), Path("b"))])
def test_a_constant_of_any_kind_counts_in_the_cache_key(one, other):
    assert cache_key(function_with(one)) == cache_key(function_with(one))
    assert cache_key(function_with(one)) != cache_key(function_with(other))


def test_signatures_are_the_same_on_every_python():
    file = UserFile.read(Path("citizen.py"))
    assert signature(file.module.citizen) == "f06b2f0a2acd9e49"
    assert source_signature(file.source, "citizen") == "a62e8b1b8ec3d986"


def test_a_users_signature_does_not_follow_the_layout_of_our_table():
    def signed(ours, own):
        table = type("Table", (Record,), {"__annotations__": ours, "__module__": "simulator.game"})
        board = type("Board", (table,), {"__annotations__": own})
        state = type("State", (Record,), {"__annotations__": {"table": board}})

        def world():
            return state

        return signature(world)

    before = signed({"rounds": int}, {"load": int})
    assert before == signed({"rounds": int, "bans": int}, {"load": int})
    assert before != signed({"rounds": int}, {"load": float})
