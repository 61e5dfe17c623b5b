"""How cells are read. Each reader raises ValueError with the cure."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Self

from experiments.files.errors import shown
from experiments.files.sheets.kinds import plain
from simulator.errors import guess_or_choices
from simulator.rows import word_for

DASHES = ("-", "–", "—")
FORMULA_START = re.compile(r"'*[=+\-@]")

_MINUS = "\u2212"  # as typeset, and as spreadsheets write it in some languages
_ERRORS = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_YES = ("x", "yes", "y", "true", "1", "checked", *"×✓✔☑☒✅")
_NO = ("no", "n", "false", "0", "unchecked", "☐", *DASHES)


class UnknownWord(ValueError):
    """A word that an experiment could map to one of ours."""


class Unreadable(str):
    """A cell that holds no plain value. It is a mistake only in a column that is used."""

    reason: str

    @classmethod
    def because(cls, text: str, reason: str) -> Self:
        cell = cls(text)
        cell.reason = reason
        return cell

    @classmethod
    def error(cls, text: str | None) -> "Unreadable":
        return cls.because(text or "#", f"it holds the error {text}; mend its formula")


class Date(Unreadable):
    """It is no number or name, but it can tell rows apart."""


def tidy(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip()


def checked(cell: str) -> str:
    """A cell's text, less the apostrophe that keeps a spreadsheet from taking it for a formula."""
    if isinstance(cell, Unreadable):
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
