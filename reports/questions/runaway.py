"""Runaway leader: what a gift grows into."""

import numpy as np

from reports.analysis.answers import ANSWERS, Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import CHANCE, Contrast, Forks, arms_of, contrast
from reports.page import charts
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, WIN_GAIN
from reports.statistics.estimates import Estimate, bonferroni, mean
from reports.statistics.tally import Measures, Rows, once
from simulator.forks.interventions import GIFT_POINTS

TITLE = "Runaway leader"
GROWTH_THAT_MATTERS = 1.0
STANDINGS = ("behind", "level", "ahead")
FIGURES = FigureList()


class Gifts(Forks):
    """Each gift against "nothing", the first arm, where the rules had room for it."""

    def __init__(self, answers: Answers) -> None:
        self.names = arms_of(answers)[1:]
        super().__init__(answers, ["round", "lead"], self._measure)

    def _measure(self, rows: Rows) -> Measures:
        measures = {"round": rows.sums(rows["round"])}
        for gift in self.names:
            given = rows.where(rows[f"result_{gift}"] == 1)
            measures |= contrast(given, gift, gift, "nothing")
            by_standing = given.by(np.sign(rows["lead"]) + 1, len(STANDINGS))
            measures |= contrast(by_standing, f"{gift} by standing", gift, "nothing")
        return measures

    def by_standing(self, gift: str) -> Contrast:
        return self.contrast(f"{gift} by standing")

    @property
    def growth(self) -> Estimate:
        return self.contrast("points").margin[0] - GIFT_POINTS

    @property
    def level(self) -> float:
        """Each gift's worth, and what the standing adds to it, are judged together."""
        return bonferroni(2 * len(self.names))


gifts_of = once(Gifts)


@FIGURES.add("Growth of a gift", GAIN, GROWTH_THAT_MATTERS)
def gift_growth(answers: Answers) -> Estimate:
    """What a gift of points, a third of the way in, has gained by the end."""
    return gifts_of(answers).growth


def section(answers: Answers) -> Section:
    gifts = gifts_of(answers)
    if not gifts.growth.interval().known:
        return Section(TITLE, [answers.too_few()])
    chart = _gift_chart(gifts)
    others = [_worth(gifts, g, chart) for g in gifts.names[1:] if gifts.contrast(g).known[0]]
    columns: Columns = ["Gift", "To a player who is", Column("Final margin", GAIN), CHANCE, "Forks"]
    table = Table("What a gift changes", columns, _gift_rows(gifts))
    summary = {answers.name: table.records("gift", "standing", "margin", "win", "forks")}
    findings = [_growth(gifts, chart), *others]
    return Section(TITLE, findings, [chart], [table], _gift_method(gifts), summary=summary)


def _growth(gifts: Gifts, chart: Chart) -> Finding:
    points, growth = gifts.contrast("points"), gifts.growth
    worth = points.margin.interval()
    verdict = growth.interval(gifts.level).verdict(GROWTH_THAT_MATTERS)
    gift = f"A gift of {GIFT_POINTS} points, a third of the way in,"
    if points.spread.value[0] == 0 and worth.value == 0:
        text = f"{gift} was lost in every game: this game works its scores out afresh."
        return Finding(f"{text} So a gift cannot tell whether leads grow.", "undecided")
    text = f"{gift} changes the chance to win by {WIN_GAIN.show(points.win.interval().value)}. "
    if points.spread.value[0] == 0 and worth.value == GIFT_POINTS:
        text += (
            f"It was still exactly {GIFT_POINTS} at the end of every game: points buy nothing "
            "here, and these players take no notice of who leads."
        )
    else:
        course = {"negligible": "hardly changes", "undecided": "may or may not change"}.get(
            verdict, "grows" if growth.value > 0 else "shrinks"
        )
        text += f"The gift itself {course}: by the end it is worth {POINTS.show(worth.value)}."
    answer = {"matters": "grows" if growth.value > 0 else "shrinks", "negligible": "stays"}
    claims = [Claim("the gift's final worth", answer.get(verdict, ""), worth, POINTS)]
    rank = 55 if verdict == "matters" else 25
    action = "To keep games close, try a rule that helps whoever is behind."
    action *= answer.get(verdict) == "grows"
    return Finding(text, verdict, rank, chart, growth.interval(), claims, action=action)


def _worth(gifts: Gifts, gift: str, chart: Chart) -> Finding:
    overall, by_standing = gifts.contrast(gift), gifts.by_standing(gift).margin[0]
    room = overall.forks.sum() / gifts.sums["forks"].sum()
    whom = f", for the {room:.0%} of players with room for one," if room < 0.995 else ""
    text = (
        f"A free {gift} at that moment{whom} changes the final margin by "
        f"{GAIN.show(overall.margin.interval().value)}. The chance to win changes by "
        f"{WIN_GAIN.show(overall.win.interval().value)}."
    )
    if (extra := (by_standing[2] - by_standing[0]).interval()).known:
        text += (
            " Its worth to a leader, less that to a player who is behind, is "
            f"{GAIN.show(extra.value)}."
        )
    verdict = overall.margin.interval(gifts.level).verdict(GROWTH_THAT_MATTERS)
    claim = Claim(f"a free {gift}", ANSWERS[verdict], overall.margin.interval(), GAIN)
    return Finding(text, verdict, 20, chart, claim.size, [claim])


def _named(gift: str) -> str:
    return f"{GIFT_POINTS} points" if gift == "points" else f"a {gift}"


def _gift_chart(gifts: Gifts) -> Chart:
    worth = POINTS.show(float(gifts.contrast("points").margin.value[0]))
    title = f"A gift of {GIFT_POINTS} points is worth {worth} by the end"
    labels = [f"Given when {standing}" for standing in STANDINGS]
    series = {_named(gift): gifts.by_standing(gift).margin[0] for gift in gifts.names}
    axis = "Change in the final margin, in points"
    note = f"A gift of points that ends beyond the dashed line, at {GIFT_POINTS}, has grown."
    return charts.dots(title, labels, series, axis, reference=GIFT_POINTS, bars=True, note=note)


def _gift_rows(gifts: Gifts) -> list[list[Cell]]:
    return [
        [_named(gift), standing, margin, win, margin.count]
        for gift in gifts.names
        for name, labels in ((gift, ["anywhere"]), (f"{gift} by standing", STANDINGS))
        for each in [gifts.contrast(name)]
        for standing, margin, win in zip(
            labels, each.margin.intervals(), each.win.intervals(), strict=True
        )
    ]


def _gift_method(gifts: Gifts) -> str:
    forks = gifts.sums["forks"]
    refused = "".join(
        f" In {count:,.0f} the rules had no room for {_named(gift)}; its figures leave those out."
        for gift in gifts.names
        if (count := (forks - gifts.contrast(gift).forks).sum())
    )
    return (
        f"{gifts.played_by}. Each game is stopped a third of the "
        f"way in (in round {mean(gifts.sums['round'], forks).value[0]:.1f} on average), judged by "
        "the length of a game on another deal. A player picked at random gets the gift, and the "
        "game is played on with it and without it, on the same luck. "
        f"{gifts.mishaps(bans=False)}{refused}"
        "\n\nThe margin is the lead over the best rival. A change of under "
        f"{GROWTH_THAT_MATTERS:g} point is negligible; the verdicts hold together at 95%. People "
        "may gang up on a leader more than these players do."
    )
