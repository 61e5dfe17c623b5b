"""Where the `balance` program starts. It listens for Ctrl-C before it imports anything slow."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

from experiments.files.errors import messages_printed

INTERRUPTED = 130
_KEEP_THEIR_GAMES = {"sweep", "tournament"}


def _stop_now(*_: object) -> NoReturn:
    """Files are written whole or not at all, so there is nothing to wait for."""
    cursor = "\x1b[?25h" if os.isatty(2) else ""
    resumes = _KEEP_THEIR_GAMES.intersection(sys.argv[1:3])
    told = "Finished games are kept, and the same command goes on from them."
    told = told if resumes else "This command does not resume: it would start afresh."
    os.write(2, f"{cursor}\nInterrupted. {told}\n".encode())
    if multiprocessing := sys.modules.get("multiprocessing"):
        for child in multiprocessing.active_children():
            child.terminate()
    os._exit(INTERRUPTED)


def main() -> None:
    signal.signal(signal.SIGINT, _stop_now)
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # `replay --uncompiled` is the way to debug
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would compete with ours
    # After Ctrl-C, joblib tidies up for worker processes, and would warn that it had to.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    gc.set_threshold(200_000)  # imports and compiling make many objects, and little garbage
    atexit.register(gc.freeze)  # A last search for garbage would only delay the end.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]

    from experiments.commands import balance

    with messages_printed():
        balance(prog_name="balance")
