"""Cases and series: the settings that get played."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import cycle, islice, permutations
from typing import Any, get_origin

from pydantic import ValidationError

from experiments.files.errors import BadInput, explain
from experiments.files.lists import Listed
from reports.manifest import GAMES as GAMES
from simulator.game import MAX_PLAYERS, Game, players_of
from simulator.luck import luck_of
from simulator.settings import Settings

Value = bool | int | float | str


@dataclass(frozen=True)
class Case:
    """One setting to play: a point of a sweep, or one case of a question."""

    rules: Mapping[str, Any]
    """Only those that were set. A table such as {"2": 60, "3": 80} goes by player count."""
    strategies: tuple[str, ...]
    """A shorter list repeats to fill the seats."""
    values: Mapping[str, Value] = field(default_factory=dict)
    """What tells it from the other cases; each becomes a column."""
    weights: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Other weights for some of the strategies, in this case only."""
    fork_settings: tuple[int, ...] = ()
    """From `Fork.settings`, which takes them by name."""
    deals: int = 0
    """The cases of a series share their deals if they have the same number here."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """What its question found out in making it, for its loop and the report."""

    def seed_in(self, series_seed: int) -> int:
        return luck_of(series_seed, -self.deals) if self.deals else series_seed

    def with_rules(self, **rules: Any) -> "Case":
        return replace(self, rules={**self.rules, **rules})

    def with_strategies(self, *strategies: str) -> "Case":
        return replace(self, strategies=strategies)

    def labelled(self, fork_settings: tuple[int, ...] = (), /, **values: Value) -> "Case":
        return replace(self, values=values, fork_settings=fork_settings)

    def settings(self, game: Game) -> Settings:
        return checked_settings(game, self.rules)

    def players(self, game: Game) -> int:
        return players_of(self.settings(game))

    def lineup(self, players: int) -> tuple[str, ...]:
        return tuple(islice(cycle(self.strategies), players))


@dataclass(frozen=True)
class Series:
    """Cases whose rows share a table, and whose games share their deals."""

    name: str
    """GAMES, or a question's name."""
    cases: Sequence[Case]
    games: int
    seed: int
    mirrored: bool = False
    """Each deal is played once in every seating."""


class BadRules(BadInput):
    """Mistakes that each start with the rule's name."""


def checked_settings(game: Game, rules: Mapping[str, Any]) -> Settings:
    """Raises BadRules with every mistake in the values, and every conflict among the sound ones."""
    values, mistakes = _in_force(game, rules)
    try:
        settings = game.settings(**values)
    except ValidationError as invalid:
        for error in invalid.errors():
            place = ".".join(map(str, error["loc"]))
            mistakes.append(f"{place}: {explain(dict(error), game.settings.model_fields)}")
        raise BadRules(*mistakes, *_conflicts_beside(game, values, invalid)) from None
    mistakes += [f"{name}: {reason}" for name, reason in settings.conflicts()]
    if not game.fewest_players <= players_of(settings) <= MAX_PLAYERS:
        solo = "; a game for one needs `won` or `payoffs=True`" if players_of(settings) == 1 else ""
        mistakes.append(f"players: must be {game.fewest_players} to {MAX_PLAYERS}{solo}")
    if mistakes:
        raise BadRules(*mistakes)
    return settings


def _conflicts_beside(game: Game, values: Mapping[str, Any], invalid: ValidationError) -> list[str]:
    wrong = {error["loc"][0] for error in invalid.errors() if error["loc"]}
    try:
        rest = game.settings(**{name: v for name, v in values.items() if name not in wrong})
    except ValidationError:
        return []
    return [f"{name}: {reason}" for name, reason in rest.conflicts() if name not in wrong]


def _in_force(game: Game, rules: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    players_field = game.settings.model_fields.get("players")
    players = str(rules.get("players", players_field and players_field.default))
    values, mistakes = {}, []
    for name, value in rules.items():
        if by_player_count(value) and not _is_by_name(game, name, value):
            counts = range(game.fewest_players, MAX_PLAYERS + 1)
            if name == "players" or not all(int(count) in counts for count in value):
                mistakes.append(f"{name}: a table by player count has keys such as 2, 3 and 4")
            if players not in value:
                continue
            value = value[players]
        values[name] = value.rows if isinstance(value, Listed) else value
    return values, mistakes


def _is_by_name(game: Game, name: str, table: Mapping[str, Any]) -> bool:
    """`card_points = {7 = 2}` is about a card called 7, not about seven players."""
    rule = game.settings.model_fields.get(name)
    takes_a_table = rule is not None and get_origin(rule.annotation) is dict
    return takes_a_table and not any(isinstance(value, Mapping) for value in table.values())


def by_player_count(value: object) -> bool:
    counts = value if isinstance(value, Mapping) else {}
    return bool(counts) and all(len(key) == 1 and key in "0123456789" for key in counts)


def unlike_in_lists(cases: Sequence[Case]) -> list[Case]:
    """One of those that differ only in whole numbers, of which a sweep may have thousands."""
    keys = (tuple(id(v) for v in c.rules.values() if not isinstance(v, int)) for c in cases)
    return list(dict(zip(keys, cases, strict=True)).values())


@cache
def seatings(lineup: tuple[str, ...]) -> list[tuple[int, ...]]:
    """Each distinct seating, as places in the lineup. Games cycle through them, as given first."""
    return list(dict.fromkeys(permutations([lineup.index(name) for name in lineup])))


def column_value(value: Any) -> Value:
    """A varied value as its column holds it."""
    if isinstance(value, Listed):
        return value.label
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ",".join(value)
    return value if isinstance(value, Value) else json.dumps(value, default=column_value)
