"""On made-up tables, intervals cover the truth about as often as they say."""

import numpy as np
import pytest

from experiments.magic_city import bans
from experiments.magic_city.variety import true_spread
from reports.analysis.forks import Forks
from reports.statistics.estimates import FOLDS, mean
from tests.support.worlds import asked, covers, made_up, made_up_forks

TRIALS = 120
ABOUT_95 = pytest.approx(0.95, abs=0.04)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_what_a_ban_costs(rng):
    real, costs, hits = asked("worker_spots", 4), np.arange(13), []
    for _ in range(TRIALS):
        forks = Forks(made_up_forks(real, -costs, rng))
        hits.append(covers(bans.losses(forks, list(range(1, 13)), [0])[0], costs[1:]))
    assert np.mean(hits) == ABOUT_95


def test_lengths_their_changes_and_seat_shares(rng):
    real, hits = asked("seats", 4), []
    for _ in range(TRIALS):
        rounds = rng.geometric(0.2, (6, 300)).astype(np.int32) + np.arange(6)[:, None]
        scores = {f"score_{seat}": rng.random((6, 300)) for seat in range(4)}
        answers = made_up(real, rounds=rounds, stalled=rounds < 0, **scores)
        hits.append(
            [
                covers(answers.games.length, 5 + np.arange(6)).mean(),
                covers(answers.games.length[1:] - answers.games.length[:-1], 1).mean(),
                covers(answers.games.seat_wins[4:], 0.25).mean(),
            ]
        )
    assert np.mean(hits, axis=0).tolist() == [ABOUT_95] * 3


@pytest.mark.parametrize("spread", [0, 0.5, 3])
def test_the_spread_between_subsets_leaves_luck_out(rng, spread):
    hits, counts = [], np.ones((100, FOLDS))
    for _ in range(400):
        luck = rng.normal(0, 20, FOLDS) + rng.normal(0, 8, counts.shape)
        interval = true_spread(mean(rng.normal(0, spread, (100, 1)) + luck, counts))
        hits.append(interval.low <= spread <= interval.high)
    assert 0.92 <= np.mean(hits) <= 0.99
