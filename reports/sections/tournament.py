"""A tournament's ranking, match-up table and equilibrium."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reports.analysis.games import games_of
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import SHARE, Unit, listed
from reports.statistics.estimates import FOLDS, Estimate, Floats, Interval, bonferroni, rate
from reports.statistics.ratings import equilibrium, ratings

RATING = Unit("rating points", digits=0, signed=True)
SMALLEST_RATING_GAP = 7  # one percentage point of wins, between two players
_SMALLEST_SHARE = 0.005


@dataclass(frozen=True)
class Results:
    """One player count's fold sums, by lone strategy and field."""

    players: int
    names: list[str]
    wins: Floats
    games: Floats

    @cached_property
    def ratings(self) -> Estimate:
        return ratings(self.wins, self.games, self.players)

    @cached_property
    def order(self) -> Floats:
        return np.argsort(-np.nan_to_num(self.ratings.value, nan=-np.inf), kind="stable")

    @cached_property
    def ranked(self) -> list[str]:
        return [self.names[place] for place in self.order]

    @cached_property
    def both_ways(self) -> tuple[Floats, Floats]:
        """With two players, A against B also tells B against A."""
        if self.players > 2:
            return self.wins, self.games
        losses, games = (each.swapaxes(0, 1) for each in (self.games - self.wins, self.games))
        return self.wins + losses, self.games + games

    @cached_property
    def shares(self) -> Estimate:
        return rate(*(each[self.order][:, self.order] for each in self.both_ways))


def sections(run: RunData) -> list[Section]:
    """They come first in the report of a run whose kind is "tournament"."""
    counts = dict.fromkeys(values["players"] for values in run.values)
    results = (_results(run, players) for players in counts)
    return [_section(each) for each in results if np.isfinite(each.ratings.value).sum() > 1]


def _results(run: RunData, players: int) -> Results:
    played = games_of(run)
    names, by_strategy = played.strategies, played.by_strategy("wins")
    wins, games = np.zeros((2, len(names), len(names), FOLDS))
    for point, values in enumerate(run.values):
        if values["players"] == players:
            one, field = (names.index(values[key]) for key in ("one", "field"))
            wins[one, field], games[one, field] = by_strategy[point, one], played.count[point]
    return Results(players, names, wins, games)


def _section(results: Results) -> Section:
    names, players = results.ranked, results.players
    rated = results.ratings[results.order].intervals()
    chart = charts.dots(
        f"{names[0]} rates highest with {players} players", names, {"": rated}, "Rating", RATING
    )
    order = listed((f"{n} {RATING.number(r.value)}" for n, r in zip(names, rated, strict=True)), 20)
    ranking_in_words = Finding(f"Ratings with {players} players: {order}.", "", 96, chart)
    findings = [ranking_in_words, _leader(results, chart)]
    columns: dict[str, list[Interval]] = {"rating": rated}
    if players == 2 and (results.both_ways[1].any(axis=-1) | np.eye(len(names), dtype=bool)).all():
        mix = equilibrium(*results.both_ways)[:, results.order]
        columns["equilibrium"] = [Interval(*row) for row in mix.T.tolist()]
        findings.append(_mix(names, columns["equilibrium"]))
    ranking = list(zip(names, *columns.values(), strict=True))
    heads: list[Column | str] = [
        "Strategy",
        Column("Rating", RATING),
        Column("Share of the equilibrium mix", SHARE),
    ]
    shares = [results.shares[row].intervals() for row in range(len(names))]
    return Section(
        f"Tournament with {players} players",
        findings,
        [chart, _match_up_chart(results)],
        [
            Table("Ratings", heads[: 1 + len(columns)], ranking),
            Table(
                "Match-ups: the row's share of the wins against the column",
                ["Strategy", *(Column(name, SHARE) for name in names)],
                [[name, *row] for name, row in zip(names, shares, strict=True)],
            ),
        ],
        _method(players),
        summary={
            f"ratings_{players}": [
                dict(zip(["strategy", *columns], row, strict=True)) for row in ranking
            ],
            f"match_ups_{players}": [
                {"one": one, "field": field, "wins": share}
                for one, row in zip(names, shares, strict=True)
                for field, share in zip(names, row, strict=True)
                if one != field
            ],
        },
    )


def _leader(results: Results, chart: Chart) -> Finding:
    first, second = results.order[:2]
    pairs = len(results.names) * (len(results.names) - 1) // 2
    gap = (results.ratings[first] - results.ratings[second]).interval(bonferroni(pairs))
    direct = results.shares[0, 1].interval()
    text = (
        f"With {results.players} players, {results.ranked[0]} rates highest, by {RATING.show(gap)} "
        f"over {results.ranked[1]}. In their match-up it wins {SHARE.show(direct)}, where a fair "
        f"share is {SHARE.show(1 / results.players)}."
    )
    return Finding(text, gap.verdict(SMALLEST_RATING_GAP), 95, chart, gap)


def _mix(names: list[str], shares: list[Interval]) -> Finding:
    used = {
        n: share for n, share in zip(names, shares, strict=True) if share.value > _SMALLEST_SHARE
    }
    mix = listed(f"{name} {SHARE.show(share)}" for name, share in used.items())
    return Finding(f"With 2 players, the mix that none of these strategies beats is {mix}.", "", 94)


def _match_up_chart(results: Results) -> Chart:
    fair, names = 1 / results.players, results.ranked
    low, high = results.shares.limits(bonferroni(int(results.games.any(axis=-1).sum())))
    return charts.heat_map(
        f"{names[0]} beats {(low[0] > fair).sum()} of the {len(names) - 1} others",
        results.shares.value,
        names,
        names,
        "Its opponent" if results.players == 2 else "In all the other seats",
        "",
        Unit(digits=0, percent=True),
        centre=fair,
        faint=~((low > fair) | (high < fair)),
        note="Each row's share of the wins. In brackets: it cannot be told from a fair share.",
    )


def _method(players: int) -> str:
    seats = "Each pair played" if players == 2 else "Each strategy played a field of each other one"
    mix = (
        "\n\nThe equilibrium is how often to pick each strategy so that none wins more than "
        "half against you. Its ranges come from resampling the deals."
    )
    return (
        f"{seats}, on the same deals, once in every seating. Games that share a deal count as one "
        "observation.\n\nRatings average 0; 400 points are ten times the odds of winning. "
        "One number cannot show a circle of wins, so read the match-ups too."
    ) + (mix if players == 2 else "")
