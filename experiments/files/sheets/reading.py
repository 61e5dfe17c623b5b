"""From a file to a list, and back to a clean CSV."""

import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from experiments.files.errors import BadInput, Mistakes, log, shown
from experiments.files.sheets.cells import as_text
from experiments.files.sheets.grids import Grid, text_grid
from experiments.files.sheets.headers import EMPTY, Header, Wanted, chosen_headers
from experiments.files.sheets.kinds import ENCODINGS, ListKind, SheetOptions, plain
from experiments.files.sheets.rows import Origin, Part, RowReader
from experiments.files.sheets.workbooks import is_workbook, workbook_grids
from experiments.files.text import WESTERN, decoded, read_bytes
from simulator.errors import guess_or_choices
from simulator.settings import Settings


@dataclass(frozen=True)
class Sheet:
    """A list, and how it was understood."""

    rows: tuple[Settings, ...]
    parts: Sequence[Part]
    """One for each sheet that was joined."""
    skipped: Sequence[str]
    """A workbook's other sheets that hold something, unless the ones to read were named."""
    warnings: Sequence[str]
    origins: Sequence[Origin]
    """One for each row."""


def read_list(path: Path, kind: ListKind, options: SheetOptions) -> tuple[Settings, ...]:
    """Raises BadInput with every mistake. `cards.xlsx#Draft` names a workbook's sheet."""
    sheet = read_sheet(path, kind, options)
    warn(path, kind, sheet)
    return sheet.rows


def warn(path: Path, kind: ListKind, sheet: Sheet, elsewhere: Collection[str | None] = ()) -> None:
    """Logs the warnings. A sheet that was read elsewhere, as another list, was not skipped."""
    for warning in sheet.warnings:
        log.warning("%s", warning)
    if skipped := [name for name in sheet.skipped if name not in elsewhere]:
        read = sheet.parts[0].name or ""
        log.warning(
            "%s",
            f"{path}: the {kind.name} were read from sheet {read!r} alone, and not from "
            f"{', '.join(map(repr, skipped))}; keep the names of those that hold {kind.name} "
            + kind.choosing([read, *skipped]),
        )


def read_sheet(
    path: Path, kind: ListKind, options: SheetOptions, data: bytes | None = None
) -> Sheet:
    """`data` stands in for the file's bytes."""
    _check_options(kind, options)
    path, named = file_and_sheet(path)
    if named is not None:
        options = options.model_copy(update={"sheet": named})
    return _sheet(str(path), data or read_bytes(path), kind, options.model_dump_json())


def file_and_sheet(path: Path) -> tuple[Path, str | None]:
    found = re.fullmatch(r"(?i)(.*\.(?:xls[xm]?|ods))#(.+)", path.name)
    return (path.with_name(found[1]), found[2]) if found else (path, None)


def _check_options(kind: ListKind, options: SheetOptions) -> None:
    ours, mistakes = {column.name: column for column in kind.columns}, Mistakes()
    for key, names in (("columns", options.columns), ("words", options.words)):
        mistakes += [
            f"sheets.{kind.name}.{key}: {shown(n)} is not one of our columns"
            + guess_or_choices(n, ours)
            for n in names
            if n not in ours
        ]
    mistakes.raise_any()
    for name, words in options.words.items():
        for theirs, word in words.items():
            try:
                ours[name].read(word)
            except ValueError as error:
                mistakes.append(f"sheets.{kind.name}.words.{name}.{theirs}: {error}")
    mistakes.raise_any()


@lru_cache(maxsize=8)
def _sheet(file: str, data: bytes, kind: ListKind, options: str) -> Sheet:
    """The options come as JSON, which can be a key of the cache."""
    wanted = Wanted(kind, SheetOptions.model_validate_json(options))
    grids = _grids(file, data, wanted)
    reader = RowReader(chosen_headers(file, grids, wanted))
    rows = reader.rows()
    others = [g.sheet for g in grids if g.sheet and g.rows and g is not reader.grid]
    skipped = others if wanted.options.sheet is None else []
    return Sheet(rows, reader.parts, skipped, reader.warnings, reader.origins)


def _grids(file: str, data: bytes, wanted: Wanted) -> list[Grid]:
    return workbook_grids(file, data) if is_workbook(data) else [_text_grid(file, data, wanted)]


def _text_grid(file: str, data: bytes, wanted: Wanted) -> Grid:
    named = wanted.options.encoding
    option = wanted.kind.option('encoding = "NAME"')
    cure = f", or name its encoding ({ENCODINGS}) {option}" if option else ""
    text, encoding = decoded(file, data, named or WESTERN, cure)
    grid = text_grid(file, text, wanted.fit)
    if named or encoding != WESTERN:
        return grid
    cells = (cell for row in grid.rows.values() for cell in row.values() if not cell.isascii())
    doubt = (
        f"{file}: it is not Unicode, and was read as Windows-1252, which gives "
        f"{shown(next(cells, text))}; if that is wrong, save it as UTF-8{cure}"
    )
    return replace(grid, doubt=doubt)


def headers_in(
    path: Path, kinds: Sequence[ListKind], columns: Mapping[str, str] | None = None
) -> list[Header]:
    """The likeliest header of each sheet, as each of these lists."""
    path, name = file_and_sheet(path)
    data, headers = read_bytes(path), list[Header]()
    for kind in kinds:
        wanted = Wanted(kind, SheetOptions(columns=dict(columns or {})))
        grids = _grids(str(path), data, wanted)
        named = [grid for grid in grids if name and plain(grid.sheet or "") == plain(name)]
        headers += [Header(grid, wanted) for grid in named or grids if grid.rows]
    if not headers:
        raise BadInput(f"{path}: {EMPTY}")
    return headers


def kinds_in(path: Path, kinds: Sequence[ListKind]) -> list[ListKind]:
    """The lists whose headers a file has; failing that, the one that it is clearly nearest to."""
    headers = headers_in(path, kinds)
    if complete := [header.kind for header in headers if header.is_complete]:
        return list(dict.fromkeys(complete))
    best = max(headers, key=lambda header: header.fit)
    if best.fit > 1 and all(each.kind is best.kind for each in headers if each.fit == best.fit):
        return [best.kind]
    found = ", ".join(map(shown, islice(best.cells.values(), 12)))
    cures = (
        f"if it holds {kind.name}, they need "
        f"{', '.join(column.name for column in kind.columns if not column.optional)}; rename "
        f"your headers, or name each {kind.mapping(kind.columns[0], 'HEADER')}"
        for kind in kinds
    )
    unknown = f"{best.grid.place(best.number)}: the headers {found} do not say what list this is"
    raise BadInput(unknown, *cures, *filter(None, [best.grid.doubt]))


def write_list(rows: Sequence[Settings]) -> str:
    """A CSV that reads back as these rows. Save it as "utf-8-sig", so that Excel reads accents."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    records = [row.model_dump() for row in rows]
    headers = list(dict.fromkeys(name for record in records for name in record))
    writer.writerows([headers] * bool(records))
    writer.writerows([as_text(record.get(name, "")) for name in headers] for record in records)
    return text.getvalue()
