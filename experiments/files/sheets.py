"""Reading the rows under a header, with every mistake and its cell."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from experiments.files.columns import (
    ENCODINGS,
    Column,
    Date,
    ListKind,
    SheetOptions,
    UnknownWord,
    as_text,
    checked,
    plain,
    quoted,
)
from experiments.files.errors import BadInput, Mistakes, explain, log, shown
from experiments.files.grids import (
    Grid,
    Row,
    column_letters,
    is_workbook,
    over_limit,
    text_grid,
    workbook_grids,
)
from experiments.files.headers import EMPTY, Entries, Header, Wanted, chosen_headers
from experiments.files.text import WESTERN, decoded, read_bytes
from simulator.errors import guess_or_choices
from simulator.settings import Settings

_SHOWN_OF_A_WRONG_COLUMN = 3
_NOT_APPLICABLE = ("na", "notapplicable")
_COPIES = "copies"


@dataclass(frozen=True)
class Tab:
    """How the columns of one sheet were understood."""

    name: str | None
    header_row: int
    used: Mapping[str, str]
    """From our names to the sheet's headers."""
    ignored: Sequence[str]

    @classmethod
    def of(cls, header: Header, columns: Mapping[Column, int]) -> "Tab":
        used = {column.name: header.cells[at] for column, at in columns.items()}
        places = {at for row in (header.cells, *header.body.values()) for at in row}
        ignored = [
            header.cells.get(at, f"(column {column_letters(at)})")
            for at in sorted(places - set(columns.values()))
        ]
        return cls(header.grid.sheet, header.number, used, ignored)


@dataclass(frozen=True)
class Origin:
    """Where a row of a list stands in its file."""

    grid: Grid
    header: int
    number: int
    columns: Mapping[Column, int]
    is_repeated: bool = False
    """Later rows repeat it, and their copies were added to its own."""


@dataclass(frozen=True)
class _FirstRow:
    """The first with its name."""

    sheet: str | None
    number: int
    values: Mapping[str, Any]
    place: int
    """In the list."""


