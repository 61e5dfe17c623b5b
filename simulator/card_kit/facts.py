"""What `learned` is told of a card game: each pile that a seat sees, and what the census knows."""

import math
from typing import Any
from zlib import crc32

import numpy as np

from simulator.card_kit.layout import Layout, Place
from simulator.card_kit.piles import FACE_UP, MAX_DESIGNS, Census, Interruption, Pile
from simulator.cards.steps import NOBODY, Effect
from simulator.facts import VALUES, Facts, add_fact, add_levels, known_card
from simulator.game import MAX_PLAYERS, Game
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import clear_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.view_facts import every_number

# What is said of a pile, each in its own run of values.
_SEEN, _ON_TOP, _UNSEEN, _LENGTH = range(0, VALUES, MAX_DESIGNS)
_OWNED, _RESOLVING = crc32(b"owned"), crc32(b"resolving")


class _Tally(Record):
    copies: Array[int] = array(MAX_DESIGNS, dtype=np.int16)


class _Owned(Record):
    seats: Array[_Tally] = array(MAX_PLAYERS)


def card_facts(game: Game, layout: Layout) -> Kernel:
    """(table, me, rules, facts). Seats are counted from the one to move, so all learn as one."""
    add_numbers = every_number(game, without=(Pile, Census, Effect, Interruption))
    numbers, holders, seen_pile = layout.numbers, layout.holders, layout.seen_pile
    owners = np.array([place.owner for place in layout.places])
    keys = np.array([_key(place) for place in layout.places])

    @kernel
    def facts_of_cards(table: Any, me: Record, rules: Any, facts: Facts) -> None:
        census, seat, owned = table.census, table.to_move, scratch(_Owned)
        tally = scratch(_Tally)
        for index in range(len(numbers)):
            number, owner = numbers[index], owners[index]
            plays = 0 <= owner < rules.players
            steps = (owner - seat + rules.players) % rules.players if plays else owner
            key = keys[index] + steps * VALUES
            if number == FACE_UP or holders[index] == seat:
                pile = seen_pile(table, me, index)
                for place in range(pile.length):
                    tally.copies[pile.cards[place]] += 1
                if pile.length and number == FACE_UP:
                    top = known_card(facts, pile.cards[pile.length - 1])
                    add_fact(facts, 0, key + _ON_TOP + top)
                    if plays:
                        _add_to(owned.seats[steps], tally.copies, census.designs)
                _add_cards(facts, key + _SEEN, tally.copies, census.designs)
                clear_record(tally)
            elif census.lengths[number]:
                add_levels(facts, key + _LENGTH, census.lengths[number])
            if number != FACE_UP and census.groups[number] == number:
                _add_cards(facts, key + _UNSEEN, census.unseen[number], census.designs)
                if plays:
                    _add_to(owned.seats[steps], census.unseen[number], census.designs)
        for steps in range(rules.players):
            _add_cards(facts, _OWNED + steps * VALUES, owned.seats[steps].copies, census.designs)
        if table.interruption.decision:
            add_fact(facts, 0, _RESOLVING + known_card(facts, table.effect.source))
        add_numbers(table, me, rules, facts)

    return facts_of_cards


def _key(place: Place) -> int:
    """From its name, which outlasts an edit that adds a pile."""
    name = str(place) if place.owner == NOBODY else str(place).replace(f"[{place.owner}]", "", 1)
    return crc32(name.encode()) + VALUES


@kernel
def _add_cards(facts: Facts, key: int, copies: Array[int], designs: int) -> None:
    for card in range(designs):
        if copies[card]:
            add_fact(facts, 0, key + known_card(facts, card), math.sqrt(copies[card]))


@kernel
def _add_to(tally: _Tally, copies: Array[int], designs: int) -> None:
    for card in range(designs):
        tally.copies[card] += copies[card]
