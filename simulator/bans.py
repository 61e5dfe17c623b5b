"""Bans: what a fork has barred one seat from doing, in any game.

A game may number groups of things to bar, such as its worker spots, which its rules heed and its
players plan around. In any game, a kind of move is barred by a filter on the legal moves.
"""

from simulator.game import Bans, Table
from simulator.hooks import Moves
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, clear_record, either
from simulator.jit.records import Record


@kernel
def _bans_on(table: Table, seat: int) -> Bans:
    bans = table.fork_bans
    if bans.begun and bans.seat != seat:
        raise ValueError("only one seat of a game can be under bans")
    bans.begun, bans.seat = True, seat
    return bans


@kernel
def bar(table: Table, seat: int, group: int, bits: int = 1) -> None:
    _bans_on(table, seat).groups[group] |= bits


@kernel
def hurry(table: Table, seat: int, haste: int) -> None:
    """No rule heeds this: `learned` sees it, and was rewarded in training for short games."""
    _bans_on(table, seat).haste = haste


@kernel
def lift(table: Table, group: int) -> None:
    table.fork_bans.groups[group] = 0


@kernel
def forget_rivals_bans(table: Table) -> None:
    """For the table of an imagined world, since nobody is told of a rival's bans."""
    if table.fork_bans.seat != table.to_move:
        clear_record(table.fork_bans)


@kernel
def barred(table: Table, group: int) -> int:
    """A bit for each thing of a group that the seat to move is barred from."""
    return either(table.fork_bans.seat == table.to_move, table.fork_bans.groups[group], 0)


@kernel
def bar_kind(table: Table, seat: int, tag: int, drop: int, kinds: int, kind: int) -> None:
    """`learned` knows the ban by its `tag`. The filter is `drop(table, me, moves, kinds, kind)`,
    where `drop` and `kinds` are addresses."""
    bans = _bans_on(table, seat)
    bans.tag, bans.drop, bans.kinds, bans.kind = tag, drop, kinds, kind


@kernel
def has_barred_kind(table: Table) -> bool:
    """Whether some seat has."""
    return table.fork_bans.drop != 0


@kernel
def drop_barred_kind(table: Table, me: Record, moves: Moves) -> None:
    bans = table.fork_bans
    if has_barred_kind(table) and bans.seat == table.to_move:
        call(bans.drop, table, me, moves, bans.kinds, bans.kind)
