"""A card game's piles, what rules do with them, and the census of where cards can be."""

from typing import Any

import numpy as np

from simulator.cards import piles
from simulator.cards.piles import MAX_CARDS, pop, push
from simulator.cards.steps import Effect
from simulator.errors import TooManyCards
from simulator.facts import CARD_NUMBERS
from simulator.game import Table
from simulator.jit.kernels import cold, kernel, takes_whole_numbers
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, shuffle
from simulator.settings import CARDS as CARDS

# The records that a card game's own extend, and what the kit keeps in them.


MAX_DESIGNS = CARD_NUMBERS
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


class Turn(Record):
    """What lasts for "this turn", in a game with zones."""

    seat: int
    played: piles.Pile
    taken: piles.Pile  # gained or defeated
    discounts: Array[int] = array(MAX_DESIGNS, dtype=np.int16)
    redirects: int  # of the next cards that are bought or gained
    redirect_steps: Array[int] = array(16, dtype=np.int16)


class Interruption(Record):
    """Card texts come between one move of the game's own and the next."""

    is_due: bool
    decision: int  # that a text waits for, or 0
    next_to_move: int
    turn: Turn


class CardTable(Table):
    """Extend it in place of `Table`. Everyone sees the piles that it holds."""

    census: Census
    effect: Effect
    interruption: Interruption


class CardState(Record):
    """Extend it with `table`, `seats`, and the piles that nobody sees."""

    dice: Stream
    shuffles: Array[Stream] = array(FACE_UP + 1)  # one each, so that paired games stay alike


# What rules do with piles. Each change also keeps the table's census.


_NO_SUCH_CARD = f"a card is a number from 0 to {MAX_DESIGNS - 1}"
_TOO_MANY = f"the game has over {MAX_CARDS} cards, counting every copy; take out rows or copies"


@cold
@takes_whole_numbers
def add_cards(state: Any, pile: Pile, card: int, copies: int = 1) -> None:
    """Bring new cards into the game, on top of a pile. Everyone knows which they are."""
    census = state.table.census
    if not 0 <= card < MAX_DESIGNS:
        raise ValueError(_NO_SUCH_CARD)
    if census.cards + copies > MAX_CARDS:
        raise TooManyCards(_TOO_MANY)
    for _ in range(copies):
        census.designs = max(census.designs, card + 1)
        census.cards += 1
        census.copies[card] += 1
        _note_possible(census, FACE_UP, pile, card)
        push(pile, card)
        _count(census, pile, card, 1)


@cold
def replace_card(state: Any, pile: Pile, place: int, card: int) -> int:
    """A new card takes the place of one that leaves the game. Returns that one."""
    census, old = state.table.census, int(pile.cards[place])
    census.cards -= 1
    census.copies[old] -= 1
    _count(census, pile, old, -1)
    add_cards(state, pile, card)
    pile.cards[place] = pop(pile)
    return old


@kernel
def count_in(pile: Pile, card: int) -> int:
    copies = 0
    for place in range(pile.length):
        copies += int(pile.cards[place] == card)
    return copies


@cold
def move_card(state: Any, source: Pile, target: Pile, card: int) -> None:
    """The topmost copy goes on top of the target. The other cards keep their order."""
    found = source.length - 1
    while found >= 0 and source.cards[found] != card:
        found -= 1
    if found < 0:
        raise ValueError("move_card was given a card that is not in the pile it is to leave")
    for place in range(found, source.length - 1):
        source.cards[place] = source.cards[place + 1]
    source.cards[source.length - 1] = card
    _move_top(state.table.census, source, target)


@cold
def move_all(state: Any, source: Pile, target: Pile) -> None:
    """They keep their order."""
    length, source.length = source.length, 0
    for place in range(length):
        _arrive(state.table.census, source, target, source.cards[place])


@cold
def shuffle_pile(state: Any, pile: Pile) -> None:
    shuffle(pile.cards, pile.length, state.shuffles[pile.number])


@cold
def draw(state: Any, deck: Pile, target: Pile, count: int, discards: Pile | None = None) -> int:
    """From the top, as far as the cards last; returns how many. If a card is needed from an empty
    deck, any `discards` are first shuffled to make a new one."""
    for drawn in range(count):
        if discards is not None:  # noqa: SIM102 (the compiler settles this test by itself)
            if deck.length == 0:
                move_all(state, discards, deck)
                shuffle_pile(state, deck)
        if deck.length == 0:
            return drawn
        _move_top(state.table.census, deck, target)
    return max(count, 0)


@kernel
def _move_top(census: Census, source: Pile, target: Pile) -> None:
    _arrive(census, source, target, pop(source))


@cold
def _arrive(census: Census, source: Pile, target: Pile, card: int) -> None:
    """For a card that has just been taken from the source."""
    _count(census, source, card, -1)
    _note_possible(census, source.number, target, card)
    push(target, card)
    _count(census, target, card, 1)
    if source.number != FACE_UP and target.number != FACE_UP:
        one, other = census.groups[source.number], census.groups[target.number]
        if one != other:
            _join(census, min(one, other), max(one, other))


@kernel
def _note_possible(census: Census, source: int, target: Pile, card: int) -> None:
    """Onlookers know a card that was face up. Any other could be whatever its pile could hold."""
    if target.number in (FACE_UP, source):
        return
    possible = census.possible[target.number]
    for word in range((census.designs + WORD - 1) // WORD):
        if target.length == 0:
            possible[word] = 0
        if source != FACE_UP:
            possible[word] |= census.possible[source][word]
    possible[card // WORD] |= 1 << int(card) % WORD


@kernel
def can_hold(census: Census, number: int, card: int) -> bool:
    return census.possible[number][card // WORD] >> card % WORD & 1 == 1


@kernel
def _count(census: Census, pile: Pile, card: int, change: int) -> None:
    if pile.number == 0:
        raise ValueError("a pile must be a field of the state, not a temporary one")
    if pile.number != FACE_UP:
        census.lengths[pile.number] += change
        census.unseen[census.groups[pile.number]][card] += change


@kernel
def _join(census: Census, kept: int, other: int) -> None:
    for card in range(census.designs):
        census.unseen[kept][card] += census.unseen[other][card]
        census.unseen[other][card] = 0
    for number in range(FACE_UP):
        if census.groups[number] == other:
            census.groups[number] = kept
