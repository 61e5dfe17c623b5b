"""From the whole numbers that compiled loops write to the columns that a designer reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from experiments.cases import Series, Value
from experiments.plugin.roster import Roster
from experiments.questions.question import Probe, Question
from reports.manifest import GAMES
from simulator.forks.fork import ARM_COLUMNS, MAX_TAGS, Fork
from simulator.game import MAX_PLAYERS, Detail, Game
from simulator.judging import STANDING_COLUMNS
from simulator.ledger import OUTCOMES, STANDINGS
from simulator.play import PLAY_COLUMNS, WHOLE_WIN
from simulator.settings import Settings

Cells = np.ndarray[Any, np.dtype[np.int32]]  # a ledger table by column; game ids come first


@dataclass(frozen=True)
class Played:
    """The rows of some games of one case."""

    point: int
    values: Mapping[str, Value]
    settings: Settings
    lineup: Sequence[str]
    seatings: Sequence[Sequence[int]]
    cells: Mapping[int, Cells]


@dataclass(frozen=True)
class TableLayout:
    """What all parts of a series must agree on, so that they read as one table."""

    name: str
    seats: int
    value_types: Mapping[str, str]

    @classmethod
    def of(cls, roster: Roster, series: Series) -> "TableLayout":
        counts = {repr(case.rules.get("players")): case for case in series.cases}
        seats = max(case.players(roster.game) for case in counts.values())
        names = dict.fromkeys(name for case in series.cases for name in case.values)
        columns = {name: [case.values.get(name) for case in series.cases] for name in names}
        types = {name: _type_of(values) for name, values in columns.items()}
        return cls(series.name, seats, types)


def _type_of(values: Sequence[Value | None]) -> str:
    kinds = {type(value) for value in values if value is not None}
    if kinds <= {int, float}:
        return "double" if float in kinds else "int64"
    return "bool" if kinds == {bool} else "string"


def question_of(roster: Roster, series: str) -> Question | None:
    return None if series == GAMES else roster.question(series)


def kept_details(game: Game, question: Question | None) -> dict[int, Detail]:
    """The game's detail tables that a series keeps, by their place in the ledger."""
    if question and question.method:
        return {}
    return {
        place: detail
        for place, detail in enumerate(game.details)
        if detail.name == GAMES
        or (detail.name in question.details if question else not detail.on_request)
    }


def table_names(roster: Roster, series: str) -> list[str]:
    """A series' tables, its main one last."""
    details = kept_details(roster.game, question_of(roster, series)).values()
    return [_table_name(series, detail) for detail in details if detail.name != GAMES] + [series]


def _table_name(series: str, detail: Detail) -> str:
    return detail.name if series == GAMES else f"{series}_{detail.name}"


def ledger_widths(roster: Roster, series: str) -> dict[int, int]:
    """How many columns to read from each of the ledger's tables, the game's id included."""
    question = question_of(roster, series)
    method = question.method if question else None
    if isinstance(method, Fork):
        outcomes = 2 + MAX_TAGS + len(ARM_COLUMNS)
    else:
        outcomes = len(method.columns if method else PLAY_COLUMNS)
    details = kept_details(roster.game, question).items()
    widths = {OUTCOMES: outcomes} | {place: len(detail.columns) for place, detail in details}
    if roster.game.is_judged and not method:
        widths[STANDINGS] = len(STANDING_COLUMNS)
    return {table: 1 + width for table, width in widths.items()}


def tables_of(roster: Roster, layout: TableLayout, played: Sequence[Played]) -> dict[str, pa.Table]:
    question = question_of(roster, layout.name)
    method = question.method if question else None
    rows = _Rows(played, OUTCOMES, every=len(method.arms) if isinstance(method, Fork) else 1)
    if isinstance(method, Fork):
        columns = _fork_columns(rows, method)
    elif isinstance(method, Probe):
        columns = dict(zip(method.columns, rows.cells[1:], strict=True))
    else:
        columns = _play_columns(rows, roster.game, layout.seats)
    tables = {}
    for place, detail in kept_details(roster.game, question).items():
        own = _Rows(played, place)
        if detail.name == GAMES:
            columns |= _detail_columns(own, detail)
        else:
            tables[_table_name(layout.name, detail)] = pa.table(
                own.keys | _detail_columns(own, detail)
            )
    values = {name: rows.value_column(name, kind) for name, kind in layout.value_types.items()}
    if "rounds" in values and "rounds" in columns:  # A rule of that name must not hide the length.
        values["rule_rounds"] = values.pop("rounds")
    return tables | {layout.name: pa.table(rows.keys | values | columns | values)}


