"""Paths to victory: where each style's points come from, and how far they take it."""

import numpy as np

from reports import charts
from reports.data import RunData
from reports.estimates import Estimate, Verdict, mean, stack
from reports.magic_city.figures import SOURCES
from reports.magic_city.questions.answers import (
    JOINT,
    SHARE_THAT_MATTERS,
    Plain,
    answering,
    by_size,
    jointly,
)
from reports.page import Chart, Column, Finding, Section, Table
from reports.tally import Measures, Rows, tally
from reports.words import POINTS, SHARE, listed

_SOURCES = (*SOURCES, "taken")
_TRAIN = "balance train magic-city --against default"


def points_by_source(answers: Plain) -> Estimate:
    """By style and source. The lone style moves one seat on with each game."""
    players = len(answers.lineup())

    def measure(rows: Rows) -> Measures:
        own = rows.where(rows["seat"] == rows["game_id"] % players)
        return {"games": own.sums()} | {name: own.sums(rows[name]) for name in _SOURCES}

    sums = tally(answers.run, f"{answers.name}_points", ["seat", *_SOURCES], measure)
    return stack([mean(sums[name], sums["games"]) for name in _SOURCES])


@answering("paths_to_victory")
def section(run: RunData) -> Section:
    answers = Plain(run, "paths_to_victory")
    styles, points = answers.distinct("style"), points_by_source(answers)
    wins = stack([answers.wins_of(style)[case] for case, style in enumerate(styles)])
    main = _SOURCES[int(points.value[0].argmax())]
    chart = charts.heat_map(
        f"The default player's largest source of points is {main}",
        points.value,
        styles,
        _SOURCES,
        "Points in a game, by source",
        "",
        POINTS,
    )
    columns = [Column(name.capitalize(), POINTS) for name in _SOURCES]
    rows = [
        [style, wins[case].reading(), *points[case].readings()] for case, style in enumerate(styles)
    ]
    method = (
        "One player of each style sits among default players, in every seat in turn. Taken is "
        "what it takes from rivals, less what they take from it. These styles are only a few ways "
        f"to play: to look for a better one, train a player against default. {JOINT} "
        f"{answers.account}"
    )
    return Section(
        "Paths to victory",
        [_finding(styles[1:], wins[1:], len(answers.lineup()), chart)],
        [chart],
        [
            Table(
                "Each style among default players", ["Style", Column("Wins", SHARE), *columns], rows
            )
        ],
        method,
        commands=[("To look for the best exploit", _TRAIN)],
    )


def _finding(styles: list[str], wins: Estimate, players: int, chart: Chart) -> Finding:
    shares, edges = jointly(wins), jointly(wins - np.float64(1 / players))
    best, *_, worst = by_size(shares)
    behind = [
        style
        for style, edge in zip(styles, edges, strict=True)
        if edge.value < 0 and edge.verdict(SHARE_THAT_MATTERS) == Verdict.MATTERS
    ]
    text = (
        f"Among default players, where an even share is {SHARE.number(1 / players)}, the best "
        f"other style is {styles[best]}, which wins {SHARE.show(shares[best])}, and the worst is "
        f"{styles[worst]}, which wins {SHARE.show(shares[worst])}."
    )
    text += f" Surely behind: {listed(behind)}." if behind else ""
    return Finding(text, edges[best].verdict(SHARE_THAT_MATTERS), 20, chart, shares[best])
