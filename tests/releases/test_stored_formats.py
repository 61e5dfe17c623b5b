"""What a user stored in format 1 still opens, whole. Never write these files anew."""

import shutil

import pytest

import experiments
from tests.conftest import ROOT

RUNS = {
    "magic-city": ({"games": 120, "points": 300, "challenges": 1522, "seats": 180}, 72.425),
    "lost-cities": ({"games": 60, "expeditions": 396, "handshake_risk": 233}, 47.3667),
}


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/data/format-1", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_keeps_its_rows_and_gets_a_report(name, tmp_path, balance):
    rows, mean_score = RUNS[name]
    run = experiments.open_run(tmp_path / name)
    assert {table: len(run.table(table)) for table in run.tables} == rows
    assert run.figures("mean_score").value[0] == pytest.approx(mean_score, abs=1e-3)
    balance("report", name)
    assert f"{mean_score:.1f}" in (tmp_path / name / "report.html").read_text(encoding="utf-8")


def test_an_experiment_plays_with_its_lists_weights_and_strategy(tmp_path, balance):
    balance("sweep", "experiment.toml", "--out", "again", "--no-report")
    games = experiments.open_run(tmp_path / "again").table()
    assert len(games) == 120
    assert games.strategy_0.nunique() == 2
    assert "magic-city" in balance("compare", "magic-city", "again").stdout