class RowReader:
    """Reads a list from under the headers of one sheet or several."""

    def __init__(self, headers: Sequence[Header]) -> None:
        self.headers, self.kind = headers, headers[0].kind
        self.mistakes, self.warnings = Mistakes(), list[str]()
        self.parts: list[Tab] = []
        self.origins: list[Origin] = []
        self._key = self.kind.columns[0]
        self._words = {
            (name, plain(theirs)): ours
            for name, words in headers[0].wanted.options.words.items()
            for theirs, ours in words.items()
        }
        self._rows: list[Settings] = []
        self._first_rows: dict[str, _FirstRow] = {}
        self._unknown: dict[tuple[str, str], str] = {}  # the reason, by column and word

    def rows(self) -> tuple[Settings, ...]:
        """Raises BadInput with every mistake."""
        for header in self.headers:
            self._read_under(header)
        self.mistakes += self._faults_of_the_whole()
        doubts = list(filter(None, [self.grid.doubt]))
        if self.mistakes:
            raise BadInput(*self.mistakes, *doubts)
        self.warnings += doubts
        self._refuse_over(len(self._rows))
        return tuple(self._rows)

    def _faults_of_the_whole(self) -> Iterator[str]:
        for place, name, reason in self.kind.faults(self._rows):
            if place < 0:
                cure = self.kind.option(f'words.{name} = {{"YOUR WORD" = "OUR WORD"}}')
                yield f"{self.grid.place()}: {reason}. Say what a word of your own means {cure}"
                continue
            origin = self.origins[place]
            header = next(each for each in self.headers if each.grid is origin.grid)
            labels = (header.label(at) for c, at in origin.columns.items() if c.name == name)
            yield f"{origin.grid.place(origin.number)}, {next(labels, name)}: {reason}"

    def _read_under(self, header: Header) -> None:
        self.header, self.grid = header, header.grid
        self.columns = header.columns(self.mistakes, self.warnings, self.headers)
        self._places = {column.name: at for column, at in self.columns.items()}
        self.parts.append(Tab.of(header, self.columns))
        self._faults: list[tuple[int, str, str]] = []  # row, column, reason
        if self._key not in self.columns:
            if not self.mistakes:
                self.mistakes.append(f"{self.grid.place()}: a list needs its {self._key.name}")
            return
        entries = Entries(header, self.columns)
        self._refuse_over(len(entries.rows))
        if not entries.rows and not self.kind.may_be_empty:
            self.mistakes.append(f"{self.grid.place()}: no {self.kind.name} follow the header")
        for number, row in entries.rows.items():
            self._read(number, row)
        broken = (number for number, name, _ in self._faults if name != self._key.name)
        strays = filter(None, map(entries.stray, broken))
        self.mistakes += [*entries.mistakes, *strays, *self._told_faults()]
        self.warnings += entries.warnings

    def _refuse_over(self, count: int) -> None:
        kind, place = self.kind, self.grid.place()
        if count > kind.most_rows and kind.more_room:
            room = f"the game has room for {kind.most_rows:,}"
            raise BadInput(f"{place}: it has {count:,} {kind.name}, and {room}; {kind.more_room}")
        if count > kind.most_rows:
            raise over_limit(place, kind.most_rows, kind.name)

    def _read(self, number: int, row: Row) -> None:
        before = len(self._faults)
        values = dict(self._values(number, row))
        if len(self._faults) == before:
            self.warnings += [
                f"{self._place(number, name)}: {doubt}" for name, doubt in self.kind.doubts(values)
            ]
        first = self._repeated(number, values) if self.kind.named else None
        if first and self._is_folded:
            self._add_copies(number, first)
            return
        count = values.pop(self.kind.repeated_by, 1)
        if not 0 <= count <= self.kind.most_rows:
            reason = f"must be 0 to {self.kind.most_rows}, not {count}"
            self._faults.append((number, self.kind.repeated_by, reason))
            count = 0
        rows = list(self._made(number, values)) * int(count)
        self.origins += [Origin(self.grid, self.header.number, number, self.columns)] * len(rows)
        self._rows += rows

    def _values(self, number: int, row: Row) -> Iterator[tuple[str, Any]]:
        for column, at in self.columns.items():
            try:
                if at in row:
                    is_dated = column.is_label and isinstance(row[at], Date)
                    cell = str(row[at]) if is_dated else checked(row[at])
                    yield column.name, self._value(column, cell)
                elif column.if_blank:
                    raise ValueError(f"it is blank; {column.if_blank}")
            except UnknownWord as error:
                line = f'words.{column.name} = {{{quoted(cell)} = "OUR WORD"}}'
                reason = str(error) + ("." if not str(error).endswith("?") else "")
                reason += f" To keep the word, say what it means {self.kind.option(line)}"
                reason = self._unknown.setdefault((column.name, plain(cell)), reason)
                self._faults.append((number, column.name, reason))
            except ValueError as error:
                self._faults.append((number, column.name, str(error)))

    def _value(self, column: Column, cell: str) -> Any:
        if column.is_text:
            cell = self._in_our_words(cell)
        try:
            return column.read(self._words.get((column.name, plain(cell)), cell))
        except ValueError:
            field = self.kind.row.model_fields.get(column.name)
            if plain(cell) in _NOT_APPLICABLE and field and not column.if_blank:
                return field.get_default()
            raise

    def _in_our_words(self, text: str) -> str:
        """Words that are given for one column of text hold for them all."""
        given = self.header.wanted.options.words
        for column in (each for each in self.kind.columns if each.is_text):
            for theirs, ours in given.get(column.name, {}).items():
                whole = rf"(?i)(?<![^\W\d]){re.escape(theirs)}s?(?![^\W\d])"
                text = re.sub(whole, ours.replace("\\", r"\\"), text)
        return text

    @property
    def _is_folded(self) -> bool:
        """Whether a repeated row adds to the first one's copies, where it cannot stand itself."""
        return _COPIES in self.kind.row.model_fields and not self.kind.may_repeat

    def _repeated(self, number: int, values: Mapping[str, Any]) -> _FirstRow | None:
        """The earlier row that this one is a copy of."""
        if not (key := values.get(self._key.name)):
            return None
        here = _FirstRow(self.grid.sheet, number, dict(values), len(self._rows))
        if (first := self._first_rows.setdefault(str(key).casefold(), here)) is here:
            return None
        other = "" if first.sheet == here.sheet else f" of sheet {first.sheet!r}"
        text = f"{shown(key)} is in row {first.number}{other} too"
        differing = [
            column.name
            for column in self.kind.columns
            if values.get(column.name) != first.values.get(column.name)
        ]
        if self.kind.repeated_by or (not differing and (self.kind.may_repeat or self._is_folded)):
            self.warnings.append(f"{self._place(number, self._key.name)}: {text}; both count")
            return first
        if differing and differing[0] != self._key.name:
            text += f", with a difference in {differing[0]}"
        self._faults.append((number, self._key.name, f"{text}; give each its own name"))
        return None

    def _add_copies(self, number: int, first: _FirstRow) -> None:
        if self._faults or self.mistakes:  # the first row may be missing from the list
            return
        more = first.values.get(_COPIES, self.kind.row.model_fields[_COPIES].default)
        copies = getattr(self._rows[first.place], _COPIES) + more
        for row in self._made(number, {**first.values, _COPIES: copies}):
            self._rows[first.place] = row
            self.origins[first.place] = replace(self.origins[first.place], is_repeated=True)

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
        counts = Counter(reason for _, _, reason in faults)
        for number, name, reason in faults:
            if reason not in self._unknown.values():
                yield f"{self._place(number, name)}: {reason}"
            elif count := counts.pop(reason, 0):  # a word of the designer's own is told once
                more = f", and {count - 1} more below" if count > 1 else ""
                yield f"{self._place(number, name)}{more}: {reason}"

    def _advice(self, column: Column, count: int) -> str:
        at = self.columns[column]
        other = "" if self.header.reads_as(column, at) else self.header.other_column(column)
        place = f"{self.grid.place()}, {self.header.label(at)}"
        return other and f"{place}: {count} of its cells cannot be read{other}"


