"""The network. Every weight is in a row, and each fact or tag picks one row.

A subject's units are the sum of the rows of its facts and of the whole position's. A second layer
pools all subjects and is added to each. A move's score is the sum of its tags' rows, each times
the units of the tag's subject. Two more rows give the chance to win and the points to come.
"""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.facts import KINDS, MAX_SUBJECTS, ROOM, VALUES, Facts
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    WIDTH,
    Tally,
    Vector,
    add_product,
    add_scaled,
    add_tally,
    add_to_tally,
    copy_record,
    either,
    keep_where_positive,
    next_bit,
    positive_bits,
    scratch,
    total,
)
from simulator.jit.records import Aligned, Array, Record, array, as_numpy
from simulator.settings import FOR_KEY, Settings

# Runs of slots: for the game's facts, its tags, and what the learner notes by itself.
FACT_SLOTS, TAG_SLOTS, OWN_SLOTS, SLOTS = (KINDS * VALUES * run for run in range(4))
MAX_ROWS = 1 << 14

# The rows that need no slot. Each value has one for the position, and one for its subjects.
UNKNOWN, BIASES, WIN_ROWS, POINTS_ROWS, SECOND_LAYER = 0, 1, 4, 6, 8
POSITION, SUBJECT, CONTEXT = range(3)  # the three kinds of sum, each with its row from BIASES on
FIXED_ROWS = SECOND_LAYER + WIDTH

_LASTING_UNIT = 1 << 16
_HASHES, _SCATTER = 1024, 2654435761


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


class Scored(Record):
    """The tags of a decision, so that each distinct one is multiplied out once."""

    latest: Array[int] = array(_HASHES, dtype=np.int32)  # the latest first place with each hash
    distinct: Array[int] = array(ROOM, dtype=np.int32)  # the places of the distinct ones
    firsts: Array[int] = array(ROOM, dtype=np.int32)  # by place: where its decision first has it
    products: Array[float] = array(ROOM)  # by first place


@kernel
def add_changes(network: Network, facts: Facts, start: int, stop: int, lasting: Tally) -> None:
    """Whole numbers are taken away just as they were added, so the sum forgets its history."""
    sums = scratch(Tally)
    copy_record(sums, lasting)
    for place in range(start, stop):
        row = network.rows[network.row_of[facts.slots[place]]]
        add_to_tally(sums, row, facts.amounts[place] * _LASTING_UNIT)
        add_to_tally(sums, row, facts.former[place] * -_LASTING_UNIT)
    copy_record(lasting, sums)


@kernel
def activate(
    network: Network, lasting: Tally, facts: Facts, start: int, stop: int, units: Units
) -> None:
    sums, subject = scratch(Vector), 0
    copy_record(sums, network.rows[BIASES + POSITION])
    add_tally(sums, lasting, 1 / _LASTING_UNIT)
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
        unit, active = next_bit(active)
        add_scaled(context, network.rows[SECOND_LAYER + unit], units.pool.of[unit])
    for subject in range(units.subjects):
        sums = units.last[subject]
        add_scaled(sums, context, 1.0)
        keep_where_positive(sums, sums, sums)


@kernel
def score_tags(
    network: Network, units: Units, tags: Facts, scored: Scored, start: int, stop: int
) -> None:
    """Takes all of a decision's tags. Which are repeats is hard to foresee, so it has no `if`."""
    count = 0
    for place in range(start, stop):
        slot, subject = tags.slots[place], tags.subjects[place]
        hashed = (16 * int(slot) + int(subject)) * _SCATTER >> 20 & _HASHES - 1
        first = scored.latest[hashed]
        is_same = (tags.slots[first] == slot) & (tags.subjects[first] == subject)
        first = either(is_same & (start <= first) & (first < place), first, place)
        scored.latest[hashed], scored.firsts[place], scored.distinct[count] = first, first, place
        count += first == place
    for number in range(count):
        place, products = scored.distinct[number], scratch(Vector)
        row = network.rows[network.row_of[tags.slots[place]]]
        add_product(products, row, units.last[subject_of(units, tags, place)], 1.0)
        scored.products[place] = total(products)


@kernel
def score_of(tags: Facts, scored: Scored, start: int, stop: int) -> float:
    score = 0.0
    for place in range(start, stop):
        score += scored.products[scored.firsts[place]] * tags.amounts[place]
    return score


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


# A network as text, for weights files and manifests.


VERSION = 3  # of the facts and tags that a game gets when it has none of its own
_SLOT, _WEIGHT = "<i4", "<f2"


def rows_of(vectors: Any) -> NDArray[np.float32]:
    return as_numpy(vectors)["of"]


def slots_of(network: Network) -> NDArray[np.intp]:
    """In the order of their rows."""
    row_of = as_numpy(network.row_of)
    slots = np.flatnonzero(row_of != UNKNOWN)
    return slots[np.argsort(row_of[slots])]


def network_text(network: Network, usual_rules: Mapping[str, float]) -> dict[str, Any]:
    slots = slots_of(network)
    rows = rows_of(network.rows)[: FIXED_ROWS + len(slots)]
    return {
        "version": VERSION,
        "point": float(network.point),
        "usual_rules": dict(usual_rules),
        "slots": _encoded(slots, _SLOT),
        "rows": _encoded(rows, _WEIGHT),
    }


def read_network(text: Mapping[str, Any], network: Network) -> None:
    """Fills a network of zeros. Raises ValueError if the text is damaged."""
    try:
        slots, rows = _decoded(text["slots"], text["rows"])
        network.point = float(text["point"])
        sound = network.point > 0 and isinstance(text["usual_rules"], dict)
        sound &= 0 <= index(text.get("patience", 0)) < 1 << 62
    except (KeyError, TypeError, zlib.error) as error:
        raise ValueError(f"{error} is missing or damaged") from None
    if not sound:
        raise ValueError("its point or its rules are damaged")
    as_numpy(network.row_of)[slots] = np.arange(FIXED_ROWS, len(rows))
    rows_of(network.rows)[: len(rows)] = rows


def stated_rules(settings: Settings) -> dict[str, Any]:
    """The rules in force, less any at its default: a rule added later leaves them as they are."""
    stated = settings.model_dump(
        mode="json", exclude_defaults=True, exclude={*settings.only_reported}, context=FOR_KEY
    )
    plain = settings.model_dump(mode="json", exclude=set(stated))
    worked_out = settings.resolved(leave_out=set(stated))
    return stated | {name: v for name, v in worked_out.items() if v != plain.get(name)}


def rules_key(settings: Settings) -> str:
    """The same for the same rule values and lists, on any machine."""
    text = json.dumps(stated_rules(settings), sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _encoded(numbers: NDArray[Any], kind: str) -> str:
    return b64encode(zlib.compress(numbers.astype(kind).tobytes())).decode()


@lru_cache(maxsize=16)
def _decoded(slot_text: str, row_text: str) -> tuple[NDArray[Any], NDArray[Any]]:
    slots = np.frombuffer(zlib.decompress(b64decode(slot_text)), _SLOT)
    rows = np.frombuffer(zlib.decompress(b64decode(row_text)), _WEIGHT).reshape(-1, WIDTH)
    fits = len(rows) == FIXED_ROWS + len(slots) <= MAX_ROWS and np.isfinite(rows).all()
    if not fits or not ((slots >= 0) & (slots < SLOTS)).all():
        raise ValueError("its rows do not fit its slots")
    return slots, rows.astype(np.float32)
