"""Training `learned` as a sweep would, and playing it."""

from dataclasses import replace

import numpy as np

from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.training import self_play, stages
from experiments.training.learners import with_trained
from simulator.jit.cache import TRAININGS
from tests.conftest import ROOT

GAMES, KNOWN = ROOT / "tests" / "data" / "games", ROOT / "benchmarks" / "games"
PIG, KUHN, TIC_TAC_TOE = (str(KNOWN / f"{n}.py") for n in ("pig", "kuhn_poker", "tic_tac_toe"))
FERRY = str(ROOT / "examples" / "night_ferry.py")


def trained(game, jobs=2, **keys):
    content = {"game": game, "strategies": ["learned"], "questions": []}
    content |= {"second_opinions": False} | keys
    return with_trained(experiment_of(ExperimentSource("test", content), Changes()), Workers(jobs))


def use_own_cache(monkeypatch, folder):
    for module in (self_play, stages):
        monkeypatch.setattr(module, "TRAININGS", replace(TRAININGS, subfolder=folder))


def watch_trainings(monkeypatch):
    """A list that gains each training that is really done."""
    plans, train = [], self_play._train

    def watched(plan, workers):
        plans.append(plan)
        return train(plan, workers)

    monkeypatch.setattr(self_play, "_train", watched)
    return plans


def weights_of(experiment):
    return experiment.roster.strategy("learned").weights


def results(experiment, player, rival, games):
    """The player's share of the win in each of some fresh, mirrored games for two."""
    roster = experiment.roster.including(player).including(rival)
    case = experiment.points[0].with_strategies(player, rival)
    rows = play_cases(roster, [case], games, 2027, mirrored=True, workers=Workers(2))
    return np.where(rows.strategy_0 == player, rows.win_0, rows.win_1)
