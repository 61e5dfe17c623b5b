"""Backpropagation through `learned`'s network. Its loops are written as those in `network.py`."""

from typing import cast

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.jit.records import Array, Record, array
from strategies.lost_cities.features import FACTS, ROWS, Facts
from strategies.lost_cities.network import (
    OUTPUTS,
    UNITS,
    ZERO,
    Network,
    Scores,
    Units,
    add_rows,
    score_outputs,
)

ONE = cast(float, np.float32(1))


class Pupil(Record):
    """A network in training, and the gradient summed since its last step."""

    network: Network
    by_output: Array[Array[float]] = array(OUTPUTS, UNITS, dtype=np.float32)  # `outputs`, turned
    row_slopes: Array[Array[float]] = array(ROWS, UNITS, dtype=np.float32)
    output_slopes: Array[Array[float]] = array(OUTPUTS, UNITS, dtype=np.float32)
    units: int  # UNITS, unknown to the compiler: it would unroll a short loop, not vectorise it


class Pass(Record):
    """What the network made of one suit."""

    units: Units
    scores: Scores


@kernel
def forward(pupil: Pupil, facts: Facts, kept: Pass) -> None:
    units, scores = scratch(Units), scratch(Scores)
    add_rows(pupil.network, facts, units)
    score_outputs(pupil.network, units, scores)
    copy_record(kept.units, units)
    copy_record(kept.scores, scores)


@kernel
def backward(pupil: Pupil, facts: Facts, kept: Pass, slopes: Scores, outputs: int) -> None:
    """Add the gradient of a gain that has these slopes in the first `outputs` scores."""
    units, unit_slopes = scratch(Units), scratch(Units)
    copy_record(units, kept.units)
    back_to_units(pupil, slopes, units, unit_slopes)
    for output in range(outputs):
        add_scaled(pupil.output_slopes[output], units, slopes.of[output], pupil.units)
    for fact in range(FACTS):
        add_scaled(pupil.row_slopes[facts.rows[fact]], unit_slopes, ONE, pupil.units)


@kernel
def back_to_units(pupil: Pupil, slopes: Scores, units: Units, unit_slopes: Units) -> None:
    unit = 0
    while unit < UNITS:
        total, output = ZERO, 0
        while output < OUTPUTS:
            total += slopes.of[output] * pupil.by_output[output][unit]
            output += 1
        unit_slopes.of[unit] = total if units.of[unit] > 0 else ZERO
        unit += 1


@kernel
def add_scaled(row: Array[float], units: Units, factor: float, length: int) -> None:
    unit = 0
    while unit < min(length, UNITS):
        row[unit] += factor * units.of[unit]
        unit += 1
