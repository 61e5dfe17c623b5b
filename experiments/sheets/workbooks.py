"""An xlsx workbook's sheets as grids. Its size is checked before anything is parsed."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from datetime import date, time, timedelta
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from experiments.errors import BadInput
from experiments.sheets.cells import Unreadable
from experiments.sheets.grids import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Grid, filled, over_limit

MAX_UNPACKED_MB = 30
MAX_SHEETS = 200

_NO_VALUE = (
    "it is a formula with no stored value; open the workbook in a spreadsheet program "
    "and save it, or write the result"
)
_Cells = dict[tuple[int, int], Any]  # by row from 1 and column from 0


def workbook_grids(file: str, data: bytes) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, never values
            return list(_grids(file, _text_parts(file, data)))
    except BadInput:
        raise
    except Exception as error:  # zipfile and openpyxl raise all kinds on a damaged file
        raise BadInput(
            f"{file}: it cannot be read as an xlsx workbook ({str(error)[:100]}); "
            "save it again as xlsx or CSV"
        ) from None


def _text_parts(file: str, data: bytes) -> dict[str, bytes]:
    """All but the pictures, each read no further than the size that it claims."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [e for e in archive.infolist() if e.filename.endswith((".xml", ".rels"))]
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_MB * 10**6:
            raise over_limit(file, MAX_UNPACKED_MB, "MB of unpacked text")
        if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):
            raise ValueError("it is packed in an unusual way")
        parts = {e.filename: archive.open(e).read(e.file_size) for e in entries}
    if "[Content_Types].xml" not in parts:
        raise ValueError("it is another kind of file")
    for tags, limit, what in (
        (b"c|si|row|xf", MAX_CELLS, "cells"),
        (b"sheet", MAX_SHEETS, "sheets"),
    ):
        opening = re.compile(rb"<(?:\w+:)?(?:%s)[ >/]" % tags)
        if sum(len(opening.findall(part)) for part in parts.values()) > limit:
            raise over_limit(file, limit, what)
    return parts


def _opened(parts: Mapping[str, bytes], values: bool) -> list[Any]:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    book = openpyxl.load_workbook(stream, read_only=True, data_only=values, keep_links=False)
    return list(book.worksheets)


def _grids(file: str, parts: Mapping[str, bytes]) -> Iterator[Grid]:
    # Some programs store 0 for every formula, and ask the next to open the file to work them out.
    unworked = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
    for sheet, as_typed in zip(_opened(parts, True), _opened(parts, False), strict=True):
        place, xml = f"{file}, sheet {sheet.title!r}", parts[sheet._worksheet_path]
        cells = _cells(place, sheet)
        texts = {at: _text(cell) for at, cell in cells.items()}
        if re.search(rb"<(\w+:)?f[ >/]", xml):
            formulas = [at for at, cell in _cells(place, as_typed).items() if cell.data_type == "f"]
            all_zero = unworked and all(texts.get(at, "0") == "0" for at in formulas)
            lacking = [at for at in formulas if all_zero or at not in cells]
            texts |= dict.fromkeys(lacking, Unreadable.because("=", _NO_VALUE))
        _spread_merged(place, texts, xml)
        yield Grid(file, sheet.title, _rows(texts))


def _cells(place: str, sheet: Any) -> _Cells:
    """Those with a value, which for a formula may be the empty text."""
    sheet.reset_dimensions()  # the size that a sheet claims is often wrong
    cells, seen = {}, 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        seen += len(row) or 1
        if seen > 10 * MAX_CELLS:
            raise over_limit(place, 10 * MAX_CELLS, "cells, counting the blank ones between")
        for column, cell in enumerate(row):
            if cell.value is None and cell.data_type != "str":
                continue
            if number > MAX_ROWS:
                raise over_limit(f"{place}, row {number}", MAX_ROWS, "rows")
            if column >= MAX_COLUMNS:
                raise over_limit(f"{place}, row {number}", MAX_COLUMNS, "columns")
            cells[number, column] = cell
    return cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date | time | timedelta):
        reason = (
            f"the spreadsheet made it a date or time ({value}); format it as text and retype it"
        )
        return Unreadable.because(str(value), reason)
    if cell.data_type == "e":
        return Unreadable.because(str(value), f"it holds the error {value}; mend its formula")
    if isinstance(value, float):
        return f"{value:.15g}"  # as the spreadsheet shows it
    return "" if value is None else unescape(str(value)).encode(errors="replace").decode()


def _spread_merged(place: str, texts: dict[tuple[int, int], str], xml: bytes) -> None:
    """A cell merged over several rows speaks for each of them."""
    last_row = max((row for row, _ in texts), default=0)
    steps = 0
    for area in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        left, top, _, bottom = (edge or 1 for edge in range_boundaries(area.decode()))
        below = range(top + 1, min(bottom, last_row) + 1)
        if (steps := steps + len(below)) > MAX_CELLS:
            raise over_limit(place, MAX_CELLS, "cells")
        if text := texts.get((top, left - 1)):
            texts |= {(row, left - 1): text for row in below}


def _rows(texts: Mapping[tuple[int, int], str]) -> dict[int, dict[int, str]]:
    rows: dict[int, list[tuple[int, str]]] = {}
    for (row, column), text in sorted(texts.items()):
        rows.setdefault(row, []).append((column, text))
    return {number: kept for number, cells in rows.items() if (kept := filled(cells))}
