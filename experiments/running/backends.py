"""Where joblib's workers run: threads, processes, or a dask cluster."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import joblib

from experiments.errors import BadInput

BACKENDS = ("threads", "processes", "dask")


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

    def config(self) -> Any:
        """joblib's setting for the thread that enters it."""
        if self.backend == "dask":
            return joblib.parallel_config("dask", n_jobs=max(2, self.count), client=self.client)
        if self.backend == "processes":
            return joblib.parallel_config(
                "loky", n_jobs=self.count, initializer=_end_with, initargs=(os.getpid(),)
            )
        return joblib.parallel_config("threading", n_jobs=self.count)


def _dask_client(workers: Workers, stack: ExitStack) -> Any:
    try:
        import distributed
    except ImportError:
        raise BadInput('--backend dask needs its extra: run pip install ".[dask]"') from None
    address = workers.scheduler or stack.enter_context(
        distributed.LocalCluster(
            n_workers=workers.count,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        )
    )
    try:
        client = stack.enter_context(distributed.Client(address, timeout=10, set_as_default=False))
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"--scheduler {workers.scheduler}: no scheduler with a worker answers there ({error}); "
            "start them with `dask scheduler` and `dask worker ADDRESS`"
        ) from None
    return client


def _end_with(parent: int) -> None:
    """A worker process must not outlive a run that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
