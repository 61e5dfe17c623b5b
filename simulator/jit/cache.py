"""The disk cache, of compiled kernels and of trainings.

A name covers all that its content depends on, so the cache saves time and changes no result. Where
nothing can be read or written, the work is simply done again.
"""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs

_DAY = 24 * 3600


def cache_folder() -> Path:
    return Path(os.environ.get("BALANCE_CACHE_DIR") or platformdirs.user_cache_dir("balance-sim"))


@dataclass(frozen=True)
class Cache:
    subfolder: str
    suffix: str
    """Only files that end in it are ever cleared out, as the folder may be a user's own."""
    days: int
    most_files: int

    def read(self, name: str) -> bytes | None:
        """None if it is missing or damaged."""
        try:
            data = (path := self._path(name)).read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            path.touch()
        return data[32:] if hashlib.sha256(data[32:]).digest() == data[:32] else None

    def write(self, name: str, data: bytes) -> None:
        path = self._path(name)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=path.parent, suffix=self.suffix, delete=False) as file:
                file.write(hashlib.sha256(data).digest() + data)
            Path(file.name).replace(path)
            self._clear_out(path.parent)

    def remove(self, name: str) -> None:
        with suppress(OSError):
            self._path(name).unlink()

    def _path(self, name: str) -> Path:
        return cache_folder() / self.subfolder / (name + self.suffix)

    def _clear_out(self, folder: Path) -> None:
        ages = {path: time.time() - path.stat().st_mtime for path in folder.glob(f"*{self.suffix}")}
        for place, path in enumerate(sorted(ages, key=ages.__getitem__)):
            if place >= self.most_files or ages[path] > self.days * _DAY:
                path.unlink()


KERNELS = Cache("", ".kernel", days=30, most_files=10_000)
TRAININGS = Cache("learned", ".training", days=90, most_files=2000)
