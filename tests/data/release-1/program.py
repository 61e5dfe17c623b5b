"""A program written against release 1: every command, option and name of the Python API.

Run it in a copy of this folder. The games and players beside it use the names of `simulator`.
"""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from experiments import BadInput, BalanceError, Results, open_run, run

BALANCE = shutil.which("balance", path=Path(sys.executable).parent)


def balance(line, status=0, given=None):
    done = subprocess.run([BALANCE, *line.split()], capture_output=True, input=given)
    assert done.returncode == status, (line, done.stdout, done.stderr)
    return done.stdout.decode(errors="replace")


def stored(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def commands(workers):
    careful = "--strategies dice.py:careful,random"
    rules = "--seed 2 --set dice=d8 --vary players=2,3"
    assert "version" in balance("--version")
    assert "sweep" in balance("--help") + balance("-h")
    assert "lost-cities" in balance("list") and "budget" in balance("list dice.py")
    balance("init starter")
    assert stored_answer("validate starter/cards.csv --json")["lists"]["cards"]["rows"]
    assert stored_answer("validate dice.py:careful --game dice.py --json")["kind"] == "strategies"
    assert not stored_answer("validate missing.toml --json", status=2)["ok"]

    balance(
        f"sweep dice.py --out a --games 60 {careful} {rules} --vary length=2..6 --sample 4 "
        f"--ask skill --precision mean_score=5 {workers} --no-report"
    )
    balance("report a")
    assert {"format", "title", "game", "points", "findings"} <= stored("a/summary.json").keys()
    assert balance("replay a 7 --point 1").splitlines()[-1].startswith("scores: ")
    assert "scores: " in balance("replay a 1 --question skill --uncompiled")
    balance("compare a a --out same")
    assert stored("same/compare.json")["parts"][0]["differences"] == []

    balance(f"tournament dice.py --out t --games 12 {careful} {rules} {workers} --no-report")
    assert len(open_run("t").table()) == 36
    balance(
        "train dice.py --strategy dice.py:careful --against random --generations 1 "
        f"--out trained.json --games 12 {rules} {workers}"
    )
    assert {"format", "game", "strategy", "weights", "confirmation"} <= stored(
        "trained.json"
    ).keys()
    shared = f"--games 1200 {careful} --seed 2 --vary players=2,3 --sample 2 {workers} --no-report"
    balance(f"check dice.toml --strict --error-rate 0.01 --out c --set length=9 {shared}", status=1)
    assert stored("c/summary.json")["targets"]
    balance(f"tune dice.toml --strict --out u --set weights.dice.py:careful.enough=3 {shared}")
    assert "length = 6" in Path("u/tuned.toml").read_text(encoding="utf-8")
    assert "retrain" in balance("tune --retrain --help")

    assert json.loads(balance("referee game.jsonl"))["scores"] == [-44, -24]
    position = Path("position.jsonl").read_bytes()
    advice = balance("advise lost-cities --strategy learned --seed 2 --set deals=1", given=position)
    assert advice.split() == ["play", "GH", "deck"]


def stored_answer(line, status=0):
    return json.loads(balance(line, status))


def python_api():
    results = run(
        "dice.py", out="b", games=30, seed=2, strategies=["dice.py:careful"], set={"dice": "d8"},
        vary={"length": range(2, 4)}, questions=[], jobs=1, report=False,
    )  # fmt: skip
    assert isinstance(results, Results) and results.path == Path("b")
    assert open_run(path="b").tables == ["games", "cups"]
    assert list(results.table(name="games", columns=["throws"])["throws"]) == [4] * 30 + [6] * 30
    figures = results.figures("mean_rounds")
    assert list(figures.columns) == ["figure", "point", "length", "value", "low", "high"]
    assert list(figures["value"]) == [2, 3]
    try:
        run(experiment={"game": "dice.py", "games": 0})
    except BadInput as error:
        assert isinstance(error, BalanceError) and "games" in error.mistakes[0]
    else:
        raise AssertionError("no games were accepted")


if __name__ == "__main__":
    with ExitStack() as stack:
        python_api()
        if find_spec("distributed"):
            from distributed import LocalCluster

            cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
            address = stack.enter_context(cluster).scheduler_address
            commands(f"--jobs 2 --backend dask --scheduler {address}")
        else:
            commands("--jobs 2 --backend threads")
