"""Decisions and moves. A move is a kind and up to two numbers, such as a card and a spot."""

from simulator.jit.kernels import kernel

# What the seat to move is asked: `table.decision`.
(
    NOTHING,
    TO_PICK,  # PICK a card of the pack
    TO_TAKE_BACK,  # TAKE_BACK a reserve card, or DONE
    TO_ACT,  # RESERVE, EFFECT or USE a card; PLACE; or RECALL
    TO_PLAY,  # RESERVE, EFFECT or USE one more card, or DONE
    TO_PLACE,
    TO_RECALL,
    TO_MOVE,
    TO_BUY,  # BUY in row `table.rows`, or DONE
    TO_PAY,  # DISCARD, for a purchase
    TO_GAIN,  # GAIN from the cheapest `table.rows` rows
    TO_DISCARD,  # DISCARD, under attack
    TO_TRASH,
    TO_SWAP,
    TO_COMPLETE,  # COMPLETE a challenge, or DONE
    TO_SPEND,  # SPEND a reserve card on it
    TO_EVICT,
    TO_KNOCK,
    TO_TAKE_POINT,
) = range(19)

# The kinds of move, with the numbers that each takes.
(
    DONE,
    PICK,  # card
    TAKE_BACK,  # card
    RESERVE,  # card
    EFFECT,  # card
    USE,  # card, and the spot that an Event recalls from or a Hireling places on
    PLACE,  # spot
    RECALL,  # spot
    MOVE,  # spot, spot
    BUY,  # slot
    GAIN,  # slot
    DISCARD,  # card
    TRASH,  # card
    SWAP,  # slot of the challenge row
    COMPLETE,  # slot of the challenge row
    SPEND,  # card
    EVICT,  # spot, seat
    KNOCK,  # card, seat
    TAKE_POINT,  # seat
) = range(19)


@kernel
def move_of(kind: int, first: int = 0, second: int = 0) -> int:
    return kind | int(first) << 8 | int(second) << 20


@kernel
def parts(move: int) -> tuple[int, int, int]:
    """A move's kind and its two numbers."""
    return move & 255, move >> 8 & 4095, move >> 20
