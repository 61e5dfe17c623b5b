"""Operations that compile to a few machine instructions; `compiler/intrinsics.py` has that form.

Each operation rounds as IEEE 754 says and in a fixed order, so every processor gets the same bits.
"""

from typing import Any, TypeVar, cast

import numpy as np

from simulator.jit.kernels import is_shipped, kernel
from simulator.jit.records import Array, Record, array, as_numpy, dtype_of, guarded, raw

R = TypeVar("R", bound=Record)

_WORD = (1 << 64) - 1
VECTOR_CARDS = 16  # cards that one instruction compares
MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


@kernel
def count_bits(bits: int) -> int:
    return (int(bits) & _WORD).bit_count()


@kernel
def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit; 64 when there is none."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


@kernel
def highest_bit(bits: int) -> int:
    """The place of the highest set bit; -1 when there is none."""
    return (int(bits) & _WORD).bit_length() - 1


@kernel
def nth_bit(bits: int, n: int) -> int:
    """The place of the set bit that has n set bits below it."""
    for _ in range(n):
        bits &= bits - 1
    return lowest_bit(bits)


@kernel
def either(condition: bool, if_true: int, if_false: int) -> int:
    """`if` without a jump, which is slow where the cards make it hard to foresee."""
    return if_true if condition else if_false


@kernel
def places_of(card: int, cards: Array[int]) -> int:
    """A bit for each of the first VECTOR_CARDS places of an int16 array that holds this card."""
    return sum(1 << place for place in range(VECTOR_CARDS) if cards[place] == card)


@kernel
def of_one_type(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """Compiled code can loop over a tuple only if all its numbers are stored alike."""
    return numbers


@kernel
def wrapping_add(a: int, b: int) -> int:
    return _signed(int(a) + int(b))


@kernel
def mix(word: int) -> int:
    """SplitMix64's scrambler: neighbouring inputs give unrelated outputs."""
    word = int(word) & _WORD
    for shift, factor in MIX_STEPS:
        word = (word ^ word >> shift) * factor & _WORD
    return _signed(word)


def _signed(word: int) -> int:
    return ((word + (1 << 63)) & _WORD) - (1 << 63)


@kernel
def scratch(record: type[R]) -> R:
    """A record of zeros that lasts until the calling function returns, so never return it."""
    made = np.zeros(1, dtype_of(record))[0]
    return cast(R, made if is_shipped(record) else guarded(made))


@kernel
def uncleared(record: type[R]) -> R:
    """As `scratch`, but it may hold anything: for a large record of which little is used."""
    return scratch(record)


@kernel
def scratch_like(record: R) -> R:
    """As `scratch`, for the type of a record in hand."""
    return cast(R, np.zeros(1, cast(Any, record).dtype)[0])


@kernel
def copy_record(target: R, source: R) -> None:
    for name in cast(Any, source).dtype.names:
        cast(Any, target)[name] = cast(Any, source)[name]


@kernel
def clear_record(record: Record) -> None:
    copy_record(record, scratch_like(record))


@kernel
def checksum(record: Record) -> int:
    """A number that changes when any of the record's words does."""
    data = raw(record)
    words = np.frombuffer(data, np.int64, len(data) // 8)
    return int((words * (2 * np.arange(len(words)) + 1)).sum())


@kernel
def word_at(record: Record, place: int) -> int:
    """One of a record's 8-byte words, whichever field it is part of; past the end, the last."""
    words = np.frombuffer(raw(record), np.int64)
    return int(words[min(place, len(words) - 1)])


@kernel
def call(address: int, *arguments: object) -> int:
    """Call a compiled kernel by its address, so that one compiled loop serves every strategy."""
    raise NotImplementedError("only compiled code can call an address")


# Arithmetic on whole vectors.


WIDTH = 64  # as many as a whole number has bits


class Vector(Record):
    of: Array[float] = array(WIDTH, dtype=np.float32)


class Tally(Record):
    """A sum of vectors in whole numbers, which comes out the same in any order."""

    of: Array[int] = array(WIDTH, dtype=np.int32)


def _numbers(vector: Vector | Tally) -> Any:
    return as_numpy(vector.of)


@kernel
def add_scaled(target: Vector, source: Vector, factor: float) -> None:
    _numbers(target)[:] += _numbers(source) * np.float32(factor)


@kernel
def add_product(target: Vector, first: Vector, second: Vector, factor: float) -> None:
    _numbers(target)[:] += _numbers(first) * _numbers(second) * np.float32(factor)


@kernel
def add_to_tally(target: Tally, source: Vector, factor: float) -> None:
    """Each product is rounded, and must be within two thousand million."""
    _numbers(target)[:] += np.rint(_numbers(source) * np.float32(factor)).astype(np.int32)


@kernel
def add_tally(target: Vector, source: Tally, factor: float) -> None:
    _numbers(target)[:] += _numbers(source).astype(np.float32) * np.float32(factor)


@kernel
def keep_where_positive(target: Vector, source: Vector, test: Vector) -> None:
    """With the source as its own test, this is a ReLU."""
    _numbers(target)[:] = np.where(_numbers(test) > 0, _numbers(source), 0)


@kernel
def positive_bits(vector: Vector) -> int:
    """A bit for each number above 0."""
    return _bits(_numbers(vector) > 0)


@kernel
def differing_bits(first: Tally, second: Tally) -> int:
    """A bit for each place at which they differ."""
    return _bits(_numbers(first) != _numbers(second))


def _bits(tests: Any) -> int:
    return int(np.packbits(tests, bitorder="little").view("<i8")[0])


@kernel
def next_bit(bits: int) -> tuple[int, int]:
    """The place of the lowest set bit, and the other bits."""
    return lowest_bit(bits), bits & wrapping_add(bits, -1)


@kernel
def total(vector: Vector) -> float:
    numbers = _numbers(vector)
    while len(numbers) > 1:
        numbers = numbers[: len(numbers) // 2] + numbers[len(numbers) // 2 :]
    return float(numbers[0])
