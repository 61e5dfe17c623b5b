"""A run's report: which sections it has, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reports import targets, tournament
from reports.data import RunData
from reports.figures import catalogue_of, modules
from reports.page import Chapter, Page, Section
from reports.summary import summary_of


@dataclass(frozen=True)
class Report:
    page: Page
    summary: Mapping[str, Any]
    files: Mapping[str, str]


def sections_of(run: RunData, module: str) -> list[Section]:
    figures = catalogue_of(run, module)
    first = tournament.sections(run) if run.manifest["kind"] == "tournament" else []
    first += targets.sections(run, figures) if run.manifest["targets"] else []
    writers = [writer for each in modules(module) for writer in getattr(each, "SECTIONS", ())]
    return first + [section for writer in writers if (section := writer(run))]


def report_of(manifest: Mapping[str, Any], parts: Sequence[tuple[RunData, str]]) -> Report:
    """From a run's or a study's manifest, and each part with its game's report module."""
    chapters = [Chapter(run.manifest["game"]["title"], sections_of(run, m)) for run, m in parts]
    sections = [section for chapter in chapters for section in chapter.sections]
    files = {name: text for section in sections for name, text in section.files.items()}
    page = Page(manifest["title"] or chapters[0].title, chapters, command=manifest["command"])
    return Report(page, summary_of(sections), files)
