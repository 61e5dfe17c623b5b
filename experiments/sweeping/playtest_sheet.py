"""A sheet of games that people played: a row a game (`docs/playtests.md`)."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from experiments.files.errors import BadInput, Mistakes, shown
from experiments.files.sheets import (
    Column,
    ListKind,
    SheetOptions,
    kinds_in,
    one_line,
    read_sheet,
    warn,
    whole_number,
)
from experiments.files.sheets.cells import DASHES
from experiments.files.sheets.kinds import quoted
from reports.comparison.playtests.matching import PLAYERS, Setting
from reports.comparison.playtests.placing import Playtest
from simulator.errors import guess_or_choices
from simulator.settings import Settings

_MOST_GAMES = 2000
_NOT_RECORDED = (*DASHES, "?", "n/a", "na", "nan")
# A run's own tables count seats from 0, and people count from 1.
_SCORES = [f"score_{seat}" for seat in (1, 2, 3, 4, 5, 6, 0)]
_MINUTES = re.compile(
    r"(?i)(?:~|about)? ?(\d{1,4}(?:[.,]\d+)?(?:e\+?0?\d)?) ?(?:m|mins?\.?|minutes?)?"
)


class _Row(Settings):
    """Its columns depend on the run."""

    model_config = ConfigDict(extra="allow")


class _Kind(ListKind):
    """No experiment file goes with the sheet, so its cures are options of the command."""

    def mapping(self, column: Column, header: str) -> str:
        return f"with --column {column.name}={quoted(header)}"

    def choosing(self, sheets: Iterable[str]) -> str:
        return "by copying their rows into one sheet"

    def option(self, line: str) -> str:
        return "(this sheet takes no such option)"


@dataclass(frozen=True)
class PlaytestSheet:
    games: Sequence[Playtest]
    settings: Sequence[Setting]
    """For each game, its player count and what its row says of the rules."""
    ignored: Sequence[str]
    """The headers of the columns that were not read."""


def _or_blank(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda cell: None if cell.casefold() in _NOT_RECORDED else read(cell)


def _count(cell: str) -> int:
    if (count := whole_number(cell)) < 1:
        raise ValueError(f"must be at least 1, not {shown(cell)}")
    return count


def _score(cell: str) -> int:
    return whole_number(cell.replace("−", "-"))


def _minutes(cell: str) -> float:
    found = _MINUTES.fullmatch(cell)
    if not found or not (minutes := float(found[1].replace(",", "."))):
        raise ValueError(f"{shown(cell)} is not a number of minutes, such as 75")
    return minutes


def _columns(length: str, rules: Sequence[str], counts_players: bool) -> list[Column]:
    """The first must be there."""
    players = Column(
        PLAYERS,
        _count,
        ("player count", "number of players", "no of players", "num players"),
        optional=not counts_players,
        if_blank="write how many played" * counts_players,
    )
    scores = [
        Column(
            name,
            _or_blank(_score),
            [each.format(name[-1]) for each in ("p{} score", "score p{}", "player {} score")],
            optional=counts_players or name != _SCORES[0],
        )
        for name in _SCORES
    ]
    minutes = (
        "mins",
        "min",
        *(f"{a} {b}" for a in ("time", "duration") for b in ("min", "minutes")),
    )
    return [
        *([players, *scores] if counts_players else [*scores, players]),
        Column(length, _or_blank(_count), [length.removesuffix("s")], optional=True),
        Column("minutes", _or_blank(_minutes), minutes, optional=True),
        *(Column(name, one_line, optional=True) for name in rules),
    ]


def _kind(path: Path, length: str, rules: Sequence[str], headers: Mapping[str, str]) -> ListKind:
    """In a sheet with no column of players, the scores tell how many there were."""
    usual, by_scores = (
        _Kind("playtests", _Row, _columns(length, rules, each), path, _MOST_GAMES, named=False)
        for each in (True, False)
    )
    with suppress(BadInput):  # reading it will say what is wrong
        if PLAYERS not in headers and kinds_in(path, [usual, by_scores]) == [by_scores]:
            return by_scores
    return usual


def read_playtests(
    path: Path, length: str, rules: Sequence[str], headers: Mapping[str, str]
) -> PlaytestSheet:
    """A column may give each of the `rules`. `headers` are the sheet's own for our columns."""
    kind = _kind(path, length, rules, headers)
    names = [column.name for column in kind.columns]
    if unknown := [name for name in headers if name not in names]:
        hint = guess_or_choices(unknown[0], names)
        raise BadInput(f"--column {unknown[0]}: that is not one of our columns{hint}")
    sheet = read_sheet(path, kind, SheetOptions(columns=dict(headers)))
    warn(path, kind, sheet)
    games, settings, mistakes = [], [], Mistakes()
    for row, origin in zip(sheet.rows, sheet.origins, strict=True):
        cells = row.model_dump()
        count = cells.get(PLAYERS) or len(list(_filled(cells)))
        with mistakes.gathered(origin.grid.place(origin.number)):
            scores = _scores(cells, count)
            games.append(
                Playtest(origin.number, count, cells.get(length), scores, cells.get("minutes"))
            )
            settings.append({PLAYERS: str(count)} | {r: cells[r] for r in rules if r in cells})
    mistakes.raise_any()
    return PlaytestSheet(games, settings, sheet.parts[0].ignored)


def _scores(cells: Mapping[str, Any], players: int) -> list[int]:
    scores = list(_filled(cells))
    if not players:
        raise BadInput("it has no scores; add them, or a column 'players' to say how many played")
    while len(scores) > players and scores[-1] == 0:  # an empty seat
        scores.pop()
    if scores and len(scores) != players:
        raise BadInput(
            f"it has {players} players and the scores {', '.join(map(str, scores))}; give a score "
            "for each player (under score_1, score_2, ...), or leave them all blank"
        )
    return scores


def _filled(cells: Mapping[str, Any]) -> Iterator[int]:
    return (cells[name] for name in sorted(_SCORES) if cells.get(name) is not None)
