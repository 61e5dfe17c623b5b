"""Length, seats, scores, strategies and lead changes, for any game."""

import numpy as np

from reports.analysis.games import games_of
from reports.analysis.general_figures import (
    WIN_SHARE_THAT_MATTERS,
    length_figures,
    mean_lead_changes,
    mean_margin,
    mean_score,
    mean_winning_score,
    sd_score,
    seat_advantage,
    seat_figure,
    stall_rate,
    tie_rate,
)
from reports.analysis.points import (
    at_point,
    each_point,
    players_named,
    point_table,
    short_label,
    shown_labels,
    shown_points,
    value_range,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Chart, Column, Columns, Finding, Section, Table
from reports.page.words import POINTS, SHARE, SHARE_POINTS, WHOLE, Unit, listed
from reports.statistics.estimates import Verdict, bonferroni

LENGTH = "Game length"
_UNEQUAL_PLAYERS = Finding(
    "The players here have different strategies, and a gap in skill can hide a seat's edge. "
    "To judge the seats, give them all one strategy."
)
_NO_CHANGE = Column("Games with none", SHARE)
_SEVERITY = [Verdict.NEGLIGIBLE, Verdict.UNDECIDED, Verdict.MATTERS]


def general_sections(run: RunData) -> list[Section]:
    writers = (_length, _seats, _strategies, _scores, _lead_changes)
    return [section for writer in writers if (section := writer(run))]


def _length(run: RunData) -> Section:
    games, name = games_of(run), run.manifest.game.length
    mean, unit = games.length, Unit(name)
    lengths = {label: games.sums["lengths"][point] for point, label in shown_labels(run).items()}
    title = f"A game lasts {value_range(run, mean, unit)} on average"
    chart = charts.histogram(title, lengths, name.capitalize())
    finding = Finding(f"On average a game lasts {each_point(run, mean, unit)}.", "", 25, chart)
    tables = [point_table(run, "Length", [*length_figures(name), stall_rate])]
    method = (
        "Every game counts, a stalled one at the length where it was stopped. The spread is the "
        f"standard deviation. {players_named(run)}"
    )
    return Section(LENGTH, [finding, usual_lengths(run), *stalls(run)], [chart], tables, method)


def usual_lengths(run: RunData) -> Finding:
    def middle(point: int) -> str:
        low, high = games_of(run).sums["lengths"][point].quantile([0.05, 0.95])
        span = WHOLE.number(low) + (f" to {WHOLE.number(high)}" if high > low else "")
        return f"{span} {run.manifest.game.length}{at_point(run, point)}"

    return Finding(f"Nine games in ten last {listed(map(middle, shown_points(run)))}.")


def stalls(run: RunData) -> list[Finding]:
    """About the point where most games stall, if any does."""
    rates = games_of(run).rate("stalled")
    point = int(np.nanargmax(rates.value))
    interval = rates[point].interval(bonferroni(len(run.played_points)))
    if not interval.value:
        return []
    verdict = interval.verdict(0.01)
    text = f"{SHARE.show(interval)} of games never ended by themselves{at_point(run, point)}."
    return [Finding(text, verdict, 80 if verdict == Verdict.MATTERS else 0, interval=interval)]


def _seats(run: RunData) -> Section:
    games, labels = games_of(run), shown_labels(run)
    seats = range(max(games.players[list(labels)]))
    level = bonferroni(len(run.played_points))
    advantages = games.seat_advantage.intervals(level)
    verdicts = [each.verdict(WIN_SHARE_THAT_MATTERS) for each in advantages]
    worst = max(
        run.played_points, key=lambda at: (_SEVERITY.index(verdicts[at]), advantages[at].value)
    )
    titles = {
        Verdict.MATTERS: f"The seats are not fair{at_point(run, worst)}",
        Verdict.NEGLIGIBLE: "Every seat wins within 2 points of its fair share",
        Verdict.UNDECIDED: "It is not yet clear whether the seats are fair",
    }
    offsets = games.seat_wins - 1 / games.players[:, None]
    title = titles[verdicts[worst]]
    series = {label: offsets[point, : len(seats)] for point, label in labels.items()}
    axis = "Wins beyond a fair share, in percentage points"
    chart = charts.changes(title, [f"Seat {seat}" for seat in seats], series, axis, SHARE_POINTS)

    def finding(point: int) -> Finding:
        shares, fair = games.seat_wins.value[point], 1 / games.players[point]
        seat = int(np.nanargmax(np.abs(shares - fair).round(12)))
        text = (
            f"Seat {seat} wins {SHARE.number(shares[seat])} of games{at_point(run, point)}, "
            f"{SHARE_POINTS.show(advantages[point])} {'above' if shares[seat] >= fair else 'below'}"
            f" a fair share. No seat is farther off."
        )
        rank = (60 if verdicts[point] == Verdict.MATTERS else 20) * (point == worst)
        return Finding(text, verdicts[point], rank, chart, advantages[point])

    figures = [*map(seat_figure, range(games.players.max())), seat_advantage]
    unequal = any(len(set(case.strategies)) > 1 for case in run.cases())
    findings = [*map(finding, sorted({*labels, worst})), *([_UNEQUAL_PLAYERS] if unequal else [])]
    method = (
        "Seat 0 starts. Games cycle through every seating of the strategies, so no seat has the "
        "better player, and tied players share the win. A seat matters if it is 2 percentage "
        "points or more from a fair share. The sentences' intervals hold for all seats and points "
        f"at once; the table's hold for each point. {players_named(run)}"
    )
    return Section("Seats", findings, [chart], [point_table(run, "Wins by seat", figures)], method)


def _strategies(run: RunData) -> Section | None:
    games, labels = games_of(run), shown_labels(run)
    mixed = [point for point in labels if len(set(run.cases()[point].strategies)) > 1]
    if not mixed:
        return None
    edges = games.strategy_wins - 1 / games.players[:, None]
    bests = {point: int(np.nanargmax(edges.value[point])) for point in mixed}
    leaders = dict.fromkeys(games.strategies[best] for best in bests.values())
    series = {labels[point]: games.strategy_wins[point] for point in mixed}
    axis = "Games won by a player of the strategy"
    chart = charts.dots(f"{listed(leaders)} won most often", games.strategies, series, axis, SHARE)

    level = bonferroni(len(games.strategies) * len(mixed))
    leads = {point: edges[point, best].interval(level) for point, best in bests.items()}
    clearest = max(mixed, key=lambda point: np.nan_to_num(leads[point].low, nan=-1))

    def finding(point: int, best: int) -> Finding:
        shares = games.strategy_wins[point].intervals(level)
        share, verdict = shares[best], leads[point].verdict(WIN_SHARE_THAT_MATTERS)
        others = [at for at, each in enumerate(shares) if each.known and at != best]
        text = (
            f"{games.strategies[best]} wins most{at_point(run, point)}: {SHARE.show(share)} of its "
            f"games, where an even share is {SHARE.number(1 / games.players[point])}."
        )
        for second in sorted(others, key=lambda at: -shares[at].value)[:1]:
            text += f" Next is {games.strategies[second]}, with {SHARE.show(shares[second])}."
        elsewhere = [games.strategies[b] + at_point(run, p) for p, b in bests.items() if b != best]
        if elsewhere and point == clearest:
            text += f" Elsewhere the most wins go to {listed(elsewhere)}."
        return Finding(text, verdict, 65 * (point == clearest), chart, share)

    findings = [finding(point, best) for point, best in bests.items()]
    method = (
        "Games cycle through every seating, so each strategy has each seat equally often. A "
        "strategy that fills two seats is counted once for each. It matters if it wins 2 "
        "percentage points more than an even share."
    )
    return Section("Strategies", findings, [chart], [_strategy_table(run)], method)


def _strategy_table(run: RunData) -> Table:
    games = games_of(run)
    points = run.played_points if len(run.cases()) <= 12 else shown_points(run)
    wins, scores = games.strategy_wins[points], games.strategy_scores[points]
    labels = [short_label(run, point) for point in points for _ in games.strategies]
    columns: Columns = ["Point", "Strategy", Column("Wins", SHARE), Column("Mean score", POINTS)]
    cells = (labels, games.strategies * len(points), wins, scores)
    first = 0 if len(run.cases()) > 1 else 1
    table = Table.of("Wins and scores by strategy", columns[first:], cells[first:])
    return table.in_order(np.flatnonzero(np.isfinite(wins.value)))


def _scores(run: RunData) -> Section:
    scores, margins, ties = (
        each_point(run, each.of(run), each.unit) for each in (mean_score, mean_margin, tie_rate)
    )
    chart, figures = _score_chart(run), (mean_score, sd_score, mean_winning_score, mean_margin)
    findings = [Finding(f"On average a player scores {scores}.", "", 10, chart)]
    findings += [Finding(f"The winner is ahead by {margins}."), Finding(f"Ties make up {ties}.")]
    tables = [point_table(run, "Scores", [*figures, tie_rate])]
    method = (
        "Means of final scores, stalled games included. The margin is the winner's lead over the "
        f"runner-up, and the spread is the standard deviation. {players_named(run)}"
    )
    return Section("Scores", findings, [chart], tables, method)


def _score_chart(run: RunData) -> Chart:
    games, labels = games_of(run), shown_labels(run)
    title = f"Winners score {value_range(run, games.mean('winner'), POINTS)} on average"
    if len(labels) > 1:
        winners = {label: games.sums["winners"][point] for point, label in labels.items()}
        return charts.histogram(title, winners, "The winner's score")
    (point,) = labels
    both = {"Winner": games.sums["winners"][point], "Runner-up": games.sums["runners_up"][point]}
    return charts.histogram(title + at_point(run, point), both, "Score")


def _lead_changes(run: RunData) -> Section | None:
    games = games_of(run)
    if "lead_changes" not in games.sums:
        return None
    changes, never = mean_lead_changes.of(run), games.rate("wire_to_wire")
    labels = shown_labels(run)
    counts = {label: games.sums["lead_change_counts"][point] for point, label in labels.items()}
    title = f"In {value_range(run, never, SHARE)} of games the first leader is never overtaken"
    chart = charts.histogram(title, counts, "Lead changes in a game")
    table = point_table(run, "Lead changes", [mean_lead_changes, (_NO_CHANGE, never)])
    text = f"In a game the lead changes hands {each_point(run, changes, Unit('times', 2))}."
    findings = [Finding(text, rank=10, chart=chart)]
    method = (
        "The lead is taken as each round ends, and a tie leaves it where it was. Few changes may "
        f"mean that a lead snowballs, or only that early points count. {players_named(run)}"
    )
    return Section("Lead changes", findings, [chart], [table], method, watched=True)
