"""Playing a series through joblib."""

import queue
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, TypeVar

from experiments.files.errors import log
from experiments.plugin.cases import Series
from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.running.failures import explained
from experiments.running.pace import Pace
from experiments.running.worker import Job, Result, halt, in_play, work
from experiments.store.layout import Layout
from experiments.store.parts import Part

T = TypeVar("T")

_QUIET_SECONDS = 30
_END = object()

# Dropping the parts in play is just what a stop is for.
warnings.filterwarnings("ignore", r".*tasks (have been|which were)", module="joblib")


class Runner:
    def __init__(self, cast: Cast, series: Series, workers: Workers, run_name: str = "") -> None:
        self.cast, self.series, self.workers, self.run_name = cast, series, workers, run_name
        self.layout = Layout.of(cast, series)

    def job(self, part: Part, encoded: bool = True) -> Job:
        cases = self.series.cases[part.first_point : part.end_point]
        seed, mirrored = self.series.seed, self.series.mirrored
        return Job(self.cast, self.layout, seed, mirrored, part, cases, encoded)

    def results(
        self, todo: Sequence[Sequence[range]], encoded: bool = True
    ) -> Generator[Result, None, None]:
        """Compile now; play each point's game ids as the results are drawn, in no set order."""
        self.pace = Pace(self.cast, self.series, todo)
        with explained(self.cast, self.series, self.run_name):
            _awaited(lambda: self.pace.try_out(self.job))
        return self._played(encoded)

    def _played(self, encoded: bool) -> Generator[Result, None, None]:
        with explained(self.cast, self.series, self.run_name), self.workers.started() as workers:
            jobs = (self.job(part, encoded) for part in self.pace.parts(workers.count))
            for result in _in_background(lambda: workers.map(work, jobs)):
                self.pace.note(result)
                yield result

    def played_here(self, part: Part) -> Result:
        """A few games, with no workers."""
        with explained(self.cast, self.series, self.run_name):
            (result,) = _in_background(lambda: [work(self.job(part, encoded=False))])
        return result

    def bytes_per_game(self) -> float:
        """From a moment's play, once `results` has set the pace."""
        part = self.pace.sample()
        with explained(self.cast, self.series, self.run_name):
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
