"""A game's lists as rule values, and the rules that override their cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from experiments.files.columns import SHIPPED, ListKind, SheetOptions
from experiments.files.errors import BadInput
from experiments.files.sheets import read_list
from experiments.files.text import read_bytes
from experiments.plugin.cases import Listed
from reports.manifest import MANIFEST, Manifest
from simulator.settings import Settings, word_for


@cache
def shipped_list(kind: ListKind, label: str = SHIPPED) -> Listed:
    return Listed(label, read_list(kind.own_lists[label], kind, SheetOptions()), kind.stand_in)


def named_list(kind: ListKind, label: str, folder: Path, options: SheetOptions) -> Listed:
    """A sheet that is mostly a copy of a stand-in is a stand-in too."""
    if label in kind.own_lists:
        return shipped_list(kind, label)
    if (folder / label / MANIFEST).is_file():
        return _kept_list(kind, label, folder / label)
    rows = read_list(folder / label, kind, options)
    shared = (len(set(rows) & set(shipped_list(kind, name).rows)) for name in kind.own_lists)
    return Listed(label, rows, kind.stand_in and 2 * max(shared) > len(rows), folder / label)


def _kept_list(kind: ListKind, label: str, run: Path) -> Listed:
    """The copy that a run folder holds; of several, that of its first point."""
    try:
        manifest = Manifest.model_validate_json(read_bytes(run / MANIFEST))
        kept = manifest.lists[kind.name][manifest.rules[kind.name]]
        rows = tuple(kind.row(**row) for row in kept.rows)
    except (ValidationError, KeyError):
        raise BadInput(f"{run}: the run holds no {kind.name} that fit this game") from None
    return Listed(label, rows, kept.stand_in, is_kept=True)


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
        named = (row for row in rows if self.tidy_key(key) in self.keys_of(row))
        return [word_for(getattr(row, self.column)) for row in named]


def edited_list(name: str, overrides: Iterable[Override], settings: Settings) -> Sequence[Settings]:
    """A list with all its overrides written in."""
    rows: Sequence[Settings] = getattr(settings, name)
    for override in overrides:
        if override.list_name == name:
            rows = override.applied(settings, rows)
    return rows
