"""Reading a user's text files, however their editor saved them."""

import math
import zlib
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from experiments.files.errors import BadInput
from simulator.errors import did_you_mean

MAX_FILE_BYTES = 20_000_000
WESTERN = "cp1252"

_CLOSE_NAME = 0.75
_UNICODE = ("utf_8", "utf_16", "utf_32")

files_read: dict[Path, int | None] = {}
"""Each file that was asked for, with its checksum if it could be read. `--watch` watches these."""


def read_bytes(path: Path) -> bytes:
    files_read[path] = None
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file{_neighbour(path)}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"{path}: it cannot be read as a file ({reason})") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path}: it is over the file size limit of {MAX_FILE_BYTES // 10**6} MB")
    files_read[path] = zlib.crc32(data)
    return data


def _neighbour(path: Path) -> str:
    """Names are compared without their ending, which would make any two look alike."""
    beside = (p for p in islice(path.parent.glob("*"), 1000) if p.suffix == path.suffix)
    close = [p.name for p in beside if did_you_mean(path.stem, [p.stem], _CLOSE_NAME)]
    return did_you_mean(path.name, close)


def read_text(path: Path) -> str:
    return decoded(str(path), read_bytes(path))[0]


def decoded(file: str, data: bytes, encoding: str = WESTERN, cure: str = "") -> tuple[str, str]:
    """The text, and the encoding that it was read in: Unicode if it is that, or the one given."""
    # With next to no sample, the first encoding that decodes every byte wins. How much a file
    # looks like prose is a poor guide: "Hex™" in UTF-8 scores better as Windows-1252.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[encoding] if encoding.startswith("utf") else [*_UNICODE, encoding],
        preemptive_behaviour=False,
    ).best()
    # Some programs end a file with Ctrl-Z or pad it with zeros.
    if found is None or "\0" in (text := str(found).lstrip("\ufeff").rstrip("\x1a\0")):
        raise BadInput(
            f"{file}: it is not text in an encoding that is read; save it as UTF-8{cure}"
        )
    return text, found.encoding
