"""Going on from a stored run: as an experiment of its own, or in the terms that it began with."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from experiments.cases import Case, column_value
from experiments.files.errors import BadInput
from experiments.files.lists import Listed
from experiments.files.strategies import LINES
from experiments.plugin.plugin import game_names
from experiments.plugin.roster import Roster
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.study import Study, load_study, study_names, study_of
from experiments.store.folder import RunFolder
from experiments.store.manifest import roster_of
from reports.comparison.inputs import list_differences
from reports.manifest import GAMES, MANIFEST, Manifest, StoredSeries, StudyManifest, code_versions
from simulator.jit.records import defaults
from strategies import search

# A run as an experiment. Its manifest holds the lists and the code, so it needs no other file.


_KEPT = {"title", "strategies", "mirrored", "effort", "warm_start", "sample", "second_opinions"}
_NAMING_FILES = ("strategies", "rules", "vary", "players", "from")


def keys_of(experiment: Experiment) -> dict[str, Any]:
    """For the manifest's `experiment`. Under `players`, each label says if it trains itself."""
    roster, file = experiment.roster, experiment.file
    lists = {name: experiment.base.rules[name].label for name in roster.plugin.lists}
    keys = file.model_dump(include=_KEPT, exclude_none=True) | dict(experiment.given)
    keys["rules"] = {**keys.get("rules", {}), **lists}
    keys["questions"] = list(experiment.asked)
    if experiment.start_run:
        keys["from"] = str(experiment.start_run)
    keys["players"] = {label: roster.needs_training(label) for label in roster.named}
    return json.loads(json.dumps(keys, default=_plain))  # type: ignore[no-any-return]


def _plain(value: Any) -> Any:
    if isinstance(value, Listed):
        return value.label
    return list(value) if isinstance(value, range) else str(value)


def resumed_keys(keys: Mapping[str, Any], stored: Manifest) -> dict[str, Any]:
    """A resumed run keeps the labels that its files were first given."""
    return {**keys, **{key: v for key, v in stored.experiment.items() if key in _NAMING_FILES}}


def today_of(experiment: Experiment) -> dict[str, Any]:
    """For the manifest's `today`."""
    counts = {point.rules.get("players") for point in experiment.points}
    base = experiment.base
    tables = [base.with_rules(players=n) if n else base for n in counts]
    today: dict[str, Any] = {}
    for key in experiment.points[0].values.keys() - {"players"}:
        with suppress(BadInput):  # The rules may be playable only as they are varied.
            values = {value for case in tables for value in _values(experiment.roster, case, key)}
            today |= {key: values.pop()} if len(values) == 1 else {}
    return dict(sorted(today.items()))


def _values(roster: Roster, case: Case, key: str) -> Iterator[Any]:
    name, _, inner = key.partition(".")
    override = next((each for each in roster.plugin.overrides if each.rule == name), None)
    if name in roster.plugin.lists:
        yield case.rules[name].label
    elif override and inner:
        yield from override.values_in_force(case.settings(roster.game), inner)
    elif name in roster.game.settings.model_fields and not inner:
        yield column_value(case.settings(roster.game).resolved(set(roster.plugin.lists))[name])


def study_named(name: str | None, changes: Changes) -> Study:
    """As `load_study`, but the name may be that of a run's folder too."""
    if not name or name in (*game_names(), *study_names()) or not Path(name, MANIFEST).is_file():
        return load_study(name, changes)
    folder = Path(name)
    stored = RunFolder(folder).manifest()
    parts = stored.parts if isinstance(stored, StudyManifest) else [""]
    sources = [_source(folder / part, changes) for part in parts]
    title = stored.name if isinstance(stored, Manifest) else folder.resolve().name
    return study_of(title, stored.title, sources, changes)


def _source(folder: Path, changes: Changes) -> ExperimentSource:
    manifest = RunFolder(folder).manifest()
    if isinstance(manifest, StudyManifest) or not manifest.experiment:
        raise BadInput(
            f"{folder}: only a sweep by this version of balance can be repeated from its folder; "
            f"name the experiment itself, as in: {manifest.command or 'balance sweep FILE'}"
        )
    content = dict(manifest.experiment)
    roster = _roster(manifest, content.pop("players", {}), changes)
    content |= {"game": manifest.game.name, "games": manifest.games, "seed": manifest.seed}
    content |= {"question_games": manifest.questions, "precision": manifest.precision}
    if "from" in content:  # The run's own weights serve it, and the other run may be gone.
        content["from"] = "."
    content["targets"] = {
        name: [float("-inf") if low is None else low, float("inf") if high is None else high]
        for name, (low, high) in manifest.targets.items()
    }
    rules, vary = (dict(content.get(key, {})) for key in ("rules", "vary"))
    for name, kind in roster.plugin.lists.items():
        lists = {
            label: Listed(label, tuple(map(kind.row.model_validate, each.rows)), each.stand_in)
            for label, each in manifest.lists[name].items()
        }
        if name in vary:
            vary[name] = [lists.get(label, label) for label in vary[name]]
        rules[name] = lists.get(rules.get(name, ""), next(iter(lists.values())))
    content |= {"rules": rules, "vary": vary}
    return ExperimentSource(manifest.name, content, folder / MANIFEST, roster=roster)


def _roster(manifest: Manifest, players: Mapping[str, bool], changes: Changes) -> Roster:
    """Those who trained themselves do so again, as the rules may change. A file that is named
    again is read again."""
    roster = roster_of(manifest)
    again = [label for label in changes.strategies or () if "." in label]
    named = {
        label: source
        for label, source in roster.named.items()
        if (label in players or label not in LINES) and label not in again
    }
    return replace(roster, named=named).untrained(*(each for each in named if players.get(each)))


# Whether an experiment goes on from a stored run, and in what terms.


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
    return str(first).replace("→", "to") + (f", and {len(others)} more" if others else "")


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
    return roster_of(manifest).strategy(label).all_weights


def _unpacked(plan: StoredSeries) -> object:
    return plan.mirrored, [case.model_dump(exclude={"packed"}) for case in plan.cases]


def as_begun(experiment: Experiment, stored: Manifest) -> Experiment:
    """With the run's trained and kept weights, and its labels for files now
    named from another directory. Whether those files hold the same is for the caller to check."""
    roster, points = experiment.roster, experiment.points
    lists = (rule for point in points for rule in point.rules.values() if isinstance(rule, Listed))
    labels = [*roster.named, *(listed.label for listed in lists)]
    earlier = _earlier_labels(labels, _stored_labels(stored))
    points = [_with_kept_labels(point, stored) for point in points]
    named = {earlier.get(label, label): source for label, source in roster.named.items()}
    for label, weights in stored.kept_weights.items():
        source = named.get(label) or roster.source_of(label)
        if label in named or label in roster.shipped:
            named[label] = replace(source, weights={**weights, **source.weights})
    for label, source, strategy in _in_both(named, stored.strategies):
        if source.awaits_remaking and strategy.training:
            named[label] = source.with_network(strategy.weights)
    roster = replace(roster, named=named)
    for label, strategy in stored.strategies.items():
        training = strategy.training
        if roster.needs_training(label) and training and training.effort >= experiment.file.effort:
            roster = roster.with_network(strategy.weights, label)
    return replace(
        experiment,
        roster=roster,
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
