"""Leaders: whether a gift grows by itself, and how safe a lead is.

`runaway_leader` has the arms `nothing` and `points` (5 of them), and any gifts of the game's own.
It records the `round` and the player's `lead`, and `result_ARM` is 1 if the rules had room for the
gift. The third of the way is that of a game on another deal, since this game's own length would
leak its future. It goes by rounds, or by moves if there are under three.

`leader_chances` has a row for each `round` but the last: the game's `rounds`, the `leader` (-1 if
level), its `lead`, its final share of the win in `win_sixtieths`, and `stalled`.
"""

from typing import Any

import numpy as np

from experiments.cases import Case
from experiments.questions.question import Context, Probe, Question, is_together
from reports.analysis.answers import ANSWERS, Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import CHANCE, Contrast, Forks, arms_of, contrast
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cell, Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, SHARE, WIN_GAIN
from reports.statistics.estimates import Estimate, Verdict, bonferroni, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks.interventions import GIFT_OF_POINTS, GIFT_POINTS
from simulator.forks.probes import (
    LEADER_COLUMNS,
    MOST_ROUNDS,
    watch_leaders,
)
from simulator.play import WHOLE_WIN

# Runaway leader: what a gift grows into.


TITLE, TENSION = "Runaway leader", "Tension"
GROWTH_THAT_MATTERS = 1.0
STANDINGS = ("behind", "level", "ahead")
_COURSES = {
    "grows": "A lead in points grows by itself. ",
    "shrinks": "A lead in points fades. ",
    "stays": "A lead in points does not run away. ",
}
RUNAWAY_FIGURES = FigureList()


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


@RUNAWAY_FIGURES.add("Growth of a gift", GAIN, GROWTH_THAT_MATTERS)
def gift_growth(answers: Answers) -> Estimate:
    """What a gift of points, a third of the way in, has gained by the end."""
    return gifts_of(answers).growth


def runaway_section(answers: Answers) -> Section:
    gifts = gifts_of(answers)
    if not gifts.growth.interval().known:
        return Section(TITLE, [answers.too_few()])
    chart = _gift_chart(gifts)
    others = [_worth(gifts, g, chart) for g in gifts.names[1:] if gifts.contrast(g).known[0]]
    columns: Columns = ["Gift", "To a player who is", Column("Final margin", GAIN), CHANCE, "Games"]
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
    text = _COURSES.get(answer.get(verdict, ""), "") + text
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


# How safe a lead is, as seen in ordinary games.


_FEWEST_STILL_PLAYING = 0.05
_DECIDED = 0.8  # of games, won by the halfway leader
LEADER_FIGURES = FigureList()


@once
def leaders_of(answers: Answers) -> dict[str, Any]:
    def measure(rows: Rows) -> Measures:
        led, win = rows["leader"] >= 0, rows["win_sixtieths"] / WHOLE_WIN
        by_round = rows.by(rows["round"] - 1, MOST_ROUNDS)
        leading = by_round.where(led)
        halfway = rows.where(led & (rows["round"] == rows["rounds"] // 2))
        first_rows = np.diff(rows["game_id"], prepend=-1) != 0
        return {
            "playing": by_round.sums(),
            "led": leading.sums(),
            "wins": leading.sums(win),
            "lead": leading.sums(rows["lead"]),
            "led halfway": halfway.sums(),
            "wins halfway": halfway.sums(win),
            "stalled": rows.sums(first_rows & (rows["stalled"] != 0)),
        }

    columns = ["round", "rounds", "leader", "lead", "win_sixtieths", "stalled"]
    return tally(answers, GAMES, columns, measure)


@LEADER_FIGURES.add("Wins of the halfway leader", SHARE, 0.02)
def halfway_leader_wins(answers: Answers) -> Estimate:
    """How often the player who leads halfway through goes on to win."""
    return rate(leaders_of(answers)["wins halfway"][0], leaders_of(answers)["led halfway"][0])


def leader_section(answers: Answers) -> Section:
    sums, games = leaders_of(answers), answers.games_played[0]
    playing, led = sums["playing"][0].sum(axis=-1), sums["led"][0]
    shown = np.flatnonzero((playing >= _FEWEST_STILL_PLAYING * games) & (led.sum(axis=-1) > 0))
    halfway, seats = halfway_leader_wins.estimate(answers).interval(), len(answers.lineup())
    if not (len(shown) and halfway.known):
        text = "No game had a leader halfway: it has a single round, or no score before its end."
        return Section(TENSION, [Finding(text)], watched=True)
    wins, leads = rate(sums["wins"][0], led)[shown], mean(sums["lead"][0], led)[shown]
    title = "How often the leader goes on to win"
    y_axis = "Games that the leader wins"
    note = "Of the games that go on past that round. The dashed line is a fair share."
    chart = charts.lines(
        title, shown + 1, wins, "After round", y_axis, SHARE, reference=1 / seats, note=note
    )
    text = (
        f"The player who leads halfway through goes on to win {SHARE.show(halfway.value)} of "
        f"games. If the lead meant nothing it would be {SHARE.number(1 / seats)}."
    )
    columns: Columns = ["After round", Column("Leader wins", SHARE), Column("Lead", POINTS)]
    counts = (each[shown].astype(int) for each in (playing, led.sum(axis=-1)))
    cells: list[Cells] = [shown + 1, wins, leads, *counts]
    table = Table.of("The leader's chances", [*columns, "Games going on", "With one leader"], cells)
    summary = {answers.name: table.records("round", "wins", "lead", "games", "games_with_leader")}
    method = (
        f"{answers.played_by}; {sums['stalled'].sum():,.0f} "
        "stalled. Rounds that end level are left out, and so is each game's last. A leader may "
        "win because of the cards that made it the leader: only a gift shows what the lead does."
    )
    claim = Claim("the halfway leader's wins", "", halfway, SHARE)
    action = ""
    if halfway.low > _DECIDED:
        action = (
            "Most games are decided by then. Try keeping some points hidden, or paying more late."
        )
    verdict = "" if action or halfway.high < _DECIDED else Verdict.UNDECIDED
    finding = Finding(text, verdict, 20, chart, halfway, [claim], action=action)
    return Section(TENSION, [finding], [chart], [table], method, watched=True, summary=summary)


def _if_rivals(context: Context) -> list[Case]:
    return [] if is_together(context) else [context.base]


def _if_in_rounds(context: Context) -> list[Case]:
    return _if_rivals(context) if context.roster.game.columns.get("rounds", "rounds") else []


RUNAWAY_LEADER = Question(
    "runaway_leader",
    "Does a gift, a third of the way in, grow by the end?",
    _if_rivals,
    games=100_000,
    method=GIFT_OF_POINTS,
    sections=[runaway_section],
    figures=RUNAWAY_FIGURES,
)
LEADER_CHANCES = Question(
    "leader_chances",
    "How often does the leader after each round go on to win?",
    _if_in_rounds,
    games=50_000,
    method=Probe(watch_leaders, LEADER_COLUMNS),
    sections=[leader_section],
    figures=LEADER_FIGURES,
)
