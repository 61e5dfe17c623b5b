"""The commands that make a run or read one."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from experiments.commands.options import (
    WORKERS,
    changes_of,
    command_line,
    shared,
    sweep_and_report,
    workers_of,
)
from experiments.files.errors import BadInput, Mistakes
from reports.shell import pasteable


@click.command()
@click.argument("experiment", required=False)
@shared("out", "games", "seed", "strategies", "set", "vary", "sample", "ask", "precision")
@shared("effort", "from", "no-second-opinions", *WORKERS, "no-report")
@click.option("--watch", is_flag=True, help="Sweep again on each save, and show what changed.")
def sweep_command(experiment: str | None, watch: bool, **options: Any) -> None:
    """Play games, record them and write a report.

    EXPERIMENT is a TOML file, a shipped study, a game, or the folder of a run to repeat. With
    none, the default study of both games is run. The same command resumes a stopped run, and a
    larger --games extends it.

    \b
    Examples:
      balance sweep
      balance sweep my-experiment.toml --out runs/first
      balance sweep lost-cities --vary expedition_cost=10,20,30 --games 200000
      balance sweep magic-city --set cards=cards.xlsx --ask challenge_values
      balance sweep my_game.py --watch
    """
    if watch:
        from experiments.sweeping.watch_steps import Request
        from experiments.sweeping.watching import Watch

        out, workers, reports = options["out"], workers_of(options), not options["no_report"]
        Watch(Request(experiment, changes_of(options), out, workers, reports, sys.argv[1:])).run()

    from experiments.sweeping.resuming import study_named

    sweep_and_report(study_named(experiment, changes_of(options)), options)


@click.command()
@click.argument("game")
@shared("out", "games", "seed", "strategies", "set", "vary", "effort", *WORKERS, "no-report")
def tournament_command(game: str, **options: Any) -> None:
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
    from experiments.setup.study import tournament_of

    sweep_and_report(tournament_of(game, changes_of(options)), options, "tournament")


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
def report_command(run: Path) -> None:
    """Rebuild a run's report from its folder, playing nothing.

    It works on a stopped run too, and says that the run is partial.

    \b
    Example:
      balance report runs/magic-city
    """
    from experiments.store.stored_run import StoredRun
    from experiments.sweeping.report import write_report

    click.echo(write_report(StoredRun.open(run)))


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
def compare_command(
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
def replay_command(run: Path, game_id: int, point: int, question: str, uncompiled: bool) -> None:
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


@click.command()
@click.argument("experiment")
@click.option("--strict", is_flag=True, help="Fail on an undecided target too.")
@click.option(
    "--error-rate",
    type=click.FloatRange(1e-6, 0.5),
    default=0.05,
    metavar="P",
    help="The chance allowed of any wrong verdict; by default 0.05.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Write a report to this folder."
)
@shared(
    "games", "seed", "strategies", "set", "vary", "sample", "effort", "from", *WORKERS, "no-report"
)
def check_command(experiment: str, strict: bool, error_rate: float, **options: Any) -> None:
    """Test an experiment's design targets, and exit with 1 if one is missed.

    It plays until each target in [targets] is decided at every point. --games is the most that it
    plays at a point; a target still open then is undecided. It writes nothing unless --out names
    a folder for report.html and summary.json.

    \b
    Examples:
      balance check my-design.toml
      balance check my-design.toml --strict --games 500000
      balance check magic-city-rebalance --set starting_workers=2 --out runs/check
    """
    from experiments.balancing.check import check, page_of, refuse_unless_writable, write_page
    from experiments.setup.study import load_experiment
    from experiments.setup.targets import with_target_questions
    from experiments.store.folder import RunFolder
    from experiments.training.learners import with_trained
    from reports.sections.targets import Status, check_section, check_text, worst

    if not error_rate > 0:  # nan
        raise click.BadParameter("it must be a number", param_hint="--error-rate")
    loaded = load_experiment(experiment, replace(changes_of(options), questions=[]))
    if options["out"]:
        refuse_unless_writable(options["out"])
    with workers_of(options).started() as workers:
        loaded = with_trained(with_target_questions(loaded), workers)
        judged = check(loaded, workers, error_rate)
    click.echo(check_text(judged, error_rate, strict))
    if options["out"]:
        page = page_of(loaded, "Check", [check_section(judged, error_rate)], command_line())
        click.echo(write_page(RunFolder(options["out"]), page, not options["no_report"]))
    if worst(judged) == Status.MISSED or (strict and worst(judged) == Status.UNDECIDED):
        raise SystemExit(1)


@click.command()
@click.argument("experiment")
@click.option("--retrain", is_flag=True, help="Fit heuristics anew as the rules move.")
@click.option("--strict", is_flag=True, help="Fail if a target is left undecided too.")
@shared(
    "out",
    "games",
    "seed",
    "strategies",
    "set",
    "vary",
    "sample",
    "effort",
    "from",
    *WORKERS,
    "no-report",
)
def tune_command(experiment: str, retrain: bool, strict: bool, **options: Any) -> None:
    """Find the smallest change of rules that meets the design targets.

    It moves the values in [tune] until [targets] holds at every point, keeps any order given
    there, and confirms the answer on --games fresh games a point. It writes tuned.toml, a copy of
    each sheet that changes and a report of before and after. If nothing meets the targets, it shows
    the nearest trade-off and exits with 1.

    \b
    Examples:
      balance tune magic-city-rebalance
      balance tune my-design.toml --out runs/tuned --retrain
      balance sweep runs/tuned/tuned.toml
    """
    from experiments.balancing.check import page_of, refuse_unless_writable, write_page
    from experiments.balancing.tuned_files import (
        refuse_to_replace_inputs,
        tuned_toml,
        write_copies,
        write_lists,
    )
    from experiments.balancing.tuner import refuse_unless_tunable, tune
    from experiments.setup.study import load_experiment
    from experiments.store.folder import RunFolder, default_paths
    from reports.sections.targets import Status
    from reports.sections.tuning import copy_text, tuning_sections, tuning_text

    changes = replace(changes_of(options), questions=[])
    given = load_experiment(experiment, changes)
    refuse_unless_tunable(given, retrain)
    paths = default_paths(f"{given.source.name}-tuned")
    folder = RunFolder(options["out"] or next(path for path in paths if RunFolder(path).is_free))
    refuse_unless_writable(folder.path)
    refuse_to_replace_inputs(given, changes, folder.path)
    with folder.writing(), workers_of(options).started() as workers:
        tuned = tune(given, workers, retrain)
        click.echo(tuning_text(tuned.account))
        text = tuned_toml(given, changes, tuned, folder.path)
        path = folder.write_editable("tuned.toml", text)
        click.echo(f"Experiment: {path}")
        for sheet in write_lists(tuned, folder):
            click.echo(f"Sheet: {sheet}")
        copies = list(write_copies(tuned, folder))
        for copy in copies:
            click.echo(copy_text(copy))
        sweep = "For a full report on this design:", pasteable("balance", "sweep", f"./{path.name}")
        sections = tuning_sections(tuned.account, [sweep], copies)
        page = page_of(tuned.experiment, "Tuning", sections, command_line())
        click.echo(write_page(folder, page, not options["no_report"]))
    status = tuned.account.status
    if status == Status.MISSED or (strict and status == Status.UNDECIDED):
        raise SystemExit(1)


@click.command()
@click.argument("game")
@click.option(
    "--strategy", metavar="NAME", help="The one to train; by default the game's usual player."
)
@shared("against")
@click.option("--generations", type=click.IntRange(1), metavar="N", help="How long to train.")
@shared("out", "games", "seed", "set", "vary", "ask", "effort", "from", *WORKERS)
def train_command(game: str, strategy: str | None, generations: int | None, **options: Any) -> None:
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
    from experiments.sweeping.resuming import study_named
    from experiments.training.by_hand import trained, weights_file
    from experiments.training.fitting import Training

    experiment = only_part(study_named(game, changes_of(options)), game)
    roster, field = experiment.roster, [name for name in options["against"] or () if name]
    strategy = strategy or roster.plugin.usual_player
    for label in (strategy, *field):
        roster = roster.including(label, Path())
    for point in experiment.points:
        Mistakes(roster.unmatched((strategy, *field), point)).raise_any()
    path = _weights_path(options["out"], f"{roster.game.name}-{roster.source_of(strategy).name}")
    RunFolder(path.parent).refuse_unless_writable()
    with workers_of(options).started() as workers:
        seed, games = experiment.file.seed, options["games"]
        training = Training(
            roster, strategy, experiment.points, field, seed, workers, games, generations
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
