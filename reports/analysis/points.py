"""Showing a figure point by point. Points have different rules, so they are never pooled."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reports.analysis.figures import Figure
from reports.data import RunData
from reports.page.parts import Cell, Cells, Column, Table
from reports.page.words import Unit, listed, spelt, the_players, written
from reports.statistics.estimates import Estimate
from reports.statistics.tally import once

_MOST_SHOWN = 4


def _match_up(run: RunData, point: int) -> str:
    values = run.values[point]
    table = f" at a table of {values['players']}" if values["players"] > 2 else ""
    if values["one"] == values["field"]:
        return f"{values['one']} at a table of {values['players']}"
    return f"{values['one']} against {values['field']}{table}"


def point_label(run: RunData, point: int) -> str:
    """As in "3 players, draft_size = 8"; empty if nothing is varied."""
    if run.is_tournament:
        return _match_up(run, point)
    values = run.values[point].items()
    return ", ".join(
        f"{value} player{'s' * (value != 1)}" if name == "players" else f"{name} = {written(value)}"
        for name, value in values
    )


def at_point(run: RunData, point: int) -> str:
    """As in " with 3 players", to end a clause; empty if nothing is varied."""
    if run.is_tournament:
        return f" in {_match_up(run, point)}"
    if len(run.values[point]) > 3:
        return f" at setting {point}"
    return f" with {label}" if (label := point_label(run, point)) else ""


def claim_at(run: RunData, point: int, claim: str) -> str:
    """A headline's claim about one point. Rule values get a sentence of their own."""
    if run.varied == ["players"] and (players := run.values[point]["players"]) > 1:
        return f"{claim} with {spelt(players)} players."
    return f"{claim}. That is{at_point(run, point)}." if run.varied else f"{claim}."


def depending(run: RunData) -> str:
    """As in ", depending on draft_size", to follow a `value_range`."""
    names = ["the number of players" if name == "players" else name for name in run.varied]
    return f", depending on {listed(names) if len(names) < 3 else 'the setting'}" * bool(names)


@once
def shown_points(run: RunData) -> list[int]:
    """The few that get sentences and distributions: all, or one for each player count."""
    played = run.played_points
    if len(played) <= _MOST_SHOWN:
        return played
    firsts = {len(run.cases()[point].strategies): point for point in reversed(played)}
    if len(firsts) > 1 or run.manifest.sample:
        return sorted(firsts.values())[:_MOST_SHOWN]
    return [played[0], played[-1]]


def short_label(run: RunData, point: int) -> str:
    """For a legend; empty if nothing is varied."""
    return f"setting {point}" if len(run.values[point]) > 3 else point_label(run, point)


def shown_labels(run: RunData) -> dict[int, str]:
    labels = {point: short_label(run, point) for point in shown_points(run)}
    if len(set(labels.values())) < len(labels):
        return {point: f"setting {point}" for point in labels}
    return labels


def each_point(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 rounds (12.0 to 12.2) with 2 players and 14.3 rounds (...) with 3 players"."""
    points = shown_points(run)
    intervals = zip(points, estimate[points].intervals(), strict=True)
    return listed(unit.show(interval) + at_point(run, point) for point, interval in intervals)


def value_range(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 to 14.3 rounds", over all the points."""
    values = sorted(each.value for each in estimate[run.played_points].intervals() if each.known)
    if not values or unit.number(values[0]) == unit.number(values[-1]):
        return unit.show(values[0] if values else float("nan"))
    return f"{unit.number(values[0]).removesuffix('%')} to {unit.show(values[-1])}"


def _value_cells(values: Mapping[str, Any], names: Sequence[str]) -> list[Cell]:
    """Fractions are text, so that they show as they were typed."""
    return [f"{each:g}" if isinstance(each, float) else each for each in map(values.get, names)]


def point_table(
    run: RunData, title: str, shown: Iterable[Figure | tuple[Column, Cells]], every: bool = False
) -> Table:
    """A row for each shown point, or for `every` one. A column is a figure, or a cell a point."""
    pairs = [(each.column, each.of(run)) if isinstance(each, Figure) else each for each in shown]
    own = Table.of(title, (column for column, _ in pairs), (cells for _, cells in pairs))
    few = len(run.cases()) <= 12
    points = range(len(run.cases())) if every or few else shown_points(run)
    names, games = run.varied, run.games_played
    numbered = ["Setting"] if len(run.cases()) > _MOST_SHOWN else []
    rows = [
        [*(at for _ in numbered), *_value_cells(run.values[at], names), games[at], *own.rows[at]]
        for at in points
    ]
    return Table(title, [*numbered, *names, "Games", *own.columns], rows)


def record_table(
    run: RunData, title: str, columns: Mapping[str, Column], rows: Iterable[Mapping[str, Any]]
) -> Table:
    """From rows for `summary.json`, each of a shown "point", and a column for some keys.

    The first of those names the row, so it comes first and stays in view.
    """
    labels = shown_labels(run)
    where, (name, *keys) = ["Setting"] if len(labels) > 1 else [], columns
    cells = [
        [row[name], *(labels[row["point"]] for _ in where), *map(row.get, keys)] for row in rows
    ]
    return Table(title, [columns[name], *where, *map(columns.__getitem__, keys)], cells)


def players_named(run: RunData) -> str:
    """For a section's method."""
    players = the_players(run.strategies)
    return f"The games were played by {players}; other players may give other figures."