class _Rows:
    """One ledger table over all the cases of a part. A fork has a ledger row for each arm."""

    def __init__(self, played: Sequence[Played], table: int, every: int = 1) -> None:
        pieces = [each.cells[table] for each in played]
        self.played = played
        self.cells = pieces[0] if len(pieces) == 1 else np.concatenate(pieces, axis=1)
        self.counts = [piece.shape[1] // every for piece in pieces]
        self.game_ids = self.cells[0, ::every]
        points = self.by_case([each.point for each in played])
        self.keys = {"point": points, "game_id": self.game_ids}

    def by_case(self, numbers: Sequence[int]) -> Cells:
        return np.repeat(np.array(numbers, np.int32), self.counts)

    def value_column(self, name: str, kind: str) -> pa.Array:
        values = [each.values.get(name) for each in self.played]
        if kind == "string":
            words = [None if value is None else str(value) for value in values]
            return (
                pa.array(words, pa.string())
                .dictionary_encode()
                .take(self.by_case(range(len(words))))
            )
        return pa.array(values, pa.type_for_alias(kind)).take(self.by_case(range(len(values))))

    def words(self, by_case: Sequence[Sequence[str | None]], numbers: Cells) -> pa.Array:
        """Text for numbers, where each case has its own list of words."""
        if all(words == by_case[0] for words in by_case):
            return pa.array(by_case[0], pa.string()).dictionary_encode().take(numbers)
        starts = np.cumsum([0, *map(len, by_case[:-1])]).tolist()
        words = pa.array([word for words in by_case for word in words], pa.string())
        return words.dictionary_encode().take(numbers + self.by_case(starts))


def _play_columns(rows: _Rows, game: Game, seats: int) -> dict[str, Any]:
    named = dict(zip(PLAY_COLUMNS, rows.cells[1:], strict=True))
    scores = rows.cells[-6:][:seats]
    seated = np.arange(seats)[:, None] < rows.by_case([len(each.lineup) for each in rows.played])
    results = _judged(rows, game) if game.is_judged else {"win": _highest(scores, seated)}
    seating = rows.game_ids % rows.by_case([len(each.seatings) for each in rows.played])
    columns: dict[str, Any] = {}
    for seat in range(seats):
        absent = None if seated[seat].all() else ~seated[seat]
        names = [
            [each.lineup[order[seat]] if seat < len(order) else None for order in each.seatings]
            for each in rows.played
        ]
        columns[f"strategy_{seat}"] = rows.words(names, seating)
        columns[f"score_{seat}"] = pa.array(scores[seat], mask=absent)
        for name, by_seat in results.items():
            columns[f"{name}_{seat}"] = pa.array(by_seat[seat], mask=absent)
        for name, labels in (("team", game.teams), ("faction", game.factions)):
            if labels:
                words = pa.array(labels, pa.string()).dictionary_encode()
                columns[f"{name}_{seat}"] = words.take(columns[f"{name}_{seat}"])
    columns["stalled"] = named["stalled"] != 0
    for name in ("turns", "rounds"):
        if shown := game.columns.get(name, name):
            columns[shown] = named[name]
    if game.columns.get("rounds", "rounds") and not game.won:
        columns["lead_changes"] = named["lead_changes"]
    return columns


def _highest(scores: Cells, seated: Any) -> Any:
    """`win_of` for a game that is not judged, whose loop saves time by writing only the scores."""
    counted = np.where(seated, scores, np.iinfo(np.int32).min)
    best = counted == counted.max(axis=0)
    return best / best.sum(axis=0)


def _judged(rows: _Rows, game: Game) -> dict[str, Any]:
    """Each of the columns that the game has a use for, by seat."""
    cells = _Rows(rows.played, STANDINGS).cells[1:]
    named = {
        name: np.ascontiguousarray(column.reshape(-1, MAX_PLAYERS).T)
        for name, column in zip(STANDING_COLUMNS, cells, strict=True)
    }
    columns = {"win": named["win"] / WHOLE_WIN, "margin": named["margin"]}
    if game.won:
        del columns["margin"]
    if game.team:
        columns["team"] = named["team"]
        columns["team_score"] = -named["payoff"] if game.lowest_wins else named["payoff"]
    return columns | ({"faction": named["faction"]} if game.faction else {})


def _fork_columns(rows: _Rows, fork: Fork) -> dict[str, Any]:
    arms = len(fork.arms)
    columns: dict[str, Any] = dict(
        zip(("seat", "turn", *fork.tags), rows.cells[1:, ::arms], strict=False)
    )
    labels = [fork.labels(each.settings) for each in rows.played] if fork.labels else [{}]
    columns |= {
        name: rows.words([each[name] for each in labels], columns.get(name, columns[fork.tags[0]]))
        for name in labels[0]
    }
    for place, arm in enumerate(fork.arms):
        outcome = dict(zip(ARM_COLUMNS, rows.cells[3 + MAX_TAGS :, place::arms], strict=True))
        outcome |= {"win": outcome["win"] / WHOLE_WIN, "stalled": outcome["stalled"] != 0}
        columns |= {f"{name}_{arm}": values for name, values in outcome.items()}
    return columns


def _detail_columns(rows: _Rows, detail: Detail) -> dict[str, Any]:
    columns: dict[str, Any] = dict(zip(detail.columns, rows.cells[1:], strict=True))
    if detail.labels:
        labels = [detail.labels(each.settings) for each in rows.played]
        for name in labels[0].keys() & columns.keys():
            columns[name] = rows.words([by_name[name] for by_name in labels], columns[name])
    for name in detail.blank_if_negative:
        columns[name] = pa.array(columns[name], mask=columns[name] < 0)
    return columns
