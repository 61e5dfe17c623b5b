"""Set-up, and the draft."""

import numpy as np

from simulator.cards.piles import Pile, move_all, pop, push, remove
from simulator.jit.kernels import kernel, seldom
from simulator.jit.primitives import count_bits, nth_bit, scratch
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, random_below, shuffle, start_stream
from simulator.magic_city import state as s
from simulator.magic_city.cards import (
    AGENDA_LUCK,
    CHALLENGE_LUCK,
    DICE_LUCK,
    ELECTION_LUCK,
    MARKET_LUCK,
    shuffle_deck,
)
from simulator.magic_city.challenges import turn_up
from simulator.magic_city.letters import letter
from simulator.magic_city.moves import TO_PICK
from simulator.magic_city.state import Rules, State
from simulator.magic_city.view import ONE_PLACE_SPOTS


class Box(Record):
    """Market cards that are not in play."""

    length: int
    cards: Array[int] = array(s.MAX_LISTED_COPIES, dtype=np.int16)


@kernel
def set_up(state: State, rules: Rules, luck: int) -> None:
    """Up to the first pick. The market and the challenges are turned up after the draft."""
    table, rng, box = state.table, scratch(Stream), scratch(Box)
    state.luck = luck
    for place in range(rules.copy_count):
        box.cards[place] = rules.copies[place]
    box.length = rules.copy_count
    start_stream(rng, luck, MARKET_LUCK)
    fill_market_deck(state.market_deck, box, rules.market_deck_size, rng)
    start_stream(rng, luck, ELECTION_LUCK)
    state.election_draw = rules.first_draw + random_below(rng, rules.election_window + 1)
    for challenge in range(rules.challenge_count):
        state.challenge_deck[challenge] = challenge
    start_stream(rng, luck, CHALLENGE_LUCK)
    shuffle(state.challenge_deck, rules.challenge_count, rng)
    table.challenges_left = rules.challenge_count
    _lay_out_board(state, rules)
    for seat in range(rules.players):
        player = table.players[seat]
        player.workers = player.pool = rules.starting_workers
        player.pack_count = rules.draft_size
        for _ in range(rules.draft_size):
            push(state.seats[seat].pack, pop(state.market_deck))
        shuffle_deck(state, seat)
    start_stream(state.dice, luck, DICE_LUCK)
    start_stream(rng, luck, AGENDA_LUCK)
    deal_agendas(state, rules, rng)
    table.decision = TO_PICK


@kernel
def deal_agendas(state: State, rules: Rules, rng: Stream) -> None:
    """One to each seat that has none, from those that no seat has."""
    left = (1 << rules.lists.agendas) - 1
    for seat in range(rules.players):
        if state.seats[seat].agenda:
            left &= ~(1 << state.seats[seat].agenda - s.AGENDA_TEXTS)
    for seat in range(rules.players if left else 0):
        if not state.seats[seat].agenda:
            number = nth_bit(left, random_below(rng, count_bits(left)))
            state.seats[seat].agenda, left = s.AGENDA_TEXTS + number, left & ~(1 << number)


@kernel
def from_box(box: Box, rng: Stream) -> int:
    place = random_below(rng, box.length)
    card = box.cards[place]
    box.length -= 1
    box.cards[place] = box.cards[box.length]
    return card


@kernel
def fill_market_deck(deck: Pile, box: Box, length: int, rng: Stream) -> None:
    """From the top down, so that a larger deck starts with the same cards as a smaller one."""
    deck.length = length
    for depth in range(length):
        deck.cards[length - 1 - depth] = from_box(box, rng)


@kernel
def _lay_out_board(state: State, rules: Rules) -> None:
    table = state.table
    table.spots = rules.lists.spots
    table.full = 0 if rules.single_places else ONE_PLACE_SPOTS & table.spots
    for slot in range(len(table.market)):
        table.market[slot] = s.NO_CARD
    for slot in range(len(table.row)):
        table.row[slot] = s.NO_CHALLENGE
    for card_type in range(s.GENERICS):
        table.generics[card_type] = rules.generic_copies


@seldom
def pick(state: State, rules: Rules, card: int) -> None:
    """Picks are private, so seats can pick in turn as if all at once."""
    table = state.table
    player, me = table.players[table.to_move], state.seats[table.to_move]
    remove(me.pack, card)
    push(me.deck, card)
    me.owned_letters += letter(rules.designs[card].type)
    player.pack_count, player.deck_count = me.pack.length, me.deck.length
    state.usage[card][s.PICKED] += 1
    state.usage[card][s.SEEN_IN_DRAFT] += me.deck.length
    table.turn += 1
    if table.turn == rules.players:
        table.turn = 0
        _pass_packs(state, rules)
        if me.pack.length == 0:
            _open_market(state, rules)


@kernel
def _pass_packs(state: State, rules: Rules) -> None:
    last_seats = scratch(Pile)
    move_all(state.seats[rules.players - 1].pack, last_seats)
    for seat in range(rules.players - 1, 0, -1):
        move_all(state.seats[seat - 1].pack, state.seats[seat].pack)
    move_all(last_seats, state.seats[0].pack)


@kernel
def _open_market(state: State, rules: Rules) -> None:
    for slot in range(3 * rules.market_row_size):
        state.table.market[slot] = pop(state.market_deck)
        state.usage[state.table.market[slot]][s.OFFERED] += 1
    for slot in range(rules.open_challenges):
        turn_up(state, slot)
    state.table.phase = s.DRAW_PHASE
