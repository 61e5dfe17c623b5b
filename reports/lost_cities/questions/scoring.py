"""Cost, bonus and multiplier: the game with one scoring rule changed at a time."""

from dataclasses import replace

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import Figure
from reports.analysis.general_figures import mean_score, sd_score
from reports.lost_cities.expeditions import bonus_rate, expeditions_started, handshakes_played
from reports.page import charts
from reports.page.parts import Cells, Chart, Columns, Finding, Section, Table
from reports.page.words import PLAIN, listed
from reports.statistics.estimates import Estimate, bonferroni

# The plain games' own figures, in the words of this section's sentences.
_STARTED = replace(
    expeditions_started, title="Expeditions", about=f"the {expeditions_started.about}"
)
_SHAKEN = replace(handshakes_played, title="Handshakes")
_BONUS = replace(bonus_rate, about="the share of expeditions long enough for the bonus")
_SPREAD = replace(sd_score, about="the spread of scores")
# What each rule is there to steer. It is fixed beforehand, so no finding is picked for its size.
_STEERS = {
    "expedition_cost": _STARTED,
    "bonus_points": _BONUS,
    "bonus_length": _BONUS,
    "handshake_step": _SPREAD,
}


def section(answers: Answers) -> Section:
    changed, findings = answers.values, []
    for rule, figure in _STEERS.items():
        cases = {changed[case]["value"]: case for case in answers.where(rule=rule)}
        if cases and np.isfinite((by_case := figure.of(answers)).value[0]):
            cases = dict(sorted({**cases, answers.rules()[rule]: 0}.items()))
            findings.append(_finding(rule, cases, figure, by_case, len(changed) - 1))
    figures = (_STARTED, _SHAKEN, _BONUS, mean_score, _SPREAD)
    columns: Columns = ["Rule", "Value", *(each.column for each in figures), "Stalled"]
    rules = [each.get("rule", "as they are") for each in changed]
    cells: list[Cells] = [rules, [each.get("value") for each in changed]]
    cells += [*(each.of(answers) for each in figures), answers.stalled]
    keys = ("expeditions", "handshakes", "bonus_rate", "mean_score", "sd_score", "stalled")
    smallest = (f"{f.unit.show(f.smallest)} in {f.about}" for f in dict.fromkeys(_STEERS.values()))
    note = "Expeditions and handshakes are for one player in one deal."
    table = Table.of("One rule changed at a time", columns, cells, note)
    method = (
        f"{answers.played_by}, the same deals for every rule value; {answers.stalled.sum():,} "
        "games stalled and count as they stood. The players read the rules in "
        "force, but were not trained anew for them. The spread is the standard deviation of a "
        "player's score.\n\nA verdict is for the larger of the changes told, and all hold together "
        f"at 95%. Negligible is under {listed(smallest)}."
    )
    drawn = [finding.chart for finding in findings if finding.chart]
    summary = {answers.name: table.records("rule", "value", *keys)}
    return Section("Cost, bonus and multiplier", findings, drawn, [table], method, summary=summary)


def _finding(
    rule: str, cases: dict[int, int], figure: Figure, by_case: Estimate, among: int
) -> Finding:
    """`cases` are by rising value; case 0 has the rules as they are."""
    values, change = list(cases), by_case - by_case[0]
    now = next(value for value, case in cases.items() if case == 0)
    ends = [value for value in (values[0], values[-1]) if value != now]
    told = (f"{figure.unit.change.show(change[cases[end]].interval())} at {end}" for end in ends)
    text = (
        f"With {rule} = {now}, {figure.about} come{'' if figure.unit is PLAIN else 's'} to "
        f"{figure.unit.show(by_case[0].interval())}. That changes by {listed(told)}."
    )
    larger = change[
        max((cases[end] for end in ends), key=lambda n: np.nan_to_num(abs(change.value[n])))
    ]
    verdict = larger.interval(bonferroni(among)).verdict(figure.smallest)
    return Finding(text, verdict, 20, _chart(rule, cases, figure, by_case), larger.interval())


def _chart(rule: str, cases: dict[int, int], figure: Figure, by_case: Estimate) -> Chart:
    values, line = list(cases), by_case[list(cases.values())]
    first, last = (figure.unit.number(each) for each in line.value[[0, -1]])
    title = f"{figure.title}: {first} with {rule} = {values[0]}, and {last} with {values[-1]}"
    return charts.lines(
        title, values, line, rule, figure.title, figure.unit, least_span=4 * figure.smallest
    )
