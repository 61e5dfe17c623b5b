"""Lists that a designer keeps in a spreadsheet."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from experiments.text import read_text
from simulator.settings import Settings


class SheetOptions(Settings):
    """An experiment's `[sheets.NAME]` table."""

    sheet: str | None = None
    columns: dict[str, str] = {}


@dataclass(frozen=True)
class ListKind:
    row: type[Settings]
    shipped: Path
    stand_in: bool = False
    """The shipped list is ours, not the designer's, and reports must say so."""


def read_list(path: Path, kind: ListKind, options: SheetOptions) -> tuple[Settings, ...]:
    rows = list(csv.DictReader(io.StringIO(read_text(path))))
    for row in rows:
        if "type" in row:
            row["type"] = "ABCD"["PEMH".index(row["type"][0])]
            row["no_recall"] = bool(row.get("no_recall"))
    return tuple(kind.row.model_validate(row, strict=False) for row in rows)
