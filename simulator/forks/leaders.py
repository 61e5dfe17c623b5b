"""Who leads as each round ends, and whether that player goes on to win. Nothing is altered."""

from typing import Any

from simulator.game import OVER, Table
from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, Ledger, write_row
from simulator.play import (
    NOBODY,
    Batch,
    has_next,
    leader_of,
    make_move,
    margin_of,
    next_move,
    start_game,
    win_of,
)

MOST_ROUNDS = 400  # that are watched in one game
LEADER_COLUMNS = ("round", "rounds", "leader", "lead", "win_sixtieths", "stalled")


class Standings(Record):
    length: int
    rounds: Array[int] = array(MOST_ROUNDS)
    leaders: Array[int] = array(MOST_ROUNDS)
    leads: Array[int] = array(MOST_ROUNDS)


@kernel
def watch_leaders(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
    """A row for each round but the last, whose leader is simply the winner."""
    table = state.table
    while has_next(batch, ledger):
        start_game(batch, state, rules, ledger)
        standings = scratch(Standings)
        while table.to_move != OVER:
            ended = table.rounds
            make_move(batch.engine, state, rules, next_move(batch.seated, state, rules))
            if table.rounds != ended and table.to_move != OVER and standings.length < MOST_ROUNDS:
                note_leader(standings, table, batch.players, ended)
        write_standings(standings, table, batch.players, ledger)
        batch.game_id += 1
    return 0


@kernel
def note_leader(standings: Standings, table: Table, players: int, ended: int) -> None:
    place, leader = standings.length, leader_of(table, players)
    standings.rounds[place], standings.leaders[place] = ended, leader
    standings.leads[place] = 0 if leader == NOBODY else margin_of(table, players, leader)
    standings.length += 1


@kernel
def write_standings(standings: Standings, table: Table, players: int, ledger: Ledger) -> None:
    for place in range(standings.length):
        leader = standings.leaders[place]
        win = 0 if leader == NOBODY else win_of(table, players, leader)
        ahead = (standings.rounds[place], table.rounds, leader, standings.leads[place])
        write_row(ledger, OUTCOMES, ahead + (win, 1 if table.stalled else 0))  # noqa: RUF005
