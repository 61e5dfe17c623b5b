"""The roster: a game and its strategies, in a form that can be stored or sent to a worker."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from experiments.cases import Case, checked_settings
from experiments.files.code import UserFile, file_and_function, is_python
from experiments.files.errors import BadInput
from experiments.files.strategies import (
    LINES,
    ON_A_PLAN,
    REMOVED_WEIGHTS,
    TRAINED,
    StrategySource,
    check_trained,
    check_weights,
    read_weights,
    training_of,
    users_strategy,
)
from experiments.plugin.plugin import GameSource, Plugin
from experiments.questions.question import Question
from reports.manifest import REPEAT
from simulator.errors import guess_or_choices
from simulator.game import Game
from simulator.settings import sheets_of
from strategies.learned.numbering import RowsMoved, renumbering_for
from strategies.learned.player import TOLD, is_outdated
from strategies.search import search_strategy
from strategies.strategy import Strategy


@dataclass(frozen=True)
class Roster:
    source: GameSource
    named: Mapping[str, StrategySource] = field(default_factory=dict)
    """By label. Any other label is one of the game's strategies, as shipped."""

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

    @property
    def questions(self) -> dict[str, Question]:
        return self.plugin.questions

    def question(self, series: str) -> Question:
        return self.questions[series.partition(REPEAT)[0]]

    def source_of(self, label: str) -> StrategySource:
        label = label.removeprefix(ON_A_PLAN)
        return self.named.get(label) or StrategySource("learned" if label in LINES else label)

    def strategy(self, label: str, case: Case | None = None) -> Strategy:
        source = self.source_of(label)
        weights = {**source.weights, **(case.weights.get(label, {}) if case else {})}
        if not source.file:
            weights = {name: v for name, v in weights.items() if name not in REMOVED_WEIGHTS}
        strategy = self._base(replace(source, weights=weights), case).variant(label, weights)
        if strategy.load and TOLD in weights:
            return replace(strategy, settings=checked_settings(self.game, weights[TOLD]))
        if case and strategy.load and sheets_of(self.game.settings):
            return replace(strategy, settings=case.settings(self.game))
        return strategy

    def unmatched(self, labels: Iterable[str], case: Case) -> Iterator[str]:
        """A mistake for each trained player that would take one of the case's cards for another."""
        for label in self.players_in(labels) if sheets_of(self.game.settings) else ():
            try:
                if network := self.source_of(label).weights.get("network"):
                    renumbering_for(self.game, case.settings(self.game), network)
            except RowsMoved as error:
                yield f"{label}: {error}; put the rows back in their order, or train again"

    def policy_of(self, label: str) -> str | None:
        """The player that a `search` builds on. None for other players."""
        source = self.source_of(label)
        if not source.is_search:
            return None
        policy = source.name.partition(":")[2] or self.plugin.usual_player
        return None if self.source_of(policy).is_search else policy

    def players_in(self, labels: Iterable[str]) -> list[str]:
        """Each once, with those that searches build on."""
        labels = list(labels)
        return list(dict.fromkeys([*labels, *filter(None, map(self.policy_of, labels))]))

    def needs_training(self, label: str) -> bool:
        return self.source_of(label).needs_training

    def with_network(self, weights: Mapping[str, Any], learner: str = "learned") -> "Roster":
        """With this network for each `learned` that has none, and shares the pupil's training."""
        sources = {label: self.source_of(label) for label in (training_of(learner), *self.named)}
        named = {
            label: source.with_network(weights)
            for label, source in sources.items()
            if source.needs_training and training_of(label) == training_of(learner)
        }
        return replace(self, named={**self.named, **named})

    def untrained(self, *labels: str) -> "Roster":
        """With each of these standing for `learned`, without a network."""
        roster = self
        for label in labels:
            source = self.source_of(label)
            kept = source.weights.keys() - {*TRAINED, "mixing"} if source.is_learned else ()
            weights = {name: source.weights[name] for name in sorted(kept)}
            roster = roster._with(label, StrategySource("learned", weights=weights))
        return roster

    def _base(self, source: StrategySource, case: Case | None = None) -> Strategy:
        if source.file:
            return users_strategy(source.file, source.name)
        if source.is_search:
            policy = self._with("", source).policy_of("")
            if policy not in (None, "default"):
                return search_strategy(self.game, self.strategy(policy, case), {})
            default = (
                self.strategy(policy, case) if policy else self._base(StrategySource("default"))
            )
            return search_strategy(self.game, default, self.plugin.search_weights)
        if source.name not in self.plugin.strategies:
            valid = [name for name in (*self.shipped, *self.named) if name != source.name]
            nearest = guess_or_choices(source.name, valid)
            raise BadInput(
                f"{self.game.name} has no strategy {source.name!r}{nearest} "
                "(one of your own is written my_bots.py:name)"
            )
        return self.plugin.strategies[source.name]

    def including(self, label: str, folder: Path = Path()) -> "Roster":
        """With a strategy as a user names it: `rusher`, `my_bots.py:hoarder`, `trained.json` or
        `search:rusher`."""
        roster, policy = self, label.removeprefix("search:")
        if policy != label and label not in self.named:
            roster = self.including(policy, folder)
            if roster.source_of(policy).is_search:
                raise BadInput(f"{label}: search cannot build on a search; raise its budget")
            roster = roster._with(label, StrategySource(label))
        roster = (
            roster if label in roster.named else roster._with(label, roster._find(label, folder))
        )
        roster.strategy(label)
        return roster

    def reweighted(self, label: str, base: str, weights: Mapping[str, Any]) -> "Roster":
        """With `label` standing for the strategy `base` under some other named weights."""
        check_weights(self.strategy(base), weights)
        source = self.source_of(base)
        if not source.may_be_called(label):
            raise BadInput(
                f"{label!r} is the name of one of balance's own players, and {base} is another "
                f"kind; give it a name of its own, such as my-{label}"
            )
        return self._with(label, replace(source, weights={**source.weights, **weights}))

    def _with(self, label: str, source: StrategySource) -> "Roster":
        return replace(self, named={**self.named, label: source})

    def _find(self, label: str, folder: Path) -> StrategySource:
        if named := file_and_function(label):
            return StrategySource(named[1], UserFile.read(folder / named[0]))
        if is_python(label):
            raise BadInput(f"{label}: name the function too, as in {label}:hoarder")
        if label.lower().endswith(".json"):
            return self._trained(folder / label)
        return self.source_of(label)

    def _trained(self, path: Path) -> StrategySource:
        saved = read_weights(path)
        if saved.game != self.game.name:
            raise BadInput(f"{path}: it holds weights for {saved.game}, not for {self.game.name}")
        try:
            source = replace(self._find(saved.strategy, path.parent), weights=saved.weights)
            if source.is_learned and "rows" in saved.weights:  # Version 1.0 wrote it.
                return replace(source, weights=saved.to_remake())
            check_trained(self._base(source), saved.weights)
            network = saved.weights.get("network") if source.is_learned else None
            if network and is_outdated(self.game, network):
                named = {n: v for n, v in saved.weights.items() if n not in (*TRAINED, "mixing")}
                return replace(source, weights=named | saved.to_remake())
        except BadInput as error:
            raise BadInput(*(f"{path}: {mistake}" for mistake in error.mistakes)) from None
        return source
