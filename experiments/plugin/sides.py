"""Whether a game deals its teams and factions, or the players' moves decide them."""

from contextlib import suppress
from random import Random

from simulator.game import Game, players_of
from simulator.jit.kernels import Kernel, plainly
from simulator.match import Match
from simulator.settings import Settings

_FEWEST_DEALS, _MOST_DEALS, _ENOUGH_MOVES, _LONGEST_GAME = 4, 40, 8_000, 5_000


def chosen_sides(game: Game, settings: Settings) -> set[str]:
    """Of "team" and "faction", those that two random games of one deal end with differently.

    One that random play never varies counts too, since only a plan could lead to another.
    """
    asked: dict[str, Kernel] = {k: f for k in ("team", "faction") if (f := getattr(game, k))}
    seen: dict[str, set[int]] = {kind: set() for kind in asked}
    chosen: set[str] = set()
    moves, lot = 0, Random(0)
    for deal in range(_MOST_DEALS):
        if chosen == asked.keys() or (deal >= _FEWEST_DEALS and moves > _ENOUGH_MOVES):
            break
        with suppress(Exception):  # The run's own games will meet it, and explain it.
            ends = [_played_out(Match(game, settings, 0, deal), lot) for _ in range(2)]
            moves += sum(int(end.table.turns) for end in ends)
            for kind, side_of in asked.items():
                first, second = (_sides(end, kind, side_of) for end in ends)
                seen[kind].update(first)
                if first != second:
                    chosen.add(kind)
    return chosen | {kind for kind in asked if len(seen[kind]) < 2}


def _played_out(match: Match, lot: Random) -> Match:
    while not match.over and match.table.turns < _LONGEST_GAME:
        match.apply(lot.choice(match.legal_moves()))
    return match


def _sides(match: Match, kind: str, side_of: Kernel) -> list[int]:
    view = match.table if kind == "team" else match.state
    seats = range(players_of(match.settings))
    return [int(plainly(side_of)(view, match.rules, seat)) for seat in seats]
