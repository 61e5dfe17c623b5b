"""`train` and `search`, which are written once for every game."""

import json
from pathlib import Path

import pytest

from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.training.fitting import Training, confirm, evolve

RECKLESS = """
from simulator import Record, lowest_bit
from simulator.lost_cities import DECK, discard, mine, play, playable, rank_sum

class Weights(Record):
    tens_to_open: float = 1.0

def opener(table, me, rules, rng, weights: Weights):
    for suit in range(rules.suits):
        ranks = playable(table, me, suit)
        if ranks and (mine(table).ranks[suit] or rank_sum(ranks) > 10 * weights.tens_to_open):
            return play(suit, lowest_bit(ranks), DECK)
    suit = 0
    while me.hand.ranks[suit] == 0:
        suit += 1
    return discard(suit, lowest_bit(me.hand.ranks[suit]), DECK)
"""


def training(game, label, **options):
    experiment = load_experiment(game)
    return Training(experiment.roster, label, experiment.points, [], 1, Workers(1), **options)


@pytest.mark.slow
def test_training_mends_a_poor_weight_and_an_experiment_can_name_the_result(tmp_path, balance):
    (tmp_path / "bots.py").write_text(RECKLESS)
    command = ["train", "lost-cities", "--strategy", "bots.py:opener", "--out", "fit/best.json"]
    assert "gain is confirmed." in balance(*command, "--generations", 8, "--games", 200).stdout
    saved = json.loads((tmp_path / "fit" / "best.json").read_text())
    assert saved["weights"]["tens_to_open"] > 1.5
    assert saved["confirmation"]["low"] > 0.03
    roster = load_experiment("lost-cities").roster.including("fit/best.json", Path(tmp_path))
    assert roster.strategy("fit/best.json").named_weights == saved["weights"]
    assert "exists" in balance(*command, status=2).stderr


def test_no_change_confirms_no_gain():
    found = confirm(training("magic-city", "default", games=10), {})
    assert (found.before, found.gain) == (0.5, 0)
    assert "No gain" in str(found)


def test_training_follows_its_seed():
    first, second = (
        evolve(training("lost-cities", "default", games=20, generations=2)) for _ in "12"
    )
    assert (
        first
        == second
        != training("lost-cities", "default").roster.strategy("default").named_weights
    )


def test_a_strategy_without_weights_cannot_be_trained():
    with pytest.raises(BadInput, match="no named weights"):
        evolve(training("lost-cities", "yardstick"))


@pytest.mark.parametrize("game", ["lost-cities", "magic-city"])
def test_search_plays_as_default_until_it_has_a_budget(game):
    vary = {"weights.search.budget": [0, 3000]}
    experiment = load_experiment(game, Changes(strategies=["search"], vary=vary))
    cases = [*experiment.points, experiment.base.with_strategies("default")]
    games = play_cases(experiment.roster, cases, 6, seed=1, workers=Workers(1))
    no_budget, budget, default = (list(rows["score_0"]) for _, rows in games.groupby("point"))
    assert no_budget == default != budget
