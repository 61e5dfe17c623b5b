"""The risk of the handshakes that the players really play: what each one wins and loses."""

from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import CHANCE, MARGIN, TAIL, Forks, gain_of, tail_of
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER
from reports.lost_cities.questions.stakes import COLUMNS, KEYS, PERCENT, Bar, Stakes, stakes_chart
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Table
from reports.page.words import GAIN, ORDINALS, WHOLE, listed
from reports.statistics.estimates import Estimate, Floats, Interval, mean, spread
from reports.statistics.tally import Measures, Rows, once

_ARMS = ("play", "never")
_WITH = {"play": "with it", "never": "without it"}
_TO_TRY = (
    "To change how often it backfires, try another expedition_cost; "
    "to change the stakes, another handshake_step."
)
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
            measures[f"{arm} lost"] = by.sums(weight * np.minimum(score, 0))
            measures[f"{arm} scores"] = by.histogram(score, weight)
        return measures

    @property
    def known(self) -> Floats:
        return self.contrast("chosen").known[0]  # type: ignore[no-any-return]

    def mean(self, name: str) -> Estimate:
        return mean(self.sums[name][0], self.sums["weight"][0]).where(self.known)

    def stakes(self, arm: str) -> Stakes:
        names = ("weight", f"{arm} losing", arm, f"{arm} lost")
        count, losing, score, lost = (self.sums[name][0] for name in names)
        return Stakes.of(count, losing, score, lost, self.known)

    def tail(self, arm: str, kind: int) -> Interval:
        """Of the expedition's own score."""
        totals = (self.sums[name][0, kind] for name in (arm, f"{arm} squares", "weight"))
        error, deviation = self.mean(arm).error[kind], float(spread(*totals).value)
        return tail_of(self.sums[f"{arm} scores"][0, kind], TAIL, error, deviation)

    @property
    def kinds(self) -> list[int]:
        return [int(kind) for kind in np.flatnonzero(self.known)]


played_of = once(Played)


@FIGURES.add("Gain from a first handshake", GAIN, POINTS_THAT_MATTER)
def handshake_gain(answers: Answers) -> Estimate:
    """What a first handshake, where a player chooses it, adds to its margin against never."""
    return played_of(answers).mean("margin")[0]


def findings(played: Played, shown: Chart) -> list[Finding]:
    first, *later = played.kinds
    gains, (share, loses, wins) = played.mean("margin"), played.stakes("play")[first].cells
    gain = gains[first].interval()
    bet = "a good bet" if gain.low > 0 else "a bad bet" if gain.high < 0 else ""
    text = f"A {ORDINALS[first]} handshake is {bet or 'a bet'} that "
    if loses.known and wins.known:
        text += (
            f"backfires {PERCENT.number(share.value)} of the time. Its expedition then loses "
            f"{WHOLE.number(loses.value)} points, and otherwise makes {WHOLE.number(wins.value)}."
        )
    else:
        text += f"{'always' if loses.known else 'never'} backfired in these games."
    claims = [
        Claim("how often it backfires", "", share, PERCENT),
        Claim("its worth against never playing it", bet, gain, GAIN),
    ]
    verdict = gains.verdicts(POINTS_THAT_MATTER)[first]
    found = [Finding(text, verdict, 90, shown, gain, claims=claims, action=_TO_TRY)]
    return [*found, _further(played, later, shown)] if later else found


def _further(played: Played, kinds: list[int], shown: Chart) -> Finding:
    """Each is set against the same positions without it, as later ones come on better hands."""
    with_it, without = (played.stakes(arm)[kinds] for arm in _ARMS)
    wins, loses = (with_it.wins - without.wins).average(), (with_it.loses - without.loses).average()
    often = (with_it.backfires - without.backfires).average().interval()
    claims = [
        Claim("a further one's change to a win", _way(wins.interval()), wins.interval(), GAIN),
        Claim("a further one's change to a loss", _way(loses.interval()), loses.interval(), GAIN),
        Claim("a further one's change to how often it backfires", "", often, PERCENT.change),
    ]
    told = [
        f"{name} {WHOLE.number(abs(each.size.value))} points {each.answer}"
        for name, each in zip(("a win", "a loss"), claims, strict=False)
        if each.answer
    ]
    if not told:
        return Finding("These games cannot tell what a further handshake changes.", "undecided")
    both = [each.answer for each in claims[:2]] == ["larger"] * 2
    lead = "A further handshake wins more, and loses more: it" if both else "A further handshake"
    return Finding(f"{lead} makes {listed(told)}.", "", 0, shown, wins.interval(), claims=claims)


def _way(change: Interval) -> str:
    return "larger" if change.low > 0 else "smaller" if change.high < 0 else ""


def chart(played: Played) -> Chart:
    with_it, without = (played.stakes(arm) for arm in _ARMS)
    bars = []
    for kind in played.kinds:
        bars.append(Bar(f"With a {ORDINALS[kind]}", with_it[kind], starts_group=True))
        bars.append(Bar("without it", without[kind], pale=True))
    gains = listed(map(WHOLE.number, played.mean("margin").value[played.kinds]))
    note = (
        "Of the handshakes that these players choose. Pale bars are the same positions with no "
        "more handshakes in that suit, where an expedition never started counts as 0. On balance "
        f"they add {gains} points to a player's lead."
    )
    return stakes_chart("What each handshake loses and wins", bars, note)


def table(played: Played) -> Table:
    columns: Columns = [
        "Handshake",
        "Expedition",
        *COLUMNS,
        Column("Worst 5%", WHOLE),
        MARGIN,
        CHANCE,
    ]
    gains: list[list[Cell]] = [
        [played.mean(name)[kind].interval() for name in ("margin", "win")] for kind in played.kinds
    ]
    rows: list[list[Cell]] = [
        [
            kind + 1,
            _WITH[arm],
            *played.stakes(arm)[kind].cells,
            played.tail(arm, kind),
            *(gain if arm == "play" else [None, None]),
            played.total("chosen forks")[0, kind],
        ]
        for kind, gain in zip(played.kinds, gains, strict=True)
        for arm in _ARMS
    ]
    note = (
        "The first four figures are of the expedition's own score. Margin and chance to win are "
        "what the handshake gains, against never playing it."
    )
    return Table("The handshakes that these players choose", [*columns, "Forks"], rows, note)


def rows(played: Played) -> list[dict[str, Any]]:
    return table(played).records(
        "handshake", "expedition", *KEYS, "worst", "margin", "win", "forks"
    )
