"""Playing to a precision gives the same rows however it gets there."""

import logging

import pandas as pd
import pytest

from experiments.running.backends import Workers
from experiments.setup.study import Study
from experiments.store.folder import RunFolder
from experiments.sweeping.sweep import sweep
from tests.support.timer import timer

WINDOWS = "[vary]\nelection_window = [2, 10]"


def play(out, error=None, games=50_000, jobs=1):
    experiment = timer(WINDOWS, games=games, precision={"mean_rounds": error} if error else {})
    run = sweep(Study("timer", "", [experiment]), out, Workers(jobs))
    assert not run.parts[0].partial
    rows = pd.read_parquet(out / "games")
    return rows.sort_values(["point", "game_id"], ignore_index=True)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return play(tmp_path_factory.mktemp("whole"), 0.12)


def test_it_stops_soon_after_the_noisiest_point_is_known(whole):
    needed = (1.96 * 10**0.5 / 0.12) ** 2  # 11 equally likely lengths have a variance of 10
    counts = whole.groupby("point").size()
    assert counts[0] == counts[1] and 0.8 * needed < counts[1] < 2 * needed


def test_jobs_do_not_matter(whole, tmp_path):
    pd.testing.assert_frame_equal(play(tmp_path, 0.12, jobs=2), whole)


def test_an_interrupted_run_stops_at_the_same_place(whole, tmp_path, monkeypatch):
    write_part = RunFolder.write_part

    def fail_late(folder, part, tables):
        if part.first_game >= 1200 and part.end_point == 2:
            raise KeyboardInterrupt
        return write_part(folder, part, tables)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "write_part", fail_late)
        play(tmp_path, 0.12)
    for _ in range(2):
        pd.testing.assert_frame_equal(play(tmp_path, 0.12), whole)


def test_games_is_the_cap_and_a_higher_one_goes_on(whole, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("balance"), "propagate", True)
    assert len(play(tmp_path, 0.12, games=1500)) == 3000
    assert "known only to within" in caplog.text
    pd.testing.assert_frame_equal(play(tmp_path, 0.12), whole)


def test_earlier_games_are_kept_but_not_looked_at(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("balance"), "propagate", True)
    caplog.set_level(logging.INFO, "balance")
    play(tmp_path, games=4000)
    assert len(play(tmp_path, 0.12)) == 8000
    assert "after 1,200 games" not in caplog.text and "is known to within" in caplog.text
