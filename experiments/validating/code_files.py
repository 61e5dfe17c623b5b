"""Trying out a user's game, strategies or trained weights."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from experiments.cases import BadRules, Case
from experiments.files.code import UserFile, is_python
from experiments.files.errors import BadInput, BalanceError, Mistakes
from experiments.files.strategies import functions_in, read_weights, strategy_functions
from experiments.plugin.plugin import GameSource, game_names, games_imported_by
from experiments.plugin.roster import Roster
from experiments.plugin.trial_games import is_users, try_game
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.validating.list_files import lists_of
from simulator.game import MAX_PLAYERS, Game
from simulator.jit.kernels import annotation_fault
from simulator.jit.records import dtype_of

if TYPE_CHECKING:
    import pandas as pd

TRIAL_GAMES = 20
CHECKED_GAMES = 10  # for each player count


def play_a_few(roster: Roster, cases: Sequence[Case]) -> "pd.DataFrame":
    from experiments.running.backends import Workers  # a spreadsheet's check needs no pandas
    from experiments.running.runner import play_cases

    return play_cases(roster, cases, TRIAL_GAMES, seed=1, workers=Workers(1))


def _plain_games(game: str) -> Experiment:
    return experiment_of(ExperimentSource(game, {"game": game}), Changes(questions=[]))


def defines_a_game(name: str) -> bool:
    """Or means to: a file that has the rules and lacks `Game(...)` is told so."""
    file = UserFile.read(Path(name))
    names = vars(file.module)
    return names.get("Game") is Game or "set_up" in names or "Game(" in file.source


def game_file(name: str) -> dict[str, Any]:
    experiment = _plain_games(name)
    game, cases = experiment.roster.game, _by_player_count(experiment)
    for case in cases.values():
        try_game(game, case.settings(game), CHECKED_GAMES)
    try:
        games = play_a_few(experiment.roster, [c.with_strategies("random") for c in cases.values()])
    except BalanceError as error:
        raise BadInput(*error.args) from None
    plugin = experiment.roster.plugin
    cells = (each.rule for each in plugin.overrides if is_users(game))
    defaults = experiment.base.settings(game).resolved({*plugin.lists, *cells})
    return {
        "kind": "game",
        "game": game.name,
        "players": list(cases),
        "parameters": defaults,
        "strategies": list(experiment.roster.plugin.strategies),
        "games_checked": CHECKED_GAMES * len(cases),
        "stalled_share": round(float(games["stalled"].mean()), 3),
        "columns": list(games.columns),
        "lists": lists_of(experiment),
    }


def _by_player_count(experiment: Experiment) -> dict[int, Case]:
    cases = {}
    for players in range(experiment.roster.game.fewest_players, MAX_PLAYERS + 1):
        case = experiment.base.with_rules(players=players)
        with suppress(BadRules):
            cases[case.players(experiment.roster.game)] = case
    return cases


def strategy_file(name: str, functions: Sequence[str], game: str | None) -> dict[str, Any]:
    file = UserFile.read(Path(name))
    for each in functions_in(file).values():
        if fault := annotation_fault(each):
            raise BadInput(f"{name}, line {each.__code__.co_firstlineno}: {fault}")
    functions = functions or list(strategy_functions(file))
    if not functions:
        raise BadInput(
            f"{name}: it has no strategy, which is a function of (table, me, rules, rng), "
            "and no game, as in `game = Game(...)`"
        )
    return _tried("strategies", game or _game_of(file), [f"{name}:{each}" for each in functions])


def weights_file(name: str, game: str | None) -> dict[str, Any]:
    game = game or read_weights(Path(name)).game
    if game not in game_names() and not is_python(game):
        raise BadInput(f"{name}: it is for {game!r}; name that game's file with --game")
    return _tried("weights", game, [name])


def _tried(kind: str, game: str, labels: Sequence[str]) -> dict[str, Any]:
    experiment = _plain_games(game)
    roster, mistakes = experiment.roster, Mistakes()
    for label in labels:
        with mistakes.gathered():
            roster = roster.including(label, Path())
    mistakes.raise_any()
    for label in labels:
        try:
            play_a_few(roster, [experiment.base.with_strategies(label, "random")])
        except BalanceError as error:
            mistakes += error.args
    if mistakes:
        raise BalanceError("\n".join(mistakes))
    strategies = {
        label: {"about": strategy.about, "weights": strategy.named_weights}
        for label, strategy in zip(labels, map(roster.strategy, labels), strict=True)
    }
    return {
        "kind": kind,
        "game": roster.game.name,
        "games_each": TRIAL_GAMES,
        "strategies": strategies,
    }


def _game_of(file: UserFile) -> str:
    """The game that the file imports, or else whose fields it uses."""
    for path in file.paths[1:]:
        if defines_a_game(path):
            return path
    tree, imported = ast.parse(file.source), games_imported_by(file)
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    games = {name: GameSource(name).plugin.game for name in game_names()}
    signs = {name: (name in imported, len(_fields(game) & used)) for name, game in games.items()}
    best = [name for name in games if signs[name] == max(signs.values())]
    if len(best) > 1:
        raise BadInput(
            f"{file.path}: nothing in it shows which game it is for; add --game with "
            f"{' or '.join(best)}, or the file of a game of your own"
        )
    return best[0]


def _fields(game: Game) -> set[str]:
    records: tuple[type, ...] = (game.table_type, game.seat_type, game.rules_type)
    return {name for record in records for name in _field_names(dtype_of(record))}


def _field_names(dtype: np.dtype[Any]) -> Iterator[str]:
    for name in dtype.base.names or ():
        yield from (name, *_field_names(dtype.base[name]))
