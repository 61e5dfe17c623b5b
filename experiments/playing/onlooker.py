"""Moves in words that give away nothing which one seat cannot see.

A game's `describe_move` reads the whole state, and a rival's move may itself be a secret. So no
word here comes from the true state: it is asked about worlds imagined from the seat's own view,
and only the words on which those agree are told.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from simulator.invariants import continued
from simulator.jit.records import clone, new, raw
from simulator.luck import OBSERVER, Stream, start_stream
from simulator.match import Match
from simulator.views import table_rows

_UNKNOWN = "?"
_WORLDS_FOR_A_LIST = 3
# A move is told when this many worlds can lead to the table as it now is; more are not sought.
_FEWEST_FITTING, _MOST_FITTING = 5, 20
_MOST_WORLDS, _MOST_TRIALS = 300, 3000


class Onlooker:
    def __init__(self, match: Match, seat: int) -> None:
        self.match, self.seat, self.rng = match, seat, new(Stream)

    def words_for(self, moves: Sequence[int]) -> list[str]:
        """Of moves that the seat may make now."""
        worlds = [self._blank(self.match.state)]
        worlds += self._worlds(self.match.state, _WORLDS_FOR_A_LIST)
        return [_agreed(list(self._wordings(worlds, move))) or f"move {move}" for move in moves]

    def told(self, before: Any, move: int) -> list[str]:
        """The move that has just been made, then what followed."""
        game, settings, table = self.match.game, self.match.settings, self.match.table
        if game.announce and (lines := list(game.announce(before.table, table, settings, move))):
            return lines
        own_move = [move] if before.table.to_move == self.seat else []
        words = _agreed(self._fitting_wordings(before, own_move)) or "moves"
        old, rows = table_rows(game, before.table, settings), table_rows(game, table, settings)
        is_whole = game.describe_move and words != "moves" and _UNKNOWN not in words.split()
        changed = (row for row in rows if row not in old and (row[0] == "scores" or not is_whole))
        return [words, *(f"{row[0]} now: {' | '.join(row[1:])}" for row in changed)]

    def _fitting_wordings(self, before: Any, known: Sequence[int]) -> list[str]:
        """Of each move, in each world, that would have left the table as it is."""
        wordings: list[str] = []
        fitting, trials, table = 0, 0, raw(self.match.table)
        # A game's `imagine` need not work out of turn; then only the table's changes are told.
        with suppress(Exception):
            for world in self._worlds(before, _MOST_WORLDS):
                moves = known or continued(self.match, world).legal_moves()
                fit = [move for move in moves if self._table_after(world, move) == table]
                wordings += (words for move in fit for words in self._wordings([world], move))
                fitting, trials = fitting + bool(fit), trials + len(moves)
                if fitting == _MOST_FITTING or trials > _MOST_TRIALS:
                    break
        return wordings if fitting >= _FEWEST_FITTING else []

    def _table_after(self, world: Any, move: int) -> bytes:
        after = clone(world)
        self.match.engine.step.run(after, self.match.rules, move)
        return raw(after.table)

    def _blank(self, state: Any) -> Any:
        """The seat's view, and zeros for all else."""
        blank: Any = new(self.match.game.state)
        blank.table, blank.seats[self.seat] = state.table, state.seats[self.seat]
        return blank

    def _worlds(self, state: Any, count: int) -> Iterator[Any]:
        view = continued(self.match, self._blank(state))
        view.table.to_move = self.seat
        start_stream(self.rng, int(state.table.turns), OBSERVER)
        for _ in range(count):
            world = view.imagined(self.rng)
            world.table = state.table
            yield world

    def _wordings(self, worlds: Sequence[Any], move: int) -> Iterator[str]:
        for world in worlds:
            with suppress(Exception):  # The game's words may not be ready for such a world.
                yield self.match.describe(move, world)


def _agreed(wordings: Sequence[str]) -> str:
    """Their common words, with a mark where they differ."""
    lists = [each.split(" ") for each in dict.fromkeys(wordings)]
    words = [each[0] if len(set(each)) == 1 else _UNKNOWN for each in zip(*lists, strict=False)]
    if len(set(map(len, lists))) > 1:
        words = [*takewhile(_UNKNOWN.__ne__, words), _UNKNOWN]
    return "" if set(words) == {_UNKNOWN} else " ".join(words)
