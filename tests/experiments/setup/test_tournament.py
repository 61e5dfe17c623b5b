import json

import numpy as np
import pandas as pd
import pytest

from experiments.files.errors import BadInput
from experiments.setup.experiment_file import Changes
from experiments.setup.study import tournament_of
from reports.statistics.estimates import FOLDS
from reports.statistics.ratings import ELO, equilibrium, ratings


def matches(strengths, players, rng, games=40):
    chance = strengths[:, None] / (strengths[:, None] + (players - 1) * strengths)
    met = np.triu(np.ones_like(chance), 1) if players == 2 else 1 - np.eye(len(chance))
    played = np.repeat(met[..., None] * games, FOLDS, axis=-1).astype(int)
    return rng.binomial(played, chance[..., None]).astype(float), played.astype(float)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("planted", [(150, 0, -50, -100), (0, 0, 0, 0)])
def test_rating_intervals_cover_the_truth(players, planted):
    rng, truth, covered = np.random.default_rng(1), np.array(planted), []
    for _ in range(100):
        low, high = ratings(*matches(np.exp(truth / ELO), players, rng), players).limits()
        covered += list((low <= truth) & (truth <= high))
        assert (high - low < 30).all()
    assert 0.91 < np.mean(covered) < 0.99


def test_an_unbeaten_player_has_a_finite_rating():
    wins, games = matches(np.array([1e12, 1.0, 1.0]), 2, np.random.default_rng(1))
    assert 500 < ratings(wins, games, 2).value[0] < 2000


@pytest.mark.parametrize(
    ("edges", "mix"),
    [
        ([[0, 0.1, -0.2], [-0.1, 0, 0.1], [0.2, -0.1, 0]], [0.25, 0.5, 0.25]),
        ([[0, 0.1, 0.2], [-0.1, 0, 0.1], [-0.2, -0.1, 0]], [1, 0, 0]),
    ],
)
def test_the_equilibrium_of_a_circle_and_of_a_ladder(edges, mix):
    games = np.full((3, 3, FOLDS), 100.0)
    share, low, high = equilibrium(games * (0.5 + np.array(edges))[..., None], games)
    assert np.allclose([share, low, high], mix, atol=1e-6)


def test_all_play_all_at_every_player_count_that_the_rules_allow():
    def counts(game, **changes):
        entrants = Changes(strategies=["default", "random", "search"], **changes)
        return [point.values["players"] for point in tournament_of(game, entrants).parts[0].points]

    assert counts("lost-cities") == [2] * 3
    assert counts("magic-city") == [2] * 3 + [3] * 6 + [4] * 6
    assert counts("magic-city", set={"players": 3}) == [3] * 6


def test_bad_entrants_are_refused():
    with pytest.raises(BadInput, match="did you mean 'yardstick'"):
        tournament_of("lost-cities", Changes(strategies=["default", "yardstik"]))
    with pytest.raises(BadInput, match="two or more"):
        tournament_of("lost-cities", Changes(strategies=["default"]))


@pytest.mark.slow
def test_a_tournament_ranks_on_mirrored_deals(tmp_path, balance):
    (tmp_path / "twin.toml").write_text('game = "lost-cities"\n[weights.twin]\nfrom = "yardstick"')
    entrants = "random,yardstick,default,twin"
    balance("tournament", "twin.toml", "--strategies", entrants, "--games", 600, "--out", "run")
    ranked = json.loads((tmp_path / "run" / "summary.json").read_text())["ratings_2"]
    assert [ranked[0]["strategy"], ranked[-1]["strategy"]] == ["default", "random"]
    assert ranked[0]["equilibrium"]["value"] == 1
    twins = pd.read_parquet(tmp_path / "run" / "games").query(
        "one == 'yardstick' & field == 'twin'"
    )
    assert list(twins["score_0"][::2]) == list(twins["score_0"][1::2])
