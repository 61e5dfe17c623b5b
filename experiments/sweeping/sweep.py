"""A sweep from end to end: find its folder, play what is missing, and write the report."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from experiments.running.backends import Workers
from experiments.setup.study import Study
from experiments.store.folder import MANIFEST, RunFolder, default_paths
from experiments.store.manifest import versions
from experiments.store.stored_run import StoredRun
from experiments.sweeping.run import Run, refuse_obstacles
from reports.manifest import StudyManifest


def sweep(
    study: Study, out: Path | None, workers: Workers, command: str = "", kind: str = "sweep"
) -> StoredRun:
    """With no `out`, the first folder under `runs/` that is free or holds a start on this run."""
    runs = [Run(part, command, kind) for part in study.parts]
    free = (path for path in default_paths(study.name) if not _obstacles(runs, path, False))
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


def _play(run: Run) -> None:
    for series in run.all_series():
        if run.experiment.file.precision:
            from experiments.sweeping.precision import play_precisely  # It loads pandas.

            play_precisely(run, series)
        else:
            run.play(series)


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
