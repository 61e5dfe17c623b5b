from pathlib import Path

import click


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
def command(run: Path) -> None:
    """Rebuild a run's report from its folder, playing nothing.

    It works on a stopped run too, and says that the run is partial.

    \b
    Example:
      balance report runs/magic-city
    """
    from experiments.store.stored_run import StoredRun
    from experiments.sweeping.report import write_report

    click.echo(write_report(StoredRun.open(run)))
