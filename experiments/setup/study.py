"""What EXPERIMENT can name: a file, a shipped study or a game. A study may have several parts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from experiments.cases import Case, Value
from experiments.files.code import is_python
from experiments.files.errors import BadInput, Mistakes
from experiments.plugin.plugin import GameSource, Plugin, game_names
from experiments.plugin.roster import Roster
from experiments.setup.experiment import Experiment, is_playable
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from simulator.errors import guess_or_choices

STUDIES = Path(__file__).parents[1] / "studies"
DEFAULT_STUDY = "default"


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    parts: Sequence[Experiment]
    """Each of several parts gets a folder of its own, under its name."""


def study_names() -> list[str]:
    return sorted(path.stem for path in STUDIES.glob("*.toml"))


def find_source(name: str) -> ExperimentSource:
    if name in game_names() or is_python(name):
        return ExperimentSource(Path(name).stem, {"game": name})
    if name in study_names():
        return ExperimentSource.read(STUDIES / f"{name}.toml")
    if Path(name).suffix or Path(name).is_file():
        return ExperimentSource.read(Path(name))
    valid = [*study_names(), *game_names(), *(path.name for path in Path().glob("*.toml"))]
    raise BadInput(f"{name!r} is not a file, a study or a game{guess_or_choices(name, valid)}")


def load_study(name: str | None, changes: Changes) -> Study:
    source = find_source(name or DEFAULT_STUDY)
    if source.folder != STUDIES or "parts" not in source.content:
        experiment = experiment_of(source, changes)
        return Study(source.name, experiment.file.title, [experiment])
    parts = [ExperimentSource.read(STUDIES / path) for path in source.content["parts"]]
    return study_of(source.name, source.content["title"], parts, changes)


def study_of(name: str, title: str, parts: Sequence[ExperimentSource], changes: Changes) -> Study:
    if len(parts) == 1:
        return Study(name, title, [experiment_of(parts[0], changes)])
    plugins = [GameSource(part.content["game"]).plugin for part in parts]
    experiments, mistakes = [], Mistakes()
    for part, plugin in zip(parts, plugins, strict=True):
        with mistakes.gathered():
            experiments.append(experiment_of(part, _share(changes, plugin, plugins)))
    mistakes.raise_any()
    return Study(name, title, experiments)


def load_experiment(name: str, changes: Changes | None = None) -> Experiment:
    return only_part(load_study(name, changes or Changes()), name)


def only_part(study: Study, name: str) -> Experiment:
    if len(study.parts) > 1:
        raise BadInput(f"{name} has several parts; name one experiment or one game")
    return study.parts[0]


def _share(changes: Changes, plugin: Plugin, plugins: Sequence[Plugin]) -> Changes:
    """One part's changes: all but those that are only for the other parts."""

    def rules(values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: value
            for key, value in values.items()
            if _can_set(plugin, key) or not any(_can_set(other, key) for other in plugins)
        }

    questions = changes.questions and [
        name
        for name in changes.questions
        if name in plugin.questions or not any(name in other.questions for other in plugins)
    ]
    precision = {
        name: error
        for name, error in changes.precision.items()
        if name in plugin.figures() or not any(name in other.figures() for other in plugins)
    }
    changes = replace(changes, set=rules(changes.set), vary=rules(changes.vary))
    return replace(changes, questions=questions, precision=precision)


def _can_set(plugin: Plugin, key: str) -> bool:
    field = plugin.game.settings.model_fields.get(key.partition(".")[0])
    fixed = (
        field and get_origin(field.annotation) is Literal and len(get_args(field.annotation)) == 1
    )
    return (field is not None and not fixed) or key in plugin.wishes


# A tournament, as an experiment whose points are its match-ups.


GAMES = 2400  # for each match-up: whole sets of seatings at two, three and four players
GAMES_WITH_SEARCH = 120
PLAYER_COUNTS = (1, 2, 3, 4)


def tournament_of(name: str, changes: Changes) -> Study:
    experiment = load_experiment(name, replace(changes, strategies=None, questions=[]))
    roster, entrants = _entrants(experiment, changes.strategies)
    matches = [
        _match(table, players, one, field)
        for players, table in _tables(experiment).items()
        for one, field in _pairs(entrants, players, bool(roster.game.won))
    ]
    slow = any(roster.source_of(label).is_search for label in entrants)
    games = changes.games or (GAMES_WITH_SEARCH if slow else GAMES)
    title = f"{roster.game.title or roster.game.name}: tournament"
    experiment = replace(experiment, roster=roster, points=matches).with_keys(
        title=title, games=games, mirrored=True, sample=None, targets={}, precision={}
    )
    return Study(f"{experiment.source.name}-tournament", title, [experiment])


def _pairs(entrants: Sequence[str], players: int, together: bool) -> Iterable[tuple[str, ...]]:
    """Players who have no rival fill a table by themselves."""
    if together or players == 1:
        return [(each, each) for each in entrants]
    return (combinations if players == 2 else permutations)(entrants, 2)


def _entrants(experiment: Experiment, named: Sequence[str] | None) -> tuple[Roster, list[str]]:
    """Those named; or else the game's and the experiment's own, but for the slow `search`."""
    roster, mistakes = experiment.roster, Mistakes()
    if named is None:
        named = [label for label in (*roster.plugin.strategies, *roster.named) if label != "search"]
        if not roster.plugin.has_heuristic:  # its default is random
            named = [*(label for label in named if label != "default"), "search"]
    for label in named:
        with mistakes.gathered("--strategies"):
            roster = roster.including(label, Path())
    if len(set(named)) < 2:
        mistakes.append("--strategies: a tournament needs two or more, as in default,random")
    mistakes.raise_any()
    return roster, list(dict.fromkeys(named))


def _tables(experiment: Experiment) -> dict[int, Case]:
    """By player count: those that the experiment names, or else all that the rules allow."""
    game, points = experiment.roster.game, experiment.points
    if varied := points[0].values.keys() - {"players"}:
        raise BadInput(f"a tournament varies only players; fix {min(varied)} with --set")
    if "players" not in points[0].rules and "players" in game.settings.model_fields:
        others = (points[0].with_rules(players=count) for count in PLAYER_COUNTS)
        points = [case for case in others if is_playable(case, game)] or points
    return {point.players(game): point for point in points}


def _match(table: Case, players: int, one: str, field: str) -> Case:
    values: dict[str, Value] = {"players": players, "one": one, "field": field}
    return replace(table, strategies=(one, *[field] * (players - 1)), values=values)
