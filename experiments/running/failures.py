"""Saying where a strategy or a game went wrong, by playing the failed game again in Python."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from experiments.files.errors import BalanceError
from experiments.plugin.cases import GAMES, Series
from experiments.plugin.cast import Cast
from experiments.plugin.plugin import games_imported_by
from experiments.plugin.userfiles import place_of, raised_by, start_of
from experiments.running.replay import Replay
from experiments.running.worker import GameFailed
from reports.shell import pasteable
from simulator.errors import CompileError, IllegalMove, PlayError
from simulator.game import Moves
from simulator.jit.kernels import Kernel, plainly
from simulator.jit.records import clone, new, raw


@contextmanager
def explained(cast: Cast, series: Series, run_name: str = "") -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        raise BalanceError(compile_message(cast, error)) from None
    except GameFailed as failure:
        point, game_id, raised = failure.args
        where = f"game {game_id} of point {point}"
        found = diagnosis(cast, series, point, game_id)
        text = f"{found or raised.removeprefix('PlayError: ')} ({where})"
        if run_name and found:  # otherwise the replay would show nothing amiss
            question = "" if series.name == GAMES else f" --question {series.name}"
            command = pasteable("balance", "replay", run_name, game_id, "--point", point) + question
            text += f"\nSee that game again with: {command} --uncompiled"
        raise BalanceError(text) from None


def compile_message(cast: Cast, error: CompileError) -> str:
    """A failure in the code that wraps a user's function is a fault in what that function gives."""
    if error.file in cast.user_paths or not cast.user_paths:
        place = f"{error.file}, line {error.line}"
    else:
        place = ", ".join(dict.fromkeys(cast.user_paths))
    return f"{place}: {error}{_for_another_game(cast)}"


def _for_another_game(cast: Cast) -> str:
    for file in filter(None, (source.file for source in cast.named.values())):
        named = games_imported_by(file)
        if named and cast.game.name not in named:
            return (
                f"\n{file.path} seems to be written for {named[0]}, "
                f"and the game here is {cast.game.name}."
            )
    return ""


def diagnosis(cast: Cast, series: Series, point: int, game_id: int) -> str | None:
    try:
        replay = Replay(cast, series, point, game_id, uncompiled=True)
    except Exception as error:
        return _raised("the set-up", error, cast, cast.game.set_up)
    while not replay.match.over:
        if fault := fault_in_next_move(cast, replay):
            return fault
    return None


def fault_in_next_move(cast: Cast, replay: Replay, chosen: int | None = None) -> str | None:
    """Makes the strategy's move, or the one that a person has `chosen`."""
    match = replay.match
    strategy, turn = replay.bots[match.table.to_move].strategy, match.table.turns + 1
    rules, name = raw(match.rules), strategy.decide.__name__
    try:
        move = replay.next_move() if chosen is None else chosen
    except Exception as error:
        if not strategy.is_users:
            listing = cast.game.legal_moves
            if in_listing := raised_by(plainly(listing), *match.view, new(Moves)):
                return _raised(f"at move {turn}, the game's code", in_listing, cast, listing)
        if isinstance(error, TypeError) and not place_of(error, cast.user_paths):
            error = TypeError("it must return a move, which is a whole number")
        return _raised(f"at move {turn}, {name}", error, cast, strategy.decide)
    if raw(match.rules) != rules:
        return f"{start_of(strategy.decide)}: {name} wrote to the rules"
    before = clone(match.state)
    try:
        match.apply(move)
    except IllegalMove:
        words = f"move number {move}"
        with suppress(LookupError):
            words = match.describe(move)
        legal = ", ".join(map(match.describe, match.legal_moves()[:3]))
        return (
            f"{start_of(strategy.decide)}: at move {turn}, {name} chose an illegal move: "
            f"{words}. Legal ones include: {legal}"
        )
    except Exception as error:
        step = plainly(match.engine.step.uncompiled)
        with_its_line = raised_by(step, before, match.rules, move) or error
        return _raised(f"at move {turn}, the game's code", with_its_line, cast, cast.game.apply)
    return None


def _raised(who: str, error: Exception, cast: Cast, function: Kernel) -> str:
    if isinstance(error, PlayError):
        return str(error)
    place = place_of(error, cast.user_paths) or start_of(function)
    return f"{place}: {who} raised {type(error).__name__}: {error}"
