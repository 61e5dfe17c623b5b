"""Barring kinds of move. A deal is played freely, and again with one seat barred from each kind.

A move's number may stand for a place, such as a market's slot. Its kind then goes by one byte of
the player's view as well: the card that lies there.
"""

from typing import Any

import numpy as np

from simulator.bans import bar_kind
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.game import MAX_TURNS, NO_MOVE, OVER, Table
from simulator.hooks import Moves
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, copy_record, scratch, scratch_like, word_at
from simulator.jit.records import Array, Record, array
from simulator.ledger import OUTCOMES, Ledger, write_row
from simulator.luck import OBSERVER, Stream, random_below, start_stream
from simulator.play import (
    Batch,
    Seated,
    has_next,
    make_move,
    margin_of,
    next_move,
    payoff_of,
    start_game,
    win_of,
)

MOST_KINDS = 160
MOST_KEYS = 32_768
VIEW_BYTES = 8192  # of the table, and then as many of the seat
NO_KIND = NO_PEERS = -1
BY_BYTE = -2  # less the place of the byte that tells a move's kind
AS_HARD = 1.15  # a move is as hard to get as another if it is offered at most so much more often
# A varied rule becomes a column too, so these have names that no rule is likely to have.
COUNTS = ("offered", "taken", "choices", "contests", "preferred", "moves", "unknown")
KIND_COLUMNS = (
    *("kind_barred", "seat_barred", *(f"{name}_free" for name in COUNTS)),
    *("sixtieths_free", "margin_free", "score_free"),
    *("sixtieths_barred", "margin_barred", "score_barred", "overruled_barred", "lapsed_barred"),
)
USE_COLUMNS = ("kind_made", "times_made", "sixtieths_made", "payoff_made")


class Kinds(Record):
    count: int
    arms: int  # kinds to bar on each deal
    wanted: int  # so many of the first are barred on every deal
    spares_others: bool  # the rest are only counted
    lapse: int  # the turn at which a ban is lifted, since the game may not end under it
    drop: int  # this and the next are addresses: of `drop_kind`, and of this record
    itself: int
    tags: Array[int] = array(MOST_KINDS)
    peers: Array[int] = array(MOST_KINDS)  # the number of each kind's group, or NO_PEERS
    ease: Array[int] = array(MOST_KINDS)  # how often random play is offered it
    length: int  # of the next two
    keys: Array[int] = array(MOST_KEYS)  # from `key_of`, in order
    found: Array[int] = array(MOST_KEYS, dtype=np.int32)


class Use(Record):
    """What one seat did in the free game, by kind."""

    moves: int
    unknown: int  # of those, the ones that are of no kind
    offered: Array[int] = array(MOST_KINDS)
    taken: Array[int] = array(MOST_KINDS)
    choices: Array[int] = array(MOST_KINDS)  # offers beside a move of another kind
    contests: Array[int] = array(MOST_KINDS)  # choices between it and a peer as hard to get
    preferred: Array[int] = array(MOST_KINDS)  # the contests that it won


class Offer(Record):
    length: int
    kinds: Array[int] = array(MOST_KINDS)
    has: Array[int] = array(MOST_KINDS, dtype=np.int8)


class BarredKind(Moment):
    """Addresses, which last only as long as the program that made them."""

    kinds: int = 0
    bar: int = 0  # of `bar_by_lot`
    loop: int = 0  # of `bar_each`


@kernel
def key_of(move: int, byte: int = -1) -> int:
    return move * 512 + byte + 1


def move_of(key: int) -> int:
    return key // 512


@kernel
def _look_up(kinds: Kinds, key: int) -> int:
    low, high = 0, kinds.length
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if kinds.keys[middle] < key else (low, middle)
    return kinds.found[low] if low < kinds.length and kinds.keys[low] == key else NO_KIND


@kernel
def kind_of(table: Table, me: Record, kinds: Kinds, move: int) -> int:
    found = _look_up(kinds, key_of(move, -1))
    if found > BY_BYTE:
        return found
    place = BY_BYTE - found
    word = (
        word_at(table, place >> 3) if place < VIEW_BYTES else word_at(me, place - VIEW_BYTES >> 3)
    )
    return _look_up(kinds, key_of(move, word >> 8 * (place & 7) & 255))


@kernel
def drop_kind(table: Table, me: Record, moves: Moves, kinds: Kinds, kind: int) -> int:
    """Where that would leave no move, the ban gives way."""
    kept = 0
    for place in range(moves.length if table.turns < kinds.lapse else 0):
        if kind_of(table, me, kinds, moves.items[place]) != kind:
            moves.items[kept] = moves.items[place]
            kept += 1
    moves.length = kept or moves.length
    return 0


@kernel
def _bar(table: Table, seat: int, kinds: Kinds, kind: int) -> None:
    bar_kind(table, seat, kinds.tags[kind], kinds.drop, kinds.itself, kind)


@kernel
def bar_by_lot(table: Table, seat: int, rng: Stream, kinds: Kinds) -> int:
    if kinds.count:
        _bar(table, seat, kinds, random_below(rng, kinds.count))
    return 0


@kernel
def _rehearse(state: Any, rules: Record, moment: BarredKind, arm: int) -> int:
    call(moment.bar, state.table, moment.seat, moment.rng, moment.kinds)
    return NO_MOVE


REHEARSAL = Fork(("subject",), (), at_first_move, _rehearse, moment=BarredKind, rehearsal=_rehearse)


@kernel
def probe_kinds(batch: Batch, state: Any, rules: Record, ledger: Ledger) -> int:
    """The batch has the settings of a `BarredKind`. Only a call makes a record of an address."""
    return call(batch.settings[2], batch, state, rules, ledger, batch.settings[0])


