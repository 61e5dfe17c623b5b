"""Saving a sheet with the values that its price list suggests."""

from pathlib import Path

from experiments.files.columns import SheetOptions
from experiments.files.copies import copy_of_list
from experiments.files.errors import log
from experiments.files.sheets import file_and_sheet, write_list
from experiments.questions.demand import demand_of
from experiments.questions.price_sections import suggested_name
from experiments.sweeping.run import Run
from reports.analysis.answers import answers_to
from reports.manifest import PRICES


def write_suggested(run: Run) -> None:
    """It is a copy of the designer's own file where one can be made, and otherwise plain CSV."""
    if not (answers := answers_to(run.data, PRICES)).complete:
        return
    demand, point, name = demand_of(answers), run.experiment.points[0], suggested_name(answers)
    sheet, column = demand.design.sheet, demand.design.column
    suggested = demand.changes
    rows = [
        row.model_copy(update={column: suggested[row.name]}) if row.name in suggested else row
        for row in getattr(point.settings(run.roster.game), sheet)
    ]
    source, data = point.rules[sheet], None
    if source.path:
        options = run.experiment.file.sheets.get(sheet, SheetOptions())
        copy = copy_of_list(source, run.roster.plugin.lists[sheet], options, rows)
        data = copy.data
        for note in copy.notes:
            log.warning("%s: %s", name, note)
    if data is None and not name.endswith(".csv"):
        log.warning("%s is saved as %s", name, name := Path(name).with_suffix(".csv").name)
    spared = [file_and_sheet(source.path)[0]] if source.path else []
    run.folder.write_editable(name, data or "\ufeff" + write_list(rows), spared)
