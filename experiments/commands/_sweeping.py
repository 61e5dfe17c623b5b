"""What `sweep` and `tournament` do once they know their study."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from experiments.commands._options import command_line, workers_of

if TYPE_CHECKING:
    from experiments.setup.study import Study


def sweep_and_report(study: "Study", options: Mapping[str, Any], kind: str = "sweep") -> None:
    from experiments.sweeping.sweep import sweep

    run = sweep(study, options["out"], workers_of(options), command_line(), kind)
    if options["no_report"]:
        click.echo(f"Records: {run.folder.path}")
        return

    from experiments.sweeping.report import write_report

    click.echo(write_report(run))
