"""A tournament's ranking, match-up table and equilibrium."""

import math

import numpy as np

from reports.analysis.games import MatchUps
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section, Table
from reports.page.words import SHARE, Unit, counted, listed, spelt
from reports.sections.sides import ranking
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, bonferroni
from reports.statistics.ratings import equilibrium, ratings

RATING = Unit("rating points", digits=0, signed=True)
SMALLEST_RATING_GAP = 7  # one percentage point of wins, between two players
_SMALLEST_SHARE = 0.005
_RATING_COLUMNS = (
    "Strategy",
    Column("Rating", RATING),
    Column("Share of the equilibrium mix", SHARE),
)


def sections(run: RunData) -> list[Section]:
    """They come first in the report of a run whose kind is "tournament"."""
    counts = np.array([values["players"] for values in run.values])
    by_count = (np.flatnonzero(counts == each).tolist() for each in dict.fromkeys(counts))
    if not run.manifest.game.outcome.is_contest:
        return [_without_ratings(run, points) for points in by_count]
    return list(filter(None, (_section(MatchUps(run, ("one", "field"), at)) for at in by_count)))


def _without_ratings(run: RunData, points: list[int]) -> Section:
    """Between two players, a match-up tells of both."""
    players = run.values[points[0]]["players"]
    keys = ("one", "field") if players == 2 else ("one",)
    entries = dict.fromkeys((at, run.values[at][key]) for at in points for key in keys)
    table = counted(players, "player")
    return ranking(run, f"Tournament with {table}", list(entries), f" with {table}", 95)


def _section(played: MatchUps) -> Section | None:
    players, rated = played.seats, ratings(*played.grid, played.sides)
    if np.isfinite(rated.value).sum() < 2:
        return None
    order = np.argsort(-np.nan_to_num(rated.value, nan=-np.inf), kind="stable")
    names, rated, shares = [played.names[at] for at in order], rated[order], played.shares(order)
    chart = charts.dots("How each strategy rates", names, rated, "Rating", RATING)
    findings = [_leader(played, order, names, rated, chart)]
    cells: dict[str, Cells] = {"strategy": names, "rating": rated}
    if players == 2 and (played.both_ways[1].any(axis=-1) | np.eye(len(names), dtype=bool)).all():
        mix = [Interval(*row) for row in equilibrium(*played.both_ways).T[order].tolist()]
        cells["equilibrium"] = mix
        findings.append(_mix(names, mix))
    ranked = Table.of("Ratings", _RATING_COLUMNS[: len(cells)], cells.values())
    match_ups = Table(
        "Match-ups: the row's share of the wins against the column",
        ["Strategy", *(Column(name, SHARE) for name in names)],
        [[name, *shares[row].intervals()] for row, name in enumerate(names)],
    )
    pairs = [
        {"one": one, "field": field, "wins": share}
        for one, *row in match_ups.rows
        for field, share in zip(names, row, strict=True)
        if one != field
    ]
    return Section(
        f"Tournament with {players} players",
        findings,
        [chart, _match_up_chart(played, order)],
        [ranked, match_ups],
        _method(players),
        summary={f"ratings_{players}": ranked.records(*cells), f"match_ups_{players}": pairs},
    )


def _beaten(played: MatchUps, order: Floats) -> tuple[Floats, Floats]:
    """For each of the others, whether the first surely beats it, and its smaller lead over it.

    To beat it is to win more than a fair share alone among its like, and to hold it below one.
    """
    level, shares = bonferroni(int(played.grid[1].any(axis=-1).sum())), played.shares(order)
    alone, in_the_field = shares[0, 1:] - played.fair, played.fair - shares[1:, 0]
    is_sure = (alone.limits(level)[0] > 0) & (in_the_field.limits(level)[0] > 0)
    return is_sure, np.fmin(alone.value, in_the_field.value)


def _leader(
    played: MatchUps, order: Floats, names: list[str], rated: Estimate, chart: Chart
) -> Finding:
    """A rating is an average, so the strongest must also beat each of the others."""
    gap = (rated[0] - rated[1]).interval(bonferroni(math.comb(len(names), 2)))
    verdict, (beaten, leads) = gap.verdict(SMALLEST_RATING_GAP), _beaten(played, order)
    rival, first = 1, names[0]
    lead, action = f"{first} is the strongest", f"Judge the game with --strategies {first}."
    if verdict == Verdict.NEGLIGIBLE:
        lead, action = f"{first} and {names[1]} share the lead", "Judge the game with either."
    elif not gap.low > 0:
        lead, action = f"{first} leads, but not surely", "Play more games (--games) to tell."
    elif not beaten.all():
        rival = 1 + int(np.where(beaten, np.inf, np.nan_to_num(leads)).argmin())
        lead, verdict = f"{first} is not shown to beat {names[rival]}", Verdict.UNDECIDED
        lead += " both ways" if played.seats > 2 else ", though it rates highest"
        action = f"Judge the game with {first} and with {names[rival]}, and trust what both find."
    shares, other = played.shares(order).value, names[rival]
    won, lost, fair = map(SHARE.show, (shares[0, rival], shares[rival, 0], played.fair))
    text = f"With {spelt(played.seats)} players, {lead}. "
    if played.seats == 2:
        text += f"Against {other}, {first} wins {won}, where a fair share is {fair}."
    else:
        text += (
            f"A lone {first} wins {won} against {other}, and a lone {other} {lost} against "
            f"{first}. A fair share is {fair}."
        )
    trust = f"That is among these {len(names)} strategies only."
    return Finding(text, verdict, 95, chart, gap, trust=trust, action=action)


def _mix(names: list[str], shares: list[Interval]) -> Finding:
    used = {
        n: share for n, share in zip(names, shares, strict=True) if share.value > _SMALLEST_SHARE
    }
    mix = listed(f"{name} {SHARE.show(share)}" for name, share in used.items())
    return Finding(f"The mix that none of these strategies beats is {mix}.")


def _match_up_chart(played: MatchUps, order: Floats) -> Chart:
    level = bonferroni(int(played.grid[1].any(axis=-1).sum()))
    beaten = _beaten(played, order)[0].sum()
    others = counted(len(order) - 1, "rival")
    title = f"Of {others}, {played.names[order[0]]} surely beats {beaten or 'none'}"
    axis = "Its opponent" if played.seats == 2 else "In all the other seats"
    note = "Each row's share of the wins. In brackets: it cannot be told from a fair share."
    return played.chart(title, order, level, axis, note)


def _method(players: int) -> str:
    seats = "Each pair played" if players == 2 else "Each strategy played a field of each other one"
    mix = (
        "\n\nThe equilibrium is how often to pick each strategy so that none wins more than "
        "half against you. Its ranges come from resampling the deals."
    )
    return (
        f"{seats}, on the same deals, once in every seating. Games that share a deal count as one "
        "observation.\n\nRatings average 0; 400 points are ten times the odds of winning. "
        "The strongest must also beat each of the others, both alone and as the field."
    ) + (mix if players == 2 else "")
