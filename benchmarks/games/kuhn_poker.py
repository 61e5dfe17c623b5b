"""Kuhn poker: three cards, an ante of one chip, and at most one bet of one more."""

from simulator import (
    OVER,
    Array,
    Game,
    Record,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    parameter,
    random_below,
    scratch,
    start_stream,
)

PASS, BET = range(2)  # facing a bet, they fold and call


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)


class Pot(Table):
    bets: Array[int] = array(2)


class Hand(Record):
    card: int  # 1 to 3


class State(Record):
    table: Pot
    seats: Array[Hand] = array(2)


def other_card(card, rng):
    return (card + random_below(rng, 2)) % 3 + 1


def set_up(state, rules, luck):
    rng = scratch(Stream)
    start_stream(rng, luck, 0)
    state.seats[0].card = 1 + random_below(rng, 3)
    state.seats[1].card = other_card(state.seats[0].card, rng)


def legal_moves(table, me, rules, moves):
    add_move(moves, PASS)
    add_move(moves, BET)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    table.bets[seat] = move
    table.to_move = 1 - seat
    if table.turns == 1 or table.bets[seat] > table.bets[1 - seat]:
        return
    folds = table.bets[seat] < table.bets[1 - seat]
    winner = 1 - seat if folds or state.seats[seat].card < state.seats[1 - seat].card else seat
    table.scores[winner] = 1 + table.bets[1 - winner]
    table.scores[1 - winner] = -table.scores[winner]
    table.to_move = OVER


def imagine(world, rules, rng):
    seat = world.table.to_move
    world.seats[1 - seat].card = other_card(world.seats[seat].card, rng)


game = Game("kuhn-poker", Rules, State, set_up, legal_moves, apply, imagine, payoffs=True)
