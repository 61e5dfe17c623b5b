"""What was understood of a spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from experiments.cases import BadRules, checked_settings
from experiments.files.columns import ListKind, SheetOptions
from experiments.files.errors import BadInput, Mistakes, log
from experiments.files.lists import meanings_of, shipped_list
from experiments.files.sheets import (
    ReadList,
    file_and_sheet,
    headers_in,
    kinds_in,
    read_sheet,
    warn,
)
from experiments.files.text import read_text
from experiments.plugin.plugin import GameSource, Plugin, list_games
from experiments.plugin.trial_games import is_users, too_many_cards
from experiments.setup.experiment import Experiment
from simulator.settings import CARDS


def list_file(path: Path, game: str | None = None) -> dict[str, Any]:
    if game:
        plugin = GameSource.find(game, Path()).plugin
        if not plugin.lists:
            raise BadInput(f"{game} has no list that {path} could be; leave out --game")
        return _lists_in(path, dict.fromkeys(plugin.lists.values(), plugin))
    games = list_games()
    try:
        return _lists_in(path, {kind: GameSource(name).plugin for kind, name in games.items()})
    except BadInput:
        beside = dict(_games_beside(path))
        name = file_and_sheet(path)[0].name
        for file, text in beside.items():
            if re.search(rf"""["'/]{re.escape(name)}["'#]""", text):
                cure = f"to read it as a list of {file.name}, add --game {file}"
                raise BadInput(f"{path}: {cure}") from None
        nearest = min(headers_in(path, list(games)), key=lambda h: (-h.fit, len(h.misfits)))
        # One column that does not fit is more likely a slip, unless the game needs only a few.
        slips = 0 if getattr(nearest.kind.row, "needed_columns", ()) else 1
        if nearest.fit > 1 and len(nearest.misfits) <= slips:
            raise
        own = " or ".join(f"--game {file}" for file in beside) or "--game YOUR_GAME.py"
        raise BadInput(
            f"{path}: its columns fit no game that comes with balance; if it is your own game's, "
            f"add {own}, or add --game {games[nearest.kind]} to see what that game misses"
        ) from None


def _games_beside(path: Path) -> Iterator[tuple[Path, str]]:
    """Those with sheets. They are only read: a file that the user did not name must not be run."""
    for file in sorted(path.parent.glob("*.py")):
        with suppress(BadInput):
            if re.search(r"\bRows\[.*\bsheet\(", text := read_text(file)):
                yield file, text


def _kinds(path: Path, kinds: list[ListKind]) -> list[ListKind]:
    """Lists may have the same columns, so those that a game reads from this file come first."""
    file, tab = file_and_sheet(path.resolve())
    homes = {kind: file_and_sheet(kind.shipped.resolve()) for kind in kinds}
    named = [kind for kind, home in homes.items() if home[0] == file and tab in (None, home[1])]
    return named or (kinds if len(kinds) == 1 else kinds_in(path, kinds))


def _lists_in(path: Path, games: Mapping[ListKind, Plugin]) -> dict[str, Any]:
    sheets, mistakes = {}, Mistakes()
    for kind in _kinds(path, list(games)):
        with mistakes.gathered():
            is_own = path.resolve() == file_and_sheet(kind.shipped.resolve())[0]
            tab = file_and_sheet(kind.shipped)[1] if is_own else None
            sheets[kind] = read_sheet(path, kind, SheetOptions(sheet=tab))
    read = [part.name for sheet in sheets.values() for part in sheet.parts]
    for kind, sheet in sheets.items():
        warn(path, kind, sheet, read)
        with mistakes.gathered():
            _check_whole_list(path, sheet, kind, games[kind])
    mistakes.raise_any()
    return {"kind": "list", "lists": {k.name: _described(sheet, k) for k, sheet in sheets.items()}}


def _check_whole_list(path: Path, sheet: ReadList, kind: ListKind, plugin: Plugin) -> None:
    """A clash with a rule's default is only a warning, since an experiment can set that rule."""
    lists = {name: shipped_list(each) for name, each in plugin.lists.items() if each is not kind}
    try:
        settings = checked_settings(plugin.game, lists | {kind.name: sheet.rows})
    except BadRules as error:
        if own := [text for text in error.mistakes if text.startswith(f"{kind.name}: ")]:
            raise BadInput(*(f"{path}{text.removeprefix(kind.name)}" for text in own)) from None
        for text in error.mistakes:
            log.warning("%s does not fit the default %s", path, text)
        return
    is_users_cards = kind.name == CARDS and is_users(plugin.game)
    if is_users_cards and (problem := too_many_cards(plugin.game, settings)):
        raise BadInput(f"{path}: {problem}")


def _described(sheet: ReadList, kind: ListKind) -> dict[str, Any]:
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
    meanings = map(kind.meaning, sheet.rows) if kind.meaning else meanings_of(sheet.rows)
    for meaning, values in zip(meanings, rows, strict=True):
        if meaning:
            values["meaning"] = meaning
    return first | {"joined": joined, "rows": rows}


def lists_of(experiment: Experiment) -> dict[str, Any]:
    lists = {}
    for name, kind in experiment.roster.plugin.lists.items():
        options = experiment.file.sheets.get(name, SheetOptions())
        paths = {point.rules[name].label: point.rules[name].path for point in experiment.points}
        for label in filter(paths.get, paths):
            sheet = read_sheet(paths[label], kind, options)
            lists[name if len(paths) == 1 else f"{name} ({label})"] = _described(sheet, kind)
    return lists
