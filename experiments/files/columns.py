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
from typing import Any, Self

from pydantic import field_validator

from experiments.files.errors import shown
from simulator.errors import guess_or_choices
from simulator.settings import Fault, Settings, word_for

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
    is_text: bool = False
    """An experiment's `words` are replaced wherever they stand in its cells."""
    fallback: str = ""
    """A header that means it only in a sheet that has none of the others."""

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
    faults: Callable[[Sequence[Any]], Iterable[Fault]] = lambda rows: ()
    """Those that only the whole list shows."""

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


_USUAL = {
    "copies": ("qty", "quantity", "count", "number of copies", "num copies", "card count"),
    "points": ("point", "pts", "vp", "vps", "victory points"),
    "defense": ("defence",),
    "ally": ("ally effect", "ally ability"),
    "scrap": ("scrap effect", "scrap ability"),
    "type": ("card type", "kind"),
    "effect": ("effects", "card effect", "effect code"),
}


def usual_headers(column: str) -> tuple[str, ...]:
    return _USUAL.get(column, ())


def name_headers(thing: str) -> tuple[str, ...]:
    return f"{thing} name", "title", f"{thing} title", thing


DASHES = ("-", "–", "—")
FORMULA_START = re.compile(r"'*[=+\-@]")

_MINUS = "\u2212"  # as typeset, and as spreadsheets write it in some languages
_ERRORS = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_YES = ("x", "yes", "y", "true", "1", "checked", *"×✓✔☑☒✅")
_NO = ("no", "n", "false", "0", "unchecked", "☐", *DASHES)


class UnknownWord(ValueError):
    """A word that an experiment could map to one of ours."""


class ErrorCell(str):
    """A cell that holds no plain value. It is a mistake only in a column that is used."""

    reason: str

    @classmethod
    def because(cls, text: str, reason: str) -> Self:
        cell = cls(text)
        cell.reason = reason
        return cell

    @classmethod
    def error(cls, text: str | None) -> "ErrorCell":
        return cls.because(text or "#", f"it holds the error {text}; mend its formula")


class Date(ErrorCell):
    """It is no number or name, but it can tell rows apart."""


def tidy(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip()


def checked(cell: str) -> str:
    """A cell's text, less the apostrophe that keeps a spreadsheet from taking it for a formula."""
    if isinstance(cell, ErrorCell):
        raise ValueError(cell.reason)
    if _ERRORS.fullmatch(cell):
        raise ValueError(f"it holds the spreadsheet error {cell}; mend its formula")
    return cell.removeprefix("'") if FORMULA_START.match(cell) else cell


def as_text(value: object) -> str:
    """A value as a text file's cell, which no spreadsheet will take for a formula."""
    value = word_for(value)
    if isinstance(value, bool):
        return "x" if value else ""
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else str(value)


def one_line(cell: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError(f"{shown(text)} holds a control character; type it again")
    return text


def _bare(cell: str) -> str:
    """A number less the currency sign, and the fixed spaces between thousands, of its format."""
    cell = re.sub(r"^[$€£¥]\s?(?=\d)|(?<=\d)\s?[$€£¥]$", "", cell.replace(_MINUS, "-"))
    return re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3}\b)", "", cell)


def whole_number(cell: str) -> int:
    """`2`, `2.0` or `2,00`. Not `2.000`, which is two thousand in half the world."""
    if cell in DASHES:
        return 0
    cell = _bare(cell)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+", cell):
        raise ValueError(f"{shown(cell)} is not a plain whole number; write thousands as 2000")
    if found := re.fullmatch(r"([+-]?\d{1,15})([.,](0{1,2}|0{4,}))?", cell):
        return int(found[1])
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?0?\d", cell) and float(cell).is_integer():
        return int(float(cell))
    if cell.startswith("="):
        raise ValueError(f"{shown(cell)} is a formula with no stored value; write its result")
    raise ValueError(f"{shown(cell)} is not a plain whole number, such as 2")


def number(cell: str) -> float:
    """`1.5`, `1,5` or `150%`. Not `1,500` or `1.500`, which may each be fifteen hundred."""
    cell = _bare(cell)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3}|\.\d\d0)", cell):
        raise ValueError(f"{shown(cell)} may be a fraction or thousands; write it as 1.5 or 1500")
    if found := re.fullmatch(r"([+-]?(\d{1,15}[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?)\s?(%?)", cell):
        value = float(found[1].replace(",", "."))
        return float(f"{value / 100:.15g}") if found[4] else value
    if cell in DASHES or cell.startswith("="):
        return float(whole_number(cell))
    raise ValueError(f"{shown(cell)} is not a plain number, such as 1.5")


def yes_or_no(cell: str) -> bool:
    word = cell.casefold().removesuffix(".0").removesuffix("\ufe0f")  # a tick may be an emoji
    if word not in _YES + _NO:
        raise UnknownWord(f"{shown(cell)} is neither yes nor no; write x, or leave it blank")
    return word in _YES


def one_of(what: str, words: Mapping[str, str]) -> Callable[[str], str]:
    """A reader of these words, in any case, singular or plural, which gives their values."""
    known = {plain(word).removesuffix("s"): value for word, value in words.items()}

    def read(cell: str) -> str:
        if whole := known.get(plain(cell).removesuffix("s")):
            return whole
        # "Politics (A)" names one value twice.
        values = {known.get(plain(word).removesuffix("s")) for word in re.findall(r"\w+", cell)}
        if len(values) != 1 or (value := values.pop()) is None:
            raise UnknownWord(f"{shown(cell)} is not {what}{guess_or_choices(cell, words)}")
        return value

    return read
