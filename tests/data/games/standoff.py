"""Whoever ends the game loses it, and waiting is free."""

from simulator import OVER, Array, Game, Record, Settings, Table, add_move, array, parameter

WAIT, GIVE_IN = range(2)


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)


class Nothing(Record):
    pass


class State(Record):
    table: Table
    seats: Array[Nothing] = array(2)


def set_up(state, rules, luck):
    pass


def legal_moves(table, me, rules, moves):
    add_move(moves, WAIT)
    add_move(moves, GIVE_IN)


def apply(state, rules, move):
    table = state.table
    table.scores[1 - table.to_move] = move
    table.to_move = OVER if move == GIVE_IN else 1 - table.to_move


def imagine(world, rules, rng):
    pass


game = Game("standoff", Rules, State, set_up, legal_moves, apply, imagine)
