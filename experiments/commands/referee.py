import json
from collections.abc import Mapping
from typing import IO, Any

import click

from experiments.commands._lines import answer_each
from experiments.files.errors import BadInput, shown


@click.command()
@click.argument("file", type=click.File("rb"))
def command(file: IO[bytes]) -> None:
    """Replay written-down games, and print each one's scores and legal-move counts.

    FILE is JSON Lines, a game a line, or - for standard input. Seat 0 holds the deck's first 8
    cards, seat 1 the next 8, and the rest are drawn in order. It stops at the first mistake.

    \b
    A line:
      {"game": "lost-cities", "deck": ["Y2", "BH", ...], "moves": ["play Y2 deck", ...]}

    \b
    Examples:
      balance referee games.jsonl
    """
    name = str(getattr(file, "name", "<stdin>")).replace("<stdin>", "standard input")
    if not answer_each(file, name, _refereed):
        raise BadInput(f"{name}: it holds no game; `balance referee --help` shows how to write one")


def _refereed(written: Mapping[str, Any]) -> str:
    from experiments.plugin.plugin import GameSource, game_names

    name = written.get("game")
    referee = GameSource(str(name)).plugin.referee if name in game_names() else None
    if referee is None:
        known = (other for other in game_names() if GameSource(other).plugin.referee)
        given = "missing" if name is None else shown(name)
        raise BadInput(f'"game" is {given}, but it must be {" or ".join(map(json.dumps, known))}')
    return json.dumps(referee(written))
