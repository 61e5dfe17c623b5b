"""What a question is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from experiments.plugin.cases import Case
from experiments.plugin.own_strategies import StrategySource
from reports.analysis.answers import AnswerWriter
from reports.analysis.figures import Figure
from reports.data import RunData
from simulator.forks.fork import Fork
from simulator.game import Game
from simulator.jit.kernels import Kernel
from strategies.strategy import Strategy


class Players(Protocol):
    """The game and the strategies that a question can call on, by label."""

    @property
    def game(self) -> Game: ...

    @property
    def shipped(self) -> Sequence[str]: ...

    def players_in(self, labels: Iterable[str]) -> list[str]: ...

    def source_of(self, label: str) -> StrategySource: ...

    def strategy(self, label: str, case: Case | None = None) -> Strategy: ...


@dataclass(frozen=True)
class Asking:
    """What a question makes its cases from."""

    cast: Players
    base: Case
    """The experiment's first point."""
    earlier: RunData | None = None
    """The run so far, for a question that `needs` others."""

    @property
    def settings(self) -> Any:
        return self.base.settings(self.cast.game)


@dataclass(frozen=True)
class Probe:
    """A loop of its own, written as `simulator.play.play_games` is, that may look ahead."""

    loop: Kernel
    columns: Sequence[str]


@dataclass(frozen=True)
class Question:
    name: str
    about: str
    cases: Callable[[Asking], Iterable[Case]]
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
    practice: Callable[[Asking], Iterable[Case]] | None = None
    """Cases for `learned` to train on, where the real ones cannot be known beforehand."""
    sections: Sequence[AnswerWriter] = ()
    """Each is given the question's games, in the report of any run that has some."""
    figures: Sequence[Figure] = ()
