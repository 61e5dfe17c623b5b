"""A sheet as rows of text, and how a text file becomes one."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

from experiments.files.columns import Unreadable, tidy
from experiments.files.errors import BadInput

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
    tidied = ((at, c if isinstance(c, Unreadable) else tidy(c)) for at, c in cells if c)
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
