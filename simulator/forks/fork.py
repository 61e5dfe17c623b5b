"""Forks: stop a game, change one thing in each arm, and play every arm out on the same luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulator.game import NO_MOVE, OVER
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import call, copy_record, scratch, scratch_like
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, ROWS_PER_GAME, Ledger, write_row
from simulator.luck import FIRST_PLAYER, OBSERVER, Stream, random_word, start_stream
from simulator.play import (
    Batch,
    Seated,
    ask,
    has_next,
    make_move,
    margin_of,
    next_move,
    start_game,
    win_of,
)

MAX_TAGS = 5
ARM_COLUMNS = ("margin", "win", "stalled", "overruled", "result")


class Moment(Record):
    """A place to fork. It starts each game as zeros, but for its first four fields."""

    settings: Array[int] = array(4)
    rng: Stream
    usual_turns: int  # this and the next: the length of another deal, for a fork that is `timed`
    usual_rounds: int
    planned: int  # the move that the seat to move has chosen
    seat: int  # whose fortunes are measured
    tags: Array[int] = array(MAX_TAGS)  # facts of the position, for the record
    notes: Array[int] = array(4)  # for the fork's own use
    last: bool  # look no further in this game
    again: bool  # after this fork, look for another before the same move


@kernel
def no_result(state: Any, rules: Record, moment: Moment) -> int:
    return 0


@dataclass(frozen=True, eq=False)
class Fork:
    """An intervention. Each fork gives a row: seat, turn, tags, then ARM_COLUMNS for each arm."""

    arms: Sequence[str]
    tags: Sequence[str]
    find: Kernel
    """(state, rules, moment), before each move: whether to fork here. Sets seat and tags."""
    change: Kernel
    """(state, rules, moment, arm): alters the arm's state; returns a forced move or NO_MOVE."""
    result: Kernel = no_result
    """(state, rules, moment), at an arm's end: one more number to record."""
    timed: bool = False
    """Whether `find` needs to know how long a game lasts. This game's own length would leak its
    future, so one on another deal is played first."""

    def __post_init__(self) -> None:
        if len(self.tags) > MAX_TAGS:
            raise ValueError(f"a fork has room for {MAX_TAGS} tags, not {len(self.tags)}")

    @cached_property
    def loop(self) -> Kernel:
        return _fork_loop(self.find, self.change, self.result, len(self.arms), self.timed)


def _fork_loop(find: Kernel, change: Kernel, result: Kernel, arms: int, timed: bool) -> Kernel:
    most_forks = ROWS_PER_GAME // arms  # in one game, so that its rows fit the ledger

    @kernel
    def play_arm(
        batch: Batch, state: Any, rules: Any, moment: Moment, arm: int, ledger: Ledger, luck: int
    ) -> None:
        """A player who decides anew has the `luck` that it had for its planned move."""
        branch, seated = scratch_like(state), scratch(Seated)
        copy_record(branch, state)
        copy_record(seated, batch.seated)
        forced = change(branch, rules, moment, arm)
        if forced == NO_MOVE:
            seated.rngs[state.table.to_move].position = luck
        else:
            make_move(batch.engine, branch, rules, forced)
        overruled = play_out(batch, seated, branch, rules, moment.seat)
        table, seat, tags = branch.table, moment.seat, moment.tags
        place = (seat, state.table.turns, tags[0], tags[1], tags[2], tags[3], tags[4])
        fortune = (margin_of(table, batch.players, seat), win_of(table, batch.players, seat))
        rest = (1 if table.stalled else 0, overruled, result(branch, rules, moment))
        write_row(ledger, OUTCOMES, place + fortune + rest)

    @kernel
    def fork_game(batch: Batch, state: Any, rules: Record, moment: Moment, ledger: Ledger) -> None:
        forks = 0
        while state.table.to_move != OVER and not moment.last:
            luck = batch.seated.rngs[state.table.to_move].position
            moment.planned, moment.again = next_move(batch.seated, state, rules), True
            while moment.again and forks < most_forks:
                moment.again = False
                if not find(state, rules, moment):
                    break
                forks += 1
                for arm in range(arms):
                    play_arm(batch, state, rules, moment, arm, ledger, luck)
            make_move(batch.engine, state, rules, moment.planned)

    @kernel
    def fork_games(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
        while has_next(batch, ledger):
            moment = scratch(Moment)
            start_moment(moment, batch, start_game(batch, state, rules, ledger))
            if timed:
                time_another_deal(batch, state, rules, moment)
            fork_game(batch, state, rules, moment, ledger)
            batch.game_id += 1
        return 0

    return fork_games


@kernel
def start_moment(moment: Moment, batch: Batch, luck: int) -> None:
    start_stream(moment.rng, luck, OBSERVER)
    for place in range(len(batch.settings)):
        moment.settings[place] = batch.settings[place]


@kernel
def time_another_deal(batch: Batch, state: Any, rules: Record, moment: Moment) -> None:
    other, seated, luck = scratch_like(state), scratch(Seated), random_word(moment.rng)
    copy_record(seated, batch.seated)
    for seat in range(batch.players):
        start_stream(seated.rngs[seat], luck, FIRST_PLAYER - seat)
    call(batch.engine.set_up, other, rules, luck)
    while other.table.to_move != OVER:
        make_move(batch.engine, other, rules, next_move(seated, other, rules))
    moment.usual_turns, moment.usual_rounds = other.table.turns, other.table.rounds


@kernel
def play_out(batch: Batch, seated: Seated, state: Any, rules: Record, subject: int) -> int:
    """Play an arm to its end. Returns how many of the subject's moves broke its ban."""
    overruled = 0
    while state.table.to_move != OVER:
        seat = state.table.to_move
        if not call(batch.engine.step, state, rules, next_move(seated, state, rules)):
            overruled += 1
            instead = ask(batch.stand_in, state, rules, seated.rngs[seat])
            make_move(batch.engine, state, rules, instead if seat == subject else NO_MOVE)
    return overruled
