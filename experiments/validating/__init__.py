"""`balance validate`: what a file is, and what was understood of it, as plain data."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from experiments.cases import column_value
from experiments.files.code import file_and_function
from experiments.files.errors import BadInput, log
from experiments.files.lists import Listed
from experiments.plugin.plugin import game_names
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study, study_names
from experiments.setup.tune_table import order_of
from experiments.validating import code_files, list_files
from experiments.validating.code_files import play_a_few
from experiments.validating.list_files import lists_of
from simulator.cards.meaning import NO_EFFECT

# What was understood of an experiment.


_LINEUPS_TRIED = 10


def experiment_file(name: str) -> dict[str, Any]:
    parts = [_experiment(part) for part in load_study(name, Changes()).parts]
    return parts[0] if len(parts) == 1 else {"kind": "study", "parts": parts}


def _experiment(experiment: Experiment) -> dict[str, Any]:
    file, points = experiment.file, experiment.points
    _try_own_strategies(experiment)
    if file.tune:
        _check_order(experiment)
    return {
        "kind": "experiment",
        "game": experiment.roster.game.name,
        "games": file.games,
        "seed": file.seed,
        "points": len(points),
        "strategies": list(experiment.base.strategies),
        "rules": {name: _plain(value) for name, value in experiment.base.rules.items()},
        "vary": {
            key: list(dict.fromkeys(p.values[key] for p in points)) for key in points[0].values
        },
        "questions": dict(experiment.questions),
        **{key: getattr(file, key) for key in ("weights", "targets", "precision", "tune")},
        "lists": lists_of(experiment),
    }


def _check_order(experiment: Experiment) -> None:
    order = order_of(experiment)
    order.start()
    for breach in order.breaches():
        log.warning("The current design breaks the order, which `tune` will mend: %s", breach)


def _plain(value: Any) -> Any:
    return column_value(value) if isinstance(value, Listed) else value


def _try_own_strategies(experiment: Experiment) -> None:
    roster = experiment.roster
    by_lineup = {point.strategies: point for point in experiment.points}
    own = [p for labels, p in by_lineup.items() if any(roster.source_of(n).file for n in labels)]
    if own:
        play_a_few(roster, own[:_LINEUPS_TRIED])


# What `validate` understood, as text for a terminal.


_KINDS = {
    "experiment": "a sound experiment",
    "study": "a sound study",
    "list": "a sound list",
    "strategies": "a sound strategy file",
    "weights": "a sound weights file",
    "game": "a sound game",
}
_MOST_VALUES = 30
_WIDEST = 60  # a longer cell pushes the rest of its own row along


def as_text(file: str, understood: Mapping[str, Any]) -> str:
    warnings = len(understood["warnings"])
    verdict = f"{file} is {_KINDS[understood['kind']]}"
    verdict += f", with {warnings} warning{'s' if warnings > 1 else ''}." if warnings else "."
    return "\n".join([*_lines(understood), verdict])


def _lines(understood: Mapping[str, Any]) -> Iterator[str]:
    for name, sheet in understood.get("lists", {}).items():
        yield from _sheet(name, sheet)
    for part in understood.get("parts", ()):
        yield from (*_lines(part), "")
    for key, value in understood.items():
        if key == "targets":
            yield from _entry(key, {name: _range(*ends) for name, ends in value.items()})
        elif key not in ("kind", "lists", "parts", "warnings"):
            yield from _entry(key.replace("_", " "), value)


def _entry(key: str, value: Any, indent: str = "") -> Iterator[str]:
    if not isinstance(value, Mapping):
        yield f"{indent}{key}: {_value(value)}"
    elif value:
        yield f"{indent}{key}:"
        for name, inner in value.items():
            yield from _entry(name, inner, indent + "  ")


def _range(low: float | None, high: float | None) -> str:
    if low is None:
        return f"at most {high}"
    return f"at least {low}" if high is None else f"{low} to {high}"


def _value(value: Any) -> str:
    if isinstance(value, list):
        more = f", ... ({len(value):,} in all)" if len(value) > _MOST_VALUES else ""
        return " | ".join(map(_value, value[:_MOST_VALUES])) + more
    return str(value).lower() if isinstance(value, bool) else str(value)


def _sheet(name: str, sheet: Mapping[str, Any]) -> Iterator[str]:
    parts = [sheet, *sheet["joined"]]
    places = (
        f"row {part['header_row']}" + (f" of sheet {part['sheet']!r}" if part["sheet"] else "")
        for part in parts
    )
    count = len(sheet["rows"])
    things = name.removesuffix("s") if count == 1 else name
    yield f"{count} {things}, under the headers in {', '.join(places)}:"
    yield from _table(sheet["rows"])
    for part in parts:
        where = f" in {part['sheet']!r}" if sheet["joined"] else ""
        used = (
            ours if ours == theirs else f"{theirs!r} as {ours}"
            for ours, theirs in part["columns"].items()
        )
        yield f"Columns used{where}: {', '.join(used)}"
        yield f"Columns ignored{where}: {', '.join(map(repr, part['ignored_columns'])) or 'none'}"
    yield ""


def _table(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """What a row's text means goes on a line of its own, below it."""
    headers = [key for key in dict.fromkeys(k for row in rows for k in row) if key != "meaning"]
    values = ([row.get(key, "") for key in headers] for row in rows)
    lines = [
        headers,
        *([("x" if v else "") if isinstance(v, bool) else str(v) for v in vs] for vs in values),
    ]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*lines, strict=True)]
    for line, row in zip(lines, [{}, *rows], strict=True):
        yield ("  " + "  ".join(map(str.ljust, line, widths))).rstrip()
        if row.get("meaning", NO_EFFECT) != NO_EFFECT:
            yield f"      = {row['meaning']}"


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
    return code_files.game_file(name) if is_game else experiment_file(name)
