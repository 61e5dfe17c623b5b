"""Where joblib's workers run, and the bar that shows their progress."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice
from typing import Any, TypeVar

import joblib
import psutil
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from experiments.files.errors import BadInput, BalanceError

# Where joblib's workers run: threads, processes, or a dask cluster.


BACKENDS = ("threads", "processes", "dask")
_SECONDS_WITHOUT_WORKERS = 20
_DIED = "a worker crashed or was killed, perhaps for want of memory"
_GO_ON = "A sweep keeps its finished games, and the same command goes on from them."

J = TypeVar("J")
R = TypeVar("R")


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    """By default one for each core, or for each thread of the cluster that is joined."""
    backend: str = "threads"
    scheduler: str | None = None
    client: Any = None

    @property
    def count(self) -> int:
        return self.jobs or int(joblib.cpu_count())

    @property
    def here(self) -> int:
        """For work that cannot leave this machine."""
        return min(self.count, int(joblib.cpu_count()))

    @contextmanager
    def started(self) -> Iterator["Workers"]:
        """Holds a dask cluster open over several series. The other back ends need no start."""
        if self.backend not in BACKENDS:
            raise BadInput(f"the back end must be one of {', '.join(BACKENDS)}")
        if self.scheduler and self.backend != "dask":
            raise BadInput("--scheduler names a dask scheduler; add --backend dask")
        with ExitStack() as stack:
            if self.backend != "dask" or self.client:
                yield self
            else:
                client = _dask_client(self, stack)
                yield replace(
                    self, client=client, jobs=self.jobs or sum(client.nthreads().values())
                )

    def map(self, work: Callable[[J], R], jobs: Iterable[J]) -> Iterator[R]:
        """The results, in no set order. Jobs are drawn only a little ahead of the workers."""
        if self.client:
            yield from _on_cluster(self.client, work, iter(jobs), 2 * self.count)
            return
        processes = {"backend": "loky", "initializer": end_with, "initargs": (os.getpid(),)}
        where = processes if self.backend == "processes" else {"backend": "threading"}
        try:
            with joblib.parallel_config(n_jobs=self.count, **where):
                parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
                yield from parallel(map(joblib.delayed(work), jobs))
        except BrokenExecutor:
            raise BalanceError(f"{_DIED}. {_GO_ON}") from None


def _on_cluster(client: Any, work: Callable[[J], R], jobs: Iterator[J], ahead: int) -> Iterator[R]:
    """joblib's dask back end waits for ever on a failed task, so the client is used directly."""
    from distributed import KilledWorker, wait

    logging.getLogger("asyncio").addFilter(_is_no_abandoned_wait)
    waiting: set[Any] = set()
    staffed = time.monotonic()
    try:
        while waiting := waiting | {
            client.submit(work, job, pure=False) for job in islice(jobs, ahead - len(waiting))
        }:
            with suppress(TimeoutError), client.as_current():
                wait(waiting, timeout=1, return_when="FIRST_COMPLETED")
            done = {}
            for future in (future for future in waiting if future.done()):
                # A result dies with the worker that holds it, and is then waited for again.
                with suppress(TimeoutError):
                    done[future] = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
            yield from done.values()
            waiting -= done.keys()
            if done or client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() > staffed + _SECONDS_WITHOUT_WORKERS:
                raise BalanceError(f"the dask cluster has no worker left. {_GO_ON}")
    except KilledWorker:
        raise BalanceError(f"{_DIED}, each time that it played one part. {_GO_ON}") from None
    except BalanceError:
        raise
    except Exception as error:
        # A connection may break a moment before the client learns that its scheduler has gone.
        if client.status == "running" and not isinstance(error, OSError):
            raise
        raise BalanceError(f"the dask scheduler no longer answers. {_GO_ON}") from None


def _is_no_abandoned_wait(record: logging.LogRecord) -> bool:
    """A result that was given up leaves a task behind, whose traceback may come even at exit."""
    return "Client._gather" not in record.getMessage()


def _dask_client(workers: Workers, stack: ExitStack) -> Any:
    try:
        import distributed
    except ImportError:
        raise BadInput('--backend dask needs its extra: run pip install ".[dask]"') from None
    address = workers.scheduler or stack.enter_context(
        distributed.LocalCluster(
            n_workers=workers.count,
            threads_per_worker=1,
            worker_class=_nanny_class(),
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        )
    )
    # The client logs a traceback for a lost scheduler, which we tell in plain words.
    log = logging.getLogger("distributed.client")
    stack.callback(log.setLevel, log.level)
    log.setLevel(logging.CRITICAL)
    try:
        client = stack.enter_context(distributed.Client(address, timeout=10, set_as_default=False))
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"--scheduler {workers.scheduler}: no scheduler with a worker answers there ({error}); "
            "start them with `dask scheduler` and `dask worker ADDRESS`"
        ) from None
    return client


def _nanny_class() -> type:
    from distributed import Nanny, Status

    class OneStartAtATime(Nanny):
        """A worker may die before its nanny has seen it start. That start would then mark the next
        one as done, and closing the cluster would wait on a process that does not exist yet."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._starting = asyncio.Lock()
            super().__init__(*arguments, **options)

        async def instantiate(self) -> Status:
            async with self._starting:
                if self.status in (Status.closing, Status.closed):
                    return Status.stopped
                return await super().instantiate()

    return OneStartAtATime


def end_with(parent: int) -> None:
    """A worker process must not outlive a run that was killed."""

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


# The progress bar, on standard error.


console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)

_LINE_SECONDS = 10  # between lines, where there is no terminal to draw a bar on


@contextmanager
def progress(
    what: str, total: int, unit: str = "games", quiet: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of games finished."""
    if quiet:
        yield lambda _: None
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(20)
    bar = Progress(
        *columns,
        TextColumn("{task.fields[status]}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    )
    task = bar.add_task(what, total=total, status="")
    start = last_line = time.monotonic()
    done = 0

    def rate() -> float:
        return done / max(time.monotonic() - start, 1e-6)

    def advance(count: int) -> None:
        nonlocal done, last_line
        done += count
        left = timedelta(seconds=round(max(total - done, 0) / max(rate(), 1e-6)))
        status = f"{done:,} of {total:,} {unit}, {_per_second(rate())}, {left} left"
        bar.update(task, completed=done, status=status)
        if not console.is_terminal and time.monotonic() > last_line + _LINE_SECONDS:
            console.print(f"{what}: {status}")
            last_line = time.monotonic()

    with bar:
        yield advance
    unit = unit.removesuffix("s") if done == 1 else unit
    console.print(
        f"{what}: {done:,} {unit} in {time.monotonic() - start:.1f} s, {_per_second(rate())}"
    )


def _per_second(rate: float) -> str:
    return f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.2g}/s"
