"""One plug-in for each game ties its rules, players, lists, questions and report together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from experiments.files.code import UserFile, is_python
from experiments.files.columns import ListKind
from experiments.files.errors import BadInput
from experiments.files.lists import (
    Override,
    lists_of,
    overrides_of,
    refuse_choices_as_text,
    with_overrides,
)
from experiments.plugin.contract import check_contract
from experiments.questions import GENERAL_QUESTIONS, kit_cards
from experiments.questions.card_worth import each_card
from experiments.questions.misfires import MISFIRES
from experiments.questions.prices import FAIR_PRICES
from experiments.questions.question import Option, Question
from reports.analysis.figures import Figure
from reports.analysis.moves import QUESTION as MOVES
from reports.manifest import PLANS, Outcome, Recorded, Reported
from reports.outline import Outline
from simulator.errors import guess_or_choices
from simulator.game import Detail, Game
from simulator.settings import CARDS, Settings, sheets_of
from strategies.roster import strategies_for
from strategies.strategy import Strategy

# What a report must know of a game, kept with its runs since reports run none of its code.


_NO_FIGURE = "seat"  # a mean of seat numbers says nothing


def outcome_of(game: Game) -> Outcome:
    return Outcome(
        is_judged=game.is_judged,
        lowest_wins=bool(game.lowest_wins),
        cooperative=game.won is not None,
        payoffs=bool(game.payoffs),
        teams=list(game.teams),
        factions=list(game.factions),
    )


def recorded_by(game: Game, points: Iterable[Settings]) -> list[Recorded]:
    """A column has every label that it has at any of the points."""
    details = [detail for detail in game.details if not detail.on_request]
    settings = list(points) if any(detail.labels for detail in details) else []
    return [_recorded(detail, settings) for detail in details]


def _recorded(detail: Detail, points: Sequence[Settings]) -> Recorded:
    found: dict[str, dict[str, None]] = {}
    for by_column in map(detail.labels, points) if detail.labels else ():
        for column, labels in by_column.items():
            found.setdefault(column, {}).update(dict.fromkeys(map(str, filter(None, labels))))
    return Recorded(
        table=detail.name,
        numbers=[name for name in detail.columns if name not in (*found, _NO_FIGURE)],
        labels={name: list(found[name]) for name in detail.columns if name in found},
    )


ENTRY_POINTS = "balance.games"
_OF_SHEETS = {FAIR_PRICES.name, *FAIR_PRICES.brings}  # only a game with a sheet has these questions


@dataclass(frozen=True, eq=False)
class Plugin:
    game: Game
    own_strategies: Sequence[Strategy] = ()
    search_weights: Mapping[str, float] = field(default_factory=dict)
    """Where `search` should differ in this game, such as in its budget."""
    other_weights: Sequence[Path] = ()
    """Files of more weights for `learned`, beside those of its strategy."""
    lists: Mapping[str, ListKind] = field(default_factory=dict)
    """The rule parameters that name a spreadsheet."""
    overrides: Sequence[Override] = ()
    """The rule parameters that change cells of those lists."""
    own_questions: Sequence[Question] = ()
    default_questions: Sequence[str] = ()
    """Asked when an experiment names none."""
    other_names: Mapping[str, str] = field(default_factory=dict)
    """By the name of a general question, the game's own one that is asked in its place."""
    seats_learned: bool = False
    """Its heuristic plays so unlike `learned` that their figures must not meet in a report."""
    report: Outline = field(default_factory=Outline)
    """Its own sections and figures, beside those of its questions."""
    referee: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None
    """Replays one written-down game."""
    adviser: (
        Callable[[Strategy, Any, int, list[str]], Callable[[Mapping[str, Any]], str]] | None
    ) = None
    """(strategy, settings, seed, the user's files): a function from a position to a move."""

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        return strategies_for(self.game, self.own_strategies, self.search_weights)

    @property
    def has_heuristic(self) -> bool:
        own = any(strategy.name == "default" for strategy in self.own_strategies)
        return own or self.game.heuristic is not None

    @property
    def usual_player(self) -> str:
        """The one that plays where none is named."""
        return "default" if self.has_heuristic else "learned"

    @cached_property
    def questions(self) -> dict[str, Question]:
        """A game's own question takes the place of a general one of the same name."""
        own = {question.name: question for question in self.own_questions}
        taken = own.keys() | _details_of(self.game)
        if taken & _OF_SHEETS or not sheets_of(self.game.settings):
            taken |= _OF_SHEETS
        cards = kit_cards.card_questions(self.game)
        cards = [] if taken & {q.name for q in cards} else cards
        return own | {q.name: q for q in (*GENERAL_QUESTIONS, *cards) if q.name not in taken}

    @property
    def wishes(self) -> dict[str, Option]:
        return {name: wish for q in self.questions.values() for name, wish in q.wishes.items()}

    def reported(self, points: Iterable[Settings]) -> Reported:
        """A game with sections of its own tells of its tables there."""
        recorded = [] if self.report.sections else recorded_by(self.game, points)
        return Reported(length=self.game.length, outcome=outcome_of(self.game), recorded=recorded)

    def figures(
        self, seats: int = 2, strategies: Iterable[str] = (), points: Iterable[Settings] = ()
    ) -> dict[str, Figure]:
        """Those that a run of the game at these points will have, by name."""
        return outline_of(self).catalogue(self.reported(points), seats, list(strategies))


