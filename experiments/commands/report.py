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
    from experiments.reporting import write_report
    from experiments.stored import StoredRun

    click.echo(write_report(StoredRun.open(run)))
