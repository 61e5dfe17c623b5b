"""`balance validate`: what a file is, and what was understood of it, as plain data."""

import logging
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput
from experiments.plugin.plugin import game_names
from experiments.setup.study import study_names
from experiments.validating import code, material
from experiments.validating.wording import as_text

__all__ = ["as_text", "validate"]


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.texts: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.texts.append(record.getMessage())


def validate(name: str, game: str | None = None) -> dict[str, Any]:
    """Raises BadInput with every mistake, or BalanceError if a strategy fails in play."""
    log, heard = logging.getLogger("balance"), _Warnings()
    log.addHandler(heard)
    try:
        return _understood(name, game) | {"warnings": heard.texts}
    finally:
        log.removeHandler(heard)


def _understood(name: str, game: str | None) -> dict[str, Any]:
    file, _, function = name.rpartition(":")
    suffix = Path(name).suffix.lower()
    if file.lower().endswith(".py"):
        return code.strategy_file(file, [function], game)
    if suffix == ".py" and not code.defines_a_game(name):
        return code.strategy_file(name, [], game)
    if suffix == ".json":
        return code.weights_file(name, game)
    if game:
        raise BadInput(f"--game is for strategies and weights, and {name} is neither; leave it out")
    if suffix == ".py" or name in game_names():
        return code.game_file(name)
    if suffix == ".toml" or name in study_names():
        return material.experiment_file(name)
    return material.list_file(Path(name))
