"""The starter folder that `balance init` writes."""

from collections.abc import Iterator
from pathlib import Path

from experiments.files.errors import BadInput

_HERE = Path(__file__).parent
_FILES = (
    _HERE / "experiment.toml",
    _HERE.parent / "magic_city" / "cards.csv",
    _HERE.parent / "magic_city" / "challenges.csv",
    _HERE / "my_bots.py",
)


def write_starter(folder: Path) -> Iterator[str]:
    """Writes the files that the folder lacks, and says what became of each."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in _FILES:
            yield _copy(source, folder / source.name)
    except OSError as error:
        raise BadInput(f"{folder}: it cannot be written as a folder ({error.strerror})") from None


def _copy(source: Path, target: Path) -> str:
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        return f"Kept  {target}, which was already there"
    return f"Wrote {target}"
