"""Who is against whom, and who is winning, by a game's way to win."""

from dataclasses import dataclass
from typing import Any

from simulator.cards import vocabulary as v
from simulator.jit.kernels import Kernel, kernel, seldom


@dataclass(frozen=True)
class Sides:
    seats: Kernel
    """(table, rules, seat, who): a bit for each that is meant, counted clockwise from the seat."""
    stands: Kernel
    """(table, rules, seat, count): 1 if it is BEHIND, AHEAD or LAST, and else 0."""


@kernel
def _own_seat(table: Any, rules: Any, seat: int) -> int:
    return seat


def sides(team: Kernel | None = None, direction: int = 1) -> Sides:
    """`team` is (table, rules, seat), and `direction` is what a point is worth."""
    team_of = team or _own_seat

    @kernel
    def merit(table: Any, rules: Any, seat: int) -> Any:
        team, points = team_of(table, rules, seat), 0
        for other in range(rules.players):
            if team_of(table, rules, other) == team:
                points += table.scores[other]
        return direction * points

    @seldom
    def stands(table: Any, rules: Any, seat: int, count: int) -> int:
        team, mine = team_of(table, rules, seat), merit(table, rules, seat)
        opponents = above = below = 0
        for other in range(rules.players):
            if team_of(table, rules, other) != team:
                theirs = merit(table, rules, other)
                opponents += 1
                above += theirs > mine
                below += theirs < mine
        if count == v.BEHIND or opponents == 0:
            return int(above > 0)
        return int((below if count == v.AHEAD else above) == opponents)

    @seldom
    def seats(table: Any, rules: Any, seat: int, who: int) -> int:
        found = 0
        for steps in range(rules.players):
            other = (seat + steps) % rules.players
            if who == v.THE_LEADER:
                is_meant = not stands(table, rules, other, v.BEHIND)
            elif who == v.EACH_OPPONENT:
                is_meant = team_of(table, rules, other) != team_of(table, rules, seat)
            else:
                is_meant = who == v.EVERY_PLAYER or steps > 0
            if is_meant:
                found |= 1 << steps
        return found

    return Sides(seats, stands)


HIGHEST_WINS = sides()
