"""One game played again move by move, to tell it or to say where it went wrong."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from experiments.cases import Series, seatings
from experiments.files.code import place_of, raised_by, start_of
from experiments.files.errors import BalanceError
from experiments.plugin.plugin import games_imported_by
from experiments.plugin.roster import Roster
from experiments.running.worker import GameFailed
from reports.manifest import GAMES
from reports.shell import pasteable
from simulator.errors import CompileError, IllegalMove, PlayError
from simulator.game import player_name, players_of
from simulator.hooks import Moves
from simulator.jit.kernels import Kernel, plainly
from simulator.jit.records import as_numpy, clone, new, raw
from simulator.judging import result_words
from simulator.match import Match
from simulator.play import NOBODY, leader_of, win_of
from simulator.views import aligned, seat_rows, table_rows
from strategies.roster import random_strategy
from strategies.strategy import Bot

# One game of a series, played again move by move.


_FEW_MOVES = 5  # So few are all named, where a player does not say which it liked.


@dataclass(frozen=True)
class ReplayedMove:
    """A move that has just been made."""

    before: Any
    move: int
    words: str
    why: str
    """How it was chosen. It leads into the `others`, if there are any."""
    others: Sequence[int]
    """The other moves that the player weighed, its favourite first."""
    lead: str
    """Words for a change of the lead, if it brought one."""


class Replay:
    """With `uncompiled`, a user's strategies run as plain Python, for a debugger.

    `seated` takes the place of the seating that the series gives this game.
    """

    def __init__(
        self,
        roster: Roster,
        series: Series,
        point: int,
        game_id: int,
        uncompiled: bool = False,
        seated: Sequence[str] = (),
    ) -> None:
        self.roster, self.case, self.uncompiled = roster, series.cases[point], uncompiled
        settings = self.case.settings(roster.game)
        lineup = self.case.lineup(players_of(settings))
        orders = seatings(lineup)
        self.seated = seated or [lineup[place] for place in orders[game_id % len(orders)]]
        deal = game_id // len(orders) if series.mirrored else game_id
        self.match = Match(roster.game, settings, self.case.seed_in(series.seed), deal)
        self.bots = [self._bot(name) for name in self.seated]

    def _bot(self, label: str) -> Bot:
        return Bot(self.roster.strategy(label, self.case), self.roster.game, self.match.rules)

    @cached_property
    def policies(self) -> list[Bot]:
        """By seat, its player; but for a `search`, the quick one that it builds on."""
        roster = self.roster
        return [
            self._bot(roster.policy_of(name) or "default")
            if roster.source_of(name).is_search
            else bot
            for name, bot in zip(self.seated, self.bots, strict=True)
        ]

    def next_move(self) -> int:
        seat = int(self.match.table.to_move)
        bot = self.bots[seat]
        uncompiled = self.uncompiled and bot.strategy.is_users
        return plainly(bot.move)(self.match.view, self.match.rngs[seat], uncompiled)

    def favourites(self) -> list[int]:
        """The few moves that the player to move rates best, in order; none if it does not say."""
        policy, moves = self.policies[self.match.table.to_move], new(Moves)
        shortlist = policy.compiled_shortlist
        count = shortlist.run(*self.match.view, policy.weights, moves) if shortlist else 0
        return list(dict.fromkeys(as_numpy(moves.items)[:count].tolist()))

    @property
    def moves_by_lot(self) -> bool:
        strategy = self.bots[self.match.table.to_move].strategy
        return strategy.decide is random_strategy(self.roster.game).decide

    def _reason(self, move: int) -> tuple[str, list[int]]:
        seat, legal = self.match.table.to_move, self.match.legal_moves()
        among = f"{len(legal)} moves"
        if len(legal) == 1:
            return "its only move", []
        if self.moves_by_lot:
            return f"drawn by lot from {among}", []
        favourites = self.favourites()
        others = [each for each in favourites or legal if each != move]
        if not favourites:
            few = len(legal) <= _FEW_MOVES
            return ("chosen over", others) if few else (f"chosen from {among}", [])
        if self.policies[seat] is not self.bots[seat] and others:
            return f"chosen from {among}, after playing it out against", others
        if move != favourites[0]:
            return f"chosen from {among}, though its first thought was", favourites[:1]
        return f"rated best of {among}" + (", ahead of" if others else ""), others

    def steps(self) -> Iterator[ReplayedMove]:
        """Plays the game. The lead is taken as each round ends, as `lead_changes` is recorded."""
        match, table = self.match, self.match.table
        leader, changes = NOBODY, 0
        while not match.over:
            before, move = clone(match.state), self.next_move()
            why, others = self._reason(move)
            match.apply(move)
            lead, round_over = "", match.over or table.rounds != before.table.rounds
            ahead = leader_of(table, len(self.seated)) if round_over else NOBODY
            if ahead != NOBODY and leader not in (NOBODY, ahead):
                changes += 1
                lead = f"lead change {changes}: {self._overtaking(ahead, leader)}"
            leader = leader if ahead == NOBODY else ahead
            yield ReplayedMove(before, move, match.describe(move, before), why, others, lead)

    def _overtaking(self, seat: int, former: int) -> str:
        new, old, scores = player_name(seat), player_name(former), self.match.scores
        if self.roster.game.team:
            return f"the team of {new} overtakes that of {old}"
        return f"{new} overtakes {old}, {scores[seat]} to {scores[former]}"

    def _position(self, before: Any) -> Iterator[str]:
        """The table as a round begins, and a player's own cards as its turn does."""
        match, game, table = self.match, self.match.game, self.match.table
        if match.over:
            return
        if game.describe_table and (before is None or before.table.rounds != table.rounds):
            yield from ("", *aligned(table_rows(game, table, match.settings)), "")
        if game.describe_seat and (before is None or before.table.to_move != table.to_move):
            rows = seat_rows(game, match.state.seats[table.to_move], match.settings)
            name = player_name(table.to_move)
            yield from aligned([(f"{name}'s {row[0]}", *row[1:]) for row in rows])

    def lines(self) -> Iterator[str]:
        """Plays the game, telling it in its own words. The last line has the scores."""
        match, narrate = self.match, self.match.game.narrate or (lambda *_: ())
        yield from (f"{player_name(n)} (seat {n}): {name}" for n, name in enumerate(self.seated))
        yield from narrate(None, match.state, match.settings)
        yield from self._position(None)
        for step in self.steps():
            yield f"{match.table.turns}. {player_name(step.before.table.to_move)} {step.words}"
            others = " | ".join(match.describe(each, step.before) for each in step.others)
            yield f"    why: {step.why}" + (f": {others}" if others else "")
            if step.lead:
                yield f"    ** {step.lead}"
            yield from narrate(step.before, match.state, match.settings)
            yield from self._position(step.before)
        yield from filter(None, [result_words(match.game, match.state, match.rules)])
        yield scores_line(match)


