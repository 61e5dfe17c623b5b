"""A run folder on disk: its manifest, its parts, and the one writer that may add to it."""

import json
import logging
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from experiments.errors import BadInput, BalanceError
from experiments.running.manifest import Manifest, read_manifest
from experiments.running.parts import Part

log = logging.getLogger("balance")

MANIFEST = "manifest.json"
_LOCK = ".lock"
_CHECKSUMS = ".written.json"
_UNFINISHED = re.compile(r"\..*\.unfinished")

Finished = dict[Part, dict[str, Path]]  # each table's file


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def is_free(self) -> bool:
        """Whether a run may start here: it holds nothing but hidden files."""
        if not self.path.is_dir():
            return not self.path.exists()
        return all(path.name.startswith(".") for path in self.path.iterdir())

    @property
    def has_parts(self) -> bool:
        return any(Part.named(path.name) for path in self.path.glob("*/*.parquet"))

    def manifest(self) -> Manifest:
        path = self.path / MANIFEST
        if not path.is_file():
            raise BadInput(f"{self.path} is not a run folder: it has no {MANIFEST}")
        return read_manifest(path)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The lock goes when its process does, however that ends."""
        lock = FileLock(self.path / _LOCK, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise BadInput(
                f"another balance is writing to {self.path}; wait for it, or use another --out"
            ) from None
        except OSError as error:
            raise BadInput(
                f"{self.path} cannot be written to ({error.strerror}); use another --out"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def write(self, name: str, data: bytes | str) -> None:
        """Whole or not at all. Readers of a Parquet folder skip the hidden, unfinished file."""
        path = self.path / name
        unfinished = path.with_name(f".{path.name}.unfinished")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(data.encode() if isinstance(data, str) else data)
            unfinished.replace(path)
        except OSError as error:
            if os.path.lexists(unfinished):
                unfinished.unlink()
            raise BalanceError(
                f"cannot write {path}: {error.strerror}. The finished games are kept: "
                "make room, then run the same command to go on"
            ) from None

    def write_json(self, name: str, content: Mapping[str, Any]) -> None:
        self.write(name, json.dumps(content, indent=1, ensure_ascii=False) + "\n")

    def write_editable(self, name: str, text: str) -> Path:
        """A file that the user may go on to edit. If they have, ours goes beside theirs."""
        try:
            ours = dict(json.loads((self.path / _CHECKSUMS).read_bytes()))
        except (OSError, ValueError, TypeError):
            ours = {}
        path, copy = self.path / name, 1
        while path.exists() and zlib.crc32(path.read_bytes()) != ours.get(path.name):
            copy += 1
            path = (self.path / name).with_stem(f"{Path(name).stem}-{copy}")
        if copy > 1:
            log.warning(
                "%s was edited, so it is kept; the new one is %s", self.path / name, path.name
            )
        self.write(path.name, text)
        self.write_json(_CHECKSUMS, ours | {path.name: zlib.crc32(text.encode())})
        return path

    def write_part(self, part: Part, tables: Mapping[str, bytes]) -> dict[str, Path]:
        names = {table: f"{table}/{part.file_name(data)}" for table, data in tables.items()}
        for table, data in tables.items():
            self.write(names[table], data)
        return {table: self.path / name for table, name in names.items()}

    def files(self, table: str) -> Iterator[tuple[Part, Path]]:
        for path in sorted((self.path / table).glob("*.parquet")):
            if part := Part.named(path.name):
                yield part, path

    def finished(self, tables: Sequence[str]) -> Finished:
        """The parts that have a sound file in each of a series' tables. Damaged ones are named."""
        found: Finished = defaultdict(dict)
        for table in tables:
            for part, path in self.files(table):
                if part.file_name(path.read_bytes()) == path.name:
                    found[part][table] = path
                else:
                    log.warning("%s is damaged; the run's own command plays its games again", path)
        return {part: files for part, files in found.items() if len(files) == len(tables)}

    def keep_only(self, tables: Sequence[str], finished: Finished) -> None:
        """Remove what an interruption or damage left of the other parts."""
        kept = {path for files in finished.values() for path in files.values()}
        for table in tables:
            leftovers = [p for p in (self.path / table).glob(".*") if _UNFINISHED.fullmatch(p.name)]
            for path in [*leftovers, *(path for _, path in self.files(table) if path not in kept)]:
                path.unlink()
