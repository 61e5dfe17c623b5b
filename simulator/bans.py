"""Bans: what a fork has barred one seat from doing, in any game.

Any move can be barred by its number, with no help from the game. A game may also number groups
of things to bar, such as its worker spots, which its rules heed and its players plan around.
A kind of move, whose numbers may change with the position, is barred by a filter.
"""

from simulator.game import MAX_BANS, Bans, Moves, Table
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, clear_record, either
from simulator.jit.records import Record

BLOCK = 63  # moves share a whole number's bits, less its sign
_FULL = f"there is room to bar moves from {MAX_BANS} blocks of {BLOCK} numbers"
# A barred kind has the first block, below any move's. The last places of `moves` hold its filter.
_FILTER, _KINDS, _KIND = range(MAX_BANS - 3, MAX_BANS)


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
def bar_move(table: Table, seat: int, move: int) -> None:
    bans = _bans_on(table, seat)
    place = _place_of(bans, move)
    if place == MAX_BANS:
        raise IndexError(_FULL)
    bans.length, bans.blocks[place] = max(bans.length, place + 1), move // BLOCK
    bans.moves[place] |= 1 << move % BLOCK


@kernel
def _place_of(bans: Bans, move: int) -> int:
    place = 0
    while place < bans.length and bans.blocks[place] != move // BLOCK:
        place += 1
    return place


@kernel
def is_barred(table: Table, move: int) -> bool:
    """By its number, for the seat to move. What a game's own group bars is simply not legal."""
    bans = table.fork_bans
    place = _place_of(bans, move) if bans.seat == table.to_move else bans.length
    return place < bans.length and bans.moves[place] >> move % BLOCK & 1 == 1


@kernel
def drop_barred(table: Table, moves: Moves) -> None:
    """From a list of legal moves. Where that would leave none, the bans give way."""
    kept = 0
    for place in range(moves.length if table.fork_bans.length else 0):
        if not is_barred(table, moves.items[place]):
            moves.items[kept] = moves.items[place]
            kept += 1
    moves.length = kept or moves.length


@kernel
def bar_kind(table: Table, seat: int, tag: int, drop: int, kinds: int, kind: int) -> None:
    """`learned` knows the ban by its `tag`. The filter is `drop(table, me, moves, kinds, kind)`,
    where `drop` and `kinds` are addresses."""
    bans = _bans_on(table, seat)
    bans.length, bans.blocks[0], bans.moves[0] = 1, -1 - tag, 1
    bans.moves[_FILTER], bans.moves[_KINDS], bans.moves[_KIND] = drop, kinds, kind


@kernel
def has_barred_kind(table: Table) -> bool:
    """Whether some seat has."""
    return table.fork_bans.blocks[0] < 0


@kernel
def drop_barred_kind(table: Table, me: Record, moves: Moves) -> None:
    bans = table.fork_bans
    if has_barred_kind(table) and bans.seat == table.to_move:
        call(bans.moves[_FILTER], table, me, moves, bans.moves[_KINDS], bans.moves[_KIND])
