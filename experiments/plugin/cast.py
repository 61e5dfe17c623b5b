"""The cast: a game and its strategies, in a form that can be stored or sent to a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput
from experiments.plugin.cases import Case
from experiments.plugin.own_strategies import StrategySource, users_strategy
from experiments.plugin.plugin import GameSource, Plugin
from experiments.plugin.userfiles import UserFile, file_and_function, is_python
from experiments.plugin.weights import check_trained, check_weights, read_weights
from simulator.errors import guess_or_choices
from simulator.game import Game
from strategies.search import search_strategy
from strategies.strategy import EDITION, Strategy


@dataclass(frozen=True)
class Cast:
    source: GameSource
    named: Mapping[str, StrategySource] = field(default_factory=dict)
    """By label. Any other label is one of the game's strategies, as shipped."""
    edition: int = EDITION

    @property
    def plugin(self) -> Plugin:
        return self.source.plugin

    @property
    def game(self) -> Game:
        return self.plugin.game

    @property
    def shipped(self) -> list[str]:
        return list(self.plugin.strategies)

    @property
    def user_paths(self) -> list[str]:
        files = [self.source.file, *(source.file for source in self.named.values())]
        return [path for file in files if file for path in file.paths]

    def source_of(self, label: str) -> StrategySource:
        return self.named.get(label) or StrategySource(label)

    def strategy(self, label: str, case: Case | None = None) -> Strategy:
        source = self.source_of(label)
        weights = {**source.weights, **(case.weights.get(label, {}) if case else {})}
        return self._base(source, case).variant(label, weights)

    @property
    def searches_follow_default(self) -> bool:
        """Whether `search` plays moves out as this cast's `default` would, not the shipped one."""
        return self.edition > 1 and not self.source_of("default").is_search

    def _base(self, source: StrategySource, case: Case | None = None) -> Strategy:
        if source.file:
            return users_strategy(source.file, source.name)
        if source.name not in self.plugin.strategies:
            valid = [name for name in (*self.shipped, *self.named) if name != source.name]
            nearest = guess_or_choices(source.name, valid)
            raise BadInput(
                f"{self.game.name} has no strategy {source.name!r}{nearest} "
                "(one of your own is written my_bots.py:name)"
            )
        if source.is_search:
            shipped = self._base(StrategySource("default"))
            policy = self.strategy("default", case) if self.searches_follow_default else shipped
            return search_strategy(self.game, policy, self.plugin.search_weights)
        return self.plugin.strategies[source.name].as_of(self.edition)

    def including(self, label: str, folder: Path) -> "Cast":
        """With a strategy as a user names it: `rusher`, `my_bots.py:hoarder` or `trained.json`."""
        cast = self if label in self.named else self._with(label, self._find(label, folder))
        cast.strategy(label)
        return cast

    def reweighted(self, label: str, base: str, weights: Mapping[str, Any]) -> "Cast":
        """With `label` standing for the strategy `base` under some other named weights."""
        check_weights(self.strategy(base), weights)
        source = self.source_of(base)
        return self._with(label, replace(source, weights={**source.weights, **weights}))

    def _with(self, label: str, source: StrategySource) -> "Cast":
        return replace(self, named={**self.named, label: source})

    def _find(self, label: str, folder: Path) -> StrategySource:
        if named := file_and_function(label):
            return StrategySource(named[1], UserFile.read(folder / named[0]))
        if is_python(label):
            raise BadInput(f"{label}: name the function too, as in {label}:hoarder")
        if label.lower().endswith(".json"):
            return self._trained(folder / label)
        return StrategySource(label)

    def _trained(self, path: Path) -> StrategySource:
        saved = read_weights(path)
        if saved.game != self.game.name:
            raise BadInput(f"{path}: it holds weights for {saved.game}, not for {self.game.name}")
        try:
            source = replace(self._find(saved.strategy, path.parent), weights=saved.weights)
            check_trained(self._base(source), saved.weights)
        except BadInput as error:
            raise BadInput(*(f"{path}: {mistake}" for mistake in error.mistakes)) from None
        return source
