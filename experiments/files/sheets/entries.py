"""Which rows under a header are the list's entries, and which the separators have broken."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from experiments.files.errors import shown
from experiments.files.sheets.cells import whole_number
from experiments.files.sheets.grids import Row, column_letters
from experiments.files.sheets.headers import Header
from experiments.files.sheets.kinds import Column, plain

_TOTALS = ("total", "totals", "sum", "subtotal", "grandtotal")
_AVERAGES = ("average", "averages", "avg", "mean", "median")  # a card may have such a name
_FIGURE = re.compile(r"[-+]?[\d., ]*|=.*")
_BREAK_CURE = "if a cell's line break made it, join the two lines with ; or save the sheet as xlsx"


class Entries:
    def __init__(self, header: Header, columns: Mapping[Column, int]) -> None:
        self.header, self.grid, self.columns = header, header.grid, columns
        self.rows: dict[int, Row] = {}
        self.mistakes, self.warnings = list[str](), list[str]()
        self._key = columns[header.kind.columns[0]]
        self._sums = dict.fromkeys(columns.values(), 0)
        for number, row in header.body.items():
            self._sort(number, row)
        self.mistakes += [*self._overlong(), *self._headings()]

    def _sort(self, number: int, row: Row) -> None:
        """A note beside the list, the header again, a # remark or a row of totals is no entry."""
        # A column of checkboxes runs on, unticked, below the last entry.
        used = {
            at: row[at]
            for column, at in self.columns.items()
            if at in row and _value(column, row[at]) is not False
        }
        if not used:
            self._note_stray(number, row)
        if all(cell == self.header.cells[at] for at, cell in used.items()):
            return
        if list(used) == [self._key] and re.match(r"#(?![A-Z/0]+[!?]?$)", used[self._key]):
            return
        if self._is_total(row, used):
            self.warnings.append(f"{self.grid.place(number)}: left out, as a row of totals")
            return
        self.rows[number] = row
        for at, cell in used.items():
            self._sums[at] += _figure(cell)

    def _is_total(self, row: Row, used: Row) -> bool:
        """It says so, or it has no name and adds up a column."""
        named = self.header.kind.named
        words = [cell for cell in used.values() if not _FIGURE.fullmatch(cell)]
        labels = _TOTALS if named else _TOTALS + _AVERAGES
        if len(words) <= 1 and any(plain(cell) in labels for cell in words or self._labels(row)):
            return True
        adds_up = [0 != _figure(cell) == self._sums[at] for at, cell in used.items()]
        if words or self._key in used:
            return False
        return any(adds_up) if named else all(adds_up) and len(self.rows) > 1

    def _labels(self, row: Row) -> Iterator[str]:
        """The cells that lead up to ours. Those beyond an empty column are another table's."""
        for at in reversed(range(min(row.keys() & self.columns.values()))):
            if at in row:
                yield row[at]
            elif at not in self.header.cells:
                return

    def stray(self, number: int) -> str:
        """A message if a text file's line is just what the line above would leave over; else ""."""
        widths, row = self.grid.widths, self.grid.rows[number]
        if number - 1 not in self.rows or 0 not in row or not widths:
            return ""
        width = widths[self.header.number]
        if not width > widths[number] == width - widths[number - 1] + 1:
            return ""
        # Some programs leave off every row's last blank cells, so that short rows prove nothing.
        others = [widths[n] for n in self.header.body if n not in (number - 1, number)]
        if others and max(others) < width:
            return ""
        return (
            f"{self.grid.place(number)}: {shown(row[0])} looks like the rest of row {number - 1}, "
            f"column {column_letters(widths[number - 1] - 1)}; {_BREAK_CURE}"
        )

    def _note_stray(self, number: int, row: Row) -> None:
        """A short line that goes on with one of our cells is a mistake; another may be a note."""
        widths = self.grid.widths
        if stray := self.stray(number):
            broken = (c for c, at in self.columns.items() if at == widths[number - 1] - 1)
            if any(_value(column, row[0]) is not None for column in broken):
                self.mistakes.append(stray)
                return
        if widths and 0 in row and widths[number] < widths[self.header.number]:
            place = self.grid.place(number)
            self.warnings.append(f"{place}: the line {shown(row[0])} is left out; {_BREAK_CURE}")

    def _headings(self) -> Iterator[str]:
        """A heading between groups of rows would otherwise be played, with every default."""
        others = {at: column for column, at in self.columns.items() if at != self._key}
        if not self.header.kind.named or any(column.if_blank for column in others.values()):
            return  # its blank cells are refused anyway
        whole = [row for row in self.rows.values() if len(row) > 1]
        usual = [c.name for at, c in others.items() if whole and all(at in row for row in whole)]
        for number, row in self.rows.items():
            if list(row) == [self._key] and len(usual) > 1:
                yield (
                    f"{self.grid.place(number)}: {shown(row[self._key])} stands alone, like a "
                    f"heading; if it is one, start it with #, and if not, write its {usual[0]}"
                )

    def _overlong(self) -> Iterator[str]:
        """A separator typed inside a cell pushes the rest of its row along."""
        if not (widths := self.grid.widths):
            return
        width, shortest = (
            widths[self.header.number],
            min(map(widths.__getitem__, self.rows), default=0),
        )
        for number, row in self.rows.items():
            pushed = widths[number] > max(width, shortest) and row.keys() - self.columns.values()
            if max(row) >= width or pushed:
                yield (
                    f"{self.grid.place(number)}, column {column_letters(width)}: the row has "
                    f"{widths[number]} cells and the header {width}; put quotes round a cell that "
                    "holds the separator, or give the column a header"
                )


def _value(column: Column, cell: str) -> Any:
    with suppress(ValueError):
        return column.read(cell)


def _figure(cell: str) -> int:
    with suppress(ValueError):
        return whole_number(cell)
    return 0
