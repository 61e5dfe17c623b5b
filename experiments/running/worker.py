"""What a worker does: play one part of about half a second, and hand back its tables."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from experiments.cases import Case, Series, seatings
from experiments.files.errors import BalanceError
from experiments.plugin.roster import Roster
from experiments.questions.question import Probe
from experiments.store.layout import (
    Cells,
    Played,
    TableLayout,
    kept_details,
    ledger_widths,
    question_of,
    tables_of,
)
from experiments.store.parts import Part, encode
from simulator.engine import engine_of
from simulator.errors import CompileError
from simulator.game import players_of
from simulator.jit.records import as_numpy, new, raw
from simulator.ledger import Ledger
from simulator.play import Batch, play_games
from strategies.strategy import Bot

# On Windows a thread's own clock ticks only every 15.6 ms, which is too coarse to set a pace by.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time
_own = threading.local()
in_play: dict[int, tuple[int, Batch]] = {}  # by thread: the point and its batch


@dataclass(frozen=True)
class Job:
    """All that a worker needs, on this machine or another."""

    roster: Roster
    layout: TableLayout
    seed: int
    mirrored: bool
    part: Part
    cases: Sequence[Case]
    encoded: bool
    """Whether to hand back Parquet files' bytes in place of Arrow tables."""


@dataclass(frozen=True)
class PlayedPart:
    part: Part
    tables: Mapping[str, Any]
    seconds: float


class GameFailed(Exception):
    """(point, game id, what was raised)"""


def work(job: Job) -> PlayedPart:
    start = _clock()
    played = [
        _play(job, point, case) for point, case in zip(job.part.points, job.cases, strict=True)
    ]
    tables = tables_of(job.roster, job.layout, played)
    if job.encoded:
        tables = {name: encode(table) for name, table in tables.items()}
    return PlayedPart(job.part, tables, _clock() - start)


def halt() -> None:
    """Have this process's workers stop after the game in play."""
    for _, batch in list(in_play.values()):
        batch.stop = 0


def _play(job: Job, point: int, case: Case) -> Played:
    game, engine = job.roster.game, engine_of(job.roster.game)
    question = question_of(job.roster, job.layout.name)
    method = question.method if question else None
    settings = case.settings(game)
    rules, lineup = game.packed(settings), case.lineup(players_of(settings))
    labels = dict.fromkeys([*lineup, *(["default"] if method else [])])
    addresses = engine.addresses(isinstance(method, Probe))
    bots = {label: Bot(job.roster.strategy(label, case), game, rules) for label in labels}
    loaded = question.load(job.roster, case) if question else ()
    batch = _batch(job, case, lineup, bots)
    as_numpy(batch.settings)[: len(loaded)] = loaded
    batch.engine = addresses
    loop = engine.loop(method.loop, job.layout.name) if method else engine.loop(play_games, "play")
    wanted = sum(1 << place for place in kept_details(game, question))
    rules_before = raw(rules) if job.roster.user_paths else None
    in_play[threading.get_ident()] = point, batch
    try:
        cells = _run(
            loop.run,
            batch,
            new(game.state),
            rules,
            wanted,
            ledger_widths(job.roster, job.layout.name),
        )
        if rules_before and raw(rules) != rules_before:
            batch.game_id = job.part.first_game
            raise RuntimeError("the rules were changed during play; they may only be read")
    except CompileError:
        raise
    except Exception as error:
        raise GameFailed(point, int(batch.game_id), f"{type(error).__name__}: {error}") from None
    finally:
        del in_play[threading.get_ident()]
    if batch.game_id < job.part.end_game:
        raise BalanceError("play was stopped, as another run in this program was; run it again")
    return Played(point, case.values, settings, lineup, seatings(lineup), cells)


