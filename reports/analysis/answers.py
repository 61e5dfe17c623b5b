"""A question's games, case by case, and the words that go with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from reports.analysis.games import Games, games_of
from reports.data import RunData, Tables
from reports.manifest import GAMES, REPEAT
from reports.page.parts import Finding, Section
from reports.page.words import counted, listed, the_players
from reports.statistics.estimates import Estimate, Floats, Verdict, stack

if TYPE_CHECKING:
    import pandas as pd


T = TypeVar("T")

ANSWERS = {Verdict.MATTERS: "matters", Verdict.NEGLIGIBLE: "hardly matters", Verdict.UNDECIDED: ""}
NOT_TESTED = "not tested"
RARELY = 0.02  # what is used in a smaller share of its chances is not tested
JOINT = "Ranges in the sentences are widened to hold for all the comparisons made at once."


class Answers(RunData):
    """One question's games, as a run whose points are its cases and whose `games` are its rows.

    So whatever reads plain games, such as a figure, reads a question's too.
    """

    def __init__(self, run: RunData, name: str) -> None:
        self.run, self.name, series = run, name, {}
        if plan := run.manifest.series.get(name):
            *details, _ = (table.removeprefix(f"{name}_") for table in plan.tables)
            series[GAMES] = plan.model_copy(update={"tables": [*details, GAMES]})
        manifest = run.manifest.model_copy(update={"series": series})
        super().__init__(manifest, _Renamed(run.tables, name))

    @property
    def played(self) -> int:
        return sum(self.games_played)

    @property
    def complete(self) -> bool:
        """Whether every case has a game, which an interrupted run may not."""
        return min(self.games_played, default=0) > 0

    def beside(self, question: str) -> "Answers":
        """Those of another question, with the same players and lists."""
        return answers_to(self.run, question + "".join(self.name.partition(REPEAT)[1:]))

    @property
    def second_opinions(self) -> dict[str, "Answers"]:
        """The same question's other series, each by what sets it apart, in words."""
        found = {}
        for name in self.run.manifest.series:
            if name.startswith(self.name + REPEAT) and (other := answers_to(self.run, name)).played:
                changed = name.partition(REPEAT)[2]
                is_list = changed in self.manifest.lists
                words = f"the other stand-in {changed}" if is_list else other.player_words
                found[words] = other
        return found

    @property
    def player_words(self) -> str:
        """As in "default players"."""
        return f"{listed(dict.fromkeys(self.lineup()))} players"

    def where(self, **wanted: Any) -> list[int]:
        """The cases that have these values."""
        return [case for case, has in enumerate(self.values) if wanted.items() <= has.items()]

    def column(self, name: str, cases: Sequence[int] | None = None) -> list[Any]:
        return [self.values[case][name] for case in (self.where() if cases is None else cases)]

    def distinct(self, name: str, **wanted: Any) -> list[Any]:
        return list(dict.fromkeys(self.column(name, self.where(**wanted))))

    def source_of(self, case: int) -> tuple[RunData, int]:
        """Where the page takes this case's figures from. If the run's plain games have the very
        same rules and players, it is those, so that no figure is estimated twice."""
        own, run = self.cases()[case], self.run
        for point in run.shown_points:
            plain = run.cases()[point]
            is_alike = (plain.strategies, plain.weights) == (own.strategies, own.weights)
            if is_alike and run.rules(point) == self.rules(case):
                return run, point
        return self, case

    def shown(self, figure: Callable[[RunData], Estimate]) -> Estimate:
        """A figure by case, each from its `source_of`. For a change, use the paired games."""
        sources = map(self.source_of, range(len(self.values)))
        return stack([figure(source)[place] for source, place in sources])

    def lineup(self, case: int = 0) -> list[str]:
        return self.cases()[case].strategies

    @property
    def games(self) -> Games:
        """For a question that plays ordinary games, under other rules or players."""
        return games_of(self)

    @property
    def stalled(self) -> Floats:
        """By case."""
        return self.games.stalled

    def who(self, case: int = 0) -> str:
        """As in "2 default players"."""
        return f"{len(self.lineup(case))} {listed(dict.fromkeys(self.lineup(case)))} players"

    @property
    def played_by(self) -> str:
        """As in "Played by 2 players (default) on 40,000 deals"."""
        names, deals = listed(dict.fromkeys(self.lineup())), counted(self.games_played[0], "deal")
        return f"Played by {len(self.lineup())} players ({names}) on {deals}"

    @property
    def account(self) -> str:
        stalled, players = self.stalled.sum(), the_players(self.strategies, 9)
        return (
            f"The table {self.name} has {counted(self.played, 'game')} in "
            f"{counted(len(self.values), 'case')}, played by {players}. "
            + (f"{stalled:,} stalled, and count as they stood." if stalled else "None stalled.")
        )

    def too_few(self, lead: str = "") -> Finding:
        question = self.name.partition(REPEAT)[0]
        cure = f"Raise --games, or {question} under [question_games] in the experiment file."
        return Finding(f"{lead}There were too few games to tell. {cure}", Verdict.UNDECIDED)


@dataclass(frozen=True)
class _Renamed:
    """A question's tables, under the names that those of plain games have."""

    tables: Tables
    name: str

    def _stored(self, table: str) -> str:
        return self.name if table == GAMES else f"{self.name}_{table}"

    def columns(self, table: str) -> Sequence[str]:
        return self.tables.columns(self._stored(table))

    def scan(
        self, table: str, columns: Sequence[str], reduce: Callable[["pd.DataFrame"], T]
    ) -> Iterator[T]:
        return self.tables.scan(self._stored(table), columns, reduce)

    def games_played(self, series: str) -> Sequence[int]:
        return self.tables.games_played(self.name)


def answers_to(run: RunData, question: str) -> Answers:
    """Always the same object, so that each of its tables is scanned once."""
    return run.remembered.setdefault(question, Answers(run, question))  # type: ignore[no-any-return]


AnswerWriter = Callable[[Answers], Section | None]


def needs_every_case(write: AnswerWriter) -> AnswerWriter:
    """Leave the section out of the report of a run that was stopped before some case began."""
    return wraps(write)(lambda answers: write(answers) if answers.complete else None)


def rank_of(verdict: Verdict) -> int:
    return 50 if verdict == Verdict.MATTERS else 0
