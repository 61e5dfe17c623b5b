"""Giving `learned` its weights: those that ship, those of a run that the user names, or new ones.

Nothing else that the user has run counts, so one command gives one answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from experiments.files.errors import BadInput, log
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import LINES, training_of
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.store.folder import RunFolder
from experiments.training.plan import (
    TrainingCase,
    TrainingPlan,
    TrainingSpec,
    Weights,
    shared_out,
    spec_for,
    training_cases,
)
from reports.manifest import Manifest, StudyManifest
from strategies.learned.numbering import RowsMoved, renumbering_for
from strategies.learned.player import shipped_weights


def with_trained(experiment: Experiment, workers: Workers) -> Experiment:
    """Gives weights to each `learned` that plays and has none of its own."""
    cast = experiment.cast
    for learner, needed in trainings_for(experiment).items():
        if isinstance(needed, TrainingPlan):
            from experiments.training.self_play import train  # It loads pandas.

            needed = train(needed, workers)
        cast = cast.taught(needed, learner)
    return experiment if cast is experiment.cast else replace(experiment, cast=cast)


def trainings_for(experiment: Experiment) -> dict[str, Weights | TrainingPlan]:
    """For each `learned` that needs weights, those that are ready or the training for them."""
    found: dict[str, Weights | TrainingPlan] = {}
    for learner in LINES:
        if groups := training_cases(experiment, learner):
            wanted = spec_for(experiment, groups, learner)
            named = usable(named_start(experiment, learner), groups)
            known = [named] if named else _shipped(experiment.cast, wanted.line)
            ready = next((each for each in known if _spec(each).serves(wanted)), None)
            start = named or nearest_shipped(experiment.cast, wanted)
            is_edit = bool(start and _spec(start).nearly_serves(wanted))
            found[learner] = ready or TrainingPlan(
                experiment.cast, groups, wanted, start, is_edit=is_edit
            )
    return found


def has_same_weights(stored: Manifest, experiment: Experiment) -> bool:
    """Whether each `learned` of a run is the one that the experiment would get in a new folder."""
    needs = trainings_for(experiment)
    for learner, held in _networks_in(stored).items():
        needed = needs.get(learner, held)
        if isinstance(needed, TrainingPlan):
            if held["training"].get("key") != needed.key:
                return False
        elif held["network"] != needed["network"]:
            return False
    return True


def _networks_in(manifest: Manifest) -> dict[str, Weights]:
    """A run's trained weights by their training. Those of a weights file count as `learned`'s."""
    trained = {label: each.weights for label, each in manifest.strategies.items() if each.training}
    others = {training_of(label): weights for label, weights in reversed(trained.items())}
    return others | {label: weights for label, weights in trained.items() if label in LINES}


def usable(start: Weights | None, groups: Sequence[Sequence[TrainingCase]]) -> Weights | None:
    """A start that would take one card for another is worse than none."""
    try:
        if start:
            for each in shared_out(groups):
                renumbering_for(each.cast.game, each.settings, start["network"])
    except RowsMoved as error:
        _tell_once(f"learned starts from nothing, since {error}.")
        return None
    return start


@cache
def _tell_once(message: str) -> None:
    log.warning(message)


def named_start(experiment: Experiment, learner: str) -> Weights | None:
    """The start comes from the run that `from` names, or from the caller. That run may lack the
    second opinions' trainings, which then start as usual."""
    if experiment.starts or not experiment.start_run:
        return experiment.starts.get(learner)
    networks = _networks_of_run(experiment)
    if learner == "learned" and not networks:
        raise BadInput(
            f"{experiment.start_place}: learned did not play in that run, so it has no weights "
            "to start from; name another run, or none"
        )
    return networks.get(learner)


def _networks_of_run(experiment: Experiment) -> Mapping[str, Weights]:
    assert experiment.start_run
    name, manifest = experiment.cast.game.name, RunFolder(experiment.start_run).manifest()
    parts = manifest.parts if isinstance(manifest, StudyManifest) else [""]
    manifests = [RunFolder(experiment.start_run / part).manifest() for part in parts]
    by_game = {each.game.name: each for each in manifests if isinstance(each, Manifest)}
    if name not in by_game:
        raise BadInput(
            f"{experiment.start_place}: that is a run of {' and '.join(by_game)}, not of {name}; "
            "name a run of this game"
        )
    return _networks_in(by_game[name])


def nearest_shipped(cast: Cast, wanted: TrainingSpec) -> Weights | None:
    """The weights that were trained for the most of the same rules and list rows."""
    shipped = _shipped(cast, wanted.line) if wanted.warm_start else ()
    return max(shipped, key=lambda weights: _spec(weights).nearness(wanted), default=None)


def _shipped(cast: Cast, line: int) -> Iterator[Weights]:
    own = cast.plugin.strategies["learned"].weights
    for weights in chain([own], map(shipped_weights, cast.plugin.other_weights)):
        if "training" in weights and _spec(weights).line == line:
            yield weights


def _spec(weights: Weights) -> TrainingSpec:
    return TrainingSpec(**weights["training"])
