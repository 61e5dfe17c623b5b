"""A strategy: a kernel that picks a move from one seat's view, and the weights that steer it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

from simulator.engine import engine_of
from simulator.errors import CompileError
from simulator.game import Game
from simulator.hooks import Moves
from simulator.jit.hashes import signature
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import checksum
from simulator.jit.records import Record, address_of, defaults, new
from simulator.luck import Stream
from simulator.play import Player
from simulator.settings import Settings

if TYPE_CHECKING:
    from simulator.jit.compiler import Compiled


class NoWeights(Record):
    pass


class Forecast(Record):
    """What the seat to move expects."""

    win: float  # its chance
    points: float  # what it will add to its margin, or to its payoff


@dataclass(frozen=True)
class Strategy:
    name: str
    about: str
    """How it plays, in a line."""
    decide: Kernel
    """(table, me, rules, rng[, weights]): a legal move. `weights` is annotated with its Record
    class, whose fields with a starting number are the named weights."""
    weights: Mapping[str, Any] = field(default_factory=dict)
    """Where it differs from that class's starting numbers; arrays are nested lists."""
    prepare: Callable[[Any, Any], object] | None = None
    """(weights, rules): works out the other fields of the weights once, before play. What it
    returns is kept alive during play."""
    shortlist: Kernel | None = None
    """(table, me, rules, weights, moves): adds its few best moves, for `search` to try."""
    caveat: Callable[[Settings, Mapping[str, Any]], str | None] | None = None
    """(settings, weights): a warning, if it is out of its depth under these rules."""
    load: Callable[[Any, Any, "Strategy"], None] | None = None
    """(weights, rules, this strategy): reads the stored weights that are not named ones."""
    settings: Settings | None = None
    """Those that it is to play by, in a game whose sheets give `load` the names of the cards."""
    forecast: Kernel | None = None
    """(table, me, rules, weights, forecast): fills in a `Forecast`."""

    @property
    def weights_type(self) -> type[Record]:
        return _weights_type(self.decide)

    @property
    def named_weights(self) -> dict[str, float]:
        """The numbers that an experiment can change and that training fits."""
        starting = defaults(self.weights_type)
        return {name: self.weights.get(name, value) for name, value in starting.items()}

    @property
    def all_weights(self) -> dict[str, Any]:
        """The named ones, and any switches and arrays that it sets."""
        return {**self.named_weights, **self.weights}

    @property
    def is_users(self) -> bool:
        return not hasattr(self.decide, "is_kernel")

    @property
    def signature(self) -> str:
        """Changes when the code of the strategy does."""
        prepare = getattr(self.prepare, "func", self.prepare)
        return signature(*filter(None, (self.decide, prepare, self.shortlist)))

    def variant(self, name: str, weights: Mapping[str, Any], about: str = "") -> "Strategy":
        """The same player with some other weights."""
        about = about or self.about
        return replace(self, name=name, about=about, weights={**self.weights, **weights})


class Bot:
    """A strategy made ready for one set of rules. One thread uses it at a time."""

    def __init__(self, strategy: Strategy, game: Game, rules: Record) -> None:
        self.strategy, self.game = strategy, game
        fields = strategy.named_weights if strategy.load else strategy.weights
        self.weights = new(strategy.weights_type, **fields)
        if strategy.load:
            strategy.load(self.weights, rules, strategy)
        self._kept = strategy.prepare(self.weights, rules) if strategy.prepare else None

    @property
    def compiled(self) -> "Compiled":
        return compiled_player(self.game, self.strategy.decide, self.strategy.is_users)

    @property
    def compiled_shortlist(self) -> "Compiled | None":
        shortlist = self.strategy.shortlist
        if shortlist is None:
            return None
        engine = engine_of(self.game)
        arguments = (*engine.view, self.strategy.weights_type, Moves)
        return engine.compile(_counting(shortlist), arguments, "the shortlist for search")

    @property
    def compiled_forecast(self) -> "Compiled | None":
        forecast, engine = self.strategy.forecast, engine_of(self.game)
        arguments = (*engine.view, self.strategy.weights_type, Forecast)
        return engine.compile(forecast, arguments, "the forecast for search") if forecast else None

    @property
    def player(self) -> Player:
        """For compiled loops; valid for as long as this bot is kept."""
        return new(Player, strategy=self.compiled.address, weights=address_of(self.weights))

    def move(self, view: tuple[Any, Any, Any], rng: Stream, uncompiled: bool = False) -> int:
        """Its move for (table, me, rules). Uncompiled, a debugger can step through it."""
        decide = _entry(self.strategy.decide, self.strategy.is_users)
        return (decide if uncompiled else self.compiled.run)(*view, rng, self.weights)  # type: ignore[no-any-return]


@cache
def _weights_type(decide: Kernel) -> type[Record]:
    names = list(inspect.signature(decide).parameters)
    return get_type_hints(decide).get(names[4], None) if len(names) > 4 else NoWeights  # type: ignore[return-value]


@cache
def compiled_player(game: Game, decide: Kernel, guarded: bool) -> "Compiled":
    engine = engine_of(game)
    arguments = (*engine.view, Stream, _weights_type(decide))
    try:
        return engine.compile(_entry(decide, guarded), arguments, f"the player {decide.__name__}")
    except CompileError as error:
        if error.file != __file__:
            raise
        reason = "every path through it must return a move, which is a whole number"
        raise CompileError(decide, decide.__code__.co_firstlineno, reason) from error


@cache
def _entry(decide: Kernel, guarded: bool) -> Kernel:
    weighted = _ignoring_weights(decide) if _weights_type(decide) is NoWeights else decide
    return _read_only(weighted) if guarded else weighted


def _ignoring_weights(decide: Kernel) -> Kernel:
    @kernel
    def weightless(table: Record, me: Record, rules: Record, rng: Stream, weights: Record) -> Any:
        return decide(table, me, rules, rng)

    return weightless


def _read_only(decide: Kernel) -> Kernel:
    @kernel
    def read_only(table: Record, me: Record, rules: Record, rng: Stream, weights: Record) -> Any:
        before = checksum(table), checksum(me), checksum(weights)
        move = decide(table, me, rules, rng, weights) | 0  # `|` refuses a fraction
        if (checksum(table), checksum(me), checksum(weights)) != before:
            raise RuntimeError(
                "it changed the table, its seat or its weights, which it may only read"
            )
        return move

    return read_only


@cache
def _counting(shortlist: Kernel) -> Kernel:
    @kernel
    def counting(table: Record, me: Record, rules: Record, weights: Record, moves: Moves) -> int:
        moves.length = 0
        shortlist(table, me, rules, weights, moves)
        return moves.length

    return counting
