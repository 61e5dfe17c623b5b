"""The table and a seat's own part, as rows of words: the game's own, or else its plain fields."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from simulator.game import Game, Table, players_of
from simulator.jit.records import dtype_of
from simulator.settings import Settings

Row = tuple[str, ...]  # A label and its cells, or one line alone.

_SHORT_ARRAY = 12  # A longer one loses its trailing zeros.


def table_rows(game: Game, table: Any, settings: Settings) -> list[Row]:
    """What all can see, from the round and the scores on."""
    scores = table.scores[: players_of(settings)]
    rounds = game.columns.get("rounds", "rounds").removesuffix("s")
    rows: list[Row] = [(rounds, str(table.rounds))] if rounds else []
    rows.append(("scores", ", ".join(f"seat {seat}: {n}" for seat, n in enumerate(scores))))
    if game.describe_table:
        return [*rows, *_rows(game.describe_table(table, settings))]
    return [*rows, *_fields(table, leave_out=dtype_of(Table).names or ())]


def seat_rows(game: Game, me: Any, settings: Settings) -> list[Row]:
    """What one seat alone sees."""
    if game.describe_seat:
        return list(_rows(game.describe_seat(me, settings)))
    return list(_fields(me, leave_out=["unused"]))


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
