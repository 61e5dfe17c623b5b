"""The functions that a game's author writes, and the lists of moves that they fill."""

import inspect
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np

from simulator.facts import Facts
from simulator.jit.kernels import kernel, takes_whole_numbers
from simulator.jit.records import Array, Record, array
from simulator.ledger import Ledger
from simulator.luck import Stream

MAX_LEGAL_MOVES = 4096

_TOO_MANY = (
    f"a position has more than {MAX_LEGAL_MOVES:,} legal moves, which is the limit; "
    "split the choice into several smaller ones"
)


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


Lines = Iterable[str | Sequence[str]]
"""Each is a line of text, or a row of cells."""


class SetUp(Protocol):
    def __call__(self, state: Any, rules: Any, luck: int, /) -> None:
        """Deals, on a state of zeros."""


class LegalMoves(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, moves: Moves, /) -> None:
        """Calls `add_move` once for each move of the seat to move."""


class Apply(Protocol):
    def __call__(self, state: Any, rules: Any, move: int, /) -> None:
        """Makes a legal move, and all that follows until the next decision."""


class Imagine(Protocol):
    def __call__(self, world: Any, rules: Any, rng: Stream, /) -> None:
        """Makes up all that the seat to move cannot see; the rest is filled in."""


class DescribeMove(Protocol):
    def __call__(self, state: Any, settings: Any, move: int, /) -> str:
        """Gives the words of a move that has yet to be made."""


class Narrate(Protocol):
    def __call__(self, before: Any, after: Any, settings: Any, /) -> Iterable[str]:
        """Tells what happened by itself between two states. After set-up, `before` is None."""


class DescribeTable(Protocol):
    def __call__(self, table: Any, settings: Any, /) -> Lines:
        """Shows what every seat can see."""


class DescribeSeat(Protocol):
    def __call__(self, me: Any, settings: Any, /) -> Lines:
        """Shows what one seat alone sees."""


class Announce(Protocol):
    def __call__(self, before: Any, after: Any, settings: Any, move: int, /) -> Iterable[str]:
        """From two tables, tells the move as all see it, and then what followed."""


class Audit(Protocol):
    def __call__(self, state: Any, settings: Any, /) -> Iterable[str]:
        """Tells of each broken invariant, such as a lost card."""


class RecordRows(Protocol):
    def __call__(self, state: Any, rules: Any, ledger: Ledger, /) -> None:
        """Calls `write_row` at a game's end, naming a detail by its place in the list."""


class IsLegal(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, move: int, /) -> bool:
        """Tests a move more quickly than listing them all would."""


class RandomMove(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, rng: Stream, /) -> int:
        """Moves for `random`, where that should not be uniform among the legal moves."""


class Heuristic(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, rng: Stream, /) -> int:
        """Picks a legal move for the seat to move."""


class WeightedHeuristic(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, rng: Stream, weights: Any, /) -> int:
        """Picks a legal move, by weights that an experiment can set and training can fit."""


class Pack(Protocol):
    def __call__(self, settings: Any, /) -> Record:
        """Fills the record that kernels get as `rules`."""


class AddFacts(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, facts: Facts, /) -> None:
        """Calls `add_fact` for what `learned` should heed, in place of every number."""


class AddTags(Protocol):
    def __call__(self, table: Any, me: Any, rules: Any, move: int, tags: Facts, /) -> None:
        """Calls `add_fact` for what a move has in common with others."""


class TieBreak(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, /) -> int:
        """At the end, of those who are level on points, the highest number wins."""


class Team(Protocol):
    def __call__(self, table: Any, rules: Any, seat: int, /) -> int:
        """Gives a seat's place in `teams`. The scores of a team's players add up."""


class Won(Protocol):
    def __call__(self, state: Any, rules: Any, /) -> bool:
        """Tells whether the players beat a solo or co-operative game."""


class Faction(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, /) -> int:
        """At the end, gives a seat's place in `factions`."""


class AfterTexts(Protocol):
    def __call__(self, state: Any, rules: Any, /) -> None:
        """In a card game, does what must wait until the cards' texts have resolved."""


HOOKS: dict[str, type] = {
    "set_up": SetUp,
    "legal_moves": LegalMoves,
    "apply": Apply,
    "imagine": Imagine,
    "describe_move": DescribeMove,
    "narrate": Narrate,
    "describe_table": DescribeTable,
    "describe_seat": DescribeSeat,
    "announce": Announce,
    "audit": Audit,
    "record": RecordRows,
    "is_legal": IsLegal,
    "random_move": RandomMove,
    "pack": Pack,
    "facts": AddFacts,
    "tags": AddTags,
    "tie_break": TieBreak,
    "team": Team,
    "won": Won,
    "faction": Faction,
    "after_texts": AfterTexts,
}


def arguments_of(hook: str) -> list[str]:
    """A user's code is seldom type-checked, so its functions are held to these as it is loaded."""
    return list(inspect.signature(HOOKS[hook].__call__).parameters)[1:]
