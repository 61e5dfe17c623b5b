"""What must hold in any game, checked over random play. `balance validate` runs it on yours."""

import random
from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np

from simulator.errors import IllegalMove
from simulator.game import OVER, Game, players_of
from simulator.jit.records import clone, dtype_of, new
from simulator.luck import OBSERVER, Stream, is_unstarted, start_stream
from simulator.match import Match
from simulator.settings import Settings
from simulator.views import seat_rows, table_rows

MOST_MOVES = 50_000
MOST_MESSAGES = 3  # for each game
_KITS_STREAMS = ("dice", "shuffles")


def broken_invariants(
    game: Game,
    settings: Settings,
    seed: int = 1,
    games: int = 1,
    worlds: int = 3,
    most_moves: int = MOST_MOVES,
) -> Iterator[str]:
    """Play random games, and say in plain words what is wrong at the first bad move of each.

    About `worlds` imagined worlds are checked and played out in each game. An exception that the
    game's own code raises is passed on, so that the caller can name its file and line.
    """
    for deal in range(games):
        rng = random.Random(f"{seed} {deal}")
        problems = _check_game(game, settings, (seed, deal), rng, worlds, most_moves)
        for problem in list(dict.fromkeys(problems))[:MOST_MESSAGES]:
            yield f"game {deal} of seed {seed}, {problem}"


def _check_game(
    game: Game,
    settings: Settings,
    deal: tuple[int, int],
    rng: random.Random,
    worlds: int,
    most_moves: int,
) -> list[str]:
    """Play once for the moves, then again with the slower checks."""
    first, moves = Match(game, settings, *deal), list[int]()
    if problems := list(_play_out(first, rng, most_moves, moves)):
        return [f"after {len(moves)} moves: {problem}" for problem in problems]
    for name, positions in _streams(first.state):
        if any(map(is_unstarted, positions)):
            return [
                f"`{name}` is drawn from but never started, so every game has the same luck; "
                f"call `start_stream(state.{name}, luck, 0)` in `set_up`, with a number of its own"
            ]
    match = Match(game, settings, *deal)
    imagined_at = rng.sample(range(len(moves)), min(worlds, len(moves)))
    if problems := [*_audit(match), *_narration(match, None)]:
        return [f"after set-up: {problem}" for problem in problems]
    fixed_luck: list[str] = []  # It tells nothing unless the game itself can be repeated.
    for number, move in enumerate(moves):
        if number in imagined_at:
            if problems := list(_check_world(match, rng, most_moves)):
                return [f"after {number} moves, in an imagined world: {text}" for text in problems]
            fixed_luck += _check_chance(match, moves[number:], first.table, rng)
        if problems := list(_check_move(match, move, [*rng.choices(moves, k=4)], rng)):
            return [f"at move {number + 1}: {problem}" for problem in problems]
    if not same(first.state, match.state):
        return ["at the end: the same seed and the same moves gave another game"]
    if moves and not _refuses(match, moves[-1]):
        return ["at the end: a move was accepted after the game was over"]
    return fixed_luck


def _streams(value: Any, name: str = "") -> Iterator[tuple[str, list[int]]]:
    """The name of each field that holds streams, and their positions."""
    if value.dtype == dtype_of(Stream):
        yield name, np.ravel(value["position"]).tolist()
    else:
        for field in value.dtype.names or ():
            yield from _streams(value[field], f"{name}.{field}".lstrip("."))


def _play_out(match: Match, rng: random.Random, most_moves: int, made: list[int]) -> Iterator[str]:
    while not match.over:
        if len(made) == most_moves:
            yield "the game has not ended; give it a cap on rounds, and set `stalled` there"
            return
        if not 0 <= match.table.to_move < players_of(match.settings):
            yield f"to_move is {match.table.to_move}, which is neither a seat nor OVER ({OVER})"
            return
        legal = match.legal_moves()
        if not legal:
            yield f"seat {match.table.to_move} is to move, but has no legal move"
            return
        if len(set(legal)) < len(legal):
            yield f"{match.describe(max(legal, key=legal.count))!r} is listed more than once"
            return
        move = rng.choice(legal)
        if _refuses(match, move):
            yield f"{match.describe(move)!r} is listed as legal, but is refused"
            return
        made.append(move)


