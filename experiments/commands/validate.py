import json

import click


@click.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--game", metavar="GAME", help="The game that a strategy file or a list is for.")
def command(file: str, as_json: bool, game: str | None) -> None:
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