@dataclass(frozen=True)
class ReadList:
    """A list, and how it was understood."""

    rows: tuple[Settings, ...]
    parts: Sequence[Tab]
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


def warn(
    path: Path, kind: ListKind, sheet: ReadList, elsewhere: Collection[str | None] = ()
) -> None:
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
) -> ReadList:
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
                ours[name].read("" if ours[name].is_text else word)
            except ValueError as error:
                mistakes.append(f"sheets.{kind.name}.words.{name}.{theirs}: {error}")
    mistakes.raise_any()


@lru_cache(maxsize=8)
def _sheet(file: str, data: bytes, kind: ListKind, options: str) -> ReadList:
    """The options come as JSON, which can be a key of the cache."""
    wanted = Wanted(kind, SheetOptions.model_validate_json(options))
    grids = _grids(file, data, wanted)
    reader = RowReader(chosen_headers(file, grids, wanted))
    rows = reader.rows()
    others = [g.sheet for g in grids if g.sheet and g.rows and g is not reader.grid]
    skipped = others if wanted.options.sheet is None else []
    return ReadList(rows, reader.parts, skipped, reader.warnings, reader.origins)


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
    if complete := [header for header in headers if header.is_complete]:
        # The cards of two games may share their headers, so the one that reads more of them wins.
        ranked = sorted(complete, key=lambda h: (len(h.misfits), -h.fit, len(h.kind.columns)))
        winners = {header.kind.name: header.kind for header in reversed(ranked)}
        return list(dict.fromkeys(winners[header.kind.name] for header in complete))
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
    writer.writerows([headers] if records else [])
    writer.writerows([as_text(record.get(name, "")) for name in headers] for record in records)
    return text.getvalue()
