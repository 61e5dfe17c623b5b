"""Election-timer length: how many rounds a game lasts, beside the exact no-purchase curve."""

from typing import Any

import numpy as np

from reports.analysis.answers import JOINT, Answers, needs_every_case
from reports.magic_city.questions import hurrying, levers
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER
from reports.magic_city.timer import TIMER, no_purchase_mean, no_purchase_rounds
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section, Table
from reports.page.words import ROUNDS, SHARE, WHOLE, by_count, counted, listed
from reports.statistics.estimates import Estimate, overall, rate
from reports.statistics.tally import Measures, Rows, tally

FIELDS = ("default", "rushing", "mixed", "slow", "passive")
_FEWEST_STILL_PLAYING = 30  # games, for a chance of ending to be charted


@needs_every_case
def section(answers: Answers) -> Section:
    counts = answers.distinct("players")
    spreads = [_distribution(answers, players) for players in counts]
    parts = [levers.section(answers), hurrying.section(answers)]
    findings = [_headline(answers, spreads[0]), _fields(answers, spreads[0])]
    table = _table(answers)
    keys = ("players", "field", "change", "rounds", "percentile_5", "percentile_95")
    return Section(
        TIMER,
        [*findings, *(finding for part in parts for finding in part.findings)],
        [*spreads, _ending_chart(answers), *(chart for part in parts for chart in part.charts)],
        [table, *(each for part in parts for each in part.tables)],
        "\n\n".join([_method(answers), *(part.method for part in parts), answers.account]),
        summary={answers.name: table.records(*keys, "no_purchases", "stalled")},
    )


def _as_set(answers: Answers, field: str, **values: Any) -> list[int]:
    return answers.where(field=field, change="none", **values)


def _headline(answers: Answers, chart: Chart) -> Finding:
    cases = _as_set(answers, "default")
    exact = [no_purchase_mean(answers.rules(case)) for case in cases]
    rounds, counts = answers.games.length[cases].simultaneous(), answers.column("players", cases)
    games = sum(answers.games_played[case] for case in cases)
    text = (
        f"In {counted(games, 'game')} played for this question, default players reach the Election "
        f"after {by_count(ROUNDS, rounds, counts)}. If nobody touched the market it would take "
        f"{listed(f'{each:g}' for each in exact)} rounds."
    )
    verdict = overall((answers.games.length[cases] - exact).simultaneous(), ROUNDS_THAT_MATTER)
    return Finding(text, verdict, 91, chart, rounds[0])


def _fields(answers: Answers, chart: Chart) -> Finding:
    slow, rushing = _as_set(answers, "slow"), _as_set(answers, "rushing")
    gaps = (answers.games.length[slow] - answers.games.length[rushing]).simultaneous()
    mixed = _as_set(answers, "mixed")
    fast, middling, long = answers.games.length.value[[rushing[0], mixed[0], slow[0]]]
    text = (
        f"With {answers.values[slow[0]]['players']} players a rushing field "
        f"({_seated(answers, rushing[0])}) takes {fast:.1f} rounds, a mixed one "
        f"({_seated(answers, mixed[0])}) {middling:.1f} and a slow one "
        f"({_seated(answers, slow[0])}) {long:.1f}: how people play moves the Election by "
        f"{ROUNDS.show(gaps[0])}."
    )
    return Finding(text, gaps[0].verdict(ROUNDS_THAT_MATTER), 55, chart, gaps[0])


def _seated(answers: Answers, case: int) -> str:
    names = list(dict.fromkeys(answers.lineup(case)))
    return listed(names) if len(names) > 1 else f"everyone plays {names[0]}"


def _distribution(answers: Answers, players: int) -> Chart:
    cases = {field: _as_set(answers, field, players=players)[0] for field in FIELDS}
    means = answers.games.length.value[list(cases.values())]
    return charts.histogram(
        f"{players} players: the field sets the length, from {min(means):.0f} to "
        f"{max(means):.0f} rounds",
        {field: answers.games.sums["lengths"][case] for field, case in cases.items()},
        "Round of the Election",
        exact={"no purchases, exact": no_purchase_rounds(answers.rules(cases["default"]))},
        note=" ".join(
            f"{field.capitalize()} field: {_seated(answers, cases[field])}."
            for field in ("rushing", "mixed", "slow")
        ),
    )


def ending_chances(answers: Answers, last: int) -> Estimate:
    """By case and round from 1: the chance that a game which reaches the round ends in it."""

    def measure(rows: Rows) -> Measures:
        return {"ended": rows.by(np.minimum(rows["rounds"] - 1, last), last + 1).sums()}

    ended = tally(answers, GAMES, ["rounds"], measure)["ended"]
    reached = ended[:, ::-1].cumsum(axis=1)[:, ::-1]
    return rate(ended[:, :last], reached[:, :last])


def _ending_chart(answers: Answers) -> Chart:
    cases = {field: _as_set(answers, field)[0] for field in FIELDS}
    curve = no_purchase_rounds(answers.rules(cases["default"]))
    last = int(curve.values[-1])
    chances, rounds = ending_chances(answers, last), np.arange(1, last + 1)
    chances = chances.where(chances.count >= _FEWEST_STILL_PLAYING)
    places = np.bincount(curve.values, curve.counts)[1:]
    low, high = answers.games.sums["lengths"][cases["default"]].quantile([0.05, 0.95])
    title = (
        f"Nine in ten games of {answers.who(cases['default'])} end in rounds {low:g} to {high:g}"
    )
    series = {field: chances[case] for field, case in cases.items()}
    y_axis = "Chance that it is the last"
    exact = {"no purchases, exact": places / places[::-1].cumsum()[::-1]}
    note = f"A line stops where fewer than {_FEWEST_STILL_PLAYING} games are still going."
    return charts.lines(title, rounds, series, "Round", y_axis, SHARE, exact=exact, note=note)


def _table(answers: Answers) -> Table:
    cases = range(len(answers.values))
    ends = np.array([answers.games.sums["lengths"][case].quantile([0.05, 0.95]) for case in cases])
    changed = [f"{has['change']} = {has['to']}" if "to" in has else "" for has in answers.values]
    columns: dict[Column | str, Cells] = {
        "Players": answers.column("players"),
        "Field": answers.column("field"),
        "Rule changed": changed,
        Column("Mean rounds", ROUNDS): answers.games.length,
        Column("Short game (5%)", WHOLE): ends[:, 0],
        Column("Long game (95%)", WHOLE): ends[:, 1],
        Column("No purchases, exact", ROUNDS): [no_purchase_mean(answers.rules(c)) for c in cases],
        "Stalled": answers.stalled,
    }
    table = Table.of("Rounds to the Election", columns, columns.values())
    return table.in_order(case for case in cases if answers.values[case]["field"] in FIELDS)


def _method(answers: Answers) -> str:
    lineups = {field: answers.lineup(_as_set(answers, field)[-1]) for field in FIELDS}
    slow, rushing = lineups["slow"][0], lineups["rushing"][0]
    return (
        f"Each field plays the same deals. In the slow field everyone plays {slow}, and in the "
        f"rushing field {rushing}; the mixed field seats {listed(lineups['mixed'])}, in that "
        "order, as far as there are seats. Passive players never touch the market, so their "
        "games should follow the exact curve: one card is drawn each round, and each of the "
        f"Election's places in the deck is equally likely. {JOINT}"
    )
