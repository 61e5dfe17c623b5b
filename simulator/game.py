"""The game contract. Play, replay, search, forks and the invariant checks are written on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, get_args, get_type_hints

import numpy as np

from simulator.jit.hashes import layout_signature, signature
from simulator.jit.kernels import Kernel, kernel, takes_whole_numbers
from simulator.jit.records import Array, Record, array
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
MAX_LEGAL_MOVES = 4096
MAX_TURNS = 1_000_000  # a game that gets this far is stopped, and recorded as stalled
MAX_BANS = 16
OVER = -1
NO_MOVE = -1

_TOO_MANY = (
    f"a position has more than {MAX_LEGAL_MOVES:,} legal moves, which is the limit; "
    "split the choice into several smaller ones"
)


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


class Moves(Record):
    """A list of moves: `moves.items[0]` to `moves.items[moves.length - 1]`."""

    length: int
    items: Array[int] = array(MAX_LEGAL_MOVES, dtype=np.int32)


@kernel
@takes_whole_numbers
def add_move(moves: Moves, move: int) -> None:
    if move < 0 or move > 0x7FFFFFFF:
        raise ValueError("a move must be a whole number from 0 to 2,147,483,647")
    if not 0 <= moves.length < MAX_LEGAL_MOVES:
        raise IndexError(_TOO_MANY)
    moves.items[moves.length] = move
    moves.length += 1


@kernel
def add_move_if(moves: Moves, condition: bool, move: int) -> None:
    """With no jump, which is slow where the cards make it hard to foresee."""
    add_move(moves, move)
    moves.length -= not condition


@kernel
def has_move(moves: Moves, move: int) -> bool:
    matches = 0
    for place in range(moves.length):
        matches += moves.items[place] == move
    return matches > 0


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
    set_up: Kernel
    """(state, rules, luck), on a state of zeros."""
    legal_moves: Kernel
    """(table, me, rules, moves): `add_move` each move of the seat to move, once."""
    apply: Kernel
    """(state, rules, move), for a legal move."""
    imagine: Kernel
    """(world, rules, rng): make up all that the seat to move cannot see; the rest is filled in."""
    title: str = ""
    describe_move: Callable[[Any, Any, int], str] | None = None
    """(state, settings, move), before the move."""
    narrate: Callable[[Any, Any, Any], Iterable[str]] | None = None
    """(state before or None, state after, settings): what happened by itself after a move."""
    audit: Callable[[Any, Any], Iterable[str]] | None = None
    """(state, settings): each broken invariant, such as a lost card."""
    record: Kernel | None = None
    """(state, rules, ledger): `write_row` to the `details`, by their place in that list."""
    details: Sequence[Detail] = ()
    is_legal: Kernel | None = None
    """(table, me, rules, move): quicker than looking through `legal_moves`."""
    random_move: Kernel | None = None
    """(table, me, rules, rng), where `random` should not be uniform among the legal moves."""
    rules: type[Record] | None = None
    """The settings as kernels read them, if not simply their number and yes-or-no fields."""
    pack: Callable[[Any], Record] | None = None
    """(settings): fills `rules`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Other names for the `turns` and `rounds` columns; "" leaves one out."""
    heuristic: Kernel | None = None
    """A strategy of your own, to be the game's `default`."""
    payoffs: bool = False
    """Whether scores are payoffs, such as chips: each player wants the most, and not a win."""
    facts: Kernel | None = None
    """(table, me, rules, facts): `add_fact` what `learned` should heed, not every number."""
    tags: Kernel | None = None
    """(table, me, rules, move, tags): `add_fact` what a move has in common with others."""
    lowest_wins: bool = False
    """Whether points are bad. This and the next six are in `docs/ways-to-win.md`."""
    tie_break: Kernel | None = None
    """(state, rules, seat), at the end: of those level on points, the highest number wins."""
    teams: Sequence[str] = ()
    team: Kernel | None = None
    """(table, rules, seat): which of the `teams` it is in, from 0. Its players' scores add up."""
    won: Kernel | None = None
    """(state, rules), at the end of a solo or co-operative game: whether the players beat it."""
    factions: Sequence[str] = ()
    faction: Kernel | None = None
    """(state, rules, seat), at the end: which of the `factions` the seat played, from 0."""
    describe_table: Callable[[Any, Any], Iterable[str | Sequence[str]]] | None = None
    """(table, settings): rows, each a line or its cells. See `docs/playing.md` for these three."""
    describe_seat: Callable[[Any, Any], Iterable[str | Sequence[str]]] | None = None
    """(me, settings): the same for what one seat alone sees."""
    announce: Callable[[Any, Any, Any, int], Iterable[str]] | None = None
    """(table before, table after, settings, move): the move as all see it, then what followed."""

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
    def learning_signature(self) -> str:
        """Changes when the rules do, or what `learned` is told of them."""
        return self.signature + signature(*filter(None, (self.facts, self.tags)))


def players_of(settings: Settings) -> int:
    return int(settings.players)  # type: ignore[attr-defined]
