"""A workbook's sheets as grids: xlsx, ods or xls."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta

from python_calamine import CalamineSheet, CellError, PasswordError, SheetTypeEnum, load_workbook

from experiments.files.errors import BadInput
from experiments.files.sheets.cells import Date, Unreadable
from experiments.files.sheets.grids import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Row,
    filled,
    over_limit,
)
from experiments.files.sheets.outlines import Outline, Outlines, Place

MAX_UNPACKED_MB = 30
MAX_SHEETS = 200

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A pivot table's cache, a chart or a link to another workbook can be far larger than the sheets.
_NOT_CELLS = re.compile(
    r"(^|/)(pivot\w+|externalLinks|drawings|charts|revisions|customXml|richData|Object \d+)/"
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _XLS))


def is_zipped(data: bytes) -> bool:
    return data.startswith(_ZIP)


def workbook_grids(file: str, data: bytes) -> list[Grid]:
    try:
        return list(_grids(file, data))
    except (BadInput, KeyboardInterrupt):
        raise
    except PasswordError:
        raise BadInput(f"{file}: it has a password; save it without one") from None
    except BaseException as error:  # damage raises all kinds, and a Rust panic is no Exception
        raise BadInput(
            f"{file}: it cannot be read as an xlsx, ods or xls workbook ({str(error)[:100]}); "
            "save it again as plain xlsx or CSV"
        ) from None


def _grids(file: str, data: bytes) -> Iterator[Grid]:
    outlines, is_ods = {}, False
    if is_zipped(data):
        parts = text_parts(file, data)
        outlines, data = Outlines(file, parts).by_name(), _packed(parts)
        is_ods = "content.xml" in parts
    room = sum(_room(f"{file}, sheet {name!r}", each.filled) for name, each in outlines.items())
    if room > 10 * MAX_CELLS:
        raise over_limit(file, 10 * MAX_CELLS, "cells, counting the blank ones between")
    book = load_workbook(io.BytesIO(data))
    if len(book.sheet_names) > MAX_SHEETS:
        raise over_limit(file, MAX_SHEETS, "sheets")
    for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
        place, outline = f"{file}, sheet {name!r}", outlines.get(name, Outline())
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if not is_ods:
            outline.merged = sheet.merged_cell_ranges
        rows, merged = _rows(place, sheet, outline)
        yield Grid(file, name, rows, merged=merged)


def text_parts(file: str, data: bytes) -> dict[str, bytes]:
    """Those that the cells need, each read no further than the size that it claims."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        kept = (".xml", ".rels", "mimetype")
        entries = [entry for entry in archive.infolist() if entry.filename.endswith(kept)]
        entries = [entry for entry in entries if not _NOT_CELLS.search(entry.filename)]
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_MB * 10**6:
            raise over_limit(file, MAX_UNPACKED_MB, "MB of unpacked text")
        if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):
            raise ValueError("it is packed in an unusual way")
        return {e.filename: archive.open(e).read(e.file_size) for e in entries}


def _packed(parts: dict[str, bytes]) -> bytes:
    """Calamine is given only what was measured."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream.getvalue()


def _room(place: str, cells: Iterable[Place]) -> int:
    """How many cells lie from A1 to the furthest row and column of these."""
    height = width = 0
    for row, column in cells:
        height, width = max(height, row + 1), max(width, column + 1)
        if height > MAX_ROWS:
            raise over_limit(f"{place}, row {row + 1}", MAX_ROWS, "rows")
        if width > MAX_COLUMNS:
            raise over_limit(f"{place}, row {row + 1}", MAX_COLUMNS, "columns")
    return height * width


def _rows(
    place: str, sheet: CalamineSheet, outline: Outline
) -> tuple[dict[int, Row], dict[Place, Place]]:
    """With the cells that a merged one speaks for. Rows are numbered from 1."""
    _room(place, filter(None, [sheet.end]))
    values: Iterable[Iterable[object]] = sheet.to_python(False, preserve_errors=True)
    rows = {
        number: {column: _text(value) for column, value in enumerate(row) if value != ""}
        for number, row in enumerate(values)
    }
    for (number, column), cell in outline.unreadable.items():
        rows.setdefault(number, {})[column] = cell
    steps, last = sum(map(len, rows.values())), max(rows, default=0)
    merged = {}
    for (top, left), (bottom, _) in outline.merged:
        below = range(top + 1, min(bottom, last) + 1)  # a merged cell speaks for each of its rows
        if (steps := steps + len(below)) > MAX_CELLS:
            break
        for number in below if left in rows.get(top, {}) else ():
            rows.setdefault(number, {})[left] = rows[top][left]
            merged[number + 1, left] = top + 1, left
    if steps > MAX_CELLS:
        raise over_limit(place, MAX_CELLS, "cells")
    return {n + 1: kept for n in sorted(rows) if (kept := filled(sorted(rows[n].items())))}, merged


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return Unreadable.error(value.value)
    if isinstance(value, date | time | timedelta):
        reason = (
            f"the spreadsheet made it a date or time ({value}); format it as text and retype it"
        )
        return Date.because(str(value), reason)
    return f"{value:.15g}" if isinstance(value, float) else str(value)  # as a spreadsheet shows it
