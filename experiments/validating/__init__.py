"""`balance validate`: what a file is, and what was understood of it, as plain data."""

import logging
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput, log
from experiments.plugin.plugin import game_names
from experiments.plugin.userfiles import file_and_function
from experiments.setup.study import study_names
from experiments.validating import code_files, data_files, list_files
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
    heard = _Warnings()
    log.addHandler(heard)
    try:
        return _understood(name, game) | {"warnings": heard.texts}
    finally:
        log.removeHandler(heard)


def _understood(name: str, game: str | None) -> dict[str, Any]:
    suffix = Path(name).suffix.lower()
    if named := file_and_function(name):
        return code_files.strategy_file(named[0], [named[1]], game)
    if suffix == ".py" and not code_files.defines_a_game(name):
        return code_files.strategy_file(name, [], game)
    if suffix == ".json":
        return code_files.weights_file(name, game)
    is_game = suffix == ".py" or name in game_names()
    if not (is_game or suffix == ".toml" or name in study_names()):
        return list_files.list_file(Path(name), game)
    if game:
        raise BadInput(f"--game is for strategies, weights and lists, not {name}; leave it out")
    return code_files.game_file(name) if is_game else data_files.experiment_file(name)
