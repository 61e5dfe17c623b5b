"""`balance train`: self-play for `learned`, and CMA-ES for any other strategy."""

from dataclasses import replace

from experiments.plugin.own_strategies import training_of
from experiments.plugin.weights import TRAINED
from experiments.setup.experiment import Experiment
from experiments.training import self_play
from experiments.training.course import Course, entry_for
from experiments.training.evolution import evolve
from experiments.training.learners import named_start, nearest_shipped, usable, with_trained
from experiments.training.result import Confirmation, confirm
from experiments.training.situations import practice_for
from experiments.training.training import Training, Weights

_GENERATIONS, _GAMES = 100, 1500  # for `learned`, if only the other one is given


def trained(training: Training, experiment: Experiment) -> tuple[Training, Weights, Confirmation]:
    """The training comes back with the weights that it started from, and its rivals trained."""
    cast, label = training.cast, training.label
    rivals = [each for each in training.against if each != label]
    if rivals:
        points = [point.with_strategies(*rivals) for point in experiment.points]
        field = replace(experiment, cast=cast, points=points, questions={})
        fitted = with_trained(field, training.workers).cast
        cast = replace(fitted, named={**fitted.named, label: cast.source_of(label)})
        training = replace(training, cast=cast)
    if cast.source_of(label).is_learned:
        training, weights = _by_self_play(training, replace(experiment, cast=cast))
    else:
        weights = evolve(training)
    return training, weights, confirm(training, weights)


def _by_self_play(training: Training, experiment: Experiment) -> tuple[Training, Weights]:
    """A weights file is trained on."""
    cast, label = training.cast, training.label
    source = cast.source_of(label)
    pupil = training_of(label)
    points = [point.with_strategies("learned") for point in experiment.points]
    seated = replace(experiment, cast=cast.untaught(pupil), points=points)
    groups = practice_for(seated, pupil)
    groups = groups or practice_for(
        replace(seated, points=[p.with_strategies(pupil) for p in points]), pupil
    )
    entry = entry_for(experiment, groups, pupil)
    start = source.weights if "network" in source.weights else None
    if source.teaches_itself:
        start = usable(named_start(experiment, pupil), groups) or nearest_shipped(cast, entry)
    games = None
    if training.games or training.generations:
        games = (training.generations or _GENERATIONS) * (training.games or _GAMES)
    course = Course(cast, groups, entry, start, training.against, games, itself=label)
    weights = self_play.train(course, training.workers)
    if start and source.teaches_itself:
        before = replace(source, weights={**source.weights, **{n: start[n] for n in TRAINED}})
        cast = replace(cast, named={**cast.named, label: before})
    return replace(training, cast=cast), weights
