from pathlib import Path
from typing import Any

import click

from experiments.commands._options import WORKERS, changes_of, command_line, shared, workers_of
from experiments.files.errors import BadInput, Mistakes


@click.command()
@click.argument("game")
@click.option(
    "--strategy", metavar="NAME", help="The one to train; by default the game's usual player."
)
@shared("against")
@click.option("--generations", type=click.IntRange(1), metavar="N", help="How long to train.")
@shared("out", "games", "seed", "set", "vary", "ask", "effort", "from", *WORKERS)
def command(game: str, strategy: str | None, generations: int | None, **options: Any) -> None:
    """Fit a strategy's weights to a rule set, and confirm the gain on fresh deals.

    GAME is a game, or an experiment whose rules to use. With --vary it trains for all the points
    at once. It writes weights.json in the --out folder (or --out itself, if that ends in .json),
    which an experiment can name as a strategy.

    For a heuristic, --games is for each trial of each generation. learned trains for as long as
    --effort says, or for --generations times --games games, and also for what --ask would try.

    \b
    Examples:
      balance train magic-city --set cards=cards.xlsx --out mine.json
      balance train magic-city --against rusher
      balance train lost-cities --strategy learned --set suits=6 --effort 5
      balance sweep magic-city --strategies mine.json,default
    """
    from experiments.setup.study import only_part
    from experiments.store.folder import RunFolder, free_path
    from experiments.sweeping.repeating import study_named
    from experiments.training.by_hand import trained, weights_file
    from experiments.training.fitting import Training

    experiment = only_part(study_named(game, changes_of(options)), game)
    cast, field = experiment.cast, [name for name in options["against"] or () if name]
    strategy = strategy or cast.plugin.usual_player
    for label in (strategy, *field):
        cast = cast.including(label, Path())
    for point in experiment.points:
        Mistakes(cast.unmatched((strategy, *field), point)).raise_any()
    path = _weights_path(options["out"], f"{cast.game.name}-{cast.source_of(strategy).name}")
    RunFolder(path.parent).refuse_unless_writable()
    with workers_of(options).started() as workers:
        seed, games = experiment.file.seed, options["games"]
        training = Training(
            cast, strategy, experiment.points, field, seed, workers, games, generations
        )
        training, weights, confirmation = trained(training, experiment)
    path = free_path(path)  # Another training may have taken the name meanwhile.
    text = weights_file(training, weights, confirmation, path, command_line())
    RunFolder(path.parent).write(path.name, text)
    click.echo(f"{confirmation}\nWeights: {path}")


def _weights_path(out: Path | None, name: str) -> Path:
    if out is None:
        return Path("runs", f"{name}.json")
    path = out if out.suffix.lower() == ".json" else out / "weights.json"
    if path.exists():
        raise BadInput(f"{path} exists, and is left as it is; name another with --out")
    return path
