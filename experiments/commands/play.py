import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from experiments.commands._lines import lines_of
from experiments.commands._options import changes_of, shared
from experiments.files.errors import BadInput, BalanceError

_DEALS = 100_000  # from which one is drawn
_SHORT_LIST = 10


@click.command()
@click.argument("game")
@click.option("--seat", type=click.IntRange(0), default=0, metavar="N", help="Yours; 0 starts.")
@click.option(
    "--deal",
    type=click.IntRange(0, 2**31 - 1),
    metavar="N",
    help="Play the deal of a sweep's game N. By default a new one each time, or 0 with --seed.",
)
@shared("seed", "strategies", "set", "effort")
def command(game: str, seat: int, deal: int | None, **options: Any) -> None:
    """Play a game yourself, against the strategies.

    GAME is a game, or an experiment whose rules to use. You see only what your seat may see. Type
    the number of a move, or h for a hint, u to undo, t for the table, q to quit. --strategies
    names who fills the other seats.

    \b
    Examples:
      balance play lost-cities
      balance play magic-city --set players=3 --strategies rusher,default --seat 2
      balance play my_game.py --seed 7
    """
    from experiments.playing.seating import seat_person
    from experiments.playing.session import Session
    from experiments.plugin.userfiles import place_of
    from experiments.running.failures import explained
    from experiments.setup.study import load_experiment
    from simulator.errors import CompileError

    experiment = load_experiment(game, replace(changes_of(options), questions=[]))
    if deal is None:
        deal = random.randrange(_DEALS) if options["seed"] is None else 0
    cast, lines = experiment.cast, lines_of(sys.stdin.buffer)
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()

    def ask(prompt: str) -> str | None:
        click.echo(f"{prompt} " if at_a_terminal else prompt, nl=not at_a_terminal)
        line = next(lines, None)
        if line is None and at_a_terminal:
            click.echo()
        return line

    with explained(cast, experiment.series):
        replay = seat_person(experiment, seat, deal)
        title, seed = cast.game.title or cast.game.name, experiment.file.seed
        click.echo(f"{title}. For this deal again, add: --seed {seed} --deal {deal}")
        for each, name in enumerate(replay.seated):
            click.echo(f"seat {each}: {'you' if each == seat else name}")
        lay_out = _in_columns if at_a_terminal else "\n".join
        try:
            Session(replay, seat, ask, click.echo, lay_out).play()
        except (BalanceError, CompileError, OSError):
            raise
        except Exception as error:
            if not cast.user_paths:
                raise
            place = place_of(error, cast.user_paths) or ", ".join(dict.fromkeys(cast.user_paths))
            raise BadInput(f"{place}: {type(error).__name__}: {error}") from None


def _in_columns(moves: Sequence[str]) -> str:
    """A long list would push the table off the screen."""
    from rich.columns import Columns
    from rich.console import Console
    from rich.text import Text

    if len(moves) <= _SHORT_LIST:
        return "\n".join(moves)
    with (console := Console()).capture() as captured:
        console.print(Columns(map(Text, moves), padding=(0, 3), column_first=True))
    return captured.get().rstrip()
