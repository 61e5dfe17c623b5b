"""What `balance list` shows."""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from experiments.plugin.plugin import GameSource, Plugin, game_names
from experiments.setup.study import find_source, load_experiment, study_names
from reports.page.words import written
from simulator.settings import Settings
from strategies.strategy import Strategy

_WIDTH = 100
_NAME_WIDTH = 44  # a longer name gets a line to itself, and leaves the others their room


def listing(game: str | None) -> Iterator[str]:
    """Every game and the studies; or one game, with its strategies' weights."""
    for name in [game] if game else game_names():
        yield from _game(name, GameSource.find(name, Path()).plugin, with_weights=bool(game))
    if not game:
        titles = ((name, find_source(name).content.get("title", "")) for name in study_names())
        yield from _group("Studies (balance sweep NAME)", titles)


def _game(name: str, plugin: Plugin, with_weights: bool) -> Iterator[str]:
    yield f"{name}: {plugin.game.title or plugin.game.name}"
    fields = plugin.game.settings.model_fields
    yield from _group("Parameters (--set, --vary)", (_parameter(*each) for each in fields.items()))
    strategies = plugin.strategies.values()
    yield from _group("Strategies (--strategies)", ((s.name, s.about) for s in strategies))
    if with_weights:
        weights = ((s.name, _weights(s, plugin)) for s in strategies if s.named_weights)
        yield from _group("Weights (--set weights.STRATEGY.NAME=VALUE)", weights)
    yield from _group("Questions (--ask)", ((q.name, q.about) for q in plugin.questions.values()))
    if wishes := plugin.wishes:
        rows = (
            (name + (f" = {wish.default}" if wish.default else ""), wish.about)
            for name, wish in wishes.items()
        )
        yield from _group("Wishes, for questions (--set)", rows)
    figures = plugin.figures(strategies=["default"], points=_usual_rules(name)).values()
    rows = ((each.name, f"{each.about} (matters from {each.smallest:g})") for each in figures)
    yield from _group("Figures ([targets], --precision)", rows)
    yield ""


def _weights(strategy: Strategy, plugin: Plugin) -> str:
    """A style shows only where it departs from the first player that has the same weights."""
    first = next(s for s in plugin.strategies.values() if s.weights_type is strategy.weights_type)
    usual = {} if first is strategy else first.named_weights
    own = [f"{n}={written(v)}" for n, v in strategy.named_weights.items() if v != usual.get(n)]
    return (f"those of {first.name}" + (", but " if own else "") if usual else "") + ", ".join(own)


def _usual_rules(name: str) -> Iterator[Settings]:
    """Loaded only for a game that needs them to tell the labels of what it records."""
    experiment = load_experiment(name)
    yield experiment.base.settings(experiment.roster.game)


def _parameter(name: str, field: Any) -> tuple[str, str]:
    limits = {
        key: getattr(m, key) for m in field.metadata for key in ("ge", "le") if hasattr(m, key)
    }
    allowed = f" ({limits['ge']} to {limits['le']})" if len(limits) == 2 else ""
    plain = not field.is_required() and field.default not in (None, {}, ())
    with_default = f"{name} = {written(field.default)}" if plain else name
    shown = with_default if len(with_default) <= _WIDTH else name  # a sheet is too long to show
    return shown, (field.description or "") + allowed


def _group(title: str, rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    rows = list(rows)
    indent = 4 + max((len(name) for name, _ in rows if len(name) <= _NAME_WIDTH), default=0)
    yield f"\n{title}"
    for name, about in rows:
        start = f"  {name}".ljust(indent)
        if len(name) > _NAME_WIDTH:
            yield start
            start = " " * indent
        yield (
            textwrap.fill(about, _WIDTH, initial_indent=start, subsequent_indent=" " * indent)
            or start
        )
