"""What `--watch` does with a save: read it, give a rough answer, and sweep in full."""

import logging
import math
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from experiments.files.errors import BadInput, BalanceError, log
from experiments.files.lists import shipped_list
from experiments.files.text import files_read
from experiments.questions.misfires import MISFIRES
from experiments.questions.prices import FAIR_PRICES
from experiments.questions.skill import SKILL
from experiments.running.backends import Workers, console
from experiments.setup.experiment import Experiment, planned_series
from experiments.setup.experiment_file import Changes
from experiments.setup.study import Study
from experiments.store.folder import RUNS
from experiments.store.manifest import manifest_of
from experiments.store.stored_run import StoredRun
from experiments.sweeping.comparison import comparisons, notices_of, page_of, text_of
from experiments.sweeping.report import write_report
from experiments.sweeping.resuming import study_named
from experiments.sweeping.sweep import sweep
from experiments.training.learners import trainings_for
from experiments.training.plan import TrainingPlan, digest
from reports.analysis.moves import QUESTION as MOVES
from reports.manifest import MANIFEST, PLANS
from reports.page.parts import Chapter, Finding, Page, Section
from reports.page.rendering import render
from reports.shell import pasteable
from simulator.jit.hashes import text_signature

_ROUGH_GAMES = 2000  # of all points together
_FEWEST_ROUGH_GAMES = 100  # of one point
_ROUGH_SHARE = 0.1  # of a question's games, and of the effort where the code has changed
# These are slow, and their answers turn on what the players have learned.
_NOT_ROUGHLY = (MOVES, PLANS, SKILL.name, MISFIRES.name, *FAIR_PRICES.brings)
_TITLE = "What your last save changed"
_ROUGH = (
    "This is a rough answer, from fewer games, by players who have not yet learned the change. "
    "Its intervals leave out how they may adapt."
)


@dataclass(frozen=True)
class Request:
    """What the command asks for."""

    experiment: str | None
    changes: Changes
    out: Path | None
    workers: Workers
    reports: bool
    words: Sequence[str]

    def study(self, last: Path | None = None) -> Study:
        """As the files are now, with players who go on from the last run's."""
        shipped_list.cache_clear()  # A user's plug-in may have lists of its own.
        study = study_named(self.experiment, self.changes)
        return replace(study, parts=[_continued(part, last) for part in study.parts])

    def command(self, study: Study) -> str:
        """One that repeats this sweep alone."""
        words = [word for word in self.words if word != "--watch"]
        if start := next(filter(None, (part.start_run for part in study.parts)), None):
            words = [*_without("--from", words), "--from", str(start)]
        return pasteable("balance", *_without("--out", words))

    def paths(self, study: Study) -> Iterator[Path]:
        """`runs/NAME`, `runs/NAME-2` and so on, or the like beside `--out`."""
        first = self.out or RUNS / study.name
        base = first.resolve() if first.name in ("", "..") else first
        return chain([first], (base.with_name(f"{base.name}-{number}") for number in count(2)))


def _without(option: str, words: Sequence[str]) -> list[str]:
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if option not in (before, word.partition("=")[0])]


def _continued(part: Experiment, last: Path | None) -> Experiment:
    with suppress(BadInput):  # The last run may be of another game, or have no learned in it.
        if last and trainings_for(started := replace(part, start_run=last)):
            return started
    return part


@dataclass(frozen=True)
class Reading:
    files: Mapping[Path, int | None]
    """Those that it read or missed, with their checksums."""
    key: str = ""
    """Two readings with one key make the same run."""
    error: BalanceError | None = None


@dataclass(frozen=True)
class Answer:
    text: str
    page: str
    version: str
    run: Path | None


@contextmanager
def _quietly() -> Iterator[None]:
    """The full sweep gives the same warnings, and a rough one is too short for a bar."""

    def is_no_warning(record: logging.LogRecord) -> bool:
        return record.levelno < logging.WARNING

    log.addFilter(is_no_warning)
    console.quiet = True
    try:
        yield
    finally:
        log.removeFilter(is_no_warning)
        console.quiet = False


@_quietly()
def read(request: Request) -> Reading:
    files_read.clear()
    try:
        key = digest([_inputs(part) for part in request.study().parts])
    except BalanceError as error:
        return Reading(_users_files(), error=error)
    return Reading(_users_files(), key)


