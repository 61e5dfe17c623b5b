"""A sweep from end to end: find its folder, play what is missing, and write the report.

Each look is at a fixed game count and sees only the games up to it, so where a run stops depends
on nothing but the experiment and its seed.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pandas as pd

from experiments.cases import Series
from experiments.files.errors import log
from experiments.running.backends import Workers
from experiments.running.compiling import Share, compile_ahead, shares_of
from experiments.setup.experiment import Experiment, opinions
from experiments.setup.study import Study
from experiments.setup.targets import figures_of
from experiments.store.folder import RunFolder, default_paths
from experiments.store.manifest import versions
from experiments.store.stored_run import StoredRun
from experiments.sweeping.run import Run, refuse_obstacles
from experiments.sweeping.suggested_sheet import write_suggested
from reports.analysis.figures import Figure
from reports.data import RunData, Tables
from reports.manifest import GAMES, MANIFEST, StudyManifest
from reports.sections.targets import cautious_intervals
from reports.statistics.estimates import LEVEL

# Playing until chosen figures are known to a stated error.


T = TypeVar("T")
FIRST_LOOK = 1200  # games; this and every later look hold whole sets of seatings


def look_sizes(cap: int) -> list[int]:
    """1,200, 1,800, 2,400, 3,600 and so on, and then the cap."""
    sizes = ((n << step) // 2 for step in range(32) for n in (2 * FIRST_LOOK, 3 * FIRST_LOOK))
    return [*(games for games in sizes if games < cap), cap]


def play_precisely(run: Run, series: Series) -> None:
    """Play a series until its figures in `[precision]` are known, or else to its full length."""
    errors, figures = run.experiment.file.precision, figures_of(run.experiment)
    wanted = [figures[name] for name in errors if (figures[name].question or GAMES) == series.name]
    if not wanted:
        run.play(series)
        return
    held = max((part.end_game for part in run.tables.finished.get(series.name, {})), default=0)
    needed = 0.0
    for games in look_sizes(series.games):
        if games < min(needed / 2, series.games):  # far too few, by the last look
            continue
        run.set_games(series.name, max(games, held))
        run.play(series)
        data = run.data
        seen = RunData(data.manifest, _FirstGames(data, series.name, games))
        reached = {figure.name: _widest_error(figure, seen) for figure in wanted}
        excess = max(error / errors[name] for name, error in reached.items())
        if excess <= 1:
            break
        needed = games * excess**2 if excess < math.inf else 0
    for name, error in reached.items():
        _tell(name, error, errors[name], games)


def _widest_error(figure: Figure, run: RunData) -> float:
    """The longest arm of its 95 % interval at any point; infinite if one has none."""
    intervals = cautious_intervals(figure, run, LEVEL)
    is_everywhere = not figure.question or len(run.cases(figure.question)) == len(run.cases())
    intervals = intervals[: None if is_everywhere else 1]
    arms = [
        max(each.value - each.low, each.high - each.value)
        for point, each in enumerate(intervals)
        if figure.applies(run.cases()[point].strategies)
    ]
    return max((arm if math.isfinite(arm) else math.inf for arm in arms), default=0)


def _tell(name: str, error: float, wanted: float, games: int) -> None:
    if error <= wanted:
        log.info(f"{name} is known to within {error:.2g} after {games:,} games.")
    elif error == math.inf:
        log.warning(f"{name} cannot be told from the {games:,} games allowed.")
    else:
        needed = float(f"{1.1 * games * min(error / wanted, 1e6) ** 2:.2g}")
        log.warning(
            f"{name} is known only to within {error:.2g}, not {wanted:g}, after the {games:,} "
            f"games allowed. It needs about {needed:,.0f}: raise --games, and the run goes on."
        )


@dataclass(frozen=True)
class _FirstGames(Tables):
    """A run's tables without the later games of one series."""

    run: RunData
    series: str
    games: int

    def columns(self, table: str) -> Sequence[str]:
        return self.run.tables.columns(table)

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[[pd.DataFrame], T]
    ) -> Iterator[T]:
        if table not in self.run.manifest.series[self.series].tables:
            return self.run.tables.scan(table, columns, reduce)
        return self.run.tables.scan(
            table, [*columns, "game_id"], lambda rows: reduce(rows[rows["game_id"] < self.games])
        )

    def games_played(self, series: str) -> Sequence[int]:
        played = self.run.tables.games_played(series)
        return [min(games, self.games) for games in played] if series == self.series else played


def sweep(
    study: Study,
    out: Path | None,
    workers: Workers,
    command: str = "",
    kind: str = "sweep",
    paths: Iterable[Path] | None = None,
) -> StoredRun:
    """With no `out`, the first of the `paths` that is free or holds a start on this run. By
    default they are under `runs/`."""
    compile_ahead([share for part in study.parts for share in _to_compile(part)], workers)
    runs = [Run(part, command, kind) for part in study.parts]
    paths = paths or default_paths(study.name)
    free = (path for path in paths if not _obstacles(runs, path, False))
    path = out or next(free)
    refuse_obstacles(path, _obstacles(runs, path))
    with ExitStack() as stack:
        top = RunFolder(path)
        stack.enter_context(top.writing())
        refuse_obstacles(path, _obstacles(runs, path))  # now that nobody else can change it
        workers = stack.enter_context(workers.started())
        manifest = StudyManifest(
            kind="study",
            title=study.title,
            command=command,
            versions=versions(),
            parts=_part_names(runs),
        )
        if len(runs) > 1:
            top.write_manifest(manifest)
        for run, folder in zip(runs, map(RunFolder, _part_paths(runs, path)), strict=True):
            if len(runs) > 1:
                stack.enter_context(folder.writing())
            run.open(folder, workers)
        for run in runs:
            _play(run)
    return StoredRun(
        top, manifest if len(runs) > 1 else runs[0].manifest, [run.data for run in runs]
    )


def _to_compile(experiment: Experiment) -> Iterator[Share]:
    roster, questions = experiment.roster, list(experiment.questions)
    bases = (base for q in questions for base in opinions(experiment, roster.question(q)).values())
    labels = [label for case in (*experiment.points, *bases) for label in case.strategies]
    return shares_of(roster, list(dict.fromkeys(labels)), questions)


def _play(run: Run) -> None:
    for series in run.all_series():
        if run.experiment.file.precision:
            play_precisely(run, series)
        else:
            run.play(series)
    write_suggested(run)


def _part_names(runs: Sequence[Run]) -> list[str]:
    return [run.experiment.source.name for run in runs]


def _part_paths(runs: Sequence[Run], path: Path) -> list[Path]:
    return [path / name for name in _part_names(runs)] if len(runs) > 1 else [path]


def _obstacles(runs: Sequence[Run], path: Path, is_named: bool = True) -> list[str]:
    folder = RunFolder(path)
    if len(runs) > 1 and not folder.is_free:
        if not (path / MANIFEST).is_file():
            return ["it holds other files"]
        stored = folder.manifest()
        if not isinstance(stored, StudyManifest) or stored.parts != _part_names(runs):
            return ["it holds another experiment"]
    places = zip(runs, _part_paths(runs, path), strict=True)
    return [obstacle for run, place in places for obstacle in run.obstacles(place, is_named)]
