"""What `learned` is told of a card game: what each seat owns, each pile that the mover sees, and
of a move its verb, its card and that card's row. Seats are counted from the mover's."""

from typing import Any
from zlib import crc32

import numpy as np

from simulator.card_kit.layout import Layout, Place
from simulator.card_kit.piles import FACE_UP, MAX_DESIGNS, Census, Interruption, Pile
from simulator.cards.piles import MAX_CARDS
from simulator.cards.steps import NOBODY, Effect
from simulator.facts import (
    CARD,
    KNOWN_MOVE,
    MAX_TALLIES,
    MOVE,
    VERB,
    Facts,
    add_change,
    add_fact,
    known_card,
    place_of_move,
)
from simulator.game import MAX_PLAYERS, Game
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.jit.primitives import WIDTH, Tally, mix, scratch
from simulator.jit.records import Array, Record, array
from simulator.view_facts import (
    FEW,
    MOST_COUNTED,
    change_quantity,
    every_number,
    number_as_tags,
    tell_counts,
)

_TALLIES = MAX_DESIGNS // WIDTH  # for the cards of one pile
# A seat's tallies, after those of `every_number`: single numbers, what each seat owns, the piles.
_SINGLES = 2 * MOST_COUNTED
_OWNED = _SINGLES + _TALLIES
_PILES = _OWNED + (MAX_PLAYERS + 1) * _TALLIES
_MOST_PILES = (MAX_TALLIES - _PILES) // _TALLIES
_OWNED_KEY, _UNSEEN_KEY = crc32(b"owned"), crc32(b"unseen")
_SIZE_KEY, _RESOLVING_KEY = crc32(b"size"), crc32(b"resolving")
_SINGLE = MAX_PLAYERS  # added to a pile's key, for its length or its top card
_MOST_COPIES = 6
_SHARED = -2  # a group of hidden piles with more than one owner


class _Counts(Record):
    tallies: Array[Tally] = array(_TALLIES)
    cards: int


class _Owned(Record):
    seats: Array[_Counts] = array(MAX_PLAYERS + 1)  # the last has the unseen cards of nobody
    group_owners: Array[int] = array(FACE_UP, dtype=np.int8)


def card_facts(game: Game, layout: Layout) -> Kernel:
    """(table, me, rules, facts), told as changes."""
    add_numbers = every_number(game, without=(Pile, Census, Effect, Interruption))
    numbers, holders, seen_pile = layout.numbers, layout.holders, layout.seen_pile
    owners = np.array([place.owner for place in layout.places])
    keys = np.array([_key(place) for place in layout.places])
    piles = min(len(numbers), _MOST_PILES)

    @kernel
    def facts_of_cards(table: Any, me: Record, rules: Any, facts: Facts) -> None:
        census, seat, owned = table.census, table.to_move, scratch(_Owned)
        facts.told[seat].designs = max(facts.told[seat].designs, census.designs)
        for index in range(piles):
            if numbers[index] != FACE_UP:
                _note_owner(owned, census, numbers[index], owners[index])
        for index in range(piles):
            number, owner = numbers[index], owners[index]
            plays = 0 <= owner < rules.players
            steps = max(owner, 0)
            if plays:
                steps = owner - seat + (rules.players if owner < seat else 0)
            key = keys[index] + steps
            if number != FACE_UP and census.groups[number] == number:
                whose = steps if plays and owned.group_owners[number] == owner else MAX_PLAYERS
                for card in range(census.designs):
                    _add(owned.seats[whose], card, census.unseen[number][card])
            if number == FACE_UP or holders[index] == seat:
                pile, counts = seen_pile(table, me, index), scratch(_Counts)
                for place in range(pile.length):
                    _add(counts, pile.cards[place], 1)
                    if number == FACE_UP and plays:
                        _add(owned.seats[steps], pile.cards[place], 1)
                if number == FACE_UP and not plays:
                    top = pile.cards[pile.length - 1] if pile.length else -1
                    _tell_card(facts, seat, index, key + _SINGLE, top)
                _tell_cards(facts, seat, _PILES + index * _TALLIES, counts, key, 0)
            else:
                _tell_number(facts, seat, index, key + _SINGLE, census.lengths[number], not plays)
        for steps in range(rules.players):
            first, key = _OWNED + steps * _TALLIES, _OWNED_KEY + steps
            _tell_cards(facts, seat, first, owned.seats[steps], key, 0 if steps else FEW)
            size = owned.seats[steps].cards
            _tell_number(facts, seat, piles + steps, _SIZE_KEY + steps, size, False)
        first = _OWNED + MAX_PLAYERS * _TALLIES
        _tell_cards(facts, seat, first, owned.seats[MAX_PLAYERS], _UNSEEN_KEY, 0)
        source = table.effect.source if table.interruption.decision else -1
        _tell_card(facts, seat, piles + MAX_PLAYERS, _RESOLVING_KEY, source)
        add_numbers(table, me, rules, facts)

    return facts_of_cards


