"""Decisions and moves. A move is a kind and up to two numbers, such as a card and a spot."""

from simulator.jit.kernels import kernel

# What one of a move's numbers can name.
NONE, HAND_CARD, PACK_CARD, RESERVE_CARD, RIVAL_CARD, SPOT, MARKET_SLOT, ROW_SLOT, SEAT = range(9)
DISCARDED_CARD, OPTION, OWN_CARD = range(9, 12)

# The kinds of move, with their two numbers. A kind's value is public, so a new one takes the next.
KINDS = {
    (DONE := 0): (NONE, NONE),
    (PICK := 1): (PACK_CARD, NONE),
    (TAKE_BACK := 2): (RESERVE_CARD, NONE),
    (RESERVE := 3): (HAND_CARD, NONE),
    (EFFECT := 4): (HAND_CARD, NONE),
    (USE := 5): (HAND_CARD, SPOT),  # that an Event recalls from, or a Hireling places on
    (PLACE := 6): (SPOT, NONE),
    (RECALL := 7): (SPOT, NONE),
    (MOVE := 8): (SPOT, SPOT),
    (BUY := 9): (MARKET_SLOT, NONE),
    (GAIN := 10): (MARKET_SLOT, NONE),
    (DISCARD := 11): (HAND_CARD, NONE),
    (TRASH := 12): (HAND_CARD, NONE),
    (SWAP := 13): (ROW_SLOT, NONE),
    (COMPLETE := 14): (ROW_SLOT, NONE),
    (SPEND := 15): (RESERVE_CARD, NONE),
    (EVICT := 16): (SPOT, SEAT),
    (KNOCK := 17): (RIVAL_CARD, SEAT),  # of that seat's reserve
    (TAKE_POINT := 18): (SEAT, NONE),
    (CHOOSE := 19): (OPTION, NONE),  # of `table.effect.options`
    (RETURN := 20): (DISCARDED_CARD, NONE),
    (KEEP := 21): (PACK_CARD, NONE),
    (PUT_BACK := 22): (HAND_CARD, NONE),
    (STOW := 23): (HAND_CARD, NONE),
    (STEAL := 24): (SEAT, NONE),
    (REACT := 25): (OWN_CARD, NONE),  # the second number is 0 from the hand, 1 from the reserve
}

# What the seat to move can be asked, in `table.decision`, with the kinds of move that answer.
DECISIONS = {
    (NOTHING := 0): (),
    (TO_PICK := 1): (PICK,),
    (TO_TAKE_BACK := 2): (TAKE_BACK, DONE),
    (TO_ACT := 3): (RESERVE, EFFECT, USE, PLACE, RECALL),
    (TO_PLAY := 4): (RESERVE, EFFECT, USE, DONE),
    (TO_PLACE := 5): (PLACE,),
    (TO_RECALL := 6): (RECALL,),
    (TO_MOVE := 7): (MOVE,),
    (TO_BUY := 8): (BUY, DONE),  # in row `table.rows`
    (TO_PAY := 9): (DISCARD,),
    (TO_GAIN := 10): (GAIN,),  # from the cheapest `table.rows` rows
    (TO_DISCARD := 11): (DISCARD,),  # for an effect
    (TO_TRASH := 12): (TRASH,),
    (TO_SWAP := 13): (SWAP,),
    (TO_COMPLETE := 14): (COMPLETE, DONE),
    (TO_SPEND := 15): (SPEND,),  # on the challenge being completed
    (TO_EVICT := 16): (EVICT,),
    (TO_KNOCK := 17): (KNOCK,),
    (TO_TAKE_POINT := 18): (TAKE_POINT,),
    (TO_CHOOSE := 19): (CHOOSE,),
    (TO_RETURN := 20): (RETURN,),
    (TO_KEEP := 21): (KEEP,),
    (TO_PUT_BACK := 22): (PUT_BACK,),
    (TO_STOW := 23): (STOW,),
    (TO_STEAL := 24): (STEAL,),
    (TO_REACT := 25): (REACT, DONE),
}


@kernel
def move_of(kind: int, first: int = 0, second: int = 0) -> int:
    return kind | int(first) << 8 | int(second) << 20


@kernel
def parts(move: int) -> tuple[int, int, int]:
    """A move's kind and its two numbers."""
    return move & 255, move >> 8 & 4095, move >> 20
