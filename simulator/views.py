"""The table and a seat's own part, as rows of words: the game's own, or else its plain fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

import numpy as np

from simulator.game import Game, Table, player_name, players_of
from simulator.jit.records import dtype_of
from simulator.settings import Settings, is_choice, language_of, sheets_of, word_for

Row = tuple[str, ...]  # A label and its cells, or one line alone.

_NOT_PRINTED = ("name", "copies", "starting", "always")
_SHORT_ARRAY = 12  # A longer one loses its trailing zeros.


def table_rows(game: Game, table: Any, settings: Settings) -> list[Row]:
    """What all can see, from the round and the scores on."""
    scores = table.scores[: players_of(settings)]
    rounds = game.columns.get("rounds", "rounds").removesuffix("s")
    rows: list[Row] = [(rounds, str(table.rounds))] if rounds else []
    rows.append(("scores", ", ".join(f"{player_name(s)}: {n}" for s, n in enumerate(scores))))
    if game.describe_table:
        return [*rows, *_rows(game.describe_table(table, settings))]
    return [*rows, *_fields(table, leave_out=dtype_of(Table).names or ())]


def seat_rows(game: Game, me: Any, settings: Settings) -> list[Row]:
    """What one seat alone sees."""
    if game.describe_seat:
        return list(_rows(game.describe_seat(me, settings)))
    return list(_fields(me, leave_out=["unused"]))


def cards_named(settings: Settings, texts: Iterable[str]) -> list[Row]:
    """Each row of the game's sheets that the texts name, with what its filled cells say."""
    told = "\n".join(texts)

    def cells(row: Any, rows: Any) -> Iterator[str]:
        languages = {name: language_of(field) for name, field in type(row).model_fields.items()}
        texts = [name for name, each in languages.items() if each and each.is_text]
        for column, language in languages.items():
            cell = getattr(row, column)
            if language and cell:
                label = f"{column}: " if column in texts[1:] else ""
                yield label + language.among(rows).meaning(cell).removesuffix(
                    "." if texts[1:] else ""
                )
            elif column not in _NOT_PRINTED and (cell or column == "cost" or is_choice(type(cell))):
                yield column.replace("_", " ") + ("" if cell is True else f" {word_for(cell)}")

    return [
        (row.name, "; ".join(cells(row, getattr(settings, sheet))))
        for sheet in sheets_of(type(settings))
        for row in getattr(settings, sheet)
        if re.search(rf"(?<!\w){re.escape(row.name)}(?!\w)", told)
    ]


def _rows(given: Iterable[Any]) -> Iterator[Row]:
    for row in [given] if isinstance(given, str) else given:
        yield tuple(map(str, row)) if isinstance(row, tuple | list) else (str(row),)


def _fields(record: Any, label: str = "", leave_out: Sequence[str] = ()) -> Iterator[Row]:
    for name in record.dtype.names:
        if name not in leave_out:
            yield from field_rows(record[name], f"{label} {name.replace('_', ' ')}".strip())


def field_rows(value: Any, label: str) -> Iterator[Row]:
    if isinstance(value, np.void):
        if (items := _items(value)) is None:
            yield from _fields(value, label)
        else:
            yield label, _numbers(items)
    elif not isinstance(value, np.ndarray):
        yield label, _number(value)
    elif value.ndim > 1 or value.dtype.names:
        for place, each in enumerate(value):
            if len(value) <= _SHORT_ARRAY or any(each.tobytes()):
                yield from field_rows(each, f"{label} {place}")
    else:
        yield label, _numbers(value if len(value) <= _SHORT_ARRAY else np.trim_zeros(value, "b"))


def _items(record: Any) -> Any:
    """Those in use, if the record is only a `length` and an array of numbers, as a pile is."""
    others = [record[name] for name in record.dtype.names if name != "length"]
    is_list = len(record) == 2 and len(others) == 1 and np.ndim(others[0]) == 1
    return others[0][: int(record["length"])] if is_list and not others[0].dtype.names else None


def _numbers(values: Iterable[Any]) -> str:
    return " ".join(map(_number, values)) or "none"


def _number(value: Any) -> str:
    if isinstance(value, np.bool_):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, np.floating) else str(value)


def aligned(rows: Sequence[Row]) -> Iterator[str]:
    """All labels line up, as do the cells of neighbouring rows of one length."""
    labels = max((len(row[0]) for row in rows if row[1:]), default=0)
    for _, group in groupby(rows, len):
        cells = ([cell.split("\n") for cell in row] for row in group)
        lines = [line for row in cells for line in zip_longest(*row, fillvalue="")]
        widths = [labels, *(max(map(len, column)) for column in list(zip(*lines, strict=True))[1:])]
        yield from (("  " + "  ".join(map(str.ljust, line, widths))).rstrip() for line in lines)
