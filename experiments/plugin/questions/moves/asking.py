"""The question `moves`: its one case at each point, and what its loop is handed."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean
from zlib import crc32

from experiments.plugin.cases import Case
from experiments.plugin.questions.moves.sorting import Sorting
from experiments.plugin.questions.moves.survey import Survey
from experiments.plugin.questions.question import Asking, Loaded, Players, Probe, Question
from reports.moves import figures, section
from reports.moves.catalogue import QUESTION, Catalogue
from simulator.engine import engine_of
from simulator.forks.kinds import (
    KIND_COLUMNS,
    REHEARSAL,
    Kinds,
    bar_by_lot,
    bar_each,
    drop_kind,
    probe_kinds,
)
from simulator.game import Game, Moves, players_of
from simulator.jit.records import address_of, as_numpy, new
from simulator.ledger import Ledger
from simulator.luck import Stream
from simulator.play import Batch
from simulator.settings import Settings, sheets_of
from strategies.learned.network import rules_key
from strategies.strategy import Strategy

_MOVES_FOR_A_DEAL, _FEWEST_ARMS, _MOST_ARMS = 2_000, 4, 32
_LAPSE_IN_GAMES, _LAPSE_IN_MOVES = 3, 50  # beyond the longest game that was seen

_catalogues: dict[object, Catalogue] = {}


def catalogue_of(game: Game, settings: Settings, players: Sequence[Strategy] = ()) -> Catalogue:
    """With no players, from random play alone."""
    seated = tuple((each.decide, crc32(repr(each.weights).encode())) for each in players)
    if (key := (game, rules_key(settings), seated)) not in _catalogues:
        survey = Survey(game, settings, players)
        rows = {n: [row.name for row in getattr(settings, n)] for n in sheets_of(game.settings)}
        found = Sorting(survey, rows).catalogue()
        arms = round(_MOVES_FOR_A_DEAL / max(1, mean(survey.lengths)))
        found.arms = min(len(found.kinds), _MOST_ARMS, max(_FEWEST_ARMS, arms))
        found.lapse = _LAPSE_IN_GAMES * survey.longest + _LAPSE_IN_MOVES
        _catalogues[key] = found
    return _catalogues[key]


def move_names(game: Game, settings: Settings) -> list[str]:
    """Those that a figure can have. A card may cost too much for random play ever to be offered."""
    kinds = catalogue_of(game, settings).kinds
    sheets = dict.fromkeys(kind.sheet for kind in kinds if kind.card)
    cards = [row.name for sheet in sheets for row in getattr(settings, sheet)]
    return [*cards, *(name for kind in kinds for name in (kind.name, kind.words))]


def _quick(asking: Asking) -> Case:
    """A search would take hours over so many games, so the player that it builds on sits in."""
    cast = asking.cast
    labels = (cast.players_in([label])[-1] for label in asking.base.strategies)
    quick = ("default" if cast.source_of(each).is_search else each for each in labels)
    return asking.base.with_strategies(*quick)


def _cases(asking: Asking) -> list[Case]:
    case, settings = _quick(asking), asking.settings
    made = {label: asking.cast.strategy(label, case) for label in case.strategies}
    players = [made[label] for label in case.lineup(players_of(settings))]
    catalogue = _focused(catalogue_of(asking.cast.game, settings, players), asking)
    return [replace(case, notes=catalogue.model_dump())]


def _focused(catalogue: Catalogue, asking: Asking) -> Catalogue:
    """The kinds that targets name are barred on every deal, and alone if nothing else is asked."""
    kinds, own = catalogue.kinds, [name for name in asking.goals if figures.is_of_one_kind(name)]
    wanted = [place for place, kind in enumerate(kinds) if any(map(kind.is_named_by, own))]
    is_alone = asking.for_goals and not {each.name for each in figures.FIGURES} & {*asking.goals}
    if not wanted or (catalogue.arms == len(kinds) and not is_alone):
        return catalogue
    order = [*wanted, *(place for place in range(len(kinds)) if place not in wanted)]
    numbers = {old: new for new, old in enumerate(order)}
    changes = {
        "kinds": [kinds[place] for place in order],
        "found": [numbers.get(each, each) for each in catalogue.found],
        "wanted": len(wanted),
        "arms": len(wanted) if is_alone else min(len(kinds), len(wanted) + catalogue.arms),
    }
    return catalogue.model_copy(update=changes)


def _load(cast: Players, case: Case) -> Loaded:
    """A case for practice has no notes, and takes the kinds that random play finds."""
    game, engine = cast.game, engine_of(cast.game)
    catalogue = Catalogue(**case.notes) if case.notes else catalogue_of(game, case.settings(game))
    table, seat, rules = engine.view
    kinds = new(Kinds, arms=catalogue.arms, wanted=catalogue.wanted, lapse=catalogue.lapse)
    kinds.count, kinds.length = len(catalogue.kinds), len(catalogue.keys)
    kinds.drop = engine.compile(drop_kind, (table, seat, Moves, Kinds, int), "bans").address
    kinds.itself = address_of(kinds)
    as_numpy(kinds.keys)[: kinds.length] = catalogue.keys
    as_numpy(kinds.found)[: kinds.length] = catalogue.found
    for place, kind in enumerate(catalogue.kinds):
        kinds.tags[place] = crc32(kind.name.encode()) >> 2
        kinds.peers[place], kinds.ease[place] = kind.peers, kind.ease
    if case.notes:
        loop = engine.compile(bar_each, (Batch, game.state, rules, Ledger, Kinds), QUESTION)
        return Loaded(REHEARSAL.settings(kinds=kinds.itself, loop=loop.address), kinds)
    bar = engine.compile(bar_by_lot, (table, int, Stream, Kinds), "bans to practise")
    return Loaded(REHEARSAL.settings(kinds=kinds.itself, bar=bar.address), kinds)


MOVES = Question(
    QUESTION,
    "How often is each kind of move taken, and what does a player lose without it?",
    _cases,
    games=4_000,
    method=Probe(probe_kinds, KIND_COLUMNS, REHEARSAL),
    at_every_point=True,
    adapted=True,
    repeated=False,
    watches_players=True,
    practice=lambda asking: [_quick(asking)],
    load=_load,
    sections=[section.section],
    figures=figures.FIGURES,
)
