from pathlib import Path

import click


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("game_id", type=click.IntRange(0, 2**31 - 1))
@click.option("--point", type=click.IntRange(0), default=0, metavar="N", help="Of a sweep, from 0.")
@click.option("--question", default="games", metavar="NAME", help="Show a game of that question.")
@click.option(
    "--uncompiled",
    is_flag=True,
    help="Run your strategies as plain Python, from their files as they are now, so that "
    "breakpoint() and print() work. The game need not have been recorded.",
)
def command(run: Path, game_id: int, point: int, question: str, uncompiled: bool) -> None:
    """Show one recorded game, move by move.

    \b
    Examples:
      balance replay runs/magic-city 1234
      balance replay runs/default/magic-city 7 --point 2
      balance replay runs/mine 31 --uncompiled
    """
    from experiments.sweeping.recorded_games import debugged_game, recorded_game

    for line in (debugged_game if uncompiled else recorded_game)(run, question, point, game_id):
        click.echo(line)
