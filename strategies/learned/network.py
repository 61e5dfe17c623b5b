"""The network. Every weight is in a row, and each fact or tag picks one row.

A subject's units are the sum of the rows of its facts and of the whole position's. A second layer
pools all subjects and is added to each. A move's score is the sum of its tags' rows, each times
the units of the tag's subject. Two more rows give the chance to win and the points to come.
"""

import numpy as np

from simulator.facts import KINDS, MAX_SUBJECTS, VALUES, Facts
from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, lowest_bit, scratch, wrapping_add
from simulator.jit.records import Aligned, Array, array
from simulator.jit.vectors import (
    WIDTH,
    Vector,
    add_product,
    add_scaled,
    keep_where_positive,
    positive_bits,
    total,
)

# Runs of slots: for the game's facts, its tags, and what the learner notes by itself.
FACT_SLOTS, TAG_SLOTS, OWN_SLOTS, SLOTS = (KINDS * VALUES * run for run in range(4))
MAX_ROWS = 1 << 14

# The rows that need no slot. Each value has one for the position, and one for its subjects.
UNKNOWN, BIASES, WIN_ROWS, POINTS_ROWS, SECOND_LAYER = 0, 1, 4, 6, 8
POSITION, SUBJECT, CONTEXT = range(3)  # the three kinds of sum, each with its row from BIASES on
FIXED_ROWS = SECOND_LAYER + WIDTH


class Network(Aligned):
    rows: Array[Vector] = array(MAX_ROWS)
    row_of: Array[int] = array(SLOTS, dtype=np.int16)  # UNKNOWN, all zeros, if it was never met
    point: float  # the points that count as one unit


class Units(Aligned):
    """Subject 0 is the whole position."""

    pool: Vector
    first: Array[Vector] = array(MAX_SUBJECTS)
    last: Array[Vector] = array(MAX_SUBJECTS)
    subjects: int


@kernel
def activate(network: Network, facts: Facts, start: int, stop: int, units: Units) -> None:
    sums, subject = scratch(Vector), 0
    copy_record(sums, network.rows[BIASES + POSITION])
    units.subjects = 1
    for place in range(start, stop):
        if facts.subjects[place] != subject:
            copy_record(units.last[subject], sums)
            subject = facts.subjects[place]
            while units.subjects <= subject:
                copy_record(units.last[units.subjects], network.rows[BIASES + SUBJECT])
                units.subjects += 1
            copy_record(sums, units.last[subject])
        add_scaled(sums, network.rows[network.row_of[facts.slots[place]]], facts.amounts[place])
    copy_record(units.last[subject], sums)
    _second_layer(network, units)


@kernel
def _second_layer(network: Network, units: Units) -> None:
    pool, context = scratch(Vector), scratch(Vector)
    for subject in range(units.subjects):
        sums = units.last[subject]
        if subject:
            add_scaled(sums, units.last[0], 1.0)
        keep_where_positive(units.first[subject], sums, sums)
        add_scaled(pool, units.first[subject], 1 / units.subjects)
    copy_record(units.pool, pool)
    copy_record(context, network.rows[BIASES + CONTEXT])
    active = positive_bits(units.pool)
    while active:
        unit, active = next_unit(active)
        add_scaled(context, network.rows[SECOND_LAYER + unit], units.pool.of[unit])
    for subject in range(units.subjects):
        sums = units.last[subject]
        add_scaled(sums, context, 1.0)
        keep_where_positive(sums, sums, sums)


@kernel
def next_unit(active: int) -> tuple[int, int]:
    """The lowest of a set of units, and the others."""
    return lowest_bit(active), active & wrapping_add(active, -1)


@kernel
def score_of(network: Network, units: Units, tags: Facts, start: int, stop: int) -> float:
    products = scratch(Vector)
    for place in range(start, stop):
        row = network.rows[network.row_of[tags.slots[place]]]
        add_product(products, row, units.last[subject_of(units, tags, place)], tags.amounts[place])
    return total(products)


@kernel
def subject_of(units: Units, tags: Facts, place: int) -> int:
    """A subject with no facts is the whole position."""
    return tags.subjects[place] if tags.subjects[place] < units.subjects else 0


@kernel
def value_of(network: Network, units: Units, rows: int) -> float:
    products = scratch(Vector)
    for subject in range(units.subjects):
        add_product(products, network.rows[rows + min(subject, 1)], units.last[subject], 1.0)
    return total(products)


@kernel
def chance_to_win(network: Network, units: Units) -> float:
    log_odds = value_of(network, units, WIN_ROWS)
    odds = exp(-abs(log_odds))
    return (1 if log_odds > 0 else odds) / (1 + odds)


@kernel
def exp(power: float) -> float:
    """For powers up to 0. Each system's own exp rounds in its own way, and this does not."""
    step = max(power, -40.0) / 64
    result = 1 + step * (1 + step * (1 / 2 + step * (1 / 6)))
    for _ in range(6):
        result *= result
    return result
