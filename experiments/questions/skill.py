"""Luck and skill: a ladder of players, and the games that it takes to tell them apart.

`skill` has mirrored plain games of one `player` against `rivals`. `learned` takes part only if the
experiment seats it, or the game has no heuristic. `search` gets a `budget` of 3,000, or 1,000 with
no heuristic. It is slow, so it plays only when the question is asked by name.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from experiments.cases import Case
from experiments.questions.question import (
    Context,
    Question,
    heuristics,
    is_together,
    one_against,
)
from reports.analysis.answers import Answers
from reports.analysis.figures import WIN_SHARE_THAT_MATTERS
from reports.analysis.games import MatchUps
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section
from reports.page.words import SHARE, WHOLE, Unit
from reports.sections.sides import ranking
from reports.statistics.estimates import Interval, Verdict, bonferroni

SURE = 0.95
_SERIES = np.unique(np.geomspace(1, 1e6, 600).astype(np.int64))  # lengths of a series of games


def games_to_tell(share: float, seats: float) -> float:
    """The shortest series in which a player with this chance to win each game is SURE to end on
    its own side of a fair share. A level series is settled by a coin."""
    fair, under = ((games // seats).astype(np.int64) for games in (_SERIES, _SERIES - 1))
    below = scipy.special.bdtr([fair, under], _SERIES, share).mean(axis=0)
    sure = (1 - below if share > 1 / seats else below) >= SURE
    return float(_SERIES[sure.argmax()]) if sure.any() else math.nan


def games_needed(wins: Interval, seats: float) -> Interval:
    """Unknown while the player may be just as good as its rivals."""
    if not (wins.low > 1 / seats or wins.high < 1 / seats):
        return Interval(math.nan)
    ends = [games_to_tell(share, seats) for share in (wins.low, wins.high)]
    if not all(map(math.isfinite, ends)):
        return Interval(math.nan)
    return Interval(games_to_tell(wins.value, seats), min(ends), max(ends), wins.count)


def section(answers: Answers) -> Section:
    if not answers.manifest.game.outcome.is_contest:
        return ranking(answers, "Luck and skill", [*enumerate(answers.column("player"))], "", 40)
    ladder = MatchUps(answers)
    wins = ladder.wins.intervals()
    judged = (ladder.wins - ladder.fair).verdicts(WIN_SHARE_THAT_MATTERS)
    order = np.argsort(-ladder.wins.value, kind="stable").tolist()
    chart = _chart(ladder, order)
    needed = [games_needed(each, ladder.sides) for each in wins]
    told: dict[Column, Cells] = {Column("Games to tell", WHOLE): needed, Column("Verdict"): judged}
    title = f"Each player against {ladder.rivals[0]}"
    table = ladder.table(title, {"Player": ladder.players}, told).in_order(order)
    rows = table.records("player", "wins", "lead", "games_to_tell", "verdict", "games", "stalled")
    ends = [case for case in dict.fromkeys([order[0], order[-1]]) if wins[case].known]
    findings = [_finding(ladder, case, judged[case], chart) for case in ends]
    method = _method(answers, ladder)
    return Section("Luck and skill", findings, [chart], [table], method, summary={"skill": rows})


def _named(ladder: MatchUps, case: int) -> str:
    return "a quick search" if ladder.players[case] == "search" else str(ladder.players[case])


def _finding(ladder: MatchUps, case: int, verdict: Verdict, chart: Chart) -> Finding:
    """The ends of the ladder were picked from all its rungs, so their intervals allow for that."""
    wins = ladder.wins[case].interval(bonferroni(len(ladder.players)))
    needed = games_needed(wins, ladder.sides)
    text = (
        f"Against {ladder.rivals[case]}, {_named(ladder, case)} wins {SHARE.show(wins.value)} "
        f"of its games, where an equal would win {SHARE.number(ladder.fair)}. "
    )
    if not needed.known:
        text += "These games do not show which is the better player."
    else:
        series = Unit("game" if needed.value == 1 else "games", digits=0)
        length = ("about " if needed.low != needed.high else "") + series.show(needed.value)
        text += f"It takes {length} to tell the better player, 19 times in 20."
    return Finding(text, verdict, 40 if wins.value > ladder.fair else 15, chart, wins)


def _chart(ladder: MatchUps, order: list[int]) -> Chart:
    best, rivals, wins = order[0], ladder.rivals[0], ladder.wins.intervals()
    return charts.share_bars(
        f"Against {rivals}, {_named(ladder, best)} wins {SHARE.number(wins[best].value)} of games"
        + (", the most of any player" if len(order) > 1 else ""),
        [ladder.players[case] for case in order],
        ladder.wins[order],
        f"Games won against {rivals}",
        reference=ladder.fair,
        note="The dashed line is a fair share, which an equal player would win.",
    )


def _method(answers: Answers, ladder: MatchUps) -> str:
    budget = answers.cases()[-1].weights.get("search", {}).get("budget", 0)
    search = "Search is slow, so it plays only with --ask skill."
    if budget:
        search = (
            f"To save time, search plays out only about {budget:,} moves for a decision, so a "
            "larger budget may do better."
        )
    return (
        f"In games of {ladder.seats} players, each player in turn takes one seat and "
        f"{ladder.rivals[0]} takes the rest. {ladder.told} {search}"
        "\n\nGames to tell is the length of a series, each game on a new deal, in which the better "
        "side wins more than its fair share 19 times in 20. A verdict says whether the wins are "
        f"over {WIN_SHARE_THAT_MATTERS:.0%} of games from a fair share; all verdicts hold together "
        "at 95%."
    )


# For `search`, by its rival, unless the experiment sets one: it needs little to beat random play.
_SMALL_BUDGET = {"random": 1_000, "default": 3_000, "learned": 1_000}


def _ladder(context: Context) -> Iterator[Case]:
    """Each player against `default`; in a game with no heuristic, `learned` or else `random`."""
    known = heuristics(context)
    rivals = next((name for name in ("default", "learned") if name in known), "random")
    rungs = (name for name in ("random", *known) if name != rivals or is_together(context))
    yield from (one_against(context, name, rivals) for name in rungs)
    if context.by_default:
        return
    budget = context.roster.source_of("search").weights.get("budget", _SMALL_BUDGET[rivals])
    weights = {"budget": budget, **context.base.weights.get("search", {})}
    case = one_against(context, "search", rivals)
    yield replace(case, weights={**case.weights, "search": weights})


SKILL = Question(
    "skill",
    "How much does skill count, and how many games tell the better player?",
    _ladder,
    games=1_000,
    mirrored=True,
    repeated=False,
    sections=[section],
)
