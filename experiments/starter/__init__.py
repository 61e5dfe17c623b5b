"""The starter folder that `balance init` writes."""

import tomllib
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.plugin.plugin import GameSource

_HERE = Path(__file__).parent


def starter_files(game: str) -> list[Path]:
    """An experiment, and then the files that go with it."""
    experiment = _HERE / "experiment.toml"
    if game == tomllib.loads(experiment.read_text("utf-8"))["game"]:
        lists = GameSource(game).plugin.lists
        return [experiment, *(kind.shipped for kind in lists.values()), _HERE / "my_bots.py"]
    examples = Path(str(distribution("balance-sim").locate_file("balance_examples")))
    name = game.replace("-", "_")
    return list(dict.fromkeys([examples / f"{name}.toml", *sorted(examples.glob(f"{name}*"))]))


def write_starter(files: list[Path], folder: Path) -> Iterator[str]:
    """Writes the files that the folder lacks, and says what became of each."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in files:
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
