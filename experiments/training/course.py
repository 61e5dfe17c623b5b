"""A training of `learned` before it begins: what it is for, and all that its result depends on."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import LINES
from experiments.setup.experiment import Experiment
from experiments.setup.planning import fresh_seed
from experiments.training.situations import Practice
from simulator.jit.hashes import text_signature
from simulator.rows import sheets_of
from strategies.learned.numbering import Numbering, numbering_in
from strategies.learned.stored import stated_rules

_MOST_FEATURED = 8
_ROW = "row "
_FEW_ROWS = 3

Weights = Mapping[str, Any]


class Entry(BaseModel):
    """What some weights were trained for."""

    game: str
    signature: str
    """Of a user's code for the game, and its rules' defaults."""
    seed: int
    line: int = 1
    effort: float
    warm_start: bool
    covers: list[str]
    """The key of each thing that was practised."""
    features: list[str]
    """A short hash of each rule value and list row at the first few points."""

    def serves(self, wanted: "Entry") -> bool:
        enough = self.effort >= wanted.effort and set(self.covers) >= set(wanted.covers)
        return enough and self.signature == wanted.signature

    def nearly_serves(self, wanted: "Entry") -> bool:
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

    def nearness(self, wanted: "Entry") -> tuple[bool, float, float]:
        differences = len(set(self.features) ^ set(wanted.features))
        return self.nearly_serves(wanted), -differences, self.effort


def entry_for(experiment: Experiment, groups: Sequence[Sequence[Practice]], pupil: str) -> Entry:
    game, file = experiment.cast.game, experiment.file
    signature = game.learning_signature
    if signature:  # The keys of the rules leave out each default, which a user may edit.
        fields = game.settings.model_fields
        signature += digest({name: field.default for name, field in fields.items()})
    return Entry(
        game=game.name,
        signature=signature,
        seed=file.seed,
        line=LINES[pupil],
        effort=file.effort,
        warm_start=file.warm_start,
        covers=[each.key for group in groups for each in group],
        features=_features(groups[0]),
    )


def _features(group: Sequence[Practice]) -> list[str]:
    found = set()
    for practice in group[:_MOST_FEATURED]:
        for name, value in stated_rules(practice.settings).items():
            if isinstance(value, list) and all(isinstance(row, dict) for row in value):
                found |= {_ROW + digest([name, row])[:8] for row in value}
            else:
                found.add(digest([name, value])[:8])
    return sorted(found)


@dataclass(frozen=True)
class Course:
    cast: Cast
    groups: Sequence[Sequence[Practice]]
    entry: Entry
    start: Weights | None
    against: Sequence[str] = ()
    """Rivals, in place of itself."""
    games: int | None = None
    """In place of the effort."""
    itself: str = "learned"
    """Among the rivals, this label stands for the pupil."""
    is_edit: bool = False
    """The start was trained for nearly the same, so a part of the effort will do."""

    @property
    def copies(self) -> bool:
        """With no weights to start from, it first copies the game's heuristic."""
        return self.start is None and self.cast.plugin.has_heuristic

    @property
    def seed(self) -> int:
        return fresh_seed(self.entry.seed, "self-play") + self.entry.line - 1

    @cached_property
    def numbering(self) -> Numbering | None:
        """In a game with sheets, the start's with all that is new to it."""
        game = self.cast.game
        if not sheets_of(game.settings):
            return None
        settings = [each.settings for group in self.groups for each in group]
        known = numbering_in(self.start["network"]) if self.start else None
        return reduce(Numbering.including, settings, known or Numbering.of(game, settings[0]))

    @cached_property
    def key(self) -> str:
        """Two courses with one key give the same weights, and the same account of them."""
        labels = dict.fromkeys(self.cast.players_in(["default", *self.against]))
        players = [(s.name, s.signature, s.weights) for s in map(self.cast.strategy, labels)]
        practice = [
            [(each.share, each.fork_settings, each.case.weights) for each in group]
            for group in self.groups
        ]
        file = self.cast.source.file
        code = [text_signature(text) for text in file.texts] if file else []
        start = self.start and [self.start["network"], self.start.get("training")]
        choices = self.against, self.games, self.itself, self.is_edit
        return digest(
            [self.entry.model_dump(), practice, start, players, choices, code, _own_code()]
        )


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def _own_code() -> str:
    """Another version of balance may train otherwise."""
    root = Path(__file__).parents[2]
    packages = (root / name for name in ("simulator", "strategies", "experiments"))
    paths = [path for package in packages for path in sorted(package.rglob("*.py"))]
    return digest([path.read_text("utf-8") for path in paths])
