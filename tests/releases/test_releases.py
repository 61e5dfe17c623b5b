"""The two promises. Each release wrote its own folder, `data/release-N`: never edit those.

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

DATA = Path(__file__).parent.parent / "data"
VERSIONS = {"release-1": "1.0.0", "release-2": "1.1.0"}
RUNS = {
    f"{release}/{name}": run
    for release in VERSIONS
    for name, run in json.loads((DATA / release / "runs.json").read_bytes()).items()
}
OFFERED = json.loads((DATA / "release-1" / "offered.json").read_bytes())
# They seat a `learned` that today's player is not.
NOT_REPLAYED = {"release-1/lost-cities", "release-1/explorer", "release-2/circus"}
# Today's Magic City has other cards and weights, and `handshake_risk` has other players.
NOT_RESUMED = {
    *NOT_REPLAYED,
    *(f"release-1/{name}" for name in ("magic-city", "plain", "citizen", "study", "night-ferry")),
    "release-2/lost-cities",
}
RETIRED_KEYS = {
    "release-1/magic-city": {
        "challenge_values", "challenge_classes", "suggested_challenges", "card_values"
    },
    "release-2/city": {"challenge_ceilings", "challenge_class_ceilings"},
}  # fmt: skip
REWORDED = {"release-2/city"}  # Its sheet is now refused as unclear, so it goes on by its copy.
LONG = {"release-1/dice"}  # Its second opinion trains `learned`.


def copied(name, target):
    """Returns the run's folder, in a copy of all that its release left."""
    release, _, run = name.partition("/")
    shutil.copytree(DATA / release, target, dirs_exist_ok=True)
    return target / "runs" / run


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
    then, folder = RUNS[name], copied(name, tmp_path)
    run = experiments.open_run(folder / then["part"])
    for table in run.tables:
        rows = then["rows"][str(Path(then["part"], table).as_posix())]
        assert rows.startswith(f"{len(run.table(table))} rows")
    assert sorted(run.tables) == sorted(path.name for path in run.path.glob("*/") if path.is_dir())
    assert digests(folder, then["columns"]) == then["rows"]
    assert run.figures("mean_score").value[0] == pytest.approx(then["mean_score"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.scheduled) if n in LONG else n for n in RUNS]
)
def test_a_run_reports_and_goes_on_or_names_its_version(name, tmp_path, balance):
    then, folder = RUNS[name], copied(name, tmp_path)
    version = f"balance {VERSIONS[name.partition('/')[0]]}"
    shutil.copytree(folder, tmp_path / "before")
    balance("report", folder)
    summary = json.loads((folder / "summary.json").read_bytes())
    assert set(then["summary_keys"]) - summary.keys() == RETIRED_KEYS.get(name, set())
    assert digests(folder, then["columns"]) == then["rows"]

    replay = ("replay", folder / then["part"], then["game_id"])
    if name in NOT_REPLAYED:
        assert version in balance(*replay, status=2).stderr
    else:
        done = balance(*replay)
        assert done.stdout.splitlines()[-1] == then["scores"] and "Warning" not in done.stderr

    command = ["sweep", folder] if name in REWORDED else then["command"].split()
    more = (*command, "--games", then["more_games"], "--out", folder, "--no-report")
    if name in NOT_RESUMED:
        assert version in balance(*more, status=2).stderr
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "game", "file", "points"),
    [
        ("release-1", "lost-cities", "learned.json", None),
        ("release-1", "magic-city", "default.json", 21245),
        ("release-2", "lost-cities", "heuristic.json", 9504),
        ("release-2", "penny_circus.py", "circus.json", None),
    ],
)
def test_a_weights_file_plays_and_is_left_alone(release, game, file, points, tmp_path, balance):
    """The points are those of the same command in release 2; with none, it is trained anew."""
    copied(release, tmp_path)
    players = "--strategies", f"{file},random", "--ask", "none", "--effort", 0.05
    players += ("--set", "cards=engines") if game == "magic-city" else ()
    done = balance("sweep", game, *players, "--games", 200, "--out", "run", "--no-report")
    games = experiments.open_run(tmp_path / "run").table()
    if points:
        assert games.score_0.sum() + games.score_1.sum() == points
    else:
        assert "has the network of an earlier version" in done.stderr
        assert games.win_0.where(games.strategy_0 == file, games.win_1).mean() > 0.8
    assert (tmp_path / file).read_bytes() == (DATA / release / file).read_bytes()


@pytest.mark.scheduled
@pytest.mark.parametrize("release", VERSIONS)
def test_a_program_runs(release, tmp_path):
    copied(release, tmp_path)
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
    text = "".join(path.read_text(encoding="utf-8") for path in (DATA / "release-1").glob("*.py"))
    names = [name for names in OFFERED["names"].values() for name in names]
    words = [*names, *OFFERED["commands"], *OFFERED["options"]]
    assert [word for word in words if not re.search(rf"{word}\b", text)] == []
