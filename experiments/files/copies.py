"""From a list's new rows to the cells that change, and to a copy that is shown to read back."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from experiments.files.columns import Column, ListKind, SheetOptions, as_text, checked
from experiments.files.editing import (
    CONTENT,
    CannotCopy,
    Cell,
    Value,
    Written,
    cell_name,
    edited_ods,
    edited_text,
    edited_xlsx,
)
from experiments.files.errors import BadInput
from experiments.files.grids import is_workbook, is_zipped, text_parts
from experiments.files.lists import Listed
from experiments.files.sheets import Origin, file_and_sheet, read_sheet
from experiments.files.text import read_bytes
from reports.page.words import listed
from simulator.settings import Settings


@dataclass(frozen=True)
class ChangedCell:
    tab: str | None
    cell: str
    what: str
    """As in "points of AB"."""
    old: str
    new: str


@dataclass(frozen=True)
class Copy:
    data: bytes | None
    """None if no true copy can be made. The notes then say why."""
    cells: Sequence[ChangedCell]
    notes: Sequence[str]


def changed_copy(
    path: Path,
    kind: ListKind,
    options: SheetOptions,
    rows: Sequence[Settings],
    data: bytes | None = None,
) -> Copy:
    """The file that a list was read from, changed so that the same options read these rows.

    There is a new row for each old one, in the same order. `data` stands in for the file's
    bytes, so that a second list of a workbook can be changed in the copy made for the first.
    """
    data = read_bytes(file_and_sheet(path)[0]) if data is None else data
    return _Copier(path, kind, options, data).copy(rows)


def copy_of_list(
    source: Listed,
    kind: ListKind,
    options: SheetOptions,
    rows: Sequence[Settings],
    data: bytes | None = None,
) -> Copy:
    """As `changed_copy`, for a list that was read some time ago."""
    path = source.path or Path()
    try:
        if read_sheet(path, kind, options).rows != source.rows:
            raise BadInput(f"its {kind.name} were edited in the meantime")
        return changed_copy(path, kind, options, rows, data)
    except BadInput as error:
        return Copy(None, [], [f"No copy was made, since {error.mistakes[0]}."])


class _Copier:
    def __init__(self, path: Path, kind: ListKind, options: SheetOptions, data: bytes) -> None:
        self.path, self.kind, self.options, self.data = path, kind, options, data
        self.sheet = read_sheet(path, kind, options, data)
        self.edits: dict[str | None, dict[Cell, Value]] = {}
        self.cells: dict[tuple[str | None, Cell], ChangedCell] = {}
        self.notes: list[str] = []
        self.obstacles: list[str] = []
        self._added: dict[tuple[str | None, Column], int] = {}

    def copy(self, rows: Sequence[Settings]) -> Copy:
        try:
            self._plan(rows)
            written = self._written() if self.edits else Written(self.data)
            self._verify(written.data, rows)
        except CannotCopy as reason:
            return Copy(None, self._in_order(), [f"No copy was made, since {reason}."])
        self._note_formulas(written.formulas)
        return Copy(written.data, self._in_order(), self.notes)

    def _in_order(self) -> list[ChangedCell]:
        tabs = list(self.edits)
        places = sorted(self.cells, key=lambda place: (tabs.index(place[0]), place[1]))
        return [self.cells[place] for place in places]

    def _plan(self, rows: Sequence[Settings]) -> None:
        if len(rows) != len(self.sheet.rows):
            raise CannotCopy(f"it has {len(self.sheet.rows)} {self.kind.name}, not {len(rows)}")
        for column in self.kind.columns:
            if column.name != self.kind.repeated_by:
                self._plan_column(column, [getattr(row, column.name) for row in rows])
        if self.obstacles:
            raise CannotCopy(self.obstacles[0])

    def _plan_column(self, column: Column, values: Sequence[Any]) -> None:
        """One cell speaks for several rows if it is merged, or if its row has several copies."""
        origins, olds = self.sheet.origins, [getattr(row, column.name) for row in self.sheet.rows]
        differs = [old != new for old, new in zip(olds, values, strict=True)]
        tabs = {each.grid.sheet for each, changed in zip(origins, differs, strict=True) if changed}
        speakers: dict[tuple[str | None, Cell], list[int]] = {}
        for place, origin in enumerate(origins):
            if origin.grid.sheet in tabs:
                cell = origin.number, self._place_of(column, origin)
                cell = origin.grid.merged.get(cell, cell)
                speakers.setdefault((origin.grid.sheet, cell), []).append(place)
        for (tab, cell), places in speakers.items():
            must_fill = (tab, column) in self._added and column.if_blank
            if not (changed := [place for place in places if differs[place] or must_fill]):
                continue
            origin, what = origins[changed[0]], f"{column.name} of {self._names(places)}"
            old = origin.grid.rows[cell[0]].get(cell[1], "")
            self._edit(tab, cell, what, old, self._spelt(column, values[changed[0]]))
            if origin.is_repeated:
                self.obstacles.append(
                    f"{self._names(changed)} stands in several rows; first make them one"
                )
            if any(values[place] != values[places[0]] for place in places):
                self.obstacles.append(
                    f"{cell_name(cell)} holds the {what}, which now differ; give each its own cell"
                )

    def _names(self, places: Sequence[int]) -> str:
        names = Counter(getattr(self.sheet.rows[n], self.kind.columns[0].name) for n in places)
        return listed(f"{name} ({n} copies)" if n > 1 else name for name, n in names.items())

    def _edit(self, tab: str | None, cell: Cell, what: str, old: str, new: Value) -> None:
        self.edits.setdefault(tab, {})[cell] = new
        self.cells[tab, cell] = ChangedCell(tab, cell_name(cell), what, old, str(new))

    def _place_of(self, column: Column, origin: Origin) -> int:
        """A column that the sheet lacks is added on its right."""
        grid, header = origin.grid, self.options.columns.get(column.name, column.name)
        if column in origin.columns:
            return origin.columns[column]
        if (grid.sheet, column) not in self._added:
            taken = [*map(max, grid.rows.values()), *(c for _, c in self.edits.get(grid.sheet, ()))]
            at = self._added[grid.sheet, column] = max([max(taken) + 1, *grid.widths.values()])
            self._edit(grid.sheet, (origin.header, at), "a new header", "", header or column.name)
            if not header:
                self.obstacles.append(
                    f"[sheets.{self.kind.name}] says that it has no column for {column.name}"
                )
        return self._added[grid.sheet, column]

    def _spelt(self, column: Column, value: Any) -> Value:
        """In the designer's own word for it, if the sheet or its options have one."""
        if type(value) in (int, float):
            return value  # type: ignore[no-any-return]
        for row, origin in zip(self.sheet.rows, self.sheet.origins, strict=True):
            if column in origin.columns and getattr(row, column.name) == value:
                return checked(origin.grid.rows[origin.number].get(origin.columns[column], ""))
        words = self.options.words.get(column.name, {})
        theirs = (word for word, ours in words.items() if column.read(ours) == value)
        return next(theirs, value if isinstance(value, str) else as_text(value))

    def _written(self) -> Written:
        if not is_workbook(self.data):
            separator = self.sheet.origins[0].grid.separator
            return edited_text(self.data, self.options.encoding, separator, self.edits[None])
        if not is_zipped(self.data):
            raise CannotCopy("an xls file cannot be written; save it as xlsx")
        try:
            parts = text_parts(str(self.path), self.data)
            if CONTENT in parts:
                return edited_ods(self.data, parts[CONTENT], self.edits)
            return edited_xlsx(self.data, parts, self.edits)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, LookupError, ValueError) as error:
            raise CannotCopy(f"part of it is damaged or unusual ({error}); save it again") from None

    def _verify(self, data: bytes, rows: Sequence[Settings]) -> None:
        try:
            read = read_sheet(self.path, self.kind, self.options, data).rows
        except BadInput as error:
            raise CannotCopy(f"it could not be read back ({error.mistakes[0]})") from None
        if read != tuple(rows):
            raise CannotCopy(f"it would not read back as the new {self.kind.name}")

    def _note_formulas(self, formulas: Mapping[str | None, Mapping[Cell, str]]) -> None:
        places = {(tab, cell): text for tab, own in formulas.items() for cell, text in own.items()}
        if lost := [place for place in self.cells if place in places]:
            self.notes.append(f"A plain value has replaced the formula in {_named(lost)}.")
        for place in lost:
            cell = self.cells[place]
            formula = places[place] if places[place] != "=" else "a formula"
            self.cells[place] = replace(cell, old=f"{cell.old} ({formula})")
        kept = places.keys() - self.cells.keys()
        if ours := [place for place in dict.fromkeys(self._used()) if place in kept]:
            self.notes.append(
                f"The {self.kind.name} still have a formula in {_named(ours)}. If it uses a "
                "changed cell, the list will change again when your spreadsheet program works it "
                "out, so check the copy after you have saved it."
            )
        elif kept:
            self.notes.append(
                "Formulas show their old results until your spreadsheet program works them out."
            )

    def _used(self) -> Iterator[tuple[str | None, Cell]]:
        for origin in self.sheet.origins:
            yield from ((origin.grid.sheet, (origin.number, at)) for at in origin.columns.values())


def _named(places: Sequence[tuple[str | None, Cell]]) -> str:
    return listed(f"{tab}!{cell_name(cell)}" for tab, cell in places)
