from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, command_line, shared, workers_of


@click.command()
@click.argument("experiment")
@click.option("--strict", is_flag=True, help="Fail on an undecided target too.")
@click.option(
    "--error-rate",
    type=click.FloatRange(1e-6, 0.5),
    default=0.05,
    metavar="P",
    help="The chance allowed of any wrong verdict; by default 0.05.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Write a report to this folder."
)
@shared(
    "games", "seed", "strategies", "set", "vary", "sample", "effort", "from", *WORKERS, "no-report"
)
def command(experiment: str, strict: bool, error_rate: float, **options: Any) -> None:
    """Test an experiment's design targets, and exit with 1 if one is missed.

    It plays until each target in [targets] is decided at every point. --games is the most that it
    plays at a point; a target still open then is undecided. It writes nothing unless --out names
    a folder for report.html and summary.json.

    \b
    Examples:
      balance check my-design.toml
      balance check my-design.toml --strict --games 500000
      balance check magic-city-rebalance --set starting_workers=2 --out runs/check
    """
    from experiments.balancing.check import check, page_of, refuse_unless_writable, write_page
    from experiments.setup.study import load_experiment
    from experiments.setup.targets import asking_for_targets
    from experiments.store.folder import RunFolder
    from experiments.training.learners import with_trained
    from reports.sections.targets import Status, worst
    from reports.sections.verdicts import check_section, check_text

    if not error_rate > 0:  # nan
        raise click.BadParameter("it must be a number", param_hint="--error-rate")
    loaded = load_experiment(experiment, replace(changes_of(options), questions=[]))
    if options["out"]:
        refuse_unless_writable(options["out"])
    with workers_of(options).started() as workers:
        loaded = with_trained(asking_for_targets(loaded), workers)
        judged = check(loaded, workers, error_rate)
    click.echo(check_text(judged, error_rate, strict))
    if options["out"]:
        page = page_of(loaded, "Check", [check_section(judged, error_rate)], command_line())
        click.echo(write_page(RunFolder(options["out"]), page, not options["no_report"]))
    if worst(judged) == Status.MISSED or (strict and worst(judged) == Status.UNDECIDED):
        raise SystemExit(1)
