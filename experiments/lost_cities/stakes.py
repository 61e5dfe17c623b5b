"""What an expedition, and each handshake that is really played, stands to lose and to win."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from experiments.lost_cities.maps import POINTS_THAT_MATTER
from experiments.lost_cities.thresholds import SOFT_INK
from reports.analysis.answers import Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import CHANCE, MARGIN, TAIL, Forks, gain_of, tail_of
from reports.page.charts import GREY, INK
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Table
from reports.page.words import GAIN, ORDINALS, POINTS, SHARE, WHOLE, Unit, listed
from reports.statistics.estimates import Estimate, Floats, Interval, mean, rate, spread
from reports.statistics.tally import Measures, Rows, once

if TYPE_CHECKING:
    from matplotlib.axes import Axes


# What an expedition stands to lose and to win, and the picture of that.


PERCENT = Unit(digits=0, percent=True)
COLUMNS: Columns = [
    Column("Ends below zero", SHARE),
    Column("And then loses", POINTS),
    Column("Otherwise makes", POINTS),
]
KEYS = ("backfires", "loses", "wins")
_LOSS, _WIN = ("#d55e00", "#f0c2a0"), ("#0072b2", "#a9cde4")
_LABEL_ROOM = 0.27  # of the chart's width, at each end


@dataclass(frozen=True)
class Stakes:
    """How often it ends below zero, what it then loses, and what it makes otherwise."""

    backfires: Estimate
    loses: Estimate
    wins: Estimate

    @classmethod
    def of(cls, count: Floats, losing: Floats, score: Floats, lost: Floats, known: Floats) -> Self:
        """From fold sums. `lost` adds up the scores below zero."""
        figures = rate(losing, count), mean(-lost, losing), mean(score - lost, count - losing)
        return cls(*(each.where(known) for each in figures))

    def __getitem__(self, key: Any) -> "Stakes":
        return Stakes(self.backfires[key], self.loses[key], self.wins[key])

    @property
    def cells(self) -> list[Interval]:
        return [each.interval() for each in (self.backfires, self.loses, self.wins)]


@dataclass(frozen=True)
class Bar:
    label: str
    stakes: Stakes
    pale: bool = False
    starts_group: bool = False


def stakes_chart(title: str, bars: Sequence[Bar], note: str) -> Chart:
    """Losses to the left and wins to the right, each with how often it comes."""
    rows = np.cumsum([1 + 0.45 * bar.starts_group for bar in bars])
    cells = [bar.stakes.cells for bar in bars]
    ends = np.nan_to_num(
        [
            (-np.fmax(loses.value, loses.high), np.fmax(wins.value, wins.high))
            for _, loses, wins in cells
        ]
    )
    room = max(np.ptp([0, *ends.ravel()]), 1) * _LABEL_ROOM / (1 - 2 * _LABEL_ROOM)

    def sides(share: Interval, loses: Interval, wins: Interval) -> list[tuple[Interval, str]]:
        both = ((loses.scaled(-1), share.value), (wins, 1 - share.value))
        return [(at, f"{WHOLE.change.number(at.value)} in {PERCENT.number(n)}") for at, n in both]

    def draw(axes: "Axes") -> None:
        for row, bar, each in zip(rows, bars, cells, strict=True):
            ink, beside = SOFT_INK if bar.pale else INK, axes.get_yaxis_transform()
            style: dict[str, Any] = {"va": "center", "c": ink}
            axes.text(-0.01, row, bar.label, ha="right", transform=beside, **style)
            for (end, text), colours in zip(sides(*each), (_LOSS, _WIN), strict=True):
                if end.known:
                    axes.barh(row, end.value, 0.78, color=colours[bar.pale])
                    axes.plot([end.low, end.high], [row, row], color=INK, linewidth=1.2)
                    side, gap = ("right", -0.07) if colours is _LOSS else ("left", 0.07)
                    farthest = max(np.nan_to_num([end.low, end.value, end.high]), key=abs)
                    axes.text(farthest + gap * room, row, text, ha=side, **style)
        axes.axvline(0, color=GREY, linewidth=1)
        axes.set(xlim=(ends.min() - room, ends.max() + room), ylim=(rows[-1] + 0.6, rows[0] - 0.6))
        axes.set(xticks=[], yticks=[], frame_on=False)
        axes.set_xlabel("The expedition's average score, and how often")
        axes.figure.subplots_adjust(bottom=24 / height, right=1)

    height = 40 + 25 * (rows[-1] - rows[0] + 1)
    told = (
        f"{bar.label}: {', '.join(text for end, text in sides(*each) if end.known)}"
        for bar, each in zip(bars, cells, strict=True)
    )
    legend = [("when it ends below zero", _LOSS[0]), ("otherwise", _WIN[0])]
    left = 6 + 7.4 * max(len(bar.label) for bar in bars)
    return Chart(title, f"Average scores. {'; '.join(told)}.", draw, height, left, legend, note)


# The risk of the handshakes that the players really play: what each one wins and loses.


_ARMS = ("play", "never")
_WITH = {"play": "with it", "never": "without it"}
_TO_TRY = (
    "Leave it, unless you want more risk. Then try a higher expedition cost (expedition_cost), "
    "or higher stakes (handshake_step)."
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


def risk_findings(played: Played, shown: Chart) -> list[Finding]:
    first, *later = played.kinds
    gains, (share, loses, _) = played.mean("margin"), played.stakes("play")[first].cells
    gain = gains[first].interval()
    bet = "a good bet" if gain.low > 0 else "a bad bet" if gain.high < 0 else ""
    without = played.stakes("never")[first].cells
    text = (
        f"A {ORDINALS[first]} handshake is {bet or 'a bet'}: it adds {WHOLE.number(gain.value)} "
        f"points to a player's lead. Its expedition ends below zero {PERCENT.number(share.value)} "
        f"of the time, and {PERCENT.number(without[0].value)} without the handshake."
    )
    if loses.known and without[1].known:
        text += (
            f" Such a loss is {WHOLE.number(loses.value)} points with it, and "
            f"{WHOLE.number(without[1].value)} without."
        )
    claims = [
        Claim("how often it backfires", "", share, PERCENT),
        Claim("how often the expedition does without it", "", without[0], PERCENT),
        Claim("what it adds to the lead", bet, gain, GAIN),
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


def risk_chart(played: Played) -> Chart:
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


def stakes_table(played: Played) -> Table:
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
        "what the handshake gains."
    )
    return Table("The handshakes that these players choose", [*columns, "Positions"], rows, note)


def stakes_rows(played: Played) -> list[dict[str, Any]]:
    return stakes_table(played).records(
        "handshake", "expedition", *KEYS, "worst", "margin", "win", "forks"
    )
