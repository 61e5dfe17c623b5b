"""The games that the contract covers, and quick ways to play them."""

import json
from dataclasses import dataclass
from functools import cache

from experiments.cases import Case, Series
from experiments.files.columns import SheetOptions
from experiments.files.lists import shipped_list
from experiments.files.sheets import read_list
from experiments.plugin.plugin import GameSource, game_names
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.running.runner import play_into
from experiments.store.stored_run import PartTables
from reports.manifest import GAMES
from simulator.game import Game
from simulator.invariants import continued
from simulator.jit.records import clone, new
from simulator.luck import Stream, start_stream
from simulator.magic_city.settings import MagicCity
from tests.conftest import ROOT
from tests.support import drawn

_DRAWN = {"lost-cities": drawn.lost_cities(), "magic-city": drawn.magic_city()}


@dataclass(frozen=True)
class Subject:
    source: GameSource

    @property
    def game(self):
        return self.source.plugin.game

    @property
    def shipped_lists(self):
        return _shipped_lists(self.source)

    @property
    def drawn_rules(self):
        own = _DRAWN.get(self.game.name)
        return drawn.any_rules(self.game.settings, **self.shipped_lists) if own is None else own


@cache
def _shipped_lists(source):
    lists = source.plugin.lists.items()
    return {name: read_list(kind.shipped, kind, SheetOptions()) for name, kind in lists}


def subject(name):
    return Subject(GameSource.find(name, ROOT))


def every_game():
    """Those that are registered, and those of the examples."""
    files = [path.relative_to(ROOT).as_posix() for path in sorted(ROOT.glob("examples/*.py"))]
    examples = [example for example in map(subject, files) if _defines_a_game(example.source)]
    return [*map(subject, game_names()), *examples]


def _defines_a_game(source):
    games = [value for value in vars(source.file.module).values() if isinstance(value, Game)]
    return any(game.name not in game_names() for game in games)


def shipped_city(**rules):
    return MagicCity(**subject("magic-city").shipped_lists | rules)


def rich_city(**rules):
    """With the example deck and agendas, which use the whole card language."""
    lists = subject("magic-city").source.plugin.lists
    rows = {
        "cards": shipped_list(lists["cards"], "rich").rows,
        "agendas": shipped_list(lists["agendas"], "example").rows,
    }
    return shipped_city(**rows | rules)


def played_on(match, choices):
    """Make the legal moves at these places in their lists, but stop short of the end."""
    for choice in choices:
        before, legal = clone(match.state), match.legal_moves()
        match.apply(legal[choice % len(legal)])
        if match.over:
            return continued(match, before)
    return match


def stream(seed):
    rng = new(Stream)
    start_stream(rng, seed, 0)
    return rng


def tables_of(name, strategies, games, seed=1, **rules):
    """The tables of a sweep of one point."""
    tables, series = PartTables({}), Series(GAMES, [Case(rules, strategies)], games, seed)
    play_into(tables, Roster(subject(name).source), series, Workers(jobs=1))
    return tables


EARLIER_WEIGHTS = json.loads((ROOT / "benchmarks/games/magic_city_default.json").read_bytes())[
    "weights"
]
"""Those of Magic City's `default` in releases 1 and 2."""
