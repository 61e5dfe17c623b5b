"""A person's game against the strategies, in words that give nothing away.

A game's `describe_move` reads the whole state, and a rival's move may itself be a secret. So no
word here comes from the true state: it is asked about worlds imagined from the seat's own view,
and only the words on which those agree are told.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from experiments.files.errors import BadInput, BalanceError, log
from experiments.playing.playthroughs import chances
from experiments.running.backends import Workers
from experiments.running.replay import Replay, fault_in_next_move, result_of, scores_line
from experiments.setup.experiment import Experiment
from experiments.training.learners import with_trained
from simulator.errors import CompileError
from simulator.game import player_name
from simulator.invariants import continued
from simulator.jit.records import clone, new, raw
from simulator.luck import OBSERVER, Stream, start_stream
from simulator.match import Match
from simulator.views import Row, aligned, cards_named, seat_rows, table_rows

# Moves in words that give away nothing which one seat cannot see.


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
        changed = [row for row in rows if row not in old]
        if is_whole:  # Cards may still have played themselves.
            changed = [r for r in changed if r[0] == "scores" or cards_named(settings, r[1:])]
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


# From an experiment to a game with one seat for a person.


def seat_person(experiment: Experiment, seat: int, deal: int) -> Replay:
    """The strategies fill the other seats in order. The person's has the one that gives hints."""
    roster, (point, *others) = experiment.roster, experiment.points
    if others:
        varied = ", ".join(point.values)
        raise BadInput(f"the experiment varies {varied}; choose one value for each with --set")
    players = point.players(roster.game)
    if seat >= players:
        raise BadInput(f"--seat {seat}: with {players} playing, the seats are 0 to {players - 1}")
    seated = list(point.lineup(players - 1))
    if unseated := [name for name in point.strategies if seated and name not in seated]:
        log.warning("You take one of %s seats, which leaves none for %s", players, unseated[0])
    adviser = "default" if roster.plugin.has_heuristic else point.strategies[0]
    seated.insert(seat, adviser)
    roster, point = roster.including(adviser, Path()), point.with_strategies(*seated)
    experiment = replace(experiment, roster=roster, points=[point], questions={}, is_hurried=True)
    experiment = with_trained(experiment, Workers())
    settings = point.settings(roster.game)
    for name in dict.fromkeys(seated):
        strategy = experiment.roster.strategy(name, point)
        if caveat := strategy.caveat and strategy.caveat(settings, strategy.weights):
            log.warning("%s: %s", name, caveat)
    series = replace(experiment.series, mirrored=False)
    return Replay(experiment.roster, series, 0, deal, seated=seated)


# A person's game against the strategies, a line at a time.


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
        self.explained: set[Row] = set()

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
        self._show_table(moves=[*words.values()])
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
            fault = fault_in_next_move(self.replay.roster, self.replay, chosen)
            raise BalanceError(fault or f"{type(error).__name__}: {error}") from None
        told, *events = self.onlooker.told(before, move)
        if words and (self.match.game.announce or told == "moves"):
            told = words
        self.say(f"{self._name(before.table.to_move)} {told}")
        for event in events:
            self.say(f"    {event}")

    def _name(self, seat: int) -> str:
        return player_name(seat) + (" (you)" if int(seat) == self.seat else "")

    def _show_table(self, whole: bool = False, moves: Sequence[str] = ()) -> None:
        """Between one person's own moves, only what has changed."""
        game, settings = self.match.game, self.match.settings
        own = seat_rows(game, self.match.state.seats[self.seat], settings)
        rows = table_rows(game, self.match.table, settings)
        rows += [(f"your {row[0]}", *row[1:]) if row[1:] else row for row in own]
        # A row of several cells means little without those above it.
        news = [row for row in rows if whole or row not in self.shown or len(row) > 2]
        self.say("\n".join(["", *aligned(news)]))
        self.shown = rows
        named = cards_named(settings, [*moves, *(cell for row in rows for cell in row[1:])])
        # A card is explained when it first shows, and whenever a move names it.
        wanted = cards_named(settings, moves)
        if key := [r for r in named if whole or r in wanted or r not in self.explained]:
            self.say("\n".join(["", *aligned(key)]))
        self.explained |= {*named}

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
