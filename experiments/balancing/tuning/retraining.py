"""Fitting the players anew to rules that have moved."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from experiments.files.errors import BadInput, log
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import training_of
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.setup.planning import fresh_seed
from experiments.setup.targets import asking_for_targets
from experiments.training.evolution import evolve, trainable
from experiments.training.learners import with_trained
from experiments.training.result import confirm
from experiments.training.training import Training

_GENERATIONS = 20
_BUDGET_FOR_A_TRIAL = 200  # a trial has this many times fewer games than a point's budget
_FEWEST_GAMES, _MOST_GAMES = 48, 1200


def trainable_players(experiment: Experiment) -> list[str]:
    """Each `learned` that has no network of its own, and the players that CMA-ES can fit."""
    cast, found = experiment.cast, []
    for label in cast.players_in(each for point in experiment.points for each in point.strategies):
        source = cast.source_of(label)
        if source.is_learned:
            found += [label] * cast.needs_training(label)
        elif not source.is_search:
            with suppress(BadInput):
                trainable(Training(cast, label, experiment.points, (), 0, Workers()))
                found.append(label)
    if not found:
        raise BadInput(
            "--retrain: none of the players has weights that it can fit; "
            "leave it out, or let `default` play"
        )
    if any(point.weights for point in experiment.points):
        raise BadInput("--retrain: weights are varied or set by rule too; keep one of the two")
    return found


def retrained(experiment: Experiment, labels: Sequence[str], workers: Workers) -> Cast:
    """A heuristic's new weights are kept only where fresh games show that they beat the old."""
    cast, seed = experiment.cast, fresh_seed(experiment.file.seed, "retraining")
    games = min(_MOST_GAMES, max(_FEWEST_GAMES, experiment.file.games // _BUDGET_FOR_A_TRIAL))
    learners = [label for label in labels if cast.source_of(label).is_learned]
    if learners:
        starts = {training_of(label): cast.source_of(label).weights for label in learners}
        starts = {pupil: weights for pupil, weights in starts.items() if "training" in weights}
        untaught = replace(experiment, cast=cast.untaught(*learners), starts=starts)
        fresh = with_trained(asking_for_targets(untaught), workers).cast
        cast = cast if fresh == cast else fresh
    for label in (label for label in labels if label not in learners):
        training = Training(cast, label, experiment.points, (), seed, workers, games, _GENERATIONS)
        weights = evolve(training, quiet=True)
        confirmation = confirm(training, weights)
        log.info("Retrained %s. %s", label, confirmation)
        if confirmation.low > 0:
            cast = cast.reweighted(label, label, weights)
    return cast
