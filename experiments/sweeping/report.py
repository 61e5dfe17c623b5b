"""A run's report and named figures. No code that a run has stored is ever run for them."""

from experiments.plugin.plugin import outline_of
from experiments.store.manifest import installed_plugin
from experiments.store.stored_run import StoredRun
from reports.data import RunData
from reports.page.rendering import render
from reports.page.summary import as_json, as_text
from reports.report import Part, Report, report_of


def part_of(run: RunData) -> Part:
    return Part(run, outline_of(installed_plugin(run.manifest), run.manifest.edition))


def parts_of(run: StoredRun) -> list[Part]:
    return [part_of(each) for each in run.parts]


def stored_report(run: StoredRun) -> Report:
    return report_of(run.manifest, parts_of(run))


def write_report(run: StoredRun) -> str:
    """Returns a summary for the terminal, whose last line is the report's path."""
    report = stored_report(run)
    page = render(report.page)
    for name, text in {"summary.json": as_json(report.summary), **report.files}.items():
        run.folder.write_editable(name, text)
    return f"{as_text(report.page)}\n{run.folder.write_editable('report.html', page)}"
