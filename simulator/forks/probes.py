"""Loops that watch a game or look ahead in it, and alter nothing.

Every chance comes from rollouts by `default` in worlds that the chooser cannot tell from the true
one. Screening, picking the two moves that differ most, and measuring them each get new worlds.
"""

from typing import Any

from simulator.forks.fork import Moment
from simulator.forks.kinds import NO_KIND, Kinds, kind_of
from simulator.game import MAX_PLAYERS, NO_MOVE, OVER, Table
from simulator.hooks import Moves
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, copy_record, scratch, scratch_like
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, Ledger, write_row
from simulator.luck import OBSERVER, Stream, random_below, random_word, shuffle, start_stream
from simulator.play import (
    NOBODY,
    WHOLE_WIN,
    Addresses,
    Batch,
    Seated,
    ask,
    has_next,
    leader_of,
    make_move,
    margin_of,
    next_move,
    play_to_end,
    start_game,
    win_of,
)

# Who leads as each round ends, and whether that player goes on to win. Nothing is altered.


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


# Kingmaking: late choices of a player who cannot win, and what they do to a rival's chance.


LATE = 5  # the last fifth of a game's moves
PROBES = 4  # late moves looked at in a game, on average
HOPELESS = 0.05
MOST_MOVES = 8
SCREENING_WORLDS, PICKING_WORLDS, MEASURING_WORLDS = 60, 24, 200
WORTH_MEASURING = 80  # thousandths; a swing of a quarter is seldom picked at less
KINGMAKING_COLUMNS = (
    "seat", "turn", "late_turns", "moves", "hopeless", "rival", "picked", "swing", "stalled",
    "kind_helping", "kind_harming",
)  # fmt: skip


class Trial(Record):
    """Some moves, and each seat's wins after each of them."""

    length: int
    moves: Array[int] = array(MOST_MOVES)
    wins: Array[Array[int]] = array(MOST_MOVES, MAX_PLAYERS)


class Probing(Record):
    rng: Stream
    stalled: int  # rollouts
    rival: int
    picked: int  # this and the next: the swing in the rival's chance, in thousandths
    swing: int
    helping: int  # this and the next: the two moves
    harming: int


@kernel
def probe_kingmakers(batch: Batch, state: Any, rules: Record, ledger: Ledger, kinds: Kinds) -> int:
    """Each game is played twice: to learn its length, and then to stop at its late choices."""
    while has_next(batch, ledger):
        start_game(batch, state, rules, ledger)
        play_to_end(batch, state, rules)
        turns, moment = state.table.turns, scratch(Moment)
        late_turns = (turns + LATE - 1) // LATE
        start_stream(moment.rng, start_game(batch, state, rules, ledger), OBSERVER)
        while state.table.to_move != OVER:
            moment.planned = next_move(batch.seated, state, rules)
            is_late = state.table.turns >= turns - late_turns
            if is_late and random_below(moment.rng, late_turns) < PROBES:
                probe(batch, state, rules, moment, late_turns, ledger, kinds)
            make_move(batch.engine, state, rules, moment.planned)
        batch.game_id += 1
    return 0


@kernel
def probe(
    batch: Batch,
    state: Any,
    rules: Record,
    moment: Moment,
    late_turns: int,
    ledger: Ledger,
    kinds: Kinds,
) -> None:
    table, moves, probing = state.table, scratch(Moves), scratch(Probing)
    if call(batch.engine.legal_moves, table, state.seats[table.to_move], rules, moves) < 2:
        return
    probing.rng.position, probing.rival = random_word(moment.rng), NOBODY
    hopeless = is_hopeless(batch, state, rules, moment.planned, probing)
    if hopeless:
        trial = scratch(Trial)
        enter_moves(trial, moment.planned, moves, probing.rng)
        find_swing(batch, state, rules, trial, probing)
    choice = (table.to_move, table.turns, late_turns, moves.length, 1 if hopeless else 0)
    found = (probing.rival, probing.picked, probing.swing, probing.stalled)
    me, named = state.seats[table.to_move], (NO_KIND, NO_KIND)
    if probing.rival != NOBODY:
        named = (
            kind_of(table, me, kinds, probing.helping),
            kind_of(table, me, kinds, probing.harming),
        )
    write_row(ledger, OUTCOMES, choice + found + named)


