"""The records that a card game's own extend, and what the kit keeps in them."""

import numpy as np

from simulator.cards import piles
from simulator.cards.effect import Effect
from simulator.facts import MAX_CARDS
from simulator.game import Table
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream
from simulator.rows import CARDS as CARDS

MAX_DESIGNS = MAX_CARDS
MAX_HIDDEN = 32  # piles that are not on the table
FACE_UP = MAX_HIDDEN + 1
WORD = 32  # cards that share one number of `Census.possible`


class Pile(piles.Pile):
    """`cards[0]` is at the bottom, and `cards[length - 1]` on top."""

    number: int  # from 1 if it is hidden, or FACE_UP; 0 if it is no part of the state


class Census(Record):
    """What everyone can work out about the cards. Its lists of piles are by `Pile.number`.

    Hidden piles form a group once a card has passed between them. Everyone knows which cards a
    group holds, and which of them can have reached each pile since it was last empty.
    """

    designs: int  # one more than the highest card so far
    cards: int
    copies: Array[int] = array(MAX_DESIGNS, dtype=np.int16)
    lengths: Array[int] = array(FACE_UP, dtype=np.int16)
    groups: Array[int] = array(FACE_UP, dtype=np.int16)  # each has the number of its first pile
    unseen: Array[Array[int]] = array(FACE_UP, MAX_DESIGNS, dtype=np.int16)  # by group and card
    possible: Array[Array[int]] = array(FACE_UP, MAX_DESIGNS // WORD)  # by pile, a bit a card


class Interruption(Record):
    """Card texts come between one move of the game's own and the next."""

    is_due: bool
    decision: int  # that a text waits for, or 0
    next_to_move: int


class CardTable(Table):
    """Extend it in place of `Table`. Everyone sees the piles that it holds."""

    census: Census
    effect: Effect
    interruption: Interruption


class CardState(Record):
    """Extend it with `table`, `seats`, and the piles that nobody sees."""

    dice: Stream
    shuffles: Array[Stream] = array(FACE_UP + 1)  # one each, so that paired games stay alike