@dataclass(frozen=True)
class GameSource:
    """Where a game comes from: an installed entry point, or a user's file."""

    name: str
    file: UserFile | None = None

    @classmethod
    def find(cls, name: str, folder: Path) -> "GameSource":
        if is_python(name):
            return cls(name, UserFile.read(folder / name))
        if name not in game_names():
            raise BadInput(f"there is no game {name!r}{guess_or_choices(name, game_names())}")
        return cls(name)

    @property
    def plugin(self) -> Plugin:
        return _plugin(self)

    @property
    def own_sheets(self) -> dict[str, str]:
        """The files that a user's game declares, named from the same folder as the game is."""
        sheets = sheets_of(self.plugin.game.settings) if self.file else {}
        folder = Path(self.name).parent
        return {name: (folder / each.file).as_posix() for name, each in sheets.items()}


@cache
def game_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINTS).names)


@cache
def _plugin(source: GameSource) -> Plugin:
    if source.file:
        return plugin_in(source.file.module, source.name)
    if source.name not in game_names():
        raise BadInput(f"the game {source.name!r} is not installed here; install its package")
    return plugin_in(entry_points(group=ENTRY_POINTS)[source.name].load(), source.name)


def plugin_in(found: object, place: str) -> Plugin:
    """A plug-in, from itself, a `Game`, or a module that holds one of these."""
    candidates = [found, *getattr(found, "__dict__", {}).values()]
    plugin = next((each for each in candidates if isinstance(each, Plugin)), None)
    held = [plugin.game] if plugin else candidates
    games = {each for each in held if isinstance(each, Game)}
    if len(games) != 1:
        raise BadInput(f"{place}: it must define one game, as in `game = Game(...)`")
    game = games.pop()
    check_contract(game, place, source := getattr(found, "__source__", ""))
    refuse_choices_as_text(game.settings, place, source)
    return plugin or Plugin(
        with_overrides(game),
        lists=lists_of(game.settings),
        overrides=overrides_of(game.settings),
        default_questions=[
            n for n in ("skill", MOVES, PLANS, MISFIRES.name) if n not in _details_of(game)
        ],
    )


def _details_of(game: Game) -> set[str]:
    """One may be older than the question of its name, which then has no table to fill."""
    return {detail.name for detail in game.details}


def list_games() -> dict[ListKind, str]:
    """Each kind of list that an installed game reads, and that game's name."""
    return {kind: name for name in game_names() for kind in GameSource(name).plugin.lists.values()}


def games_imported_by(file: UserFile) -> list[str]:
    """The installed games from whose package of rules a user's file imports anything."""

    def package(game: Game) -> str:
        return (game.state.__module__.rpartition(".")[0] or game.state.__module__) + "."

    packages = {name: package(GameSource(name).plugin.game) for name in game_names()}
    return [n for n in packages if any(f"{each}.".startswith(packages[n]) for each in file.imports)]


def outline_of(plugin: Plugin | None) -> Outline:
    """A game's own outline, with its questions' sections and figures: the general ones last."""
    own = plugin.report if plugin else Outline()
    general = {q.name: q for q in (*GENERAL_QUESTIONS, *kit_cards.REPORTED)}
    offered = plugin.questions if plugin else general
    if CARDS in offered and not (plugin and CARDS in {q.name for q in plugin.own_questions}):
        own = replace(own, row_figures=each_card(kit_cards.DECK))
    questions = [q for q in offered.values() if q.name not in general]
    questions += [offered[name] for name in general if name in offered]
    figures = (replace(figure, question=q.name) for q in questions for figure in q.figures)
    sections = [(q.name, write) for q in questions for write in q.sections]
    return replace(own, figures=(*own.figures, *figures), sections=(*own.sections, *sections))
