"""The columns of a playtest log, which has a row a game or a row a player (`docs/playtests.md`)."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from experiments.files.columns import (
    DASHES,
    Column,
    ListKind,
    SheetOptions,
    one_line,
    plain,
    quoted,
    whole_number,
    yes_or_no,
)
from experiments.files.errors import BadInput, shown
from experiments.files.sheets import ReadList, headers_in, read_sheet, warn
from reports.comparison.placing import (
    PLAYERS,
)
from reports.manifest import Reported
from simulator.errors import guess_or_choices
from simulator.settings import Settings

# A run's own tables count seats from 0, and people count from 1. A group with a column for each of
# its people may have more of them than a table has seats.
SCORES = [f"score_{seat}" for seat in (*range(1, 13), 0)]
BETWEEN_NAMES = re.compile(r"[,;&+/]| and | vs\.? ")

_MOST_ROWS = 10_000
_NEARLY = 0.85  # "scor 3" is nearly "score 3", and "score gap" is not
_NOT_RECORDED = (*DASHES, "?", "n/a", "na", "nan")
_MINUTES = re.compile(
    r"(?i)(?:~|about)? ?(\d{1,4}(?:[.,]\d+)?(?:e\+?0?\d)?) ?(?:m|mins?\.?|minutes?)?"
)
WINS = ("w", "win", "won", "victory", "success")
LOSSES = ("l", "loss", "lose", "lost", "defeat", "fail", "failure")
_LAYOUTS = (
    "if each person has a column of scores, name them: --column score_1=Ann --column score_2=Bob; "
    "if each has a row, the sheet needs the columns game and score, or --column game=date"
)


class _Row(Settings):
    """Its columns depend on the run."""

    model_config = ConfigDict(extra="allow")


class _Kind(ListKind):
    """No experiment file goes with the sheet, so its cures are options of the command."""

    def is_nearly(self, header: str, column: Column) -> bool:
        """A log has many columns of its own, such as "turn order", that share a word with ours."""
        word = plain(re.sub(r"\(.*\)", "", header))
        if re.fullmatch(r"scores?|player\d*", word):
            return False
        return bool(difflib.get_close_matches(word, column.headers, 1, _NEARLY))

    def mapping(self, column: Column, header: str) -> str:
        return f"with --column {column.name}={quoted(header)}"

    def choosing(self, sheets: Iterable[str]) -> str:
        return "by copying their rows into one sheet"

    def option(self, line: str) -> str:
        return ""


def _or_blank(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda cell: None if cell.casefold() in _NOT_RECORDED else read(cell)


def _count(cell: str) -> int | None:
    """A formula gives 0 where there is nothing to count."""
    if (count := whole_number(cell)) < 0:
        raise ValueError(f"must be at least 1, not {shown(cell)}")
    return count or None


def _players(cell: str) -> int | None:
    """`3`, `3p` or their names."""
    names = BETWEEN_NAMES.split(cell)
    if len(names) > 1 and all(name.strip()[:1].isalpha() for name in names):
        return len(names)
    return _count(re.sub(r"(?i)(?<=\d) ?(p|players?)$", "", cell))


def _word(cell: str) -> str:
    """A game or a seat may be written 1 in one row and 1.0 in the next."""
    with suppress(ValueError):
        return str(whole_number(cell))
    return one_line(cell)


def _minutes(cell: str) -> float | None:
    if not (found := _MINUTES.fullmatch(cell)):
        raise ValueError(f"{shown(cell)} is not a number of minutes, such as 75")
    return float(found[1].replace(",", ".")) or None


def has_won(cell: str) -> bool:
    if plain(cell) in WINS + LOSSES:
        return plain(cell) in WINS
    with suppress(ValueError):
        return yes_or_no(cell)
    raise ValueError(f"{shown(cell)} does not say whether they won; write yes or no")


def _column(name: str, read: Callable[[str], Any], *also: str, needed: bool = False) -> Column:
    return Column(name, _or_blank(read), also, optional=not needed)


def _label(name: str, *also: str, needed: bool = False) -> Column:
    return Column(name, _or_blank(_word), also, optional=not needed, is_label=True)


def _players_column(needed: bool = False) -> Column:
    also = ("player count", "number of players", "no of players", "num players")
    return _column(PLAYERS, _players, *also, needed=needed)


def _score_columns(needed: bool = False) -> list[Column]:
    forms = ("p{} score", "score p{}", "player {} score", "score player {}", "points {}")
    return [
        _column(
            name,
            whole_number,
            *(form.format(name.removeprefix("score_")) for form in forms),
            needed=needed and name == SCORES[0],
        )
        for name in SCORES
    ]


def _game_columns(game: Reported) -> list[Column]:
    """Those that say the same for every player."""
    length = game.length
    timed = (f"{a} {b}" for a in ("time", "duration", "length") for b in ("min", "mins", "minutes"))
    columns = [
        _column(length, _count, length.removesuffix("s"), f"{length} played"),
        _column("minutes", _minutes, "mins", "min", *timed),
    ]
    if game.outcome.cooperative:
        columns.append(_column("won", has_won, "win", "result", "outcome", "victory", "win loss"))
    elif game.outcome.is_contest:
        columns.append(_label("winner", "won", "win", "won by", "who won", "winning team"))
        columns.append(_label("first_player", "start player", "starting player", "went first"))
    return columns


def _layouts(path: Path, game: Reported, rules: Sequence[str]) -> list[ListKind]:
    """A row a game with its count of players, the same without it, and a row a player."""
    ids = (f"{a} {b}" for a in ("game", "play", "match") for b in ("id", "no", "number"))
    starts = [
        [_players_column(needed=True), *_score_columns()],
        [*_score_columns(needed=True), _players_column()],
        [
            _label("game", "play", "match", "playtest", *ids, needed=True),
            _column("score", whole_number, "points", "vp", "final score", needed=True),
            _label("player", "name", "player name"),
            _label("seat", "turn order", "start position"),
            _players_column(),
        ],
    ]
    kinds: list[ListKind] = []
    for start in starts:
        columns = [*start, *_game_columns(game)]
        taken = {header for column in columns for header in column.headers}
        columns += [_column(name, one_line) for name in rules if plain(name) not in taken]
        kinds.append(_Kind("playtests", _Row, columns, path, _MOST_ROWS, named=False))
    return kinds


def read_log(
    path: Path, game: Reported, rules: Sequence[str], headers: Mapping[str, str]
) -> ReadList:
    """A column may give each of the `rules`. `headers` are the sheet's own for our columns."""
    # A list has a rule for each of its cells, too many to look for one by one.
    found = headers_in(path, _layouts(path, game, []), headers)
    present = {plain(cell) for header in found for cell in header.cells.values()}
    rules = [name for name in rules if "." not in name or plain(name) in present or name in headers]
    counted, scored, by_player = layouts = _layouts(path, game, rules)
    fitting = [each.kind for each in headers_in(path, layouts, headers) if each.is_complete]
    if headers.keys() & {"game", "score"} or (by_player in fitting and scored not in fitting):
        kind = by_player
    elif counted in fitting or PLAYERS in headers:
        kind = counted
    else:
        kind = scored if scored in fitting or headers.keys() & SCORES else counted
    names = [column.name for column in kind.columns]
    if unknown := [name for name in headers if name not in names]:
        hint = guess_or_choices(unknown[0], names)
        raise BadInput(f"--column {unknown[0]}: that is not one of our columns{hint}")
    try:
        sheet = read_sheet(path, kind, SheetOptions(columns=dict(headers)))
    except BadInput as error:
        if fitting or headers:
            raise
        raise BadInput(*error.mistakes, f"{path}: {_LAYOUTS}") from None
    warn(path, kind, sheet)
    return sheet
