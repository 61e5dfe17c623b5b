"""Reading a user's text files, however their editor saved them."""

import codecs
from pathlib import Path

from experiments.errors import BadInput
from simulator.errors import did_you_mean

MAX_FILE_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob(f"*{path.suffix}")][:1000]
        raise BadInput(f"{path}: there is no such file{did_you_mean(path.name, beside)}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"{path}: it cannot be read as a file ({reason})") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path}: it is over the file size limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def read_text(path: Path) -> str:
    data = read_bytes(path)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadInput(f"{path}: it is not text that can be read; save it as UTF-8")
