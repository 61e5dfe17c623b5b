"""The game contract. Play, replay, search, forks and the invariant checks are written on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, get_args, get_type_hints

import numpy as np

import simulator.hooks as hooks
from simulator.jit.hashes import cache_key, layout_signature, signature
from simulator.jit.kernels import Kernel
from simulator.jit.records import Array, Record, array, dtype_of
from simulator.settings import Settings, choices_in, packed, record_for

# A move's words, with its verb and its object told apart.


PLACE = "{}"


class MoveWords(str):
    """What `describe_move` may return: `MoveWords("buys", "Hex", "for 3")` is "buys Hex for 3".

    Moves with one verb and one object are one kind, whatever the `rest` says. A verb may show
    where its object goes, as in "puts {} on the deck". `takes` says whether the move is the way
    to get the card that is its object; without it, the report goes by the verb.
    """

    verb: str
    object: str
    takes: bool | None
    kind: str
    """The words without the rest."""

    def __new__(
        cls, verb: str, object: str | int = "", rest: str = "", *, takes: bool | None = None
    ) -> Self:
        if not isinstance(verb, str) or not verb.strip():
            raise TypeError('MoveWords needs a verb, as in MoveWords("buys", card.name)')
        whole = verb.replace(PLACE, str(object)) if PLACE in verb else f"{verb} {object}"
        kind = " ".join(whole.split())
        words = super().__new__(cls, f"{kind} {rest}".strip())
        words.verb, words.object, words.takes, words.kind = verb, str(object), takes, kind
        return words


MAX_PLAYERS = 6
MAX_TURNS = 1_000_000  # a game that gets this far is stopped, and recorded as stalled
MAX_BANS = 16
OVER = -1
NO_MOVE = -1


class Bans(Record):
    """What one seat is barred from, or urged to. `simulator.bans` writes and reads it."""

    begun: bool
    seat: int
    haste: int  # what a round costs it if it learns, in hundredths of a usual margin
    groups: Array[int] = array(MAX_BANS)  # the game's own, each with a bit for what is barred
    tag: int  # These four bar a kind of move: see `bar_kind`.
    drop: int
    kinds: int
    kind: int


class Standing(Record):
    """How each seat stands in a game that declares its way to win. `simulator.judging` writes it.

    It fills one cache line, so that a game's own fields keep their places within theirs.
    """

    direction: int  # what a point is worth, 1 or -1; 0 where the highest score simply wins
    payoffs: Array[int] = array(MAX_PLAYERS, dtype=np.int32)
    margins: Array[int] = array(MAX_PLAYERS, dtype=np.int32)
    wins: Array[int] = array(MAX_PLAYERS, dtype=np.int8)


class Table(Record):
    """What every seat can see. A game adds its own fields."""

    to_move: int  # the seat that must decide, or OVER
    rounds: int  # the round in play, from 1
    turns: int  # moves made so far; the engine counts them
    stalled: bool
    scores: Array[int] = array(MAX_PLAYERS)
    fork_bans: Bans  # not `bans`, which a user's table may have
    judged_standing: Standing


@dataclass(frozen=True)
class Detail:
    """A table that a game's `record` kernel fills. One named "games" adds columns to that table."""

    name: str
    columns: Sequence[str]
    labels: Callable[[Any], Mapping[str, Sequence[str]]] | None = None
    """From the settings, the words that stand for the numbers of some columns."""
    blank_if_negative: Sequence[str] = ()
    on_request: bool = False
    """Too bulky for every game: kept only by the questions that ask for it."""


