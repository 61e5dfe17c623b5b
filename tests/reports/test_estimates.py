"""Each estimator finds a planted truth, finds nothing where there is none, and covers."""

import numpy as np
import pytest

from reports.statistics.estimates import (
    Estimate,
    Interval,
    Verdict,
    bonferroni,
    mean,
    rate,
    spread,
    stack,
)
from tests.support.reports import by_fold

TRIALS = 2000


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def mean_of(values):
    return mean(by_fold(values), by_fold(np.ones_like(values)))


def rate_of(hits):
    return rate(by_fold(hits), by_fold(np.ones_like(hits)))


def coverage(estimate, truth, level=0.95):
    low, high = estimate.limits(level)
    return np.mean((low <= truth) & (truth <= high))


def test_with_a_game_in_each_fold_a_mean_has_students_interval():
    values = np.array([2.0, 4, 4, 4, 5, 5, 7, 9])
    interval, reach = mean_of(values).interval(), 2.364624 * values.std(ddof=1) / 8**0.5
    assert (interval.value, interval.count) == (5, 8)
    assert (interval.low, interval.high) == pytest.approx((5 - reach, 5 + reach))


@pytest.mark.parametrize("games", [5, 70, 600])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_means_cover_at_their_level(rng, games, level):
    estimate = mean_of(rng.normal(3, 2, (TRIALS, games)))
    assert coverage(estimate, 3, level) == pytest.approx(level, abs=0.025)


def test_spreads_and_ratios_cover(rng):
    values = rng.normal(10, 2, (TRIALS, 600))
    deviation = spread(by_fold(values), by_fold(values**2), by_fold(np.ones(600)))
    assert deviation.value == pytest.approx(values.std(axis=1, ddof=1))
    assert coverage(deviation, 2) == pytest.approx(0.95, abs=0.02)
    assert coverage(deviation / mean_of(values), 0.2) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("chance", [0.002, 0.03, 0.5, 0.999])
def test_rates_cover_even_when_the_event_is_rare(rng, chance):
    assert 0.92 <= coverage(rate_of(rng.random((TRIALS, 400)) < chance), chance) <= 0.997


def test_an_event_never_seen_is_not_called_impossible():
    never = rate_of(np.zeros(200))
    assert never.interval() == Interval(0, 0, pytest.approx(0.02, abs=0.001), 200)
    assert (never - never).interval().verdict(0.01) == Verdict.UNDECIDED


def test_shared_deals_pair_a_difference_and_other_deals_do_not_break_it(rng):
    luck, other_luck = rng.normal(0, 30, (2, TRIALS, 300))
    changed = mean_of(luck + rng.normal(1, 1, luck.shape))
    paired, unpaired = changed - mean_of(luck), changed - mean_of(other_luck)
    assert paired.error.max() < unpaired.error.min() / 10
    assert {each.verdict(0.5) for each in paired.intervals()} == {Verdict.MATTERS}
    for difference in (paired, unpaired):
        assert coverage(difference, 1) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("shares", [[0.25] * 4, [0.31, 0.23, 0.23, 0.23], [0.3, 0.3, 0.2, 0.2]])
def test_the_largest_distance_covers_even_when_nothing_differs(rng, shares):
    winners = rng.choice(4, (TRIALS, 1, 300), p=shares)
    largest = rate_of(winners == np.arange(4)[:, None]).largest(absolute=True, around=0.25)
    assert 0.945 <= coverage(largest, max(shares) - 0.25) < 1
    assert coverage(largest[::2] - largest[1::2], 0) >= 0.95


def test_correction_keeps_false_alarms_rare_among_sixty(rng):
    nothing = mean_of(rng.normal(0, 1, (400, 60, 61)))

    def alarms(level):
        low, high = nothing.limits(level)
        return ((low > 0) | (high < 0)).any(axis=1).mean()

    assert alarms(0.95) > 0.85
    assert alarms(bonferroni(60)) < 0.08


@pytest.mark.parametrize("values", [[], [3.0], [3.0, 3.0, 3.0]])
def test_too_few_games_give_no_interval_and_no_verdict(values):
    interval = mean_of(np.array(values)).interval()
    assert np.isnan([interval.low, interval.high]).all()
    assert interval.verdict(1) == Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(1, 2, "matters"), (-3, -2, "matters"), (0.1, 0.9, "negligible"), (0.5, 3, "undecided")],
)
def test_a_verdict_needs_the_whole_interval(low, high, verdict):
    assert Interval((low + high) / 2, low, high).verdict(1) == verdict


def test_what_cannot_be_told_is_left_out_of_sums_and_maxima(rng):
    known = mean_of(rng.normal(5, 1, 100))
    both = stack([known, Estimate.exact(np.nan)])
    assert both.average().interval() == known.interval()
    assert both.largest().interval() == known.interval()
    assert not both[1].interval().known
