"""Pig: roll as often as you dare. A 1 loses the turn's points, and the first to 100 wins."""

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
    random_word,
    start_stream,
)

ROLL, HOLD = range(2)


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)
    goal: int = parameter(100, "the score that wins", 10, 200)


class Pot(Table):
    at_stake: int


class Nothing(Record):
    pass


class State(Record):
    table: Pot
    seats: Array[Nothing] = array(2)
    die: Stream


def set_up(state, rules, luck):
    start_stream(state.die, luck, 0)


def legal_moves(table, me, rules, moves):
    add_move(moves, ROLL)
    if table.at_stake > 0:
        add_move(moves, HOLD)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    if move == ROLL:
        face = 1 + random_below(state.die, 6)
        table.at_stake = 0 if face == 1 else table.at_stake + face
        if face > 1 and table.scores[seat] + table.at_stake < rules.goal:
            return
    table.scores[seat] += table.at_stake
    table.at_stake = 0
    table.rounds += seat
    table.to_move = OVER if table.scores[seat] >= rules.goal else 1 - seat


def imagine(world, rules, rng):
    world.die.position = random_word(rng)


def hold_at_20(table, me, rules, rng):
    """Rolls until 20 points are at stake."""
    return HOLD if table.at_stake >= 20 else ROLL


game = Game("pig", Rules, State, set_up, legal_moves, apply, imagine)
