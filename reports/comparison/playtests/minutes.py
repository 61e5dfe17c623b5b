"""Simulated lengths in minutes, at the pace of the playtests that were timed."""

import math
from collections.abc import Sequence

import numpy as np
import scipy

from reports.comparison.playtests.matching import line_ups, setting_label
from reports.comparison.playtests.placing import LENGTH, Playtest, simulated_at
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Column, Columns, Finding, Section, Table
from reports.page.words import WHOLE, Unit, counted
from reports.statistics.estimates import LEVEL, Interval

_TITLE = "Length in minutes"
_MOST_CHARTED = 12
_METHOD = (
    "The pace is the timed games' minutes over their length, for each player count. Simulated "
    "lengths are multiplied by it. A player count that was never timed takes the pace of all "
    "timed games, where a round takes longer in proportion to the players and a turn does not. "
    "Time for setting up and teaching is spread over the game, so leave it out of the sheet."
)


def pace(minutes: Sequence[float], lengths: Sequence[float]) -> Interval:
    """The ratio of the sums. One game gives it no interval."""
    count, value = len(minutes), sum(minutes) / sum(lengths)
    if count < 2:
        return Interval(value, count=count)
    spread = np.std(np.subtract(minutes, np.multiply(value, lengths)), ddof=1) / np.mean(lengths)
    reach = float(scipy.special.stdtrit(count - 1, (1 + LEVEL) / 2) * spread) / math.sqrt(count)
    return Interval(value, max(0.0, value - reach), value + reach, count)


def minutes_section(
    run: RunData, games: Sequence[Playtest], points: Sequence[int]
) -> Section | None:
    """`points` has the one that is like each game. Their line-up's other settings are told too."""
    name = run.manifest.game.length
    timed = [(game.players, game.minutes, game.length) for game in games if game.minutes]
    paced = [(players, minutes, length) for players, minutes, length in timed if length]
    if not timed:
        return None
    if not paced:
        text = (
            f"Your timed games took {np.mean([each[1] for each in timed]):.0f} minutes on average."
        )
        action = f"Record their {name} too, to have the simulated lengths in minutes."
        return Section(_TITLE, [Finding(text, rank=60, action=action)])

    def pace_with(players: int) -> Interval:
        own = [each for each in paced if each[0] == players]
        lengths = [n * (seats / players if name == "rounds" else 1) for seats, _, n in own or paced]
        found = pace([each[1] for each in own or paced], lengths)
        return found if own else Interval(found.value)  # a guess has no interval

    shown = next(each for each in line_ups(run).values() if points[0] in each)
    paces = {point: pace_with(len(run.cases()[point].strategies)) for point in shown}
    lengths = {point: simulated_at(run, point)[LENGTH] for point in shown}
    means = {point: paces[point].scaled(lengths[point].mean) for point in shown}
    timed_at = [at for at, game in zip(points, games, strict=True) if game.minutes and game.length]
    main = max(timed_at, key=timed_at.count)
    players, each = len(run.cases()[main].strategies), name.removesuffix("s")
    speed = paces[main].value
    takes = f"{speed:.1f} minutes" if speed >= 1 else f"{60 * speed:.0f} seconds"
    text = (
        f"With {players} players a {each} takes {takes}, so a simulated game would last about "
        f"{means[main].value:,.0f} minutes."
    )
    own = [game.minutes or 0 for at, game in zip(points, games, strict=True) if at == main]
    trust = (
        f"That pace is from {counted(paces[main].count, 'timed game')}. Your own took "
        f"{np.mean([each for each in own if each]):,.0f} minutes on average."
    )
    cut = max(1, round(lengths[main].mean / 5))
    action = (
        f"If that is too long, try rules that cut {counted(cut, each)}: that would save about "
        f"{counted(round(cut * speed), 'minute')}."
    )
    charted = sorted(shown, key=lambda point: point not in points)[:_MOST_CHARTED]
    chart = charts.dots(
        "An average simulated game, at your people's pace",
        [setting_label(run, point) for point in sorted(charted)],
        [means[point] for point in sorted(charted)],
        "Minutes",
        WHOLE,
        bars=True,
        note="A player count that you did not time is a guess from the others."
        * any(not paces[point].count for point in charted),
    )
    rows: list[list[Cell]] = [
        [
            *(setting_label(run, point), paces[point].count, paces[point], means[point]),
            *(paces[point].value * end for end in lengths[point].usual),
        ]
        for point in shown
    ]
    minutes = (Column(each, WHOLE) for each in ("Average", "Short game", "Long game"))
    columns: Columns = ["Setting", "Games timed", Column(f"Minutes a {each}", Unit(digits=2))]
    note = (
        "At that pace, one game in twenty is shorter than the short, and one longer than the long."
    )
    table = Table("Minutes, setting by setting", [*columns, *minutes], rows, note)
    finding = Finding(text, "", 60, chart, means[main], trust=trust, action=action)
    summary = {"minutes": table.records("setting", "timed", "pace", "mean", "short", "long")}
    return Section(_TITLE, [finding], [chart], [table], _METHOD, summary=summary)
