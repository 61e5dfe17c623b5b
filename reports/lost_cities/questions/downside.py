"""What the handshakes that the players really play come to, at their best and their worst."""

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import CHANCE, MARGIN, TAIL, Forks, gain_of, tail_of
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Table
from reports.page.words import GAIN, SHARE, WHOLE, WIN_GAIN, listed
from reports.statistics.estimates import Estimate, Floats, Interval, mean, rate, spread
from reports.statistics.tally import Measures, Rows, once

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ARMS = ("play", "never")
FIGURES = FigureList()


class Played(Forks):
    """Every estimate is by handshake. A fork counts for all the moments that it stands for."""

    def __init__(self, answers: Answers) -> None:
        self._kinds = answers.rules()["handshakes"]
        super().__init__(answers, ["chosen", "handshake", "one_in"], self._measure)

    def _measure(self, rows: Rows) -> Measures:
        chosen, kind, weight = rows["chosen"] == 1, rows["handshake"] - 1, rows["one_in"] * 1.0
        by = rows.where(chosen).by(kind, self._kinds)
        measures = {
            "chosen forks": by.sums(),
            "weight": by.sums(weight),
            "margin": by.sums(weight * gain_of(rows, *_ARMS)),
            "win": by.sums(weight * (rows["win_play"] - rows["win_never"])),
        }
        for arm in _ARMS:
            score = rows[f"result_{arm}"]
            measures[arm] = by.sums(weight * score)
            measures[f"{arm} squares"] = by.sums(weight * score * score)
            measures[f"{arm} losing"] = by.sums(weight * (score < 0))
            measures[f"{arm} scores"] = by.histogram(score, weight)
        return measures

    @property
    def known(self) -> Floats:
        return self.contrast("chosen").known[0]  # type: ignore[no-any-return]

    def mean(self, name: str) -> Estimate:
        return mean(self.sums[name][0], self.sums["weight"][0]).where(self.known)

    def below_zero(self, arm: str) -> Estimate:
        return rate(self.sums[f"{arm} losing"][0], self.sums["weight"][0]).where(self.known)

    def tail(self, arm: str, kind: int, share: float = TAIL) -> Interval:
        """Of the expedition's own score."""
        totals = (self.sums[name][0, kind] for name in (arm, f"{arm} squares", "weight"))
        error, deviation = self.mean(arm).error[kind], float(spread(*totals).value)
        return tail_of(self.sums[f"{arm} scores"][0, kind], share, error, deviation)

    @property
    def kinds(self) -> list[int]:
        return [int(kind) for kind in np.flatnonzero(self.known)]


played_of = once(Played)


@FIGURES.add("Gain from a first handshake", GAIN, POINTS_THAT_MATTER)
def handshake_gain(answers: Answers) -> Estimate:
    """What a first handshake, where a player chooses it, adds to its margin against never."""
    return played_of(answers).mean("margin")[0]


def findings(played: Played, players: str, shown: Chart) -> list[Finding]:
    gains, (first, *later) = played.mean("margin"), played.kinds
    judged, win = gains.verdicts(POINTS_THAT_MATTER), played.mean("win")[first].interval()
    text = (
        f"A {ORDINALS[first]} handshake, when chosen by {players}, is worth "
        f"{GAIN.show(gains[first].interval())}, and {WIN_GAIN.show(win)} in the chance to win. "
        f"Its risk: the worst 5% of those expeditions score {_worst(played, first)}."
    )
    found = [Finding(text, judged[first], 85, shown, gains[first].interval())]
    for kind in later[:2]:
        text = (
            f"A {ORDINALS[kind]} is worth {GAIN.show(gains[kind].interval())}; the worst 5% score "
            f"{_worst(played, kind)}."
        )
        found.append(Finding(text, judged[kind], 0, shown, gains[kind].interval()))
    return found


def _worst(played: Played, kind: int) -> str:
    tails = (played.tail(arm, kind) for arm in _ARMS)
    with_it, without = (WHOLE.show(t.value if t.low == t.high else t) for t in tails)
    return f"{with_it} or less, against {without} without it"


def chart(played: Played) -> Chart:
    def ranges(arm: str) -> list[Interval]:
        low, high = ([played.tail(arm, k, q).value for k in played.kinds] for q in (TAIL, 1 - TAIL))
        return list(map(Interval, played.mean(arm).value[played.kinds], low, high))

    with_it, without = ranges("play"), ranges("never")
    moves = (WHOLE.change.number(a.low - b.low) for a, b in zip(with_it, without, strict=True))
    names = [ORDINALS[kind] for kind in played.kinds]
    return charts.changes(
        f"A {listed(names)} handshake {'move' if names[1:] else 'moves'} the expedition's worst "
        f"case by {listed(moves)} points",
        [name.capitalize() for name in names],
        {"with that handshake": with_it, "without it": without},
        "The expedition's final score",
        note="For the handshakes that these players choose to play. A dot is the average, and its "
        "line runs from the worst 5% to the best 5%.",
    )


def table(played: Played) -> Table:
    columns: Columns = ["Handshake", MARGIN, CHANCE]
    columns += [Column(f"Worst 5% {word}", WHOLE) for word in ("with", "without")]
    columns += [Column(f"Below zero {word}", SHARE) for word in ("with", "without")]
    rows: list[list[Cell]] = [
        [
            kind + 1,
            *(played.mean(name)[kind].interval() for name in ("margin", "win")),
            *(played.tail(arm, kind) for arm in _ARMS),
            *(played.below_zero(arm)[kind].interval() for arm in _ARMS),
            played.total("chosen forks")[0, kind],
        ]
        for kind in played.kinds
    ]
    note = "Against never playing it. Worst 5% and below zero are of the expedition's own score."
    return Table("The handshakes that these players choose", [*columns, "Forks"], rows, note)
