"""What the writers of each format are asked to do, and what they answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import AnyStr

from experiments.files.sheets.grids import column_letters

Cell = tuple[int, int]  # the row from 1 and the column from 0, as in a grid
Value = int | float | str
Edits = Mapping[Cell, Value]


class CannotCopy(Exception):
    """Why no true copy can be made."""


@dataclass(frozen=True)
class Written:
    data: bytes
    formulas: Mapping[str | None, Mapping[Cell, str]] = field(default_factory=dict)
    """Those of the original, by tab."""


def cell_name(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0]}"


def spliced(whole: AnyStr, pieces: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Each piece takes the place from its start to its end. Those at one place keep their order."""
    parts: list[AnyStr] = []
    done = 0
    for start, end, piece in sorted(pieces, key=lambda each: each[:2]):
        parts += [whole[done:start], piece]
        done = end
    parts.append(whole[done:])
    return whole[:0].join(parts)
