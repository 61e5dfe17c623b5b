"""A training plan for `learned`: the cases that it trains on, and all that its weights depend on.

The cases are an experiment's points, and whatever its questions try.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from experiments.cases import Case
from experiments.files.strategies import LINES, training_of
from experiments.plugin.roster import Roster
from experiments.questions.question import Loaded, Question
from experiments.setup.experiment import (
    Experiment,
    cases_for,
    fresh_seed,
    is_playable,
    series_names,
)
from experiments.store.manifest import packed_checksum
from simulator.forks.fork import Fork
from simulator.jit.hashes import text_signature
from simulator.settings import Settings, sheets_of
from strategies.learned.network import rules_key, stated_rules
from strategies.learned.numbering import Numbering, numbering_in

_QUESTIONS_SHARE = 0.3  # of the games
_MOST_CASES = 128  # of the points, and of each question; more would only fill memory
_MOST_FEATURED = 8
_ROW = "row "
_FEW_ROWS = 3

Weights = Mapping[str, Any]


@dataclass(frozen=True)
class TrainingCase:
    """A case as training sees it: its rules, and any fork that players must be ready for."""

    roster: Roster
    case: Case
    question: Question | None = None
    share: float = 1.0

    @property
    def fork(self) -> Fork | None:
        return self.question.rehearsal if self.question else None

    @property
    def fork_settings(self) -> Sequence[int]:
        return self.question.load(self.roster, self.case) if self.question and self.fork else ()

    @property
    def fork_content(self) -> object:
        """Its fork settings, less any addresses, which differ from one program to the next."""
        loaded = self.fork_settings
        return loaded.content if isinstance(loaded, Loaded) else loaded

    @cached_property
    def settings(self) -> Settings:
        return self.case.settings(self.roster.game)

    @cached_property
    def key(self) -> str:
        """It starts with the key of the rules."""
        packed = packed_checksum(self.roster, self.settings)
        fork = [self.fork.moment.__name__, *self.case.fork_settings] if self.fork else []
        rules = [rules_key(self.settings), packed] if packed else [rules_key(self.settings)]
        return " ".join(map(str, [*rules, *fork]))


def training_cases(experiment: Experiment, learner: str = "learned") -> list[list[TrainingCase]]:
    """Groups the cases that need this learner trained: the points, then each question's.

    The points have most of the games. Questions that name no share split the rest evenly.
    """
    roster, groups, shares = experiment.roster, [], []
    seen: set[str] = set()

    def plays_in(case: Case) -> bool:
        labels = filter(roster.needs_training, roster.players_in(case.strategies))
        return learner in map(training_of, labels)

    for cases, question, share in _cases(experiment):
        wanted = (case for case in cases if plays_in(case) and is_playable(case, roster.game))
        group = {
            each.key: each for each in (TrainingCase(roster, case, question) for case in wanted)
        }
        if new := [each for key, each in group.items() if key not in seen]:
            groups.append(new)
            shares.append(share)
        seen |= group.keys()
    even = _QUESTIONS_SHARE / max(1, shares.count(0))
    return [
        [replace(each, share=share or even) for each in group]
        for group, share in zip(groups, shares, strict=True)
    ]


def _cases(experiment: Experiment) -> Iterator[tuple[Iterable[Case], Question | None, float]]:
    yield experiment.points, None, 1 - _QUESTIONS_SHARE
    for name in series_names(experiment):
        question = experiment.roster.question(name)
        yield cases_for(experiment, name, practice=True), question, question.practice_share


def shared_out(groups: Sequence[Sequence[TrainingCase]]) -> list[TrainingCase]:
    """Spreads each group's share of the games over its cases."""
    cases = []
    for group in groups:
        count = min(len(group), _MOST_CASES)
        for place in range(count):
            cases.append(replace(group[place * len(group) // count], share=group[0].share / count))
    return cases


class TrainingSpec(BaseModel):
    """What some weights were trained for. Its fields are keys in stored weights."""

    game: str
    signature: str
    """A hash of a user's code for the game, and of its rules' defaults."""
    seed: int
    line: int = 1
    effort: float
    warm_start: bool
    covers: list[str]
    """The key of each case that it trained on."""
    features: list[str]
    """A short hash of each rule value and list row at the first few points."""

    def serves(self, wanted: "TrainingSpec") -> bool:
        enough = self.effort >= wanted.effort and set(self.covers) >= set(wanted.covers)
        return enough and self.signature == wanted.signature

    def nearly_serves(self, wanted: "TrainingSpec") -> bool:
        """A list has a few rows that are new or gone, or is in another order. No rule or kind of
        question is new."""
        had, has = set(self.features), set(wanted.features)
        changed = has - had or had - has
        forks = [{key.partition(" ")[2] for key in each.covers} for each in (wanted, self)]
        is_edit = len(changed) <= _FEW_ROWS and all(each.startswith(_ROW) for each in changed)
        is_as_wide = forks[0] <= forks[1] and len(wanted.covers) <= len(self.covers)
        is_as_long = self.effort >= wanted.effort and self.signature == wanted.signature
        has_list = any(each.startswith(_ROW) for each in has)
        return has_list and is_edit and is_as_wide and is_as_long

    def nearness(self, wanted: "TrainingSpec") -> tuple[bool, float, float]:
        differences = len(set(self.features) ^ set(wanted.features))
        return self.nearly_serves(wanted), -differences, self.effort


def spec_for(
    experiment: Experiment, groups: Sequence[Sequence[TrainingCase]], learner: str
) -> TrainingSpec:
    game, file = experiment.roster.game, experiment.file
    signature = game.learning_signature
    if signature:  # The keys of the rules leave out each default, which a user may edit.
        fields = game.settings.model_fields
        signature += digest({name: field.default for name, field in fields.items()})
    return TrainingSpec(
        game=game.name,
        signature=signature,
        seed=file.seed,
        line=LINES[learner],
        effort=file.effort,
        warm_start=file.warm_start,
        covers=[each.key for group in groups for each in group],
        features=_features(groups[0]),
    )


def _features(group: Sequence[TrainingCase]) -> list[str]:
    found = set()
    for case in group[:_MOST_FEATURED]:
        for name, value in stated_rules(case.settings).items():
            if isinstance(value, list) and all(isinstance(row, dict) for row in value):
                found |= {_ROW + digest([name, row])[:8] for row in value}
            else:
                found.add(digest([name, value])[:8])
    return sorted(found)


@dataclass(frozen=True)
class TrainingPlan:
    roster: Roster
    groups: Sequence[Sequence[TrainingCase]]
    spec: TrainingSpec
    start: Weights | None
    against: Sequence[str] = ()
    """It trains against these rivals, in place of itself."""
    games: int | None = None
    """It trains for this many games, whatever the effort."""
    itself: str = "learned"
    """Among the rivals, this label stands for the learner."""
    is_edit: bool = False
    """The start was trained for nearly the same, so a part of the effort will do."""
    searches: bool = True
    """It looks for plans that its first player has missed."""
    is_hurried: bool = False
    """It stops at its first player."""
    is_for_copies: bool = False
    """Every question is played by copies that train on, so its own last stage is brief."""

    @property
    def title(self) -> str:
        return self.roster.game.title or self.roster.game.name

    @property
    def imitates(self) -> bool:
        """With no weights to start from, it first copies the game's heuristic."""
        return self.start is None and self.roster.plugin.has_heuristic

    @property
    def seed(self) -> int:
        return fresh_seed(self.spec.seed, "self-play") + self.spec.line - 1

    @cached_property
    def numbering(self) -> Numbering | None:
        """In a game with sheets, this is the start's numbering with all that is new to it."""
        game = self.roster.game
        if not sheets_of(game.settings):
            return None
        settings = [each.settings for group in self.groups for each in group]
        known = numbering_in(self.start["network"]) if self.start else None
        return reduce(Numbering.including, settings, known or Numbering.of(game, settings[0]))

    @cached_property
    def key(self) -> str:
        """Two plans with one key give the same weights, and the same account of them."""
        cases = [
            [(each.share, each.fork_content, each.case.weights, each.case.values) for each in group]
            for group in self.groups
        ]
        file = self.roster.source.file
        code = [text_signature(text) for text in file.texts] if file else []
        start = self.start and [self.start["network"], self.start.get("training")]
        choices = self.itself, self.is_edit, self.searches, self.is_hurried, self.is_for_copies
        return digest([self.basis, self.spec.model_dump(), cases, start, self.games, choices, code])

    @cached_property
    def basis(self) -> str:
        """What every stage depends on: the code that plays, the seed, and the pilot's case."""
        labels = dict.fromkeys(self.roster.players_in(["default", *self.against]))
        players = [(s.name, s.signature, s.weights) for s in map(self.roster.strategy, labels)]
        game, first = self.roster.game, self.groups[0][0]
        pilot = first.key, first.case.weights, self.against
        return digest([game.exact_key, self.spec.signature, self.seed, players, pilot, _own_code()])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def _own_code() -> str:
    """Another version of balance may train otherwise."""
    root = Path(__file__).parents[2]
    packages = (root / name for name in ("simulator", "strategies", "experiments"))
    paths = [path for package in packages for path in sorted(package.rglob("*.py"))]
    return digest([path.read_text("utf-8") for path in paths])
