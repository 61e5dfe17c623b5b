"""Writing out a run's notable games for its report: each move, the table, and the chances."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from experiments.files.code import place_of
from experiments.files.errors import log
from experiments.running.replay import Replay, ReplayedMove, result_of
from experiments.store.folder import packed
from experiments.store.manifest import roster_of, series_of
from reports.data import RunData
from reports.manifest import Playthrough, Rows, StoredStep
from simulator.forks.probes import Playouts, play_out
from simulator.game import NO_MOVE
from simulator.jit.records import as_numpy, new, raw
from simulator.luck import OBSERVER, Stream, start_stream
from simulator.match import Match
from simulator.play import WHOLE_WIN, win_of
from simulator.views import seat_rows, table_rows

# Each seat's chance to win from a position, by playing it out many times.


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


MOST_MOVES = 1500  # A longer game keeps only its replay command.
_SMALL_RUN = 1000  # games
_FEWEST_PLAYOUTS = 8  # With fewer, a curve would be only noise.
_MOVES_PLAYED_OUT = 3_000_000  # for one game


@dataclass(frozen=True)
class _Effort:
    """The most games to write out, and the most for each."""

    games: int
    positions: int
    playouts: int
    seconds: float


_QUICK, _FULL = _Effort(1, 40, 100, 0.3), _Effort(5, 100, 400, 1.0)


def playthroughs_of(run: RunData, games: Sequence[tuple[int, int]], room: int) -> list[Playthrough]:
    """Those of the games, each a point and an id, that fit in `room` bytes once packed."""
    roster, series = roster_of(run.manifest), series_of(run.manifest)
    effort = _QUICK if sum(run.games_played) < _SMALL_RUN else _FULL
    kept = []
    for point, game_id in games[: effort.games]:
        try:
            game = _written_out(Replay(roster, series, point, game_id), point, game_id, effort)
        except Exception as error:  # A user's code may raise anything, and the report matters more.
            place = place_of(error, roster.user_paths)
            cause = ": ".join(filter(None, [place, type(error).__name__, str(error)]))
            log.warning("The report cannot show game %s move by move: %s", game_id, cause)
            break
        if game and (size := len(packed(game.model_dump_json()))) <= room:
            kept.append(game)
            room -= size
    return kept


def _written_out(replay: Replay, point: int, game_id: int, effort: _Effort) -> Playthrough | None:
    match, seats = replay.match, range(len(replay.seated))
    steps, states = [_stored(match, None, [])], []
    for step in islice(replay.steps(), MOST_MOVES):
        steps.append(_stored(match, step, steps[-1].seats))
        states.append(step.before)
    if not (match.over and states):
        return None
    places = _turns(states, effort.positions)
    wanted = min(effort.playouts, _MOVES_PLAYED_OUT // sum(len(states) - n for n in places))
    found, count = chances(replay, [(states[n], NO_MOVE) for n in places], wanted, effort.seconds)
    return Playthrough(
        point=point,
        game_id=game_id,
        players=list(replay.seated),
        steps=steps,
        chances=dict(zip(places, found, strict=True)) if count >= _FEWEST_PLAYOUTS else {},
        playouts=count,
        wins=[win_of(match.table, len(seats), seat) / WHOLE_WIN for seat in seats],
        result=result_of(match),
    )


def _turns(states: Sequence[Any], most: int) -> list[int]:
    """The places at which another seat comes to move, or all in a game for one; evenly thinned."""
    seats = [state.table.to_move for state in states]
    turns = [n for n, seat in enumerate(seats) if n == 0 or seat != seats[n - 1]]
    turns = turns if len(turns) > 1 else list(range(len(seats)))
    if len(turns) <= most:
        return turns
    return [turns[n * (len(turns) - 1) // (most - 1)] for n in range(most)]


def _stored(match: Match, step: ReplayedMove | None, earlier: Sequence[Rows]) -> StoredStep:
    """`earlier` has each seat's rows before the step; most steps leave most seats alone."""
    game, settings = match.game, match.settings

    def own_rows(seat: int) -> Sequence[Sequence[str]]:
        me = match.state.seats[seat]
        is_same = step and raw(me) == raw(step.before.seats[seat])
        return earlier[seat] if is_same else seat_rows(game, me, settings)

    told = step and {
        "seat": int(step.before.table.to_move),
        "words": step.words,
        "why": step.why,
        "others": [match.describe(move, step.before) for move in step.others],
        "lead": step.lead,
    }
    view = {
        "events": [line.strip() for line in _events(match, step)],
        "table": table_rows(game, match.table, settings),
        "seats": [own_rows(seat) for seat in range(len(match.rngs))],
    }
    return StoredStep.model_validate(view | (told or {}))


def _events(match: Match, step: ReplayedMove | None) -> Iterator[str]:
    """`narrate` comes first, since it may also tell what only one player saw."""
    game = match.game
    if game.narrate:
        yield from game.narrate(step and step.before, match.state, match.settings)
    elif game.announce and step:
        told = game.announce(step.before.table, match.table, match.settings, step.move)
        yield from islice(told, 1, None)
