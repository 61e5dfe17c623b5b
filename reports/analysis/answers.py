"""A question's games, case by case, and the words that go with them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from reports.analysis.games import Games, games_of
from reports.data import RunData, Tables
from reports.manifest import GAMES, REPEAT
from reports.page.parts import TRUST, Cell, Claim, Finding, Section, Shown, Table
from reports.page.words import counted, listed, the_players
from reports.statistics.estimates import Floats, Verdict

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


# How far to trust a finding: what other players and other cards made of its claims.


Claims = Mapping[str, Claim]
_NO_ANSWERS = ("", NOT_TESTED)
_METHOD = (
    "The question was asked again, on fewer games, with one thing changed at a time. Default "
    "players follow rules of thumb; learned ones taught themselves, and are usually the stronger."
)


def trusted(write: AnswerWriter, answers: Answers) -> Section | None:
    """The section, with the same analysis of each second opinion set beside its claims."""
    if not (section := write(answers)) or not (own := _claims_of(section)):
        return section
    others = {words: _claims_of(write(each)) for words, each in answers.second_opinions.items()}
    findings = [
        replace(finding, trust=_trust(finding, answers.player_words, others))
        for finding in section.findings
    ]
    if not others:
        return replace(section, findings=findings)
    opinions = {answers.player_words: own, **others}
    rows = [
        {"question": answers.name, "about": about, "with": words}
        | {"answer": claim.answer or None, "size": claim.size}
        for about in own
        for words, claims in opinions.items()
        if (claim := claims.get(about))
    ]
    table = _table(own, opinions)
    return replace(
        section,
        findings=[replace(each, look_up=[*each.look_up, table]) for each in findings],
        tables=[*section.tables, table],
        summary={**section.summary, TRUST: rows},
    )


def untried(section: Section, run: RunData) -> Section:
    """Plain games get no second opinion, and their leading findings say so."""
    trust = f"Tried only with {listed(run.strategies)} players."
    findings = [replace(each, trust=trust) if each.rank else each for each in section.findings]
    return replace(section, findings=findings)


def _claims_of(section: Section | None) -> Claims:
    findings = section.findings if section else ()
    return {claim.about: claim for finding in findings for claim in finding.claims}


def _trust(finding: Finding, players: str, others: Mapping[str, Claims]) -> str:
    if not finding.claims:
        return ""
    if not others:
        return f"Tried only with {players}."
    answered = [claim for claim in finding.claims if claim.answer not in _NO_ANSWERS]
    holds, partly, untold = (list[str]() for _ in range(3))
    exceptions: dict[str, list[str]] = {}
    for words, theirs in others.items() if answered else ():
        pairs = [(mine, theirs.get(mine.about, Claim(""))) for mine in answered]
        told = [(mine, other) for mine, other in pairs if other.answer not in _NO_ANSWERS]
        if unlike := [f"{o.about}: {o.answer}" for mine, o in told if o.answer != mine.answer]:
            how = f"in {len(unlike)} ways" if unlike[1:] else f"({unlike[0]})"
            exceptions.setdefault(how, []).append(words)
        else:
            (holds if len(told) == len(pairs) else partly if told else untold).append(words)
    said = [f"Holds with {listed(holds)}."] if holds else []
    if partly:
        said.append(f"Holds with {listed(partly)}, as far as those games tell.")
    said += [f"It differs with {listed(each)} {how}." for how, each in exceptions.items()]
    if untold:
        said.append(f"The games with {listed(untold)} cannot tell.")
    said += _range(finding.claims[0], others)
    return " ".join([f"Found with {players}.", *(said or ["No second opinion can tell."])])


def _range(claim: Claim, others: Mapping[str, Claims]) -> list[str]:
    sizes = {
        words: theirs[claim.about].size
        for words, theirs in others.items()
        if claim.about in theirs and theirs[claim.about].size.known
    }
    if not sizes or not claim.size.known:
        return []
    told = [f"{claim.unit.show(claim.size.value)} here"]
    told += [f"{claim.unit.number(size.value)} with {words}" for words, size in sizes.items()]
    return [f"{claim.about[0].upper()}{claim.about[1:]}: {listed(told)}."]


def _table(own: Claims, opinions: Mapping[str, Claims]) -> Table:
    def cell(claim: Claim | None) -> Cell:
        if claim and claim.size.known:
            return Shown(claim.size, claim.unit)
        return claim.answer or None if claim else None

    def agreed(about: str) -> str:
        answers = [claims[about].answer for claims in opinions.values() if about in claims]
        distinct = [*dict.fromkeys(filter(None, answers))]
        return ("it varies: " if distinct[1:] else "") + "; ".join(distinct)

    rows = [
        [about, *(cell(c.get(about)) for c in opinions.values()), agreed(about)] for about in own
    ]
    columns = ["Figure", *(f"With {words}" for words in opinions), "Answer"]
    return Table("How far to trust it", columns, rows, _METHOD)
