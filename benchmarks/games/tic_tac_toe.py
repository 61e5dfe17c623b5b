"""Tic-tac-toe. A move is a square from 0 to 8, and a win scores 1."""

from functools import cache

import numpy as np

from simulator import (
    OVER,
    Array,
    Game,
    Record,
    Settings,
    Table,
    add_move,
    array,
    parameter,
    random_below,
)

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)


class Board(Table):
    squares: Array[int] = array(9)  # 0 if empty, or else 1 more than the seat


class Nothing(Record):
    pass


class State(Record):
    table: Board
    seats: Array[Nothing] = array(2)


def set_up(state, rules, luck):
    pass


def legal_moves(table, me, rules, moves):
    for square in range(9):
        if table.squares[square] == 0:
            add_move(moves, square)


def has_line(squares, mark):
    found = False
    for a, b, c in LINES:
        found |= squares[a] == mark and squares[b] == mark and squares[c] == mark
    return found


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    table.squares[move] = seat + 1
    table.scores[seat] = 1 if has_line(table.squares, seat + 1) else 0
    table.to_move = OVER if table.scores[seat] or table.turns == 9 else 1 - seat


def imagine(world, rules, rng):
    pass


BEST = np.zeros(3**9, np.int64)  # by position, a bit for each move that keeps its value


@cache
def solve(squares, mark):
    if has_line(squares, 3 - mark):
        return -1
    values = {
        square: -solve((*squares[:square], mark, *squares[square + 1 :]), 3 - mark)
        for square in range(9)
        if squares[square] == 0
    }
    best = max(values.values(), default=0)
    position = sum(each * 3**square for square, each in enumerate(squares))
    BEST[position] = sum(1 << square for square in values if values[square] == best)
    return best


solve((0,) * 9, 1)


def perfect(table, me, rules, rng):
    """Any of the best moves."""
    position = 0
    for square in range(9):
        position += table.squares[square] * 3**square
    while True:
        square = random_below(rng, 9)
        if BEST[position] >> square & 1:
            return square


game = Game("tic-tac-toe", Rules, State, set_up, legal_moves, apply, imagine)
