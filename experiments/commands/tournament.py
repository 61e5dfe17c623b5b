from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, shared, sweep_and_report


@click.command()
@click.argument("game")
@shared("out", "games", "seed", "strategies", "set", "vary", "effort", *WORKERS, "no-report")
def command(game: str, **options: Any) -> None:
    """Rank strategies: all against all on mirrored deals, with ratings and the best mix.

    GAME is a game, or an experiment whose rules and strategies to use. It is played at 2, 3 and 4
    players where the rules allow, unless you set or vary `players`. --games is for each match-up.
    With no --strategies, all take part but the slow `search`.

    \b
    Examples:
      balance tournament lost-cities
      balance tournament magic-city --set players=3
      balance tournament lost-cities --strategies default,learned,my_bots.py:hoarder
    """
    from experiments.setup.tournament import tournament_of

    sweep_and_report(tournament_of(game, changes_of(options)), options, "tournament")
