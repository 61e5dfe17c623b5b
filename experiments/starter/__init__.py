"""The starter folder that `balance init` writes."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.plugin.plugin import GameSource

_HERE = Path(__file__).parent


def write_starter(folder: Path) -> Iterator[str]:
    """Writes the files that the folder lacks, and says what became of each."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in _files():
            yield _copy(source, folder / source.name)
    except OSError as error:
        raise BadInput(f"{folder}: it cannot be written as a folder ({error.strerror})") from None


def _files() -> list[Path]:
    """The experiment, the shipped lists of the game that it names, and a strategy."""
    experiment = _HERE / "experiment.toml"
    lists = GameSource(tomllib.loads(experiment.read_text("utf-8"))["game"]).plugin.lists
    return [experiment, *(kind.shipped for kind in lists.values()), _HERE / "my_bots.py"]


def _copy(source: Path, target: Path) -> str:
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        return f"Kept  {target}, which was already there"
    return f"Wrote {target}"
