"""Playing a series through joblib: for a run, in memory, or to check stored games."""

import queue
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from experiments.cases import Case, Series
from experiments.files.errors import BadInput, log
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.running.replay import explained
from experiments.running.worker import Job, Pace, PlayedPart, halt, in_play, work
from experiments.store.folder import RunFolder
from experiments.store.layout import TableLayout
from experiments.store.parts import Part, encode, gaps
from experiments.store.stored_run import PartTables
from reports.manifest import GAMES, Manifest

# Playing a series through joblib.


T = TypeVar("T")

_QUIET_SECONDS = 30
_END = object()

# Dropping the parts in play is just what a stop is for.
warnings.filterwarnings("ignore", r".*tasks (have been|which were)", module="joblib")


class Runner:
    def __init__(
        self, roster: Roster, series: Series, workers: Workers, run_name: str = ""
    ) -> None:
        self.roster, self.series, self.workers, self.run_name = roster, series, workers, run_name
        self.layout = TableLayout.of(roster, series)

    def job(self, part: Part, encoded: bool = True) -> Job:
        cases = self.series.cases[part.first_point : part.end_point]
        seed, mirrored = self.series.seed, self.series.mirrored
        return Job(self.roster, self.layout, seed, mirrored, part, cases, encoded)

    def results(
        self, todo: Sequence[Sequence[range]], encoded: bool = True
    ) -> Generator[PlayedPart, None, None]:
        """Compile now; play each point's game ids as the results are drawn, in no set order."""
        self.pace = Pace(self.roster, self.series, todo)
        with explained(self.roster, self.series, self.run_name):
            _awaited(lambda: self.pace.try_out(self.job))
        return self._played(encoded)

    def _played(self, encoded: bool) -> Generator[PlayedPart, None, None]:
        with explained(self.roster, self.series, self.run_name), self.workers.started() as workers:
            jobs = (self.job(part, encoded) for part in self.pace.parts(workers.count))
            for result in _in_background(lambda: workers.map(work, jobs)):
                self.pace.note(result)
                yield result

    def played_here(self, part: Part) -> PlayedPart:
        """A few games, with no workers."""
        with explained(self.roster, self.series, self.run_name):
            (result,) = _in_background(lambda: [work(self.job(part, encoded=False))])
        return result

    def bytes_per_game(self) -> float:
        """From a moment's play, once `results` has set the pace."""
        part = self.pace.sample()
        with explained(self.roster, self.series, self.run_name):
            jobs = self.job(part), self.job(replace(part, end_game=part.first_game))
            full, empty = (sum(map(len, work(job).tables.values())) for job in jobs)
        return (full - empty) / part.games


def _awaited(task: Callable[[], object]) -> None:
    list(_in_background(lambda: [task()]))


