"""The Python API, for notebooks and scripts (`docs/experiments.md`)."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.setup.study import Study, load_study
from experiments.store.stored_run import PartTables, StoredRun
from experiments.sweeping.report import part_of, write_report
from experiments.sweeping.sweep import sweep
from reports.data import RunData
from reports.manifest import GAMES, StudyManifest
from simulator.errors import guess_or_choices


class Results:
    """A run folder, opened for reading."""

    def __init__(self, stored: StoredRun) -> None:
        self._stored = stored
        self.path: Path = stored.folder.path

    def __repr__(self) -> str:
        return f"open_run({str(self.path)!r})"

    @property
    def _data(self) -> RunData:
        if isinstance(study := self._stored.manifest, StudyManifest):
            paths = " or ".join(str(self.path / part) for part in study.parts)
            raise BadInput(f"{self.path} is a study of several games; open {paths}")
        return self._stored.parts[0]

    @property
    def _tables(self) -> PartTables:
        tables = self._data.tables
        assert isinstance(tables, PartTables)
        return tables

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return self._tables.names

    def table(self, name: str = GAMES, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """A whole table, or some of its columns, in the order of point and game."""
        _refuse_unknown("table", [name], self.tables)
        _refuse_unknown("column", columns or (), self._tables.columns(name))
        return self._tables.read(name, columns)

    def figures(self, *names: str) -> pd.DataFrame:
        """A row for each figure and point, with its 95% interval. With no names, all are given."""
        data = self._data
        offered = part_of(data).figures
        _refuse_unknown("figure", names, list(offered))
        answered = (n for n, f in offered.items() if not f.question or data.cases(f.question))
        rows = [
            {"figure": name, "point": point, **data.values[point]}
            | {"value": interval.value, "low": interval.low, "high": interval.high}
            for name in names or answered
            for point, interval in enumerate(offered[name].of(data).intervals())
        ]
        return pd.DataFrame(rows)


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    *,
    out: str | os.PathLike[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    strategies: Sequence[str] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    questions: Sequence[str] | None = None,
    jobs: int | None = None,
    report: bool = True,
    effort: float | None = None,
    from_run: str | os.PathLike[str] | None = None,
) -> Results:
    """Do what `balance sweep` does. A dict stands for an experiment file's content."""
    if jobs is not None and (type(jobs) is not int or jobs < 1):
        raise BadInput(f"jobs must be a whole number from 1, not {jobs!r}")
    given = (games, seed, strategies, set or {}, vary or {}, questions)
    changes = Changes(*map(_builtin, given))
    changes = replace(changes, effort=_builtin(effort), start_run=_builtin(from_run))
    study = _study(experiment, changes)
    stored = sweep(study, None if out is None else Path(out), Workers(jobs))
    if report:
        write_report(stored, just_played=True)
    return Results(stored)


def open_run(path: str | os.PathLike[str]) -> Results:
    """Open a run folder, finished or not. Nothing is played."""
    return Results(StoredRun.open(Path(path)))


def _study(experiment: str | os.PathLike[str] | Mapping[str, Any], changes: Changes) -> Study:
    if not isinstance(experiment, Mapping):
        return load_study(os.fspath(experiment), changes)
    part = experiment_of(ExperimentSource("experiment", _builtin(experiment)), changes)
    return Study(part.source.name, part.file.title, [part])


def _builtin(value: Any) -> Any:
    """A notebook's arrays, ranges and paths, as an experiment file would hold them."""
    if isinstance(value, Mapping):
        return {str(key): _builtin(inner) for key, inner in value.items()}
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_builtin(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _refuse_unknown(what: str, names: Sequence[str], valid: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in valid]:
        raise BadInput(
            *(f"this run has no {what} {n!r}{guess_or_choices(n, valid)}" for n in unknown)
        )