def _batch(job: Job, case: Case, lineup: tuple[str, ...], bots: Mapping[str, Bot]) -> Batch:
    orders = seatings(lineup)
    batch = new(
        Batch,
        seed=case.seed_in(job.seed),
        game_id=job.part.first_game,
        stop=job.part.end_game,
        games_per_deal=len(orders) if job.mirrored else 1,
        players=len(lineup),
        seating_count=len(orders),
    )
    players = {label: bot.player for label, bot in bots.items()}
    for place, label in enumerate(lineup):
        batch.lineup[place] = players[label]
    batch.substitute = players.get("default", batch.lineup[0])
    as_numpy(batch.seatings)[: len(orders), : len(lineup)] = orders
    return batch


def _run(
    loop: Any, batch: Batch, state: Any, rules: Any, wanted: int, widths: Mapping[int, int]
) -> dict[int, Any]:
    """Run the loop to the batch's end, emptying the ledger whenever it fills."""
    if not hasattr(_own, "ledger"):
        _own.ledger = new(Ledger)
    ledger = _own.ledger
    ledger.wanted = wanted
    first, kept = int(batch.game_id), {table: _Kept(width) for table, width in widths.items()}
    while True:
        ledger.filled[:] = 0
        loop(batch, state, rules, ledger)
        to_come = max(0, batch.stop - batch.game_id) / max(1, batch.game_id - first)
        for table, width in widths.items():
            kept[table].add(ledger.cells[table, :width, : ledger.filled[table]], to_come)
        if not to_come:
            return {table: each.cells[:, : each.length] for table, each in kept.items()}


class _Kept:
    """A table's rows so far, in Arrow's memory: its pool spares the cost of fresh pages."""

    def __init__(self, width: int) -> None:
        self.cells, self.length = np.empty((width, 0), np.int32), 0

    def add(self, cells: Cells, to_come: float) -> None:
        """`to_come` is the games left, as a multiple of those played."""
        end = self.length + cells.shape[1]
        if end > self.cells.shape[1]:
            space = pa.allocate_buffer(4 * len(cells) * int(end * (1 + 1.1 * to_come)))
            larger = np.frombuffer(space, np.int32).reshape(len(cells), -1)
            larger[:, : self.length] = self.cells[:, : self.length]
            self.cells = larger
        self.cells[:, self.length : end] = cells
        self.length = end


# Cutting a series into parts of about half a second, whatever its players' speed.


PART_SECONDS = 0.5  # the most play that an interruption loses
SHORTEST_PART_SECONDS = 0.05
MOST_GAMES_IN_A_PART = 100_000  # bounds a worker's memory
CASE_SECONDS = 0.001  # about what it costs to get one case ready
_TRIAL_SECONDS = 0.004

_seconds_per_game: dict[object, float] = {}


class Pace:
    """How long a series' games take: from a short trial at first, then from the finished parts."""

    def __init__(self, roster: Roster, series: Series, todo: Sequence[Sequence[range]]) -> None:
        self.todo = todo
        self._keys = [_key(roster, series, case) for case in series.cases]

    def try_out(self, job_for: Callable[[Part], Job]) -> None:
        """This also compiles what the series needs, before any worker starts."""
        for point, ranges in enumerate(self.todo):
            if ranges and self._keys[point] not in _seconds_per_game:
                _seconds_per_game[self._keys[point]] = _trial(job_for, point, ranges[0])

    def note(self, result: PlayedPart) -> None:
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


def _key(roster: Roster, series: Series, case: Case) -> object:
    """Cases with the same players are taken to be about as quick as each other."""
    return roster.source, series.name, frozenset(case.strategies), repr(case.rules.get("players"))


def _trial(job_for: Callable[[Part], Job], point: int, ids: range) -> float:
    def seconds_for(count: int) -> float:
        part = Part(point, ids.start, point + 1, ids.start + count)
        return work(replace(job_for(part), encoded=False)).seconds

    seconds_for(0)  # compiles
    overhead, count = seconds_for(0), 1
    while (seconds := seconds_for(count) - overhead) < _TRIAL_SECONDS and count * 8 <= len(ids):
        count *= 8
    return max(seconds / count, 2e-6)
