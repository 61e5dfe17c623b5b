"""A run folder on disk: its manifest, its parts, and the one writer that may add to it."""

import errno
import gzip
import json
import os
import time
import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from experiments.files.errors import BadFolder, BadInput, BalanceError, log
from experiments.store.manifest import read_manifest
from experiments.store.parts import Part, without_overlap
from reports.manifest import (
    GAMES,
    PLAYTHROUGH_FORMAT,
    Manifest,
    Playthrough,
    Playthroughs,
    StudyManifest,
)
from reports.manifest import MANIFEST as MANIFEST

RUNS = Path("runs")
_LOCK = ".lock"
_CHECKSUMS = ".written.json"
_SET_ASIDE = "set-aside"
_LEFT_BY_THE_SYSTEM = ("desktop.ini", "thumbs.db", "icon\r")
_WAITS = (0.05, 0.2, 0.5)  # Seconds. A virus scanner or a sync tool soon lets go of a file.

Finished = dict[Part, dict[str, Path]]  # each table's file


class FileInUse(BalanceError):
    """Windows does not replace a file that another program has open."""


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def is_free(self) -> bool:
        """Whether a run may start here: it holds nothing but hidden files."""
        if not self.path.is_dir():
            return not self.path.exists()
        names = (path.name.lower() for path in self.path.iterdir())
        return all(name.startswith(".") or name in _LEFT_BY_THE_SYSTEM for name in names)

    @property
    def has_parts(self) -> bool:
        return any(Part.named(path.name) for path in self.path.glob("*/*.parquet"))

    def manifest(self) -> Manifest | StudyManifest:
        path = self.path / MANIFEST
        if not path.is_file():
            raise BadInput(f"{self.path} is not a run folder: it has no {MANIFEST}")
        return read_manifest(path)

    def refuse_unless_writable(self) -> None:
        """Tried before any play, whose result would otherwise be lost."""
        nearest = next(filter(Path.exists, (self.path, *self.path.absolute().parents)), Path())
        if not nearest.is_dir():
            raise BadFolder(f"{self.path}: a file is in the way of that folder; use another --out")
        try:
            (nearest / (trial := f".{uuid.uuid4()}")).touch()
            (nearest / trial).unlink()
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> BadInput:
        return BadFolder(f"{self.path} cannot be written to ({error.strerror}); use another --out")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The lock goes when its process does, however that ends."""
        lock = FileLock(self.path / _LOCK, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise BadFolder(
                f"another balance is writing to {self.path}; wait for it, or use another --out"
            ) from None
        except OSError as error:
            raise self._unwritable(error) from None
        try:
            yield
        finally:
            lock.release()

    def write(self, name: str, data: bytes | str) -> None:
        """Whole or not at all. The unfinished file lies outside the tables' folders."""
        path, unfinished = self.path / name, self.path / f".{name.partition('/')[0]}.unfinished"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(data.encode() if isinstance(data, str) else data)
            _move(unfinished, path)
        except OSError as error:
            cure = "make room" if error.errno == errno.ENOSPC else "mend that"
            raise BalanceError(
                f"cannot write {path}: {error.strerror}. What was written so far is kept: "
                f"{cure}, then run the same command"
            ) from None
        finally:
            with suppress(OSError):
                unfinished.unlink()

    def _write_json(self, name: str, content: Mapping[str, Any]) -> None:
        self.write(name, json.dumps(content, indent=1, ensure_ascii=False) + "\n")

    def write_manifest(self, manifest: Manifest | StudyManifest) -> None:
        self._write_json(MANIFEST, manifest.model_dump())

    def write_editable(self, name: str, text: bytes | str, spared: Sequence[Path] = ()) -> Path:
        """A file that the user may go on to edit. If they have, or have it open, ours goes
        beside theirs. So it does if the file is to be spared."""
        data = text.encode() if isinstance(text, str) else text
        try:
            ours = dict(json.loads((self.path / _CHECKSUMS).read_bytes()))
        except (OSError, ValueError, TypeError):
            ours = {}
        reasons = []
        for path in numbered(self.path / name):
            if path.resolve() in map(Path.resolve, spared):
                continue
            try:
                if not path.exists() or zlib.crc32(path.read_bytes()) == ours.get(path.name):
                    self.write(path.name, data)
                    break
                reasons.append("was edited, so it is kept")
            except (FileInUse, PermissionError):
                reasons.append("is open in another program (close it to have it replaced)")
        if reasons:
            log.warning("%s %s; the new one is %s", self.path / name, reasons[0], path.name)
        self._write_json(_CHECKSUMS, ours | {path.name: zlib.crc32(data)})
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

    def sound_parts(self, tables: Sequence[str]) -> Finished:
        """The parts that have an undamaged file in each of a series' tables."""
        found: Finished = defaultdict(dict)
        for table in tables:
            for part, path in self.files(table):
                if part.file_name(path.read_bytes()) == path.name:
                    found[part][table] = path
        return {part: files for part, files in found.items() if len(files) == len(tables)}

    def finished(self, tables: Sequence[str]) -> Finished:
        """Sound parts that hold each game once. Damaged and repeated ones are named."""
        sound = self.sound_parts(tables)
        finished = {part: sound[part] for part in without_overlap(sound)}
        for part, path in (each for table in tables for each in self.files(table)):
            if part not in sound and part.file_name(path.read_bytes()) != path.name:
                log.warning("%s is damaged; the run's own command plays its games again", path)
        if repeats := [files[tables[-1]] for part, files in sound.items() if part not in finished]:
            log.warning(
                "%s games that other files hold too, as after a merge of two copies of the run. "
                "Each game counts once here; the run's own command sets the extra files aside.",
                f"{repeats[0]} holds" if len(repeats) == 1 else f"{repeats[0]} and others hold",
            )
        return finished

    def keep_only(self, tables: Sequence[str], finished: Finished) -> None:
        """Leave only these parts in the tables' folders, so that any Parquet reader can take them
        whole. Parts that will be played again are removed, and all else is set aside."""
        kept = {path for files in finished.values() for path in files.values()}
        aside = []
        for table in tables:
            for path in sorted(set((self.path / table).glob("*")) - kept):
                part = Part.named(path.name)
                place = free_path(self.path / _SET_ASIDE / table / path.name)
                try:
                    if part and not any(map(part.overlaps, finished)):
                        path.unlink()
                    else:
                        place.parent.mkdir(parents=True, exist_ok=True)
                        _move(path, place)
                        aside.append(f"{table}/{path.name}")
                except OSError as error:
                    raise BalanceError(f"cannot remove {path}: {error.strerror}") from None
        if aside:
            names = ", ".join(aside[:5]) + (f" and {len(aside) - 5} more" if len(aside) > 5 else "")
            log.warning("Moved to %s, as no part of the run: %s", self.path / _SET_ASIDE, names)