def result_of(match: Match) -> str:
    """Who won, as a sentence."""
    seats = range(len(match.rngs))
    winners = [player_name(seat) for seat in seats if win_of(match.table, len(seats), seat)]
    plain = f"{' and '.join(winners)} {'share the win' if winners[1:] else 'wins'}"
    words = result_words(match.game, match.state, match.rules) or plain
    stalled = " The game stalled, and was scored as it stood." if match.table.stalled else ""
    return f"{words[0].upper()}{words[1:]}.{stalled}"


def scores_line(match: Match) -> str:
    return "scores: " + " ".join(map(str, match.scores))


# Saying where a strategy or a game went wrong, by playing the failed game again in Python.


@contextmanager
def explained(roster: Roster, series: Series, run_name: str = "") -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        raise BalanceError(compile_message(roster, error)) from None
    except GameFailed as failure:
        point, game_id, raised = failure.args
        where = f"game {game_id} of point {point}"
        found = diagnosis(roster, series, point, game_id)
        text = f"{found or raised.removeprefix('PlayError: ')} ({where})"
        if run_name and found:  # otherwise the replay would show nothing amiss
            question = "" if series.name == GAMES else f" --question {series.name}"
            command = pasteable("balance", "replay", run_name, game_id, "--point", point) + question
            text += f"\nSee that game again with: {command} --uncompiled"
        raise BalanceError(text) from None


def compile_message(roster: Roster, error: CompileError) -> str:
    """A failure in the code that wraps a user's function is a fault in what that function gives."""
    if error.file in roster.user_paths or not roster.user_paths:
        place = f"{error.file}, line {error.line}"
    else:
        place = ", ".join(dict.fromkeys(roster.user_paths))
    return f"{place}: {error}{_for_another_game(roster)}"


def _for_another_game(roster: Roster) -> str:
    for file in filter(None, (source.file for source in roster.named.values())):
        named = games_imported_by(file)
        if named and roster.game.name not in named:
            return (
                f"\n{file.path} seems to be written for {named[0]}, "
                f"and the game here is {roster.game.name}."
            )
    return ""


def diagnosis(roster: Roster, series: Series, point: int, game_id: int) -> str | None:
    try:
        replay = Replay(roster, series, point, game_id, uncompiled=True)
    except Exception as error:
        return _raised("the set-up", error, roster, roster.game.set_up)
    while not replay.match.over:
        if fault := fault_in_next_move(roster, replay):
            return fault
    return None


def fault_in_next_move(roster: Roster, replay: Replay, chosen: int | None = None) -> str | None:
    """Makes the strategy's move, or the one that a person has `chosen`."""
    match = replay.match
    strategy, turn = replay.bots[match.table.to_move].strategy, match.table.turns + 1
    rules, name = raw(match.rules), strategy.decide.__name__
    try:
        move = replay.next_move() if chosen is None else chosen
    except Exception as error:
        if not strategy.is_users:
            listing = roster.game.legal_moves
            if in_listing := raised_by(plainly(listing), *match.view, new(Moves)):
                return _raised(f"at move {turn}, the game's code", in_listing, roster, listing)
        if isinstance(error, TypeError) and not place_of(error, roster.user_paths):
            error = TypeError("it must return a move, which is a whole number")
        return _raised(f"at move {turn}, {name}", error, roster, strategy.decide)
    if raw(match.rules) != rules:
        return f"{start_of(strategy.decide)}: {name} wrote to the rules"
    before = clone(match.state)
    try:
        match.apply(move)
    except IllegalMove:
        words = f"move number {move}"
        with suppress(LookupError):
            words = match.describe(move)
        legal = ", ".join(map(match.describe, match.legal_moves()[:3]))
        return (
            f"{start_of(strategy.decide)}: at move {turn}, {name} chose an illegal move: "
            f"{words}. Legal ones include: {legal}"
        )
    except Exception as error:
        step = plainly(match.engine.step.uncompiled)
        with_its_line = raised_by(step, before, match.rules, move) or error
        return _raised(f"at move {turn}, the game's code", with_its_line, roster, roster.game.apply)
    return None


def _raised(who: str, error: Exception, roster: Roster, function: Kernel) -> str:
    if isinstance(error, PlayError):
        return str(error)
    place = place_of(error, roster.user_paths) or start_of(function)
    return f"{place}: {who} raised {type(error).__name__}: {error}"
