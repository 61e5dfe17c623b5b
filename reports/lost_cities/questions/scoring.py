"""Cost, bonus and multiplier: the game with one scoring rule changed at a time."""

from dataclasses import dataclass

import numpy as np

from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Finding, Section, Table
from reports.page.words import PLAIN, POINTS, SHARE, Unit, listed
from reports.questions import arms
from reports.statistics.estimates import Estimate, bonferroni, mean, rate, spread
from reports.statistics.tally import Measures, Rows, tally

QUESTION = "scoring_rules"


@dataclass(frozen=True)
class Gauge:
    title: str
    about: str
    unit: Unit
    smallest: float


GAUGES = {
    "expeditions": Gauge(
        "Expeditions", "the expeditions that a player starts in a deal", PLAIN, 0.1
    ),
    "handshakes": Gauge("Handshakes", "the handshakes that a player plays in a deal", PLAIN, 0.1),
    "bonus_rate": Gauge(
        "Bonus rate", "the share of expeditions long enough for the bonus", SHARE, 0.01
    ),
    "mean_score": Gauge("Mean score", "a player's score", POINTS, 1),
    "sd_score": Gauge("Spread of scores", "the spread of scores", POINTS, 1),
}
# What each rule is there to steer. It is fixed beforehand, so no finding is picked for its size.
_STEERS = {
    "expedition_cost": "expeditions",
    "bonus_points": "bonus_rate",
    "bonus_length": "bonus_rate",
    "handshake_step": "sd_score",
}


def readings_of(run: RunData) -> tuple[dict[str, Estimate], list[int]]:
    """Each gauge by case, and each case's stalled games."""
    rules = [
        run.manifest.rules_of(run.cases(QUESTION)[case]) for case in range(len(run.cases(QUESTION)))
    ]
    long_enough = np.array([each["bonus_length"] for each in rules])

    def of_games(rows: Rows) -> Measures:
        scores = np.array([rows["score_0"], rows["score_1"]], float)
        totals = {"score": scores.sum(axis=0), "squares": (scores**2).sum(axis=0)}
        totals["stalled"] = rows["stalled"] != 0
        return {"games": rows.sums()} | {name: rows.sums(each) for name, each in totals.items()}

    def of_expeditions(rows: Rows) -> Measures:
        return {
            "started": rows.sums(),
            "handshakes": rows.sums(rows["handshakes_played"]),
            "long": rows.sums(rows["cards"] >= long_enough[rows.points]),
        }

    sums = tally(run, QUESTION, ["score_0", "score_1", "stalled"], of_games)
    sums |= tally(run, f"{QUESTION}_expeditions", ["handshakes_played", "cards"], of_expeditions)
    scores = 2 * sums["games"]
    gauges = {
        "expeditions": mean(sums["started"], scores * rules[0]["deals"]),
        "handshakes": mean(sums["handshakes"], scores * rules[0]["deals"]),
        "bonus_rate": rate(sums["long"], sums["started"]),
        "mean_score": mean(sums["score"], scores),
        "sd_score": spread(sums["score"], sums["squares"], scores),
    }
    return gauges, sums["stalled"].sum(axis=-1).astype(int).tolist()


def section(run: RunData) -> Section | None:
    if not arms.was_asked(run, QUESTION):
        return None
    gauges, stalled = readings_of(run)
    changed = [case.values for case in run.cases(QUESTION)]
    findings = []
    for rule, name in _STEERS.items():
        cases = {each["value"]: n for n, each in enumerate(changed) if each.get("rule") == rule}
        if cases and np.isfinite(gauges[name].value[0]):
            cases = dict(
                sorted({**cases, run.manifest.rules_of(run.cases(QUESTION)[0])[rule]: 0}.items())
            )
            findings.append(_finding(rule, cases, GAUGES[name], gauges[name], len(changed) - 1))
    figures = zip(*(gauges[name].intervals() for name in GAUGES), stalled, strict=True)
    rows: list[list[Cell]] = [
        [each.get("rule", "as they are"), each.get("value"), *row]
        for each, row in zip(changed, figures, strict=True)
    ]
    columns: list[Column | str] = [
        "Rule",
        "Value",
        *(Column(g.title, g.unit) for g in GAUGES.values()),
    ]
    keys = ("rule", "value", *GAUGES, "stalled")
    note = "Expeditions and handshakes are for one player in one deal."
    method = (
        f"Played by {arms.played_by(run, QUESTION)}, the same deals for every rule value; "
        f"{sum(stalled):,} games stalled and count as they stood. The players read the rules in "
        "force, but were not trained anew for them. The spread is the standard deviation of a "
        "player's score.\n\nA verdict is for the larger of the changes told, and all hold together "
        "at 95%. Negligible is under "
        + listed(
            f"{GAUGES[n].unit.show(GAUGES[n].smallest)} in {GAUGES[n].about}"
            for n in dict.fromkeys(_STEERS.values())
        )
        + "."
    )
    return Section(
        "Cost, bonus and multiplier",
        findings,
        [finding.chart for finding in findings if finding.chart],
        [Table("One rule changed at a time", [*columns, "Stalled"], rows, note)],
        method,
        summary={QUESTION: [dict(zip(keys, row, strict=True)) for row in rows]},
    )


def _finding(
    rule: str, cases: dict[int, int], gauge: Gauge, by_case: Estimate, among: int
) -> Finding:
    """`cases` are by rising value; case 0 has the rules as they are."""
    values, change = list(cases), by_case - by_case[0]
    now = next(value for value, case in cases.items() if case == 0)
    ends = [value for value in (values[0], values[-1]) if value != now]
    told = (f"{gauge.unit.change.show(change[cases[end]].interval())} at {end}" for end in ends)
    text = (
        f"With {rule} = {now}, {gauge.about} come{'' if gauge.unit is PLAIN else 's'} to "
        f"{gauge.unit.show(by_case[0].interval())}. That changes by {listed(told)}."
    )
    larger = change[
        max((cases[end] for end in ends), key=lambda n: np.nan_to_num(abs(change.value[n])))
    ]
    verdict = larger.interval(bonferroni(among)).verdict(gauge.smallest)
    return Finding(text, verdict, 20, _chart(rule, cases, gauge, by_case), larger.interval())


def _chart(rule: str, cases: dict[int, int], gauge: Gauge, by_case: Estimate) -> Chart:
    values, line = list(cases), by_case[list(cases.values())]
    first, last = (gauge.unit.number(each) for each in line.value[[0, -1]])
    title = f"{gauge.title}: {first} with {rule} = {values[0]}, and {last} with {values[-1]}"
    return charts.lines(
        title, values, {"": line}, rule, gauge.title, gauge.unit, least_span=4 * gauge.smallest
    )
