"""The lists that a tuning changed: in our own columns, and as copies of the designer's files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import TypeVar

from experiments.balancing.tuning.tuner import Tuned
from experiments.files.errors import BadInput
from experiments.files.sheets import Copy, SheetOptions, changed_copy, read_sheet, write_list
from experiments.files.sheets.reading import file_and_sheet
from experiments.plugin.cases import Listed
from experiments.plugin.lists import edited_list
from experiments.store.folder import RunFolder
from reports.page.words import listed
from reports.sections.tuning import CellChange, SheetCopy
from simulator.game import players_of
from simulator.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class _TunedList:
    name: str
    players: int
    source: Listed
    rows: Sequence[Settings]


def write_lists(tuned: Tuned, folder: RunFolder) -> Iterator[Path]:
    """`tuned-NAME.csv`, which needs no `[sheets]` options; one for each count if they differ."""
    texts: dict[str, dict[int, str]] = {}
    for each in _tuned_lists(tuned):
        text = "\ufeff" + write_list(each.rows)  # for Excel
        texts.setdefault(each.name, {}).setdefault(each.players, text)
    for name, by_count in texts.items():
        for suffix, text in _by_suffix(by_count).items():
            yield folder.write_editable(f"tuned-{name}{suffix}.csv", text, _inputs(tuned))


def write_copies(tuned: Tuned, folder: RunFolder) -> Iterator[SheetCopy]:
    """`cards-tuned.xlsx` for `cards.xlsx`. Lists that share a workbook share its copy."""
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
                label = file.name + (suffix and f" for{suffix.replace('-', ' ')}")
                yield SheetCopy(label, str(path or ""), cells, copy.notes)


def _tuned_lists(tuned: Tuned) -> list[_TunedList]:
    """Each as it is at the first point that has its sheet and its player count."""
    plugin, found = tuned.experiment.cast.plugin, dict[tuple[str, int, str], _TunedList]()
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
    """With the changes of all the lists, or not at all."""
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
    experiment, path = tuned.experiment, each.source.path or Path()
    kind = experiment.cast.plugin.lists[each.name]
    options = experiment.file.sheets.get(each.name, SheetOptions())
    try:
        if read_sheet(path, kind, options).rows != each.source.rows:
            raise BadInput(f"its {each.name} were edited during the tuning")
        copy = changed_copy(path, kind, options, each.rows, data)
    except BadInput as error:
        return Copy(None, [], [f"No copy was made, since {error.mistakes[0]}."])
    rules = {o.rule for o in experiment.cast.plugin.overrides if o.list_name == each.name}
    if varied := [key for key in experiment.points[0].values if key.partition(".")[0] in rules]:
        note = f"The cells hold the first value that [vary] gives {listed(varied)}."
        return replace(copy, notes=[*copy.notes, note])
    return copy
