"""What a game says about one of its lists, and what an experiment says about a sheet."""

import codecs
import difflib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import field_validator

from experiments.files.errors import shown
from simulator.settings import Settings

SHIPPED = "shipped"  # the label of the list that a game uses unless told otherwise
ENCODINGS = '"cp1250", "cp1251", "mac-roman", "shift-jis" or "utf-16-le"'

_NEARLY = 0.72  # "copys" is nearly "copies", and "cost" is not nearly "count"


class SheetOptions(Settings):
    """An experiment's `[sheets.NAME]` table."""

    sheet: str | list[str] | None = None
    """Several are joined into one list."""
    columns: dict[str, str] = {}
    """From our names to the sheet's headers; "" says that the sheet has no such column."""
    words: dict[str, dict[str, str]] = {}
    """For a column, from the sheet's words to ours."""
    encoding: str | None = None
    """Of a text file that is not in Unicode."""

    @field_validator("sheet", mode="before")
    @classmethod
    def _names(cls, sheet: Any) -> Any:
        names = sheet if isinstance(sheet, list) and sheet else [sheet]
        if sheet is not None and not all(isinstance(name, str) for name in names):
            raise ValueError(f"must be a name in quotes, or a list of them, not {shown(sheet)}")
        return sheet

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f"{shown(name)} is not an encoding, such as {ENCODINGS}") from None
        return name and codecs.lookup(name).name.removesuffix("-sig")


def plain(word: str) -> str:
    """A header or a word without its case, spaces and punctuation, unless that is all it has."""
    folded = unicodedata.normalize("NFKC", word).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


def quoted(cell: str) -> str:
    """A cell as text in an experiment file."""
    return json.dumps(" ".join(cell.split())[:60], ensure_ascii=False)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    read: Callable[[str], Any]
    """From a cell that is not blank. Raises ValueError with the cure."""
    also: Sequence[str] = ()
    """Other headers that mean it."""
    optional: bool = False
    """A sheet may lack it."""
    if_absent: str = ""
    """What is then assumed, if the designer should be told."""
    if_blank: str = ""
    """The cure for a blank cell. Without one, a blank cell takes the row's default."""
    is_label: bool = False
    """Its cells only tell rows apart, so a date will do."""

    @cached_property
    def headers(self) -> list[str]:
        return [plain(header) for header in (self.name, *self.also)]


@dataclass(frozen=True, eq=False)
class ListKind:
    name: str
    """The rule parameter that names such a list."""
    row: type[Settings]
    columns: Sequence[Column]
    """The row's fields. The first tells rows apart."""
    shipped: Path
    most_rows: int
    stand_in: bool = False
    """The shipped list is ours, not the designer's, and reports must say so."""
    may_be_empty: bool = False
    meaning: Callable[[Any], str] | None = None
    """What a row's text says, in plain English; "" for a row with nothing to read back."""
    repeated_by: str = ""
    """A column that says how often a row counts."""
    may_repeat: bool = False
    """A row may stand several times, as copies of one card."""
    doubts: Callable[[Mapping[str, Any]], Iterable[tuple[str, str]]] = lambda values: ()
    """From a row's filled cells, each column that deserves a warning, and why."""
    others: Mapping[str, Path] = field(default_factory=dict)
    """More lists that come with the game, by name. Findings on the shipped one are repeated on
    the first of these, and theirs on the shipped one."""
    named: bool = True
    """False if the first column is no name, so that any number of rows may share its value."""
    more_room: str = ""
    """How to raise `most_rows`, where the user can."""

    @property
    def own_lists(self) -> dict[str, Path]:
        return {SHIPPED: self.shipped, **self.others}

    def is_nearly(self, header: str, column: Column) -> bool:
        """Whether a header that is none of ours may be meant for this column."""
        words = map(plain, re.findall(r"[^\W_]+", header))
        close = difflib.get_close_matches(plain(header), column.headers, 1, _NEARLY)
        return bool(close) or any(word in column.headers for word in words)

    def mapping(self, column: Column, header: str) -> str:
        """How an experiment names a column's header."""
        return self.option(f"columns = {{{column.name} = {quoted(header)}}}")

    def choosing(self, sheets: Iterable[str]) -> str:
        return self.option(f"sheet = {json.dumps(list(sheets), ensure_ascii=False)}")

    def option(self, line: str) -> str:
        return f"in the experiment: {line} under [sheets.{self.name}]"
