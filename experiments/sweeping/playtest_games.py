"""From the rows of a playtest log to its games: who played, their scores, and who won."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.files.columns import (
    plain,
)
from experiments.files.errors import BadInput, Mistakes, shown
from experiments.files.sheets import ReadList
from experiments.sweeping.playtest_log import BETWEEN_NAMES, LOSSES, SCORES, WINS, has_won, read_log
from reports.comparison.placing import (
    PLAYERS,
    Playtest,
    Setting,
    fixed_rules,
    varied_rules,
    zero_shares,
)
from reports.data import RunData
from reports.page.words import listed

Cells = Mapping[str, Any]  # a row's filled cells by column; None is "not recorded"

_RARE = 0.01  # a 0 that the simulation gives less often than this stands for a blank
_PLACE = re.compile(r"(p|player|seat)?\d(st|nd|rd|th)?|(first|second|third|start)(player)?")
_ORDINALS = {"first": "1", "start": "1", "second": "2", "third": "3"}
_TIES = ("tie", "tied", "draw", "drawn", "none", "nobody", "noone", "both", "all", "shared")
_NO_NAMES = (*_TIES, "unfinished", "abandoned", "yes", "no", "true", "false", *WINS, *LOSSES)


@dataclass(frozen=True)
class PlaytestSheet:
    games: Sequence[Playtest]
    settings: Sequence[Setting]
    """For each game, its player count and what the sheet says of its rules."""
    notices: Sequence[str]
    """What was assumed, or not read."""


def read_playtests(path: Path, run: RunData, headers: Mapping[str, str]) -> PlaytestSheet:
    """`headers` are the sheet's own for our columns."""
    rules = [*varied_rules(run), *fixed_rules(run)]
    sheet = read_log(path, run.manifest.game, rules, headers)
    reader, mistakes = _GameReader(run, sheet, rules), Mistakes()
    for number, rows in _rows_by_game(sheet).items():
        with mistakes.gathered(sheet.origins[0].grid.place(number)):
            reader.add(number, rows)
    mistakes.raise_any()
    return PlaytestSheet(reader.games, reader.settings, list(reader.notices()))


def _rows_by_game(sheet: ReadList) -> dict[int, list[Cells]]:
    """Under the number of each game's first row."""
    games: dict[int, list[Cells]] = {}
    first_rows: dict[object, int] = {}
    game: object = None
    for row, origin in zip(sheet.rows, sheet.origins, strict=True):
        cells = row.model_dump()
        said = [cells[name] for name in cells.keys() - {"game", "seat"}]
        if all(each is None for each in said):
            continue
        if "game" not in sheet.parts[0].used:
            game = origin.number
        elif not (game := cells.get("game", game)):  # often written beside the first player alone
            raise BadInput(f"{origin.grid.place(origin.number)}: write which game this row is of")
        games.setdefault(first_rows.setdefault(game, origin.number), []).append(cells)
    return games