def _users_files() -> dict[Path, int | None]:
    ours = Path(__file__).parents[1]
    return {
        path: checksum
        for path, checksum in files_read.items()
        if not path.is_relative_to(ours) and path.name != MANIFEST
    }


def _inputs(part: Experiment) -> object:
    """A workbook's bytes change on every save, so its cells count. Comments are not code."""
    manifest = manifest_of(part, planned_series(part))
    code: list[str] = []
    for source in (manifest.game.source, *manifest.strategies.values()):
        if file := source.file:
            code += map(text_signature, [file.source, *file.helpers.values()])
            source.file = None
    return repr(part.file), manifest.model_dump_json(), code


@_quietly()
def rough(request: Request, last: Path, scratch: Path) -> Answer:
    study = request.study(last)
    parts = [each for each in map(_hurried, study.parts) if each]
    if len(parts) < len(study.parts):
        return _remark("There is no rough answer, since learned must train from nothing.")
    run = sweep(replace(study, parts=parts), scratch, Workers(request.workers.here))
    return _compared(last, run, "", is_rough=True)


def _hurried(part: Experiment) -> Experiment | None:
    """The last player plays as it is. New code may mean other moves, so it then trains briefly."""
    games = min(part.file.games, max(_FEWEST_ROUGH_GAMES, _ROUGH_GAMES // len(part.points)))
    asked = [name for name in part.asked if name not in _NOT_ROUGHLY]
    part = replace(part, is_hurried=True).with_questions(asked)
    part = part.with_keys(games=games, second_opinions=False, precision={})
    fewer = {
        name: max(math.ceil(count * _ROUGH_SHARE), min(count, _FEWEST_ROUGH_GAMES))
        for name, count in part.questions.items()
        if name not in _NOT_ROUGHLY
    }
    roster = part.roster
    for learner, needed in trainings_for(part).items():
        if isinstance(needed, TrainingPlan):
            if not needed.start:
                return None
            if needed.start["training"]["signature"] == needed.spec.signature:
                roster = roster.with_network(needed.start, learner)
    part = replace(part, roster=roster, questions=fewer)
    return part.with_keys(effort=part.file.effort * _ROUGH_SHARE)


def first(request: Request, is_restart: bool) -> Answer:
    """An ordinary sweep. If a save cut one short, the folder that was named may be taken."""
    study = request.study()
    out = None if is_restart else request.out
    run = sweep(study, out, request.workers, request.command(study), paths=request.paths(study))
    answer = _remark("Nothing yet. Save a change to see it here.", run)
    return replace(answer, text=_report(request, run))


def refined(request: Request, last: Path, scratch: Path) -> Answer:
    """It gets a folder of its own only once it is whole, so cancelled sweeps leave none."""
    study = request.study(last)
    command = request.command(study)
    sweep(study, scratch, request.workers, command)
    path = next(path for path in request.paths(study) if not path.exists())
    try:
        scratch.rename(path)
    except OSError as error:
        raise BalanceError(f"cannot move the run to {path}: {error.strerror}") from None
    run = StoredRun.open(path)
    report = _report(request, run)
    answer = _compared(last, run, command)
    return replace(answer, text=f"{answer.text}\n\n{report.splitlines()[-1]}")


def _report(request: Request, run: StoredRun) -> str:
    return write_report(run, just_played=True) if request.reports else f"Records: {run.folder.path}"


def _compared(last: Path, run: StoredRun, command: str, is_rough: bool = False) -> Answer:
    try:
        found = comparisons(before := StoredRun.open(last), run, is_rough)
    except BadInput as error:  # The save may have changed the game itself, or all that is varied.
        return _remark(f"There is nothing to compare: {error}.", run)
    notices = [_ROUGH] if is_rough else notices_of(found, [before, run])
    subtitle = f"Before: {last}." + ("" if is_rough else f" After: {run.folder.path}.")
    text = text_of(found, f"{'Rough' if is_rough else 'Refined'} answer. {subtitle}", notices)
    return _answer(text, page_of(found, _TITLE, subtitle, notices, command), run)


def _remark(text: str, run: StoredRun | None = None) -> Answer:
    section = Section("What was changed", [Finding(text)])
    return _answer(text, Page(_TITLE, [Chapter("", [section])]), run)


def _answer(text: str, page: Page, run: StoredRun | None) -> Answer:
    version = uuid.uuid4().hex
    return Answer(
        text, render(replace(page, version=version)), version, run.folder.path if run else None
    )
