"""A run as it is stored, opened for reading. It needs none of the code that played it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias, TypeVar

import joblib
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from experiments.files.errors import BadInput
from experiments.store.folder import RunFolder
from experiments.store.parts import Part
from reports.data import RunData
from reports.manifest import MANIFEST, Manifest, StoredSeries, StudyManifest

# A run's tables, as reports read them: part by part, so that memory stays flat.


T = TypeVar("T")
Stored: TypeAlias = Path | pa.Table

# Slow players leave many small parts, and each frame costs a report as much as thousands of rows.
_ROWS_IN_A_FRAME = 100_000


class PartTables:
    """The finished parts of each series, in files or in memory."""

    def __init__(self, series: Mapping[str, StoredSeries], jobs: int | None = None) -> None:
        self.series, self.jobs = series, jobs or -1
        self.finished: dict[str, dict[Part, Mapping[str, Stored]]] = {}

    def add(self, series: str, parts: Mapping[Part, Mapping[str, Stored]]) -> None:
        self.finished.setdefault(series, {}).update(parts)

    def _stored(self, table: str) -> list[Stored]:
        parts = (parts[part] for parts in self.finished.values() for part in sorted(parts))
        return [tables[table] for tables in parts if table in tables]

    @property
    def names(self) -> list[str]:
        parts = (tables for parts in self.finished.values() for tables in parts.values())
        return list(dict.fromkeys(table for tables in parts for table in reversed([*tables])))

    def columns(self, table: str) -> Sequence[str]:
        """Those that all parts have: a later version may have extended the run, and write more."""
        names = [
            _columns_in(stored) if isinstance(stored, Path) else tuple(stored.schema.names)
            for stored in self._stored(table)
        ]
        kinds = set(names)
        return [n for n in names[0] if all(n in kind for kind in kinds)] if names else []

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[[pd.DataFrame], T]
    ) -> Iterator[T]:
        def reduced(parts: Sequence[Stored]) -> T:
            rows = _joined(parts, list(dict.fromkeys(columns)))
            return reduce(rows.to_pandas(split_blocks=True, use_threads=False))

        stored = list(_batched(self._stored(table)))
        if len(stored) < 8:  # joblib's own start would take longer
            return map(reduced, stored)
        parallel = joblib.Parallel(self.jobs, "threading", return_as="generator", batch_size=1)
        return parallel(map(joblib.delayed(reduced), stored))  # type: ignore[no-any-return]

    def read(self, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """A whole table, in the order of point and game."""
        wanted = list(columns or self.columns(table))
        frame: pd.DataFrame = _joined(self._stored(table), wanted).to_pandas()
        keys = [key for key in ("point", "game_id") if key in wanted]
        return frame.sort_values(keys, kind="stable", ignore_index=True) if keys else frame

    def games_played(self, series: str) -> Sequence[int]:
        played = [0] * len(self.series[series].cases) if series in self.series else []
        for part in self.finished.get(series, {}):
            for point in part.points:
                played[point] += len(part.game_ids)
        return played


@lru_cache(maxsize=20_000)
def _columns_in(path: Path) -> tuple[str, ...]:
    """A part's name holds its checksum, so the answer cannot go stale."""
    return tuple(pq.read_schema(path).names)


def _arrow(stored: Stored, columns: list[str]) -> pa.Table:
    if not isinstance(stored, Path):
        return stored.select(columns)
    with pq.ParquetFile(stored, read_dictionary=columns) as file:
        return file.read(columns, use_threads=False)


def _joined(parts: Sequence[Stored], columns: list[str]) -> pa.Table:
    return pa.concat_tables(_arrow(stored, columns) for stored in parts)


def _batched(parts: Sequence[Stored]) -> Iterator[list[Stored]]:
    batch: list[Stored] = []
    held = 0
    for stored in parts:
        rows = (pq.read_metadata(stored) if isinstance(stored, Path) else stored).num_rows
        if batch and held + rows > _ROWS_IN_A_FRAME:
            yield batch
            batch, held = [], 0
        batch.append(stored)
        held += rows
    if batch:
        yield batch


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    manifest: Manifest | StudyManifest
    parts: Sequence[RunData]
    """One, unless it is a study of several games."""

    @classmethod
    def open(cls, path: Path) -> "StoredRun":
        folder = RunFolder(path)
        manifest = folder.manifest()
        names = manifest.parts if isinstance(manifest, StudyManifest) else []
        folders = [RunFolder(path / name) for name in names] or [folder]
        return cls(folder, manifest, [_data(each) for each in folders if not each.is_free])

    def folder_of(self, part: RunData) -> RunFolder:
        is_study = isinstance(self.manifest, StudyManifest)
        return RunFolder(self.folder.path / part.manifest.name) if is_study else self.folder


def _data(folder: RunFolder) -> RunData:
    manifest = folder.manifest()
    if isinstance(manifest, StudyManifest):
        raise BadInput(f"{folder.path} holds a study where one game's run should be; restore it")
    tables = PartTables(manifest.series)
    for name, plan in manifest.series.items():
        tables.add(name, finished := folder.finished(plan.tables))
        if any(part.end_point > len(plan.cases) for part in finished):
            raise BadInput(
                f"{folder.path / MANIFEST} is damaged (it lacks a point that {name} has games of); "
                "restore it, or use another folder"
            )
    for name, plan in manifest.retired.items():  # No section asks for a series by this name.
        tables.add(f"retired {name}", folder.finished(plan.tables))
    return RunData(manifest, tables, str(folder.path))
