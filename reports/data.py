"""What a report is made from: a run's manifest and its tables (`docs/run-folder.md`)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    import pandas as pd  # slow to import, and a plug-in names its sections without it

from reports.manifest import GAMES, Manifest, StoredCase
from reports.shell import pasteable

T = TypeVar("T")
MOST_SHOWN = 4


class Tables(Protocol):
    def columns(self, table: str) -> Sequence[str]:
        """Empty if the table has no finished part."""

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[["pd.DataFrame"], T]
    ) -> Iterator[T]:
        """`reduce` the table piece by piece, perhaps on several threads. No game spans two pieces.

        Text comes as categories, and a number column with blanks as floats.
        """

    def games_played(self, series: str) -> Sequence[int]:
        """Finished games for each point of "games", or each case of a question."""


@dataclass(frozen=True, eq=False)
class RunData:
    manifest: Manifest
    tables: Tables
    folder: str = "RUN"
    """The run's name in commands that the report suggests."""
    remembered: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """What `tally.once` has worked out from it."""

    def command(self, *options: str) -> str:
        """This run's own experiment again, with further options; empty if it holds none."""
        if self.manifest.experiment:
            return pasteable("balance", "sweep", self.folder, *options)
        return ""

    def cases(self, series: str = GAMES) -> Sequence[StoredCase]:
        """In the order of the `point` column; empty if the series was not asked for."""
        return plan.cases if (plan := self.manifest.series.get(series)) else []

    def rules(self, point: int = 0) -> dict[str, Any]:
        return self.manifest.rules_of(self.cases()[point])

    def rule(self, name: str) -> list[Any]:
        """Its value at each point. A list is given by its label."""
        return [case.rules.get(name, self.manifest.rules.get(name)) for case in self.cases()]

    @cached_property
    def values(self) -> list[Mapping[str, Any]]:
        """What sets each point apart from the others."""
        return [case.values for case in self.cases()]

    @property
    def varied(self) -> list[str]:
        return list(dict.fromkeys(name for values in self.values for name in values))

    @property
    def strategies(self) -> list[str]:
        return list(dict.fromkeys(label for case in self.cases() for label in case.strategies))

    @property
    def games_played(self) -> Sequence[int]:
        return self.tables.games_played(GAMES)

    @property
    def played_points(self) -> list[int]:
        return [point for point, games in enumerate(self.games_played) if games]

    @cached_property
    def shown_points(self) -> list[int]:
        """The few that get sentences and distributions: all, or one for each player count."""
        played, cases = self.played_points, self.cases()
        if len(played) <= MOST_SHOWN:
            return played
        firsts = {len(cases[point].strategies): point for point in reversed(played)}
        if len(firsts) > 1 or self.manifest.sample:
            return sorted(firsts.values())[:MOST_SHOWN]
        return [played[0], played[-1]]

    @property
    def has_stand_in(self) -> bool:
        lists = self.manifest.lists.items()
        return any(known[label].stand_in for name, known in lists for label in self.rule(name))

    @property
    def is_tournament(self) -> bool:
        return self.manifest.kind == "tournament"

    @property
    def partial(self) -> bool:
        return bool(self.manifest.pending) or any(
            not played or min(played) < plan.games
            for name, plan in self.manifest.series.items()
            for played in [self.tables.games_played(name)]
        )
