import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, command_line, shared, workers_of
from experiments.errors import BadInput


@click.command()
@click.argument("game")
@click.option("--strategy", default="default", metavar="NAME", help="The one to train.")
@click.option("--against", metavar="A,B", help="Find the best reply to this field.")
@click.option("--generations", type=click.IntRange(1), metavar="N", help="How long to train.")
@shared("out", "games", "seed", "set", "vary", *WORKERS)
def command(
    game: str, strategy: str, against: str | None, generations: int | None, **options: Any
) -> None:
    """Fit a strategy's weights to a rule set, and confirm the gain on fresh deals.

    GAME is a game, or an experiment whose rules to use. With --vary it trains for all the points
    at once. --games is for each trial of each generation. It writes weights.json in the --out
    folder (or --out itself, if that ends in .json), which an experiment can name as a strategy.

    \b
    Examples:
      balance train magic-city --set cards=cards.xlsx --out mine.json
      balance train magic-city --against rusher
      balance train lost-cities --strategy learned --set suits=6
      balance sweep magic-city --strategies mine.json,default
    """
    from experiments.running.folder import RunFolder
    from experiments.study import load_experiment
    from experiments.training import Training
    from experiments.training.evolution import evolve
    from experiments.training.result import confirm, weights_file

    experiment = load_experiment(game, replace(changes_of(options), questions=[]))
    field = [name.strip() for name in against.split(",")] if against else []
    cast = experiment.cast
    for label in (strategy, *field):
        cast = cast.including(label, Path())
    path = _free_path(options["out"], f"{cast.game.name}-{cast.source_of(strategy).name}")
    with workers_of(options).started() as workers:
        seed, games = experiment.file.seed, options["games"]
        training = Training(
            cast, strategy, experiment.points, field, seed, workers, games, generations
        )
        source = cast.source_of(strategy)
        weights = cast.plugin.trainers.get("" if source.file else source.name, evolve)(training)
        confirmation = confirm(training, weights)
    if path.exists():  # another training took the name meanwhile
        path = _numbered(path)
    text = weights_file(training, weights, confirmation, path, command_line())
    RunFolder(path.parent).write(path.name, text)
    click.echo(f"{confirmation}\nWeights: {path}")


def _free_path(out: Path | None, name: str) -> Path:
    if out is None:
        return _numbered(Path("runs", f"{name}.json"))
    path = out if out.suffix == ".json" else out / "weights.json"
    if path.exists():
        raise BadInput(f"{path} exists, and is left as it is; name another with --out")
    if any(folder.is_file() for folder in path.parents):
        raise BadInput(f"--out {out}: a file is in the way of that folder; name another")
    return path


def _numbered(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not each.exists())
