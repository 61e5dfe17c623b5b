"""A run as an experiment. Its manifest holds the lists and the code, so it needs no other file."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput
from experiments.plugin.cases import Case, Listed, column_value
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import LINES
from experiments.plugin.plugin import game_names
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.study import Study, load_study, study_names, study_of
from experiments.store.folder import MANIFEST, RunFolder
from experiments.store.manifest import cast_of
from reports.manifest import Manifest, StudyManifest

_KEPT = {"title", "strategies", "mirrored", "effort", "warm_start", "sample", "second_opinions"}
_NAMING_FILES = ("strategies", "rules", "vary", "players", "from")


def keys_of(experiment: Experiment) -> dict[str, Any]:
    """For the manifest's `experiment`. Under `players`, each label says if it trains itself."""
    cast, file = experiment.cast, experiment.file
    lists = {name: experiment.base.rules[name].label for name in cast.plugin.lists}
    keys = file.model_dump(include=_KEPT, exclude_none=True) | dict(experiment.given)
    keys["rules"] = {**keys.get("rules", {}), **lists}
    keys["questions"] = list(experiment.asked)
    if experiment.start_run:
        keys["from"] = str(experiment.start_run)
    keys["players"] = {label: cast.needs_training(label) for label in cast.named}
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
            values = {value for case in tables for value in _values(experiment.cast, case, key)}
            today |= {key: values.pop()} if len(values) == 1 else {}
    return dict(sorted(today.items()))


def _values(cast: Cast, case: Case, key: str) -> Iterator[Any]:
    name, _, inner = key.partition(".")
    override = next((each for each in cast.plugin.overrides if each.rule == name), None)
    if name in cast.plugin.lists:
        yield case.rules[name].label
    elif override and inner:
        yield from override.values_in_force(case.settings(cast.game), inner)
    elif name in cast.game.settings.model_fields and not inner:
        yield column_value(case.settings(cast.game).resolved(set(cast.plugin.lists))[name])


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
    cast = _cast(manifest, content.pop("players", {}), changes)
    content |= {"game": manifest.game.name, "games": manifest.games, "seed": manifest.seed}
    content |= {"question_games": manifest.questions, "precision": manifest.precision}
    if "from" in content:  # The run's own weights serve it, and the other run may be gone.
        content["from"] = "."
    content["targets"] = {
        name: [float("-inf") if low is None else low, float("inf") if high is None else high]
        for name, (low, high) in manifest.targets.items()
    }
    rules, vary = (dict(content.get(key, {})) for key in ("rules", "vary"))
    for name, kind in cast.plugin.lists.items():
        lists = {
            label: Listed(label, tuple(map(kind.row.model_validate, each.rows)), each.stand_in)
            for label, each in manifest.lists[name].items()
        }
        if name in vary:
            vary[name] = [lists.get(label, label) for label in vary[name]]
        rules[name] = lists.get(rules.get(name, ""), next(iter(lists.values())))
    content |= {"rules": rules, "vary": vary}
    return ExperimentSource(manifest.name, content, folder / MANIFEST, cast=cast)


def _cast(manifest: Manifest, players: Mapping[str, bool], changes: Changes) -> Cast:
    """Those who trained themselves do so again, as the rules may change. A file that is named
    again is read again."""
    cast = cast_of(manifest)
    again = [label for label in changes.strategies or () if "." in label]
    named = {
        label: source
        for label, source in cast.named.items()
        if (label in players or label not in LINES) and label not in again
    }
    return replace(cast, named=named).untaught(*(each for each in named if players.get(each)))