class _GameReader:
    def __init__(self, run: RunData, sheet: ReadList, rules: Sequence[str]) -> None:
        self.run, self.game, self.part = run, run.manifest.game, sheet.parts[0]
        # A rule that is called `rounds`, say, has no column: that one holds the game's length.
        ours = (self.game.length, "minutes", "score", "game", "seat", "won", "winner")
        self.rules = [name for name in rules if name in self.part.used and name not in ours]
        self.counts = {len(run.cases()[point].strategies) for point in run.played_points}
        cells = [row.model_dump() for row in sheet.rows]
        self.marks_losses = any(row.get("won") is False for row in cells)
        self.marks_wins = any(row.get("won") for row in cells)
        self.first_seat = "0" if any(row.get("seat") == "0" for row in cells) else "1"
        numbers = {_name(str(row.get("winner") or "")) for row in cells} - {"0", "1"}
        self.winner_is_seat = any(map(str.isdigit, numbers))  # Otherwise a 1 is a tick.
        self.starters = {_name(row.get("first_player") or "") for row in cells}
        self.games: list[Playtest] = []
        self.settings: list[Setting] = []
        self.unscored: list[int] = []
        self.empty_seats: list[int] = []
        self.shared_scores: list[int] = []

    def add(self, number: int, rows: Sequence[Cells]) -> None:
        _refuse_repeated_player(rows)
        written = [row.get(name) for row in rows for name in ("score", *SCORES)]
        scores = [score for score in written if score is not None]
        players = _shared(rows, PLAYERS)
        if scores and not any(scores) and zero_shares(self.run).games < _RARE:
            self.unscored.append(number)
            if not players and len(rows) == 1 and len(scores) > min(self.counts):
                return  # nothing tells how many played
            players, scores = players or len(scores), []
        players = players or self._counted(number, rows, scores)
        scores = self._scores(number, scores, players)
        length, minutes = _shared(rows, self.game.length), _shared(rows, "minutes")
        won = self._won(rows, scores)
        self.games.append(Playtest(number, players, length, scores, minutes, won))
        rules = {name: value for name in self.rules if (value := _shared(rows, name))}
        self.settings.append({PLAYERS: str(players)} | rules)

    def _counted(self, number: int, rows: Sequence[Cells], scores: Sequence[int]) -> int:
        """The players of a game whose row does not say how many they were."""
        if "game" in self.part.used:
            return len(rows)
        scoring = len(scores) - scores.count(0)
        may_be_empty = 0 in scores and scoring in self.counts
        if may_be_empty and (len(scores) not in self.counts or zero_shares(self.run).seats < _RARE):
            self.empty_seats.append(number)
            return scoring
        if not scores:
            raise BadInput("it has no scores; add them, or say under 'players' how many played")
        return len(scores)

    def _scores(self, number: int, scores: list[int], players: int) -> list[int]:
        while len(scores) > players and 0 in scores:  # an empty seat
            scores.remove(0)
        if len(scores) == 1 < players and self.game.outcome.cooperative:
            self.shared_scores.append(number)
            return []
        if scores and len(scores) != players:
            raise BadInput(
                f"it has {players} players and the scores {', '.join(map(str, scores))}; give a "
                "score for each player, or leave them all blank"
            )
        return scores

    def _won(self, rows: Sequence[Cells], scores: Sequence[int]) -> bool | None:
        outcome = self.game.outcome
        if outcome.cooperative:
            if self.marks_wins and not self.marks_losses and not any("won" in row for row in rows):
                raise BadInput(
                    "'won' is blank, and no game is marked as lost; write no if they lost, "
                    "or ? if you do not know"
                )
            won: bool | None = _shared(rows, "won")
            return won
        if not outcome.is_contest:
            return None
        if outcome.teams:
            named = {plain(row.get("winner") or "") for row in rows} & {*map(plain, outcome.teams)}
            return plain(outcome.teams[0]) in named if len(named) == 1 else None
        if len(rows) == 1:
            return self._starter_won(rows[0].get("first_player"), rows[0].get("winner"))
        seated = (row for row in rows if row.get("seat") == self.first_seat)
        marked = (row for row in rows if _is_marked(row, "first_player", rows))
        first = next(seated, None) or next(marked, None)
        if first is None:
            return None
        winners = self._winners(rows)
        if scores and not outcome.is_judged and not any(row.get("winner") for row in rows):
            best = min(scores) if outcome.lowest_wins else max(scores)
            winners = [row for row in rows if row.get("score") == best]
        return winners[0] is first if len(winners) == 1 else None

    def _winners(self, rows: Sequence[Cells]) -> list[Cells]:
        """A winner who fits no row is refused, since to skip the game would favour the others."""
        written = {row["winner"] for row in rows if row.get("winner")}
        if self.winner_is_seat:
            seats = {_name(each) for each in written}
            found = [row for row in rows if _name(row.get("seat") or "") in seats]
        else:
            found = [row for row in rows if _is_marked(row, "winner", rows)]
        unknown = sorted(each for each in written if each != "0" and _is_winner(each, each))
        if unknown and not found:
            raise BadInput(
                f"the winner, {shown(unknown[0])}, is none of this game's players; write the name "
                "as it stands under 'player', or the number as under 'seat'"
            )
        return found

    def _starter_won(self, starter: str | None, winner: str | None) -> bool | None:
        """Another spelling of the starter's name must not pass for a loss."""
        won = _is_winner(starter, winner)
        if won is False and starter and winner and _name(winner) not in self.starters:
            short, long = sorted((_name(starter), _name(winner)), key=len)
            is_alike = long.startswith(short) or difflib.get_close_matches(short, [long], 1, 0.75)
            if is_alike and not _PLACE.fullmatch(short):
                raise BadInput(
                    f"is the winner, {shown(winner)}, the first player, {shown(starter)}? Spell "
                    "one person's name the same in both columns, and two people's more unlike"
                )
        return won

    def notices(self) -> Iterator[str]:
        if self.unscored:
            yield (
                f"{_rows(self.unscored)}: every score is 0, which the simulation hardly ever "
                "gives. These are probably blanks, so they are not compared."
            )
        if self.empty_seats:
            yield (
                f"{_rows(self.empty_seats)}: a score of 0 was taken for an empty seat. If someone "
                "scored it, add a column 'players'."
            )
        if self.shared_scores:
            yield (
                f"{_rows(self.shared_scores)}: one score for the whole table is not compared, "
                "since the simulation keeps one for each player."
            )
        outcome = self.game.outcome
        if all(game.won is None for game in self.games):
            if outcome.cooperative:
                yield "Wins are not compared. Add a column 'won', with yes or no for each game."
            elif "winner" in self.part.used and outcome.teams:
                yield f"Who won is not compared. Name the team: {listed(outcome.teams)}."
            elif "winner" in self.part.used:
                yield "Who won is not compared. Name who went first, under 'first_player'."
        if self.part.ignored:
            yield f"Columns that were not read: {listed(self.part.ignored)}."