def default_paths(name: str) -> Iterator[Path]:
    """`runs/NAME`, `runs/NAME-2` and so on."""
    return (RUNS / (f"{name}-{number}" if number > 1 else name) for number in count(1))


def numbered(path: Path) -> Iterator[Path]:
    """`report.html`, `report-2.html` and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def free_path(path: Path) -> Path:
    return next(each for each in numbered(path) if not each.exists())


def reached(path: Path, folder: Path) -> str:
    """A path as a file in that folder should name it."""
    with suppress(ValueError):  # It is on another drive.
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    return path.resolve().as_posix()


def _move(source: Path, target: Path) -> None:
    for seconds in (0, *_WAITS):
        time.sleep(seconds)
        with suppress(PermissionError):
            source.replace(target)
            return
    held = target if target.exists() else source
    raise FileInUse(f"{held} is open in another program; close it, then run the same command")


# The file in which a run folder keeps its notable games, written out.


FILE = "playthroughs.json.gz"


def write_playthroughs(folder: RunFolder, manifest: Manifest, games: list[Playthrough]) -> None:
    folder.write(FILE, packed(Playthroughs(run=_checksum(manifest), games=games).model_dump_json()))


def packed(text: str) -> bytes:
    return gzip.compress(text.encode(), 6, mtime=0)


def read_playthroughs(folder: RunFolder, manifest: Manifest) -> list[Playthrough]:
    """A report does without them, so a file that cannot be used is only named."""
    if not (path := folder.path / FILE).is_file():
        return []
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
        if content["format"] > PLAYTHROUGH_FORMAT:
            log.warning("%s was written by a newer balance; upgrade to watch its games", path)
            return []
        stored = Playthroughs.model_validate(content)
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
        log.warning("%s is damaged; the run's own command writes it again", path)
        return []
    return stored.games if stored.run == _checksum(manifest) else []


def _checksum(manifest: Manifest) -> int:
    """Only of what every later release will read the same way."""
    plan = manifest.series[GAMES]
    cases = [(case.values, case.strategies) for case in plan.cases]
    return zlib.crc32(json.dumps([manifest.game.name, plan.seed, cases], sort_keys=True).encode())
