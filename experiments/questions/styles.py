"""Paths to victory: each style of play against each other, and where its points come from.

`styles` has mirrored plain games of one `player` against `rivals`, who are chosen as for `skill`. A
game's `points` table with a `seat` column is kept as `styles_points`, and its first columns that
add up to the scores are shown as their sources.
"""

from itertools import combinations, permutations

import numpy as np

from experiments.cases import Case
from experiments.questions.question import (
    Context,
    Question,
    heuristics,
    is_together,
    one_against,
)
from reports.analysis.answers import NOT_TESTED, Answers
from reports.analysis.games import MatchUps
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import POINTS, SHARE, listed
from reports.sections.sides import ranking
from reports.statistics.estimates import Estimate, bonferroni, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.game import players_of

TITLE = "Paths to victory"
VIABLE = 0.05  # a style that wins this close to a fair share is a real alternative


def section(answers: Answers) -> Section:
    if not answers.manifest.game.outcome.is_contest:
        keys = ("player", "rivals") if len(answers.lineup()) == 2 else ("player",)
        entries = dict.fromkeys(each for key in keys for each in enumerate(answers.column(key)))
        return ranking(answers, TITLE, list(entries), "", 40)
    played = MatchUps(answers)
    in_all = rate(*(each.sum(axis=1) for each in played.both_ways))
    order, level = np.argsort(-in_all.value, kind="stable"), bonferroni(len(played.players))
    best, worst = played.names[order[0]], played.names[order[-1]]
    title = f"Over all match-ups, {best} wins most and {worst} least"
    note = "Games won by the style on the left. In brackets: it may be just a fair share."
    chart = played.chart(title, order, level, "Against", note)
    enough = not np.isnan(in_all.limits()).any()
    findings = _findings(played, in_all, level, chart) if enough else [answers.too_few()]
    judged = {Column("Verdict"): (played.wins - played.fair).verdicts(VIABLE)}
    sides = {"Style": played.players, "Against": played.rivals}
    table = played.table("Every match-up", sides, judged)
    rows = table.records("player", "rivals", "wins", "lead", "verdict", "games", "stalled")
    method = (
        f"In games of {played.seats} players, one seat plays one style and the rest another. "
        f"{played.told} A verdict says whether the wins are over {VIABLE:.0%} of games from a fair "
        "share. Verdicts, and the intervals in the sentences, hold together at 95% over all "
        "match-ups.\n\nThe styles are the players on offer. One that loses may be badly played "
        "rather than a bad plan, and a better plan may exist: balance train looks for one."
    )
    return Section(TITLE, findings, [chart], [table], method, summary={"styles": rows})


def _findings(played: MatchUps, in_all: Estimate, level: float, chart: Chart) -> list[Finding]:
    names, fair, best = played.names, played.fair, int(in_all.value.argmax())
    answering = rate(*played.both_ways)[:, best]
    overall, against = in_all[best].interval(level), answering.intervals(level)
    others = [style for style in range(len(names)) if style != best]
    nearest = max(others, key=lambda style: np.nan_to_num(against[style].value))
    viable = [names[style] for style in others if against[style].low > fair - VIABLE]
    open_cases = [names[n] for n in others if against[n].low <= fair - VIABLE < against[n].high]
    first = (
        f"Of {len(names)} styles, {names[best]} does best. It wins {SHARE.show(overall.value)} "
        f"over all its match-ups, where a fair share is {SHARE.number(fair)}."
    )
    second = (
        f"The best answer to {names[best]} is {names[nearest]}, which wins "
        f"{SHARE.show(against[nearest].value)} against it. Styles sure to win at least "
        f"{SHARE.number(fair - VIABLE)} against it: {listed(viable) or 'none'}"
        + (f"; too close to tell: {listed(open_cases)}." if open_cases else ".")
    )
    edge = (in_all[best] - fair).interval(level).verdict(VIABLE)
    gap = (answering[nearest] - fair).interval(level).verdict(VIABLE)
    losers = [names[n] for n in others if against[n].high <= fair - VIABLE]
    untested = (
        f"These lose to it, but were not trained for their plans: {listed(losers, 9)}. So their "
        "plans are not shown to be weak."
    )
    return [
        Finding(first, edge, 30, chart, overall),
        Finding(second, NOT_TESTED if gap == "matters" else gap, 20, chart, against[nearest]),
        *([Finding(untested, NOT_TESTED)] if losers else []),
    ]


def sources_section(answers: Answers) -> Section | None:
    if "seat" not in answers.tables.columns("points"):
        return None
    names, (sources, points) = answers.strategies, points_by_source(answers)
    if not sources or np.isnan(points.value).any():
        return None
    shares = points.value / np.maximum(1, np.abs(points.value).sum(axis=1, keepdims=True))
    leaning = shares - shares.mean(axis=0)
    style, source = np.unravel_index(leaning.argmax(), leaning.shape)
    interval = points[style, source].interval(bonferroni(leaning.size))
    title = f"Of all styles, {names[style]} leans most on {sources[source]}"
    chart = charts.stacked(title, names, sources, points.value)
    text = (
        f"The style that stands out most is {names[style]}: it takes {POINTS.show(interval)} a "
        f"game from {sources[source]}, where the average style takes "
        f"{POINTS.number(points.value[:, source].mean())}."
    )
    columns: Columns = ["Style", *(Column(name, POINTS) for name in sources)]
    rows: list[list[Cell]] = [[name, *points[at].intervals()] for at, name in enumerate(names)]
    table = Table("Points in a game, by source", columns, rows)
    method = "Each style's points in the match-ups above, over every seat that it filled."
    finding = Finding(text, chart=chart, interval=interval)
    return Section(TITLE, [finding], [chart], [table], method, watched=True)


def points_by_source(answers: Answers) -> tuple[list[str], Estimate]:
    """The sources are the first columns of the game's `points` that add up to its scores."""
    played, keys = MatchUps(answers), ("point", "game_id", "seat")
    columns = [name for name in answers.tables.columns("points") if name not in keys]

    def measure(rows: Rows) -> Measures:
        alone = rows["game_id"] % played.seats == rows["seat"]  # it moves one seat on each game
        style = np.where(alone, played.lone[rows.points], played.rest[rows.points])
        by = rows.by(style, len(played.names))
        numbers = (name for name in columns if rows[name].dtype.kind in "if")
        values = {name: np.zeros(len(rows)) for name in columns} | {n: rows[n] for n in numbers}
        return {"seat": by.sums()} | {n: by.sums(np.nan_to_num(v)) for n, v in values.items()}

    sums = tally(answers, "points", ["seat", *columns], measure)
    points = np.stack([sums[name] for name in columns or ["seat"]], axis=2)
    adds_up = points.sum(axis=1).cumsum(axis=1) == answers.games.sums["score"][:, None]
    count = int(np.flatnonzero(adds_up.all(axis=(0, 2))).max(initial=-1)) + 1
    return columns[:count], mean(points.sum(axis=0)[:, :count], sums["seat"].sum(axis=0)[:, None])


def _match_ups(context: Context) -> list[Case]:
    if is_together(context):
        known = heuristics(context)
        return [one_against(context, name, name) for name in known if len(known) > 1]
    pairs = combinations if players_of(context.settings) == 2 else permutations
    return [
        one_against(context, player, rivals) for player, rivals in pairs(heuristics(context), 2)
    ]


STYLES = Question(
    "styles",
    "Is there more than one path to victory? Each style of play meets each other.",
    _match_ups,
    games=24_000,
    details=("points",),
    mirrored=True,
    repeated=False,
    sections=[section, sources_section],
)