@kernel
def bar_each(batch: Batch, state: Any, rules: Record, ledger: Ledger, kinds: Kinds) -> int:
    """A row for each kind that is barred on a deal."""
    while has_next(batch, ledger):
        rng, use, free = scratch(Stream), scratch(Use), scratch_like(state)
        start_stream(rng, start_game(batch, state, rules, ledger), OBSERVER)
        seat, others = random_below(rng, batch.players), max(1, kinds.count - kinds.wanted)
        first = random_below(rng, others)
        copy_record(free, state)
        _play_freely(batch, free, rules, kinds, seat, use)
        unbarred = _fortune(free.table, batch.players, seat)
        for arm in range(kinds.arms if free.table.turns < MAX_TURNS else 0):
            kind = arm if arm < kinds.wanted else kinds.wanted + (first + arm) % others
            offers = (kind, seat, use.offered[kind], use.taken[kind], use.choices[kind])
            contests = (use.contests[kind], use.preferred[kind], use.moves, use.unknown)
            barred = unbarred + (0, 0)  # noqa: RUF005
            if arm < kinds.wanted or not kinds.spares_others:
                barred = _play_barred(batch, state, rules, kinds, seat, kind)
            write_row(ledger, OUTCOMES, offers + contests + unbarred + barred)
        batch.game_id += 1
    return 0


@kernel
def count_each(batch: Batch, state: Any, rules: Record, ledger: Ledger, kinds: Kinds) -> int:
    """For the first player of the lineup: a row for its result, and one for each kind it chose."""
    while has_next(batch, ledger):
        use, seat = scratch(Use), 0
        start_game(batch, state, rules, ledger)
        while batch.seated.players[seat].weights != batch.lineup[0].weights:
            seat += 1
        _play_freely(batch, state, rules, kinds, seat, use)
        win, payoff = win_of(state.table, batch.players, seat), payoff_of(state.table, seat)
        write_row(ledger, OUTCOMES, (NO_KIND, 0, win, payoff))
        for kind in range(kinds.count):
            if use.choices[kind] and use.taken[kind]:
                write_row(ledger, OUTCOMES, (kind, use.taken[kind], 0, 0))
        batch.game_id += 1
    return 0


@kernel
def _fortune(table: Table, players: int, seat: int) -> tuple[int, int, int]:
    return win_of(table, players, seat), margin_of(table, players, seat), table.scores[seat]


@kernel
def _play_freely(batch: Batch, state: Any, rules: Any, kinds: Kinds, seat: int, use: Use) -> None:
    table, seated, moves = state.table, scratch(Seated), scratch(Moves)
    copy_record(seated, batch.seated)
    while table.to_move != OVER:
        move = next_move(seated, state, rules)
        if table.to_move == seat:
            call(batch.engine.legal_moves, table, state.seats[seat], rules, moves)
            _count(table, state.seats[seat], kinds, moves, move, use)
        make_move(batch.engine, state, rules, move)


@kernel
def note_offer(table: Table, me: Record, kinds: Kinds, moves: Moves, offer: Offer) -> bool:
    """Lists the kinds of these moves. Returns whether some are of no kind."""
    has_unknown = False
    for place in range(moves.length):
        kind = kind_of(table, me, kinds, moves.items[place])
        has_unknown |= kind == NO_KIND
        if kind != NO_KIND and not offer.has[kind]:
            offer.kinds[offer.length], offer.has[kind] = kind, 1
            offer.length += 1
    return has_unknown


@kernel
def _count(table: Table, me: Record, kinds: Kinds, moves: Moves, move: int, use: Use) -> None:
    offer, taken, won = scratch(Offer), kind_of(table, me, kinds, move), False
    has_unknown = note_offer(table, me, kinds, moves, offer)
    for place in range(offer.length):
        kind = offer.kinds[place]
        use.offered[kind] += 1
        use.choices[kind] += offer.length > 1 or has_unknown
        if taken != NO_KIND and kind != taken:
            use.contests[kind] += _is_rival(kinds, kind, taken)
            won |= _is_rival(kinds, taken, kind)
    use.moves += 1
    if taken == NO_KIND:
        use.unknown += 1
    else:
        use.taken[taken] += 1
        use.contests[taken] += won
        use.preferred[taken] += won


@kernel
def _is_rival(kinds: Kinds, kind: int, other: int) -> bool:
    is_peer = kinds.peers[kind] != NO_PEERS and kinds.peers[kind] == kinds.peers[other]
    return is_peer and kinds.ease[other] <= AS_HARD * kinds.ease[kind]


@kernel
def _play_barred(
    batch: Batch, start: Any, rules: Record, kinds: Kinds, seat: int, kind: int
) -> tuple[int, int, int, int, int]:
    """The seat's fortune, its moves that were overruled, and whether the ban lapsed."""
    state, seated, moves = scratch_like(start), scratch(Seated), scratch(Moves)
    copy_record(state, start)
    copy_record(seated, batch.seated)
    table, me, overruled = state.table, state.seats[seat], 0
    _bar(table, seat, kinds, kind)
    while table.to_move != OVER:
        move = next_move(seated, state, rules)
        is_barred = table.to_move == seat and table.turns < kinds.lapse
        if is_barred and kind_of(table, me, kinds, move) == kind:
            count = call(batch.engine.legal_moves, table, me, rules, moves)
            if kind_of(table, me, kinds, moves.items[0]) != kind:
                move = moves.items[random_below(seated.rngs[seat], count)]
                overruled += 1
        make_move(batch.engine, state, rules, move)
    win, margin, score = _fortune(table, batch.players, seat)
    return win, margin, score, overruled, 1 if table.turns > kinds.lapse else 0
