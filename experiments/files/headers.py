"""Finding a sheet's header row, which of its columns are ours, and which rows are entries."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from experiments.files.columns import Column, ListKind, SheetOptions, checked, plain, whole_number
from experiments.files.errors import BadInput, Mistakes, shown
from experiments.files.grids import HEADER_ROWS, Grid, Row, column_letters
from simulator.errors import guess_or_choices

EMPTY = "it is empty; a list starts with a row of headers"

_SAMPLE_ROWS = 100


@dataclass(frozen=True)
class Wanted:
    """The headers to look for."""

    kind: ListKind
    options: SheetOptions

    def places(self, column: Column, row: Row) -> list[int]:
        """Where a row has a header for the column."""
        mapped = self.options.columns
        if column.name in mapped:
            header = mapped[column.name]
            exact = [at for at, cell in row.items() if cell == header.strip()]
            return exact or [at for at, cell in row.items() if plain(cell) == plain(header)]
        taken = set(map(plain, mapped.values()))
        cells = {at: plain(cell) for at, cell in row.items() if len(cell) < 100}
        free = {at: cell for at, cell in cells.items() if cell and cell not in taken}
        usual = [at for at, cell in free.items() if cell in column.headers]
        return usual or [at for at, cell in free.items() if cell == column.fallback]

    def is_needed(self, column: Column) -> bool:
        return bool(self.options.columns.get(column.name, not column.optional))

    def fit(self, row: Row) -> int:
        return sum(bool(self.places(column, row)) for column in self.kind.columns)

    def is_complete(self, row: Row) -> bool:
        return all(self.places(c, row) for c in self.kind.columns if self.is_needed(c))


class Header:
    """The row of a sheet that is most like a header, and the columns under it."""

    def __init__(self, grid: Grid, wanted: Wanted) -> None:
        self.grid, self.wanted, self.kind = grid, wanted, wanted.kind
        top = dict(islice(grid.rows.items(), HEADER_ROWS))
        self.number = next((n for n, row in top.items() if wanted.is_complete(row)), 0) or max(
            top, key=lambda n: (wanted.fit(top[n]), len(top[n])), default=0
        )
        self.cells = top.get(self.number, {})
        self.fit, self.is_complete = wanted.fit(self.cells), wanted.is_complete(self.cells)
        self.body = {n: row for n, row in grid.rows.items() if n > self.number}
        self._found = {column: wanted.places(column, self.cells) for column in self.kind.columns}
        ours = {at for places in self._found.values() for at in places}
        self.others = {at: cell for at, cell in self.cells.items() if at not in ours}

    def label(self, at: int) -> str:
        return f"column {column_letters(at)} ({' '.join(self.cells[at].split())[:60]})"

    def has(self, column: Column) -> bool:
        return bool(self._found[column])

    def columns(
        self, mistakes: Mistakes, warnings: list[str], joined: Collection["Header"]
    ) -> dict[Column, int]:
        """Where each of our columns is. Those in doubt are left out, and added to the mistakes."""
        found: dict[Column, int] = {}
        for column, places in self._found.items():
            with mistakes.gathered(self.grid.place(self.number)):
                if places:
                    self._refuse_rivals(column, places)
                    found[column] = places[0]
                elif self.wanted.options.columns.get(column.name) != "":
                    # A tab of Events has no use for the points that the other tabs have.
                    as_blank = not column.if_blank and any(each.has(column) for each in joined)
                    self._refuse_absent(column, as_blank)
                    warnings += self._absence(column, as_blank)
        return found

    def _refuse_rivals(self, column: Column, places: Sequence[int]) -> None:
        if all(len({row.get(at) for at in places}) == 1 for row in self.body.values()):
            return
        best = next((at for at in places if self.reads_as(column, at)), places[0])
        cure = f"rename one, or choose {self.kind.mapping(column, self.cells[best])}"
        if len({self.cells[at] for at in places}) == 1:
            cure = "rename all but one"
        raise BadInput(
            f"{' and '.join(map(self.label, places))} could each be {column.name}; {cure}"
        )

    def _refuse_absent(self, column: Column, as_blank: bool) -> None:
        if not as_blank and (header := self.wanted.options.columns.get(column.name)):
            nearest = guess_or_choices(header, (cell[:60] for cell in self.cells.values()))
            raise BadInput(
                f"no column is headed {shown(header)}, to read {column.name} from{nearest}"
            )
        near = [at for at, cell in self.others.items() if self.kind.is_nearly(cell[:100], column)]
        if column.optional:
            near = [at for at in near if not self._holds_other_things(column, at)]
        if near:
            raise BadInput(
                f"there is no column {column.name!r}; is it {self.label(near[0])}? Rename it, or "
                f"say so {self.kind.mapping(column, self.cells[near[0]])} "
                '(with "" for a header, the column is done without)'
            )
        if not column.optional and not as_blank:
            headers = ", ".join(shown(cell) for cell in islice(self.others.values(), 12))
            raise BadInput(
                f"there is no column {column.name!r}{f' among {headers}' if headers else ''}; add "
                f"it, or name its header {self.kind.mapping(column, 'HEADER')}"
            )

    def _absence(self, column: Column, as_blank: bool) -> list[str]:
        assumed = "it counts as blank" if as_blank and not column.optional else column.if_absent
        if not assumed:
            return []
        cure = f"; if the sheet has one, name it {self.kind.mapping(column, 'HEADER')}"
        text = f"{self.grid.place()}: there is no column {column.name!r}, so {assumed}"
        return [text + (cure if self.others else "")]

    def other_column(self, column: Column) -> str:
        """A sentence on an ignored column that could be this one; "" if there is none."""
        if _is_readable(column, "1"):  # one column of numbers looks like any other
            return ""
        for at, header in self.others.items():
            if self.reads_as(column, at):
                mapping = self.kind.mapping(column, header)
                return f". If {self.label(at)} holds the {column.name}, say so {mapping}"
        return ""

    @property
    def could_be_joined(self) -> bool:
        """As a tab of Events could, which has no use for the points that another tab has."""
        lacking = [c for c in self.kind.columns if self.wanted.is_needed(c) and not self.has(c)]
        return self.kind.named and self.fit > 2 and len(lacking) == 1 and not lacking[0].if_blank

    @property
    def misfits(self) -> list[Column]:
        """The needed columns that are absent, or that mostly hold something else."""
        return [
            column
            for column, places in self._found.items()
            if self.wanted.is_needed(column)
            and all(self._sample(at) and not self.reads_as(column, at) for at in places)
        ]

    def _sample(self, at: int) -> list[str]:
        return [row[at] for row in islice(self.body.values(), _SAMPLE_ROWS) if at in row]

    def _holds_other_things(self, column: Column, at: int) -> bool:
        cells = self._sample(at)
        return bool(cells) and not any(_is_readable(column, cell) for cell in cells)

    def reads_as(self, column: Column, at: int) -> bool:
        """Whether most of the cells there can be read as this column."""
        cells = self._sample(at)
        return 2 * sum(_is_readable(column, cell) for cell in cells) > len(cells)


def _is_readable(column: Column, cell: str) -> bool:
    try:
        column.read(checked(cell))
    except ValueError:
        return False
    return True


def chosen_headers(file: str, grids: Sequence[Grid], wanted: Wanted) -> list[Header]:
    """Of the sheets that the experiment names, or the only one with the needed headers."""
    asked = wanted.options.sheet
    if asked is not None and any(grid.sheet is not None for grid in grids):
        names = [asked] if isinstance(asked, str) else asked
        named = {grid.sheet: grid for name in names for grid in [_named(file, grids, name)]}
        return [Header(grid, wanted) for grid in named.values()]
    headers = [Header(grid, wanted) for grid in grids if grid.rows]
    if not headers:
        raise BadInput(f"{file}: {EMPTY}")
    complete = [header for header in headers if header.is_complete]
    rivals = [header for header in headers if header.is_complete or header.could_be_joined]
    if complete and len(rivals) > 1:
        sheets = [header.grid.sheet or "" for header in rivals]
        raise BadInput(
            f"{file}: the sheets {', '.join(map(repr, sheets))} could each be the "
            f'{wanted.kind.name}; write "{file}#{sheets[0]}" for one, or name one or all to join '
            + wanted.kind.choosing(sheets)
        )
    return complete or [max(headers, key=lambda header: header.fit)]


def _named(file: str, grids: Sequence[Grid], name: str) -> Grid:
    alike = [grid for grid in grids if plain(grid.sheet or "") == plain(name)]
    if not alike:
        nearest = guess_or_choices(name, (grid.sheet or "" for grid in grids))
        raise BadInput(f"{file}: there is no sheet {shown(name)}{nearest}")
    grid = next((grid for grid in alike if grid.sheet == name), alike[0])
    if not grid.rows:
        raise BadInput(f"{grid.place()}: {EMPTY}")
    return grid


_TOTALS = ("total", "totals", "sum", "subtotal", "grandtotal")
# A card may have such a name, so these count only in a log.
_SUMMARIES = ("average", "averages", "avg", "mean", "median", "wins")
_EXTREMES = ("best", "max", "min")  # People have such names, so these count only below a summary.
_FIGURE = re.compile(r"[-+]?[\d., ]*|=.*")
_BREAK_CURE = "if a cell's line break made it, join the two lines with ; or save the sheet as xlsx"


class Entries:
    def __init__(self, header: Header, columns: Mapping[Column, int]) -> None:
        self.header, self.grid, self.columns = header, header.grid, columns
        self.rows: dict[int, Row] = {}
        self.mistakes, self.warnings = list[str](), list[str]()
        self._key = columns[header.kind.columns[0]]
        self._last_total = -1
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
        if self._is_total(number, row, used):
            self.warnings.append(f"{self.grid.place(number)}: left out, as a row of totals")
            self._last_total = number
            return
        self.rows[number] = row
        for at, cell in used.items():
            self._sums[at] += _figure(cell)

    def _is_total(self, number: int, row: Row, used: Row) -> bool:
        """It says so, or it has no name and adds up a column."""
        named = self.header.kind.named
        words = [cell for cell in used.values() if not _FIGURE.fullmatch(cell)]
        labels: tuple[str, ...] = _TOTALS if named else _TOTALS + _SUMMARIES
        if not named and self._last_total == number - 1 and not self._is_of_people(used):
            labels += _EXTREMES
        if len(words) <= 1 and any(plain(cell) in labels for cell in words or self._labels(row)):
            return True
        if not named and plain(used.get(self._key, "")) in labels:
            return True
        adds_up = [0 != _figure(cell) == self._sums[at] for at, cell in used.items()]
        if words:
            return False
        if named:
            return any(adds_up) and self._key not in used
        # A real game may add up by chance, but hardly one that stands apart or ends a long log.
        ends_log = len(used) > 1 and len(self.rows) > 2 and number == max(self.header.body)
        stands_apart = self._key not in used or number - 1 not in self.rows or ends_log
        return all(adds_up) and len(self.rows) > 1 and stands_apart

    def _is_of_people(self, used: Row) -> bool:
        return any(column.is_label and at in used for column, at in self.columns.items())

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
