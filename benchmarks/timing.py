"""Timing the real command, and the programs that it is measured against. Needs Linux."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROUNDS = 3
BALANCE = Path(sys.executable).with_name("balance")


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_mb: float
    output: str


def timed(command: Sequence[object], one_core: bool = False, **environment: str) -> Timed:
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    start = time.perf_counter()
    with (
        subprocess.Popen(
            [*pinned, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | environment,
        ) as process,
        ThreadPoolExecutor(1) as thread,
    ):
        peak = thread.submit(_peak_mb, psutil.Process(process.pid))
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"{command} failed:\n{output}")
    return Timed(seconds, max(usage.ru_maxrss / 1024, peak.result()), output)


def _peak_mb(process: psutil.Process) -> float:
    """Of it and its children together, until it ends."""
    peak = 0
    while process.is_running():
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.25)
    return peak / 2**20


def balance(*arguments: object, one_core: bool = False, **environment: str) -> Timed:
    return timed([BALANCE, *arguments], one_core, **environment)


def against(value: float, target: float, most: bool = False) -> str:
    met = value <= target if most else value >= target
    return f"target {'at most' if most else 'at least'} {target:g}: {'met' if met else 'MISSED'}"


def tenfold(what: str, small: Timed, large: Timed) -> str:
    seconds, memory = large.seconds / small.seconds, large.peak_mb / small.peak_mb
    verdict = against(max(seconds, memory), 10, True)
    return f"ten times {what}: {seconds:.1f} times as long, {memory:.1f} the memory ({verdict})"


class Bench:
    def __init__(self, folder: Path, program: Path = BALANCE, earlier: Path | None = None) -> None:
        folder.mkdir(exist_ok=True)
        self.program, self.cache = program, folder / "compiled"
        self.earlier = Bench(folder / "earlier", earlier) if earlier else None
        self.folder, self.out, self._baseline = folder, folder / "run", folder / "baseline"
        source = Path(__file__).with_name("baseline.c")
        timed(["gcc", "-O3", "-march=native", "-o", self._baseline, source])

    def c_rate(self) -> float:
        """baseline.c's yardstick games a second: the unit, 1.0 C."""
        result = timed([self._baseline, "yardstick", 400_000], one_core=True)
        return float(json.loads(result.output)["games_per_s"])

    def balance(self, *arguments: object, one_core: bool = False, **environment: str) -> Timed:
        """The cache is the benchmark's own, and never holds a training that is to be timed."""
        environment.setdefault("BALANCE_CACHE_DIR", str(self.cache))
        shutil.rmtree(self.cache / "learned", ignore_errors=True)
        return timed([self.program, *arguments], one_core, **environment)

    def sweep(self, *arguments: object, one_core: bool = False, **environment: str) -> Timed:
        shutil.rmtree(self.out, ignore_errors=True)
        return self.balance(
            "sweep", *arguments, "--out", self.out, one_core=one_core, **environment
        )

    def watched(self, experiment: Path, save: Callable[[], object]) -> float:
        """Seconds from a save under `--watch` to its first answer."""
        shutil.rmtree(self.out, ignore_errors=True)
        options = "--ask", "prices", "--out", self.out, "--watch"
        command = [*map(str, (self.program, "sweep", experiment, *options))]
        environment = os.environ | {"BALANCE_CACHE_DIR": str(self.cache)}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
        ) as process:

            def wait_for(words: str) -> float:
                line = next(x for x in process.stdout or () if x.startswith((words, "Error")))
                if line.startswith("Error"):
                    raise SystemExit(line)
                return time.perf_counter()

            try:
                start = wait_for("Watching")
                save()
                return wait_for("Rough answer") - start
            finally:
                process.terminate()
                process.communicate()

    def rate(self, game: str, strategy: str, games: int, jobs: int = 1) -> float:
        """Games a second with records written, start-up taken off. One job gets one core."""

        options = ["--strategies", strategy, "--jobs", jobs, "--ask", "none", "--no-report"]
        if game == "magic-city" and self.program == BALANCE:
            options += ["--set", "cards=engines"]  # These are the earlier release's usual cards.

        def seconds(count: int) -> float:
            return self.sweep(game, *options, "--games", count, one_core=jobs == 1).seconds

        start_up = min(seconds(1), seconds(1))
        return (games - 1) / (seconds(games) - start_up)


def hearts_decisions_a_second(seconds: float = 3.0) -> float | None:
    """OpenSpiel's Hearts between its own random bots, chance moves aside; None if not installed."""
    try:
        import pyspiel
    except ImportError:
        return None
    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    playing, decisions, seed = 0.0, 0, 0
    while playing < seconds:
        start, state, seed = time.perf_counter(), game.new_initial_state(), seed + 1
        pyspiel.evaluate_bots(state, bots, seed)
        playing += time.perf_counter() - start
        decisions += sum(move.player >= 0 for move in state.full_history())
    return decisions / playing
