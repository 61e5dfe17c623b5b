"""A game's lists as rule values, and the rules that override their cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from experiments.files.sheets import ListKind, SheetOptions, read_list
from experiments.files.sheets.kinds import SHIPPED
from experiments.plugin.cases import Listed
from simulator.settings import Settings


@cache
def shipped_list(kind: ListKind, label: str = SHIPPED) -> Listed:
    return Listed(label, read_list(kind.own_lists[label], kind, SheetOptions()), kind.stand_in)


def named_list(kind: ListKind, label: str, folder: Path, options: SheetOptions) -> Listed:
    """A sheet that is mostly a copy of a stand-in is a stand-in too."""
    if label in kind.own_lists:
        return shipped_list(kind, label)
    rows = read_list(folder / label, kind, options)
    shared = (len(set(rows) & set(shipped_list(kind, name).rows)) for name in kind.own_lists)
    return Listed(label, rows, kind.stand_in and 2 * max(shared) > len(rows), folder / label)


@dataclass(frozen=True)
class Override:
    """A rule that holds other values for one column of a list, each under a key."""

    rule: str
    list_name: str
    column: str
    keys_of: Callable[[Any], Sequence[str]]
    """The keys that name a row. Where the rule has several of them, the first counts."""
    tidy_key: Callable[[str], str] = str
    """From a key as a user may write it to the form that `keys_of` gives."""

    def applied(self, settings: Settings, rows: Iterable[Settings]) -> list[Settings]:
        values = {self.tidy_key(key): v for key, v in getattr(settings, self.rule).items()}

        def edited(row: Settings) -> Settings:
            key = next(filter(values.__contains__, self.keys_of(row)), None)
            return row if key is None else row.model_copy(update={self.column: values[key]})

        return [*map(edited, rows)]

    def values_in_force(self, settings: Settings, key: str) -> list[Any]:
        """What the rows that this key names hold now."""
        rows = self.applied(settings, getattr(settings, self.list_name))
        return [
            getattr(row, self.column) for row in rows if self.tidy_key(key) in self.keys_of(row)
        ]


def edited_list(name: str, overrides: Iterable[Override], settings: Settings) -> Sequence[Settings]:
    """A list with all its overrides written in."""
    rows: Sequence[Settings] = getattr(settings, name)
    for override in overrides:
        if override.list_name == name:
            rows = override.applied(settings, rows)
    return rows
