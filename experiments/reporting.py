"""A run's report and named figures. No code that a run has stored is ever run for them."""

from collections.abc import Iterable

from experiments.plugin import GameSource, Plugin, game_names
from experiments.stored import StoredRun
from reports.analysis.figures import Figure
from reports.data import RunData
from reports.manifest import Manifest, StudyManifest
from reports.outline import catalogue, catalogue_of
from reports.page.rendering import render
from reports.page.summary import as_json, as_text
from reports.report import Part, Report, report_of


def report_module(manifest: Manifest) -> str:
    """Empty for a game in a user's file, or not installed here: it gets the general sections."""
    source = manifest.game.source
    installed = not source.file and source.name in game_names()
    return GameSource(source.name).plugin.report if installed else ""


def game_figures(
    plugin: Plugin, seats: int = 2, strategies: Iterable[str] = ()
) -> dict[str, Figure]:
    """The figures that a run of the game will have, by name."""
    return catalogue(plugin.report, plugin.game.length, seats, strategies)


def run_figures(run: RunData) -> dict[str, Figure]:
    """`run_figures(run)[name].of(run)` is a figure's estimate at each point."""
    return catalogue_of(run, report_module(run.manifest))


def parts_of(run: StoredRun) -> list[Part]:
    return [Part(each, report_module(each.manifest)) for each in run.parts]


def stored_report(run: StoredRun) -> Report:
    kind = StudyManifest if "parts" in run.manifest else Manifest
    return report_of(kind.model_validate(run.manifest), parts_of(run))


def write_report(run: StoredRun) -> str:
    """Returns a summary for the terminal, whose last line is the report's path."""
    report = stored_report(run)
    page = render(report.page)
    for name, text in {"summary.json": as_json(report.summary), **report.files}.items():
        run.folder.write_editable(name, text)
    return f"{as_text(report.page)}\n{run.folder.write_editable('report.html', page)}"
