"""Rules such as `card_points`, which override a column of a list such as `cards`."""

from collections.abc import Iterator, Sequence
from typing import Any

from experiments.plugin.plugin import Plugin
from simulator.game import Game
from simulator.settings import Settings

Rows = tuple[Settings, ...]


def fingerprint(game: Game, settings: Settings) -> bytes:
    """Equal for any two settings that play the same game."""
    return bytes(game.packed(settings).tobytes())


def overriding_rules(plugin: Plugin) -> Iterator[tuple[str, str, str]]:
    """Each such rule, with its list and its column."""
    for name, kind in plugin.lists.items():
        for column in kind.row.model_fields:
            rule = f"{name.removesuffix('s')}_{column}"
            if rule in plugin.game.settings.model_fields:
                yield rule, name, column


def values_in_force(plugin: Plugin, settings: Settings, key: str, example: Any) -> list[Any]:
    """What the rows hold now that a key such as `challenge_points.pair` would override."""
    for rule, name, column in overriding_rules(plugin):
        if key.startswith(f"{rule}."):
            alone = settings.model_copy(update={rule: {key.removeprefix(f"{rule}."): example}})
            rows = edited_lists(plugin, settings).get(name, getattr(settings, name))
            return [
                getattr(rows[n], column)
                for n in _overridden(plugin.game, alone, rule, name, column)
            ]
    return []


def edited_lists(plugin: Plugin, settings: Settings) -> dict[str, Rows]:
    """The lists with their overrides written in; none unless these play the very same game."""
    plain = settings
    for rule, name, column in overriding_rules(plugin):
        rows, edits = list(getattr(plain, name)), []
        for key, value in getattr(settings, rule).items():
            alone = settings.model_copy(update={rule: {key: value}})
            edits.append((_overridden(plugin.game, alone, rule, name, column), value))
        for places, value in sorted(edits, key=lambda edit: -len(edit[0])):  # the narrowest wins
            for place in places:
                rows[place] = rows[place].model_copy(update={column: value})
        plain = plain.model_copy(update={name: tuple(rows), rule: {}})
    same = fingerprint(plugin.game, plain) == fingerprint(plugin.game, settings)
    return {name: getattr(plain, name) for name in plugin.lists if same}


def _overridden(game: Game, settings: Settings, rule: str, name: str, column: str) -> Sequence[int]:
    """The rows that the rule's one key names, or else those whose own value no longer matters."""
    rows, (key,) = getattr(settings, name), getattr(settings, rule)
    if named := [n for n, row in enumerate(rows) if next(iter(row))[1] == key]:
        return named
    before = fingerprint(game, settings)

    def matters(place: int) -> bool:
        value = getattr(rows[place], column)
        other = abs(value - 1) if isinstance(value, int) else ""
        nudged = (*rows[:place], rows[place].model_copy(update={column: other}), *rows[place + 1 :])
        return other == value or before != fingerprint(
            game, settings.model_copy(update={name: nudged})
        )

    return [place for place in range(len(rows)) if not matters(place)]
