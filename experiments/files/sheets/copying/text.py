"""Changing cells of a CSV or TSV file, and no other byte."""

import re
from collections.abc import Iterator

from experiments.files.sheets.cells import as_text
from experiments.files.sheets.copying.edits import CannotCopy, Edits, Value, Written, spliced
from experiments.files.sheets.grids import SEPARATOR_LINE
from experiments.files.text import WESTERN, decoded

_BYTE_ORDERS = {name: (f"{name}_le", f"{name}_be") for name in ("utf_16", "utf_32")}


def edited_text(data: bytes, encoding: str | None, separator: str, edits: Edits) -> Written:
    text, encoding = decoded("", data, encoding or WESTERN)
    changed = spliced(text, _pieces(text, separator, edits))
    for codec in _BYTE_ORDERS.get(encoding, [encoding]):
        mark, found, end = data.partition(text.encode(codec, "replace"))
        if found and not mark.decode(codec, "replace").strip("\ufeff"):
            try:
                return Written(mark + changed.encode(codec) + end)
            except UnicodeEncodeError as error:
                letter = error.object[error.start]
                raise CannotCopy(f"{encoding} has no {letter!r}; save it as UTF-8") from None
    raise CannotCopy(f"writing {encoding} would alter other cells; save it as UTF-8")


def _pieces(text: str, separator: str, edits: Edits) -> Iterator[tuple[int, int, str]]:
    rows = list(_rows(text, separator))
    widths = [*map(len, rows)]
    for (number, column), value in sorted(edits.items()):
        row = rows[number - 1]
        if column < len(row):
            old = row[column]
            start = old.end() - len(old[0].lstrip())
            cell = _field(value, separator, old[0].lstrip(" ").startswith('"'))
            if cell.startswith('"'):  # a quote counts only at the very start
                yield *old.span(), cell
            else:
                yield start, start + len(old[0].strip()), cell
        else:
            gap, widths[number - 1] = column + 1 - widths[number - 1], column + 1
            yield row[-1].end(), row[-1].end(), separator * gap + _field(value, separator, False)


def _rows(text: str, separator: str) -> Iterator[list[re.Match[str]]]:
    """Where each cell lies, which the `csv` module does not tell."""
    inside = rf"[^{re.escape(separator)}\r\n]"
    cell = re.compile(rf' *(?:"(?:[^"]|"")*+")?{inside}*')
    named = SEPARATOR_LINE.match(text)
    at, row = named.end() if named else 0, []
    while at <= len(text) and (found := cell.match(text, at)):
        row.append(found)
        at = found.end() + 1 + text.startswith("\r\n", found.end())
        if not text.startswith(separator, found.end()):
            yield row
            row = []


def _field(value: Value, separator: str, was_quoted: bool) -> str:
    text = as_text(value)
    if was_quoted or any(sign in text for sign in f'"\r\n{separator}'):
        return '"' + text.replace('"', '""') + '"'
    return text
