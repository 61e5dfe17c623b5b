"""Cost, bonus and multiplier: the game with one scoring rule changed at a time.

`scoring_rules` has plain games with one `rule` at another `value`, and `scoring_rules_expeditions`
beside them: `expedition_cost` at 50 to 150 % of its own, `bonus_points` at 0 to 200 %,
`bonus_length` within 2, and `handshake_step` from 1 less to 2 more.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from experiments.cases import Case
from experiments.lost_cities.expeditions import (
    HANDSHAKE_RISK,
    bonus_rate,
    expeditions_of,
    expeditions_started,
    handshakes_played,
)
from experiments.lost_cities.stakes import COLUMNS, KEYS, PERCENT, Bar, Stakes, stakes_chart
from experiments.questions.question import Context, Question
from reports.analysis.answers import Answers
from reports.analysis.figures import Figure, mean_score, sd_score
from reports.analysis.forks import FEWEST_FORKS
from reports.page import charts
from reports.page.parts import Cell, Cells, Chart, Claim, Columns, Finding, Section, Table
from reports.page.words import Unit, listed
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
_WORDS = {
    "expedition_cost": "Cost {}",
    "handshake_step": "Step {}",
    "bonus_points": "Bonus {}",
    "bonus_length": "Bonus at {}",
}
_SHARE_THAT_MATTERS = 0.02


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
    told = (f"{figure.unit.number(by_case.value[cases[end]])} at {end}" for end in ends)
    text = (
        f"{figure.about.capitalize()}: {figure.unit.number(by_case.value[0])} with today's {rule} "
        f"of {now}."
    ) + "".join(f" It is {each}." for each in told)
    larger = change[
        max((cases[end] for end in ends), key=lambda n: np.nan_to_num(abs(change.value[n])))
    ]
    verdict = larger.interval(bonferroni(among)).verdict(figure.smallest)
    claims = [
        _claim(
            f"{figure.title.lower()} with {rule} = {end}",
            change[cases[end]],
            figure.unit,
            figure.smallest,
        )
        for end in ends
    ]
    chart = _chart(rule, cases, figure, by_case)
    return Finding(text, verdict, 20, chart, larger.interval(), claims=claims)


def _claim(about: str, change: Estimate, unit: Unit, smallest: float) -> Claim:
    size = change.interval()
    way = "higher" if size.low > 0 else "lower" if size.high < 0 else ""
    same = size.verdict(smallest) == "negligible"
    return Claim(about, "about the same" if same else way, size, unit.change)


def _chart(rule: str, cases: dict[int, int], figure: Figure, by_case: Estimate) -> Chart:
    values, line = list(cases), by_case[list(cases.values())]
    first, last = (figure.unit.number(each) for each in line.value[[0, -1]])
    title = f"{figure.title}: {first} with {rule} = {values[0]}, and {last} with {values[-1]}"
    return charts.lines(
        title, values, line, rule, figure.title, figure.unit, least_span=4 * figure.smallest
    )


def risk_section(answers: Answers) -> Section | None:
    """What the same changes do to the expeditions that have a handshake."""
    sums, changed = expeditions_of(answers), answers.values
    count, losing, score, lost = (
        sums[name][:, 1:].sum(axis=1) for name in ("started", "negative", "score", "lost")
    )
    known = count.sum(axis=-1) >= FEWEST_FORKS
    stakes, tried = Stakes.of(count, losing, score, lost, known), {}
    for rule in _WORDS:
        if cases := [case for case in answers.where(rule=rule) if known[case]]:
            tried[rule] = list(dict.fromkeys([cases[0], cases[-1]]))
    if not known[0] or not tried:
        return None
    bars = [Bar("Today", stakes[0])]
    for rule, cases in tried.items():
        for case in cases:
            label = _WORDS[rule].format(changed[case]["value"])
            bars.append(Bar(label, stakes[case], starts_group=case == cases[0]))
    today = listed(f"{rule} = {answers.rules()[rule]}" for rule in tried)
    note = f"Expeditions with a handshake, with one rule changed at a time. Today, {today}."
    chart = stakes_chart("How cost, multiplier and bonus move the risk", bars, note)
    rows: list[list[Cell]] = [
        [each.get("rule", "as they are"), each.get("value"), *stakes[case].cells, shaken]
        for (case, each), shaken in zip(
            enumerate(changed), _SHAKEN.of(answers).intervals(), strict=True
        )
    ]
    columns: Columns = ["Rule", "Value", *COLUMNS, _SHAKEN.column]
    table = Table("A handshake's risk under other rules", columns, rows)
    method = (
        f"{answers.played_by}, the same deals for every rule value. The players read the rules in "
        "force, so a figure includes their playing more handshakes, or fewer."
    )
    findings = [_moves_risk(answers, stakes.backfires, tried, chart)]
    summary = {"handshake_scoring": table.records("rule", "value", *KEYS, "handshakes")}
    return Section(HANDSHAKE_RISK, findings, [chart], [table], method, summary=summary)


def _moves_risk(
    answers: Answers, backfires: Estimate, tried: dict[str, list[int]], chart: Chart
) -> Finding:
    """Of the rule that moves it most, over the values tried."""
    change = backfires - backfires[0]
    rule = max(tried, key=lambda each: np.ptp(backfires.value[[0, *tried[each]]]))
    case = max(tried[rule], key=lambda each: abs(change.value[each]))
    value = answers.values[case]["value"]
    text = (
        f"Of the scoring rules, {rule} does most to how often a handshake backfires: "
        f"{PERCENT.number(backfires.value[case])} at {value}, against "
        f"{PERCENT.number(backfires.value[0])} today."
    )
    cases = [case, *(each for cases in tried.values() for each in cases if each != case)]
    claims = [
        _claim(
            "backfires with {rule} = {value}".format_map(answers.values[each]),
            change[each],
            PERCENT,
            _SHARE_THAT_MATTERS,
        )
        for each in cases
    ]
    verdict = change[case].interval(bonferroni(len(cases))).verdict(_SHARE_THAT_MATTERS)
    way = "safer" if change.value[case] < 0 else "riskier"
    action = f"For {way} handshakes, try {rule} = {value}." if verdict == "matters" else ""
    return Finding(text, verdict, 40, chart, change[case].interval(), claims, action=action)


def _scoring_rules(context: Context) -> Iterator[Case]:
    """The rules as they are, and then one of them changed at a time."""
    now = context.settings
    cost, bonus = now.expedition_cost or 20, now.bonus_points or 20
    tried = {
        "expedition_cost": [round(cost * share) for share in (0.5, 0.75, 1.25, 1.5)],
        "bonus_points": [round(bonus * share) for share in (0, 0.5, 1.5, 2)],
        "bonus_length": [now.bonus_length + more for more in (-2, -1, 1, 2)],
        "handshake_step": [now.handshake_step + more for more in (-1, 1, 2) if now.handshakes],
    }
    yield context.base
    for rule, values in tried.items():
        for value in sorted(set(values) - {getattr(now, rule)}):
            yield context.base.with_rules(**{rule: value}).labelled(rule=rule, value=value)


SCORING_RULES = Question(
    "scoring_rules",
    "What do another cost, bonus or multiplier do to the game?",
    _scoring_rules,
    games=50_000,
    details=("expeditions",),
    sections=[section, risk_section],
)
