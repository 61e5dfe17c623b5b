"""Whether an experiment goes on from a stored run, and in what terms."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any, TypeVar

from experiments.plugin.cases import GAMES, Case, Listed
from experiments.setup.experiment import Experiment
from experiments.store.manifest import cast_of
from reports.comparison.inputs import list_differences
from reports.manifest import Manifest, StoredSeries, code_versions
from simulator.jit.records import defaults
from strategies import search

T = TypeVar("T")
U = TypeVar("U")
PACK_CHANGED = "the game's `pack` gives other values than it did; a file that it reads was edited"


def differences(stored: Manifest, wanted: Manifest) -> Iterator[str]:
    """Why the stored rows are not those that the wanted run would give."""
    wanted = Manifest.model_validate(json.loads(json.dumps(wanted.model_dump())))  # as if stored
    if (stored.kind, stored.game.name) != (wanted.kind, wanted.game.name):
        yield f"it is a {stored.kind} of {stored.game.name}"
        return
    if len(set(code_versions(stored.game, wanted.game))) > 1:
        yield "the code of the rules has changed"
    if stored.seed != wanted.seed:
        yield f"its seed is {stored.seed}, not {wanted.seed}"
    for name, value in stored.rules.items():
        if wanted.rules.get(name) != value:
            yield f"its {name} is {value}, not {wanted.rules.get(name)}"
    for name, by_label in stored.lists.items():
        for label, old_list, new_list in _in_both(by_label, wanted.lists.get(name, {})):
            if old_list.rows != new_list.rows:
                cells = list_differences(name, old_list.rows, new_list.rows)
                yield (
                    f"the list of {name} ({label}) has changed ({_first_of(cells)}); "
                    f"--set {name}=FOLDER goes on with the copy that the run's folder keeps"
                )
    for label, old, new in _in_both(stored.strategies, wanted.strategies):
        if len(set(code_versions(old, new))) > 1:
            yield f"the code of the strategy {label} has changed"
        elif (old.name, _weights_in_force(stored, label)) != (new.name, new.weights):
            yield f"the weights of the strategy {label} have changed"
    for name in sorted(stored.retired.keys() & wanted.questions.keys()):
        yield f"its table {name} holds {stored.retired[name].holds}"
    for name, then, now in _in_both(stored.series, wanted.series):
        if _unpacked(then) != _unpacked(now):
            others = "its rules, points or strategies are others"
            wish = _first_other_value(then, now)
            yield others if name == GAMES else f"its {name} has other cases{wish}"
        elif then.cases != now.cases:
            yield PACK_CHANGED


def _first_of(cells: Iterable[object]) -> str:
    first, *others = [*cells] or ["its columns"]
    return str(first).replace("→", "to") + f", and {len(others)} more" * bool(others)


def _first_other_value(then: StoredSeries, now: StoredSeries) -> str:
    old, new = (next((case.values for case in plan.cases), {}) for plan in (then, now))
    return next((f" (another {name})" for name in old | new if old.get(name) != new.get(name)), "")


def _in_both(old: Mapping[str, T], new: Mapping[str, U]) -> list[tuple[str, T, U]]:
    return [(key, old[key], new[key]) for key in sorted(old.keys() & new.keys())]


def _weights_in_force(manifest: Manifest, label: str) -> Mapping[str, Any]:
    """With those that a shipped player has gained since."""
    stored = manifest.strategies[label]
    if stored.file:
        return stored.weights
    if manifest.game.source.file:  # Its stored code is not run, and only `search` has gained any.
        return (defaults(search.Weights) if stored.name == "search" else {}) | stored.weights
    return cast_of(manifest).strategy(label).all_weights


def _unpacked(plan: StoredSeries) -> object:
    return plan.mirrored, [case.model_dump(exclude={"packed"}) for case in plan.cases]


def as_begun(experiment: Experiment, stored: Manifest) -> Experiment:
    """With the run's trained and kept weights, and its labels for files now
    named from another directory. Whether those files hold the same is for the caller to check."""
    cast, points = experiment.cast, experiment.points
    lists = (rule for point in points for rule in point.rules.values() if isinstance(rule, Listed))
    labels = [*cast.named, *(listed.label for listed in lists)]
    earlier = _earlier_labels(labels, _stored_labels(stored))
    points = [_with_kept_labels(point, stored) for point in points]
    named = {earlier.get(label, label): source for label, source in cast.named.items()}
    for label, weights in stored.kept_weights.items():
        source = named.get(label) or cast.source_of(label)
        if label in named or label in cast.shipped:
            named[label] = replace(source, weights={**weights, **source.weights})
    for label, source, strategy in _in_both(named, stored.strategies):
        if source.awaits_remaking and strategy.training:
            named[label] = source.with_network(strategy.weights)
    cast = replace(cast, named=named)
    for label, strategy in stored.strategies.items():
        training = strategy.training
        if cast.needs_training(label) and training and training.effort >= experiment.file.effort:
            cast = cast.taught(strategy.weights, label)
    return replace(
        experiment,
        cast=cast,
        points=[_relabelled(point, earlier) for point in points] if earlier else points,
    )


def _with_kept_labels(point: Case, stored: Manifest) -> Case:
    """A list that is set to a run's copy goes by the name of the sheet that was copied."""
    kept = {
        name: replace(rule, label=stored.rules[name])
        for name, rule in point.rules.items()
        if name in stored.lists and rule.is_kept and name not in point.values
    }
    return point.with_rules(**kept)


def _stored_labels(stored: Manifest) -> Iterable[str]:
    for case in stored.series[GAMES].cases:
        yield from case.strategies
        yield from ((stored.rules | case.rules)[name] for name in stored.lists)


def _earlier_labels(labels: Iterable[str], stored: Iterable[str]) -> dict[str, str]:
    """Each new label's earlier one, where just one of each has that file name."""
    now, then = set(labels), set(stored)
    new, old = _by_file_name(now - then), _by_file_name(then - now)
    return {
        new[name][0]: old[name][0]
        for name in new.keys() & old.keys()
        if len(new[name]) == len(old[name]) == 1
    }


def _by_file_name(labels: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for label in labels:
        found.setdefault(PureWindowsPath(label).name, []).append(label)  # it knows both slashes
    return found


def _relabelled(case: Case, earlier: Mapping[str, str]) -> Case:
    def label(text: str) -> str:
        return earlier.get(text) or ",".join(earlier.get(each, each) for each in text.split(","))

    def rule(value: Any) -> Any:
        return replace(value, label=label(value.label)) if isinstance(value, Listed) else value

    return replace(
        case,
        rules={name: rule(value) for name, value in case.rules.items()},
        strategies=tuple(map(label, case.strategies)),
        weights={label(name): weights for name, weights in case.weights.items()},
        values={name: label(v) if isinstance(v, str) else v for name, v in case.values.items()},
    )
