"""What follows from the census: the worlds that a seat can imagine, and the audit of its cards."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from simulator.card_kit.layout import Layout
from simulator.card_kit.piles import FACE_UP, Census, Pile, can_hold, count_in
from simulator.cards.piles import MAX_CARDS, cards_in, pop, push
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, random_word, shuffle, start_stream

FIRST_PURPOSE = 1 << 20  # of the kit's streams, well clear of a game's own


class _Places(Record):
    items: Array[int] = array(MAX_CARDS, dtype=np.int16)


def preparer(layout: Layout) -> Kernel:
    """(state, luck): numbers the piles and starts the streams."""
    numbers, pile_at = layout.numbers, layout.pile_at

    @kernel
    def prepare(state: Any, luck: int) -> None:
        for index in range(len(numbers)):
            pile_at(state, index).number = numbers[index]
        start_stream(state.dice, luck, FIRST_PURPOSE)
        for number in range(1, FACE_UP + 1):
            start_stream(state.shuffles[number], luck, FIRST_PURPOSE + number)

    return prepare


@kernel
def start_census(census: Census) -> None:
    for number in range(FACE_UP):
        census.groups[number] = number


def dealer(layout: Layout, prepare: Kernel) -> Kernel:
    """(world, rng): deals each group's cards afresh, less those that the seat to move holds.

    No pile gets a card that cannot have reached it, such as one of an earlier age's deck.
    """
    numbers, holders, pile_at = layout.numbers, layout.holders, layout.pile_at
    hidden, hidden_at = len(layout.hidden), np.array(layout.hidden, dtype=int)

    @kernel
    def deal(world: Any, rng: Stream) -> None:
        census, seat = world.table.census, world.table.to_move
        prepare(world, random_word(rng))
        for group in range(1, hidden + 1):
            if census.groups[group] != group:
                continue
            unseen = scratch(Pile)
            for card in range(census.designs):
                copies = census.unseen[group][card]
                for index in range(len(numbers) if copies else 0):
                    if holders[index] == seat and census.groups[numbers[index]] == group:
                        copies -= count_in(pile_at(world, index), card)
                for _ in range(copies):
                    push(unseen, card)
            shuffle(unseen.cards, unseen.length, rng)
            targets, place = scratch(_Places), unseen.length
            for index in range(len(numbers)):
                number = numbers[index]
                if number != FACE_UP and holders[index] != seat and census.groups[number] == group:
                    for _ in range(census.lengths[number]):
                        place -= 1
                        targets.items[place] = number
            for place in range(unseen.length):
                while not can_hold(census, targets.items[place], unseen.cards[place]):
                    _trade_places(census, unseen, targets, place, rng)
            while unseen.length:
                target = pile_at(world, hidden_at[targets.items[unseen.length - 1] - 1])
                push(target, pop(unseen))

    return deal


@cold
def _trade_places(census: Census, unseen: Pile, targets: _Places, first: int, rng: Stream) -> None:
    """Moves a card that is bound for a pile which cannot hold it, along an augmenting path.

    Each card on the path takes the next one's place, and the last place held a misfit too.
    """
    queue, came_from = scratch(_Places), scratch(_Places)  # `came_from` counts from 1.
    order = scratch(_Places)  # It is random, so that no place is favoured.
    for place in range(unseen.length):
        order.items[place] = place
    shuffle(order.items, unseen.length, rng)
    queue.items[0], queued = first, 1
    for head in range(unseen.length):
        if head == queued:
            break
        card = unseen.cards[queue.items[head]]
        for step in range(unseen.length):
            place = order.items[step]
            if came_from.items[place] or not can_hold(census, targets.items[place], card):
                continue
            came_from.items[place] = queue.items[head] + 1
            if can_hold(census, targets.items[place], unseen.cards[place]):
                queue.items[queued] = place
                queued += 1
                continue
            moved, unseen.cards[first] = unseen.cards[first], unseen.cards[place]
            while came_from.items[place] - 1 != first:
                before = came_from.items[place] - 1
                unseen.cards[place], place = unseen.cards[before], before
            unseen.cards[place] = moved
            return
    raise ValueError("change piles only with the kit's functions")


def with_true_piles(layout: Layout, state: Any, world: Any) -> None:
    """Gives an empty world all that the kit would imagine, as it truly is."""
    world.table, seat = state.table, state.table.to_move
    world.seats[seat], world.dice, world.shuffles = state.seats[seat], state.dice, state.shuffles
    for place in layout.places:
        copy_record(place.pile_in(world), place.pile_in(state))


def audit_cards(layout: Layout, state: Any, name_of: Callable[[int], str]) -> Iterator[str]:
    """Each card is in exactly one pile, and the hidden ones are where the census has them."""
    census, cure = state.table.census, "change piles only with the kit's functions"
    found, unseen = Counter[int](), Counter[tuple[int, int]]()
    faults = []
    for place, number in zip(layout.places, layout.numbers, strict=True):
        cards = cards_in(place.pile_in(state))
        found.update(cards)
        if number != FACE_UP:
            unseen.update((int(census.groups[number]), card) for card in cards)
            if len(cards) != census.lengths[number]:
                faults += [f"{place} holds {len(cards)} cards, not {census.lengths[number]}"]
    for card in sorted({*found, *range(census.designs)}):
        added = census.copies[card] if 0 <= card < census.designs else 0
        if found[card] != added:
            faults += [f"the piles hold {found[card]} of {name_of(card)}, not {added}"]
    if not faults:
        faults = [
            f"{name_of(card)} has moved to a hidden pile by itself"
            for (group, card), copies in unseen.items()
            if copies > census.unseen[group][card]
        ]
    return (f"{fault}; {cure}" for fault in faults)
