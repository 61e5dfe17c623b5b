"""Watching which cards each seat takes, of those that it is offered. Nothing is altered."""

from typing import Any

from simulator.forks.kinds import MOST_KINDS, NO_KIND, Kinds, Offer, kind_of, note_offer
from simulator.game import MAX_PLAYERS, OVER
from simulator.hooks import Moves
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, scratch
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, Ledger, write_row
from simulator.play import Batch, has_next, make_move, next_move, start_game, win_of

# A varied rule becomes a column too, so these have names that no rule is likely to have.
DEMAND_COLUMNS = (
    "seat_offered", "kind_offered", "times_offered", "times_taken", "percent_played",
    "sixtieths_won", "times_passed",
)  # fmt: skip


class Takings(Record):
    """Of one seat, by kind. Only a choice counts as an offer."""

    offered: Array[int] = array(MOST_KINDS)
    taken: Array[int] = array(MOST_KINDS)
    passed: Array[int] = array(MOST_KINDS)  # before it first took one
    first_turn: Array[int] = array(MOST_KINDS)


class AllTakings(Record):
    seats: Array[Takings] = array(MAX_PLAYERS)


@kernel
def watch_demand(batch: Batch, state: Any, rules: Record, ledger: Ledger, kinds: Kinds) -> int:
    """For each seat, a row of no kind, and one for each kind that it was offered. `percent_played`
    is how much of the game had gone when it first took one."""
    table = state.table
    while has_next(batch, ledger):
        start_game(batch, state, rules, ledger)
        takings = scratch(AllTakings)
        while table.to_move != OVER:
            move = next_move(batch.seated, state, rules)
            _note_choice(batch, state, rules, kinds, move, takings.seats[table.to_move])
            make_move(batch.engine, state, rules, move)
        for seat in range(batch.players):
            own, win = takings.seats[seat], win_of(table, batch.players, seat)
            write_row(ledger, OUTCOMES, (seat, NO_KIND, 0, 0, 0, win, 0))
            for kind in range(kinds.count):
                if own.offered[kind]:
                    when = 100 * own.first_turn[kind] // table.turns
                    row = (
                        seat,
                        kind,
                        own.offered[kind],
                        own.taken[kind],
                        when,
                        win,
                        own.passed[kind],
                    )
                    write_row(ledger, OUTCOMES, row)
        batch.game_id += 1
    return 0


@kernel
def _note_choice(
    batch: Batch, state: Any, rules: Record, kinds: Kinds, move: int, own: Takings
) -> None:
    table, moves, offer = state.table, scratch(Moves), scratch(Offer)
    me = state.seats[table.to_move]
    call(batch.engine.legal_moves, table, me, rules, moves)
    has_others, taken = note_offer(table, me, kinds, moves, offer), kind_of(table, me, kinds, move)
    for place in range(offer.length if has_others or offer.length > 1 else 0):
        kind = offer.kinds[place]
        own.offered[kind] += 1
        if kind == taken:
            own.first_turn[kind] = own.first_turn[kind] if own.taken[kind] else table.turns
            own.taken[kind] += 1
        own.passed[kind] += own.taken[kind] == 0
