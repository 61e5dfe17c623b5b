"""Teams, factions and strategies, where a share of the wins may not rank them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from reports.analysis.games import games_of
from reports.analysis.outcome_figures import (
    SideResults,
    factions_of,
    result_that_matters,
    result_unit,
    side_figures,
    teams_of,
)
from reports.analysis.points import at_point, players_named, point_table, short_label, shown_labels
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, listed
from reports.statistics.estimates import Estimate, Interval, Verdict, bonferroni, stack

# Strategies ranked where a share of the wins cannot rank them: by payoff, or by difficulty.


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


# Teams and factions: whether they are even, and the match-ups between factions.


_SEVERITY = [Verdict.NEGLIGIBLE, Verdict.UNDECIDED, Verdict.MATTERS]
_LOPSIDED = 5  # times the smallest edge that matters, so 60 to 40 between two players
_MOST_CHARTED = 12  # factions in the map of match-ups


def least_fair(
    advantages: Estimate, points: Sequence[int], smallest: float
) -> tuple[int, Interval]:
    """The point with the clearest advantage, and its size by an interval that holds for all."""
    sizes = advantages.intervals(bonferroni(len(points)))

    def severity(point: int) -> tuple[int, float]:
        return _SEVERITY.index(sizes[point].verdict(smallest)), np.nan_to_num(sizes[point].value)

    point = max(points, key=severity)
    return point, sizes[point]


def teams_section(run: RunData) -> Section:
    section, _ = _section(run, "team", teams_of)
    method = "A team's score is the sum of its players', and each of them gets its win. "
    return replace(section, method=method + section.method)


def factions_section(run: RunData) -> Section:
    section, point = _section(run, "faction", factions_of)
    method = f"{section.method}\n\nGames in which all rivals play one faction are left out."
    sides = factions_of(run)
    if "pairs" not in sides.sums or not np.isfinite(sides.match_ups.value[point]).any():
        return replace(section, method=method)
    drawn = [_match_up_chart(run, sides, point)] if len(sides.names) <= _MOST_CHARTED else []
    table = _match_up_table(run, sides, point)
    rows = [
        {"point": point, "faction": name, "with": other, "result": result}
        for name, *results in table.rows
        for other, result in zip(sides.names, results, strict=True)
        if isinstance(result, Interval) and result.known
    ]
    is_explained = section.findings[0].verdict == Verdict.MATTERS
    chart = next(iter(drawn), None)
    lopsided = [] if section.watched else _lopsided(run, sides, point, chart, is_explained)
    return replace(
        section,
        findings=[*section.findings, *lopsided],
        charts=[*section.charts, *drawn],
        tables=[*section.tables, table],
        method=method,
        summary={**section.summary, "faction_match_ups": rows},
    )


def _section(
    run: RunData, kind: str, sides_of: Callable[[RunData], SideResults]
) -> tuple[Section, int]:
    """With the point that it dwells on, where they are least even."""
    sides, outcome, title = sides_of(run), run.manifest.game.outcome, f"{kind.capitalize()}s"
    smallest, unit = result_that_matters(outcome, run), result_unit(outcome)
    point, size = least_fair(sides.advantage, run.played_points, smallest)
    if np.isfinite(sides.results.value[point]).sum() < 2:
        text = f"No game had two {kind}s in it, so they cannot be compared."
        action = f"Try giving the seats different {kind}s, such as by lot in set_up."
        return Section(title, [Finding(text, Verdict.UNDECIDED, 50, action=action)]), point
    is_dealt = outcome.is_dealt(kind)
    finding = (
        _finding(run, kind, sides, point, size) if is_dealt else _seen(run, kind, sides, point)
    )
    labels = shown_labels(run) | {point: short_label(run, point)}
    order = np.argsort(-np.nan_to_num(sides.results.value[point], nan=-np.inf), kind="stable")
    chart = charts.dots(
        finding.text.partition(". ")[0].removesuffix("."),
        [sides.names[at] for at in order],
        {label: sides.results[at, order] for at, label in labels.items()},
        "Mean payoff, in points" if outcome.payoffs else "Games won",
        unit,
        reference=float(sides.fair.value[point]),
        bars=True,
        note=f"The dashed line is the average of all {kind}s{at_point(run, point)}.",
    )
    figures = side_figures(kind, sides.names, sides_of, outcome, smallest)
    rows = [
        {"point": at, kind: name, "result": result}
        for at in labels
        for name, result in zip(sides.names, sides.results[at].intervals(), strict=True)
    ]
    least = f"{smallest:g}" if outcome.payoffs else f"{100 * smallest:g} percentage points"
    method = (
        f"A {kind} is too strong or too weak if it is surely {least} or more from the average of "
        f"all {kind}s. That verdict holds for all of them at once."
        if is_dealt
        else f"A {kind} counts as dealt if random games of one deal always end with the same ones. "
        f"Only then does a gap in results show that a {kind} is too strong or too weak."
    )
    method += f" {players_named(run)}"
    table = point_table(run, title, figures)
    findings = [replace(finding, chart=chart)]
    summary = {f"{kind}s": rows}
    section = Section(title, findings, [chart], [table], method, summary=summary)
    return replace(section, watched=not is_dealt), point


def _gets(sides: SideResults, value: float) -> str:
    return f"averages {value:z,.2f} points" if sides.payoffs else f"wins {_share(sides, value)}"


def _share(sides: SideResults, value: float) -> str:
    return f"{value:z,.2f}" if sides.payoffs else PERCENT.number(value)


def _seen(run: RunData, kind: str, sides: SideResults, point: int) -> Finding:
    """A player who is already ahead may be the one who can afford a side, so this is no verdict."""
    outcome, results = run.manifest.game.outcome, sides.results.value[point]
    merit = results * (outcome.direction if outcome.payoffs else 1)
    best, *_, worst = (at for at in np.argsort(-merit, kind="stable") if np.isfinite(merit[at]))
    reason = (
        f"This run does not record whether {kind}s are dealt or chosen"
        if outcome.chosen is None
        else f"Players' own moves decide their {kind}"
    )
    text = (
        f"A player who ends up with {sides.names[best]} {_gets(sides, results[best])}, and one "
        f"with {sides.names[worst]} {_share(sides, results[worst])}{at_point(run, point)}. "
        f"{reason}, so this does not show which is stronger."
    )
    return Finding(text, rank=15)


def _finding(run: RunData, kind: str, sides: SideResults, point: int, size: Interval) -> Finding:
    outcome, results = run.manifest.game.outcome, sides.results.value[point]
    smallest, where = result_that_matters(outcome, run), at_point(run, point)
    verdict, edges = size.verdict(smallest), sides.edges[point]
    merit = edges.value * (outcome.direction if outcome.payoffs else 1)
    best, worst = int(np.nanargmax(merit)), int(np.nanargmin(merit))
    if verdict != Verdict.MATTERS:
        worst = (best + 1) % len(merit) if worst == best else worst
        ends = (
            f"{sides.names[best]} {_gets(sides, results[best])}, and "
            f"{sides.names[worst]} {_share(sides, results[worst])}{where}."
        )
        if verdict == Verdict.NEGLIGIBLE:
            return Finding(f"The {kind}s are even. {ends}", verdict, 28, interval=size)
        text, action = (
            f"No {kind} is surely too strong or too weak. {ends}",
            "Try more games (--games) to tell.",
        )
        return Finding(text, verdict, 28, interval=size, action=action)
    sure = [each.verdict(smallest) == Verdict.MATTERS for each in edges.simultaneous()]
    # Of two, each is as far off as the other but for luck, and the strong one is named.
    is_strong = not sure[worst] or (sure[best] and merit[best] >= -0.9 * merit[worst])
    named = best if is_strong else worst
    name, of_games = sides.names[named], "" if sides.payoffs else " of its games"
    text = (
        f"{name} is too {'strong' if is_strong else 'weak'}{where}: it "
        f"{_gets(sides, results[named])}{of_games}, where {_share(sides, sides.fair.value[point])} "
        f"would be {'average' if outcome.cooperative else 'fair'}."
    )
    players = len(run.cases()[point].strategies)
    if kind == "faction" and sides.keeps_a_seat(point, named, players):
        text += " It mostly has the same seat, so the seat may be the cause."
    change = "weakening" if is_strong else "strengthening"
    action = (
        f"Try {change} {name}. With a target such as {kind}_advantage = [0, {1.5 * smallest:g}], "
        "balance tune finds by how much."
    )
    return Finding(text, verdict, 85, interval=size, action=action)


def _meeting(run: RunData) -> str:
    return "beside" if run.manifest.game.outcome.cooperative else "against"


def _lopsided(
    run: RunData, sides: SideResults, point: int, chart: Chart | None, is_explained: bool
) -> list[Finding]:
    """Factions that are even over all their games may still be helpless against one another."""
    outcome = run.manifest.game.outcome
    smallest = _LOPSIDED * result_that_matters(outcome, run)
    sizes = (sides.match_ups[point] - sides.fair[point]).simultaneous()
    sure = [at for at, size in enumerate(sizes) if size.verdict(smallest) == Verdict.MATTERS]
    if not sure:
        return []
    place = max(sure, key=lambda at: (round(abs(sizes[at].value), 9), sizes[at].value))
    row, column = divmod(place, len(sides.names))
    one, other, result = sides.names[row], sides.names[column], sides.match_ups[point, row, column]
    text = (
        f"{one} {_gets(sides, float(result.value))} {_meeting(run)} {other}{at_point(run, point)}, "
        "which is the most lopsided match-up."
    )
    action = f"Try changing what {one} and {other} do to each other."
    rank = 0 if is_explained else 62
    return [Finding(text, Verdict.MATTERS, rank, chart, result.interval(), action=action)]


def _match_up_chart(run: RunData, sides: SideResults, point: int) -> Chart:
    results, fair = sides.match_ups[point], float(sides.fair.value[point])
    low, high = results.limits(bonferroni(int(np.isfinite(results.value).sum())))
    outcome = run.manifest.game.outcome
    return charts.heat_map(
        f"How each faction does {_meeting(run)} each other{at_point(run, point)}",
        results.value,
        sides.names,
        sides.names,
        _meeting(run).capitalize(),
        "",
        replace(result_unit(outcome), digits=2 * sides.payoffs),
        centre=fair,
        faint=~((low > fair) | (high < fair)),
        note=f"The {'payoff' if sides.payoffs else 'wins'} of the faction on the left. "
        "In brackets: it cannot be told from the average.",
    )


def _match_up_table(run: RunData, sides: SideResults, point: int) -> Table:
    unit, what = result_unit(run.manifest.game.outcome), "payoff" if sides.payoffs else "wins"
    columns: Columns = ["Faction", *(Column(name, unit) for name in sides.names)]
    rows: list[list[Cell]] = [
        [name, *sides.match_ups[point, row].intervals()] for row, name in enumerate(sides.names)
    ]
    title = f"Match-ups: the row's {what} {_meeting(run)} the column{at_point(run, point)}"
    return Table(title, columns, rows)
