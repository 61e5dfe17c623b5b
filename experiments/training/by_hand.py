"""`balance train`: self-play for `learned`, and CMA-ES for any other strategy."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from experiments.cases import column_value
from experiments.files.strategies import TRAINED, WEIGHTS_FORMAT, training_of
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
    roster = with_remade(replace(experiment, roster=training.roster), training.workers).roster
    training, label = replace(training, roster=roster), training.label
    rivals = [each for each in training.against if each != label]
    if rivals:
        points = [point.with_strategies(*rivals) for point in experiment.points]
        field = replace(experiment, roster=roster, points=points, questions={})
        fitted = with_trained(field, training.workers).roster
        roster = replace(fitted, named={**fitted.named, label: roster.source_of(label)})
        training = replace(training, roster=roster)
    if roster.source_of(label).is_learned:
        training, weights = _by_self_play(training, replace(experiment, roster=roster))
    else:
        weights = evolve(training)
    return training, weights, confirm(training, weights)


def _by_self_play(training: Training, experiment: Experiment) -> tuple[Training, Weights]:
    """If the strategy is a weights file, its network is trained further."""
    roster, label = training.roster, training.label
    source = roster.source_of(label)
    learner = training_of(label)
    points = [point.with_strategies("learned") for point in experiment.points]
    seated = replace(experiment, roster=roster.untrained(learner), points=points)
    groups = training_cases(seated, learner)
    groups = groups or training_cases(
        replace(seated, points=[p.with_strategies(learner) for p in points]), learner
    )
    spec = spec_for(experiment, groups, learner)
    start = source.weights if "network" in source.weights else None
    if source.needs_training:
        start = usable(named_start(experiment, learner), groups) or nearest_shipped(roster, spec)
    games = None
    if training.games or training.generations:
        games = (training.generations or _GENERATIONS) * (training.games or _GAMES)
    plan = TrainingPlan(roster, groups, spec, start, training.against, games, itself=label)
    weights = self_play.train(plan, training.workers)
    if start and source.needs_training:
        before = replace(source, weights={**source.weights, **{n: start[n] for n in TRAINED}})
        roster = replace(roster, named={**roster.named, label: before})
    return replace(training, roster=roster), weights


def weights_file(
    training: Training, weights: Weights, confirmation: Confirmation, path: Path, command: str
) -> str:
    source = training.roster.source_of(training.label)
    prefix = f"{reached(Path(source.file.path), path.parent)}:" if source.file else ""
    strategy = training.roster.strategy(
        training.label, replace(training.points[0], weights={training.label: weights})
    )
    if strategy.load:  # The start's network gives way to the new one.
        strategy = replace(
            strategy,
            weights={n: v for n, v in strategy.weights.items() if n in strategy.named_weights},
        )
    content = {
        "format": WEIGHTS_FORMAT if strategy.load else 1,
        "game": training.roster.game.name,
        "strategy": prefix + source.name,
        "command": command,
        "rules": [{name: column_value(v) for name, v in p.rules.items()} for p in training.points],
        "against": list(training.against or [training.label]),
        "confirmation": asdict(confirmation),
        "weights": {**strategy.named_weights, **strategy.weights, **weights},
    }
    lines = (f' "{key}": {json.dumps(value)}' for key, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
