"""Possible worlds: the hidden cards as they might be, from one seat's view."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record
from simulator.lost_cities.cards import HANDSHAKE, card_of, has_rank
from simulator.lost_cities.rules import draw_from_deck
from simulator.lost_cities.state import Rules, State, unseen, unseen_handshakes
from simulator.luck import Stream, random_word, shuffle


@kernel
def imagine(world: State, rules: Rules, rng: Stream) -> None:
    """The rival keeps the cards that it is known to hold; all other unseen cards are dealt anew."""
    table = world.table
    me, rival = world.seats[table.to_move], world.seats[1 - table.to_move]
    length = 0
    for suit in range(rules.suits):
        for _ in range(unseen_handshakes(table, me, suit)):
            world.deck[length] = card_of(suit, HANDSHAKE)
            length += 1
        for rank in range(rules.lowest_rank, rules.highest_rank + 1):
            if has_rank(unseen(table, me, suit), rank):
                world.deck[length] = card_of(suit, rank)
                length += 1
    shuffle(world.deck, length, rng)
    copy_record(rival.hand, table.sides[1 - table.to_move].known)
    unknown_in_hand, table.cards_left = length - table.cards_left, length
    for _ in range(unknown_in_hand):
        draw_from_deck(world, rival)
    world.luck = random_word(rng)
