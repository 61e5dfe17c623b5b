"""A game with a reward that is better declined, and a move that nobody wants.

Each round a player works for 0 to 5 points, or sulks for none. It is then offered a bribe of 1
point, and pays `fine` at the end for each that it took.
"""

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
    start_stream,
)

WORK, SULK, TAKE, REFUSE = range(4)


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)
    fine: int = parameter(3, "for each bribe", 0, 9)


class Office(Table):
    has_worked: bool
    bribes: Array[int] = array(2)


class Seat(Record):
    unused: int


class State(Record):
    table: Office
    seats: Array[Seat] = array(2)
    dice: Stream


def set_up(state, rules, luck):
    start_stream(state.dice, luck, 0)


def imagine(world, rules, rng):
    start_stream(world.dice, random_below(rng, 1 << 30), 0)


def legal_moves(table, me, rules, moves):
    add_move(moves, TAKE if table.has_worked else WORK)
    add_move(moves, REFUSE if table.has_worked else SULK)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    table.has_worked = move in (WORK, SULK)
    if move == WORK:
        table.scores[seat] += random_below(state.dice, 6)
    if move == TAKE:
        table.scores[seat] += 1
        table.bribes[seat] += 1
    if table.has_worked:
        return
    table.to_move = 1 - seat
    if seat == 1 and table.rounds == 8:
        for each in range(2):
            table.scores[each] -= rules.fine * table.bribes[each]
        table.to_move = OVER
    elif seat == 1:
        table.rounds += 1


def sensible(table, me, rules, rng):
    if not table.has_worked:
        return WORK
    return TAKE if rules.fine < 1 else REFUSE


def describe_move(state, settings, move):
    return ("works", "sulks", "takes the bribe", "declines")[move]


game = Game(
    name="bribes",
    settings=Rules,
    state=State,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    imagine=imagine,
    describe_move=describe_move,
    heuristic=sensible,
)
