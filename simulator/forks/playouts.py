"""How often each seat wins from a position, in worlds that fit what the seat to move can see."""

from typing import Any

from simulator.game import MAX_PLAYERS, NO_MOVE, OVER
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, random_word
from simulator.play import Addresses, Seated, make_move, next_move, win_of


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
