"""Trained weights, and unfinished trainings, kept between commands. They can all be made again."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from pydantic import BaseModel, ValidationError

from experiments.training.situations import Practice
from simulator.jit.hashes import cache_folder
from strategies.learned.stored import stated_rules

_KEEP_SECONDS = 90 * 24 * 3600
_MOST_ENTRIES = 200
_MOST_FEATURED = 8
_ROW = "row "
_FEW_ROWS = 3


class Entry(BaseModel):
    """What some weights were trained for."""

    game: str
    signature: str
    """Of a user's code for the game."""
    seed: int
    line: int = 1
    effort: float
    warm_start: bool
    covers: list[str]
    """The key of each thing that was practised."""
    features: list[str]
    """A short hash of each rule value and list row at the first few points."""

    @property
    def key(self) -> str:
        return digest(self.model_dump())

    def serves(self, wanted: "Entry") -> bool:
        enough = self.effort >= wanted.effort and set(self.covers) >= set(wanted.covers)
        return enough and self.signature == wanted.signature

    def nearly_serves(self, wanted: "Entry") -> bool:
        """Only a few rows of a list are new to it, and no rule or kind of question."""
        new = set(wanted.features) - set(self.features)
        forks = [{key.partition(" ")[2] for key in each.covers} for each in (wanted, self)]
        is_edit = 0 < len(new) <= _FEW_ROWS and all(each.startswith(_ROW) for each in new)
        is_as_wide = forks[0] <= forks[1] and len(wanted.covers) <= len(self.covers)
        is_as_long = self.effort >= wanted.effort and self.signature == wanted.signature
        return is_edit and is_as_wide and is_as_long

    def nearness(self, wanted: "Entry") -> tuple[bool, float, bool, float, str]:
        """A brief training for the very same rules is a worse start than a full one for nearly."""
        differences = len(set(self.features) ^ set(wanted.features))
        is_same_code = self.signature == wanted.signature
        return self.nearly_serves(wanted), -differences, is_same_code, self.effort, self.key


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def features_of(group: Sequence[Practice]) -> list[str]:
    found = set()
    for name, value in (
        item for each in group[:_MOST_FEATURED] for item in stated_rules(each.settings).items()
    ):
        is_list = isinstance(value, list) and all(isinstance(row, dict) for row in value)
        found |= {
            _ROW * is_list + digest([name, row])[:8] for row in (value if is_list else [value])
        }
    return sorted(found)


def entries(wanted: Entry) -> Iterator[Entry]:
    """Seeds and lines share nothing, so that two of them are two opinions."""
    for path in sorted(_folder().glob("*.entry")):
        with suppress(OSError, ValidationError):
            entry = Entry.model_validate_json(path.read_bytes())
            if (entry.game, entry.seed, entry.line) == (wanted.game, wanted.seed, wanted.line):
                yield entry


def read(key: str, suffix: str) -> bytes | None:
    """None if it is missing or damaged."""
    try:
        data = (path := _folder() / f"{key}.{suffix}").read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()
    return data[32:] if hashlib.sha256(data[32:]).digest() == data[:32] else None


def write(key: str, suffix: str, data: bytes) -> None:
    _write(f"{key}.{suffix}", hashlib.sha256(data).digest() + data)


def remove(key: str, suffix: str) -> None:
    with suppress(OSError):
        (_folder() / f"{key}.{suffix}").unlink()


def weights_of(entry: Entry) -> dict[str, Any] | None:
    data = read(entry.key, "weights")
    return json.loads(data) if data else None


def keep(entry: Entry, weights: Mapping[str, Any]) -> None:
    write(entry.key, "weights", json.dumps(weights).encode())
    _write(f"{entry.key}.entry", entry.model_dump_json().encode())
    with suppress(OSError):
        _clear_out([*_folder().glob("*.weights"), *_folder().glob("*.unfinished")])


def _folder() -> Path:
    return cache_folder() / "learned"


def _write(name: str, data: bytes) -> None:
    """Where nothing can be written, the training is simply done again next time."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=_folder(), suffix=".unfinished", delete=False) as file:
            file.write(data)
        Path(file.name).replace(_folder() / name)


def _clear_out(paths: Sequence[Path]) -> None:
    for place, path in enumerate(sorted(paths, key=lambda path: -path.stat().st_mtime)):
        if place >= _MOST_ENTRIES or path.stat().st_mtime < time.time() - _KEEP_SECONDS:
            path.with_suffix(".entry").unlink(missing_ok=True)
            path.unlink()
