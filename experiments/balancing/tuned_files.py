"""What `tune` writes: `tuned.toml`, the lists that it changed, and copies of the user's sheets."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from copy import deepcopy
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from tomlkit.items import Table

from experiments.balancing.tuner import Tuned
from experiments.cases import Case
from experiments.files.code import file_and_function
from experiments.files.columns import SHIPPED, SheetOptions
from experiments.files.copies import Copy, copy_of_list
from experiments.files.errors import BadInput
from experiments.files.lists import Listed, edited_list
from experiments.files.sheets import file_and_sheet, write_list
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.order import ORDER, is_order, renamed
from experiments.setup.points import STRATEGIES, WEIGHTS, dotted, label_and_weight, strategy_list
from experiments.store.folder import RunFolder, reached
from reports.page.words import listed
from reports.sections.tuning import CellChange, SheetCopy
from simulator.game import players_of
from simulator.settings import Settings

_HEADING = "# Written by `balance tune`. Paths are relative to this file.\n"

T = TypeVar("T")


def refuse_to_replace_inputs(given: Experiment, changes: Changes, folder: Path) -> None:
    """An earlier tuning's files are replaced by a later one's, unless it starts from them."""
    paths, lists = _Paths(given, changes, folder), given.roster.plugin.lists
    sheets = (paths.sheet(given.base.rules[name].label, name in changes.set) for name in lists)
    for path in [*(folder / sheet for sheet in sheets), *filter(None, [given.source.path])]:
        is_ours = path.name == "tuned.toml" or path.match("tuned-*.csv")
        if is_ours and path.resolve().parent == folder.resolve():
            raise BadInput(f"--out {folder}: this tuning starts from its {path.name}; name another")


def tuned_toml(given: Experiment, changes: Changes, tuned: Tuned, folder: Path) -> str:
    """The experiment as it was run, command line and all, with the values found under [rules]."""
    paths, file = _Paths(given, changes, folder), given.file
    content = deepcopy(dict(given.source.content))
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
    for label, source in tuned.experiment.roster.named.items():
        if source != given.roster.source_of(label) and not source.is_learned:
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
            name in kind.own_lists for kind in self.experiment.roster.plugin.lists.values()
        )
        return name if is_shipped else self._moved(name, from_cwd)

    def label(self, label: str) -> str:
        """The label may be a game's or a strategy's."""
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
        if key != STRATEGIES and key not in self.experiment.roster.plugin.lists:
            return value
        if isinstance(value, Mapping):
            return {name: self.value(key, each, from_cwd) for name, each in value.items()}
        if not isinstance(value, str):
            return [self.value(key, each, from_cwd) for each in value]
        if key == STRATEGIES:
            return ",".join(map(self.label, strategy_list(value)))
        return self.sheet(value, from_cwd)


@dataclass(frozen=True)
class _TunedList:
    name: str
    players: int
    source: Listed
    rows: Sequence[Settings]


def write_lists(tuned: Tuned, folder: RunFolder) -> Iterator[Path]:
    """Writes `tuned-NAME.csv`, which needs no `[sheets]` options; one a count if they differ."""
    texts: dict[str, dict[int, str]] = {}
    for each in _tuned_lists(tuned):
        text = "\ufeff" + write_list(each.rows)  # for Excel
        texts.setdefault(each.name, {}).setdefault(each.players, text)
    for name, by_count in texts.items():
        for suffix, text in _by_suffix(by_count).items():
            yield folder.write_editable(f"tuned-{name}{suffix}.csv", text, _inputs(tuned))


def write_copies(tuned: Tuned, folder: RunFolder) -> Iterator[SheetCopy]:
    """Writes `cards-tuned.xlsx` for `cards.xlsx`. Lists that share a workbook share its copy."""
    files: dict[Path, dict[int, list[_TunedList]]] = {}
    for each in _tuned_lists(tuned):
        if each.source.path:
            file = file_and_sheet(each.source.path)[0].resolve()
            files.setdefault(file, {}).setdefault(each.players, []).append(each)
    spared = _inputs(tuned)
    for file, by_count in files.items():
        copies = {count: _copy(tuned, lists) for count, lists in by_count.items()}
        for suffix, copy in _by_suffix(copies).items():
            path, name = None, f"{file.stem}-tuned{suffix}{file.suffix}"
            if copy.data and copy.cells:
                spared.append(path := folder.write_editable(name, copy.data, spared))
            cells = [CellChange(*astuple(cell)) for cell in copy.cells]
            if cells or copy.notes:
                label = f"{file.name} for{suffix.replace('-', ' ')}" if suffix else file.name
                yield SheetCopy(label, str(path or ""), cells, copy.notes)


def _tuned_lists(tuned: Tuned) -> list[_TunedList]:
    """Each as it is at the first point that has its sheet and its player count."""
    plugin, found = tuned.experiment.roster.plugin, dict[tuple[str, int, str], _TunedList]()
    moved = {lever.key.partition(".")[0] for lever, _ in tuned.space.changes(tuned.setting)}
    for name in sorted({each.list_name for each in plugin.overrides if each.rule in moved}):
        for point in tuned.experiment.points:
            settings, source = point.settings(plugin.game), point.rules[name]
            if (key := (name, players_of(settings), source.label)) not in found:
                rows = edited_list(name, plugin.overrides, settings)
                found[key] = _TunedList(name, players_of(settings), source, rows)
    return list(found.values())


def _by_suffix(by_count: Mapping[int, T]) -> dict[str, T]:
    first, *others = by_count.values()
    if all(each == first for each in others):
        return {"": first}
    return {f"-{count}-players": each for count, each in by_count.items()}


def _inputs(tuned: Tuned) -> list[Path]:
    """Every sheet that the experiment names, since an earlier copy may be among them."""
    values = [value for point in tuned.experiment.points for value in point.rules.values()]
    values += [value for lever in tuned.space.levers for value in (*lever.options, *lever.now)]
    paths = {each.path for each in values if isinstance(each, Listed) and each.path}
    return [file_and_sheet(path)[0] for path in paths]


def _copy(tuned: Tuned, lists: Sequence[_TunedList]) -> Copy:
    """The copy has the changes of all the lists, or is not made."""
    copies: list[Copy] = []
    for each in lists:
        copies.append(_copy_of_list(tuned, each, copies[-1].data if copies else None))
    failed = [copy for copy in copies if copy.data is None]
    return Copy(
        None if failed else copies[-1].data,
        [cell for copy in copies for cell in copy.cells],
        list(dict.fromkeys(note for copy in failed or copies for note in copy.notes)),
    )


def _copy_of_list(tuned: Tuned, each: _TunedList, data: bytes | None) -> Copy:
    experiment = tuned.experiment
    kind = experiment.roster.plugin.lists[each.name]
    options = experiment.file.sheets.get(each.name, SheetOptions())
    if (copy := copy_of_list(each.source, kind, options, each.rows, data)).data is None:
        return copy
    rules = {o.rule for o in experiment.roster.plugin.overrides if o.list_name == each.name}
    if varied := [key for key in experiment.points[0].values if key.partition(".")[0] in rules]:
        note = f"The cells hold the first value that [vary] gives {listed(varied)}."
        return replace(copy, notes=[*copy.notes, note])
    return copy
