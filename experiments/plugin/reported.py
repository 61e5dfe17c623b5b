"""What a report must know of a game, kept with its runs since reports run none of its code."""

from collections.abc import Iterable, Sequence

from reports.manifest import Outcome, Recorded
from simulator.game import Detail, Game
from simulator.settings import Settings

_NO_FIGURE = "seat"  # a mean of seat numbers says nothing


def outcome_of(game: Game) -> Outcome:
    return Outcome(
        is_judged=game.is_judged,
        lowest_wins=bool(game.lowest_wins),
        cooperative=game.won is not None,
        payoffs=bool(game.payoffs),
        teams=list(game.teams),
        factions=list(game.factions),
    )


def recorded_by(game: Game, points: Iterable[Settings]) -> list[Recorded]:
    """A column has every label that it has at any of the points."""
    details = [detail for detail in game.details if not detail.on_request]
    settings = list(points) if any(detail.labels for detail in details) else []
    return [_recorded(detail, settings) for detail in details]


def _recorded(detail: Detail, points: Sequence[Settings]) -> Recorded:
    found: dict[str, dict[str, None]] = {}
    for by_column in map(detail.labels, points) if detail.labels else ():
        for column, labels in by_column.items():
            found.setdefault(column, {}).update(dict.fromkeys(map(str, filter(None, labels))))
    return Recorded(
        table=detail.name,
        numbers=[name for name in detail.columns if name not in (*found, _NO_FIGURE)],
        labels={name: list(found[name]) for name in detail.columns if name in found},
    )
