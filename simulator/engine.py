"""A game's kernels, wrapped in their guards and compiled when first needed."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from simulator.bans import drop_barred_kind, forget_rivals_bans
from simulator.game import MAX_TURNS, OVER, Game
from simulator.hooks import Moves, has_move
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import clear_record, copy_record, uncleared
from simulator.jit.records import Record, new
from simulator.judging import judge_of, recorder_of
from simulator.ledger import Ledger
from simulator.luck import Stream
from simulator.play import Addresses, Batch

if TYPE_CHECKING:
    from simulator.jit.compiler import Compiled


class Engine:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.view = (game.table_type, game.seat_type, game.rules_type)
        self._whole = (game.state, game.rules_type)

    def compile(self, function: Kernel, arguments: tuple[type, ...], what: str) -> "Compiled":
        from simulator.jit.compiler import compiled  # numba takes a second to import

        return compiled(function, arguments, f"{self.game.title or self.game.name}: {what}")

    @cached_property
    def set_up(self) -> "Compiled":
        """(state, rules, luck)"""
        set_up = self._judged(_fresh_set_up(self.game.set_up))
        return self.compile(set_up, (*self._whole, int), "set-up")

    @cached_property
    def step(self) -> "Compiled":
        """(state, rules, move): 1 if the move was made; 0, and no change, if it is illegal."""
        is_legal = self.game.is_legal or _is_listed(self.game.legal_moves)
        step = self._judged(_guarded(is_legal, self.game.apply))
        return self.compile(step, (*self._whole, int), "the rules")

    def _judged(self, change: Kernel) -> Kernel:
        return _then_judged(change, self._judge) if self.game.is_judged else change

    @cached_property
    def _judge(self) -> Kernel:
        return judge_of(self.game)

    @cached_property
    def record(self) -> "Compiled":
        """(state, rules, ledger)"""
        recording = _recording(self.game.record or _record_nothing)
        if self.game.is_judged:
            recording = _recording_both(recording, recorder_of(self.game))
        return self.compile(recording, (*self._whole, Ledger), "the records")

    @cached_property
    def legal_moves(self) -> "Compiled":
        """(table, me, rules, moves): those that no ban bars. Returns how many there are."""
        return self.compile(_listing(self.game.legal_moves), (*self.view, Moves), "legal moves")

    @cached_property
    def imagine(self) -> "Compiled":
        """(table, me, rules, rng, world): a state that the seat cannot tell from the true one."""
        arguments = (*self.view, Stream, self.game.state)
        return self.compile(_from_view(self.game.imagine), arguments, "possible worlds")

    def loop(self, function: Kernel, what: str) -> "Compiled":
        """(batch, state, rules, ledger)"""
        return self.compile(function, (Batch, *self._whole, Ledger), what)

    def addresses(self, looking_ahead: bool = False) -> Addresses:
        """For compiled loops. Only those that look ahead need legal moves and possible worlds."""
        names = ["set_up", "step", "record"] + (["legal_moves", "imagine"] if looking_ahead else [])
        return new(Addresses, **{name: getattr(self, name).address for name in names})


@cache
def engine_of(game: Game) -> Engine:
    return Engine(game)


def _fresh_set_up(set_up: Kernel) -> Kernel:
    @kernel
    def fresh_set_up(state: Any, rules: Record, luck: int) -> int:
        clear_record(state)
        state.table.rounds = 1
        set_up(state, rules, luck)
        return 0

    return fresh_set_up


def _is_listed(legal_moves: Kernel) -> Kernel:
    @kernel
    def is_listed(table: Record, me: Record, rules: Record, move: int) -> bool:
        moves = uncleared(Moves)
        moves.length = 0
        legal_moves(table, me, rules, moves)
        return has_move(moves, move)

    return is_listed


def _guarded(is_legal: Kernel, apply: Kernel) -> Kernel:
    @kernel
    def step(state: Any, rules: Record, move: int) -> int:
        table = state.table
        if table.to_move == OVER or not is_legal(table, state.seats[table.to_move], rules, move):
            return 0
        table.turns += 1
        apply(state, rules, move)
        if table.turns >= MAX_TURNS and table.to_move != OVER:
            table.to_move, table.stalled = OVER, True
        return 1

    return step


def _then_judged(change: Kernel, judge: Kernel) -> Kernel:
    @kernel
    def judged(state: Record, rules: Record, number: int) -> Any:
        result = change(state, rules, number)
        judge(state, rules)
        return result

    return judged


@kernel
def _record_nothing(state: Record, rules: Record, ledger: Ledger) -> None:
    pass


def _recording(record: Kernel) -> Kernel:
    @kernel
    def recording(state: Record, rules: Record, ledger: Ledger) -> int:
        record(state, rules, ledger)
        return 0

    return recording


def _recording_both(first: Kernel, second: Kernel) -> Kernel:
    @kernel
    def recording_both(state: Record, rules: Record, ledger: Ledger) -> int:
        first(state, rules, ledger)
        second(state, rules, ledger)
        return 0

    return recording_both


def _listing(legal_moves: Kernel) -> Kernel:
    @kernel
    def listing(table: Any, me: Record, rules: Record, moves: Moves) -> int:
        moves.length = 0
        legal_moves(table, me, rules, moves)
        drop_barred_kind(table, me, moves)
        return moves.length

    return listing


def _from_view(imagine: Kernel) -> Kernel:
    @kernel
    def from_view(table: Any, me: Record, rules: Record, rng: Stream, world: Any) -> int:
        clear_record(world)
        copy_record(world.table, table)
        copy_record(world.seats[table.to_move], me)
        forget_rivals_bans(world.table)
        imagine(world, rules, rng)
        return 0

    return from_view
