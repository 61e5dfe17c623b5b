"""The commands that need no run."""

import json
import random
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import click

from experiments.commands.options import answer_each, changes_of, lines_of, shared
from experiments.files.errors import BadInput, BalanceError, log, shown
from reports.shell import pasteable


@click.command()
@click.argument("game", required=False)
def list_command(game: str | None) -> None:
    """Show the games, parameters, strategies, questions, figures and studies on offer.

    With GAME (a name or a file of your own), show that game alone, with its strategies' weights.

    \b
    Examples:
      balance list
      balance list magic-city
    """
    pass

    from experiments.commands.listing import listing

    click.echo("\n".join(listing(game)))


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--game",
    type=click.Choice(["deck-builder", "magic-city", "night-ferry", "penny-circus"]),
    default="magic-city",
    help="What to start from: a game's sheets, or a game in one file to make your own.",
)
def init_command(folder: Path, game: str) -> None:
    """Write a folder of starter files to edit.

    They are a commented experiment, and what it plays: a deck-builder's sheet, Magic City's sheets
    and a strategy, or the rules of a small game. A file that is already there is left as it is.

    \b
    Examples:
      balance init my-game --game deck-builder   a deck-builder of your own, with no Python
      balance init my-design                     your own cards for Magic City
      balance init my-game --game night-ferry    a game of your own
      balance init my-game --game penny-circus   a card game of your own, with its sheet
    """
    from experiments.starter import starter_files, write_starter

    files = starter_files(game)
    for line in write_starter(files, folder):
        click.echo(line)
    check, sweep = (
        pasteable("balance", c, folder / next(iter(files))) for c in ("validate", "sweep")
    )
    click.echo(f"After an edit: {check}\nNext: {sweep}")


@click.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--game", metavar="GAME", help="The game that a strategy file or a list is for.")
def validate_command(file: str, as_json: bool, game: str | None) -> None:
    """Print what was understood of a file, or every mistake in it.

    FILE is an experiment, a card or challenge list, a strategy file, trained weights or a game
    of your own. Strategies and games are compiled, and tried in a few games.

    \b
    Examples:
      balance validate experiment.toml
      balance validate cards.xlsx --json
      balance validate "cards.xlsx#Second draft"
      balance validate cards.csv --game my_game.py
      balance validate my_bots.py:hoarder
      balance validate night_ferry.py
    """
    from experiments.files.errors import BalanceError
    from experiments.validating import as_text, validate

    try:
        understood = validate(file, game)
    except BalanceError as error:
        if as_json:
            mistakes = list(error.args)
            click.echo(json.dumps({"format": 1, "ok": False, "file": file, "mistakes": mistakes}))
        raise
    answer = {"format": 1, "ok": True, "file": file, "mistakes": [], **understood}
    click.echo(json.dumps(answer, indent=1) if as_json else as_text(file, understood))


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
def play_command(game: str, seat: int, deal: int | None, **options: Any) -> None:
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
    from experiments.files.code import place_of
    from experiments.playing.session import Session, seat_person
    from experiments.running.replay import explained
    from experiments.setup.study import load_experiment
    from simulator.errors import CompileError
    from simulator.game import player_name

    experiment = load_experiment(game, replace(changes_of(options), questions=[]))
    if deal is None:
        deal = random.randrange(_DEALS) if options["seed"] is None else 0
    roster, lines = experiment.roster, lines_of(sys.stdin.buffer)
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()

    def ask(prompt: str) -> str | None:
        click.echo(f"{prompt} " if at_a_terminal else prompt, nl=not at_a_terminal)
        line = next(lines, None)
        if line is None and at_a_terminal:
            click.echo()
        return line

    with explained(roster, experiment.series):
        replay = seat_person(experiment, seat, deal)
        title, seed = roster.game.title or roster.game.name, experiment.file.seed
        click.echo(f"{title}. For this deal again, add: --seed {seed} --deal {deal}")
        for each, name in enumerate(replay.seated):
            click.echo(f"{player_name(each)} (seat {each}): {'you' if each == seat else name}")
        lay_out = _in_columns if at_a_terminal else "\n".join
        try:
            Session(replay, seat, ask, click.echo, lay_out).play()
        except (BalanceError, CompileError, OSError):
            raise
        except Exception as error:
            if not roster.user_paths:
                raise
            place = place_of(error, roster.user_paths) or ", ".join(
                dict.fromkeys(roster.user_paths)
            )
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


@click.command()
@click.argument("file", type=click.File("rb"))
def referee_command(file: IO[bytes]) -> None:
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


@click.command()
@click.argument("game")
@click.option("--strategy", default="default", metavar="NAME", help="Who advises.")
@shared("seed", "set")
def advise_command(game: str, strategy: str, **options: Any) -> None:
    """Give a strategy's move in each position read from standard input.

    GAME is a game, or an experiment whose rules to use. A position is one line of JSON, and is
    answered at once. "mine" and "theirs" are expedition cards in the order played, "discards" is
    all piles with each suit bottom to top, "known" is what the opponent took from piles and still
    holds, and "deck" is the number of cards left.

    \b
    A line:
      {"hand": ["YH", "Y4", "Y7", "B2", "W9", "G3", "G10", "R5"], "mine": [],
       "theirs": [], "discards": [], "known": [], "deck": 44}

    \b
    Examples:
      balance advise lost-cities --strategy search < positions.jsonl
      balance advise lost-cities --strategy my_bots.py:hoarder --set suits=6
    """
    from experiments.running.backends import Workers
    from experiments.setup.study import load_experiment
    from experiments.training.learners import with_trained
    from simulator.errors import CompileError

    experiment = load_experiment(game, replace(changes_of(options), questions=[]))
    roster, (point, *others) = experiment.roster.including(strategy, Path()), experiment.points
    adviser = roster.plugin.adviser
    if adviser is None:
        raise BadInput(
            f"{roster.game.name} has no notation for positions, so none can be advised on"
        )
    if others:
        raise BadInput(f"{game}: it varies the rules; choose one value for each with --set")
    roster = roster.reweighted(strategy, strategy, point.weights.get(strategy, {}))
    seated = replace(experiment, roster=roster, points=[point.with_strategies(strategy)])
    roster = with_trained(seated, Workers()).roster
    chosen, settings = roster.strategy(strategy), point.settings(roster.game)
    if caveat := chosen.caveat and chosen.caveat(settings, chosen.weights):
        log.warning("%s: %s", strategy, caveat)
    try:
        advise = adviser(chosen, settings, experiment.file.seed, roster.user_paths)
        answer_each(sys.stdin.buffer, "standard input", advise)
    except CompileError as error:
        from experiments.running.replay import compile_message

        raise BalanceError(compile_message(roster, error)) from None
