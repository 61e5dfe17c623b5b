"""A run's report: which sections it has, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from reports.analysis.figures import Figure
from reports.analysis.moves import CARDS_TITLE, of_each_kind
from reports.analysis.trust import untried
from reports.data import RunData
from reports.manifest import PRICES, Manifest, StudyManifest
from reports.outline import Outline
from reports.page.parts import TRUST, Chapter, Page, Section
from reports.page.summary import summary_of
from reports.page.words import counted, listed
from reports.sections import players, targets, tournament
from reports.sections.about import about, described, games_in, notices, worth_a_look
from reports.sections.general import general_sections
from reports.sections.outcomes import outcome_sections
from reports.sections.recorded import recorded_sections
from reports.sections.sweep import sweep_section
from simulator.settings import CARDS


@dataclass(frozen=True)
class Report:
    page: Page
    summary: Mapping[str, Any]
    files: Mapping[str, str]


@dataclass(frozen=True)
class RunReport:
    """A run of one game."""

    run: RunData
    outline: Outline

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """With one for each seat and each strategy of the run's plain games."""
        seats = max((len(case.strategies) for case in self.run.cases()), default=2)
        manifest = self.run.manifest
        named = manifest.targets | manifest.precision
        rows = {each.name: each for each in self._row_figures if each.main or each.name in named}
        return self.outline.catalogue(manifest.game, seats, self.run.strategies, self.run) | rows

    @cached_property
    def _row_figures(self) -> Sequence[Figure]:
        run, manifest = self.run, self.run.manifest
        if len(manifest.series) == 1:  # They all need a question.
            return self.outline.row_figures([run.rules()])
        rows = self.outline.row_figures([*map(run.rules, range(len(run.cases())))])
        return [*rows, *of_each_kind(run, manifest.targets | manifest.precision)]

    @cached_property
    def item_figures(self) -> dict[str, Figure]:
        return {
            each.name: each for each in (*self.outline.item_figures(self.run), *self._row_figures)
        }

    @cached_property
    def sections(self) -> list[Section]:
        run, last = self.run, about(self.run, self.outline.readings)
        if not run.played_points:
            return [last]
        learned = list(filter(None, [players.section(run)]))
        if run.is_tournament:
            return [*tournament.sections(run), *learned, worth_a_look(run, []), last]
        first = targets.sections(run, self.figures) if run.manifest.targets else []
        body = self._body()
        notable = [game for section in (*first, *body) for game in section.games]
        found = [replace(each, stand_in=run.has_stand_in) for each in (*first, *body)]
        return [*found, *learned, worth_a_look(run, notable), last]

    def _body(self) -> list[Section]:
        """A sweep is there for what it varies, unless that is only the number of players."""
        run, headlines = self.run, self.outline.headlines
        headlines = headlines or [CARDS_TITLE] * bool({PRICES, CARDS} & run.manifest.series.keys())
        own = list(filter(None, self.outline.own_sections(run)))
        plain = (*outcome_sections(run), *general_sections(run), *recorded_sections(run))
        general = [untried(section, run) for section in plain]
        body = [section for title in headlines for section in own if section.title == title]
        body += filter(None, [self.outline.worries_section(run, own)])
        body += [section for section in general if section.title not in self.outline.replaces]
        body += [section for section in own if section.title not in headlines]
        if not (sweep := sweep_section(run, self.figures)):
            return body
        sweep = untried(sweep, run)
        return [*body, sweep] if run.varied == ["players"] else [sweep, *body]

    @property
    def headline_summary(self) -> dict[str, Any]:
        sections = (each for each in self.sections if each.title in self.outline.headlines)
        return {
            key: rows
            for section in sections
            for key, rows in section.summary.items()
            if key != TRUST
        }

    @property
    def summary(self) -> dict[str, Any]:
        run = self.run
        intervals = {name: figure.of(run).intervals() for name, figure in self.figures.items()}
        points = [
            {
                "point": point,
                "values": values,
                "games": games,
                "figures": {
                    name: each[point] for name, each in intervals.items() if each[point].known
                },
            }
            for point, (values, games) in enumerate(zip(run.values, run.games_played, strict=True))
        ]
        facts = {"game": run.manifest.game.name, "partial": run.partial, "points": points}
        return summary_of(self.sections) | facts


def report_of(manifest: Manifest | StudyManifest, parts: Sequence[RunReport]) -> Report:
    """From the manifest of a run or a study, and its parts."""
    study = manifest.parts if isinstance(manifest, StudyManifest) else []
    parts = [_from_the_page(part, bool(study)) for part in parts]
    titles = [part.run.manifest.game.title for part in parts]
    if len(set(titles)) < len(titles):
        titles = [f"{part.run.manifest.game.title}: {part.run.manifest.name}" for part in parts]
    warnings = [
        f"{title}: {notice}" if len(parts) > 1 else notice
        for title, part in zip(titles, parts, strict=True)
        for notice in (*notices(part.run), *part.outline.notices(part.run))
    ]
    if unstarted := len(study or parts) - len(parts):
        warnings.insert(0, f"This study is partial: {unstarted} of its parts have not started.")
    page = Page(
        manifest.title or " and ".join(titles),
        [Chapter(title, part.sections) for title, part in zip(titles, parts, strict=True)],
        described(parts[0].run) if len(parts) == 1 else _in_brief(parts),
        warnings,
        manifest.command,
        repeat="balance sweep ." if parts and all(p.run.manifest.experiment for p in parts) else "",
    )
    summary = _study_summary(parts, bool(unstarted)) if study else parts[0].summary
    return Report(page, {"title": page.title} | summary, _files(parts))


def _from_the_page(part: RunReport, in_study: bool) -> RunReport:
    """Its commands name the run from the page's own folder, so the two can move together."""
    folder = f"./{part.run.manifest.name}" if in_study else "."
    return replace(part, run=replace(part.run, folder=folder))


def _in_brief(parts: Sequence[RunReport]) -> str:
    counts = (games_in(part.run) + games_in(part.run, plain=False) for part in parts)
    titles = (part.run.manifest.game.title for part in parts)
    told = listed(f"{counted(n, 'game')} of {t}" for n, t in zip(counts, titles, strict=True))
    return f"From {told}." if parts else ""


def _study_summary(parts: Sequence[RunReport], unstarted: bool) -> dict[str, Any]:
    """The headlines' rows are at the top level too, from the first part that has them."""
    lifted = {key: rows for part in reversed(parts) for key, rows in part.headline_summary.items()}
    return lifted | {
        "partial": unstarted or any(part.run.partial for part in parts),
        "parts": {part.run.manifest.name: part.summary for part in parts},
    }


def _files(parts: Sequence[RunReport]) -> dict[str, str]:
    files: dict[str, str] = {}
    for part in parts:
        for section in part.sections:
            for name, text in section.files.items():
                files[f"{part.run.manifest.name}-{name}" if name in files else name] = text
    return files
