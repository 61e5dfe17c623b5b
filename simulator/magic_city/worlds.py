"""Possible worlds: the hidden cards as they might be, from one seat's view."""

import numpy as np

from simulator.cards.piles import Pile, push, remove_at
from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, random_below, random_word, shuffle, start_stream
from simulator.magic_city import state as s
from simulator.magic_city.cards import DICE_LUCK, shuffle_deck
from simulator.magic_city.letters import letter
from simulator.magic_city.set_up import Box, deal_agendas, fill_market_deck, from_box
from simulator.magic_city.state import Rules, Seat, State, Table


class Unseen(Record):
    copies: Array[int] = array(s.GENERICS + s.MAX_DESIGNS, dtype=np.int16)


@kernel
def imagine(world: State, rules: Rules, rng: Stream) -> None:
    """Rivals keep the cards that they were seen to take; all other unseen cards are dealt anew."""
    table, box = world.table, scratch(Box)
    _fill_box(box, table, world.seats[table.to_move], rules)
    world.luck = random_word(rng)
    for seat in range(rules.players):
        if seat != table.to_move:
            _deal_rival(world, rules, seat, box, rng)
        shuffle_deck(world, seat)
    drawn = table.draws + table.delayed.length - table.election_drawn
    unopened = 3 * rules.market_row_size if table.phase == s.DRAFT_PHASE else 0
    fill_market_deck(world.market_deck, box, rules.last_draw - 1 - drawn + unopened, rng)
    earliest = max(rules.first_draw, drawn + 1)
    world.election_draw = earliest + random_below(rng, rules.last_draw - earliest + 1)
    if table.election_drawn:
        world.election_draw = table.draws
    _shuffle_challenges(world, rules, rng)
    start_stream(world.dice, world.luck, DICE_LUCK)
    deal_agendas(world, rules, rng)


@kernel
def _fill_box(box: Box, table: Table, me: Seat, rules: Rules) -> None:
    unseen = scratch(Unseen)
    for card in range(rules.design_count):
        unseen.copies[card] = rules.designs[card].copies
        for seat in range(rules.players):
            unseen.copies[card] -= table.players[seat].known[card] * (seat != table.to_move)
    for pile in (me.hand, me.deck, me.pack, table.market_discards, table.delayed, table.trash):
        _cross_off(unseen, pile)
    for seat in range(rules.players):
        player = table.players[seat]
        for pile in (player.reserve, player.played, player.ongoing, player.discards):
            _cross_off(unseen, pile)
    for slot in range(len(table.market)):
        if table.market[slot] != s.NO_CARD:
            unseen.copies[table.market[slot]] -= 1
    for card in range(s.GENERICS, rules.design_count):
        for _ in range(unseen.copies[card]):
            box.cards[box.length] = card
            box.length += 1


@kernel
def _cross_off(unseen: Unseen, pile: Pile) -> None:
    for place in range(pile.length):
        unseen.copies[pile.cards[place]] -= 1


@kernel
def _deal_rival(world: State, rules: Rules, seat: int, box: Box, rng: Stream) -> None:
    player, rival = world.table.players[seat], world.seats[seat]
    for card in range(rules.design_count):
        for _ in range(player.known[card]):
            push(rival.deck, card)
    while rival.deck.length < player.deck_count + player.hand_count:
        push(rival.deck, from_box(box, rng))
    for pile in (rival.deck, player.reserve, player.played, player.ongoing, player.discards):
        for place in range(pile.length):
            rival.owned_letters += letter(rules.designs[pile.cards[place]].type)
    for _ in range(player.hand_count):
        push(rival.hand, remove_at(rival.deck, random_below(rng, rival.deck.length)))
    if player.on_top:
        shuffle(rival.deck.cards, rival.deck.length, rng)
    for _ in range(player.pack_count):
        push(rival.pack, from_box(box, rng))


@kernel
def _shuffle_challenges(world: State, rules: Rules, rng: Stream) -> None:
    table, length = world.table, 0
    for challenge in range(rules.challenge_count):
        gone = table.offers.completed_by[challenge] != 0
        for slot in range(rules.open_challenges):
            gone |= table.row[slot] == challenge
        if not gone:
            world.challenge_deck[length] = challenge
            length += 1
    shuffle(world.challenge_deck, length, rng)
