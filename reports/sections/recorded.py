"""What a game records in its own tables: a finding and a chart for each column."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reports.analysis.points import at_point, players_named, point_table, shown_labels, value_range
from reports.analysis.recorded import OwnTable, own_tables, recorded_figures, spoken
from reports.data import RunData
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cells, Column, Finding, Section, Table
from reports.page.words import PERCENT, PLAIN, SHARE
from reports.statistics.estimates import by_size

TITLE = "Your own figures"
_MOST_CHARTS = 8  # for each table
_MOST_BARS = 20


def recorded_sections(run: RunData) -> list[Section]:
    return [_section(run, own) for own in own_tables(run).values()]


def _section(run: RunData, own: OwnTable) -> Section:
    table = own.recorded.table
    found = [*_labelled(run, own), *_numbers(run, own)]
    findings = [
        replace(each, rank=12 * (place == 0), chart=each.chart if place < _MOST_CHARTS else None)
        for place, each in enumerate(found)
    ]
    if table != GAMES:
        count = value_range(run, own.per_game, PLAIN)
        findings.append(Finding(f"On average a game adds {count} rows to {spoken(table)}."))
    figures = list(recorded_figures([own.recorded], run))
    main = [each for each in figures if each.main]
    tables = [point_table(run, f"Figures from {spoken(table)}", main)] if main else []
    tables += [_label_table(run, own, column) for column in own.recorded.labels]
    names = [[each.name, each.about, f"{each.smallest:g}"] for each in figures]
    tables.append(Table(f"Names for targets: {table}", ["Name", "What", "Matters from"], names))
    method = (
        f"The game's own record function wrote the table {table}. Each figure is over its rows, "
        "blank cells left out. A change in a mean matters from about a tenth of the spread of its "
        f"column, and one in a share from 2 percentage points. {players_named(run)}"
    )
    drawn = [each.chart for each in findings if each.chart]
    return Section(TITLE, findings, drawn, tables, method, watched=True)


def _where(own: OwnTable) -> str:
    return "" if own.recorded.table == GAMES else f" in {spoken(own.recorded.table)}"


def _numbers(run: RunData, own: OwnTable) -> Iterator[Finding]:
    labels = shown_labels(run)
    for number in own.recorded.numbers:
        means, said = own.mean(number), spoken(number)
        if np.isfinite(means.value[list(labels)]).any():
            claim = f"The mean of {said}{_where(own)} is {value_range(run, means, PLAIN)}"
            series = {label: own.sums[f"histogram {number}"][at] for at, label in labels.items()}
            yield Finding(f"{claim}.", chart=charts.histogram(claim, series, said.capitalize()))


def _labelled(run: RunData, own: OwnTable) -> Iterator[Finding]:
    labels = shown_labels(run)
    first = next(iter(labels))
    for column, names in own.recorded.labels.items():
        shares = own.shares(column)
        if not np.isfinite(shares.value[first]).any():
            continue
        if np.ptp(shares.value[first]) == 0 and len(names) > 1:
            # Each has a row in every game, so only the numbers beside them tell anything.
            yield from _by_label(run, own, column)
            continue
        order = np.argsort(-shares.value[first], kind="stable")[:_MOST_BARS]
        share, rows = PERCENT.number(shares.value[first, order[0]]), spoken(own.recorded.table)
        claim = (
            f"The commonest {spoken(column)} is {names[order[0]]}, in {share} of the rows of "
            f"“{rows}”{at_point(run, first)}"
        )
        series = {label: shares[point, order] for point, label in labels.items()}
        chart = charts.share_bars(claim, [names[at] for at in order], series, "Share of the rows")
        yield Finding(f"{claim}.", chart=chart)


def _by_label(run: RunData, own: OwnTable, column: str) -> Iterator[Finding]:
    labels, names = shown_labels(run), own.recorded.labels[column]
    first = next(iter(labels))
    for number in own.recorded.numbers:
        means, said = own.means_by(number, column), spoken(number)
        if order := by_size(means[first].intervals())[:_MOST_BARS]:
            claim = (
                f"“{said.capitalize()}” is highest for {names[order[0]]}, at "
                f"{PLAIN.number(means.value[first, order[0]])} on average{at_point(run, first)}"
            )
            series = {label: means[point, order] for point, label in labels.items()}
            chart = charts.dots(
                claim, [names[at] for at in order], series, f"Mean {said}", bars=True
            )
            yield Finding(f"{claim}.", chart=chart)


def _label_table(run: RunData, own: OwnTable, column: str) -> Table:
    labels, names = shown_labels(run), own.recorded.labels[column]
    points = list(labels)
    cells: dict[Column, Cells] = {}
    if len(labels) > 1:
        cells[Column("Setting")] = [label for label in labels.values() for _ in names]
    cells[Column(spoken(column).capitalize())] = names * len(labels)
    cells[Column(f"Share of {spoken(own.recorded.table)}", SHARE)] = own.shares(column)[points]
    for number in own.recorded.numbers:
        cells[Column(f"Mean {spoken(number)}")] = own.means_by(number, column)[points]
    title = f"{spoken(own.recorded.table).capitalize()} by {spoken(column)}"
    return Table.of(title, cells, cells.values())
