"""Strategies ranked where a share of the wins cannot rank them: by payoff, or by difficulty."""

from collections.abc import Sequence

import numpy as np

from reports.analysis.games import games_of
from reports.analysis.outcome_figures import result_that_matters, result_unit
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, listed
from reports.statistics.estimates import Estimate, Verdict, bonferroni, stack

Entry = tuple[int, str]  # a point, and a strategy that played there


def ranking(run: RunData, title: str, entries: Sequence[Entry], where: str, rank: int) -> Section:
    """A strategy with several entries is ranked by their average. `where` ends a clause."""
    outcome, unit = run.manifest.game.outcome, result_unit(run.manifest.game.outcome)
    results = stack([_result(run, *entry) for entry in entries])
    names = list(dict.fromkeys(name for _, name in entries))
    own = [[at for at, (_, each) in enumerate(entries) if each == name] for name in names]
    means = stack([results[at].average() if at[1:] else results[at[0]] for at in own])
    merit = means.value * (outcome.direction if outcome.payoffs else 1)
    order = [int(at) for at in np.argsort(-merit, kind="stable") if np.isfinite(merit[at])]
    if not order:
        return Section(title, [Finding("There were too few games to tell.", Verdict.UNDECIDED)])
    best, worst = order[0], order[-1]
    gap = (means[best] - means[worst]).interval(bonferroni(len(names) * (len(names) - 1) // 2))
    verdict = gap.verdict(result_that_matters(outcome, run))
    claim = {
        Verdict.MATTERS: f"Skill counts{where}: {names[best]} does best, and {names[worst]} worst",
        Verdict.NEGLIGIBLE: f"All the strategies do much the same{where}",
        Verdict.UNDECIDED: f"These games do not show which strategy does best{where}",
    }[verdict]
    if verdict == Verdict.MATTERS and (rival := _unbeaten(run, entries, names[best])):
        claim = f"{names[best]} is not shown to beat {rival} at every table{where}"
        verdict = Verdict.UNDECIDED
    top, bottom = means.value[[best, worst]]
    text = (
        f"{claim}. On average {names[best]} gets {unit.show(top)} a game, and {names[worst]} "
        f"{unit.number(bottom)}."
        if outcome.payoffs
        else f"{claim}. With {names[best]} in every seat, {PERCENT.number(top)} of games are won; "
        f"with {names[worst]}, {PERCENT.number(bottom)}."
    )
    axis = "Mean payoff, in points" if outcome.payoffs else "Games won"
    chart = charts.dots(claim, [names[at] for at in order], means[order], axis, unit, bars=True)
    table = _table(run, entries, results, Column("Payoff" if outcome.payoffs else "Wins", unit))
    method = (
        "This game is played for payoffs, so strategies are ranked by their mean score. One with "
        "rivals takes every seat equally often."
        if not outcome.cooperative
        else "Everyone wins or loses together, so each strategy plays every seat at once."
    ) + " All play the same deals."
    rows = table.records("player", "rivals", "payoff" if outcome.payoffs else "wins", "games")
    finding = Finding(text, verdict, rank if verdict == Verdict.MATTERS else rank // 3, chart, gap)
    return Section(title, [finding], [chart], [table], method, summary={_key(title): rows})


def _unbeaten(run: RunData, entries: Sequence[Entry], best: str) -> str:
    """The best average may come from one side of a match-up, such as playing alone in a field."""
    if not run.manifest.game.outcome.payoffs:
        return ""
    direction = run.manifest.game.outcome.direction
    leads = [
        (rival, (_result(run, point, best) - _result(run, point, rival)) * direction)
        for point in dict.fromkeys(point for point, _ in entries)
        if best in (seated := run.cases()[point].strategies)
        for rival in dict.fromkeys(seated)
        if rival != best
    ]
    level = bonferroni(len(leads))
    return next((rival for rival, lead in leads if not lead.interval(level).low > 0), "")


def _key(title: str) -> str:
    return "results_" + title.lower().replace(" ", "_")


def _result(run: RunData, point: int, name: str) -> Estimate:
    games = games_of(run)
    return games.score_of(name)[point] if games.outcome.payoffs else games.seat_wins[point, 0]


def _table(run: RunData, entries: Sequence[Entry], results: Estimate, result: Column) -> Table:
    def rivals(point: int, name: str) -> str | None:
        return listed(dict.fromkeys(n for n in run.cases()[point].strategies if n != name)) or None

    rows: list[list[Cell]] = [
        [name, rivals(point, name), interval, run.games_played[point]]
        for (point, name), interval in zip(entries, results.intervals(), strict=True)
    ]
    columns: Columns = ["Strategy", "Against", result, "Games"]
    return Table("Each strategy's result", columns, rows)
