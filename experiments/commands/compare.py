from pathlib import Path

import click

from experiments.commands._options import command_line, shared
from experiments.files.errors import BadInput


def _pairs(_: object, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if wrong := [each for each in given if "=" not in each]:
        raise click.BadParameter(f"write {option.metavar}, not {wrong[0]!r}")
    return {key.strip(): value.strip() for key, value in (each.split("=", 1) for each in given)}


@click.command()
@click.argument("before", type=click.Path(path_type=Path))
@click.argument("after", type=click.Path(path_type=Path))
@click.option(
    "--set",
    "chosen",
    multiple=True,
    callback=_pairs,
    metavar="KEY=VALUE",
    help="With playtests: a rule's value in the games that people played. Repeatable.",
)
@click.option(
    "--column",
    "headers",
    multiple=True,
    callback=_pairs,
    metavar="OURS=HEADER",
    help="With playtests: the sheet's header for one of our columns. Repeatable.",
)
@shared("out")
def command(
    before: Path, after: Path, chosen: dict[str, str], headers: dict[str, str], out: Path | None
) -> None:
    """Show what changed between two runs, or how playtests fit one. It plays nothing.

    It lists how two runs' inputs differ, down to a cell of a card list, and which figures moved,
    are negligible or are undecided. Runs with the same seed are compared deal by deal.

    AFTER may be a sheet of games that people played: a row a game, with columns such as players,
    rounds (or turns), score_1, score_2, won and minutes; or a row a player, with game and score.

    \b
    Examples:
      balance compare runs/before runs/after
      balance compare runs/before runs/after --out reviews/cheaper-hex
      balance compare runs/magic-city playtests.csv
    """
    from experiments.store.stored_run import StoredRun

    if _is_sheet(before) and after.is_dir():
        raise BadInput(f"{before} is not a run folder; name the run first, and playtests second")
    run = StoredRun.open(before)
    if _is_sheet(after):
        from experiments.sweeping.comparison import write_playtests

        click.echo(write_playtests(run, after, chosen, headers, out, command_line()))
    elif chosen or headers:
        raise BadInput("--set and --column are for a sheet of playtests; leave them out")
    else:
        from experiments.sweeping.comparison import write_comparison

        click.echo(write_comparison(run, StoredRun.open(after), out, command_line()))


def _is_sheet(path: Path) -> bool:
    """A missing one is known by its ending, which a sheet's name after # may follow."""
    endings = (".csv", ".tsv", ".xls", ".ods")
    return path.is_file() or (not path.is_dir() and any(e in path.name.lower() for e in endings))
