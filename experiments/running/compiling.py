"""Compiling a large game's kernels side by side, before its run needs them.

Each child process leaves its work in the cache and ends, which gives the compiler's memory back.
This only saves time: what fails or is missed here is compiled, and explained, when it is needed.
"""

import gc
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from joblib.externals.loky import ProcessPoolExecutor

from experiments.plugin.roster import Roster
from experiments.questions.question import Question
from experiments.running.backends import Workers, end_with, progress
from simulator.engine import engine_of
from simulator.jit.cache import KERNELS
from simulator.jit.hashes import cache_key
from simulator.jit.kernels import Kernel, reachable
from simulator.play import play_games
from strategies.learned.player import observer
from strategies.strategy import compiled_player

_WORTH_CHILDREN = 40_000  # bytes of bytecode beside the largest share's; a child is slow to start
_MOST_CHILDREN = 4  # each needs about 600 MB


@dataclass(frozen=True)
class Share:
    """A game's rules and loops, or else one player: kernels that have callees in common."""

    roster: Roster
    player: str = ""
    questions: Sequence[str] = ()

    @property
    def loops(self) -> list[Kernel]:
        asked: list[Question] = [*map(self.roster.question, self.questions)]
        return [play_games, *dict.fromkeys(each.method.loop for each in asked if each.method)]

    @property
    def roots(self) -> list[Kernel]:
        game = self.roster.game
        if not self.player:
            return [game.set_up, game.apply, *self.loops]
        strategy = self.roster.strategy(self.player)
        return [strategy.decide, *filter(None, [game.facts, game.tags] if strategy.load else [])]

    @property
    def size(self) -> int:
        return sum(len(each.__code__.co_code) for each in reachable(*self.roots))

    @property
    def receipt(self) -> str:
        """A file of this name in the cache says that it has been done."""
        return f"done_{cache_key(play_games, *map(cache_key, self.roots))[:24]}"

    def compile(self) -> None:
        game, engine = self.roster.game, engine_of(self.roster.game)
        if self.player:
            strategy = self.roster.strategy(self.player)
            compiled_player(game, strategy.decide, strategy.is_users)
            if strategy.load:
                observer(game)
        else:
            engine.addresses()
            for loop in self.loops:
                engine.loop(loop, "play")
        KERNELS.write(self.receipt, b"done")


def shares_of(roster: Roster, labels: Sequence[str], questions: Sequence[str]) -> Iterator[Share]:
    yield Share(roster, questions=questions)
    by_code = {roster.strategy(label).decide: label for label in roster.players_in(labels)}
    yield from (Share(roster, label) for label in by_code.values())


def compile_ahead(shares: Sequence[Share], workers: Workers) -> None:
    children = min(workers.here, _MOST_CHILDREN)
    todo = [each for each in shares if children > 1 and not KERNELS.read(each.receipt)]
    sizes = {id(each): each.size for each in todo}
    if sum(sizes.values()) - max(sizes.values(), default=0) < _WORTH_CHILDREN:
        return
    KERNELS.write("writable", b"yes")
    if not KERNELS.read("writable"):
        return
    what = "Turning the rules and players into machine code, once"
    with ThreadPoolExecutor(children) as threads, progress(what, len(todo), "parts") as advance:
        for _ in threads.map(_in_a_child, sorted(todo, key=lambda each: -sizes[id(each)])):
            advance(1)


def _in_a_child(share: Share) -> None:
    with (
        suppress(Exception),
        ProcessPoolExecutor(1, initializer=_begin, initargs=(os.getpid(),)) as child,
    ):
        child.submit(share.compile).result()


def _begin(parent: int) -> None:
    end_with(parent)
    gc.set_threshold(200_000)  # Compiling makes many objects, and little garbage.
