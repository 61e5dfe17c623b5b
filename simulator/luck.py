"""Random streams. Each has its own purpose, so a changed rule or player leaves the rest alone."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import mix, wrapping_add
from simulator.jit.records import Array, Record

_GOLDEN_GAMMA = 0x9E3779B97F4A7C15 - (1 << 64)

# A game numbers its own purposes from 0 up.
OBSERVER = -1
FIRST_PLAYER = -2


class Stream(Record):
    position: int


@kernel
def luck_of(seed: int, deal: int) -> int:
    """The one number from which all of a game's streams start."""
    return mix(wrapping_add(mix(seed), deal))


@kernel
def start_stream(rng: Stream, luck: int, purpose: int) -> None:
    rng.position = mix(luck ^ mix(wrapping_add(purpose, _GOLDEN_GAMMA)))


def is_unstarted(position: int) -> bool:
    """Whether a stream was drawn from without `start_stream`, and so is a few steps from 0."""
    return 0 < position * pow(_GOLDEN_GAMMA, -1, 1 << 64) % (1 << 64) < 1 << 24


@kernel
def random_word(rng: Stream) -> int:
    rng.position = wrapping_add(rng.position, _GOLDEN_GAMMA)
    return mix(rng.position)


@kernel
def random_below(rng: Stream, n: int) -> int:
    """A whole number from 0 to n - 1, for n up to two thousand million."""
    return (random_word(rng) & 0xFFFFFFFF) * int(n) >> 32


@kernel
def random_fraction(rng: Stream) -> float:
    """A number from 0 up to, but not reaching, 1."""
    return (random_word(rng) & 0xFFFFFFFF) / (1 << 32)


@kernel
def shuffle(cards: Array[int], length: int, rng: Stream) -> None:
    """Shuffle the first `length` cards."""
    for place in range(1, length):
        other = random_below(rng, place + 1)
        cards[place], cards[other] = cards[other], cards[place]
