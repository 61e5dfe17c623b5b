"""A few random games of a user's own game, so that a fault is told before a long run meets it."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from types import FrameType, SimpleNamespace
from typing import Any, cast

import numpy as np

from experiments.files.code import place_of
from experiments.files.errors import BadInput
from simulator import match
from simulator.engine import engine_of
from simulator.errors import CompileError, PlayError, TooManyCards
from simulator.game import Game, players_of
from simulator.invariants import broken_invariants
from simulator.jit.kernels import is_shipped, plainly, reachable
from simulator.jit.records import dtype_of, new
from simulator.settings import Settings

STUCK_SECONDS = 10

_CALLS = {"__init__": "set_up", "imagined": "imagine"}  # Match's names for the game's functions


def is_users(game: Game) -> bool:
    return not is_shipped(game.own_code)


def file_of(game: Game) -> str:
    return game.own_code.__code__.co_filename


def too_many_cards(game: Game, settings: Settings) -> str:
    """Only the set-up knows how many copies a sheet stands for. The trial tells of other faults."""
    try:
        _watched(game, lambda: str(match.Match(game, settings).over))
    except TooManyCards as error:
        return f"with {players_of(settings)} players, {error}"
    except BadInput:
        raise
    except Exception:
        return ""
    return ""


def try_game(game: Game, settings: Settings, games: int = 2) -> None:
    """Raises BadInput with what is wrong in the first game that has a fault."""
    file, players = file_of(game), players_of(settings)
    if (seats := len(cast(Any, new(game.state)).seats)) < players:
        raise BadInput(f"{file}: `seats` has room for {seats}, and there are {players} players")
    try:
        problem = _watched(game, lambda: _first_problem(game, settings, games))
    except BadInput:
        raise
    except TooManyCards as error:
        raise BadInput(f"{file}: with {players} players, {error}") from None
    except PlayError as error:
        raise BadInput(str(error)) from None
    except CompileError as error:
        place = file if is_shipped(error.function) else f"{error.file}, line {error.line}"
        raise BadInput(f"{place}: {error}") from None
    except Exception as error:
        place = _place_in_plain_python(game, settings, games) or place_of(error, [file]) or file
        raise BadInput(f"{place}: {type(error).__name__}: {error}") from None
    if problem:
        raise BadInput(f"{file}: in random play with {players} players, {problem}")


def _first_problem(game: Game, settings: Settings, games: int) -> str:
    for detail in game.details:
        named = [*(detail.labels(settings) if detail.labels else ()), *detail.blank_if_negative]
        if unknown := set(named) - set(detail.columns):
            return f"the detail {detail.name!r} has no column {unknown.pop()!r}"
    for name in _left_unpacked(game, settings):
        return f"`pack` leaves `{name}` at 0; add `packed.{name} = settings.{name}`"
    return next(broken_invariants(game, settings, games=games), "")


def _left_unpacked(game: Game, settings: Settings) -> Iterator[str]:
    """Numbers that both the settings and the rules have, which `pack` neither names nor fills."""
    if not game.pack:
        return
    named = {name for each in reachable(game.pack) for name in each.__code__.co_names}
    for name in sorted({*(dtype_of(game.rules_type).names or ())} - named):
        if (kind := type(getattr(settings, name, None))) in (int, float, bool):
            tried = settings, settings.model_copy(update={name: kind(1)})
            if not any(np.any(game.packed(each)[name]) for each in tried):
                yield name


def _place_in_plain_python(game: Game, settings: Settings, games: int) -> str | None:
    """Compiled code has no line numbers, so the same games are played without compiling."""
    twin = replace(game)
    vars(engine_of(twin))["compile"] = lambda function, *_: SimpleNamespace(run=plainly(function))
    try:
        _watched(twin, lambda: _first_problem(twin, settings, games))
    except Exception as error:
        return place_of(error, [file_of(game)])
    return None


def _watched(game: Game, task: Callable[[], str]) -> str:
    """On another thread, since compiled code that loops for ever is deaf even to Ctrl-C."""
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(task())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    last, seconds = None, 0
    while thread.is_alive():
        thread.join(1)
        frame = sys._current_frames().get(thread.ident or 0)
        last, seconds = frame, seconds + 1 if frame is last else 0
        if frame and seconds >= STUCK_SECONDS:
            _refuse_if_the_games_own(game, frame)
    return outcome.result()


def _refuse_if_the_games_own(game: Game, frame: FrameType) -> None:
    code = frame.f_code
    if code.co_filename == match.__file__:
        code = getattr(game, _CALLS.get(code.co_name, code.co_name), game.own_code).__code__
    if code.co_filename == file_of(game):
        raise BadInput(
            f"{code.co_filename}, line {code.co_firstlineno}: one call of {code.co_name} has run "
            f"for {STUCK_SECONDS} seconds; look for a loop that never ends, in it or what it calls"
        )
