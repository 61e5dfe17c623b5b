"""Card types, and counts of all four packed into one number so that they compare in one step."""

from functools import lru_cache

from simulator.jit.kernels import kernel

POLITICS, EVENT, MAGIC, HIRELING = range(4)
LETTERS = "ABCD"
TYPE_NAMES = ("Politics", "Event", "Magic", "Hireling")

_LANE = 16  # bits for each type's count
_EACH_LANE = 0x0001_0001_0001_0001
_GUARD = 14  # a bit above every count, which a subtraction in its lane may borrow


@kernel
def letter(card_type: int) -> int:
    """One card of a type. Add these up to count several."""
    return 1 << _LANE * int(card_type)


@kernel
def count_of(letters: int, card_type: int) -> int:
    return letters >> _LANE * int(card_type) & 0xFFFF


@kernel
def letter_count(letters: int) -> int:
    halves = letters + (letters >> 2 * _LANE)
    return halves + (halves >> _LANE) & 0xFFFF


@kernel
def missing(needed: int, held: int) -> int:
    """The needed letters that are not held."""
    difference = (needed | _EACH_LANE << _GUARD) - held
    short = difference >> _GUARD & _EACH_LANE
    return difference & short * ((1 << _GUARD) - 1)


@lru_cache(maxsize=1024)
def packed_letters(text: str) -> int:
    return sum(letter(LETTERS.index(character)) for character in text)