def _check_move(match: Match, move: int, others: list[int], rng: random.Random) -> Iterator[str]:
    """Try some listed moves and some near misses on copies, then make the move."""
    before, legal = clone(match.state), match.legal_moves()
    if move not in legal:
        yield "the same seed and the same moves gave another game"
        return
    near_misses = [-1, move + 1, *(move ^ 1 << bit for bit in rng.sample(range(32), 4))]
    for tried in [*rng.choices(legal, k=2), *others, *near_misses]:
        trial = continued(match, clone(before))
        refused = _refuses(trial, tried)
        if refused and tried in legal:
            yield f"{match.describe(tried)!r} is listed as legal, but is refused"
        elif not refused and tried not in legal:
            yield f"move number {tried} is not listed as legal, but is accepted"
        elif refused and not same(trial.state, before):
            yield f"move number {tried} was refused, yet it changed the state"
    words = match.describe(move)
    if not isinstance(words, str) or not words:
        yield f"describe_move gave {words!r}, not words"
    match.apply(move)
    views = _view_words(match, before, move) if match.over or match.table.turns == 1 else ()
    for problem in [*_audit(match), *_narration(match, before), *views]:
        yield f"after {words!r}, {problem}"


def _check_world(match: Match, rng: random.Random, most_moves: int) -> Iterator[str]:
    stream, seat = new(Stream), match.table.to_move
    start_stream(stream, rng.getrandbits(62), OBSERVER)
    world = continued(match, match.imagined(stream))
    if not same(world.table, match.table):
        yield "`imagine` changed the table, which every seat can see"
    elif not same(world.state.seats[seat], match.state.seats[seat]):
        yield f"`imagine` changed what seat {seat}, who imagines it, can see"
    elif world.legal_moves() != match.legal_moves():
        yield "the legal moves are not those of the true game"
    elif problems := list(_audit(world)) or list(_play_out(world, rng, most_moves, [])):
        yield from problems
    else:
        yield from (f"once it is played out, {problem}" for problem in _audit(world))


def _check_chance(match: Match, rest: list[int], end: Any, rng: random.Random) -> Iterator[str]:
    """Whatever is hidden, and decides how the rest of the moves go, must come from `rng`."""
    starts = rng.getrandbits(62), rng.getrandbits(62)
    streams = [new(Stream, position=start) for start in starts]
    own = match.game.own_worlds
    one, other = (own(match.state, match.rules, s) if own else match.imagined(s) for s in streams)
    world = continued(match, clone(one))
    goes_alike = not any(_refuses(world, move) for move in rest) and same(world.table, end)
    fields = zip(_streams(one), _streams(other), _streams(world.state), strict=True)
    for (name, first), (_, second), (_, last) in fields:
        is_hidden = not (name.startswith(("table.", "seats.")) or (own and name in _KITS_STREAMS))
        if is_hidden and any(a == b != c for a, b, c in zip(first, second, last, strict=True)):
            yield (
                f"`imagine` does not start `{name}` from `rng`, so every world has the same luck; "
                f"call `start_stream(world.{name}, random_word(rng), 0)` there"
            )
            return
    if streams[0].position == starts[0] and same(one, other) and not goes_alike:
        yield (
            "`imagine` ignores `rng`, so every world is the same and `search` is misled; "
            "make up what is hidden from `rng`, as in `random_below(rng, 6)`"
        )


def _audit(match: Match) -> list[str]:
    return list(match.game.audit(match.state, match.settings)) if match.game.audit else []


def _narration(match: Match, before: Any) -> Iterator[str]:
    if match.game.narrate:
        for line in match.game.narrate(before, match.state, match.settings):
            if not isinstance(line, str):
                yield f"narrate gave {line!r}, not words"


def _view_words(match: Match, before: Any, move: int) -> Iterator[str]:
    """They are slow, so only a game's first and last moves try them."""
    game, settings = match.game, match.settings
    table_rows(game, match.table, settings)
    seat_rows(game, match.state.seats[0], settings)
    if game.announce:
        told = game.announce(before.table, match.table, settings, move)
        lines = [] if isinstance(told, str) else list(told)
        if not lines or not all(isinstance(line, str) for line in lines):
            yield "announce must `yield` words: the move's, then any for what followed"


def _refuses(match: Match, move: int) -> bool:
    try:
        match.apply(move)
    except IllegalMove:
        return True
    return False


def continued(match: Match, state: Any) -> Match:
    """A match under the same rules that goes on from another state."""
    other = copy(match)
    other.state, other.table = state, state.table
    return other


def same(one: Any, other: Any) -> bool:
    """Whether two records hold the same values, whatever lies in the gaps between their fields."""
    return one.tobytes() == other.tobytes() or bool(np.all(one == other))
