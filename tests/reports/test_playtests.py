"""Playtests among made-up games, whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from reports.comparison.placing import LEAD, LENGTH, SCORE, Placing, Playtest
from reports.comparison.playtests import Playtests, pace
from tests.support.reports import made_up


def games(rng, count, rounds=12, scores=(50, 50)):
    """Scores grow with a game's length, as they do in real games."""
    length = rng.binomial(16, 0.5, count) + rounds - 8
    table = {"point": 0, "game_id": np.arange(count), "rounds": length}
    for seat, (name, mean) in enumerate(zip("ab", scores, strict=True)):
        table[f"score_{seat}"] = (rng.normal(mean, 10, count) + 3 * (length - rounds)).astype(int)
        table[f"strategy_{seat}"] = name if scores[0] != scores[1] else "a"
    return pd.DataFrame(table)


def sheet(table):
    rows = table[["rounds", "score_0", "score_1"]].to_numpy().tolist()
    return [Playtest(row, 2, length, scores) for row, (length, *scores) in enumerate(rows, 2)]


def placing(run, playtests):
    return Placing.of(run, "a", playtests, [0] * len(playtests))


def flagged(run, size, sheets=300, **rules):
    pool = sheet(games(np.random.default_rng(size), size * sheets, **rules))
    return np.mean([placing(run, pool[at::sheets]).differs for at in range(sheets)])


@pytest.fixture(scope="module")
def run():
    return made_up(games(np.random.default_rng(0), 5000))


@pytest.mark.parametrize("size", [1, 8])
def test_sheets_from_the_same_rules_are_seldom_flagged(run, size):
    assert 0 < flagged(run, size) < 0.08


def test_a_gap_of_the_stated_size_is_found_four_times_in_five(run):
    gaps = placing(run, sheet(games(np.random.default_rng(1), 10))).gaps
    assert gaps[0].shows_from == pytest.approx(2, abs=0.1)
    assert 0.7 < flagged(run, 10, rounds=14) < 0.9


def test_a_small_run_does_not_make_a_long_sheet_look_different():
    rng = np.random.default_rng(2)
    runs = (made_up(games(rng, 20)) for _ in range(30))
    assert sum(placing(each, sheet(games(rng, 80))).differs for each in runs) <= 4


def test_places_count_half_of_the_ties_and_ignore_the_order_of_seats():
    table = games(np.random.default_rng(3), 99).assign(rounds=10, score_0=range(99), score_1=0)
    gaps = placing(made_up(table), [Playtest(2, 2, 10, [0, 24])]).gaps
    places = {gap.measure: gap.placed[0].among.place(gap.placed[0].value) for gap in gaps}
    assert places == {LENGTH: 0.5, SCORE: 0.25, LEAD: 0.25}


def test_any_other_length_is_flagged_where_all_games_have_one():
    run = made_up(games(np.random.default_rng(4), 500).assign(rounds=10))
    assert [placing(run, [Playtest(2, 2, n)]).differs for n in (10, 11)] == [False, True]


def test_a_mistyped_score_is_named_and_does_not_condemn_the_sheet(run):
    playtests = sheet(games(np.random.default_rng(5), 12))
    assert placing(run, playtests).odd_rows == []
    slipped = placing(run, [*playtests, Playtest(14, 2, 12, [520, 48])])
    assert (slipped.odd_rows, slipped.differs) == ([14], False)


def test_strategies_at_one_table_are_told_apart_by_their_scores():
    rng = np.random.default_rng(6)
    run = made_up(games(rng, 2000, scores=(30, 50)), [("a", "b")])

    def most_alike(count, score):
        playtests = sheet(games(rng, count, scores=(score, score)))
        return Playtests(run, playtests, {"both": [0] * count}).most_alike

    assert most_alike(12, 50) == ["the b player"]
    assert most_alike(12, 30) == ["the a player"]
    assert len(most_alike(1, 40)) == 2


def test_the_pace_has_an_honest_interval():
    rng = np.random.default_rng(7)
    lengths = rng.integers(8, 16, (400, 4))
    paces = [pace(list(n * rng.normal(5, 1, 4)), list(n)) for n in lengths]
    assert 0.9 < np.mean([each.low < 5 < each.high for each in paces]) < 0.99
    assert pace([60], [12]).value == 5
    assert np.isnan(pace([60], [12]).low)
