"""Which parameters move a figure, where the answer was planted."""

from types import SimpleNamespace

import numpy as np
import pytest

from reports.analysis.figures import Figure
from reports.analysis.points import effects_on, parameters_of
from reports.page.words import PLAIN
from reports.statistics.estimates import mean
from tests.support.reports import by_fold

FIGURE = Figure("x", "X", "", PLAIN, 1.0, estimate=None)


def effects(rng, truth, **values):
    """Every point has the same deals, and some luck of its own."""
    rows = zip(*(np.asarray(each).tolist() for each in values.values()), strict=True)
    points = [dict(zip(values, row, strict=True)) for row in rows]
    games = truth[:, None] + rng.normal(0, 5, 122) + rng.normal(0, 1, (len(truth), 122))
    estimate = mean(by_fold(games), by_fold(np.ones(122)))
    parameters = parameters_of(SimpleNamespace(values=points, varied=list(values)))
    found = effects_on(FIGURE, estimate, parameters, len(parameters))
    return {effect.parameter.name: effect for effect in found}


def test_a_grid_finds_a_slope_and_clears_the_idle():
    cost, idle = np.repeat([1, 2, 3], 2), np.tile(["x", "y"], 3)
    found = effects(np.random.default_rng(1), -2.0 * cost, cost=cost, idle=idle)
    assert found["cost"].change.low < -4 < found["cost"].change.high
    assert (found["cost"].verdict, found["idle"].verdict) == ("matters", "negligible")


def test_effects_that_cancel_on_average_are_not_called_negligible():
    cost, mode = np.repeat([1, 2], 2), np.tile([-1, 1], 2)
    found = effects(np.random.default_rng(1), 4.0 * (cost - 1.5) * mode, cost=cost, mode=mode)
    assert found["cost"].verdict == "matters"
    assert found["cost"].change.value == pytest.approx(4 * found["cost"].held["mode"], abs=0.5)


def test_a_sample_does_not_clear_rules_that_act_only_together():
    rng = np.random.default_rng(1)
    first, second = rng.random((2, 2000)) - 0.5
    found = effects(rng, 12 * first * second, first=first, second=second)
    assert [effect.verdict for effect in found.values()] == ["undecided"] * 2


def test_a_sample_finds_a_slope_a_hump_and_a_switch_and_clears_the_idle():
    rng = np.random.default_rng(1)
    slope, hump, idle = rng.random((3, 100))
    switch = rng.random(100) < 0.5
    truth = 5 * slope - 16 * (hump - 0.5) ** 2 + 3 * switch
    found = effects(rng, truth, slope=slope, hump=hump, switch=switch, idle=idle)
    sizes = {name: abs(effect.change.value) for name, effect in found.items()}
    assert sizes == pytest.approx({"slope": 5, "hump": 4, "switch": 3, "idle": 0}, abs=0.25)
    assert [effect.verdict for effect in found.values()] == ["matters"] * 3 + ["negligible"]


def test_what_a_fit_misses_does_not_pass_for_an_effect():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(200):
        rough, idle = rng.random((2, 40))
        change = effects(rng, 9 * np.sin(20 * rough), rough=rough, idle=idle)["idle"].change
        alarms += change.low > 0 or change.high < 0
    assert alarms <= 10


def test_too_few_points_tell_nothing():
    rng = np.random.default_rng(1)
    first, second = rng.random((2, 5))
    assert effects(rng, first, first=first, second=second) == {}
