"""Trainings kept between commands, finished or not. A key covers all that the weights depend on,
so the cache saves time and changes no result."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from simulator.jit.hashes import cache_folder

_KEEP_SECONDS = 90 * 24 * 3600
_MOST_FILES = 200


def read(name: str) -> bytes | None:
    """None if it is missing or damaged."""
    try:
        data = (path := _folder() / name).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()
    return data[32:] if hashlib.sha256(data[32:]).digest() == data[:32] else None


def write(name: str, data: bytes) -> None:
    """Where nothing can be written, the training is simply done again next time."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=_folder(), delete=False) as file:
            file.write(hashlib.sha256(data).digest() + data)
        Path(file.name).replace(_folder() / name)
        _clear_out()


def remove(name: str) -> None:
    with suppress(OSError):
        (_folder() / name).unlink()


def _folder() -> Path:
    return cache_folder() / "learned"


def _clear_out() -> None:
    newest_first = sorted(_folder().iterdir(), key=lambda path: -path.stat().st_mtime)
    for place, path in enumerate(newest_first):
        if place >= _MOST_FILES or path.stat().st_mtime < time.time() - _KEEP_SECONDS:
            path.unlink()
