"""`check`: play until each target is decided, with verdicts that hold despite stopping early."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.cases import Case, Series
from experiments.files.errors import BadInput
from experiments.running.backends import Workers, progress
from experiments.running.runner import play_into
from experiments.setup.experiment import FEWEST_QUESTION_GAMES, Experiment, question_series
from experiments.setup.targets import questions_for, required_targets
from experiments.store.folder import RunFolder
from experiments.store.manifest import add_series, manifest_of
from experiments.store.stored_run import PartTables
from reports.data import RunData
from reports.manifest import MANIFEST
from reports.page.parts import Chapter, Page, Section
from reports.page.rendering import render
from reports.page.summary import as_json, summary_of
from reports.page.words import the_players
from reports.sections.about import notices
from reports.sections.targets import Judged, Status, Target, judge
from reports.statistics.estimates import bonferroni

ERROR_RATE = 0.05
FIRST_LOOK = 600  # games; whole sets of seatings for up to five players
MOST_GAMES_IN_MEMORY = 500_000


class TemporaryRun:
    """Games that are played only to be judged, a few more at a time, and are not kept.

    The questions that the targets need are asked at the first point.
    """

    def __init__(self, experiment: Experiment, workers: Workers, stack: ExitStack) -> None:
        self.experiment, self.workers, self._stack = experiment, workers, stack
        self.manifest = manifest_of(experiment, [experiment.series])
        self.tables = PartTables(self.manifest.series, workers.jobs)
        self._asked: dict[str, Sequence[Case]] = {}

    @property
    def data(self) -> RunData:
        return RunData(self.manifest, self.tables)

    def play(self, games: int) -> RunData:
        """Plays up to this many games a point. Questions get the same share of their own games."""
        self._play(replace(self.experiment.series, games=games))
        for name in self.experiment.questions:
            series = question_series(self.experiment, name, self.data)
            if self._asked.get(name) != series.cases:  # the answer that it builds on has moved
                self._asked[name], self.tables.finished[name] = series.cases, {}
            share = math.ceil(series.games * games / self.experiment.file.games)
            series = replace(series, games=max(FEWEST_QUESTION_GAMES, share))
            add_series(self.manifest, self.experiment.roster, series)
            if series.cases:
                self._play(series)
        return self.data

    def _play(self, series: Series) -> None:
        self.manifest.series[series.name].games = series.games
        overflow = (
            self._overflow if series.games * len(series.cases) > MOST_GAMES_IN_MEMORY else None
        )
        play_into(self.tables, self.experiment.roster, series, self.workers, overflow)

    @cached_property
    def _overflow(self) -> RunFolder:
        return RunFolder(Path(self._stack.enter_context(TemporaryDirectory(prefix="balance-"))))


@contextmanager
def temporary_run(
    experiment: Experiment, points: Sequence[Case], targets: Sequence[Target], workers: Workers
) -> Iterator[TemporaryRun]:
    questions = questions_for(experiment, (target.figure for target in targets))
    context = replace(experiment, points=points, questions=questions, asked=())
    with ExitStack() as stack:
        yield TemporaryRun(context, workers, stack)


def looks(budget: int) -> list[int]:
    """The game counts at which to judge: each twice the last, and then the whole budget."""
    doubling = (FIRST_LOOK << step for step in range(budget.bit_length()))
    return [*(games for games in doubling if 1.25 * games < budget), budget]


def level_for(experiment: Experiment, look_count: int, error_rate: float = ERROR_RATE) -> float:
    """A wrong verdict needs an interval that misses the truth, so each gets an equal share."""
    intervals = look_count * len(experiment.file.targets) * len(experiment.points)
    return bonferroni(intervals, 1 - error_rate)


def check(
    experiment: Experiment,
    workers: Workers,
    error_rate: float = ERROR_RATE,
    counts: Sequence[int] = (),
    what: str = "Checking",
) -> list[Judged]:
    """Each point stops at the first look that decides all its targets."""
    targets, counts = required_targets(experiment), counts or looks(experiment.file.games)
    level, judged = level_for(experiment, len(counts), error_rate), []
    with progress(what, counts[-1] * len(experiment.points), quiet=not what) as advance:
        for number, point in enumerate(experiment.points):
            with temporary_run(experiment, [point], targets, workers) as played:
                for before, games in zip([0, *counts], counts, strict=False):
                    latest = judge(played.play(games), targets, level)
                    advance(games - before)
                    if all(each.status != Status.UNDECIDED for each in latest):
                        break
            judged += [_at(each, number) for each in latest]
    return sorted(judged, key=lambda each: targets.index(each.target))


def _at(judged: Judged, point: int) -> Judged:
    label = f"point {point}" if judged.label == "point 0" else judged.label
    return replace(judged, point=point, label=label)


def page_of(experiment: Experiment, verb: str, sections: Sequence[Section], command: str) -> Page:
    manifest = manifest_of(experiment, [replace(experiment.series, games=0)])
    game, name = manifest.game.title, experiment.file.title or experiment.source.name
    players = the_players(manifest.strategies)
    subtitle = f"{game} played by {players}, from seed {manifest.seed}."
    warnings = list(notices(RunData(manifest, PartTables(manifest.series))))
    chapters = [Chapter(game, sections)]
    return Page(f"{verb}: {name}", chapters, subtitle, warnings, command, of_targets=True)


def refuse_unless_writable(out: Path) -> None:
    if (out / MANIFEST).exists():
        raise BadInput(f"--out {out}: it holds a run, whose report would be lost; name another")
    RunFolder(out).refuse_unless_writable()


def write_page(folder: RunFolder, page: Page, with_report: bool) -> str:
    """Returns a line that says where it is."""
    sections = [section for chapter in page.chapters for section in chapter.sections]
    summary = folder.write_editable("summary.json", as_json(summary_of(sections)))
    if not with_report:
        return f"Summary: {summary}"
    return f"Report: {folder.write_editable('report.html', render(page))}"
