"""A tournament, as an experiment whose points are its match-ups."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from pathlib import Path

from experiments.files.errors import BadInput, Mistakes
from experiments.plugin.cases import Case, Value
from experiments.plugin.cast import Cast
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.planning import is_playable
from experiments.setup.study import Study, load_experiment

GAMES = 2400  # for each match-up: whole sets of seatings at two, three and four players
GAMES_WITH_SEARCH = 120
PLAYER_COUNTS = (1, 2, 3, 4)


def tournament_of(name: str, changes: Changes) -> Study:
    experiment = load_experiment(name, replace(changes, strategies=None, questions=[]))
    cast, entrants = _entrants(experiment, changes.strategies)
    matches = [
        _match(table, players, one, field)
        for players, table in _tables(experiment).items()
        for one, field in _pairs(entrants, players, bool(cast.game.won))
    ]
    slow = any(cast.source_of(label).is_search for label in entrants)
    games = changes.games or (GAMES_WITH_SEARCH if slow else GAMES)
    title = f"{cast.game.title or cast.game.name}: tournament"
    experiment = replace(experiment, cast=cast, points=matches).with_keys(
        title=title, games=games, mirrored=True, sample=None, targets={}, precision={}
    )
    return Study(f"{experiment.source.name}-tournament", title, [experiment])


def _pairs(entrants: Sequence[str], players: int, together: bool) -> Iterable[tuple[str, ...]]:
    """Players who have no rival fill a table by themselves."""
    if together or players == 1:
        return [(each, each) for each in entrants]
    return (combinations if players == 2 else permutations)(entrants, 2)


def _entrants(experiment: Experiment, named: Sequence[str] | None) -> tuple[Cast, list[str]]:
    """Those named; or else the game's and the experiment's own, but for the slow `search`."""
    cast, mistakes = experiment.cast, Mistakes()
    if named is None:
        named = [label for label in (*cast.plugin.strategies, *cast.named) if label != "search"]
        if not cast.plugin.has_heuristic:  # its default is random
            named = [*(label for label in named if label != "default"), "search"]
    for label in named:
        with mistakes.gathered("--strategies"):
            cast = cast.including(label, Path())
    if len(set(named)) < 2:
        mistakes.append("--strategies: a tournament needs two or more, as in default,random")
    mistakes.raise_any()
    return cast, list(dict.fromkeys(named))


def _tables(experiment: Experiment) -> dict[int, Case]:
    """By player count: those that the experiment names, or else all that the rules allow."""
    game, points = experiment.cast.game, experiment.points
    if varied := points[0].values.keys() - {"players"}:
        raise BadInput(f"a tournament varies only players; fix {min(varied)} with --set")
    if "players" not in points[0].rules and "players" in game.settings.model_fields:
        others = (points[0].with_rules(players=count) for count in PLAYER_COUNTS)
        points = [case for case in others if is_playable(case, game)] or points
    return {point.players(game): point for point in points}


def _match(table: Case, players: int, one: str, field: str) -> Case:
    values: dict[str, Value] = {"players": players, "one": one, "field": field}
    return replace(table, strategies=(one, *[field] * (players - 1)), values=values)
