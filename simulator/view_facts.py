"""Facts for `learned` with no help from the game: every number that a seat can see.

They are told as changes. What a number was when the seat last decided is taken away, and what it
is now is added, so a number that stands still costs nothing.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from simulator.facts import MAX_WORDS, Facts, Told, add_change, add_fact, known_card, level_of
from simulator.game import MAX_PLAYERS, Game, Table
from simulator.jit.kernels import Kernel, cold, kernel, reachable
from simulator.jit.primitives import (
    WIDTH,
    Tally,
    clear_record,
    copy_record,
    differing_bits,
    mix,
    next_bit,
    scratch,
    word_at,
)
from simulator.jit.records import Record, dtype_of

MOST_PLACES = MAX_WORDS // 2  # of a seat, and of a table
MOST_COUNTED = 32  # of a seat's first tallies for its own small arrays, and as many for a table's
_STEP = 4  # a count whose size is 1
_SMALL_ARRAY = 16  # up to this length it may be dice or a hand, whose order hardly matters
FEW = 8  # in a long array, larger numbers are known only by their size
_LARGEST = 1_000_000
_GUESS = 0.5  # the amount of a second reading of a number, which is more often useless

Layout = np.dtype[Any]


class _Place(NamedTuple):
    """Where a record holds one number."""

    key: int
    """From its name, which outlasts an edit that adds a field, less the two indexes below."""
    offset: int
    size: int
    """In bytes; negative for a fraction."""
    position: int
    length: int
    """This and `position` are of its array of numbers; 0 for a lone number."""
    seat: int
    """Its index in an array that is as long as `seats`, or -1."""


_KEY, _OFFSET, _SIZE, _POSITION, _LENGTH, _SEAT = range(len(_Place._fields))


def every_number(game: Game, without: Sequence[type[Record]] = ()) -> Kernel:
    """(table, me, rules, facts), less the numbers within some kinds of record.

    The engine's count of turns would only distract, unless the rules go by it.
    """
    code = reachable(game.legal_moves, game.apply)
    counts_turns = any("turns" in function.__code__.co_names for function in code)
    common = [name for name in dtype_of(Table).names or () if name != "turns" or not counts_turns]
    skipped, seats = [*map(dtype_of, without)], dtype_of(game.state)["seats"].shape[0]
    mine = _places(game.seat_type, (), skipped, seats)
    shared = _places(game.table_type, common, skipped, seats)
    read_seat, read_table = _reader(mine, 0), _reader(shared, 1)

    @kernel
    def every_number(table: Table, me: Record, rules: Any, facts: Facts) -> None:
        read_seat(me, table.to_move, rules.players, facts)
        read_table(table, table.to_move, rules.players, facts)

    return every_number


def _reader(found: Sequence[_Place], half: int) -> Kernel:
    """(record, seat, players, facts). The seat and the table each have half of what is told."""
    if not found:
        return _read_nothing
    places, first_word = np.array(found), half * MOST_PLACES
    words, starts = np.unique(places[:, _OFFSET] >> 3, return_index=True)
    starts = np.append(starts, len(places))
    counted = np.array(
        [0, *_small_arrays(found)[: MOST_COUNTED // 2]]
    )  # numba has no empty constant
    first_tally = half * MOST_COUNTED

    @kernel
    def read(record: Record, seat: int, players: int, facts: Facts) -> None:
        told, before = facts.told[seat], facts.length
        told.words_used = max(told.words_used, first_word + len(words))
        for index in range(len(words)):
            old, word = told.words[first_word + index], word_at(record, words[index])
            if word != old:
                told.words[first_word + index] = word
                for place in range(starts[index], starts[index + 1]):
                    _change(facts, places, place, old, word, seat, players)
        for index in range(1, len(counted) if facts.length > before else 0):
            _tell_small_array(
                facts, told, first_tally + 2 * index - 2, record, places, counted[index]
            )

    return read


@kernel
def _tell_small_array(
    facts: Facts, told: Told, tally: int, record: Record, places: Any, first: int
) -> None:
    """How many it has of each value, and whether each number repeats or follows the last."""
    counts, steps, last = scratch(Tally), scratch(Tally), 0
    for position in range(places[first, _LENGTH]):
        place = first + position
        value = _number_in(word_at(record, places[place, _OFFSET] >> 3), places, place)
        if 0 < value < WIDTH:
            counts.of[value] += 1
        if position and value and 0 <= value - last <= 1:
            steps.of[2 * position + value - last] = _STEP
        last = value
    tell_counts(facts, told, tally, counts, -places[first, _KEY], -1, FEW)
    tell_counts(facts, told, tally + 1, steps, -places[first, _KEY] - 1, -1, 0)


@kernel
def _read_nothing(record: Record, seat: int, players: int, facts: Facts) -> None:
    pass


@cold
def _change(
    facts: Facts, places: Any, place: int, old_word: int, word: int, mover: int, players: int
) -> None:
    """An array by seat is read from the mover's side, and also as it stands, in case its length
    is a coincidence. A small number may name a seat, which means something else to each."""
    old, number = _number_in(old_word, places, place), _number_in(word, places, place)
    if old == number:
        return
    index, seat = places[place, _POSITION], places[place, _SEAT]
    if places[place, _LENGTH] > MAX_PLAYERS and facts.renumbering.cards <= places[place, _LENGTH]:
        index = known_card(
            facts, index
        )  # It has room for every card, so it is taken to be by card.
    key = places[place, _KEY] + (index << 32)
    most_exact = _LARGEST if places[place, _LENGTH] <= _SMALL_ARRAY else FEW
    if seat >= 0:
        steps = (seat - mover) % players if seat < players else seat
        change_quantity(facts, key + steps, old, number, 1.0, most_exact)
        change_quantity(facts, key + MAX_PLAYERS + seat, old, number, _GUESS, 0)
        return
    change_quantity(facts, key, old, number, 1.0, most_exact)
    for value, amount in ((old, -_GUESS), (number, _GUESS)):
        if 0 < abs(value) <= players and players > 1 and places[place, _SIZE] > 1:
            add_change(facts, mix(key + 16 * (1 + mover) + value), 0.0, amount)


@kernel
def change_quantity(
    facts: Facts, key: int, old: int, number: int, amount: float, most_exact: int
) -> None:
    """A quantity is its size, by the square root. From 2 to `most_exact` it is also a level."""
    key = mix(key) >> 1
    add_change(facts, key, amount * _size_of(old), amount * _size_of(number))
    for value, share in ((old, -amount), (number, amount)):
        if value != 0 and value != 1 and abs(value) <= most_exact:
            level = level_of(value)
            below = int(level)
            add_change(facts, key + below, 0.0, share * (below + 1 - level))
            if level > below:
                add_change(facts, key + below + 1, 0.0, share * (level - below))


@kernel
def _size_of(number: int) -> float:
    return math.copysign(math.sqrt(min(abs(number), 144)), number) / 2


@cold
def tell_counts(
    facts: Facts, told: Told, place: int, counts: Tally, key: int, first_card: int, most_exact: int
) -> None:
    """Tells how counts differ from the tally at that place. Unless `first_card` is negative, they
    are of the cards from that one on."""
    old = told.tallies[place]
    told.tallies_used = max(told.tallies_used, place + 1)
    changed = differing_bits(old, counts)
    while changed:
        unit, changed = next_bit(changed)
        index = unit if first_card < 0 else known_card(facts, first_card + unit)
        change_quantity(facts, key + (index << 32), old.of[unit], counts.of[unit], 1.0, most_exact)
    copy_record(old, counts)


@kernel
def number_as_tags(table: Table, me: Record, rules: Record, move: int, tags: Facts) -> None:
    """A large move is often packed from smaller numbers, so each of its bytes is a tag too."""
    add_fact(tags, 0, mix(move))
    for byte in range(4):
        if move >> 8 and move >> 8 * byte:
            add_fact(tags, byte, move >> 8 * byte & 255, _GUESS)


@kernel
def forget(told: Told) -> None:
    for place in range(told.words_used):
        told.words[place] = 0
    for place in range(told.tallies_used):
        clear_record(told.tallies[place])


@kernel
def _number_in(word: int, places: Any, place: int) -> int:
    """A fraction is given in tenths."""
    size = places[place, _SIZE]
    bits = 8 * abs(size)
    number: int = word << 64 - bits - 8 * (places[place, _OFFSET] & 7) >> 64 - bits
    if size > 0:
        return max(-_LARGEST, min(number, _LARGEST))
    if size == -8:
        fraction = np.int64(number).view(np.float64)
    else:
        fraction = np.float64(np.int32(number).view(np.float32))
    return round(10 * fraction) if abs(fraction) < 1e9 else 0


def _small_arrays(places: Sequence[_Place]) -> list[int]:
    """The first place of each whole array of a few numbers, but for those by seat."""
    return [
        first
        for first, place in enumerate(places)
        if place.position == 0 and place.size > 1 and place.seat < 0
        if 1 < place.length <= min(_SMALL_ARRAY, len(places) - first)
    ]


def _places(
    record: type[Record], leave_out: Sequence[str], skipped: Sequence[Layout], seats: int
) -> list[_Place]:
    def walk(layout: Layout, name: str, offset: int, seat: int) -> Iterator[_Place]:
        if layout.base in skipped:
            return
        if layout.shape:
            inner, length = np.dtype((layout.base, layout.shape[1:])), layout.shape[0]
            for index in range(length):
                start = offset + index * inner.itemsize
                if length == seats > 1 and seat < 0:
                    yield from walk(inner, name, start, index)
                elif inner.shape or inner.fields:
                    yield from walk(inner, f"{name}.{index}", start, seat)
                else:
                    (one,) = walk(inner, name, start, seat)
                    yield one._replace(position=index, length=length)
        elif layout.fields:
            for field, (kind, start, *_) in layout.fields.items():
                if name != record.__name__ or field not in leave_out:
                    yield from walk(kind, f"{name}.{field}", offset + start, seat)
        else:
            key, size = crc32(name.encode()), layout.itemsize
            yield _Place(key, offset, -size if layout.kind == "f" else size, 0, 0, seat)

    return list(islice(walk(dtype_of(record), record.__name__, 0, -1), MOST_PLACES))
