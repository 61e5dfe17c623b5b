"""What a game adds to the report that any game has."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reports.analysis.answers import answers_to
from reports.analysis.figures import Figure
from reports.analysis.outcome_figures import outcome_figures
from reports.analysis.recorded import recorded_figures
from reports.analysis.trust import trusted, untried
from reports.data import RunData
from reports.manifest import GAMES, Reported
from reports.page.parts import Section, Table
from reports.statistics.estimates import Verdict

WORRIES = "The designer's worries"
_MORE_GAMES = "These games cannot tell. Try more, with --games."


@dataclass(frozen=True)
class Worry:
    """Something that a game's designer wants to know. A section's first finding answers it."""

    name: str
    title: str
    """Of that section."""
    question: str


@dataclass(frozen=True)
class Outline:
    sections: Sequence[tuple[str, Callable[[Any], Section | None]]] = ()
    """Each writer, after the series that it reads: GAMES, or the `Question` that brings it."""
    figures: Sequence[Figure] = ()
    headlines: Sequence[str] = ()
    """The titles of the sections that come first."""
    replaces: Sequence[str] = ()
    """The titles of general sections that its own make needless."""
    readings: Mapping[str, str] = field(default_factory=dict)
    """The rule parameters that settle what its rules leave open, each with its meaning."""
    item_figures: Callable[[RunData], Sequence[Figure]] = lambda run: ()
    """For single items of the game's lists. Only `compare` shows them."""
    row_figures: Callable[[Sequence[Mapping[str, Any]]], Sequence[Figure]] = lambda rules: ()
    """From the rules at some points, a figure for each row of a list. Targets can name them."""
    notices: Callable[[RunData], Iterable[str]] = lambda run: ()
    """What the reader must know before any finding."""
    worries: Sequence[Worry] = ()

    def catalogue(
        self, game: Reported, seats: int, strategies: Sequence[str], run: RunData | None = None
    ) -> dict[str, Figure]:
        """All the game's figures. A run's games tell some of them what change matters."""
        general = outcome_figures(game, seats, strategies, run)
        found = {each.name: each for each in (*general, *self.figures)}
        for each in recorded_figures(game.recorded, run):
            name = f"{GAMES}.{each.name}" if each.name in found else each.name
            found[name] = replace(each, name=name)
        return found

    def own_sections(self, run: RunData) -> Iterator[Section | None]:
        for series, write in self.sections:
            if series == GAMES:
                section = write(run)
                yield section and untried(section, run)
            elif (answers := answers_to(run, series)).played:
                yield trusted(write, answers)

    def worries_section(self, run: RunData, sections: Sequence[Section]) -> Section | None:
        """It only repeats what the sections say. A run that answers no worry has none."""
        leads = {each.title: each.findings[0] for each in reversed(sections) if each.findings}
        if not any(worry.title in leads for worry in self.worries):
            return None
        rows, commands = [], []
        for worry in self.worries:
            if lead := leads.get(worry.title):
                is_told = lead.verdict != Verdict.UNDECIDED and lead.interval is not None
                usual = "Leave it." if is_told else _MORE_GAMES
                rows.append([worry.name, lead.text, lead.action or usual])
            else:
                command = run.command("--ask", worry.question)
                action = "Run its command, below." if command else f"Ask {worry.question}."
                rows.append([worry.name, "Not asked in this run.", action])
                commands += [(f"To ask about {worry.name.lower()}", command)] if command else []
        table = Table("In brief", ["Worry", "Answer", "What to try"], rows)
        summary = {"worries": table.records("worry", "answer", "action")}
        return Section(WORRIES, tables=[table], summary=summary, commands=commands)
