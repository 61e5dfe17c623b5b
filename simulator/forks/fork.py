"""Forks: stop a game, change one thing in each arm, and play every arm out on the same luck."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from simulator.game import NO_MOVE, OVER
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import call, copy_record, scratch, scratch_like
from simulator.jit.records import Array, Record, array, defaults
from simulator.ledger import OUTCOMES, ROWS_PER_GAME, Ledger, write_row
from simulator.luck import FIRST_PLAYER, OBSERVER, Stream, random_below, random_word, start_stream
from simulator.play import (
    MAX_FORK_SETTINGS,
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

MAX_TAGS = 6
ARM_COLUMNS = ("margin", "win", "stalled", "overruled", "result")


class Moment(Record):
    """A place to fork. It starts each game as zeros, but for its settings and first three fields.

    A fork adds fields of its own: its settings, declared with `= 0`, and any notes, without.
    """

    rng: Stream
    usual_turns: int  # this and the next: the length of another deal, for a fork that is `timed`
    usual_rounds: int
    planned: int  # the move that the seat to move has chosen
    seat: int  # whose fortunes are measured
    tags: Array[int] = array(MAX_TAGS)  # facts of the position, for the record
    last: bool  # look no further in this game
    again: bool  # after this fork, look for another before the same move


@kernel
def no_result(state: Any, rules: Record, moment: Moment) -> int:
    return 0


@kernel
def at_first_move(state: Any, rules: Any, moment: Moment) -> bool:
    """Fork once, for a seat drawn by lot."""
    moment.seat, moment.last = random_below(moment.rng, rules.players), True
    return True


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
    moment: type[Moment] = Moment
    """A run stores settings in the order of this class's fields, so a new one goes last."""
    rehearsal: Kernel | None = None
    """As `change`, for a seat drawn by lot at the start of some games that `learned` trains on."""
    labels: Callable[[Any], Mapping[str, Sequence[str]]] | None = None
    """From the settings, the words for some tags. Any other name is a column of the first tag."""
    brief_arms: Sequence[int] = ()
    """Arms that change nothing beyond the next move. Where that is the planned move they are the
    game itself, so its end is played once for all of its forks."""

    def __post_init__(self) -> None:
        if len(self.tags) > MAX_TAGS:
            raise ValueError(f"a fork has room for {MAX_TAGS} tags, not {len(self.tags)}")
        settings = defaults(self.moment)
        if len(settings) > MAX_FORK_SETTINGS or any(settings.values()):
            raise ValueError(f"a fork has room for {MAX_FORK_SETTINGS} settings, which start at 0")

    def settings(self, **named: int) -> tuple[int, ...]:
        """As a case holds them and a run stores them: in order, up to the last that is named."""
        names = list(defaults(self.moment))
        if unknown := named.keys() - names:
            raise TypeError(f"this fork's settings are {names}, not {sorted(unknown)}")
        count = max(map(names.index, named), default=-1) + 1
        return tuple(int(named.get(name, 0)) for name in names[:count])

    def named(self, settings: Sequence[int]) -> dict[str, int]:
        return dict(zip_longest(defaults(self.moment), settings, fillvalue=0))  # type: ignore[arg-type]

    @cached_property
    def loop(self) -> Kernel:
        return _fork_loop(self)

    @cached_property
    def rehearse(self) -> Kernel:
        """(batch, state, rules, luck)"""
        change, kind, arms = self.rehearsal or self.change, self.moment, len(self.arms)
        set_settings = _setter([*defaults(kind)])

        @kernel
        def rehearse(batch: Batch, state: Any, rules: Record, luck: int) -> int:
            moment = scratch(kind)
            start_stream(moment.rng, luck, OBSERVER)
            set_settings(moment, batch)
            at_first_move(state, rules, moment)
            change(state, rules, moment, random_below(moment.rng, arms))
            return 0

        return rehearse


def _setter(names: Sequence[str]) -> Kernel:
    """Compiled code can name only a fixed field, so each setting gets a kernel of its own."""
    if not names:
        return _set_nothing
    name, place, set_others = names[-1], len(names) - 1, _setter(names[:-1])

    @kernel
    def set_settings(moment: Any, batch: Batch) -> None:
        set_others(moment, batch)
        moment[name] = batch.settings[place]

    return set_settings


