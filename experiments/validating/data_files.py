"""What was understood of an experiment or a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput, Mistakes, log
from experiments.files.sheets import (
    ListKind,
    Sheet,
    SheetOptions,
    kinds_in,
    read_sheet,
    warn,
)
from experiments.plugin.cases import BadRules, Listed, checked_settings, column_value
from experiments.plugin.lists import shipped_list
from experiments.plugin.plugin import GameSource, Plugin, list_games
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.setup.tune_table import order_of
from experiments.validating.code_files import play_a_few

_LINEUPS_TRIED = 10


def list_file(path: Path) -> dict[str, Any]:
    games = list_games()
    sheets, mistakes = {}, Mistakes()
    for kind in kinds_in(path, list(games)):
        with mistakes.gathered():
            sheets[kind] = read_sheet(path, kind, SheetOptions())
    read = [part.name for sheet in sheets.values() for part in sheet.parts]
    for kind, sheet in sheets.items():
        warn(path, kind, sheet, read)
        with mistakes.gathered():
            _check_whole_list(path, sheet, kind, GameSource(games[kind]).plugin)
    mistakes.raise_any()
    return {"kind": "list", "lists": {k.name: _described(sheet, k) for k, sheet in sheets.items()}}


def _check_whole_list(path: Path, sheet: Sheet, kind: ListKind, plugin: Plugin) -> None:
    """A clash with a rule's default is only a warning, since an experiment can set that rule."""
    lists = {name: shipped_list(each) for name, each in plugin.lists.items()}
    try:
        checked_settings(plugin.game, lists | {kind.name: sheet.rows})
    except BadRules as error:
        if own := [text for text in error.mistakes if text.startswith(f"{kind.name}: ")]:
            raise BadInput(*(f"{path}{text.removeprefix(kind.name)}" for text in own)) from None
        for text in error.mistakes:
            log.warning("%s does not fit the default %s", path, text)


def _described(sheet: Sheet, kind: ListKind) -> dict[str, Any]:
    first, *joined = (
        {
            "sheet": part.name,
            "header_row": part.header_row,
            "columns": dict(part.used),
            "ignored_columns": list(part.ignored),
        }
        for part in sheet.parts
    )
    rows = [row.model_dump() for row in sheet.rows]
    for row, values in zip(sheet.rows, rows, strict=True):
        if meaning := kind.meaning and kind.meaning(row):
            values["meaning"] = meaning
    return first | {"joined": joined, "rows": rows}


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
        "game": experiment.cast.game.name,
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
        "lists": dict(_own_lists(experiment)),
    }


def _check_order(experiment: Experiment) -> None:
    order = order_of(experiment)
    order.start()
    for breach in order.breaches():
        log.warning("The current design breaks the order, which `tune` will mend: %s", breach)


def _plain(value: Any) -> Any:
    return column_value(value) if isinstance(value, Listed) else value


def _try_own_strategies(experiment: Experiment) -> None:
    cast = experiment.cast
    by_lineup = {point.strategies: point for point in experiment.points}
    own = [p for labels, p in by_lineup.items() if any(cast.source_of(n).file for n in labels)]
    if own:
        play_a_few(cast, own[:_LINEUPS_TRIED])


def _own_lists(experiment: Experiment) -> Mapping[str, Any]:
    lists = {}
    for name, kind in experiment.cast.plugin.lists.items():
        options = experiment.file.sheets.get(name, SheetOptions())
        labels = dict.fromkeys(point.rules[name].label for point in experiment.points)
        for label in (label for label in labels if label not in kind.own_lists):
            sheet = read_sheet(experiment.source.folder / label, kind, options)
            lists[name if len(labels) == 1 else f"{name} ({label})"] = _described(sheet, kind)
    return lists
