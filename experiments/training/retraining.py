"""Copies of a trained player, each trained further on the very cases that it is to play."""

from collections.abc import Mapping
from dataclasses import replace

from experiments.cases import Series
from experiments.files.strategies import StrategySource
from experiments.questions.question import COPIES
from experiments.running.backends import Workers, progress
from experiments.setup.experiment import Experiment, fresh_seed
from experiments.store.folder import RunFolder
from experiments.training.learners import usable
from experiments.training.plan import (
    TrainingCase,
    TrainingPlan,
    TrainingSpec,
    Weights,
    digest,
    spec_for,
)
from experiments.training.stages import Practice, Snapshot, Stages
from reports.manifest import Manifest, StoredStrategy
from strategies.learned.trainer import Schedule

_AFTER_AN_EDIT = 0.3  # of the steps
_KEY = "trained_for"  # in a copy's network: a hash of its start and its cases


def copies_for(
    experiment: Experiment, series: Series, held: Mapping[str, StoredStrategy], workers: Workers
) -> dict[str, StrategySource]:
    """By label. One that the run already holds is kept, if it was trained for the same."""
    starts = {k: v for case in series.cases for k, v in case.notes.get(COPIES, {}).items()}
    return {
        label: _copy(experiment, series, label, start, held.get(label), workers)
        for label, start in starts.items()
    }


def _copy(
    experiment: Experiment,
    series: Series,
    label: str,
    start: str,
    held: StoredStrategy | None,
    workers: Workers,
) -> StrategySource:
    roster, source = experiment.roster, experiment.roster.source_of(start)
    weights = roster.strategy(start).all_weights
    cases = [TrainingCase(roster, case) for case in series.cases if label in case.strategies]
    steps = roster.question(series.name).copy_steps * experiment.file.effort
    key = digest([weights["network"], [each.key for each in cases], steps])
    groups = [[TrainingCase(roster, experiment.points[0])]]
    if held and held.weights["network"].get(_KEY) == key:
        return replace(source, weights=held.weights)
    if earlier := usable(_from_named_run(experiment, label, weights), groups):
        weights = {**weights, "network": earlier["network"]}
        steps *= 0 if experiment.is_hurried else _AFTER_AN_EDIT
    network = weights["network"]
    if steps:
        spec = spec_for(experiment, groups, "learned")
        spec = spec.model_copy(update={"seed": fresh_seed(spec.seed, label)})
        stages = Stages(TrainingPlan(roster, groups, spec, weights), workers)
        schedule = Schedule(max(1, round(steps)), is_unaided=not roster.game.has_own_facts)
        with progress(f"Training {label}", schedule.steps, "steps") as advance:
            (last,) = stages.train([*map(Practice, cases)], schedule, Snapshot(network, 0), advance)
        network = last.network
    named = {name: value for name, value in weights.items() if name != "training"}
    return replace(source, weights=named | {"network": {**network, _KEY: key}})


def _from_named_run(experiment: Experiment, label: str, start: Weights) -> Weights | None:
    """The like copy in the run that `from` names, if little was edited and no plan found since."""
    run = experiment.start_run and RunFolder(experiment.start_run).manifest()
    if not (isinstance(run, Manifest) and {label, "learned"} <= run.strategies.keys()):
        return None
    then, now = run.strategies["learned"].weights.get("training"), start.get("training")
    if not then or not now or (then != now and now.get("adopted")):
        return None
    is_edit = TrainingSpec(**then).nearly_serves(TrainingSpec(**now))
    return run.strategies[label].weights if is_edit else None
