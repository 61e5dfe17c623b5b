"""Tables reduced part by part give what pandas gives from the whole."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.plugin.plugin import outline_of
from experiments.store import parts
from experiments.store.stored_run import PartTables
from reports.analysis.games import games_of
from reports.report import RunReport
from reports.statistics.estimates import mean
from reports.statistics.tally import Rows, tally
from tests.support.reports import made_up


def table(points, games, **columns):
    keys = {"point": np.repeat(range(points), games), "game_id": np.tile(range(games), points)}
    return pd.DataFrame(keys | columns).astype(np.int32)


@settings(max_examples=30)
@given(st.integers(1, 3), st.sampled_from([1, 70, 3000]), st.sampled_from([2, 9, 2**31 - 1]))
def test_sums_histograms_and_records_match_pandas(points, games, reach):
    rng, size = np.random.default_rng(games), points * games
    frame = table(
        points, games, x=rng.integers(-reach, reach, size), kind=rng.integers(-1, 3, size)
    )

    def measure(rows):
        kinds = rows.by(rows["kind"], 2)
        last = rows.at([points - 1]).sums(rows["x"])
        profile = kinds.profile(rows["x"], "counts", squares=np.square)
        return profile | {"x": kinds.sums(rows["x"]), "top": rows.highest(rows["x"]), "last": last}

    sums = tally(made_up(frame, [("a", "a")] * points), "games", ["x", "kind"], measure)
    for point, kind in np.ndindex(points, 2):
        x = frame.query(f"point == {point} and kind == {kind}")["x"].astype(float)
        histogram = sums["counts"][point, kind]
        assert sums["x"][point, kind].sum() == x.sum()
        assert sums["squares"][point, kind].sum() == pytest.approx((x**2).sum())
        assert dict(zip(histogram.values, histogram.counts, strict=True)) == dict(x.value_counts())
    top = frame.loc[frame["x"].idxmax()]
    assert (sums["top"].point, sums["top"].game_id) == (top["point"], top["game_id"])
    assert sums["last"].sum() == frame["x"][-games:].astype(float).sum()


def test_games_that_share_a_deal_are_one_observation():
    deals = np.random.default_rng(1).integers(0, 100, 500)

    def interval(copies):
        run = made_up(table(1, 500 * copies, x=np.repeat(deals, copies)), games_per_deal=copies)
        sums = tally(
            run, "games", ["x"], lambda rows: {"x": rows.sums(rows["x"]), "n": rows.sums()}
        )
        return mean(sums["x"], sums["n"]).interval()

    assert (interval(6).low, interval(6).high) == pytest.approx((interval(1).low, interval(1).high))


def three_seats(head_start, games=20_000):
    scores = np.random.default_rng(1).integers(0, 20, (3, games)) + np.array(
        [[0], [0], [head_start]]
    )
    columns = {f"score_{seat}": scores[seat] for seat in range(3)}
    return made_up(table(1, games, rounds=5, stalled=0, **columns), [("a",) * 3])


@pytest.mark.parametrize(("head_start", "verdict"), [(0, "negligible"), (1, "matters")])
def test_a_planted_head_start_shows_as_seat_advantage(head_start, verdict):
    run = three_seats(head_start)
    figure = RunReport(run, outline_of(None)).figures["seat_advantage"]
    assert figure.of(run).interval().verdict(figure.smallest) == verdict


def test_all_general_figures_come_from_one_scan_until_there_are_more_games():
    run = three_seats(0, games=100)
    for figure in RunReport(run, outline_of(None)).figures.values():
        assert figure.of(run).shape == (1,)
    assert run.tables.scans == 1
    run.tables.games = three_seats(0, games=150).tables.games
    assert games_of(run).played == [150]


def test_a_percentiles_interval_covers():
    trials, games = 300, 1000
    frame = table(trials, games, x=np.random.default_rng(1).integers(0, 10_000, trials * games))
    run = made_up(frame, [("a", "a")] * trials)
    counts = tally(run, "games", ["x"], lambda rows: {"x": rows.histogram(rows["x"])})["x"]
    low, high = np.array([counts[trial].quantile_limits(0.99) for trial in range(trials)]).T
    assert 0.93 <= np.mean((low <= 9899) & (high >= 9899)) < 1


def test_a_record_goes_to_the_first_game_in_whatever_order_the_rows_come():
    frame = table(2, 3, x=[0, 7, 7, 7, 0, 0])[::-1]
    top = Rows(frame, np.ones(2)).highest(frame["x"].to_numpy())
    assert (top.value, top.point, top.game_id) == (7, 0, 1)


def test_a_blank_is_no_record():
    rows = Rows(table(1, 3), np.ones(1))
    assert rows.highest(np.array([1, np.nan, 3])).game_id == 2
    assert not rows.highest(np.full(3, np.nan)).found


@pytest.mark.parametrize("in_files", [False, True])
def test_small_parts_are_read_together_and_large_ones_alone(tmp_path, in_files):
    """In a file, these rows take almost no room."""
    tables, start = PartTables({}), 0
    for games in (10, 20, 30, 200_000, 200_000, 40, 50):
        ids = pa.table({"game_id": np.arange(start, start + games, dtype=np.int32)})
        (file := tmp_path / str(start)).write_bytes(parts.encode(ids))
        stored = {"games": file if in_files else ids}
        tables.add("games", {parts.Part(0, start, 1, start + games): stored})
        start += games
    assert list(tables.scan("games", ["game_id"], len)) == [60, 200_000, 200_000, 90]
