"""Magic City's plain tables, each scanned once, and the figures that come from them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.analysis.points import shown_points
from reports.data import RunData
from reports.page.words import PLAIN, SHARE, Unit
from reports.statistics.estimates import Estimate, Floats, Limits, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally

SCORE_TRACK = 69
SOURCES = {
    "politics": ("politics_share", "Politics cards"),
    "effects": ("effect_share", "Card effects"),
    "spot": ("spot_share", "Score spot"),
    "challenges": ("challenge_share", "Challenges"),
}


@once
def timers_of(run: RunData) -> dict[str, Any]:
    """`reached` and `ended` are by shown point and last round."""
    shown, seats = shown_points(run), range(games_of(run).players.max())
    longest = max((run.rules(point)["max_rounds"] for point in shown), default=0)

    def measure(rows: Rows) -> Measures:
        draw, by_round = rows["election_draw"], rows.at(shown).by(rows["rounds"], longest + 2)
        drawn = rows.where(draw >= 0)
        best = np.fmax.reduce([rows[f"score_{seat}"] for seat in seats])
        return {
            "elections": drawn.sums(),
            "draw": drawn.sums(draw),
            "clogged": rows.sums(rows["clogged_rounds"]),
            "off_track": rows.sums(best > SCORE_TRACK),
            "reached": by_round.sums(),
            "ended": by_round.sums(rows["stalled"] == 0),
        }

    columns = ["election_draw", "clogged_rounds", "rounds", "stalled"]
    return tally(run, "games", [*columns, *(f"score_{seat}" for seat in seats)], measure)


@once
def letters_of(run: RunData) -> list[str]:
    """Every challenge in the lists of the shown points, once."""
    lists = (run.rules(point)["challenges"] for point in shown_points(run))
    return list(dict.fromkeys(row["letters"] for rows in lists for row in rows))


@once
def offers_of(run: RunData) -> dict[str, Any]:
    """`all_offers` and `all_completed` are by point; the rest by shown point and letters."""
    shown, letters = shown_points(run), letters_of(run)

    def measure(rows: Rows) -> Measures:
        completed = rows["completed_by"] >= 0
        each = rows.at(shown).by(rows.codes("letters", letters), len(letters))
        return {
            "all_offers": rows.sums(),
            "all_completed": rows.sums(completed),
            "offers": each.sums(),
            "completed": each.sums(completed),
            **{name: each.sums(rows[name]) for name in summed},
        }

    summed = ["points", "rounds_open", "decks_with_letters"]
    return tally(run, "challenges", ["letters", "completed_by", *summed], measure)


@once
def points_of(run: RunData) -> dict[str, Any]:
    """`all` leaves out points taken from rivals, which add up to nothing."""
    columns = [*SOURCES, "purchases", "workers"]
    sums = tally(run, "points", columns, lambda rows: {n: rows.sums(rows[n]) for n in columns})
    return sums | {"all": sum(sums[source] for source in SOURCES)}


def source_share(run: RunData, source: str) -> Estimate:
    return rate(points_of(run)[source], points_of(run)["all"])


def _source_figure(source: str) -> Figure:
    name, words = SOURCES[source]
    about = f"the share of all points that comes from: {words.lower()}"
    title, main = f"Points from {words.lower()}", source == "challenges"
    return Figure(name, title, about, SHARE, 0.02, lambda run: source_share(run, source), main=main)


def _for_each_player(name: str) -> Callable[[RunData], Estimate]:
    return lambda run: mean(points_of(run)[name], games_of(run).scores)


def _top_score(run: RunData) -> Estimate:
    games = games_of(run)
    winners = [games.sums["winners"][point] for point in range(len(run.cases()))]

    @cache
    def bounds(level: float) -> Limits:
        pairs = zip(winners, run.cases(), strict=True)
        ends: Floats = np.array(
            [each.quantile_limits(0.99, level, case.games_per_deal) for each, case in pairs]
        )
        return ends[:, 0], ends[:, 1]

    tops, plain = Estimate.exact([each.quantile(0.99) for each in winners]), games.mean("winner")
    return replace(tops, count=plain.count, folds=plain.folds, bounds=bounds)


def item_figures(run: RunData) -> list[Figure]:
    """Each challenge's completions per offer, at the shown points."""
    sums, shown, points = offers_of(run), shown_points(run), np.arange(len(run.cases()))
    if not shown:
        return []
    places = np.minimum(np.searchsorted(shown, points), len(shown) - 1)
    completions = rate(sums["completed"], sums["offers"])

    def figure(place: int, letters: str) -> Figure:
        def estimate(_: RunData) -> Estimate:
            return completions[places, place].where(np.isin(points, shown))

        about = f"completions per offer of {letters}"
        return Figure(
            f"completions_{letters}", f"{letters} completed", about, SHARE, 0.05, estimate
        )

    return [figure(place, letters) for place, letters in enumerate(letters_of(run))]


_FIGURES = (
    *map(_source_figure, SOURCES),
    Figure(
        "completions_per_offer",
        "Completions per offer",
        "the share of the challenges turned up that somebody completes",
        SHARE,
        0.02,
        lambda run: rate(offers_of(run)["all_completed"], offers_of(run)["all_offers"]),
        main=True,
    ),
    Figure(
        "challenges_completed",
        "Challenges completed",
        "challenges completed in a game, by all players together",
        PLAIN,
        0.25,
        lambda run: mean(offers_of(run)["all_completed"], games_of(run).count),
    ),
    Figure(
        "clog_rate",
        "Clogged rounds",
        "the share of rounds in which every open challenge needs four letters or more",
        SHARE,
        0.05,
        lambda run: rate(timers_of(run)["clogged"], games_of(run).sums["length"]),
    ),
    Figure(
        "mean_election_draw",
        "Election draw",
        "which draw from the market deck the Election is, on average",
        Unit("draws"),
        1.0,
        lambda run: mean(timers_of(run)["draw"], timers_of(run)["elections"]),
    ),
    Figure(
        "mean_purchases",
        "Purchases (not free or gained cards)",
        "cards that a player buys in a game, without those taken free or gained by an effect",
        Unit("cards"),
        0.5,
        _for_each_player("purchases"),
    ),
    Figure(
        "mean_workers",
        "Workers",
        "workers that a player owns at the end",
        Unit("workers"),
        0.25,
        _for_each_player("workers"),
    ),
    Figure(
        "winning_score_p99",
        "Winner's 99th percentile",
        "the score that the winner stays within in 99 games of 100",
        Unit("points", 0),
        3.0,
        _top_score,
    ),
    Figure(
        "off_track_rate",
        f"Games above {SCORE_TRACK}",
        f"the share of games whose winner ends beyond the score track's {SCORE_TRACK}",
        SHARE,
        0.01,
        lambda run: rate(timers_of(run)["off_track"], games_of(run).count),
    ),
)
BY_NAME = {figure.name: figure for figure in _FIGURES}