def _rows(numbers: Sequence[int]) -> str:
    return f"Row {numbers[0]}" if len(numbers) == 1 else f"Rows {listed(numbers)}"


def _shared(rows: Sequence[Cells], column: str) -> Any:
    """What a game's rows say in a column. One of them may say it for all."""
    values = list(dict.fromkeys(row[column] for row in rows if row.get(column) is not None))
    if len(values) > 1:
        raise BadInput(
            f"the rows of this game differ in {column} ({listed(values)}); write it once for the "
            "game, or give each game its own number"
        )
    return values[0] if values else None


def _refuse_repeated_player(rows: Sequence[Cells]) -> None:
    for name, count in Counter(row.get("player") for row in rows).items():
        if name and count > 1:
            raise BadInput(
                f"{shown(name)} has {count} rows in this game; give each game its own number, or "
                "name the column that tells games apart with --column game=HEADER"
            )


def _name(cell: str) -> str:
    """Without a remark, as in "Ann (by 30)"; "P1", "1st" and "first" are all "1"."""
    name = plain(re.sub(r"\(.*\)", "", cell))
    if not _PLACE.fullmatch(name):
        return name
    return _ORDINALS.get(name.removesuffix("player")) or re.sub(r"\D", "", name)


def _is_winner(player: str | None, winner: str | None) -> bool | None:
    """None for a tie, and where one is given by number and the other by name."""
    if not player or not winner or _name(winner) in _NO_NAMES:
        return None
    if BETWEEN_NAMES.search(re.sub(r"\(.*\)", "", winner)):
        return None
    one, other = _name(player), _name(winner)
    return one == other if one.isdigit() == other.isdigit() else None


def _is_marked(row: Cells, column: str, rows: Sequence[Cells]) -> bool:
    """Whether a player's own row is ticked in a column, or any of the game's rows names them."""
    with suppress(ValueError):
        return has_won(row.get(column) or "")
    return any(_is_winner(row.get("player"), each.get(column)) for each in rows)
