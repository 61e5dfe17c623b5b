"""An experiment's run in its folder: started, resumed or extended."""

import copy
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from experiments.cases import Series
from experiments.files.errors import BadFolder, BadInput, log
from experiments.running.backends import Workers, progress
from experiments.running.runner import Runner, changed_play, play_changed
from experiments.setup.experiment import Experiment, planned_series, question_series, series_names
from experiments.store.folder import RunFolder
from experiments.store.manifest import add_series, manifest_of
from experiments.store.parts import gaps
from experiments.store.stored_run import PartTables
from experiments.sweeping.resuming import as_begun, differences, keys_of, resumed_keys, today_of
from experiments.training.learners import has_same_weights, trainings_for, with_trained
from experiments.training.retraining import copies_for
from reports.data import RunData
from reports.manifest import GAMES, MANIFEST, Manifest, StudyManifest

_WORTH_A_DISK_CHECK = 200_000  # games


class Run:
    def __init__(self, experiment: Experiment, command: str, kind: str = "sweep") -> None:
        self._keys = keys_of(experiment) if kind == "sweep" else {}
        self._plan(experiment, command, kind)
        command.encode()  # A name that cannot be stored is refused now, and not after a training.
        if experiment.start_run and not trainings_for(experiment):
            log.warning("%s does nothing, since learned does not train", experiment.start_place)

    def _plan(self, experiment: Experiment, command: str, kind: str) -> None:
        self.experiment, self.roster = experiment, experiment.roster
        self.planned = planned_series(experiment)
        self.manifest = manifest_of(experiment, self.planned, command, kind)
        if self._keys:
            self.manifest.experiment, self.manifest.today = self._keys, today_of(experiment)

    def _adapt_to(self, stored: Manifest) -> None:
        begun = as_begun(self.experiment, stored)
        self._keys = resumed_keys(self._keys, stored)
        if begun != self.experiment:
            self._plan(begun, self.manifest.command, self.manifest.kind)

    def obstacles(self, path: Path, is_named: bool = True) -> list[str]:
        """Why it cannot go in a folder; none if the folder is free or holds this run.

        A folder that the user names lends its weights and its other games. Any other folder must
        end up as an empty one would.
        """
        folder = RunFolder(path)
        if folder.is_free:
            return []
        if not (path / MANIFEST).is_file():
            return ["it holds other files"]
        try:
            stored = folder.manifest()
        except BadInput as error:
            return list(error.mistakes)
        if isinstance(stored, StudyManifest):
            return ["it is a study of several games"]
        if not folder.has_parts:
            return []  # it failed or was stopped before its first part, so nothing is lost
        resumed = copy.copy(self)
        resumed._adapt_to(stored)
        if found := list(differences(stored, resumed.manifest)):
            if (version := stored.versions["balance-sim"]) != self.manifest.versions["balance-sim"]:
                found.append(f"balance {version} made it, and can go on with it as it began")
            return found
        if not is_named and not self._includes(stored):
            return ["it holds more than this run"]
        if (self.experiment.start_run or not is_named) and not has_same_weights(
            stored, self.experiment
        ):
            return ["its learned had another start, or was trained for other questions"]
        return resumed._changed_play(folder, stored)

    def _includes(self, stored: Manifest) -> bool:
        wanted, names = self.manifest, {GAMES, *series_names(self.experiment)}
        if stored.precision != wanted.precision or stored.retired or stored.kept_weights:
            return False
        games = {name: plan.games for name, plan in wanted.series.items()}
        return (
            stored.series.keys() <= names
            and all(plan.games <= games.get(n, plan.games) for n, plan in stored.series.items())
            and all(count <= wanted.questions.get(n, 0) for n, count in stored.questions.items())
        )

    def _changed_play(self, folder: RunFolder, stored: Manifest) -> list[str]:
        for series in self.planned:
            plan = stored.series.get(series.name)
            if plan and changed_play(folder, self.roster, series, plan.tables):
                return [f"its {series.name} would now go otherwise: {play_changed(stored)}"]
        return []

    def open(self, folder: RunFolder, workers: Workers) -> None:
        """Take up what the folder has. The caller holds its lock, and has found no obstacles."""
        self.folder, self.workers = folder, workers
        if folder.has_parts and isinstance(stored := folder.manifest(), Manifest):
            self._adapt_to(stored)
            self._train()
            self._keep_earlier(stored)
            if stored.kept_weights:
                log.info(
                    "%s keeps the players that it began with. Today's play a little better; "
                    "for them, name a new folder with --out.",
                    folder.path,
                )
        else:
            self._train()
        self.tables = PartTables(self.manifest.series, workers.jobs)
        for name, plan in self.manifest.series.items():
            self.tables.add(name, finished := folder.finished(plan.tables))
            folder.keep_only(plan.tables, finished)
        self.manifest.pending = [n for n in self._dependent if n not in self.manifest.series]
        folder.write_manifest(self.manifest)
        for label, strategy in self.manifest.strategies.items():
            for caveat in strategy.caveats[:3]:
                log.warning("%s: %s", label, caveat)

    def _train(self) -> None:
        trained = with_trained(self.experiment, self.workers)
        if trained is not self.experiment:
            self._plan(trained, self.manifest.command, self.manifest.kind)

    def _keep_earlier(self, stored: Manifest) -> None:
        """Games and questions that an earlier command played stay part of the run."""
        for name, plan in stored.series.items():
            wanted = self.manifest.series.setdefault(name, plan)
            held = max((part.end_game for part, _ in self.folder.files(name)), default=0)
            if held > wanted.games:
                log.warning(
                    "%s already has up to %s %s; all are kept", self.folder.path, f"{held:,}", name
                )
                wanted.games = held
        self.manifest.games = self.manifest.series[GAMES].games
        self.manifest.retired, self.manifest.kept_weights = stored.retired, stored.kept_weights
        self.manifest.strategies = stored.strategies | self.manifest.strategies
        for name, by_label in self.manifest.lists.items():
            self.manifest.lists[name] = stored.lists[name] | by_label

    @property
    def data(self) -> RunData:
        return RunData(self.manifest, self.tables, str(self.folder.path))

    @property
    def _dependent(self) -> list[str]:
        return [name for name in series_names(self.experiment) if self.roster.question(name).waits]

    def all_series(self) -> Iterator[Series]:
        """Play each before taking the next, whose cases may depend on its answer."""
        yield from self.planned
        for name in self._dependent:
            series = question_series(self.experiment, name, self.data)
            self._plan_anew(series)
            if series.cases:
                yield series
        for name in () if self.experiment.by_default else self.experiment.asked:
            if name not in self.manifest.series:
                log.info("%s is left out, since it makes no sense for these rules.", name)

    def _plan_anew(self, series: Series) -> None:
        """If more games have changed the answer that it builds on, its old rows no longer apply."""
        before = copy.deepcopy(self.manifest)
        for name, by_label in self.manifest.lists.items():
            for case in series.cases:
                by_label.pop(case.rules[name].label, None)  # its label may now mean other rows
        self._seat_copies(series)
        add_series(self.manifest, self.roster, series)
        self._drop_those_with_old_lists(before, series.name)
        plan = self.manifest.series[series.name]
        if series.name not in before.series or any(differences(before, self.manifest)):
            self.folder.keep_only(plan.tables, {})
            self.tables.finished[series.name] = {}
        if not series.cases:
            del self.manifest.series[series.name]
        self.manifest.pending = [name for name in self.manifest.pending if name != series.name]
        self.folder.write_manifest(self.manifest)

    def _seat_copies(self, series: Series) -> None:
        copies = copies_for(self.experiment, series, self.manifest.strategies, self.workers)
        if copies:
            self.roster = replace(self.roster, named={**self.roster.named, **copies})
            self.experiment = replace(self.experiment, roster=self.roster)
        for label in copies:
            self.manifest.strategies.pop(label, None)

    def _drop_those_with_old_lists(self, before: Manifest, planned: str) -> None:
        """Several series may try one suggested list, whose label now stands for other rows."""
        changed = {
            (name, label)
            for name, by_label in before.lists.items()
            for label, old in by_label.items()
            if self.manifest.lists[name].get(label) != old
        }
        for name, plan in list(self.manifest.series.items()):
            used = (case.rules.get(rule) == label for case in plan.cases for rule, label in changed)
            if name != planned and any(used):
                self.folder.keep_only(plan.tables, {})
                self.tables.finished[name] = {}
                del self.manifest.series[name]

    def set_games(self, series: str, games: int) -> None:
        """Change how many games a series is meant to have."""
        self.manifest.series[series].games = games
        self.manifest.games = self.manifest.series[GAMES].games
        self.folder.write_manifest(self.manifest)

    def play(self, series: Series) -> None:
        """Play what the folder lacks of a series."""
        plan = self.manifest.series[series.name]
        series = replace(series, games=plan.games)
        finished = self.tables.finished.setdefault(series.name, {})
        todo = gaps(finished, len(series.cases), range(series.games))
        total = sum(len(ids) for ranges in todo for ids in ranges)
        if total == 0:
            return
        runner = Runner(self.roster, series, self.workers, str(self.folder.path))
        results = runner.results(todo)
        self._warn_if_too_large(runner, total)
        what = self.manifest.game.title + ("" if series.name == GAMES else f", {series.name}")
        with closing(results), progress(what, total) as advance:
            for result in results:
                files = self.folder.write_part(result.part, result.tables)
                self.tables.add(series.name, {result.part: files})
                advance(result.part.games)

    def _warn_if_too_large(self, runner: Runner, games: int) -> None:
        if games < _WORTH_A_DISK_CHECK:
            return
        needed, free = games * runner.bytes_per_game(), shutil.disk_usage(self.folder.path).free
        if needed > free:
            log.warning(
                "This run needs about %s MB, and the disk has %s MB free. If it fills, the "
                "finished games are kept and the same command goes on from them.",
                *(f"{size / 1e6:,.0f}" for size in (needed, free)),
            )


def refuse_obstacles(path: Path, obstacles: Sequence[str]) -> None:
    if obstacles:
        raise BadFolder(
            *(f"{path} cannot take this run: {obstacle}" for obstacle in obstacles),
            "Nothing was changed. Name another folder with --out.",
        )
