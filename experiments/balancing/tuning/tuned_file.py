"""`tuned.toml`: the experiment with the values that were found."""

import copy
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from experiments.balancing.tuning.tuner import Tuned
from experiments.files.errors import BadInput
from experiments.files.sheets.kinds import SHIPPED
from experiments.plugin.cases import Case, Listed
from experiments.plugin.userfiles import file_and_function
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.order_lines import ORDER, is_order, renamed
from experiments.setup.points import STRATEGIES, WEIGHTS, dotted, label_and_weight, strategy_list
from experiments.store.folder import reached

_HEADING = "# Written by `balance tune`. Paths are relative to this file.\n"


def refuse_to_replace_inputs(given: Experiment, changes: Changes, folder: Path) -> None:
    """An earlier tuning's files are replaced by a later one's, unless it starts from them."""
    paths, lists = _Paths(given, changes, folder), given.cast.plugin.lists
    sheets = (paths.sheet(given.base.rules[name].label, name in changes.set) for name in lists)
    for path in [*(folder / sheet for sheet in sheets), *filter(None, [given.source.path])]:
        is_ours = path.name == "tuned.toml" or path.match("tuned-*.csv")
        if is_ours and path.resolve().parent == folder.resolve():
            raise BadInput(f"--out {folder}: this tuning starts from its {path.name}; name another")


def tuned_toml(given: Experiment, changes: Changes, tuned: Tuned, folder: Path) -> str:
    """The experiment as it was run, command line and all, with the values found under [rules]."""
    paths, file = _Paths(given, changes, folder), given.file
    content = copy.deepcopy(dict(given.source.content))
    content |= {"game": paths.label(file.game), "games": file.games, "seed": file.seed}
    content[STRATEGIES] = paths.value(STRATEGIES, given.base.strategies)
    content["sample"] = file.sample
    content["effort"] = file.effort if changes.effort else content.get("effort")
    content["from"] = given.start_run and reached(given.start_run, folder)
    content["rules"] = _rules(given, tuned, paths)
    content["vary"] = _vary(given, changes, paths)
    content[WEIGHTS] = _weights(given, tuned, paths)
    content["tune"] = {paths.key(k): paths.value(k, v) for k, v in file.tune.items()}
    if is_order(given):
        content["tune"][ORDER] = renamed(file.tune[ORDER], paths.key)
    kept = {  # An empty table of the user's stays, since their comments may be in it.
        key: value
        for key, value in content.items()
        if value is not None and (value != {} or key in given.source.content)
    }
    document = tomlkit.parse(given.source.text.removeprefix(_HEADING))
    _update(document, kept)
    return _HEADING + document.as_string()


def _update(table: MutableMapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Touch only what differs, so that the user's comments and layout stay."""
    nested: dict[str, Any] = {}
    for key, value in wanted.items():
        head, dot, rest = key.partition(".")
        if dot and key not in table and isinstance(table.get(head), Mapping):
            nested[head] = {**nested.get(head, {}), rest: value}
        else:
            nested[key] = value
    for key in [key for key in table if key not in nested]:
        del table[key]
    for key, value in nested.items():
        if isinstance(value, Mapping) and isinstance(table.get(key), Mapping):
            _update(table[key], value)
        elif table.get(key) != value:
            _set(table, key, value)


def _set(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    """A new key goes above a table's last comments, which often lead into the next table."""
    if isinstance(value, Mapping) and not isinstance(table, tomlkit.TOMLDocument):
        inline = tomlkit.inline_table()  # A header would take in the dotted keys below it.
        inline.update(value)
        value = inline
    body = table.value.body if isinstance(table, Table) else []
    last = []
    while body and body[-1][0] is None:
        last.append(body.pop())
    table[key] = value
    body.extend(reversed(last))


def _rules(given: Experiment, tuned: Tuned, paths: "_Paths") -> dict[str, Any]:
    case: Case = tuned.space.set_on(given.base, tuned.setting)
    named = {*given.file.rules, *(lever.key for lever in tuned.space.levers)}
    rules = {}
    for name, value in case.rules.items():
        if not isinstance(value, Listed):
            rules[name] = value
        elif value.label != SHIPPED or name in named:
            by_tuning = value != given.base.rules[name]
            rules[name] = paths.sheet(value.label, name in paths.changes.set and not by_tuning)
    for label, weights in case.weights.items():
        rules |= {f"{WEIGHTS}.{paths.label(label)}.{name}": v for name, v in weights.items()}
    return rules


def _vary(given: Experiment, changes: Changes, paths: "_Paths") -> dict[str, Any]:
    written = dotted(given.file.vary, leaves=("from", "to"))
    vary = {k: paths.value(k, v) for k, v in written if k in given.points[0].values}
    vary |= {k: paths.value(k, v, from_cwd=True) for k, v in changes.vary.items()}
    return {paths.key(key): values for key, values in vary.items()}


def _weights(given: Experiment, tuned: Tuned, paths: "_Paths") -> dict[str, Any]:
    """Retrained weights join the strategy's own table. `learned` trains for the file."""
    tables = {label: dict(table) for label, table in given.file.weights.items()}
    for label, source in tuned.experiment.cast.named.items():
        if source != given.cast.source_of(label) and not source.is_learned:
            tables[label] = tables.get(label, {}) | dict(source.weights)
    for table in tables.values():
        if "from" in table:
            table["from"] = paths.label(table["from"])
    return {paths.label(label): table for label, table in tables.items()}


class _Paths:
    """The files that an experiment names, as they are reached from another folder."""

    def __init__(self, experiment: Experiment, changes: Changes, folder: Path) -> None:
        self.experiment, self.changes, self.folder = experiment, changes, folder
        typed = [changes.strategies, changes.set.get(STRATEGIES), *changes.vary.get(STRATEGIES, [])]
        self._typed = {label for names in filter(None, typed) for label in strategy_list(names)}

    def _moved(self, path: str, from_cwd: bool) -> str:
        if Path(path).is_absolute():
            return path
        return reached((Path() if from_cwd else self.experiment.source.folder) / path, self.folder)

    def sheet(self, name: str, from_cwd: bool) -> str:
        is_shipped = any(
            name in kind.own_lists for kind in self.experiment.cast.plugin.lists.values()
        )
        return name if is_shipped else self._moved(name, from_cwd)

    def label(self, label: str) -> str:
        """A game's or a strategy's."""
        if named := file_and_function(label):
            return f"{self._moved(named[0], label in self._typed)}:{named[1]}"
        is_file = label.lower().endswith((".py", ".json"))
        return self._moved(label, label in self._typed) if is_file else label

    def key(self, key: str) -> str:
        if not key.startswith(f"{WEIGHTS}."):
            return key
        label, weight = label_and_weight(key)
        return f"{WEIGHTS}.{self.label(label)}.{weight}"

    def value(self, key: str, value: Any, from_cwd: bool = False) -> Any:
        if key == WEIGHTS and isinstance(value, Mapping):
            return {self.label(label): each for label, each in value.items()}
        if key != STRATEGIES and key not in self.experiment.cast.plugin.lists:
            return value
        if isinstance(value, Mapping):
            return {name: self.value(key, each, from_cwd) for name, each in value.items()}
        if not isinstance(value, str):
            return [self.value(key, each, from_cwd) for each in value]
        if key == STRATEGIES:
            return ",".join(map(self.label, strategy_list(value)))
        return self.sheet(value, from_cwd)