@kernel
def _set_nothing(moment: Moment, batch: Batch) -> None:
    pass


def _fork_loop(fork: Fork) -> Kernel:
    find, change, result, timed = fork.find, fork.change, fork.result, fork.timed
    arms, moment_type, set_settings = len(fork.arms), fork.moment, _setter([*defaults(fork.moment)])
    most_forks = ROWS_PER_GAME // arms  # in one game, so that its rows fit the ledger
    brief_arms = sum(1 << arm for arm in fork.brief_arms)

    @kernel
    def play_arm(
        batch: Batch,
        state: Any,
        rules: Any,
        moment: Moment,
        arm: int,
        ledger: Ledger,
        luck: int,
        own_end: Any,
    ) -> None:
        """A player who decides anew has the `luck` that it had for its planned move."""
        branch, seated, mover = scratch_like(state), scratch(Seated), state.table.to_move
        copy_record(branch, state)
        copy_record(seated, batch.seated)
        move, overruled = change(branch, rules, moment, arm), 0
        is_brief = brief_arms >> arm & 1 == 1
        if move != NO_MOVE:
            make_move(batch.engine, branch, rules, move)
        else:
            seated.rngs[mover].position = luck
            if is_brief:
                move = next_move(seated, branch, rules)
                overruled = make_or_overrule(batch, seated, branch, rules, moment.seat, move)
        same_luck = seated.rngs[mover].position == batch.seated.rngs[mover].position
        is_the_game = is_brief and move == moment.planned and same_luck and not overruled
        if is_the_game and own_end.table.to_move == OVER:
            copy_record(branch, own_end)
        overruled += play_out(batch, seated, branch, rules, moment.seat)
        if is_the_game:
            copy_record(own_end, branch)
        table, seat, tags = branch.table, moment.seat, moment.tags
        place = (seat, state.table.turns, tags[0], tags[1], tags[2], tags[3], tags[4], tags[5])
        fortune = (margin_of(table, batch.players, seat), win_of(table, batch.players, seat))
        rest = (1 if table.stalled else 0, overruled, result(branch, rules, moment))
        write_row(ledger, OUTCOMES, place + fortune + rest)

    @kernel
    def fork_game(batch: Batch, state: Any, rules: Record, moment: Moment, ledger: Ledger) -> None:
        forks, own_end = 0, scratch_like(state) if brief_arms else state
        while state.table.to_move != OVER and not moment.last:
            luck = batch.seated.rngs[state.table.to_move].position
            moment.planned, moment.again = next_move(batch.seated, state, rules), True
            while moment.again and forks < most_forks:
                moment.again = False
                if not find(state, rules, moment):
                    break
                forks += 1
                for arm in range(arms):
                    play_arm(batch, state, rules, moment, arm, ledger, luck, own_end)
            make_move(batch.engine, state, rules, moment.planned)

    @kernel
    def fork_games(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
        while has_next(batch, ledger):
            moment = scratch(moment_type)
            start_stream(moment.rng, start_game(batch, state, rules, ledger), OBSERVER)
            set_settings(moment, batch)
            if timed:
                time_another_deal(batch, state, rules, moment)
            fork_game(batch, state, rules, moment, ledger)
            batch.game_id += 1
        return 0

    return fork_games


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
        move = next_move(seated, state, rules)
        overruled += make_or_overrule(batch, seated, state, rules, subject, move)
    return overruled


@kernel
def make_or_overrule(
    batch: Batch, seated: Seated, state: Any, rules: Record, subject: int, move: int
) -> int:
    """Returns 1 if the move broke the subject's ban, and the substitute moved instead."""
    seat = state.table.to_move
    if call(batch.engine.step, state, rules, move):
        return 0
    move = ask(batch.substitute, state, rules, seated.rngs[seat])
    make_move(batch.engine, state, rules, move if seat == subject else NO_MOVE)
    return 1
