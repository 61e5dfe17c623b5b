"""What a question is."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from experiments.cases import BadRules, Case
from experiments.files.errors import BadInput, shown
from experiments.files.strategies import StrategySource
from reports.analysis.answers import Answers, AnswerWriter, answers_to
from reports.analysis.figures import Figure
from reports.data import RunData
from simulator.forks.fork import Fork
from simulator.game import MAX_PLAYERS, Game, players_of
from simulator.jit.kernels import Kernel
from simulator.jit.records import Record
from strategies.strategy import Strategy

COPIES = "copies"  # in a case's notes: by each copy's label, that of the player that it copies


class RosterView(Protocol):
    """The game and the strategies that a question can call on, by label."""

    @property
    def game(self) -> Game: ...

    @property
    def shipped(self) -> Sequence[str]: ...

    def players_in(self, labels: Iterable[str]) -> list[str]: ...

    def source_of(self, label: str) -> StrategySource: ...

    def strategy(self, label: str, case: Case | None = None) -> Strategy: ...


@dataclass(frozen=True)
class Context:
    """What a question makes its cases from."""

    roster: RosterView
    base: Case
    """The experiment's first point."""
    earlier: RunData | None = None
    """The run so far, for a question that `needs` others."""
    repeat: str = ""
    """What follows the question's name in that of its series, if this is a second opinion."""
    wishes: Mapping[str, Any] = field(default_factory=dict)
    """The value of each of the question's `wishes`."""
    goals: Sequence[str] = ()
    """The figures that targets and precision name."""
    for_goals: bool = False
    """It is asked for their sake alone."""
    by_default: bool = False
    """Nobody asked for it by name, so it leaves out what is slow and seldom decides anything."""
    games: int = 0
    """For each case."""
    seed: int = 0
    """For what its cases draw by lot."""

    def answers(self, question: str) -> Answers | None:
        """Those of a question that this one `needs`, once all its cases have begun."""
        found = answers_to(self.earlier, question + self.repeat) if self.earlier else None
        return found if found and found.complete else None

    @property
    def settings(self) -> Any:
        return self.base.settings(self.roster.game)

    def by_player_count(self) -> Iterator[tuple[Case, Any]]:
        """The first point and its settings, at each player count that its other rules allow."""
        for players in range(self.roster.game.fewest_players, MAX_PLAYERS + 1):
            case = self.base.with_rules(players=players)
            with suppress(BadRules):
                yield case, case.settings(self.roster.game)


@dataclass(frozen=True)
class Probe:
    """A loop of its own, written as `simulator.play.play_games` is, that may look ahead."""

    loop: Kernel
    columns: Sequence[str]
    rehearsal: Fork | None = None
    """What `learned` practises for it."""
    plays_whole_games: bool = False
    """It only watches, so each of its games can be replayed."""


class Loaded(tuple[int, ...]):
    """Fork settings that hold the address of a record, which lasts as long as they do."""

    record: Record
    content: object
    """What the record holds, as JSON."""

    def __new__(cls, settings: Iterable[int], record: Record, content: object) -> Self:
        loaded = super().__new__(cls, settings)
        loaded.record, loaded.content = record, content
        return loaded


@dataclass(frozen=True)
class Option:
    """A value that the designer may set for a question. No rule reads it."""

    about: str
    default: Any
    read: Callable[[Any, Any], Any]
    """(what was written, the first point's settings). Raises BadInput with the cure."""


def number_between(low: float, high: float) -> Callable[[Any, Any], float]:
    def read(value: Any, settings: Any) -> float:
        if type(value) not in (int, float) or not low <= value <= high:
            raise BadInput(f"must be from {low:g} to {high:g}, not {shown(value)}")
        return float(value)

    return read


