"""The setting of a sweep at which the seats, teams or factions are most even."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from reports.analysis.effects import Parameter
from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Finding
from reports.page.words import SHARE, listed, seat_name, written
from reports.statistics.estimates import Estimate, Verdict, bonferroni

_SIDES = {
    "seat_advantage": "seats",
    "seat_payoff_advantage": "seats",
    "team_advantage": "teams",
    "faction_advantage": "factions",
}
_MOST_CHARTED = 12

Setting = tuple[int, ...]  # a place in the levels of each rule


def fairest_settings(
    run: RunData, figures: Sequence[Figure], parameters: Sequence[Parameter]
) -> Iterator[tuple[Figure, Finding]]:
    """A designer picks the rules but not who plays, so each setting counts at its worst table."""
    rules = [each for each in parameters if not _is_about_players(each.name)]
    for figure in (each for each in figures if each.name in _SIDES and rules):
        estimate = figure.of(run)
        points: dict[Setting, list[int]] = defaultdict(list)
        for point in np.flatnonzero(np.isfinite(estimate.value)):
            points[tuple(rule.places[point] for rule in rules)].append(int(point))
        tables = max(map(len, points.values()), default=0)
        worst = [
            max(own, key=lambda point: estimate.value[point])
            for own in points.values()
            if len(own) == tables
        ]
        order = sorted(worst, key=lambda point: estimate.value[point])
        if order and np.ptp(estimate.value[order]) >= figure.smallest:
            found = _finding(run, figure, estimate, rules, order, tables > 1)
            if found:
                yield figure, found


def _is_about_players(name: str) -> bool:
    return name.partition(".")[0] in ("players", "strategies", "weights")


def _finding(
    run: RunData,
    figure: Figure,
    estimate: Estimate,
    rules: Sequence[Parameter],
    order: Sequence[int],
    is_worst_table: bool,
) -> Finding | None:
    """`order` has a point for each setting, the fairest first. None if they are not told apart."""

    def spelt(point: int) -> str:
        return listed((f"{r.name} = {written(r.levels[r.places[point]])}" for r in rules), 99)

    sizes = dict(zip(order, estimate[order].intervals(bonferroni(len(order))), strict=True))
    best, sides = order[0], _SIDES[figure.name]
    close = [point for point in order[1:] if not sizes[point].low > sizes[best].high]
    if len(close) == len(order) - 1:
        return None
    today = [at for at in order if all(r.levels[r.places[at]] == r.today for r in rules)]
    text = f"The {sides} are fairest with {spelt(best)}. {_edge(run, figure, estimate, best)}"
    if is_worst_table:
        text += " That is at the least fair of the tables that played it."
    if today and today != [best]:
        text += f" With today's rules the advantage is {figure.unit.show(sizes[today[0]].value)}."
    if close:
        others = f"; so may {len(close) - 1} more" if close[1:] else ""
        text += f" It may be as fair with {spelt(close[0])}{others}."
    if today and today[0] in (best, *close):
        action = f"Keep today's rules: none of these is surely fairer to the {sides}."
    elif sizes[best].verdict(figure.smallest) == Verdict.MATTERS:
        action = f"Try {spelt(best)}, and then values near it: even there the {sides} are uneven."
    else:
        action = f"Try {spelt(best)}."
    shown = list(dict.fromkeys([*order[: _MOST_CHARTED - 1], *today]))
    labels = [
        ", ".join(written(r.levels[r.places[at]]) for r in rules)
        + (" (today)" if at in today else "")
        for at in shown
    ]
    unit = figure.unit
    chart = charts.dots(
        f"{figure.title}, by {listed((rule.name for rule in rules), 99)}",
        labels,
        estimate[shown],
        f"{figure.title}, % points" if unit.percent else figure.title,
        unit,
        bars=True,
        note="Shorter is fairer.",
    )
    return Finding(text, Verdict.MATTERS, 82, chart, sizes[best], action=action)


def _edge(run: RunData, figure: Figure, estimate: Estimate, point: int) -> str:
    if figure.name != "seat_advantage":
        return f"There the advantage is {figure.unit.show(estimate.value[point])}."
    games = games_of(run)
    shares, fair = games.seat_wins.value[point], 1 / games.players[point]
    seat = int(np.nanargmax(np.abs(shares - fair).round(12)))
    return (
        f"There the {seat_name(seat)} wins {SHARE.number(shares[seat])} of games, where "
        f"{SHARE.number(fair)} is fair."
    )
