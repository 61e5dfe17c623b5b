"""A dice game whose rules plant a known answer to each general question."""

from experiments.plugin.plugin import Plugin
from simulator import (
    OVER,
    Array,
    Detail,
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
    write_row,
)
from strategies.strategy import Strategy

ROUNDS = 6


class Rules(Settings):
    players: int = parameter(2, "players", 2, 3)
    edge: int = parameter(0, "what move 1 scores, beside the die", 0, 100)
    doubling: bool = parameter(False, "on a coin, the last move doubles every score")
    forgetting: bool = parameter(False, "scores start anew in the last round")
    outcast: bool = parameter(False, "the last seat cannot win")
    crown: bool = parameter(False, "the last move names the winner")


class Seat(Record):
    from_dice: int
    from_moves: int


class State(Record):
    table: Table
    seats: Array[Seat] = array(3)
    rng: Stream


def set_up(state, rules, luck):
    start_stream(state.rng, luck, 0)
    state.table.scores[rules.players - 1] = -1000 * rules.outcast


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)
    add_move(moves, 1)


def apply(state, rules, move):
    table, seat, die = state.table, state.table.to_move, random_below(state.rng, 10)
    state.seats[seat].from_dice += die
    state.seats[seat].from_moves += rules.edge * move
    table.scores[seat] += die + rules.edge * move
    table.to_move = (seat + 1) % rules.players
    if table.to_move == 0 and table.rounds == ROUNDS:
        factor = 1 + rules.doubling * random_below(state.rng, 2)
        for each in range(rules.players):
            table.scores[each] *= factor
        table.scores[move] += 500 * rules.crown
        table.to_move = OVER
    elif table.to_move == 0:
        table.rounds += 1
        for each in range(rules.players * (rules.forgetting and table.rounds == ROUNDS)):
            table.scores[each] = 0


def imagine(world, rules, rng):
    world.rng.position = random_word(rng)


def record(state, rules, ledger):
    for seat in range(rules.players):
        me = state.seats[seat]
        write_row(ledger, 0, (seat, me.from_dice, me.from_moves, ROUNDS))


def keen(table, me, rules, rng):
    return 1


def idle(table, me, rules, rng):
    return 0


plugin = Plugin(
    Game(
        name="planted",
        settings=Rules,
        state=State,
        set_up=set_up,
        legal_moves=legal_moves,
        apply=apply,
        imagine=imagine,
        record=record,
        details=[Detail("points", ("seat", "dice", "moves", "rolls"))],
    ),
    [Strategy("keen", "Takes the edge.", keen), Strategy("idle", "Leaves it.", idle)],
)
