"""Giving `learned` its weights: the shipped ones, some from the cache, or newly trained ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import LINES
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.training import cache
from experiments.training.cache import Entry
from experiments.training.situations import Practice, practice_for
from strategies.learned.player import shipped_weights

Weights = Mapping[str, Any]


def with_trained(experiment: Experiment, workers: Workers) -> Experiment:
    """With weights for each `learned` that plays and has none of its own."""
    for pupil in LINES:
        if groups := practice_for(experiment, pupil):
            wanted, cast = entry_for(experiment, groups, pupil), experiment.cast
            weights = _ready(cast, wanted) or _trained(cast, groups, wanted, workers)
            experiment = replace(experiment, cast=cast.taught(weights, pupil))
    return experiment


def _trained(
    cast: Cast, groups: Sequence[Sequence[Practice]], wanted: Entry, workers: Workers
) -> Weights:
    from experiments.training.self_play import Course, train  # It loads pandas.

    start = nearest(cast, wanted)
    is_edit = bool(start and Entry(**start["training"]).nearly_serves(wanted))
    weights = train(Course(cast, groups, wanted, start, workers, is_edit=is_edit))
    cache.keep(wanted, weights)
    return weights


def entry_for(experiment: Experiment, groups: Sequence[Sequence[Practice]], pupil: str) -> Entry:
    game, file = experiment.cast.game, experiment.file
    return Entry(
        game=game.name,
        signature=game.learning_signature,
        seed=file.seed,
        line=LINES[pupil],
        effort=file.effort,
        warm_start=file.warm_start,
        covers=[each.key for group in groups for each in group],
        features=cache.features_of(groups[0]),
    )


def _shipped(cast: Cast, line: int) -> Iterator[tuple[Entry, Weights]]:
    own = cast.plugin.strategies["learned"].weights
    for weights in chain([own], map(shipped_weights, cast.plugin.other_weights)):
        if "training" in weights and (entry := Entry(**weights["training"])).line == line:
            yield entry, weights


def _ready(cast: Cast, wanted: Entry) -> Weights | None:
    """Without a warm start, nothing that was trained for another experiment is used."""
    for entry, shipped in _shipped(cast, wanted.line):
        if entry.serves(wanted):
            return shipped
    others = [each for each in cache.entries(wanted) if wanted.warm_start and each.serves(wanted)]
    return next(filter(None, map(cache.weights_of, [wanted, *others])), None)


def nearest(cast: Cast, wanted: Entry) -> Weights | None:
    """The weights that were trained for the most of the same rules and list rows."""
    if not wanted.warm_start:
        return None
    known: list[tuple[Entry, Weights | None]] = [*_shipped(cast, wanted.line)]
    known += [(entry, None) for entry in cache.entries(wanted)]
    known.sort(key=lambda each: each[0].nearness(wanted), reverse=True)
    return next(filter(None, (held or cache.weights_of(entry) for entry, held in known)), None)
