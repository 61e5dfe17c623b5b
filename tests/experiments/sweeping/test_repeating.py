"""A run's folder as an experiment."""

import shutil

import pandas as pd
import pytest

from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.store.stored_run import StoredRun
from experiments.sweeping.resuming import study_named
from experiments.sweeping.sweep import sweep
from tests.conftest import ROOT
from tests.support.reports import report, section

EXPERIMENT = """
game = "magic-city"
games = 60
seed = 5
strategies = ["random"]
questions = []
[rules]
cards = "mine.csv"
market_deck_size = {2 = 58, 3 = 70}
[vary]
players = [2, 3]
[targets]
mean_rounds = [5, inf]
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """Its experiment and its cards are gone."""
    home, away = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("away") / "moved run"
    cards = (ROOT / "experiments" / "magic_city" / "cards.csv").read_text("utf-8")
    (home / "mine.csv").write_text("\n".join(cards.splitlines()[:-3]), "utf-8")
    (home / "mine.toml").write_text(EXPERIMENT, "utf-8")
    changes = Changes(set={"hand_size": 6}, vary={"draft_size": [6, 10]})
    sweep(load_study(str(home / "mine.toml"), changes), home / "run", Workers(1))
    shutil.move(home / "run", away)
    shutil.rmtree(home)
    return away


def games(folder):
    return pd.read_parquet(folder / "games").sort_values(["point", "game_id"], ignore_index=True)


def test_a_moved_run_gives_the_same_games_without_its_files(moved, tmp_path):
    again = sweep(study_named(str(moved), Changes()), tmp_path, Workers(1))
    pd.testing.assert_frame_equal(games(tmp_path), games(moved))
    assert again.manifest.targets == {"mean_rounds": [5, None]}
    assert again.manifest.experiment == StoredRun.open(moved).manifest.experiment


def test_a_file_that_is_named_again_is_read_again(moved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "experiments" / "magic_city" / "cards.csv", "mine.csv")
    old, new = (
        study_named(str(moved), Changes(set=changed)).parts[0].points[0].rules
        for changed in ({}, {"cards": "mine.csv"})
    )
    assert len(new["cards"].rows) == len(old["cards"].rows) + 3
    assert new["hand_size"] == 6


def test_a_change_is_told_from_todays_rule(moved):
    run = StoredRun.open(moved)
    assert run.manifest.today == {"draft_size": 10}
    texts = [each.text for each in section(report(run).page, "What the sweep changes").findings]
    assert any("draft size to 6, in place of today's 10, raises mean rounds" in t for t in texts)


def test_an_older_run_names_its_own_command():
    with pytest.raises(BadInput, match="name the experiment itself, as in: balance sweep"):
        study_named(str(ROOT / "tests" / "data" / "release-1" / "runs" / "plain"), Changes())
