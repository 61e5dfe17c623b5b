"""Arithmetic on whole vectors. `compiler/vectors.py` holds the machine form.

Each operation rounds as IEEE 754 says and in a fixed order, so every processor gets the same bits.
"""

from typing import Any

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.records import Array, Record, array, as_numpy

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
    """Each product is rounded, and must be within four million."""
    _numbers(target)[:] += np.rint(_numbers(source) * np.float32(factor)).astype(np.int32)


@kernel
def keep_where_positive(target: Vector, source: Vector, test: Vector) -> None:
    """With the source as its own test, this is a ReLU."""
    _numbers(target)[:] = np.where(_numbers(test) > 0, _numbers(source), 0)


@kernel
def positive_bits(vector: Vector) -> int:
    """A bit for each number above 0."""
    return int(np.packbits(_numbers(vector) > 0, bitorder="little").view("<i8")[0])


@kernel
def total(vector: Vector) -> float:
    numbers = _numbers(vector)
    while len(numbers) > 1:
        numbers = numbers[: len(numbers) // 2] + numbers[len(numbers) // 2 :]
    return float(numbers[0])
