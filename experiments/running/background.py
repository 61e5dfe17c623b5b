"""A process that does one task at a time, and keeps what it has loaded for the next.

Killing it is the only sure way to stop compiled code, and is safe, as files are written whole.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from experiments.files.errors import BalanceError, messages_printed
from experiments.running.backends import end_with

T = TypeVar("T")


class Background:
    def __init__(self) -> None:
        self._process: Any = None
        self._then: Callable[[Any], None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._then is not None

    def start(self, task: Callable[[], T], then: Callable[[T], None]) -> None:
        """In place of any task in hand. `poll` hands the result on."""
        self.cancel()
        if not (self._process and self._process.is_alive()):
            self._spawn()
        self._then = then
        with suppress(OSError):  # If it has died, `poll` says so.
            self._pipe.send(task)

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, os.getpid()))
        os.environ["PYTHONSAFEPATH"] = "1"  # A user's `random.py` must not hide Python's.
        # It is born deaf to Ctrl-C, which would otherwise print a traceback while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
            self._process = process
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()

    def poll(self) -> None:
        """Raises the task's BalanceError."""
        if not (then := self._then):
            return
        try:
            if not self._pipe.poll() and self._process.is_alive():
                return
            result, is_stuck = self._pipe.recv()
        except (EOFError, OSError):
            result, is_stuck = BalanceError("the sweep crashed or was killed"), True
        self._then = None
        if is_stuck:
            self.end()
        if isinstance(result, BalanceError):
            raise result
        then(result)

    def cancel(self) -> None:
        if self.is_busy:
            self.end()

    def end(self) -> None:
        """Any workers of its own see it go, and end too."""
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process = self._then = None


def _serve(pipe: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with(parent)
    gc.set_threshold(200_000)  # Compiling makes many objects, and little garbage.
    sys.stderr.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with messages_printed(), suppress(EOFError):
        while True:
            task, threads = pipe.recv(), set(threading.enumerate())
            try:
                result, is_stuck = task(), False
            except BalanceError as error:
                # A game that loops for ever leaves its thread behind.
                result, is_stuck = error, bool(set(threading.enumerate()) - threads)
            pipe.send((result, is_stuck))
