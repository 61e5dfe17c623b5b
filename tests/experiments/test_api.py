"""The Python API gives what the command line and the Parquet files give."""

import numpy as np
import pandas as pd
import pytest

import experiments


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    written = {"game": "lost-cities", "strategies": ["yardstick"], "games": 300}
    vary = {"expedition_cost": np.array([10, 30])}
    return experiments.run(written, vary=vary, jobs=1, out=tmp_path_factory.mktemp("run"))


def test_a_run_is_a_folder_with_a_report(results):
    games = experiments.open_run(results.path).table()
    stored = pd.read_parquet(results.path / "games").sort_values(["point", "game_id"])
    assert games.score_0.tolist() == stored.score_0.tolist()
    assert len(games) == 600
    assert (results.path / "report.html").is_file()
    assert all(len(results.table(name, ["game_id"])) for name in results.tables)


def test_figures_agree_with_the_table(results):
    figures = results.figures("mean_turns").set_index("expedition_cost")
    means = results.table().groupby("expedition_cost").turns.mean()
    assert figures.value.to_dict() == pytest.approx(means.to_dict())
    assert (figures.low < figures.value).all()
    assert (figures.value < figures.high).all()
    assert {"mean_turns"} < set(results.figures().figure)


def test_a_wrong_name_gets_the_nearest(results):
    with pytest.raises(experiments.BadInput, match="did you mean 'games'"):
        results.table("game")
    with pytest.raises(experiments.BadInput, match="did you mean 'mean_turns'"):
        results.figures("mean_turn")
    with pytest.raises(experiments.BadInput, match="did you mean 'hand_size'"):
        experiments.run("lost-cities", set={"handsize": 7})