@kernel
def is_hopeless(batch: Batch, state: Any, rules: Record, planned: int, probing: Probing) -> bool:
    trial = scratch(Trial)
    trial.length, trial.moves[0] = 1, planned
    for _ in range(SCREENING_WORLDS):
        try_moves(batch, state, rules, trial, probing)
        if trial.wins[0][state.table.to_move] >= HOPELESS * SCREENING_WORLDS * WHOLE_WIN:
            return False
    return True


@kernel
def enter_moves(trial: Trial, planned: int, moves: Moves, rng: Stream) -> None:
    """The player's own move, and others at random."""
    shuffle(moves.items, moves.length, rng)
    trial.length, trial.moves[0] = 1, planned
    for place in range(moves.length):
        if moves.items[place] != planned and trial.length < MOST_MOVES:
            trial.moves[trial.length] = moves.items[place]
            trial.length += 1


@kernel
def find_swing(batch: Batch, state: Any, rules: Record, trial: Trial, probing: Probing) -> None:
    for _ in range(PICKING_WORLDS):
        try_moves(batch, state, rules, trial, probing)
    pair = scratch(Trial)
    pick_pair(trial, batch.players, state.table.to_move, pair, probing)
    probing.helping, probing.harming = pair.moves[0], pair.moves[1]
    if probing.picked >= WORTH_MEASURING:
        for _ in range(MEASURING_WORLDS):
            try_moves(batch, state, rules, pair, probing)
        probing.swing = swing_of(pair, 0, 1, probing.rival, MEASURING_WORLDS)


@kernel
def pick_pair(trial: Trial, players: int, seat: int, pair: Trial, probing: Probing) -> None:
    """The rival whose chance the moves set furthest apart, with its best move and its worst."""
    pair.length = 2
    for rival in range(players):
        for best in range(trial.length):
            for worst in range(trial.length):
                swing = swing_of(trial, best, worst, rival, PICKING_WORLDS)
                if rival != seat and swing > probing.picked:
                    probing.rival, probing.picked = rival, swing
                    pair.moves[0], pair.moves[1] = trial.moves[best], trial.moves[worst]


@kernel
def swing_of(trial: Trial, best: int, worst: int, rival: int, worlds: int) -> int:
    return 1000 * (trial.wins[best][rival] - trial.wins[worst][rival]) // (worlds * WHOLE_WIN)


@kernel
def try_moves(batch: Batch, state: Any, rules: Record, trial: Trial, probing: Probing) -> None:
    """Play each move out in one new world, on the same luck."""
    world, branch, rng = scratch_like(state), scratch_like(state), scratch(Stream)
    me = state.seats[state.table.to_move]
    call(batch.engine.imagine, state.table, me, rules, probing.rng, world)
    luck = random_word(probing.rng)
    for place in range(trial.length):
        copy_record(branch, world)
        rng.position = luck
        make_move(batch.engine, branch, rules, trial.moves[place])
        while branch.table.to_move != OVER:
            make_move(batch.engine, branch, rules, ask(batch.substitute, branch, rules, rng))
        probing.stalled += branch.table.stalled
        for seat in range(batch.players):
            trial.wins[place][seat] += win_of(branch.table, batch.players, seat)


# How often each seat wins from a position, in worlds that fit what the seat to move can see.


class Playouts(Record):
    engine: Addresses
    seated: Seated
    players: int
    count: int
    move: int  # that each begins with, or NO_MOVE to leave it to the player
    rng: Stream
    wins: Array[int] = array(MAX_PLAYERS)  # a WHOLE_WIN for each


@kernel
def play_out(playouts: Playouts, table: Record, me: Record, rules: Record, world: Any) -> int:
    """Adds to `wins`. `world` is room to play in."""
    for _ in range(playouts.count):
        call(playouts.engine.imagine, table, me, rules, playouts.rng, world)
        for seat in range(playouts.players):
            playouts.seated.rngs[seat].position = random_word(playouts.rng)
        if playouts.move != NO_MOVE:
            make_move(playouts.engine, world, rules, playouts.move)
        while world.table.to_move != OVER:
            make_move(playouts.engine, world, rules, next_move(playouts.seated, world, rules))
        for seat in range(playouts.players):
            playouts.wins[seat] += win_of(world.table, playouts.players, seat)
    return 0
