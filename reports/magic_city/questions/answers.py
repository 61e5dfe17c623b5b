"""A question's games, summed up case by case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import pandas as pd

from reports.analysis.games import Games, games_of
from reports.analysis.points import SectionWriter
from reports.data import RunData, Tables
from reports.magic_city.figures import source_share
from reports.page.parts import Section
from reports.page.words import Unit, counted, listed, the_players
from reports.questions.arms import arm_columns
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.fork import ARM_COLUMNS

T = TypeVar("T")

POINTS_THAT_MATTER = 1.0
ROUNDS_THAT_MATTER = 0.5
SHARE_THAT_MATTERS = 0.02
JOINT = "Ranges in the sentences are widened to hold for all the comparisons made at once."


@dataclass(frozen=True)
class Answers:
    """Every estimate is by case."""

    run: RunData
    name: str

    @property
    def played(self) -> int:
        return sum(self.run.tables.games_played(self.name))

    @cached_property
    def values(self) -> list[Mapping[str, Any]]:
        return [case.values for case in self.run.cases(self.name)]

    def cases(self, **wanted: Any) -> list[int]:
        return [case for case, has in enumerate(self.values) if wanted.items() <= has.items()]

    def distinct(self, name: str, **wanted: Any) -> list[Any]:
        return list(dict.fromkeys(self.column(name, self.cases(**wanted))))

    def column(self, name: str, cases: Sequence[int]) -> list[Any]:
        return [self.values[case][name] for case in cases]

    def rules(self, case: int = 0) -> dict[str, Any]:
        return self.run.manifest.rules_of(self.run.cases(self.name)[case])

    def lineup(self, case: int = 0) -> list[str]:
        return list(self.run.cases(self.name)[case].strategies)

    def who(self, case: int = 0) -> str:
        """As in "2 default players"."""
        return f"{len(self.lineup(case))} {listed(dict.fromkeys(self.lineup(case)))} players"

    def _account(self, stalled: float) -> str:
        cases = range(len(self.values))
        names = dict.fromkeys(name for case in cases for name in self.lineup(case))
        return (
            f"The table {self.name} has {counted(self.played, 'game')} in "
            f"{counted(len(cases), 'case')}, played by {the_players(names, 9)}. "
            + (f"{stalled:,.0f} stalled, and count as they stood." if stalled else "None stalled.")
        )


class Forks(Answers):
    """What became of the seat that a fork changed. Differences between cases are paired."""

    @cached_property
    def sums(self) -> dict[str, Floats]:
        def measure(rows: Rows) -> Measures:
            sums = {name: rows.sums(rows[f"{name}_subject"]) for name in ARM_COLUMNS}
            return {"games": rows.sums()} | sums

        return tally(self.run, self.name, arm_columns(["subject"]), measure)

    @property
    def margin(self) -> Estimate:
        return mean(self.sums["margin"], self.sums["games"])

    @property
    def wins(self) -> Estimate:
        return rate(self.sums["win"], self.sums["games"])

    @property
    def account(self) -> str:
        account, overruled = self._account(self.sums["stalled"].sum()), self.sums["overruled"].sum()
        broken = f" {counted(overruled, 'move')} broke a ban, and the default player moved instead."
        return account + (broken if overruled else "")


class Plain(Answers):
    """Ordinary games under other rules or players."""

    @cached_property
    def as_run(self) -> RunData:
        """The cases as if they were a run's points."""
        plan = self.run.manifest.series[self.name]
        *details, _ = (table.removeprefix(f"{self.name}_") for table in plan.tables)
        series = {"games": plan.model_copy(update={"tables": [*details, "games"]})}
        manifest = self.run.manifest.model_copy(update={"series": series})
        return RunData(manifest, _Renamed(self.run.tables, self.name))

    @property
    def games(self) -> Games:
        return games_of(self.as_run)

    @property
    def rounds(self) -> Estimate:
        return self.games.mean("length")

    def wins_of(self, strategy: str) -> Estimate:
        return self.games.strategy_wins[:, self.games.strategies.index(strategy)]

    @property
    def challenge_share(self) -> Estimate:
        return source_share(self.as_run, "challenges")

    @property
    def account(self) -> str:
        return self._account(self.games.sums["stalled"].sum())


@dataclass(frozen=True)
class _Renamed:
    """A question's tables, under the names that those of plain games have."""

    tables: Tables
    name: str

    def _stored(self, table: str) -> str:
        return self.name if table == "games" else f"{self.name}_{table}"

    def columns(self, table: str) -> Sequence[str]:
        return self.tables.columns(self._stored(table))

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[[pd.DataFrame], T]
    ) -> Iterator[T]:
        return self.tables.scan(self._stored(table), columns, reduce)

    def games_played(self, series: str) -> Sequence[int]:
        return self.tables.games_played(self.name)


def is_answered(run: RunData, question: str) -> bool:
    """Whether every case has a game, which an interrupted run may not."""
    return min(run.tables.games_played(question), default=0) > 0


def answering(*questions: str) -> Callable[[SectionWriter], SectionWriter]:
    """Write the section only for a run that has answered these."""

    def guard(write: SectionWriter) -> SectionWriter:
        @wraps(write)
        def section(run: RunData) -> Section | None:
            return write(run) if all(is_answered(run, name) for name in questions) else None

        return section

    return guard


def overall(intervals: Sequence[Interval], smallest: float) -> Verdict:
    """It matters if any does, and is negligible only if all are."""
    verdicts = {each.verdict(smallest) for each in intervals}
    if Verdict.MATTERS in verdicts:
        return Verdict.MATTERS
    return Verdict.NEGLIGIBLE if verdicts == {Verdict.NEGLIGIBLE} else Verdict.UNDECIDED


def by_size(intervals: Sequence[Interval], size: Callable[[float], float] = float) -> list[int]:
    """The places of the known intervals, largest first."""
    known = [place for place, each in enumerate(intervals) if each.known]
    return sorted(known, key=lambda place: -size(intervals[place].value))


def by_count(unit: Unit, intervals: Sequence[Interval], counts: Sequence[int]) -> str:
    """As in "9.1 rounds (9.0 to 9.2) with 2 players and 12.4 rounds (12.2 to 12.6) with 3"."""
    tables = [f"{counts[0]} players", *counts[1:]]
    return listed(f"{unit.show(each)} with {n}" for each, n in zip(intervals, tables, strict=True))


def rank_of(verdict: Verdict) -> int:
    return 50 if verdict == Verdict.MATTERS else 0
