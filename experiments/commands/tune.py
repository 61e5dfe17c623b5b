from dataclasses import replace
from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, command_line, shared, workers_of
from reports.shell import pasteable


@click.command()
@click.argument("experiment")
@click.option("--retrain", is_flag=True, help="Fit heuristics anew as the rules move.")
@click.option("--strict", is_flag=True, help="Fail if a target is left undecided too.")
@shared(
    "out",
    "games",
    "seed",
    "strategies",
    "set",
    "vary",
    "sample",
    "effort",
    "from",
    *WORKERS,
    "no-report",
)
def command(experiment: str, retrain: bool, strict: bool, **options: Any) -> None:
    """Find the smallest change of rules that meets the design targets.

    It moves the values in [tune] until [targets] holds at every point, keeps any order given
    there, and confirms the answer on --games fresh games a point. It writes tuned.toml, a copy of
    each sheet that changes and a report of before and after. If nothing meets the targets, it shows
    the nearest trade-off and exits with 1.

    \b
    Examples:
      balance tune magic-city-rebalance
      balance tune my-design.toml --out runs/tuned --retrain
      balance sweep runs/tuned/tuned.toml
    """
    from experiments.balancing.check import page_of, refuse_unless_writable, write_page
    from experiments.balancing.tuned_files import (
        refuse_to_replace_inputs,
        tuned_toml,
        write_copies,
        write_lists,
    )
    from experiments.balancing.tuner import refuse_unless_tunable, tune
    from experiments.setup.study import load_experiment
    from experiments.store.folder import RunFolder, default_paths
    from reports.sections.targets import Status
    from reports.sections.tuning import copy_text, tuning_sections, tuning_text

    changes = replace(changes_of(options), questions=[])
    given = load_experiment(experiment, changes)
    refuse_unless_tunable(given, retrain)
    paths = default_paths(f"{given.source.name}-tuned")
    folder = RunFolder(options["out"] or next(path for path in paths if RunFolder(path).is_free))
    refuse_unless_writable(folder.path)
    refuse_to_replace_inputs(given, changes, folder.path)
    with folder.writing(), workers_of(options).started() as workers:
        tuned = tune(given, workers, retrain)
        click.echo(tuning_text(tuned.account))
        text = tuned_toml(given, changes, tuned, folder.path)
        path = folder.write_editable("tuned.toml", text)
        click.echo(f"Experiment: {path}")
        for sheet in write_lists(tuned, folder):
            click.echo(f"Sheet: {sheet}")
        copies = list(write_copies(tuned, folder))
        for copy in copies:
            click.echo(copy_text(copy))
        sweep = "For a full report on this design:", pasteable("balance", "sweep", f"./{path.name}")
        sections = tuning_sections(tuned.account, [sweep], copies)
        page = page_of(tuned.experiment, "Tuning", sections, command_line())
        click.echo(write_page(folder, page, not options["no_report"]))
    status = tuned.account.status
    if status == Status.MISSED or (strict and status == Status.UNDECIDED):
        raise SystemExit(1)
