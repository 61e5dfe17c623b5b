"""What a report is made from: a run's manifest and its tables (`docs/run-folder.md`)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import pandas as pd

T = TypeVar("T")


class Tables(Protocol):
    def columns(self, table: str) -> Sequence[str]:
        """Empty if the table has no finished part."""

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[[pd.DataFrame], T]
    ) -> Iterator[T]:
        """`reduce` each part, perhaps on several threads. No game spans two parts.

        Text comes as categories, and a number column with blanks as floats.
        """

    def games_played(self, series: str) -> Sequence[int]:
        """Finished games for each point of "games", or each case of a question."""


@dataclass(frozen=True, eq=False)
class RunData:
    manifest: Mapping[str, Any]
    tables: Tables
    folder: str = "RUN"
    """The run's name in commands that the report suggests."""

    def cases(self, series: str = "games") -> Sequence[Mapping[str, Any]]:
        """In the order of the `point` column; empty if the series was not asked for."""
        return self.manifest["series"].get(series, {}).get("cases", [])  # type: ignore[no-any-return]

    def rules(self, point: int = 0, series: str = "games") -> dict[str, Any]:
        """Every rule value of a case, with each list's rows in place of its label."""
        return rules_of(self.manifest, self.cases(series)[point])

    @property
    def partial(self) -> bool:
        return any(
            not played or min(played) < plan["games"]
            for name, plan in self.manifest["series"].items()
            for played in [self.tables.games_played(name)]
        )


def rules_of(manifest: Mapping[str, Any], case: Mapping[str, Any]) -> dict[str, Any]:
    rules = {**manifest["rules"], **case["rules"]}
    lists = manifest["lists"]
    return rules | {name: by_label[rules[name]]["rows"] for name, by_label in lists.items()}
