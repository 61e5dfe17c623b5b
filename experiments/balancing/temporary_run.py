"""Games that are played only to be judged, a few more at a time, and are not kept."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.plugin.cases import Case, Series
from experiments.running.backends import Workers
from experiments.running.in_memory import play_into
from experiments.setup.experiment import FEWEST_QUESTION_GAMES, Experiment
from experiments.setup.planning import question_series
from experiments.setup.targets import questions_for
from experiments.store.folder import RunFolder
from experiments.store.manifest import add_series, manifest_of
from experiments.store.tables import PartTables
from reports.data import RunData
from reports.sections.targets import Target

MOST_GAMES_IN_MEMORY = 500_000


class TemporaryRun:
    """Some points, with the questions that the targets need asked at the first of them."""

    def __init__(self, experiment: Experiment, workers: Workers, stack: ExitStack) -> None:
        self.experiment, self.workers, self._stack = experiment, workers, stack
        self.manifest = manifest_of(experiment, [experiment.series])
        self.tables = PartTables(self.manifest.series, workers.jobs)
        self._asked: dict[str, Sequence[Case]] = {}

    @property
    def data(self) -> RunData:
        return RunData(self.manifest, self.tables)

    def play(self, games: int) -> RunData:
        """Up to this many games a point. Questions get the same share of their own games."""
        self._play(replace(self.experiment.series, games=games))
        for name in self.experiment.questions:
            series = question_series(self.experiment, name, self.data)
            if self._asked.get(name) != series.cases:  # the answer that it builds on has moved
                self._asked[name], self.tables.finished[name] = series.cases, {}
            share = math.ceil(series.games * games / self.experiment.file.games)
            series = replace(series, games=max(FEWEST_QUESTION_GAMES, share))
            add_series(self.manifest, self.experiment.cast, series)
            if series.cases:
                self._play(series)
        return self.data

    def _play(self, series: Series) -> None:
        self.manifest.series[series.name].games = series.games
        overflow = (
            self._overflow if series.games * len(series.cases) > MOST_GAMES_IN_MEMORY else None
        )
        play_into(self.tables, self.experiment.cast, series, self.workers, overflow)

    @cached_property
    def _overflow(self) -> RunFolder:
        return RunFolder(Path(self._stack.enter_context(TemporaryDirectory(prefix="balance-"))))


@contextmanager
def temporary_run(
    experiment: Experiment, points: Sequence[Case], targets: Sequence[Target], workers: Workers
) -> Iterator[TemporaryRun]:
    questions = questions_for(experiment, (target.figure for target in targets))
    asking = replace(experiment, points=points, questions=questions, asked=())
    with ExitStack() as stack:
        yield TemporaryRun(asking, workers, stack)
