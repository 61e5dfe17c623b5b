"""Reading the rows under a header, with every mistake and its cell."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from experiments.errors import BadInput, Mistakes, explain, shown
from experiments.sheets.cells import checked
from experiments.sheets.grids import Row, column_letters, over_limit
from experiments.sheets.headers import Header
from experiments.sheets.kinds import Column, plain
from simulator.settings import Settings

_TOTALS = ("total", "totals", "sum", "subtotal", "grandtotal")
_FIGURE = re.compile(r"[-+]?[\d., ]*|=.*")
_SHOWN_OF_A_WRONG_COLUMN = 3


class RowReader:
    def __init__(self, header: Header) -> None:
        self.header, self.grid, self.kind = header, header.grid, header.kind
        self.mistakes, self.warnings = Mistakes(), list[str]()
        self.warnings += filter(None, [self.grid.doubt])
        self.columns = header.columns(self.mistakes, self.warnings)
        self._places = {column.name: at for column, at in self.columns.items()}
        self._key = self.kind.columns[0]
        self._faults: list[tuple[int, str, str]] = []  # row, column, reason
        self._first_rows: dict[str, int] = {}

    def rows(self) -> tuple[Settings, ...]:
        """Raises BadInput with every mistake."""
        if not self.header.fit or self._key not in self.columns:
            self._raise_any()
        entries = {n: row for n, row in self.header.body.items() if self._is_entry(n, row)}
        self._refuse_over(len(entries))
        if not entries:
            self.mistakes.append(f"{self.grid.place()}: no {self.kind.name} follow the header")
        self.mistakes += self._overlong(entries)
        rows = [each for number, row in entries.items() for each in self._read(number, row)]
        self.mistakes += self._told_faults()
        self._raise_any()
        self._refuse_over(len(rows))
        return tuple(rows)

    def _raise_any(self) -> None:
        if self.mistakes:
            raise BadInput(*self.mistakes, *filter(None, [self.grid.doubt]))

    def _refuse_over(self, count: int) -> None:
        if count > self.kind.most_rows:
            raise over_limit(self.grid.place(), self.kind.most_rows, self.kind.name)

    def _is_entry(self, number: int, row: Row) -> bool:
        """Not a note beside the list, a # remark, the header again or a row of totals."""
        used = {at: row[at] for at in self.columns.values() if at in row}
        if all(cell == self.header.cells[at] for at, cell in used.items()):
            return False
        key = self.columns[self._key]
        if list(used) == [key] and re.match(r"#(?![A-Z/0]+[!?]?$)", used[key]):
            return False
        words = [cell for cell in used.values() if not _FIGURE.fullmatch(cell)]
        labels = words or row.values()
        if len(words) <= 1 and any(plain(cell) in _TOTALS for cell in labels):
            self.warnings.append(f"{self.grid.place(number)}: left out, as a row of totals")
            return False
        return True

    def _overlong(self, entries: Mapping[int, Row]) -> Iterator[str]:
        """A separator typed inside a cell pushes the rest of its row along."""
        widths = self.grid.widths
        if not widths:
            return
        width, shortest = (
            widths[self.header.number],
            min(map(widths.__getitem__, entries), default=0),
        )
        for number, row in entries.items():
            pushed = widths[number] > max(width, shortest) and row.keys() - self.columns.values()
            if max(row) >= width or pushed:
                yield (
                    f"{self.grid.place(number)}, column {column_letters(width)}: the row has "
                    f"{widths[number]} cells and the header {width}; put quotes round a cell that "
                    "holds the separator, or give the column a header"
                )

    def _read(self, number: int, row: Row) -> list[Settings]:
        before = len(self._faults)
        values = dict(self._values(number, row))
        if len(self._faults) == before:
            self.warnings += [
                f"{self._place(number, name)}: {doubt}" for name, doubt in self.kind.doubts(values)
            ]
        self._note_repeat(number, values.get(self._key.name))
        count = values.pop(self.kind.repeated_by, 1)
        if not 0 <= count <= self.kind.most_rows:
            reason = f"must be 0 to {self.kind.most_rows}, not {count}"
            self._faults.append((number, self.kind.repeated_by, reason))
            count = 0
        return list(self._made(number, values)) * int(count)

    def _values(self, number: int, row: Row) -> Iterator[tuple[str, Any]]:
        for column, at in self.columns.items():
            try:
                if at in row:
                    yield column.name, column.read(checked(row[at]))
                elif column.if_blank:
                    raise ValueError(f"it is blank; {column.if_blank}")
            except ValueError as error:
                self._faults.append((number, column.name, str(error)))

    def _note_repeat(self, number: int, key: object) -> None:
        first = self._first_rows.setdefault(str(key).casefold(), number) if key else number
        if first == number:
            return
        text = f"{shown(key)} is in row {first} too"
        if self.kind.repeated_by:
            self.warnings.append(f"{self._place(number, self._key.name)}: {text}; both count")
        else:
            self._faults.append((number, self._key.name, f"{text}; give each its own name"))

    def _made(self, number: int, values: dict[str, Any]) -> Iterator[Settings]:
        try:
            yield self.kind.row(**values)
        except ValidationError as invalid:
            for error in invalid.errors():
                if not error["loc"]:
                    conflicts = self.kind.row.model_construct(**values).conflicts()
                    found = list(conflicts) or [(self._key.name, explain(error))]
                    self._faults += [(number, name, reason) for name, reason in found]
                elif error["type"] != "missing" or self._is_done_without(str(error["loc"][0])):
                    self._faults.append((number, str(error["loc"][0]), explain(error)))

    def _is_done_without(self, name: str) -> bool:
        return self.header.wanted.options.columns.get(name) == ""

    def _place(self, number: int, name: str) -> str:
        column = self.header.label(self._places[name]) if name in self._places else name
        return f"{self.grid.place(number)}, {column}"

    def _told_faults(self) -> Iterator[str]:
        """A column that is wrong throughout, while another would do, is told in short."""
        faults = self._faults
        for column in self.columns:
            own = [fault for fault in faults if fault[1] == column.name]
            if own and (advice := self._advice(column, len(own))):
                yield advice
                untold = set(own[_SHOWN_OF_A_WRONG_COLUMN:])
                faults = [fault for fault in faults if fault not in untold]
        yield from (f"{self._place(number, name)}: {reason}" for number, name, reason in faults)

    def _advice(self, column: Column, count: int) -> str:
        at = self.columns[column]
        other = "" if self.header.reads_as(column, at) else self.header.other_column(column)
        place = f"{self.grid.place()}, {self.header.label(at)}"
        return other and f"{place}: {count} of its cells cannot be read{other}"
