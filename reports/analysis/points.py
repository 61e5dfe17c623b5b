"""Showing a figure point by point. Points have different rules, so they are never pooled."""

from collections.abc import Callable, Mapping, Sequence

from reports.analysis.figures import Figure
from reports.data import RunData
from reports.page.parts import Cell, Column, Section, Table
from reports.page.words import Unit, listed, the_players, written
from reports.statistics.estimates import Estimate, Interval
from reports.statistics.tally import once

_MOST_SHOWN = 4


def _match_up(run: RunData, point: int) -> str:
    values = run.values[point]
    table = f" at a table of {values['players']}" if values["players"] > 2 else ""
    return f"{values['one']} against {values['field']}{table}"


def point_label(run: RunData, point: int) -> str:
    """As in "3 players, draft_size = 8"; empty if nothing is varied."""
    if run.is_tournament:
        return _match_up(run, point)
    values = run.values[point].items()
    return ", ".join(
        f"{value} players" if name == "players" else f"{name} = {written(value)}"
        for name, value in values
    )


def at_point(run: RunData, point: int) -> str:
    """As in " with 3 players", to end a clause; empty if nothing is varied."""
    if run.is_tournament:
        return f" in {_match_up(run, point)}"
    if len(run.values[point]) > 3:
        return f" at point {point}"
    return f" with {label}" if (label := point_label(run, point)) else ""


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
    return f"point {point}" if len(run.values[point]) > 3 else point_label(run, point)


def shown_labels(run: RunData) -> dict[int, str]:
    labels = {point: short_label(run, point) for point in shown_points(run)}
    if len(set(labels.values())) < len(labels):
        return {point: f"point {point}" for point in labels}
    return labels


def each_point(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 rounds (12.0 to 12.2) with 2 players and 14.3 rounds (...) with 3 players"."""
    points = shown_points(run)
    intervals = zip(points, estimate[points].intervals(), strict=True)
    return listed(unit.show(interval) + at_point(run, point) for point, interval in intervals)


def value_range(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 to 14.3 rounds", over the shown points, for a chart's title."""
    values = sorted(each.value for each in estimate[shown_points(run)].intervals() if each.known)
    if not values or unit.number(values[0]) == unit.number(values[-1]):
        return unit.show(values[0] if values else float("nan"))
    return f"{unit.number(values[0]).removesuffix('%')} to {unit.show(values[-1])}"


def value_cells(run: RunData, point: int, names: Sequence[str]) -> list[Cell]:
    """Fractions are text, so that they show as they were typed."""
    values = (run.values[point].get(name) for name in names)
    return [f"{value:g}" if isinstance(value, float) else value for value in values]


def point_table(
    run: RunData, title: str, columns: Mapping[Column, Sequence[Cell]], every: bool = False
) -> Table:
    """A row for each shown point, or for `every` one, from a cell for each point of the run."""
    few = len(run.cases()) <= 12
    points = range(len(run.cases())) if every or few else shown_points(run)
    names, games = run.varied, run.games_played
    numbered = ["Point"] if len(run.cases()) > _MOST_SHOWN else []
    rows = [
        [
            *(point for _ in numbered),
            *value_cells(run, point, names),
            games[point],
            *(cells[point] for cells in columns.values()),
        ]
        for point in points
    ]
    return Table(title, [*numbered, *names, "Games", *columns], rows)


def figure_columns(run: RunData, figures: Sequence[Figure]) -> dict[Column, list[Interval]]:
    return {Column(each.title, each.unit): each.of(run).intervals() for each in figures}


def players_named(run: RunData) -> str:
    """For a section's method."""
    players = the_players(run.strategies)
    return f"The games were played by {players}; other players may give other figures."


SectionWriter = Callable[[RunData], Section | None]
