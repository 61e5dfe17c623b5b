"""Figures from whatever a game records in its own tables (`docs/your-own-game.md`)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.data import RunData
from reports.manifest import GAMES, Recorded
from reports.page.words import PLAIN, SHARE
from reports.statistics.estimates import Estimate, mean, rate, spread
from reports.statistics.tally import Measure, Measures, Rows, once, tally

MOST_MAIN_LABELS = 6
_SHARE_THAT_MATTERS = 0.02
_OF_THE_SPREAD = 0.1  # the change in a number that matters
_OF_THE_MEAN = 0.05  # the same, for the rows in a game


@dataclass(frozen=True)
class OwnTable:
    """Every estimate is by point, and then by label."""

    run: RunData
    recorded: Recorded
    sums: dict[str, Any]

    @property
    def per_game(self) -> Estimate:
        return mean(self.sums["rows"], games_of(self.run).count)

    def mean(self, number: str) -> Estimate:
        return mean(self.sums[f"total {number}"], self.sums[f"known {number}"])

    def spread(self, number: str) -> Estimate:
        return spread(*(self.sums[f"{each} {number}"] for each in ("total", "squares", "known")))

    def shares(self, column: str) -> Estimate:
        return rate(self.sums[f"rows by {column}"], self.sums["rows"][:, None])

    def means_by(self, number: str, column: str) -> Estimate:
        return mean(*(self.sums[f"{each} {number} by {column}"] for each in ("total", "known")))


@once
def own_tables(run: RunData) -> dict[str, OwnTable]:
    return {each.table: _own_table(run, each) for each in run.manifest.game.recorded}


def _own_table(run: RunData, recorded: Recorded) -> OwnTable:
    stored = set(run.tables.columns(recorded.table))

    def measure(rows: Rows) -> Measures:
        """A column that some parts lack counts as blank."""
        measures: dict[str, Measure] = {"rows": rows.sums()}
        groups = {"": rows}
        for column, labels in recorded.labels.items():
            codes = rows.codes(column, labels) if column in stored else np.full(len(rows), -1)
            groups[f" by {column}"] = rows.by(codes, len(labels))
            measures[f"rows by {column}"] = groups[f" by {column}"].sums()
        for number in recorded.numbers:
            values = rows[number].astype(float) if number in stored else np.full(len(rows), np.nan)
            known = ~np.isnan(values)
            for by, group in groups.items():
                kept = group.where(known)
                measures |= {f"known {number}{by}": kept.sums()}
                measures |= {f"total {number}{by}": kept.sums(values)}
            measures[f"squares {number}"] = rows.where(known).sums(values**2)
            whole = np.nan_to_num(values).astype(np.int64)
            measures[f"histogram {number}"] = rows.where(known).histogram(whole)
        return measures

    columns = [name for name in (*recorded.numbers, *recorded.labels) if name in stored]
    return OwnTable(run, recorded, tally(run, recorded.table, columns, measure))


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()


def recorded_figures(tables: Sequence[Recorded], run: RunData | None) -> Iterator[Figure]:
    """Nobody has said what change in a number matters, so a run's own spread sets that."""
    for recorded in tables:
        for figure, scale in _figures(recorded):
            sizes = scale(own_tables(run)[recorded.table]).value if run and scale else np.zeros(1)
            size = np.nan_to_num(sizes).max()
            yield replace(figure, smallest=float(f"{size:.1g}")) if size > 0 else figure


def _figures(recorded: Recorded) -> Iterator[tuple[Figure, Any]]:
    """Each with a function from its table to the change that matters, or None."""
    table = recorded.table
    prefix, rows = ("", "games") if table == GAMES else (f"{table}.", spoken(table))
    where = "" if table == GAMES else f" in {rows}"

    def figure(name: str, title: str, about: str, estimate: Any, main: bool = False) -> Figure:
        def of(run: RunData) -> Estimate:
            return estimate(own_tables(run)[table])  # type: ignore[no-any-return]

        title = title[:1].upper() + title[1:]
        return Figure(prefix + name, title, about, PLAIN, _OF_THE_SPREAD, of, main=main)

    if table != GAMES:
        words = "per_game", f"{rows} in a game", f"rows of {table} in a game, on average"
        count = figure(*words, lambda own: own.per_game, main=True)
        yield count, lambda own: own.per_game * _OF_THE_MEAN
    for number in recorded.numbers:
        scale, said = partial(_tenth_of_spread, number), spoken(number)
        words = f"mean_{number}", f"mean {said}{where}", f"{said}, on average over {rows}"
        yield figure(*words, partial(OwnTable.mean, number=number), main=True), scale
        for column, label in _labelled(recorded, first_only=True):
            words = (
                f"mean_{number}.{label}",
                f"mean {said}{where}: {label}",
                f"{said}, on average over {rows} whose {spoken(column)} is {label}",
            )
            yield figure(*words, partial(_of_label, column, label, number)), scale
    for column, label in _labelled(recorded):
        words = (
            f"share_{column}.{label}",
            f"{spoken(column)}{where}: {label}",
            f"the share of {rows} whose {spoken(column)} is {label}",
        )
        main = len(recorded.labels[column]) <= MOST_MAIN_LABELS
        share = figure(*words, partial(_of_label, column, label, None), main)
        yield replace(share, unit=SHARE, smallest=_SHARE_THAT_MATTERS), None


def _labelled(recorded: Recorded, first_only: bool = False) -> list[tuple[str, str]]:
    columns = list(recorded.labels.items())[: 1 if first_only else None]
    return [(column, label) for column, labels in columns for label in labels]


def _tenth_of_spread(number: str, own: OwnTable) -> Estimate:
    return own.spread(number) * _OF_THE_SPREAD


def _of_label(column: str, label: str, number: str | None, own: OwnTable) -> Estimate:
    """A label's share, or its mean of a number. Under other rules there may be no such label."""
    labels = own.recorded.labels.get(column, [])
    if label not in labels:
        return own.per_game.where(False)
    found = own.means_by(number, column) if number else own.shares(column)
    return found[:, labels.index(label)]
