"""From a file to a list, and back to a clean CSV."""

import csv
import io
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from experiments.errors import BadInput, shown
from experiments.sheets.cells import FORMULA_START
from experiments.sheets.grids import Grid, column_letters, text_grid
from experiments.sheets.headers import Header, Wanted, chosen_header
from experiments.sheets.kinds import ENCODINGS, ListKind, SheetOptions
from experiments.sheets.rows import RowReader
from experiments.sheets.workbooks import is_workbook, workbook_grids
from experiments.text import WESTERN, decoded, read_bytes
from simulator.errors import did_you_mean
from simulator.settings import Settings

log = logging.getLogger("balance")


@dataclass(frozen=True)
class Sheet:
    """A list, and how it was understood."""

    rows: tuple[Settings, ...]
    name: str | None
    header_row: int
    used: Mapping[str, str]
    """From our names to the sheet's headers."""
    ignored: Sequence[str]
    warnings: Sequence[str]


def read_list(path: Path, kind: ListKind, options: SheetOptions) -> tuple[Settings, ...]:
    """Raises BadInput with every mistake. `cards.xlsx#Draft` names a workbook's sheet."""
    sheet = read_sheet(path, kind, options)
    for warning in sheet.warnings:
        log.warning("%s", warning)
    return sheet.rows


def read_sheet(path: Path, kind: ListKind, options: SheetOptions) -> Sheet:
    _refuse_unknown_columns(kind, options)
    path, named = file_and_sheet(path)
    if named is not None:
        options = options.model_copy(update={"sheet": named})
    return _sheet(str(path), read_bytes(path), kind, options.model_dump_json())


def file_and_sheet(path: Path) -> tuple[Path, str | None]:
    found = re.fullmatch(r"(?i)(.*\.(?:xls[xm]?|ods))#(.+)", path.name)
    return (path.with_name(found[1]), found[2]) if found else (path, None)


def _refuse_unknown_columns(kind: ListKind, options: SheetOptions) -> None:
    ours = [column.name for column in kind.columns]
    if unknown := [name for name in options.columns if name not in ours]:
        place = f"sheets.{kind.name}.columns"
        raise BadInput(
            *(
                f"{place}: {shown(n)} is not one of our columns{did_you_mean(n, ours)}"
                for n in unknown
            )
        )


@lru_cache(maxsize=8)
def _sheet(file: str, data: bytes, kind: ListKind, options: str) -> Sheet:
    """The options come as JSON, which can be a key of the cache."""
    wanted = Wanted(kind, SheetOptions.model_validate_json(options))
    header = chosen_header(file, _grids(file, data, wanted), wanted)
    reader = RowReader(header)
    rows = reader.rows()
    used = {column.name: header.cells[at] for column, at in reader.columns.items()}
    places = {at for row in (header.cells, *header.body.values()) for at in row}
    ignored = [
        header.cells.get(at, f"(column {column_letters(at)})")
        for at in sorted(places - set(reader.columns.values()))
    ]
    return Sheet(rows, header.grid.sheet, header.number, used, ignored, reader.warnings)


def _grids(file: str, data: bytes, wanted: Wanted) -> list[Grid]:
    return workbook_grids(file, data) if is_workbook(data) else [_text_grid(file, data, wanted)]


def _text_grid(file: str, data: bytes, wanted: Wanted) -> Grid:
    named = wanted.options.encoding
    cure = f", or name its encoding ({ENCODINGS}) " + wanted.kind.option('encoding = "NAME"')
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


def kinds_in(path: Path, kinds: Sequence[ListKind]) -> list[ListKind]:
    """The lists whose headers a file has; failing that, the one that it comes nearest to."""
    path, name = file_and_sheet(path)
    data, fits = read_bytes(path), {}
    for kind in kinds:
        wanted = Wanted(kind, SheetOptions())
        grids = _grids(str(path), data, wanted)
        named = [grid for grid in grids if grid.sheet == name] or grids
        headers = [Header(grid, wanted) for grid in named]
        shares = ((h.is_complete, h.fit / len(kind.columns)) for h in headers)
        fits[kind] = max(shares, default=(False, 0))
    return [kind for kind in kinds if fits[kind][0]] or [max(kinds, key=fits.__getitem__)]


def write_list(rows: Sequence[Settings]) -> str:
    """A CSV that reads back as these rows. Save it as "utf-8-sig", so that Excel reads accents."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    records = [row.model_dump() for row in rows]
    writer.writerows(records[:1])
    writer.writerows(map(_written, record.values()) for record in records)
    return text.getvalue()


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "x" if value else ""
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else str(value)
