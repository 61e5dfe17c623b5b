import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from experiments.commands._lines import answer_each
from experiments.commands._options import changes_of, shared
from experiments.files.errors import BadInput, BalanceError, log


@click.command()
@click.argument("game")
@click.option("--strategy", default="default", metavar="NAME", help="Who advises.")
@shared("seed", "set")
def command(game: str, strategy: str, **options: Any) -> None:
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
    cast, (point, *others) = experiment.cast.including(strategy, Path()), experiment.points
    adviser = cast.plugin.adviser
    if adviser is None:
        raise BadInput(f"{cast.game.name} has no notation for positions, so none can be advised on")
    if others:
        raise BadInput(f"{game}: it varies the rules; choose one value for each with --set")
    cast = cast.reweighted(strategy, strategy, point.weights.get(strategy, {}))
    seated = replace(experiment, cast=cast, points=[point.with_strategies(strategy)])
    cast = with_trained(seated, Workers()).cast
    chosen, settings = cast.strategy(strategy), point.settings(cast.game)
    if caveat := chosen.caveat and chosen.caveat(settings, chosen.weights):
        log.warning("%s: %s", strategy, caveat)
    try:
        advise = adviser(chosen, settings, experiment.file.seed, cast.user_paths)
        answer_each(sys.stdin.buffer, "standard input", advise)
    except CompileError as error:
        from experiments.running.failures import compile_message

        raise BalanceError(compile_message(cast, error)) from None
