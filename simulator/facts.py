"""What a game tells `learned`: facts about a position, and tags on a move."""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import Tally, lowest_bit, mix
from simulator.jit.records import Array, Record, array

KINDS = 256
VALUES = 1024  # of one kind; any other value may be mistaken for another fact, though seldom
MAX_SUBJECTS = 16
MAX_FACTS = 1 << 16  # in one decision, with the tags of all its moves
ROOM = 4 * MAX_FACTS  # training keeps many decisions
CARD_NUMBERS = 256
MOVE_PLACES = 4096  # of a hash table, which is at most half full
MAX_TRAITS = 12
MAX_WORDS, MAX_TALLIES = 8192, 1024  # that a seat remembers
MOVE, KNOWN_MOVE, VERB, CARD = range(4)  # the columns of `Renumbering.moves`
_SEATS = 6


class Traits(Record):
    """What a card's row says, as tags."""

    length: int
    keys: Array[int] = array(MAX_TRAITS, dtype=np.int32)
    amounts: Array[float] = array(MAX_TRAITS, dtype=np.float32)


class Renumbering(Record):
    """From this sheet's numbers to what a network knows. With zeros they are the same."""

    cards: int
    card_shifts: Array[int] = array(CARD_NUMBERS, dtype=np.int16)
    traits: Array[Traits] = array(CARD_NUMBERS)
    moves: Array[Array[int]] = array(MOVE_PLACES, 4, dtype=np.int32)  # MOVE and VERB count from 1
    order: int  # where cards cannot be matched, which of the orders that it learned apart this is


class Told(Record):
    """What a seat saw when it last decided. With no hook, its facts are only what has changed."""

    words_used: int  # this and the next bound what must be cleared to forget it all
    tallies_used: int
    designs: int  # in a card game, the most that there have been
    words: Array[int] = array(MAX_WORDS)
    tallies: Array[Tally] = array(MAX_TALLIES)


class Facts(Record):
    """Set `subject` from 1 to 15 while adding what is said of one thing, such as a suit."""

    subject: int
    length: int
    first_slot: int  # facts and tags have separate runs of slots
    slots: Array[int] = array(ROOM, dtype=np.int32)
    amounts: Array[float] = array(ROOM, dtype=np.float32)
    subjects: Array[int] = array(ROOM, dtype=np.int8)
    former: Array[float] = array(ROOM, dtype=np.float32)  # of a change: the amount that it replaces
    renumbering: Renumbering
    told: Array[Told] = array(_SEATS)


@kernel
def known_card(facts: Facts, card: int) -> int:
    renumbering = facts.renumbering
    return card + renumbering.card_shifts[card] if 0 <= card < renumbering.cards else card


@kernel
def place_of_move(renumbering: Renumbering, move: int) -> int:
    """Its row of `moves`, or else the empty row where it would go."""
    place = mix(move) & MOVE_PLACES - 1
    while renumbering.moves[place][MOVE] and renumbering.moves[place][MOVE] != move + 1:
        place = place + 1 & MOVE_PLACES - 1
    return place


@kernel
def add_fact(facts: Facts, kind: int, value: int, amount: float = 1.0) -> None:
    """Each kind and value has a meaning to be learned. `amount` is how much of it there is."""
    place = facts.length
    if place >= ROOM or not 0 <= facts.subject < MAX_SUBJECTS or not abs(amount) <= 100:
        raise ValueError(
            "a decision has room for 65,536 facts and tags, with subjects from 0 to 15 and "
            "amounts from -100 to 100"
        )
    facts.slots[place] = facts.first_slot + (kind * VALUES + value & KINDS * VALUES - 1)
    facts.amounts[place] = amount
    facts.subjects[place] = facts.subject
    facts.length = place + 1


@kernel
def add_change(facts: Facts, key: int, former: float, amount: float) -> None:
    place = facts.length
    facts.slots[place] = facts.first_slot + (key & KINDS * VALUES - 1)
    facts.former[place], facts.amounts[place], facts.length = former, amount, place + 1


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
