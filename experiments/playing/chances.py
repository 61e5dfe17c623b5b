"""Each seat's chance to win from a position, by playing it out many times."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from experiments.running.replay import Replay
from simulator.forks.probes import Playouts, play_out
from simulator.jit.records import as_numpy, new
from simulator.luck import OBSERVER, Stream, start_stream
from simulator.play import WHOLE_WIN

_MOST_AT_ONCE = 32  # playouts of one position, between looks at the clock


def chances(
    replay: Replay, positions: Sequence[tuple[Any, int]], wanted: int, seconds: float
) -> tuple[list[list[float]], int]:
    """By position and seat, and the playouts behind each. A position is a state and its next move,
    or NO_MOVE. Only the view of its seat to move is used.

    All positions get the same luck, which sharpens their differences, and as many playouts: fewer
    than `wanted`, or even none, if the players are too slow for `seconds` of one core.
    """
    match, players = replay.match, len(replay.seated)
    engine, world = match.engine, new(match.game.state)
    loop = engine.compile(play_out, (Playouts, *engine.view, match.game.state), "chances to win")
    playouts = new(Playouts, engine=engine.addresses(looking_ahead=True), players=players)
    for seat, bot in enumerate(replay.policies):
        playouts.seated.players[seat] = bot.player
    views = [(state.table, state.seats[state.table.to_move], match.rules) for state, _ in positions]
    wins, done = np.zeros((len(positions), players)), 0
    deadline, luck = time.thread_time() + seconds, new(Stream)
    while done < wanted:
        playouts.count, found = min(done + 1, _MOST_AT_ONCE, wanted - done), np.zeros_like(wins)
        start_stream(luck, done, OBSERVER)
        for place, (_, move) in enumerate(positions):
            if time.thread_time() > deadline:
                return (wins / max(1, done)).tolist(), done
            playouts.move, playouts.rng = move, luck
            as_numpy(playouts.wins)[:] = 0
            loop.run(playouts, *views[place], world)
            found[place] = as_numpy(playouts.wins)[:players] / WHOLE_WIN
        wins, done = wins + found, done + int(playouts.count)
    return (wins / done).tolist(), done