@dataclass(frozen=True)
class Question:
    name: str
    about: str
    cases: Callable[[Context], Iterable[Case]]
    """Cases that the rules refuse are left out. All are played on the same deals."""
    games: int
    """For each case, unless the experiment says otherwise."""
    method: Fork | Probe | None = None
    """None plays plain games, whose rows are like those of the games table."""
    details: Sequence[str] = ()
    """The game's detail tables to keep from plain games, each as `<question>_<detail>`."""
    mirrored: bool = False
    needs: Sequence[str] = ()
    """Questions whose answers its cases depend on; they are asked first."""
    watches_players: bool = False
    """Its cases depend on what the players do, so it waits until they are trained."""
    brings: Sequence[str] = ()
    """Questions that are asked with it, and complete its answer."""
    share_per_case: float = 1.0
    """Of `games`: less where many cases each have their own deals, more where one does for all."""
    wishes: Mapping[str, Option] = field(default_factory=dict)
    at_every_point: bool = False
    """It has one case, and that is played at each point of a sweep."""
    adapted: bool = False
    """It is played by `learned`, unless the experiment names its players."""
    repeated: bool = True
    """It gets second opinions. One that goes through the players itself has no use for them."""
    on_other_lists: bool = True
    """One second opinion swaps a stand-in for another, unless the question is about its rows."""
    practice: Callable[[Context], Iterable[Case]] | None = None
    """Cases for `learned` to train on, where the real ones cannot be known beforehand."""
    practice_share: float = 0.0
    """Of the games of a training, if it needs more than the others."""
    copy_steps: int = 0
    """For so many steps, at the usual effort, the `COPIES` that it seats train on their cases."""
    load: Callable[[RosterView, Case], Sequence[int]] = lambda roster, case: case.fork_settings
    """The settings that its loop or rehearsal is handed."""
    sections: Sequence[AnswerWriter] = ()
    """Each is given the question's games, in the report of any run that has some."""
    figures: Sequence[Figure] = ()

    @property
    def waits(self) -> bool:
        """Whether its cases are made only when its turn comes."""
        return bool(self.needs) or self.watches_players

    @property
    def rehearsal(self) -> Fork | None:
        fork = self.method.rehearsal if isinstance(self.method, Probe) else self.method
        return fork if fork and fork.rehearsal else None


# The players that a question can call on.


def heuristics(context: Context) -> list[str]:
    """The game's own players and the experiment's, each once, less `random` and any that search.

    `learned` is among them only where it plays already, as it may take minutes to train.
    """
    roster, seated = context.roster, context.roster.players_in(context.base.strategies)
    distinct: dict[object, str] = {}
    for label in ("random", "default", *roster.shipped, *context.base.strategies):
        strategy = roster.strategy(label, context.base)
        if not roster.source_of(label).is_search and (label in seated or not strategy.load):
            distinct.setdefault((strategy.decide, repr(sorted(strategy.weights.items()))), label)
    return [label for label in distinct.values() if label != "random"]


def is_together(context: Context) -> bool:
    """Whether a player has no rival, but only partners or the game itself."""
    return bool(context.roster.game.won) or players_of(context.settings) == 1


def one_against(context: Context, player: str, rivals: str) -> Case:
    """One seat for `player`, and all the others for `rivals`; or, with no rival, every seat."""
    rivals = player if is_together(context) else rivals
    field = [rivals] * (players_of(context.settings) - 1)
    return context.base.with_strategies(player, *field).labelled(player=player, rivals=rivals)


def without_search(context: Context) -> Case:
    """A search would take hours over so many games, so the player that it builds on sits in."""
    roster = context.roster
    labels = (roster.players_in([label])[-1] for label in context.base.strategies)
    quick = ("default" if roster.source_of(each).is_search else each for each in labels)
    return context.base.with_strategies(*quick)


def copy_of(label: str, purpose: str) -> str:
    return f"{original_of(label)} copied for {purpose}"


def original_of(label: str) -> str:
    return label.partition(" copied for ")[0]


def seated_in(context: Context, case: Case) -> list[Strategy]:
    made = {label: context.roster.strategy(label, case) for label in case.strategies}
    return [made[label] for label in case.lineup(players_of(context.settings))]
