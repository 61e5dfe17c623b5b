"""One game of a series, played again move by move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from experiments.plugin.cases import Series, seatings
from experiments.plugin.cast import Cast
from simulator.game import Moves, players_of
from simulator.jit.kernels import plainly
from simulator.jit.records import as_numpy, clone, new
from simulator.judging import result_words
from simulator.match import Match
from simulator.play import NOBODY, leader_of, win_of
from strategies.roster import random_strategy
from strategies.strategy import Bot

_FEW_MOVES = 5  # So few are all named, where a player does not say which it liked.


@dataclass(frozen=True)
class Step:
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
        cast: Cast,
        series: Series,
        point: int,
        game_id: int,
        uncompiled: bool = False,
        seated: Sequence[str] = (),
    ) -> None:
        self.cast, self.case, self.uncompiled = cast, series.cases[point], uncompiled
        settings = self.case.settings(cast.game)
        lineup = self.case.lineup(players_of(settings))
        orders = seatings(lineup)
        self.seated = seated or [lineup[place] for place in orders[game_id % len(orders)]]
        deal = game_id // len(orders) if series.mirrored else game_id
        self.match = Match(cast.game, settings, self.case.seed_in(series.seed), deal)
        self.bots = [self._bot(name) for name in self.seated]

    def _bot(self, label: str) -> Bot:
        return Bot(self.cast.strategy(label, self.case), self.cast.game, self.match.rules)

    @cached_property
    def policies(self) -> list[Bot]:
        """By seat, its player; but for a `search`, the quick one that it builds on."""
        cast = self.cast
        return [
            self._bot(cast.policy_of(name) or "default") if cast.source_of(name).is_search else bot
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
        return strategy.decide is random_strategy(self.cast.game).decide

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
        return f"rated best of {among}" + ", ahead of" * bool(others), others

    def steps(self) -> Iterator[Step]:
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
            yield Step(before, move, match.describe(move, before), why, others, lead)

    def _overtaking(self, seat: int, former: int) -> str:
        if self.cast.game.team:
            return f"the team of seat {seat} overtakes that of seat {former}"
        scores = self.match.scores
        return f"seat {seat} overtakes seat {former}, {scores[seat]} to {scores[former]}"

    def lines(self) -> Iterator[str]:
        """Plays the game, telling it in its own words. The last line has the scores."""
        match, narrate = self.match, self.match.game.narrate or (lambda *_: ())
        yield from (f"seat {seat}: {name}" for seat, name in enumerate(self.seated))
        yield from narrate(None, match.state, match.settings)
        for step in self.steps():
            yield f"{match.table.turns}. seat {step.before.table.to_move} {step.words}"
            others = " | ".join(match.describe(each, step.before) for each in step.others)
            yield f"    why: {step.why}" + f": {others}" * bool(others)
            if step.lead:
                yield f"    ** {step.lead}"
            yield from narrate(step.before, match.state, match.settings)
        yield from filter(None, [result_words(match.game, match.state, match.rules)])
        yield scores_line(match)


def result_of(match: Match) -> str:
    """Who won, as a sentence."""
    seats = range(len(match.rngs))
    winners = [f"seat {seat}" for seat in seats if win_of(match.table, len(seats), seat)]
    plain = f"{' and '.join(winners)} {'share the win' if winners[1:] else 'wins'}"
    words = result_words(match.game, match.state, match.rules) or plain
    stalled = " The game stalled, and was scored as it stood." * bool(match.table.stalled)
    return f"{words[0].upper()}{words[1:]}.{stalled}"


def scores_line(match: Match) -> str:
    return "scores: " + " ".join(map(str, match.scores))
