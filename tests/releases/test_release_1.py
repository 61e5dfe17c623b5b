"""The two promises to users of release 1. That release wrote `data/release-1`: never edit it.

Only public names and commands are used here, so that these tests outlast any change of layout.
"""

import hashlib
import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import experiments

KEPT = Path(__file__).parent.parent / "data" / "release-1"
RUNS = json.loads((KEPT / "runs.json").read_bytes())
OFFERED = json.loads((KEPT / "offered.json").read_bytes())
NOT_REPLAYED = {"lost-cities", "explorer"}  # They seat that release's own `learned`.
NOT_RESUMED = {*NOT_REPLAYED, "magic-city", "night-ferry"}
RETIRED_KEYS = {
    "magic-city": {"challenge_values", "challenge_classes", "suggested_challenges", "card_values"}
}


@pytest.fixture(autouse=True)
def kept(tmp_path):
    shutil.copytree(KEPT, tmp_path, dirs_exist_ok=True)


def digests(run, columns):
    """Of each table, in the columns that release 1 gave it."""
    found = {}
    for table, names in columns.items():
        rows = pd.read_parquet(run / table).sort_values(["point", "game_id"], kind="stable")
        text = rows[names].to_csv(index=False, lineterminator="\n", float_format="%.6f")
        found[table] = f"{len(rows)} rows, {hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return found


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_whole(name, tmp_path):
    then, folder = RUNS[name], tmp_path / "runs" / name
    run = experiments.open_run(folder / then["part"])
    for table in run.tables:
        rows = then["rows"][str(Path(then["part"], table).as_posix())]
        assert rows.startswith(f"{len(run.table(table))} rows")
    assert sorted(run.tables) == sorted(path.name for path in run.path.glob("*/") if path.is_dir())
    assert run.figures("mean_score").value[0] == pytest.approx(then["mean_score"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.scheduled) if n == "dice" else n for n in RUNS]
)
def test_a_run_reports_and_goes_on_or_names_its_version(name, tmp_path, balance):
    then, folder = RUNS[name], tmp_path / "runs" / name
    shutil.copytree(folder, tmp_path / "before")
    balance("report", folder)
    summary = json.loads((folder / "summary.json").read_bytes())
    assert set(then["summary_keys"]) - summary.keys() == RETIRED_KEYS.get(name, set())
    assert digests(folder, then["columns"]) == then["rows"]

    replay = ("replay", folder / then["part"], then["game_id"])
    if name in NOT_REPLAYED:
        assert "balance 1.0.0" in balance(*replay, status=2).stderr
    else:
        done = balance(*replay)
        assert done.stdout.splitlines()[-1] == then["scores"] and "Warning" not in done.stderr

    more = (*then["command"].split(), "--games", then["more_games"], "--out", folder, "--no-report")
    if name in NOT_RESUMED:
        assert "balance 1.0.0" in balance(*more, status=2).stderr
        assert digests(folder, then["columns"]) == then["rows"]
    else:
        min((folder / then["part"] / "games").iterdir()).unlink()
        balance(*more)
        assert digests(folder, then["columns"]) == then["more_rows"]

    balance("compare", "before", folder, "--out", "compared")
    for part in json.loads((tmp_path / "compared/compare.json").read_bytes())["parts"]:
        changed = {re.split("[ .]", each["what"])[0] for each in part["differences"]}
        assert changed <= {"games", "questions", "version"}
        assert ("games" in changed) == (name not in NOT_RESUMED)


@pytest.mark.scheduled
@pytest.mark.slow
def test_a_program_runs(tmp_path):
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


@pytest.mark.parametrize("module", OFFERED["names"])
def test_every_name_keeps_its_value_or_its_parameters(module):
    loaded = importlib.import_module(module)
    for name, then in OFFERED["names"][module].items():
        now = getattr(loaded, name)
        if isinstance(then, list):
            assert list(inspect.signature(now).parameters)[: len(then)] == then, name
        elif then is not None:
            assert now == then, name


def test_the_kept_programs_use_every_name_and_option():
    text = "".join(path.read_text(encoding="utf-8") for path in KEPT.glob("*.py"))
    names = [name for names in OFFERED["names"].values() for name in names]
    words = [*names, *OFFERED["commands"], *OFFERED["options"]]
    assert [word for word in words if not re.search(rf"{word}\b", text)] == []
