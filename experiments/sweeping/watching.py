"""`sweep --watch`: wait for a save, start and cancel the sweeps, and keep one page up to date.

Two processes do the work. One stays loaded, to read a save and give the rough answer at once. The
other sweeps in full, and may be killed at any moment. One that finishes has loaded all that a sweep
needs, so it takes the first one's place.
"""

import json
import shutil
import signal
import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

import click
import watchfiles

from experiments.files.code import is_python
from experiments.files.errors import BadFolder, BadInput, BalanceError, log
from experiments.files.text import files_read, read_bytes
from experiments.running.backends import console
from experiments.running.background import Background
from experiments.store.folder import RunFolder, reached
from experiments.sweeping.watch_steps import Answer, Reading, Request, first, read, refined, rough
from reports.manifest import MANIFEST
from reports.page.words import listed

_QUIET_MS = 150  # A save may be several writes, or a removal and then a rename.
_POLL_MS = 50


class Watch:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.quick, self.full = Background(), Background()
        self.files: Mapping[Path, int | None] = {}
        self.key = ""  # of the save that is being answered
        self.last: tuple[str, Answer] | None = None  # the last full run's key and answer
        self.home: RunFolder | None = None  # the first run's folder, which holds the page
        self.shown: Answer | None = None
        self.scratch: list[Path] = []
        self.has_swept = False

    def run(self) -> NoReturn:
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.default_int_handler)
        try:
            self.quick.start(partial(read, self.request), self._on_reading)
            while True:
                self._follow(self._folders())
        except KeyboardInterrupt:
            raise SystemExit(130) from None
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second one must not stop the tidying.
            self._cancel()
            self.quick.end()
            self.full.end()
            if self.has_swept:
                self._tell("The watch has ended. Every finished run is kept.")

    def _folders(self) -> set[Path]:
        """An editor may save by putting another file in a file's place, so folders are watched."""
        paths = (each for path in self.files for each in (path.absolute(), path.resolve()))
        return {next(filter(Path.is_dir, path.parents)) for path in paths}

    def _follow(self, folders: set[Path]) -> None:
        """Until there are other folders to watch."""
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=_POLL_MS,
            yield_on_timeout=True,
        )
        checked = None
        for changes in batches:
            if changes or checked is not self.files:
                self._look_for_a_save()
                checked = self.files
            try:
                # While a save is being read, the full sweep's answer may be out of date.
                (self.quick if self.quick.is_busy else self.full).poll()
            except BalanceError as error:
                self._on_error(error)
            if self._folders() != folders:
                return

    def _look_for_a_save(self) -> None:
        for path in self.files:
            with suppress(BadInput):
                read_bytes(path)
        if saved := [path.name for path in self.files if files_read[path] != self.files[path]]:
            self.files = {path: files_read[path] for path in self.files}
            if any(map(is_python, saved)):  # New code takes long to read, and needs the cores.
                self._cancel()
            self._tell(f"Reading {listed(saved)}.")
            self.quick.start(partial(read, self.request), self._on_reading)

    def _on_reading(self, reading: Reading) -> None:
        # A mistake may have stopped the reading before it came to every file.
        self.files = {**self.files, **reading.files} if reading.error else reading.files
        if not any(checksum is not None for checksum in self.files.values()) and not self.has_swept:
            self.files = {}
            raise reading.error or BadInput(
                "--watch has no file of yours to watch; name an experiment file, a game of your "
                "own, or a sheet with --set"
            )
        if reading.error:
            raise reading.error
        if self.full.is_busy and reading.key == self.key:
            self._tell("That save changes nothing, so the sweep goes on.")
            return
        self._cancel()
        self.key = reading.key
        if not (last := self._last_run()):
            self.quick, self.full = self.full, self.quick  # It has the game loaded already.
            self.full.start(partial(first, self.request, self.has_swept), self._on_run)
            self.has_swept = True
        elif self.last and self.last[0] == self.key:
            self._show(self.last[1])
            self._wait(f"Nothing differs from {last}. ")
        else:
            task = partial(rough, self.request, last, self._scratch_beside(last))
            self.quick.start(task, partial(self._on_rough, last))

    def _last_run(self) -> Path | None:
        """The user may have removed it."""
        run = self.last[1].run if self.last else None
        return run if run and (run / MANIFEST).is_file() else None

    def _scratch_beside(self, run: Path) -> Path:
        self.scratch.append(run.resolve().with_name(f".watch-{uuid.uuid4().hex[:8]}"))
        return self.scratch[-1]

    def _on_rough(self, last: Path, answer: Answer) -> None:
        click.echo(f"\n{answer.text}")
        self._show(answer)
        self._tell("Refining the answer.")
        task = partial(refined, self.request, last, self._scratch_beside(last))
        self.full.start(task, self._on_run)

    def _on_run(self, answer: Answer) -> None:
        assert answer.run
        self.quick.end()
        self.quick, self.full = self.full, self.quick
        self._cancel()
        self.last = self.key, answer
        if not (self.home and self.home.path.is_dir()):
            self.home = RunFolder(answer.run)
        click.echo(f"\n{answer.text}")
        click.echo(f"Changes: {self._show(answer)}")
        self._wait()

    def _on_error(self, error: BalanceError) -> None:
        if not self.files or (isinstance(error, BadFolder) and not self.last):
            self.has_swept = False
            raise error
        self.full.cancel()  # The scratch folders stay, since the message may name a game in one.
        self._tell(f"Error: {error}\nWaiting for another save.", has_failed=True)

    def _cancel(self) -> None:
        self.quick.cancel()
        self.full.cancel()
        console.show_cursor()  # A bar that was cut short has hidden it.
        while self.scratch:
            shutil.rmtree(self.scratch.pop(), ignore_errors=True)

    def _wait(self, news: str = "") -> None:
        names = listed(path.name for path in self.files)
        self._tell(f"{news}Watching {names}. Ctrl-C ends it.")

    def _show(self, answer: Answer) -> Path | None:
        self.shown = answer
        return self.home.write_editable("changes.html", answer.page) if self.home else None

    def _tell(self, status: str, has_failed: bool = False) -> None:
        """In the terminal, and at the top of the page."""
        log.info("\n%s", status)
        if not (self.home and self.shown and self.home.path.is_dir()):
            return
        report = (self._last_run() or self.home.path) / "report.html"
        link = quote(reached(report, self.home.path)) if report.is_file() else ""
        news = {"version": self.shown.version, "status": status, "failed": has_failed}
        with suppress(BalanceError):  # The terminal has it, and the watch must go on.
            self.home.write("changes.js", f"follow({json.dumps(news | {'report': link})});\n")
