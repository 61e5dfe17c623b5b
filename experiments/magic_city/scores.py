"""Where points come from, and whether the score track holds them."""

import math
from collections.abc import Callable

import numpy as np

from experiments.magic_city import figures
from experiments.questions.question import Question
from reports.analysis.answers import Answers, answers_to
from reports.analysis.points import at_point, claim_at, players_named, point_table, shown_labels
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Claim, Finding, Section
from reports.page.words import SHARE
from reports.statistics.estimates import Verdict, bonferroni

TRIAL = "suggested_challenges"
_STEP = 5  # A suggested track is a multiple of this.


def unless_asked(write: Callable[[RunData], Section | None]) -> Callable[[RunData], Section | None]:
    """The question `scores` has the same section, for every player count."""
    return lambda run: None if answers_to(run, "scores").played else write(run)


def track_for(run: RunData) -> int:
    """One length for the whole page: it holds today's games, and those with the suggested list."""
    run = run.run if isinstance(run, Answers) else run
    played = (
        each
        for each in (run, answers_to(run, "scores"), answers_to(run, TRIAL))
        if each.played_points
    )
    tops = (figures.winning_score_p99.of(each) for each in played)
    top = np.nanmax(np.concatenate([np.fmax(each.value, each.limits()[1]) for each in tops]))
    return _STEP * math.ceil(float(top) / _STEP)


def source_section(run: RunData) -> Section | None:
    shares = figures.source_shares(run)
    labels = {at: text for at, text in shown_labels(run).items() if shares[at, 0].interval().known}
    if not labels:
        return None
    names = list(figures.SOURCES.values())
    largest = {point: int(shares.value[point].argmax()) for point in labels}
    title = "Where points come from"
    series = {label: shares[point] for point, label in labels.items()}
    chart = charts.share_bars(title, names, series, "Share of all points")
    findings = [
        Finding(
            claim_at(run, point, f"The largest source of points is {names[place].lower()}")
            + f" Its share is {SHARE.number(shares.value[point, place])}.",
            rank=20 if point == min(labels) else 0,
            chart=chart,
            claims=[Claim(f"the largest source{at_point(run, point)}", names[place].lower())],
        )
        for point, place in largest.items()
    ]
    tables = [point_table(run, "Points by source", figures.SOURCE_SHARES)]
    method = (
        "All players' points, added up by where they came from. Points taken from a rival add up "
        f"to nothing, so they are left out. {players_named(run)}"
    )
    return Section("Points by source", findings, [chart], tables, method, watched=True)


def track_section(run: RunData) -> Section:
    top, beyond = figures.winning_score_p99, figures.off_track_rate
    tops, shares = top.of(run), beyond.of(run)
    worst = int(np.nanargmax(shares.value))
    intervals = shares.intervals(bonferroni(len(run.played_points)))
    labels = shown_labels(run)
    chart = charts.dots(
        "The track that would hold 99 games in 100",
        list(labels.values()),
        {"needed": tops[list(labels)]},
        "Points",
        marks={"today": [run.rule("score_track")[point] for point in labels]},
        reference=0,
        note="A suggested track also allows for the doubt in these, and for any suggested list.",
    )

    def finding(point: int) -> Finding:
        verdict = intervals[point].verdict(beyond.smallest)
        lead = {"matters": "The score track is too short", "negligible": "The score track will do"}
        rank = 50 if verdict == Verdict.MATTERS and point == worst else 0
        claim = lead.get(verdict, "The score track may be too short")
        passes = (
            f"The winner passes its last space, {run.rule('score_track')[point]}, in "
            f"{SHARE.number(intervals[point].value)} of games"
        )
        text = f"{claim_at(run, point, claim)} {passes}."
        if rank and all(each.verdict(beyond.smallest) == verdict for each in intervals):
            text = f"{claim}. {passes}{at_point(run, point)}."
        answer, where = (
            {"matters": "too short", "negligible": "long enough"}.get(verdict, ""),
            at_point(run, point),
        )
        track, needed = track_for(run), tops[point].interval()
        is_enough = "long enough" if needed.value <= track else "too short"
        claims = [
            Claim(f"the track needed{where}", answer, needed, top.unit),
            Claim(f"winners beyond the track{where}", "", intervals[point], SHARE),
            *([Claim(f"a track of {track}", is_enough)] if point == worst else []),
        ]
        action = f"Try a track of {track}. It holds at least 99 of these games in 100." * bool(rank)
        if action and not math.isfinite(needed.high):
            action = "Play more games (--games) to tell how long it must be."
        return Finding(text, verdict, rank, chart, intervals[point], claims, action=action)

    return Section(
        "Score track",
        [finding(point) for point in sorted({*labels, worst})],
        [chart],
        [point_table(run, "Score track", [top, beyond])],
        "Winners' final scores. Running off the track matters if it happens in 1% of games "
        f"or more. {players_named(run)}",
    )


SCORES = Question(
    "scores",
    "How long the score track must be, and where the points come from, by player count.",
    lambda context: [base.labelled(players=s.players) for base, s in context.by_player_count()],
    games=4_000,
    details=("points",),
    adapted=True,
    sections=[track_section, source_section],
)
