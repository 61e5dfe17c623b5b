"""Reading a user's text files, however their editor saved them."""

import codecs
from contextlib import suppress
from itertools import islice
from pathlib import Path

from experiments.errors import BadInput
from simulator.errors import did_you_mean

MAX_FILE_BYTES = 20_000_000

_CLOSE_NAME = 0.75
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def read_bytes(path: Path) -> bytes:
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
    return data


def _neighbour(path: Path) -> str:
    """Names are compared without their ending, which would make any two look alike."""
    beside = (p for p in islice(path.parent.glob("*"), 1000) if p.suffix == path.suffix)
    close = [p.name for p in beside if did_you_mean(path.stem, [p.stem], _CLOSE_NAME)]
    return did_you_mean(path.name, close)


def read_text(path: Path) -> str:
    return decoded(str(path), read_bytes(path))


def decoded(file: str, data: bytes) -> str:
    for encoding in _encodings(data):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).lstrip("\ufeff").rstrip("\x1a\0")
            if "\0" not in text:
                return text
    raise BadInput(f"{file}: it is not text that can be read; save it as UTF-8")


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return (encoding,)
    even, odd = data[:200:2], data[1:200:2]
    if 2 * (even.count(0) + odd.count(0)) > len(even):  # UTF-16 without its mark
        return ("utf-16-le" if odd.count(0) > even.count(0) else "utf-16-be",)
    return "utf-8", "cp1252"
