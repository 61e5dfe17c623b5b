"""Piles of cards. When a card leaves a pile, the pile's last card takes its place."""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import VECTOR_CARDS, lowest_bit, places_of
from simulator.jit.records import Array, Record, array

MAX_CARDS = 320


class Pile(Record):
    """Has room for every card of a game, so no effect can overfill it."""

    length: int
    cards: Array[int] = array(MAX_CARDS, dtype=np.int16)


@kernel
def push(pile: Pile, card: int) -> None:
    pile.cards[pile.length] = card
    pile.length += 1


@kernel
def pop(pile: Pile) -> int:
    pile.length -= 1
    return pile.cards[pile.length]


@kernel
def find(pile: Pile, card: int) -> int:
    """The first place of a card, or -1."""
    place = lowest_bit(places_of(card, pile.cards))
    if place < min(pile.length, VECTOR_CARDS):
        return place
    for place in range(VECTOR_CARDS, pile.length):
        if pile.cards[place] == card:
            return place
    return -1


@kernel
def has_card(pile: Pile, card: int) -> bool:
    return find(pile, card) >= 0


@kernel
def remove_at(pile: Pile, place: int) -> int:
    card = pile.cards[place]
    pile.cards[place] = pop(pile)
    return card


@kernel
def remove(pile: Pile, card: int) -> None:
    remove_at(pile, find(pile, card))


@kernel
def move_all(source: Pile, target: Pile) -> None:
    for place in range(source.length):
        push(target, source.cards[place])
    source.length = 0


def cards_in(pile: Pile) -> list[int]:
    return [int(pile.cards[place]) for place in range(pile.length)]
