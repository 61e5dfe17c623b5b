"""The play loop, written once for every game, and the pieces that the other loops share."""

from typing import Any

import numpy as np

from simulator.errors import IllegalMove
from simulator.game import MAX_PLAYERS, OVER, Table
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, Ledger, has_room, write_row
from simulator.luck import FIRST_PLAYER, Stream, luck_of, start_stream

WHOLE_WIN = 60  # divides evenly among up to six tied players
NOBODY = -1
MAX_SEATINGS = 720
MAX_FORK_SETTINGS = 8
PLAY_COLUMNS = ("turns", "rounds", "stalled", "lead_changes", *(f"score_{n}" for n in range(6)))


class Addresses(Record):
    """A game's compiled kernels."""

    set_up: int
    step: int
    record: int
    legal_moves: int
    imagine: int


class Player(Record):
    """The addresses of a compiled strategy and of its weights."""

    strategy: int
    weights: int


class Seated(Record):
    """Who plays in each seat, and each one's own luck."""

    players: Array[Player] = array(MAX_PLAYERS)
    rngs: Array[Stream] = array(MAX_PLAYERS)


class Batch(Record):
    """Games for a loop to play. The loop counts `game_id` up towards `stop`."""

    engine: Addresses
    seed: int
    game_id: int
    stop: int
    games_per_deal: int
    players: int
    lineup: Array[Player] = array(MAX_PLAYERS)
    substitute: Player  # moves for a player who does not heed a fork's ban
    settings: Array[int] = array(MAX_FORK_SETTINGS)  # as `Fork.settings` gives them
    rehearse: int  # in training, the address of a fork's `rehearse`, or 0
    seating_count: int
    seatings: Array[Array[int]] = array(MAX_SEATINGS, MAX_PLAYERS, dtype=np.int8)
    seated: Seated


@kernel
def has_next(batch: Batch, ledger: Ledger) -> bool:
    return batch.game_id < batch.stop and has_room(ledger)


@kernel
def start_game(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
    """Seat the players and deal. Returns the game's luck."""
    luck = luck_of(batch.seed, batch.game_id // batch.games_per_deal)
    seating = batch.seatings[batch.game_id % batch.seating_count]
    for seat in range(batch.players):
        player, chosen = batch.seated.players[seat], batch.lineup[seating[seat]]
        player.strategy, player.weights = chosen.strategy, chosen.weights
        start_stream(batch.seated.rngs[seat], luck, FIRST_PLAYER - seat)
    ledger.game_id = batch.game_id
    call(batch.engine.set_up, state, rules, luck)
    return luck


@kernel
def ask(player: Player, state: Any, rules: Record, rng: Stream) -> int:
    """A strategy's move. It is handed the table and its own seat, and nothing else of the state."""
    me = state.seats[state.table.to_move]
    return call(player.strategy, state.table, me, rules, rng, player.weights)


@kernel
def next_move(seated: Seated, state: Any, rules: Record) -> int:
    seat = state.table.to_move
    return ask(seated.players[seat], state, rules, seated.rngs[seat])


@kernel
def make_move(engine: Addresses, state: Any, rules: Record, move: int) -> None:
    if not call(engine.step, state, rules, move):
        raise IllegalMove


@kernel
def best_rival_score(table: Table, players: int, seat: int) -> int:
    best = table.scores[(seat + 1) % players]
    for rival in range(players):
        if rival != seat:
            best = max(best, table.scores[rival])
    return best


@kernel
def payoff_of(table: Table, seat: int) -> int:
    """The points that a seat wants more of: its team's, and negated where the lowest wins."""
    standing = table.judged_standing
    return standing.payoffs[seat] if standing.direction else table.scores[seat]


@kernel
def margin_of(table: Table, players: int, seat: int) -> int:
    """A seat's lead over its best rival. Where nobody has a rival, it is the payoff."""
    if table.judged_standing.direction:
        return table.judged_standing.margins[seat]
    return table.scores[seat] - best_rival_score(table, players, seat)


@kernel
def win_of(table: Table, players: int, seat: int) -> int:
    """A seat's share of the win, out of WHOLE_WIN. Each player of a team has the team's share."""
    if table.judged_standing.direction:
        return table.judged_standing.wins[seat]
    if margin_of(table, players, seat) < 0:
        return 0
    tied = 0
    for other in range(players):
        tied += table.scores[other] == table.scores[seat]
    return WHOLE_WIN // tied


@kernel
def leader_of(table: Table, players: int) -> int:
    """The seat that is ahead alone, or the first of the team that is, or NOBODY."""
    if table.judged_standing.direction:
        for seat in range(players):
            if table.judged_standing.margins[seat] > 0:
                return seat
        return NOBODY
    leader, best = 0, table.scores[0]
    for seat in range(1, players):
        if table.scores[seat] >= best:
            leader = seat if table.scores[seat] > best else NOBODY
            best = table.scores[seat]
    return leader


@kernel
def play_to_end(batch: Batch, state: Any, rules: Record) -> int:
    """Returns how often the lead, taken as each round ends, passed to another seat."""
    table = state.table
    rounds, leader, lead_changes = table.rounds, NOBODY, 0
    while table.to_move != OVER:
        make_move(batch.engine, state, rules, next_move(batch.seated, state, rules))
        if table.rounds != rounds or table.to_move == OVER:
            rounds, ahead = table.rounds, leader_of(table, batch.players)
            if ahead != NOBODY:
                lead_changes += leader != NOBODY and ahead != leader
                leader = ahead
    return lead_changes


@kernel
def play_games(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
    """Play and record games until the batch is done or the ledger is full."""
    table, scores = state.table, state.table.scores
    while has_next(batch, ledger):
        start_game(batch, state, rules, ledger)
        lead_changes = play_to_end(batch, state, rules)
        facts = (table.turns, table.rounds, 1 if table.stalled else 0, lead_changes)
        by_seat = (scores[0], scores[1], scores[2], scores[3], scores[4], scores[5])
        write_row(ledger, OUTCOMES, facts + by_seat)
        call(batch.engine.record, state, rules, ledger)
        batch.game_id += 1
    return 0
