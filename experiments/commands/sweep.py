from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, shared, sweep_and_report


@click.command()
@click.argument("experiment", required=False)
@shared("out", "games", "seed", "strategies", "set", "vary", "sample", "ask", "precision")
@shared("effort", "from", "no-second-opinions", *WORKERS, "no-report")
def command(experiment: str | None, **options: Any) -> None:
    """Play games, record them and write a report.

    EXPERIMENT is a TOML file, a shipped study, a game, or the folder of a run to repeat. With
    none, the default study of both games is run. The same command resumes a stopped run, and a
    larger --games extends it.

    \b
    Examples:
      balance sweep
      balance sweep my-experiment.toml --out runs/first
      balance sweep lost-cities --vary expedition_cost=10,20,30 --games 200000
      balance sweep magic-city --set cards=cards.xlsx --ask challenge_values
    """
    from experiments.sweeping.repeating import study_named

    sweep_and_report(study_named(experiment, changes_of(options)), options)
