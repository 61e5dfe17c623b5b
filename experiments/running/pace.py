"""Cutting a series into parts of about half a second, whatever its players' speed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from experiments.plugin.cases import Case, Series
from experiments.plugin.cast import Cast
from experiments.running.worker import Job, Result, work
from experiments.store.parts import Part

PART_SECONDS = 0.5  # the most play that an interruption loses
SHORTEST_PART_SECONDS = 0.05
MOST_GAMES_IN_A_PART = 100_000  # bounds a worker's memory
CASE_SECONDS = 0.001  # about what it costs to get one case ready
_TRIAL_SECONDS = 0.004

_seconds_per_game: dict[object, float] = {}


class Pace:
    """How long a series' games take: from a short trial at first, then from the finished parts."""

    def __init__(self, cast: Cast, series: Series, todo: Sequence[Sequence[range]]) -> None:
        self.todo = todo
        self._keys = [_key(cast, series, case) for case in series.cases]

    def try_out(self, job_for: Callable[[Part], Job]) -> None:
        """This also compiles what the series needs, before any worker starts."""
        for point, ranges in enumerate(self.todo):
            if ranges and self._keys[point] not in _seconds_per_game:
                _seconds_per_game[self._keys[point]] = _trial(job_for, point, ranges[0])

    def note(self, result: Result) -> None:
        keys = {self._keys[point] for point in result.part.points}
        if len(keys) == 1:
            seconds = max(result.seconds / result.part.games, 1e-7)
            key = keys.pop()
            _seconds_per_game[key] = (_seconds_per_game[key] + seconds) / 2

    def sample(self) -> Part:
        """A short part, as a sample of the series."""
        point = next(point for point, ranges in enumerate(self.todo) if ranges)
        return Part(point, 0, point + 1, max(1, int(0.02 / self._cost(point))))

    def parts(self, jobs: int) -> Iterator[Part]:
        """They shrink towards the end, so that all workers finish together."""
        costs = [_seconds_per_game.get(key, 0.0) for key in self._keys]
        left = sum(cost * sum(map(len, ids)) for cost, ids in zip(costs, self.todo, strict=True))
        todo = [(point, ids) for point, ranges in enumerate(self.todo) for ids in ranges][::-1]
        while todo:
            seconds = min(PART_SECONDS, max(SHORTEST_PART_SECONDS, left / (2 * jobs)))
            part = self._next_part(todo, seconds)
            left -= sum(costs[point] for point in part.points) * len(part.game_ids)
            yield part

    def _next_part(self, todo: list[tuple[int, range]], seconds: float) -> Part:
        first, ids = todo.pop()
        fits = min(MOST_GAMES_IN_A_PART, max(1, int(seconds / self._cost(first))))
        if len(ids) > fits:
            pieces = -(-len(ids) // fits)
            count = -(-len(ids) // pieces)
            todo.append((first, ids[count:]))
            return Part(first, ids.start, first + 1, ids.start + count)
        end = first + 1
        seconds -= len(ids) * self._cost(first)
        while (
            todo and todo[-1] == (end, ids) and (end + 1 - first) * len(ids) <= MOST_GAMES_IN_A_PART
        ):
            seconds -= len(ids) * self._cost(end) + CASE_SECONDS
            if seconds < 0:
                break
            todo.pop()
            end += 1
        return Part(first, ids.start, end, ids.stop)

    def _cost(self, point: int) -> float:
        return _seconds_per_game[self._keys[point]]


def _key(cast: Cast, series: Series, case: Case) -> object:
    """Cases with the same players are taken to be about as quick as each other."""
    return cast.source, series.name, frozenset(case.strategies), repr(case.rules.get("players"))


def _trial(job_for: Callable[[Part], Job], point: int, ids: range) -> float:
    def seconds_for(count: int) -> float:
        part = Part(point, ids.start, point + 1, ids.start + count)
        return work(replace(job_for(part), encoded=False)).seconds

    seconds_for(0)  # compiles
    overhead, count = seconds_for(0), 1
    while (seconds := seconds_for(count) - overhead) < _TRIAL_SECONDS and count * 8 <= len(ids):
        count *= 8
    return max(seconds / count, 2e-6)
