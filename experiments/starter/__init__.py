"""The starter folder that `balance init` writes."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.plugin.plugin import GameSource, game_names

_HERE = Path(__file__).parent


def starter_files(game: str) -> dict[str, Path]:
    """By the names that they get: an experiment, and then the files that go with it."""
    name = game.replace("-", "_")
    if game in game_names():
        sheets = (kind.shipped for kind in GameSource(game).plugin.lists.values())
        files = {"experiment.toml": _HERE / f"{name}.toml"} | {each.name: each for each in sheets}
        bots = _HERE / f"{name}_bots.py"
        return files | ({"my_bots.py": bots} if bots.exists() else {})
    examples = Path(str(distribution("balance-sim").locate_file("balance_examples")))
    return {
        each.name: each for each in (examples / f"{name}.toml", *sorted(examples.glob(f"{name}*")))
    }


def write_starter(files: dict[str, Path], folder: Path) -> Iterator[str]:
    """Writes the files that the folder lacks, and says what became of each."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, source in files.items():
            yield _copy(source, folder / name)
    except OSError as error:
        raise BadInput(f"{folder}: it cannot be written as a folder ({error.strerror})") from None


def _copy(source: Path, target: Path) -> str:
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        return f"Kept  {target}, which was already there"
    return f"Wrote {target}"