@dataclass(frozen=True, eq=False)
class Game:
    """A game's rules, as a sequence of decisions. `docs/your-own-game.md` explains each part."""

    name: str
    settings: type[Settings]
    state: type[Record]
    """Has `table` (a `Table`), `seats` (what each seat alone sees), and any hidden fields."""
    set_up: hooks.SetUp
    legal_moves: hooks.LegalMoves
    apply: hooks.Apply
    imagine: hooks.Imagine
    title: str = ""
    describe_move: hooks.DescribeMove | None = None
    narrate: hooks.Narrate | None = None
    audit: hooks.Audit | None = None
    record: hooks.RecordRows | None = None
    details: Sequence[Detail] = ()
    is_legal: hooks.IsLegal | None = None
    random_move: hooks.RandomMove | None = None
    rules: type[Record] | None = None
    """The settings as kernels read them, if not simply their number and yes-or-no fields."""
    pack: hooks.Pack | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Other names for the `turns` and `rounds` columns; "" leaves one out."""
    heuristic: hooks.Heuristic | hooks.WeightedHeuristic | None = None
    """A strategy of your own, to be the game's `default`."""
    payoffs: bool = False
    """Whether scores are payoffs, such as chips: each player wants the most, and not a win."""
    facts: hooks.AddFacts | None = None
    tags: hooks.AddTags | None = None
    lowest_wins: bool = False
    """Whether points are bad. This and the next six are in `docs/ways-to-win.md`."""
    tie_break: hooks.TieBreak | None = None
    teams: Sequence[str] = ()
    team: hooks.Team | None = None
    won: hooks.Won | None = None
    factions: Sequence[str] = ()
    faction: hooks.Faction | None = None
    describe_table: hooks.DescribeTable | None = None
    describe_seat: hooks.DescribeSeat | None = None
    announce: hooks.Announce | None = None
    own_worlds: Callable[[Any, Any, Any], Any] | None = None
    """The kit's, for checks: (state, rules, rng) gives a world by the author's `imagine` alone."""

    @cached_property
    def table_type(self) -> type[Record]:
        return get_type_hints(self.state)["table"]  # type: ignore[no-any-return]

    @cached_property
    def seat_type(self) -> type[Record]:
        return get_args(get_type_hints(self.state)["seats"])[0]  # type: ignore[no-any-return]

    @cached_property
    def rules_type(self) -> type[Record]:
        return self.rules or record_for(self.settings)

    @property
    def is_judged(self) -> bool:
        """Whether it says more of a game's result than that the highest score wins."""
        return bool(self.lowest_wins or self.tie_break or self.team or self.won or self.faction)

    @property
    def own_code(self) -> Kernel:
        """A function that the game's author wrote, and no wrapper of ours."""
        return self.apply

    @property
    def has_own_facts(self) -> bool:
        """Whether its author says what `learned` should heed."""
        return self.facts is not None

    @property
    def matches_cards(self) -> bool:
        """Whether all that `learned` is told of a card can follow that card to another row."""
        return False

    @property
    def fewest_players(self) -> int:
        """One player alone needs a game to beat, or a score to raise."""
        return 1 if self.won or self.payoffs else 2

    @property
    def length(self) -> str:
        """The column that tells how long a game was."""
        return self.columns.get("rounds", "rounds") or self.columns.get("turns", "turns")

    def packed(self, settings: Settings) -> Any:
        """The settings as the record that kernels get as `rules`."""
        return self.pack(settings) if self.pack else packed(self.rules_type, settings)

    @cached_property
    def signature(self) -> str:
        """Changes when the code of the rules does, or anything that the game declares."""
        code, declared = self._definition()
        return signature(*filter(None, code), extra=repr(declared))

    def _definition(self) -> tuple[list[Kernel | None], list[object]]:
        """Its functions, and all else that decides how a game goes and what is recorded."""
        code: list[Kernel | None] = [self.set_up, self.legal_moves, self.apply, self.imagine]
        code += [self.record, self.is_legal, self.random_move, self.pack]
        code += [self.tie_break, self.team, self.won, self.faction]
        return code, [
            [bool(function) for function in code],
            layout_signature(self.state),
            [(detail.name, *detail.columns) for detail in self.details],
            {**self.columns},
            (self.payoffs, self.lowest_wins, list(self.teams), list(self.factions)),
            choices_in(self.settings),
        ]

    @cached_property
    def exact_key(self) -> str:
        """Of all the code and constants that training runs. Only this machine can compare two."""
        code = filter(None, [*self._definition()[0], self.facts, self.tags, self.heuristic])
        return repr([*map(cache_key, code), dtype_of(self.state).descr])

    @cached_property
    def learning_signature(self) -> str:
        """Changes when the rules do, or what `learned` is told of them."""
        return self.signature + signature(*filter(None, (self.facts, self.tags)))


def player_name(seat: int) -> str:
    """People count from 1."""
    return f"player {seat + 1}"


def players_of(settings: Settings) -> int:
    return int(settings.players)  # type: ignore[attr-defined]