def _in_background(produce: Callable[[], Iterable[T]]) -> Iterator[T]:
    """Compiled code is deaf to Ctrl-C, so it runs on another thread while this one waits."""
    made: queue.Queue[Any] = queue.Queue()
    stopped = threading.Event()

    def run() -> None:
        try:
            for item in takewhile(lambda _: not stopped.is_set(), produce()):
                made.put(item)
            made.put(_END)
        except BaseException as error:
            made.put(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while (item := _next(made)) is not _END:
            if isinstance(item, BaseException):
                raise item
            yield item
    except BaseException:
        stopped.set()
        halt()
        raise


def _next(made: "queue.Queue[Any]") -> Any:
    while True:
        before = _games_in_play()
        for _ in range(10 * _QUIET_SECONDS):  # Windows hears Ctrl-C only between waits.
            with suppress(queue.Empty):
                return made.get(timeout=0.1)
        for point, game_id in before & _games_in_play():
            log.warning(
                "Game %d of point %d has run for %d seconds. If a strategy or game of yours may "
                "loop for ever, press Ctrl-C and replay that game with --uncompiled.",
                *(game_id, point, _QUIET_SECONDS),
            )


def _games_in_play() -> set[tuple[int, int]]:
    return {(point, int(batch.game_id)) for point, batch in list(in_play.values())}


# Runs that leave nothing on disk, for training, checking and tuning.


def play_cases(
    roster: Roster,
    cases: Sequence[Case],
    games: int,
    seed: int,
    mirrored: bool = False,
    workers: Workers | None = None,
) -> pd.DataFrame:
    """The games table of these cases, all on the same deals."""
    tables = PartTables({})
    play_into(tables, roster, Series(GAMES, cases, games, seed, mirrored), workers or Workers())
    return tables.read(GAMES)


def play_into(
    tables: PartTables,
    roster: Roster,
    series: Series,
    workers: Workers,
    overflow: RunFolder | None = None,
) -> None:
    """Add those of the series' games that the tables lack. Too many for memory go in a folder."""
    todo = gaps(tables.finished.get(series.name, {}), len(series.cases), range(series.games))
    for result in Runner(roster, series, workers).results(todo, encoded=bool(overflow)):
        kept = overflow.write_part(result.part, result.tables) if overflow else result.tables
        tables.add(series.name, {result.part: kept})


# Whether today's code plays stored games as they were recorded. Shipped code is judged so.


MOST_GAMES = 256  # of one case
SECONDS = 0.05  # for each case: with slow players, a few games are enough

Rows = dict[str, list[dict[str, Any]]]  # by table


def changed_play(folder: RunFolder, roster: Roster, series: Series, tables: Sequence[str]) -> bool:
    """Plays some stored games again, for each set of players in the series."""
    firsts = {}
    for part in sorted(folder.sound_parts(tables), reverse=True):
        for point in part.points:
            firsts[tuple(series.cases[point].strategies)] = point, part.game_ids[:MOST_GAMES]
    return not all(
        plays_as_recorded(roster, series, point, ids, recorded_rows(folder, tables, point, ids))
        for point, game_ids in firsts.values()
        for ids in _while_quick(game_ids)
    )


def _while_quick(game_ids: range) -> Iterator[range]:
    yield game_ids[:1]  # this one may have to compile
    done, deadline = 1, time.monotonic() + SECONDS
    while done < len(game_ids):
        yield game_ids[done : 4 * done]
        done = 4 * done if time.monotonic() < deadline else len(game_ids)


def play_changed(manifest: Manifest) -> str:
    """The cause, when stored games go otherwise with the same code of the user's."""
    version = manifest.versions["balance-sim"]
    sources = [manifest.game.source, *manifest.strategies.values()]
    theirs = "a file that your code reads was edited, or " if any(s.file for s in sources) else ""
    return (
        f"{theirs}a rule or a player has changed since balance {version}, which played this run; "
        "install that version to play its games again"
    )


def recorded_rows(folder: RunFolder, tables: Sequence[str], point: int, game_ids: range) -> Rows:
    """Of games that one part holds."""
    rows = {}
    for table in tables:
        for part, path in folder.files(table):
            if point in part.points and {game_ids[0], game_ids[-1]} <= set(part.game_ids):
                data = path.read_bytes()
                if part.file_name(data) != path.name:
                    raise BadInput(f"{path} is damaged; run the run's own command to mend it")
                rows[table] = _rows(data, point, game_ids)
    if len(rows) < len(tables):
        raise BadInput(
            f"{folder.path} has no game {game_ids[0]} at point {point}; ids count from 0"
        )
    return rows


def plays_as_recorded(
    roster: Roster, series: Series, point: int, game_ids: range, rows: Rows
) -> bool:
    part = Part(point, game_ids.start, point + 1, game_ids.stop)
    tables = Runner(roster, series, Workers()).played_here(part).tables
    played = {name: _rows(encode(table), point, game_ids) for name, table in tables.items()}
    return rows.keys() == played.keys() and all(_agree(rows[n], played[n]) for n in rows)


def _agree(recorded: list[dict[str, Any]], played: list[dict[str, Any]]) -> bool:
    """Today's rows may have columns that were added since."""
    pairs = zip(recorded, played, strict=False)
    return len(recorded) == len(played) and all(old.items() <= new.items() for old, new in pairs)


def _rows(data: bytes, point: int, game_ids: range) -> list[dict[str, Any]]:
    wanted = (pc.field("point") == point) & pc.field("game_id").isin(game_ids)
    return list(pq.ParquetFile(pa.BufferReader(data)).read().filter(wanted).to_pylist())
