"""An experiment in the terms of the run that it resumes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from experiments.plugin.cases import GAMES, Case, Listed
from experiments.setup.experiment import Experiment


def as_begun(experiment: Experiment, stored: Mapping[str, Any]) -> Experiment:
    """With the run's edition of the players, and its labels for files that are now named from
    another directory. Whether those files hold the same is for the caller to check."""
    cast, points = experiment.cast, experiment.points
    lists = (rule for point in points for rule in point.rules.values() if isinstance(rule, Listed))
    labels = [*cast.named, *(listed.label for listed in lists)]
    earlier = _earlier_labels(labels, _stored_labels(stored))
    named = {earlier.get(label, label): source for label, source in cast.named.items()}
    return replace(
        experiment,
        cast=replace(cast, named=named, edition=stored["edition"]),
        points=[_relabelled(point, earlier) for point in points] if earlier else points,
    )


def _stored_labels(stored: Mapping[str, Any]) -> Iterable[str]:
    for case in stored["series"][GAMES]["cases"]:
        yield from case["strategies"]
        yield from ((stored["rules"] | case["rules"])[name] for name in stored["lists"])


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
