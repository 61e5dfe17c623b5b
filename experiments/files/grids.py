"""A sheet as a grid of text, from a text file or a workbook: xlsx, ods or xls."""

import csv
import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import reduce
from itertools import islice, product
from xml.etree.ElementTree import Element, iterparse

from python_calamine import CalamineSheet, CellError, PasswordError, SheetTypeEnum, load_workbook

from experiments.files.columns import Date, ErrorCell, tidy
from experiments.files.errors import BadInput

# A sheet as rows of text, and how a text file becomes one.


MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
MAX_CELLS = 500_000
HEADER_ROWS = 50

SEPARATOR_LINE = re.compile(r'(?i)"?sep=([^\w\r\n" ])"?[,;\t ]*(\r\n?|\n)')

_SEPARATORS = ",;\t|"
Row = Mapping[int, str]  # the cells that are not blank, by column from 0


@dataclass(frozen=True)
class Grid:
    file: str
    sheet: str | None
    rows: Mapping[int, Row]
    """Those that are not blank, by their number in a spreadsheet."""
    widths: Mapping[int, int] = field(default_factory=dict)
    """In a text file, each row's cells, the blank ones included."""
    doubt: str = ""
    """How the file's format may have changed what it says."""
    separator: str = ""
    merged: Mapping[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    """From the row and column of a cell to those of the merged cell that speaks for it."""

    def place(self, row: int | None = None) -> str:
        sheet = "" if self.sheet is None else f", sheet {self.sheet!r}"
        return f"{self.file}{sheet}" + (f", row {row}" if row else "")


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return reduce(lambda n, letter: 26 * n + ord(letter) - ord("A") + 1, letters.upper(), 0) - 1


def filled(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    tidied = ((at, c if isinstance(c, ErrorCell) else tidy(c)) for at, c in cells if c)
    return {at: cell for at, cell in tidied if cell}


def over_limit(place: str, limit: int, what: str) -> BadInput:
    return BadInput(f"{place}: it is over the limit of {limit:,} {what}; keep only the list in it")


def text_grid(file: str, text: str, fit: Callable[[Row], int]) -> Grid:
    """The separator is the one that a `sep=` line names, or else that gives the best header."""
    if named := SEPARATOR_LINE.match(text):
        separator, text = named[1], text[named.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _best_fit(text[:500_000], each, fit))
    if text.count(separator) > MAX_CELLS:
        raise over_limit(file, MAX_CELLS, "cells")
    records = _records(file, text, separator)
    rows = {n: row for n, cells in enumerate(records, 1) if (row := filled(enumerate(cells)))}
    rows = {n: row for n, row in rows.items() if not _is_fence(row)}
    if any(max(row) >= MAX_COLUMNS for row in rows.values()):
        raise over_limit(file, MAX_COLUMNS, "columns")
    widths = {number: len(records[number - 1]) for number in rows}
    return Grid(file, None, rows, widths, separator=separator)


def _is_fence(row: Row) -> bool:
    """One comes along when a table is copied from a chat or a README."""
    return len(row) == 1 and row.get(0, "").startswith("```")


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _best_fit(text: str, separator: str, fit: Callable[[Row], int]) -> tuple[int, int]:
    best = (0, 0)
    with suppress(csv.Error):
        for cells in islice(filter(any, _reader(text, separator)), HEADER_ROWS):
            row = filled(enumerate(cells[:MAX_COLUMNS]))
            best = max(best, (fit(row), len(row)))
    return best


def _records(file: str, text: str, separator: str) -> list[list[str]]:
    records: list[list[str]] = []
    try:
        for cells in islice(_reader(text.rstrip(), separator, strict=True), MAX_ROWS + 1):
            records.append(cells)
    except csv.Error as error:
        place = f"{file}, row {len(records) + 1}"
        if "limit" in str(error):
            raise over_limit(place, csv.field_size_limit(), "characters in a cell") from None
        records = _with_stray_quotes(place, text, separator)
    if len(records) > MAX_ROWS:
        raise over_limit(file, MAX_ROWS, "rows")
    return records


def _with_stray_quotes(place: str, text: str, separator: str) -> list[list[str]]:
    """Flavour text such as `"Vote!" she said` is harmless while no quote runs over a line's end."""
    with suppress(csv.Error):
        records = list(islice(_reader(text + "\n", separator), MAX_ROWS + 1))
        if not any("\n" in cell or "\r" in cell for cells in records for cell in cells):
            return records
    raise BadInput(
        f'{place}: a quotation mark (") opens a cell and does not close it; '
        "remove it, or save the sheet as xlsx"
    )


# A workbook's sheets as grids: xlsx, ods or xls.


MAX_UNPACKED_MB = 30
MAX_SHEETS = 200

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A pivot table's cache, a chart or a link to another workbook can be far larger than the sheets.
_NOT_CELLS = re.compile(
    r"(^|/)(pivot\w+|externalLinks|drawings|charts|revisions|customXml|richData|Object \d+)/"
)


Place = tuple[int, int]  # row and column, from 0

_NO_VALUE = ErrorCell.because(
    "=",
    "it is a formula with no stored value; open the workbook in a spreadsheet program "
    "and save it, or write the result",
)


@dataclass
class WorkbookOutline:
    filled: list[Place] = field(default_factory=list)
    unreadable: dict[Place, ErrorCell] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


class Outlines:
    def __init__(self, file: str, parts: Mapping[str, bytes]) -> None:
        self._file, self._parts, self._cells = file, parts, 0.0

    def by_name(self) -> dict[str, WorkbookOutline]:
        if "content.xml" in self._parts:
            tables = self._tree("content.xml").iterfind("body/spreadsheet/table")
            return {table.attrib["name"]: self._ods(table) for table in tables}
        if "[Content_Types].xml" not in self._parts:
            raise ValueError("it is another kind of file")
        main, sheets = self.xlsx_parts()
        unworked = any(each.get("fullCalcOnLoad") in ("1", "true") for each in self._tree(main))
        return {name: self._xlsx(self._tree(part), unworked) for name, part in sheets.items()}

    def xlsx_parts(self) -> tuple[str, dict[str, str]]:
        """The workbook's own part, and each sheet's by its name."""
        main = next(path for path, kind in self._links("/").values() if kind == "officeDocument")
        links = self._links(main)
        return _in_zip(main), {
            sheet.attrib["name"]: _in_zip(links[link][0])
            for sheet in self._tree(main).iterfind("sheets/sheet")
            if (link := sheet.get("id"))
        }

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The path and kind of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        links = (link.attrib for link in self._tree(f"{folder}/_rels/{name}.rels"))
        return {
            link["Id"]: (posixpath.join(folder, link["Target"]), posixpath.basename(link["Type"]))
            for link in links
        }

    def _count(self, cells: float) -> None:
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise over_limit(self._file, MAX_CELLS, "cells")

    def _tree(self, part: str) -> Element:
        """Names lose their namespaces, which differ in Strict Open XML."""
        xml = self._parts[_in_zip(part)]
        for _, element in iterparse(io.BytesIO(xml)):
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: v for key, v in element.items()}
            # A cell is written as several elements, so those of other names count for less.
            self._count(1 if element.tag in ("c", "row") else 1 / 8)
        return element

    def _xlsx(self, sheet: Element, unworked: bool) -> WorkbookOutline:
        outline, formulas = WorkbookOutline(), {}
        for at, cell in _xlsx_cells(sheet):
            value = cell.findtext("v")
            outline.filled.append(at)
            if cell.get("t") == "e":
                outline.unreadable[at] = ErrorCell.error(value)
            if cell.find("f") is not None:
                formulas[at] = value or ("" if cell.get("t") in ("str", "inlineStr") else None)
        # Some programs store 0 for every formula, and ask the next to open the file to work it out.
        all_zero = unworked and set(formulas.values()) <= {"0", None}
        outline.unreadable |= {at: _NO_VALUE for at, v in formulas.items() if all_zero or v is None}
        return outline

    def _ods(self, table: Element) -> WorkbookOutline:
        outline = WorkbookOutline()
        for rows, row in _repeated(table.iter("table-row"), "rows"):
            for columns, cell in _repeated(row, "columns"):
                kind, text = cell.get("value-type"), cell.findtext("p")
                if kind is None and text is None and "formula" not in cell.attrib:
                    continue
                self._count(len(rows) * len(columns))
                places = list(product(rows, columns))
                outline.filled += places
                if kind == "error":
                    outline.unreadable |= dict.fromkeys(places, ErrorCell.error(text))
                elif kind is None and text is None:
                    outline.unreadable |= dict.fromkeys(places, _NO_VALUE)
                if below := int(cell.get("number-rows-spanned", 1)) - 1:
                    outline.merged += [(at, (at[0] + below, at[1])) for at in places]
        return outline


def _in_zip(part: str) -> str:
    return posixpath.normpath(part).lstrip("/")


def _xlsx_cells(sheet: Element) -> Iterator[tuple[Place, Element]]:
    """Those that hold something. One with no reference follows the one before it."""
    number = 0
    for row in sheet.iterfind("sheetData/row"):
        number, column = int(row.get("r", number + 1)), -1
        for cell in row.iterfind("c"):
            reference = cell.get("r", "")
            letters = reference.rstrip("0123456789")
            column = column_number(letters) if letters else column + 1
            if len(cell):
                yield (int(reference.removeprefix(letters) or number) - 1, column), cell


def _repeated(elements: Iterable[Element], what: str) -> Iterator[tuple[range, Element]]:
    """An ods file writes a run of equal rows or cells once."""
    start = 0
    for element in elements:
        run = range(start, start + int(element.get(f"number-{what}-repeated", 1)))
        yield run, element
        start = run.stop


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _XLS))


def is_zipped(data: bytes) -> bool:
    return data.startswith(_ZIP)


def workbook_grids(file: str, data: bytes) -> list[Grid]:
    try:
        return list(_workbook_grids(file, data))
    except (BadInput, KeyboardInterrupt):
        raise
    except PasswordError:
        raise BadInput(f"{file}: it has a password; save it without one") from None
    except BaseException as error:  # damage raises all kinds, and a Rust panic is no Exception
        raise BadInput(
            f"{file}: it cannot be read as an xlsx, ods or xls workbook ({str(error)[:100]}); "
            "save it again as plain xlsx or CSV"
        ) from None


def _workbook_grids(file: str, data: bytes) -> Iterator[Grid]:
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
        place, outline = f"{file}, sheet {name!r}", outlines.get(name, WorkbookOutline())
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
    place: str, sheet: CalamineSheet, outline: WorkbookOutline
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
        return ErrorCell.error(value.value)
    if isinstance(value, date | time | timedelta):
        reason = (
            f"the spreadsheet made it a date or time ({value}); format it as text and retype it"
        )
        return Date.because(str(value), reason)
    return f"{value:.15g}" if isinstance(value, float) else str(value)  # as a spreadsheet shows it
