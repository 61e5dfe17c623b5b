"""`balance train`: self-play for `learned`, and CMA-ES for any other strategy."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from experiments.plugin.cases import column_value
from experiments.plugin.own_strategies import training_of
from experiments.plugin.weights import TRAINED, WEIGHTS_FORMAT
from experiments.setup.experiment import Experiment
from experiments.store.folder import reached
from experiments.training import self_play
from experiments.training.fitting import Confirmation, Training, confirm, evolve
from experiments.training.learners import (
    named_start,
    nearest_shipped,
    usable,
    with_remade,
    with_trained,
)
from experiments.training.plan import TrainingPlan, Weights, spec_for, training_cases

_GENERATIONS, _GAMES = 100, 1500  # for `learned`, if only the other one is given


def trained(training: Training, experiment: Experiment) -> tuple[Training, Weights, Confirmation]:
    """The training comes back with the weights that it started from, and its rivals trained."""
    cast = with_remade(replace(experiment, cast=training.cast), training.workers).cast
    training, label = replace(training, cast=cast), training.label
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
    """If the strategy is a weights file, its network is trained further."""
    cast, label = training.cast, training.label
    source = cast.source_of(label)
    learner = training_of(label)
    points = [point.with_strategies("learned") for point in experiment.points]
    seated = replace(experiment, cast=cast.untaught(learner), points=points)
    groups = training_cases(seated, learner)
    groups = groups or training_cases(
        replace(seated, points=[p.with_strategies(learner) for p in points]), learner
    )
    spec = spec_for(experiment, groups, learner)
    start = source.weights if "network" in source.weights else None
    if source.teaches_itself:
        start = usable(named_start(experiment, learner), groups) or nearest_shipped(cast, spec)
    games = None
    if training.games or training.generations:
        games = (training.generations or _GENERATIONS) * (training.games or _GAMES)
    plan = TrainingPlan(cast, groups, spec, start, training.against, games, itself=label)
    weights = self_play.train(plan, training.workers)
    if start and source.teaches_itself:
        before = replace(source, weights={**source.weights, **{n: start[n] for n in TRAINED}})
        cast = replace(cast, named={**cast.named, label: before})
    return replace(training, cast=cast), weights


def weights_file(
    training: Training, weights: Weights, confirmation: Confirmation, path: Path, command: str
) -> str:
    source = training.cast.source_of(training.label)
    prefix = f"{reached(Path(source.file.path), path.parent)}:" if source.file else ""
    strategy = training.cast.strategy(
        training.label, replace(training.points[0], weights={training.label: weights})
    )
    if strategy.load:  # The start's network gives way to the new one.
        strategy = replace(
            strategy,
            weights={n: v for n, v in strategy.weights.items() if n in strategy.named_weights},
        )
    content = {
        "format": WEIGHTS_FORMAT if strategy.load else 1,
        "game": training.cast.game.name,
        "strategy": prefix + source.name,
        "command": command,
        "rules": [{name: column_value(v) for name, v in p.rules.items()} for p in training.points],
        "against": list(training.against or [training.label]),
        "confirmation": asdict(confirmation),
        "weights": {**strategy.named_weights, **strategy.weights, **weights},
    }
    lines = (f' "{key}": {json.dumps(value)}' for key, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
