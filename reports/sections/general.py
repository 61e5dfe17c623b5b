"""Length, seats, scores, strategies and lead changes, for any game."""

from dataclasses import replace

import numpy as np

from reports.analysis.figures import (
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
from reports.analysis.games import games_of
from reports.analysis.points import (
    at_point,
    claim_at,
    players_named,
    point_table,
    short_label,
    shown_labels,
    value_range,
    which_is_which,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section, Table
from reports.page.words import POINTS, SHARE, SHARE_POINTS, WHOLE, Unit, listed, seat_name
from reports.statistics.estimates import Interval, Verdict, bonferroni

LENGTH = "Game length"
_BEST_STRATEGY = {
    Verdict.MATTERS: "If these should be equally good ways to play, weaken what it relies on.",
    Verdict.UNDECIDED: "Play more games (--games) to tell.",
}
_MORE_SKILL = "It is simply the more skilful player, so this calls for no change to the game."
_NO_CHANGE = Column("Games with none", SHARE)
_SEVERITY = [Verdict.NEGLIGIBLE, Verdict.UNDECIDED, Verdict.MATTERS]


def general_sections(run: RunData) -> list[Section]:
    """Those about who wins give way to `outcome_sections`, where players have other aims."""
    outcome = run.manifest.game.outcome
    of_wins = (
        [*([_seats] if not outcome.teams else []), _strategies, _scores]
        if outcome.is_contest
        else []
    )
    has_rivals = any(len(case.strategies) > 1 for case in run.cases())
    writers = (_length, *of_wins, *([_lead_changes] if has_rivals else []))
    return [section for writer in writers if (section := writer(run))]


def _length(run: RunData) -> Section:
    games, name = games_of(run), run.manifest.game.length
    mean, unit = games.length, Unit(name)
    lengths = {label: games.sums["lengths"][point] for point, label in shown_labels(run).items()}
    chart = charts.histogram("How long games last", lengths, name.capitalize())
    text = (
        f"A game lasts {value_range(run, mean, unit)} on average.{which_is_which(run, mean, unit)}"
    )
    aim = to_aim_for(f"mean_{name}", "length")
    findings = [Finding(text, "", 25, chart, action=aim), usual_lengths(run)]
    ends = [games.sums["lengths"][point].quantile([0, 1]) for point in run.played_points]
    if np.ptp(ends) == 0:  # The rules fix the length, so it is no news.
        findings = [Finding(f"Every game lasts {value_range(run, mean, Unit(name, 0))}.")]
    tables = [point_table(run, "Length", [*length_figures(name), stall_rate])]
    method = (
        "Every game counts, a stalled one at the length where it was stopped. The spread is the "
        f"standard deviation. {players_named(run)}"
    )
    return Section(LENGTH, [*findings, *stalls(run)], [chart], tables, method)


def to_aim_for(figure: str, what: str) -> str:
    return f"For another {what}, give {figure} a range under [targets], and run balance tune."


def usual_lengths(run: RunData) -> Finding:
    def middle(point: int) -> str:
        low, high = games_of(run).sums["lengths"][point].quantile([0.05, 0.95])
        span = WHOLE.number(low) + (f" to {WHOLE.number(high)}" if high > low else "")
        return f"{span} {run.manifest.game.length}{at_point(run, point)}"

    return Finding(f"Nine games in ten last {listed(map(middle, run.shown_points))}.")


def stalls(run: RunData) -> list[Finding]:
    """About the point where most games stall, if any does."""
    rates = games_of(run).rate("stalled")
    point = int(np.nanargmax(rates.value))
    interval = rates[point].interval(bonferroni(len(run.played_points)))
    if not interval.value:
        return []
    verdict = interval.verdict(0.01)
    claim = f"{SHARE.number(interval.value)} of games never ended by themselves"
    rank = 80 if verdict == Verdict.MATTERS else 0
    action = "Replay one, under “Games worth a look”, to see what keeps it going."
    return [Finding(claim_at(run, point, claim), verdict, rank, interval=interval, action=action)]


def _seats(run: RunData) -> Section:
    games, labels = games_of(run), shown_labels(run)
    level = bonferroni(len(run.played_points))
    advantages = games.seat_advantage.intervals(level)
    verdicts = [each.verdict(WIN_SHARE_THAT_MATTERS) for each in advantages]
    worst = max(
        run.played_points, key=lambda at: (_SEVERITY.index(verdicts[at]), advantages[at].value)
    )
    offsets = games.seat_wins - 1 / games.players[:, None]
    labels |= {worst: short_label(run, worst)} if worst not in labels else {}
    seats = range(max(games.players[list(labels)]))
    series = {label: offsets[point, : len(seats)] for point, label in labels.items()}
    title, axis = "Each seat's wins, beyond a fair share", "Percentage points"
    chart = charts.changes(title, [*map(seat_name, seats)], series, axis, SHARE_POINTS)
    shares, fair = games.seat_wins.value[worst], 1 / games.players[worst]
    seat = int(np.nanargmax(np.abs(shares - fair).round(12)))
    finding = _seat_finding(run, worst, seat, shares[seat], fair, advantages[worst])
    figures = [*map(seat_figure, range(games.players.max())), seat_advantage]
    findings = [replace(finding, chart=chart)]
    method = (
        "Games cycle through every seating of the strategies, so no seat has the better player, "
        "and tied players share the win. A seat matters if it is 2 percentage points or more from "
        "a fair share. The verdict holds for all seats and settings at once; the table's "
        f"intervals hold for each setting. {players_named(run)}"
    )
    return Section("Seats", findings, [chart], [point_table(run, "Wins by seat", figures)], method)


def _seat_finding(
    run: RunData, point: int, seat: int, share: float, fair: float, advantage: Interval
) -> Finding:
    """About the seat that is farthest from a fair share."""
    verdict, who = advantage.verdict(WIN_SHARE_THAT_MATTERS), f"the {seat_name(seat)}"
    wins = f"wins {SHARE.number(share)} of games, where {SHARE.number(fair)} is fair"
    if verdict == Verdict.MATTERS:
        claim = f"{who.capitalize()} wins too {'often' if share > fair else 'seldom'}"
        cure = "less" if share > fair else "more"
        action = (
            f"Try a rule that starts {who} with a little {cure}, such as points, money or cards. "
            "To find the amount, put that rule under [tune] and seat_advantage under [targets]."
        )
        text = f"{claim_at(run, point, claim)} That seat {wins}."
        return Finding(text, verdict, 60, interval=advantage, action=action)
    if all(len(set(case.strategies)) > 1 for case in run.cases()):
        # The better player may win from any seat, which hides what a seat is worth to equals.
        verdict, lead = Verdict.UNDECIDED, "Unequal players cannot show that the seats are fair."
        action = "To judge the seats, give them all one strategy."
    elif verdict == Verdict.NEGLIGIBLE:
        lead, action = "The seats are fair.", "Leave the turn order as it is."
    else:
        uneven = "The seats differ, but perhaps by too little to matter."
        lead = uneven if advantage.low > 0 else "These games cannot tell if the seats are fair."
        action = "Play more games (--games) to tell."
    text = f"{lead} {claim_at(run, point, f'The farthest off, {who}, {wins}')}"
    return Finding(text, verdict, 20, interval=advantage, action=action)


def _strategies(run: RunData) -> Section | None:
    games, labels = games_of(run), shown_labels(run)
    mixed = [point for point in labels if len(set(run.cases()[point].strategies)) > 1]
    if not mixed:
        return None
    edges = games.strategy_wins - games.even[:, None]
    bests = {point: int(np.nanargmax(edges.value[point])) for point in mixed}
    series = {labels[point]: games.strategy_wins[point] for point in mixed}
    axis = "Games won by a player of the strategy"
    title, evens = "How often each strategy wins", set(games.even[mixed])
    even = evens.pop() if len(evens) == 1 else None
    chart = charts.dots(title, games.strategies, series, axis, SHARE, reference=even)

    level = bonferroni(len(games.strategies) * len(mixed))
    leads = {point: edges[point, best].interval(level) for point, best in bests.items()}
    clearest = max(mixed, key=lambda point: np.nan_to_num(leads[point].low, nan=-1))

    def finding(point: int, best: int) -> Finding:
        shares = games.strategy_wins[point].intervals(level)
        share, verdict = shares[best], leads[point].verdict(WIN_SHARE_THAT_MATTERS)
        others = [at for at, each in enumerate(shares) if each.known and at != best]
        text = (
            f"{claim_at(run, point, f'{games.strategies[best]} wins most')} It takes "
            f"{SHARE.number(share.value)} of its games, where an even share is "
            f"{SHARE.number(games.even[point])}."
        )
        for second in sorted(others, key=lambda at: -shares[at].value)[:1]:
            text += f" Next is {games.strategies[second]}, with {SHARE.show(shares[second].value)}."
        elsewhere = dict.fromkeys(games.strategies[b] for b in bests.values() if b != best)
        if elsewhere and point == clearest:
            text += f" Elsewhere the most wins go to {listed(elsewhere)}."
        action = _BEST_STRATEGY.get(verdict, "")
        if verdict == Verdict.MATTERS and _outclasses(run, point, games.strategies[best]):
            action = _MORE_SKILL
        action *= point == clearest
        return Finding(text, verdict, 65 * (point == clearest), chart, share, action=action)

    findings = [finding(point, best) for point, best in bests.items()]
    method = (
        "Games cycle through every seating, so each strategy has each seat equally often. A "
        "strategy that fills two seats is counted once for each. It matters if it wins 2 "
        "percentage points more than an even share."
    )
    return Section("Strategies", findings, [chart], [_strategy_table(run)], method)


def _outclasses(run: RunData, point: int, best: str) -> bool:
    """Whether the winner learns or searches, or meets only `random`: those are not styles."""
    # A user's function may have the name of one of ours.
    names = {label: each.name for label, each in run.manifest.strategies.items() if not each.file}
    others = {names.get(label) for label in run.cases()[point].strategies if label != best}
    kind = names.get(best, "").partition(":")[0]
    return kind in ("learned", "search") or others == {"random"}


def _strategy_table(run: RunData) -> Table:
    games = games_of(run)
    points = run.played_points if len(run.cases()) <= 12 else run.shown_points
    wins, scores = games.strategy_wins[points], games.strategy_scores[points]
    labels = [short_label(run, point) for point in points for _ in games.strategies]
    columns: dict[Column | str, Cells] = {"Strategy": games.strategies * len(points)}
    columns |= {"Setting": labels} if len(run.cases()) > 1 else {}
    columns |= {Column("Wins", SHARE): wins, Column("Mean score", POINTS): scores}
    table = Table.of("Wins and scores by strategy", columns, columns.values())
    return table.in_order(np.flatnonzero(np.isfinite(wins.value)))


def _scores(run: RunData) -> Section:
    scores, margins, ties = (
        value_range(run, each.of(run), each.unit) for each in (mean_score, mean_margin, tie_rate)
    )
    chart, figures = _score_chart(run), (mean_score, sd_score, mean_winning_score, mean_margin)
    text = (
        f"A player scores {scores} on average.{which_is_which(run, mean_score.of(run), POINTS)} "
        f"The winner is ahead by {margins}. Ties make up {ties} of games."
    )
    findings = [Finding(text, "", 10, chart)]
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
    text = f"The lead changes hands {value_range(run, changes, Unit('times'))} in a game."
    findings = [Finding(text, rank=10, chart=chart)]
    method = (
        "The lead is taken as each round ends, and a tie leaves it where it was. Few changes may "
        f"mean that a lead snowballs, or only that early points count. {players_named(run)}"
    )
    return Section("Lead changes", findings, [chart], [table], method, watched=True)
