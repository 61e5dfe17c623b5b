"""How long the Election takes to come, as watched in ordinary games."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.analysis.general_figures import stall_rate
from reports.analysis.points import (
    at_point,
    depending,
    players_named,
    point_table,
    record_table,
    shown_labels,
    value_range,
)
from reports.data import RunData
from reports.magic_city.figures import mean_election_draw, mean_purchases, timers_of
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section
from reports.page.words import ROUNDS, SHARE, listed
from reports.sections.general import stalls, usual_lengths
from reports.statistics.estimates import Estimate, rate
from reports.statistics.histograms import Histogram

TIMER = "Election-timer length"
_FEWEST_GAMES_GOING = 50
_BY_ROUND = {
    "round": Column("Round"),
    "share": Column("Games that end in it", SHARE),
    "chance_of_ending": Column("Chance, once reached", SHARE),
}


def no_purchase_rounds(rules: Mapping[str, Any]) -> Histogram:
    """If nobody takes a market card, one is drawn each round, and the Election's place decides."""
    dealt = rules["players"] * rules["draft_size"] + 3 * rules["market_row_size"]
    last = rules["market_deck_size"] - dealt + 1
    rounds = np.minimum(np.arange(last - rules["election_window"], last + 1), rules["max_rounds"])
    return Histogram(*np.unique(rounds, return_counts=True))


def no_purchase_mean(rules: Mapping[str, Any]) -> float:
    curve = no_purchase_rounds(rules)
    return float(np.average(curve.values, weights=curve.counts))


def section(run: RunData) -> Section:
    games, labels = games_of(run), shown_labels(run)
    rounds = games.length
    slowest = np.array([no_purchase_mean(run.rules(point)) for point in range(len(run.cases()))])
    unhurried = value_range(run, Estimate.exact(slowest), ROUNDS)
    title = "How long games last"
    series = {label: games.sums["lengths"][point] for point, label in labels.items()}
    exact = {label: no_purchase_rounds(run.rules(point)) for point, label in labels.items()}
    note = "Dashed: the exact curve if nobody takes a market card or moves the market."
    chart = charts.histogram(title, series, "Rounds", exact=exact, note=note)
    text = (
        f"Games last {value_range(run, rounds, ROUNDS)} on average{depending(run)}. "
        f"If nobody took a market card, they would last {unhurried}."
    )
    columns: list[Figure | tuple[Column, Cells]] = [
        (Column("Mean rounds", ROUNDS), rounds),
        (Column("Spread", ROUNDS), games.length_spread),
        (Column("Rounds with no purchases", ROUNDS), slowest),
        *(mean_election_draw, mean_purchases, replace(stall_rate, title="Stalled")),
    ]
    rows, asked = _round_rows(run), "election_timer" in run.manifest.series
    action = "" if asked else "To find the deck size for a wanted length, add --ask election_timer."
    return Section(
        TIMER,
        [Finding(text, rank=70, chart=chart, action=action), usual_lengths(run), *stalls(run)],
        [chart, *_ending_chart(run)],
        [
            point_table(run, "Rounds", columns),
            record_table(run, "When the game ends", _BY_ROUND, rows),
        ],
        "The Election is one of the last cards of the market deck, each place equally likely. The "
        "market draws one card a round, which gives the exact no-purchase curve; each card taken "
        "draws one more. The chance of ending is the share of the games that reach a round which "
        f"end in it, shown while at least {_FEWEST_GAMES_GOING} do. A stalled game counts at the "
        f"round where it was stopped, and never as ending. {players_named(run)}",
        watched=True,
        summary={"timer_by_round": rows},
    )


def _ending(run: RunData) -> Estimate:
    """By shown point and round, the chance that a game which has got there ends."""
    sums = timers_of(run)
    going = sums["reached"][:, ::-1].cumsum(axis=1)[:, ::-1]
    return rate(sums["ended"], going).where(going.sum(axis=-1) >= _FEWEST_GAMES_GOING)


def _ending_chart(run: RunData) -> list[Chart]:
    ending, labels = _ending(run), shown_labels(run)
    rounds = np.flatnonzero((ending.value > 0).any(axis=0))
    if len(rounds) < 2:
        return []
    rounds = np.arange(rounds[0], rounds[-1] + 1)
    likely = [
        f"round {np.argmax(chances >= 0.1)}{at_point(run, point)}"
        for point, chances in zip(labels, ending.value, strict=True)
        if (chances >= 0.1).any()
    ]
    title = "The chance that a round is the last "
    title += f"passes 10% in {listed(likely)}" if likely else "stays below 10%"
    series = {label: ending[place, rounds] for place, label in enumerate(labels.values())}
    return [charts.lines(title, rounds, series, "Round", "Chance of ending, once reached", SHARE)]


def _round_rows(run: RunData) -> list[dict[str, Any]]:
    ended, rows, ending = timers_of(run)["ended"], [], _ending(run)
    for place, point in enumerate(shown_labels(run)):
        rounds = np.flatnonzero(ended[place].any(axis=-1))
        shares = rate(ended[place, rounds], games_of(run).count[point]).intervals()
        chances = ending[place, rounds].intervals()
        rows += [
            {"point": point, "round": int(number), "share": share, "chance_of_ending": chance}
            for number, share, chance in zip(rounds, shares, chances, strict=True)
        ]
    return rows
