"""How safe a lead is, as seen in ordinary games."""

from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import FigureList
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cells, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import POINTS, SHARE
from reports.questions.runaway import TITLE
from reports.statistics.estimates import Estimate, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks.probes import MOST_ROUNDS
from simulator.play import WHOLE_WIN

_FEWEST_STILL_PLAYING = 0.05
FIGURES = FigureList()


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


@FIGURES.add("Wins of the halfway leader", SHARE, 0.02)
def halfway_leader_wins(answers: Answers) -> Estimate:
    """How often the player who leads halfway through goes on to win."""
    return rate(leaders_of(answers)["wins halfway"][0], leaders_of(answers)["led halfway"][0])


def section(answers: Answers) -> Section:
    sums, games = leaders_of(answers), answers.games_played[0]
    playing, led = sums["playing"][0].sum(axis=-1), sums["led"][0]
    shown = np.flatnonzero((playing >= _FEWEST_STILL_PLAYING * games) & (led.sum(axis=-1) > 0))
    halfway, seats = halfway_leader_wins.estimate(answers).interval(), len(answers.lineup())
    if not (len(shown) and halfway.known):
        text = "No game had a leader halfway: it has a single round, or no score before its end."
        return Section(TITLE, [Finding(text)], watched=True)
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
    finding = Finding(text, rank=20, chart=chart, interval=halfway, claims=[claim])
    return Section(TITLE, [finding], [chart], [table], method, watched=True, summary=summary)
