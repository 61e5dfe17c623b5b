"""A game with a deck for each age, whose spent cards all go face down on one pile."""

import random

import pytest

import simulator.card_kit as kit
from simulator import OVER, Array, Record, Settings, Stream, add_move, array
from simulator.cards.piles import cards_in
from simulator.jit.records import new

SEATS, AGE = 3, 8  # An age has so many cards, and two stay in its deck.


class Rules(Settings):
    players: int = SEATS
    one_deck: bool = False


class Seat(Record):
    hand: kit.Pile


class State(kit.CardState):
    table: kit.CardTable
    seats: Array[Seat] = array(SEATS)
    decks: Array[kit.Pile] = array(2)
    face_down: kit.Pile


def deal(state, rules, age):
    deck = state.decks[0 if rules.one_deck else age]
    kit.move_all(state, deck, state.face_down)
    for card in range(AGE):
        kit.add_cards(state, deck, 30 * age + card)
    kit.shuffle_pile(state, deck)
    for seat in range(SEATS):
        kit.draw(state, deck, state.seats[seat].hand, 2)


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)


def apply(state, rules, move):
    table = state.table
    kit.move_all(state, state.seats[table.to_move].hand, state.face_down)
    table.to_move += 1
    if table.to_move == SEATS and table.rounds == 1:
        table.rounds, table.to_move = 2, 0
        deal(state, rules, 1)
    elif table.to_move == SEATS:
        table.to_move = OVER


GAME = kit.card_game(
    name="ages",
    settings=Rules,
    state=State,
    set_up=lambda state, rules, luck: deal(state, rules, 0),
    legal_moves=legal_moves,
    apply=apply,
)


@pytest.mark.parametrize("one_deck", [False, True])
def test_an_imagined_hand_holds_any_unseen_card_of_this_age_and_no_other(one_deck):
    settings = Rules(one_deck=one_deck)
    state, rules = new(State), GAME.packed(settings)
    state.table.rounds = 1
    GAME.set_up(state, rules, 1)
    for _ in range(SEATS + 1):  # The first seat has now mixed two of its cards with the old ones.
        GAME.apply(state, rules, 0)
    imagined, rng = set(), random.Random(1)
    for _ in range(40):
        world = new(State)
        world.table, world.seats[1] = state.table, state.seats[1]
        GAME.imagine(world, rules, new(Stream, position=rng.getrandbits(60)))
        assert list(GAME.audit(world, settings)) == []
        imagined |= set(cards_in(world.seats[2].hand))
    assert imagined == set(range(30, 30 + AGE)) - set(cards_in(state.seats[1].hand))
