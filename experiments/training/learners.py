"""Giving `learned` its weights: the shipped ones, some from the cache, or newly trained ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.training import cache
from experiments.training.cache import Entry
from experiments.training.situations import Practice, practice_for

Weights = Mapping[str, Any]


def with_trained(experiment: Experiment, workers: Workers) -> Experiment:
    """With weights for each `learned` that plays and has none of its own. They share a training."""
    groups = practice_for(experiment)
    if not groups:
        return experiment
    wanted = entry_for(experiment, groups)
    weights = _ready(experiment.cast, wanted)
    if weights is None:
        from experiments.training.self_play import Course, train  # It loads pandas.

        start = nearest(experiment.cast, wanted)
        weights = train(Course(experiment.cast, groups, wanted, start, workers))
        cache.keep(wanted, weights)
    return replace(experiment, cast=experiment.cast.taught(weights))


def entry_for(experiment: Experiment, groups: Sequence[Sequence[Practice]]) -> Entry:
    game, file = experiment.cast.game, experiment.file
    return Entry(
        game=game.name,
        signature=game.learning_signature,
        seed=file.seed,
        effort=file.effort,
        warm_start=file.warm_start,
        covers=[each.key for group in groups for each in group],
        features=cache.features_of(groups[0][0]),
    )


def _shipped(cast: Cast) -> list[tuple[Entry, Weights]]:
    weights = cast.plugin.strategies["learned"].weights
    return [(Entry(**weights["training"]), weights)] if "training" in weights else []


def _ready(cast: Cast, wanted: Entry) -> Weights | None:
    """Without a warm start, nothing that was trained for another experiment is used."""
    for entry, shipped in _shipped(cast):
        if entry.serves(wanted):
            return shipped
    others = [each for each in cache.entries(wanted) if wanted.warm_start and each.serves(wanted)]
    return next(filter(None, map(cache.weights_of, [wanted, *others])), None)


def nearest(cast: Cast, wanted: Entry) -> Weights | None:
    """The weights that were trained for the most of the same rules and list rows."""
    if not wanted.warm_start:
        return None
    known: list[tuple[Entry, Weights | None]] = [*_shipped(cast)]
    known += [(entry, None) for entry in cache.entries(wanted)]
    known.sort(key=lambda each: each[0].nearness(wanted), reverse=True)
    return next(filter(None, (held or cache.weights_of(entry) for entry, held in known)), None)
