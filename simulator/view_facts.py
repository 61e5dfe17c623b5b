"""Facts for `learned` with no help from the game: every number that a seat can see."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from zlib import crc32

import numpy as np

from simulator.facts import Facts, add_levels, known_card
from simulator.game import MAX_PLAYERS, Game, Table
from simulator.jit.kernels import Kernel, kernel, reachable
from simulator.jit.primitives import mix, word_at
from simulator.jit.records import Record, dtype_of

MOST_PLACES = 4096  # of a seat and of a table with no `facts`; each is read at every decision
MOST_NUMBERS = 300  # of a view with no `facts`; the seat's own come first

Layout = np.dtype[Any]


def every_number(game: Game, without: Sequence[type[Record]] = ()) -> Kernel:
    """(table, me, rules, facts), less the numbers within some kinds of record.

    The engine's count of turns would only distract, unless the rules go by it.
    """
    code = reachable(game.legal_moves, game.apply)
    counts_turns = any("turns" in function.__code__.co_names for function in code)
    common = [name for name in dtype_of(Table).names or () if name != "turns" or not counts_turns]
    skipped = [dtype_of(record) for record in without]
    mine, shared = _places(game.seat_type, (), skipped), _places(game.table_type, common, skipped)

    @kernel
    def every_number(table: Table, me: Record, rules: Record, facts: Facts) -> None:
        most = facts.length + 4 * MOST_NUMBERS
        for place in range(1, len(mine)):
            number = _number_at(me, mine[place, 1], mine[place, 2])
            if number and facts.length < most:
                add_levels(facts, _key(mine, place, facts), number)
        for place in range(1, len(shared)):
            number = _number_at(table, shared[place, 1], shared[place, 2])
            if number and facts.length < most:
                # What the table holds by seat means something else to each seat.
                key = _key(shared, place, facts)
                add_levels(facts, mix(key + table.to_move) >> 1, number)
                add_levels(facts, key, number)

    return every_number


@kernel
def _key(places: Any, place: int, facts: Facts) -> int:
    """An array with room for every card, and more than for the seats, is taken to be by card."""
    index, length = places[place, 3], places[place, 4]
    if length <= MAX_PLAYERS or not 0 < facts.renumbering.cards <= length:
        return places[place, 0]  # type: ignore[no-any-return]
    first, card = place - index, known_card(facts, index)
    if card < length and first + card < len(places):
        return places[first + card, 0]  # type: ignore[no-any-return]
    return mix(places[first, 0] + card) >> 1


@kernel
def _number_at(record: Record, offset: int, size: int) -> int:
    """A fraction is given in tenths."""
    bits = 8 * abs(size)
    number = word_at(record, offset >> 3) << 64 - bits - 8 * (offset & 7) >> 64 - bits
    if size > 0:
        return number
    if size == -8:
        fraction = np.int64(number).view(np.float64)
    else:
        fraction = np.float64(np.int32(number).view(np.float32))
    return round(10 * fraction) if abs(fraction) < 1e9 else 0


def _places(
    record: type[Record], leave_out: Sequence[str], skipped: Sequence[Layout]
) -> np.ndarray[Any, Any]:
    """A row for each number, after one of zeros: a key made from its name, its offset and size,
    and its index in an array of numbers and that array's length.

    Names outlast an edit that adds a field. The size of a fraction is negative.
    """
    layout = dtype_of(record)
    rows = [
        (crc32(f"{record.__name__}{name}".encode()), *numbers)
        for name, *numbers in islice(_numbers(layout, "", 0, skipped), MOST_PLACES)
        if name.split(".")[1] not in leave_out
    ]
    return np.array([(0, 0, 0, 0, 0), *rows])


def _numbers(
    layout: Layout, name: str, offset: int, skipped: Sequence[Layout], index: int = 0, of: int = 0
) -> Iterator[tuple[str, int, int, int, int]]:
    if layout.base in skipped:
        return
    if layout.shape:
        size, length = layout.base.itemsize, layout.shape[-1]
        for place in range(layout.itemsize // size):
            start = offset + place * size
            yield from _numbers(
                layout.base, f"{name}.{place}", start, skipped, place % length, length
            )
    elif layout.fields:
        for field, (kind, start, *_) in layout.fields.items():
            yield from _numbers(kind, f"{name}.{field}", offset + start, skipped)
    else:
        yield name, offset, -layout.itemsize if layout.kind == "f" else layout.itemsize, index, of
