from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, command_line, shared, workers_of


@click.command()
@click.argument("experiment", required=False)
@shared("out", "games", "seed", "strategies", "set", "vary", "sample", "ask", "precision")
@shared(*WORKERS, "no-report")
def command(experiment: str | None, **options: Any) -> None:
    """Play games, record them and write a report.

    EXPERIMENT is a TOML file, a shipped study or a game. With none, the default study of both
    games is run. The same command resumes a stopped run, and a larger --games extends it.

    \b
    Examples:
      balance sweep
      balance sweep my-experiment.toml --out runs/first
      balance sweep lost-cities --vary expedition_cost=10,20,30 --games 200000
      balance sweep magic-city --set cards=cards.xlsx --ask challenge_values
    """
    from experiments.study import load_study

    study = load_study(experiment, changes_of(options))

    from experiments.sweeping import sweep

    run = sweep(study, options["out"], workers_of(options), command_line())
    if options["no_report"]:
        click.echo(f"Records: {run.folder.path}")
        return

    from experiments.reporting import write_report

    click.echo(write_report(run))
