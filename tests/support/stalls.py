"""A tiny game whose moves are slots: each turn, take the good on one of three stalls, or rest.

A good is on offer only if a die shows at least its cost. The greedy player takes the most points.
"""

from simulator import (
    OVER,
    Array,
    Game,
    Record,
    Row,
    Rows,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    parameter,
    random_below,
    random_word,
    sheet,
    start_stream,
)

REST = 3


class Good(Row):
    cost: int
    points: int


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)
    goods: Rows[Good] = sheet("stalls.csv", most=8)


class Market(Table):
    die: int
    stalls: Array[int] = array(REST)


class Nothing(Record):
    pass


class State(Record):
    table: Market
    seats: Array[Nothing] = array(2)
    luck: Stream


def restock(state, rules):
    state.table.die = 1 + random_below(state.luck, 6)
    for stall in range(REST):
        state.table.stalls[stall] = random_below(state.luck, len(rules.goods))


def set_up(state, rules, luck):
    start_stream(state.luck, luck, 0)
    restock(state, rules)


def legal_moves(table, me, rules, moves):
    add_move(moves, REST)
    for stall in range(REST):
        if rules.goods[table.stalls[stall]].cost <= table.die:
            add_move(moves, stall)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    if move != REST:
        table.scores[seat] += rules.goods[table.stalls[move]].points
    table.to_move = OVER if seat == 1 and table.rounds == 10 else 1 - seat
    table.rounds += table.to_move == 0
    restock(state, rules)


def imagine(world, rules, rng):
    start_stream(world.luck, random_word(rng), 0)


def greedy(table, me, rules, rng):
    best, most = REST, 0
    for stall in range(REST):
        good = rules.goods[table.stalls[stall]]
        if good.cost <= table.die and good.points > most:
            best, most = stall, good.points
    return best


def describe_move(state, settings, move):
    if move == REST:
        return f"rests with {state.table.scores[state.table.to_move]} points"
    return f"takes {settings.goods[state.table.stalls[move]].name} from stall {move + 1}"


game = Game(
    "stalls",
    Rules,
    State,
    set_up,
    legal_moves,
    apply,
    imagine,
    describe_move=describe_move,
    heuristic=greedy,
)
