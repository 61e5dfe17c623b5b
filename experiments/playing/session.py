"""A person's game against the strategies, a line at a time."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

from experiments.files.errors import BalanceError
from experiments.playing.chances import chances
from experiments.playing.onlooker import Onlooker
from experiments.running.failures import fault_in_next_move
from experiments.running.replay import Replay, result_of, scores_line
from simulator.errors import CompileError
from simulator.jit.records import clone
from simulator.views import Row, seat_rows, table_rows

_KEYS = "h for a hint, u to undo, t for the table, q to quit"
_HINTED_MOVES, _HINT_PLAYOUTS, _HINT_SECONDS = 8, 1000, 2.0


class Session:
    """The strategy that `replay` has in the person's seat gives the hints.

    `ask` shows a prompt and returns a line, or None when there are no more.
    """

    def __init__(
        self,
        replay: Replay,
        seat: int,
        ask: Callable[[str], str | None],
        say: Callable[[str], object],
        lay_out: Callable[[Sequence[str]], str] = "\n".join,
    ) -> None:
        self.replay, self.match, self.seat = replay, replay.match, seat
        self.ask, self.say, self.lay_out = ask, say, lay_out
        self.onlooker = Onlooker(self.match, seat)
        self.history: list[tuple[Any, list[Any]]] = []  # before each of the person's moves
        self.shown: list[Row] = []  # the rows that the person has just seen

    def play(self) -> None:
        while not self.match.over:
            if self.match.table.to_move != self.seat:
                self._make(None)
                self.shown = []
            elif not self._take_turn():
                self.say("The game was left unfinished, with these scores so far.")
                break
        else:
            self._show_table(whole=True)
            self.say(f"\nGame over. {result_of(self.match)}")
        self.say(scores_line(self.match))

    def _take_turn(self) -> bool:
        """Until the person moves or undoes a move. False if they leave."""
        legal = self.match.legal_moves()
        if not legal:
            raise BalanceError(f"the game is not over, yet seat {self.seat} has no legal move")
        words = dict(zip(legal, self.onlooker.words_for(legal), strict=True))
        listed = self.lay_out([f"{place}. {each}" for place, each in enumerate(words.values(), 1)])
        numbers = {str(place): move for place, move in enumerate(legal, 1)}
        choices = "1" if len(legal) == 1 else f"1 to {len(legal)}"
        self._show_table()
        self.say(f"\n{listed}")
        while (line := self.ask(f"Your move ({choices}; {_KEYS}):")) is not None:
            typed = line.strip().lower()
            if (move := numbers.get(typed.removesuffix(".").lstrip("0"))) is not None:
                self.history.append(self._saved())
                self._make(move, words[move])
                return True
            if typed in ("u", "undo") and self.history:
                self._restore(*self.history.pop())
                self.say("Your last move is taken back, with all that followed it.")
                return True
            if typed in ("u", "undo"):
                self.say("You have made no move to take back.")
            elif typed in ("h", "hint"):
                self.say("\n".join(self._hint(words)))
            elif typed in ("t", "table"):
                self._show_table(whole=True)
                self.say(f"\n{listed}")
            elif typed in ("q", "quit"):
                break
            else:
                self.say(f"{line.strip()[:40]!r} is not on the list; type the number of a move.")
        return False

    def _saved(self) -> tuple[Any, list[Any]]:
        """With the players' luck, so that the same move meets the same reply."""
        return clone(self.match.state), [clone(rng) for rng in self.match.rngs]

    def _restore(self, state: Any, rngs: list[Any]) -> None:
        self.match.state, self.match.table, self.match.rngs = state, state.table, rngs
        self.shown = []

    def _make(self, chosen: int | None, words: str = "") -> None:
        """The person's move, or else a strategy's."""
        before, rngs = self._saved()
        try:
            move = self.replay.next_move() if chosen is None else chosen
            self.match.apply(move)
        except CompileError:
            raise
        except Exception as error:
            self._restore(before, rngs)
            self.replay.uncompiled = True
            fault = fault_in_next_move(self.replay.cast, self.replay, chosen)
            raise BalanceError(fault or f"{type(error).__name__}: {error}") from None
        told, *events = self.onlooker.told(before, move)
        if words and (self.match.game.announce or told == "moves"):
            told = words
        self.say(f"{self._name(before.table.to_move)} {told}")
        for event in events:
            self.say(f"    {event}")

    def _name(self, seat: int) -> str:
        return f"seat {seat}" + " (you)" * (int(seat) == self.seat)

    def _show_table(self, whole: bool = False) -> None:
        """Between one person's own moves, only what has changed."""
        game, settings = self.match.game, self.match.settings
        own = seat_rows(game, self.match.state.seats[self.seat], settings)
        rows = table_rows(game, self.match.table, settings)
        rows += [(f"your {row[0]}", *row[1:]) if row[1:] else row for row in own]
        # A row of several cells means little without those above it.
        news = [row for row in rows if whole or row not in self.shown or len(row) > 2]
        self.say("\n".join(["", *_aligned(news)]))
        self.shown = rows

    def _hint(self, words: dict[int, str]) -> Iterator[str]:
        replay, legal, (state, rngs) = self.replay, list(words), self._saved()
        own = replay.bots[self.seat].move(self.match.view, rngs[self.seat])
        moves = [each for each in (own, *(replay.favourites() or legal)) if each in words]
        moves = list(dict.fromkeys(moves))[:_HINTED_MOVES]
        if own in words and not replay.moves_by_lot:
            name = replay.seated[self.seat]
            yield f"Hint: the {name} player would choose {legal.index(own) + 1} ({words[own]})."
        positions = [(state, move) for move in moves]
        found, count = chances(replay, positions, _HINT_PLAYOUTS, _HINT_SECONDS)
        if count:
            yield (
                f"Hint: your chance to win, from {count:,} games played on from what you can see "
                f"(give or take {100 / math.sqrt(count):.0f} percentage points):"
            )
            mine = {move: wins[self.seat] for move, wins in zip(moves, found, strict=True)}
            for move in sorted(moves, key=mine.__getitem__, reverse=True):
                yield f"  {mine[move]:4.0%} after {legal.index(move) + 1} ({words[move]})"


def _aligned(rows: Sequence[Row]) -> Iterator[str]:
    """All labels line up, as do the cells of neighbouring rows of one length."""
    labels = max((len(row[0]) for row in rows if row[1:]), default=0)
    for _, group in groupby(rows, len):
        cells = ([cell.split("\n") for cell in row] for row in group)
        lines = [line for row in cells for line in zip_longest(*row, fillvalue="")]
        widths = [labels, *(max(map(len, column)) for column in list(zip(*lines, strict=True))[1:])]
        yield from (("  " + "  ".join(map(str.ljust, line, widths))).rstrip() for line in lines)
