"""What a game tells `learned`: facts about a position, and tags on a move."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from zlib import crc32

import numpy as np

from simulator.game import MAX_PLAYERS, Game, Table
from simulator.jit.kernels import Kernel, kernel, reachable
from simulator.jit.primitives import lowest_bit, mix, word_at
from simulator.jit.records import Array, Record, array, dtype_of

KINDS = 256
VALUES = 1024  # of one kind; any other value may be mistaken for another fact, though seldom
MAX_SUBJECTS = 16
MAX_FACTS = 1 << 16  # in one decision, with the tags of all its moves
ROOM = 4 * MAX_FACTS  # training keeps many decisions
CARD_NUMBERS = 256
MAX_RENUMBERED = 2048  # moves


class Renumbering(Record):
    """From this sheet's numbers to those that a network knows. With zeros they are the same."""

    cards: int
    card_shifts: Array[int] = array(CARD_NUMBERS, dtype=np.int16)
    moves: int
    move_numbers: Array[int] = array(MAX_RENUMBERED, dtype=np.int32)  # in rising order
    known_moves: Array[int] = array(MAX_RENUMBERED, dtype=np.int32)
    order: int  # where cards cannot be matched, which of the orders that it learned apart this is


class Facts(Record):
    """Set `subject` from 1 to 15 while adding what is said of one thing, such as a suit."""

    subject: int
    length: int
    first_slot: int  # facts and tags have separate runs of slots
    slots: Array[int] = array(ROOM, dtype=np.int32)
    amounts: Array[float] = array(ROOM, dtype=np.float32)
    subjects: Array[int] = array(ROOM, dtype=np.int8)
    renumbering: Renumbering


@kernel
def known_card(facts: Facts, card: int) -> int:
    renumbering = facts.renumbering
    return card + renumbering.card_shifts[card] if 0 <= card < renumbering.cards else card


@kernel
def known_move(facts: Facts, move: int) -> int:
    renumbering = facts.renumbering
    low, high = 0, renumbering.moves
    while low < high:
        middle = (low + high) // 2
        if renumbering.move_numbers[middle] == move:
            return renumbering.known_moves[middle]
        if renumbering.move_numbers[middle] < move:
            low = middle + 1
        else:
            high = middle
    return move


@kernel
def add_fact(facts: Facts, kind: int, value: int, amount: float = 1.0) -> None:
    """Each kind and value has a meaning to be learned. `amount` is how much of it there is."""
    place = facts.length
    if place >= ROOM or not 0 <= facts.subject < MAX_SUBJECTS or not abs(amount) <= 100:
        raise ValueError(
            "a decision has room for 65,536 facts and tags, with subjects from 0 to 15 and "
            "amounts from -100 to 100"
        )
    facts.slots[place] = facts.first_slot + (kind * VALUES + value) % (KINDS * VALUES)
    facts.amounts[place] = amount
    facts.subjects[place] = facts.subject
    facts.length = place + 1


@kernel
def add_bits(facts: Facts, kind: int, first_value: int, bits: int) -> None:
    """A fact for each set bit."""
    while bits:
        add_fact(facts, kind, first_value + lowest_bit(bits))
        bits &= bits - 1


@kernel
def level_of(number: int) -> float:
    """From 1 to 127. Small numbers have a level each, and larger ones lie ever closer together."""
    size, level = min(abs(float(number)), 1000.0), 0.0
    while size >= 16:
        size, level = size / 2, level + 8
    level = min(level + size, 63.0)
    return 64 - level if number < 0 else 64 + level


@kernel
def add_number(facts: Facts, kind: int, number: int) -> None:
    """A quantity, such that what is learned of one value carries over to those near it."""
    add_levels(facts, kind * VALUES, number)


@kernel
def add_levels(facts: Facts, first_value: int, number: int) -> None:
    """The number's size, and the two levels that it lies between."""
    level = level_of(number)
    below = int(level)
    add_fact(facts, 0, first_value, max(-6.0, min(number / 24, 6.0)))
    add_fact(facts, 0, first_value + below, below + 1 - level)
    if level > below:
        add_fact(facts, 0, first_value + below + 1, level - below)


# Facts for `learned` with no help from the game: every number that a seat can see.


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
