"""Adam: each weight moves by its gradient's recent mean, over that gradient's usual size.

Inputs are centred. Otherwise the many facts that hold together would all move one way at once,
and the units would say the same of every position.
"""

from typing import Any

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import clear_record, copy_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.jit.vectors import WIDTH, Tally, Vector, add_scaled
from strategies.learned.gradient import UNIT, Gradient
from strategies.learned.network import (
    BIASES,
    FIXED_ROWS,
    MAX_ROWS,
    SECOND_LAYER,
    UNKNOWN,
    WIN_ROWS,
    Network,
)

_MEAN_RATE = np.float32(0.5)  # more momentum sends bluffing games round in circles
_SQUARE_RATE = 0.005
_EPSILON = np.float32(0.05)  # a seldom-used row, whose gradient is smaller, moves gently
_SECOND_LAYER_SHARE = 0.3  # of the learning rate
_WEIGHT_DECAY = 0.02
_PER_TALLY = np.float32(1 / UNIT)
_TRACE = np.float32(1e-12)  # keeps the moments clear of the tiny numbers that are slow to work on


class Adam(Record):
    means: Array[Vector] = array(MAX_ROWS)
    squares: Array[Vector] = array(MAX_ROWS)
    rows: int  # in use
    steps: int  # with this one
    learning_rate: float


@kernel
def gather(target: Gradient, source: Gradient, rows: int) -> int:
    """Move one thread's tallies into another's."""
    sums = scratch(Tally)
    for row in range(rows):
        unit = 0
        while unit < WIDTH:
            sums.of[unit] = target.rows[row].of[unit] + source.rows[row].of[unit]
            unit += 1
        copy_record(target.rows[row], sums)
        clear_record(source.rows[row])
        for kind in range(3):
            target.inputs[row][kind] += source.inputs[row][kind]
            source.inputs[row][kind] = 0
    return 0


@kernel
def take_step(adam: Adam, network: Network, gradient: Gradient) -> int:
    """It goes backwards, since each row needs the gradient of its bias, which comes first."""
    change = scratch(Vector)
    for row in range(adam.rows - 1, UNKNOWN, -1):
        inputs, kind = gradient.inputs[row], 0
        for other in range(3):
            kind = other if abs(inputs[other]) > abs(inputs[kind]) else kind
        bias = BIASES + kind
        mean_input = inputs[kind] / max(1, gradient.inputs[bias][kind]) if row >= WIN_ROWS else 0.0
        _find_change(adam, row, gradient.rows[row], gradient.rows[bias], mean_input, change)
        add_scaled(network.rows[row], network.rows[row], -_WEIGHT_DECAY * adam.learning_rate)
        add_scaled(network.rows[row], change, 1.0)
        add_scaled(network.rows[bias], change, -mean_input)
        clear_record(gradient.rows[row])
        inputs[0] = inputs[1] = inputs[2] = 0
    clear_record(gradient.rows[UNKNOWN])
    return 0


@kernel
def _find_change(
    adam: Adam, row: int, tally: Tally, bias: Tally, mean_input: float, change: Vector
) -> None:
    """A `while` loop that writes to `scratch` records, as only that becomes vector instructions."""
    share = _SECOND_LAYER_SHARE if SECOND_LAYER <= row < FIXED_ROWS else 1.0
    rate = np.float32(adam.learning_rate * share)
    square_rate = np.float32(max(_SQUARE_RATE, 1 / adam.steps))
    means, squares, centre = scratch(Vector), scratch(Vector), np.float32(mean_input)
    old_means, old_squares, unit = adam.means[row], adam.squares[row], 0
    while unit < WIDTH:
        centred = np.float32(tally.of[unit]) - centre * np.float32(bias.of[unit])
        slope = centred * _PER_TALLY + _TRACE
        mean: Any = old_means.of[unit] + (slope - old_means.of[unit]) * _MEAN_RATE
        square: Any = old_squares.of[unit] + (slope * slope - old_squares.of[unit]) * square_rate
        means.of[unit], squares.of[unit] = mean, square
        change.of[unit] = rate * mean / (np.sqrt(square) + _EPSILON)
        unit += 1
    copy_record(old_means, means)
    copy_record(old_squares, squares)