def _key(place: Place) -> int:
    """From its name, which outlasts an edit that adds a pile."""
    name = str(place) if place.owner == NOBODY else str(place).replace(f"[{place.owner}]", "", 1)
    return crc32(name.encode())


@kernel
def _note_owner(owned: _Owned, census: Census, number: int, owner: int) -> None:
    """A group has the number of its first pile, so that pile comes first."""
    group = census.groups[number]
    is_alone = group == number or owned.group_owners[group] == owner
    owned.group_owners[group] = owner if is_alone else _SHARED


@kernel
def _add(counts: _Counts, card: int, copies: int) -> None:
    counts.tallies[card >> 6].of[card & WIDTH - 1] += copies
    counts.cards += copies


@kernel
def _tell_cards(
    facts: Facts, seat: int, first: int, counts: _Counts, key: int, most_exact: int
) -> None:
    for place in range(facts.told[seat].designs + WIDTH - 1 >> 6):
        tally = counts.tallies[place]
        tell_counts(facts, facts.told[seat], first + place, tally, key, place * WIDTH, most_exact)


@kernel
def _swap_single(facts: Facts, seat: int, place: int, number: int) -> int:
    """Remembers a number, and returns the one that it replaces."""
    tally = facts.told[seat].tallies[_SINGLES + (place >> 6)]
    old, tally.of[place & WIDTH - 1] = tally.of[place & WIDTH - 1], number
    return old


@cold
def _tell_number(
    facts: Facts, seat: int, place: int, key: int, number: int, is_exact: bool
) -> None:
    old = _swap_single(facts, seat, place, number)
    if old != number:
        change_quantity(facts, key, old, number, 1.0, MAX_CARDS if is_exact else 0)


@cold
def _tell_card(facts: Facts, seat: int, place: int, key: int, card: int) -> None:
    """A negative card is none."""
    old = _swap_single(facts, seat, place, card + 1) - 1
    if old != card and old >= 0:
        add_change(facts, mix(key + (known_card(facts, old) << 32)), 0.5, 0.0)
    if old != card and card >= 0:
        add_change(facts, mix(key + (known_card(facts, card) << 32)), 0.0, 0.5)


@kernel
def card_tags(table: Any, me: Record, rules: Record, move: int, tags: Facts) -> None:
    """Cards share the tags of their traits, so a new one starts from what its like are worth."""
    about = tags.renumbering.moves[place_of_move(tags.renumbering, move)]
    known, verb, card = about[KNOWN_MOVE] if about[MOVE] else move, about[VERB], about[CARD]
    if not verb:
        number_as_tags(table, me, rules, known, tags)
        return
    copies = tags.told[table.to_move].tallies[_OWNED + (card >> 6)].of[card & WIDTH - 1]
    add_fact(tags, 0, mix(known))
    if copies:
        add_fact(tags, 0, mix(known + (min(copies, _MOST_COPIES) << 32)), 0.5)
    traits = tags.renumbering.traits[card]
    for place in range(traits.length):
        add_fact(tags, verb, traits.keys[place], traits.amounts[place])
