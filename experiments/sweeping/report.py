"""A run's report and named figures. Rebuilding them runs no code that the run has stored."""

from dataclasses import replace

from experiments.plugin.plugin import outline_of
from experiments.store.folder import read_playthroughs, write_playthroughs
from experiments.store.manifest import installed_plugin
from experiments.store.stored_run import StoredRun
from reports.data import RunData
from reports.page.parts import Page
from reports.page.rendering import render
from reports.page.summary import as_json, as_text
from reports.report import Report, RunReport, report_of
from reports.sections.viewer import notable_games, with_viewers

_ROOM_FOR_GAMES = 650_000  # Bytes, packed. In the page they take a third more.


def part_of(run: RunData) -> RunReport:
    return RunReport(run, outline_of(installed_plugin(run.manifest)))


def parts_of(run: StoredRun) -> list[RunReport]:
    return [part_of(each) for each in run.parts]


def stored_report(run: StoredRun) -> Report:
    return report_of(run.manifest, parts_of(run))


def write_report(run: StoredRun, just_played: bool = False) -> str:
    """Returns a summary for the terminal, whose last line is the report's path.

    Only a run that was `just_played` has its notable games played again, and kept for the page.
    """
    report = stored_report(run)
    if just_played:
        _keep_notable_games(run, report.page)
    chapters = [
        with_viewers(chapter, read_playthroughs(run.folder_of(part), part.manifest))
        for part, chapter in zip(run.parts, report.page.chapters, strict=True)
    ]
    page = render(replace(report.page, chapters=chapters))
    for name, text in {"summary.json": as_json(report.summary), **report.files}.items():
        run.folder.write_editable(name, text)
    path = run.folder.write_editable("report.html", page)
    return f"{as_text(report.page, str(run.folder.path))}\n{path}"


def _keep_notable_games(run: StoredRun, page: Page) -> None:
    from experiments.playing.playthroughs import playthroughs_of

    for part, chapter in zip(run.parts, page.chapters, strict=True):
        games = playthroughs_of(part, notable_games(chapter), _ROOM_FOR_GAMES // len(run.parts))
        write_playthroughs(run.folder_of(part), part.manifest, games)
