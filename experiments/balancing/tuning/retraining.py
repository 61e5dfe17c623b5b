"""Fitting the players anew to rules that have moved."""

from experiments.files.errors import BadInput, log
from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.setup.planning import fresh_seed
from experiments.training.evolution import evolve, trainable
from experiments.training.result import confirm
from experiments.training.training import Training

_GENERATIONS = 20
_BUDGET_FOR_A_TRIAL = 200  # a trial has this many times fewer games than a point's budget
_FEWEST_GAMES, _MOST_GAMES = 48, 1200


def trainable_players(experiment: Experiment) -> list[str]:
    """The players whose weights CMA-ES can fit."""
    cast, found = experiment.cast, []
    for label in dict.fromkeys(label for point in experiment.points for label in point.strategies):
        source = cast.source_of(label)
        try:
            trainable(Training(cast, label, experiment.points, (), 0, Workers()))
            if source.file or source.name not in cast.plugin.trainers:
                found.append(label)
        except BadInput:
            continue
    if not found:
        raise BadInput(
            "--retrain: none of the players has weights that it can fit; "
            "leave it out, or let `default` play"
        )
    if any(point.weights for point in experiment.points):
        raise BadInput("--retrain: weights are varied or set by rule too; keep one of the two")
    return found


def retrained(experiment: Experiment, workers: Workers) -> Cast:
    """New weights are kept only where fresh games show that they beat the old."""
    cast, seed = experiment.cast, fresh_seed(experiment.file.seed, "retraining")
    games = min(_MOST_GAMES, max(_FEWEST_GAMES, experiment.file.games // _BUDGET_FOR_A_TRIAL))
    for label in trainable_players(experiment):
        training = Training(cast, label, experiment.points, (), seed, workers, games, _GENERATIONS)
        weights = evolve(training, quiet=True)
        confirmation = confirm(training, weights)
        log.info("Retrained %s. %s", label, confirmation)
        if confirmation.low > 0:
            cast = cast.reweighted(label, label, weights)
    return cast
