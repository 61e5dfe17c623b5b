"""Ceilings on challenge values: what each costs a player who must set out for it."""

from reports.analysis.answers import JOINT, Answers, needs_every_case
from reports.magic_city.figures import class_words
from reports.magic_city.questions.outcomes import POINTS_THAT_MATTER
from reports.magic_city.questions.quests import (
    LEAST_COMPLETION,
    MISPRICING_THAT_MATTERS,
    Priced,
    Prices,
    Quests,
    ceiling_chart,
    quests_of,
)
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Finding, Section, Table
from reports.page.words import GAIN, POINTS, SHARE, WHOLE, listed
from reports.statistics.estimates import Interval, Verdict
from simulator.magic_city.components import challenge_class

TITLE = "Ceilings on challenge values"
BELOW, ABOVE = "below its ceiling", "above its ceiling"
_CAVEAT = (
    "A ceiling is what a challenge costs as a compulsory task. A real one is optional, so it "
    "should pay far less: the question challenge_values says how much."
)


@needs_every_case
def section(answers: Answers) -> Section:
    quests = quests_of(answers)
    classes, names = quests.classes, [*map(class_words, quests.classes.names)]
    ceilings, gaps = classes.prices.ceiling.intervals(), classes.overpaid.simultaneous()
    over = [name for name, gap in zip(names, gaps, strict=True) if judged(gap) == ABOVE]
    title = (
        f"Above their ceiling: {listed(over)}" if over else "No class surely pays above its ceiling"
    )
    marks = {"printed": classes.printed}
    texts = [WHOLE.number(each.value) for each in ceilings]
    chart = charts.changes(title, names, {"ceiling": ceilings}, "Points", marks=marks, texts=texts)
    claims = [
        Claim(f"the ceiling of {name}", judged(gap), ceiling, POINTS)
        for name, gap, ceiling in zip(names, gaps, ceilings, strict=True)
    ]
    text = f"{title}. {_CAVEAT}"
    by_class = answers.name.replace("values", "classes").replace("ceilings", "class_ceilings")
    return Section(
        TITLE,
        [
            Finding(text, Verdict.MATTERS if over else "", 30, chart, claims=claims),
            _open_row(quests),
        ],
        [chart, _lure_chart(quests)],
        [_table(classes, "Class", names), _table(quests.challenges, "Challenge")],
        _method(quests),
        summary={
            answers.name: _rows(quests.challenges, "letters"),
            by_class: _rows(classes, "class"),
        },
    )


def judged(overpaid: Interval) -> str:
    if overpaid.verdict(MISPRICING_THAT_MATTERS) == Verdict.MATTERS:
        return ABOVE if overpaid.value > 0 else BELOW
    return ""


def _open_row(quests: Quests) -> Finding:
    (free,), (barred,) = quests.where(quest="open row"), quests.where(quest="none")
    gain = (quests.margin[free] - quests.margin[barred]).interval()
    text = (
        "At the printed values, going for open challenges changes a player's margin by "
        f"{GAIN.show(gain)}, beside ignoring them all."
    )
    claim = Claim("the gain from open challenges", "", gain, GAIN)
    return Finding(text, gain.verdict(POINTS_THAT_MATTER), interval=gain, claims=[claim])


def _lure_chart(quests: Quests) -> Chart:
    """The classes' ceilings by the lure for each letter."""
    classes = quests.classes
    letters = next(n for n in quests.challenges.names if challenge_class(n) == classes.names[0])
    (control,) = quests.where(quest="none")
    by_lure = {
        lure // len(letters): Prices(quests, control, [[case] for case in cases])
        for cases in zip(*(quests.where(quest=name) for name in classes.names), strict=True)
        for lure in quests.column("lure", cases[:1])
    }
    by_lure[_main_lure(quests)] = classes.prices
    series = {f"lure of {lure} a letter": by_lure[lure].ceiling for lure in sorted(by_lure)}
    if_none = "No class is completed often enough for a ceiling, under any lure"
    printed = dict(zip(classes.names, classes.printed, strict=True))
    return ceiling_chart("The lure", if_none, series, printed)


def _main_lure(quests: Quests) -> int:
    letters = quests.challenges.names[0]
    return int(quests.distinct("lure", quest=letters)[0] // len(letters))


def _table(priced: Priced, what: str, names: list[str] | None = None) -> Table:
    columns: dict[Column, Cells] = {
        Column(what): names or priced.names,
        Column("Printed", POINTS): priced.printed,
        Column("Ceiling", POINTS): priced.prices.ceiling,
        Column("Attempts that succeed", SHARE): priced.prices.completion,
        Column("Margin given up", POINTS): priced.prices.cost,
    }
    return Table.of(f"Ceilings by {what.lower()}", columns, columns.values())


def _rows(priced: Priced, key: str) -> list[dict[str, object]]:
    """`fair` is the ceiling too, for the runs in which this was the question challenge_values."""
    ceilings, done = priced.prices.ceiling.intervals(), priced.prices.completion.value.tolist()
    columns = (priced.names, priced.printed, ceilings, done, priced.overpaid.simultaneous())
    return [
        {key: name, "printed": printed, "ceiling": most.value, "fair": most.value}
        | {"low": most.low, "high": most.high, "completion": completion}
        | {"verdict": judged(gap) or "undecided", "games": most.count}
        for name, printed, most, completion, gap in zip(*columns, strict=True)
    ]


def _method(quests: Quests) -> str:
    return (
        f"With {quests.who()}, one seat, drawn by lot, may complete no open challenge. The same "
        "deal is then played again for each challenge, with that seat holding a private copy from "
        "the first pick. The copy pays nothing, but the seat believes that it pays "
        f"{_main_lure(quests)} points a letter: the lure. The ceiling is the margin over its best "
        "rival that the seat gives up, divided by how often it completes the copy. Where under "
        f"{LEAST_COMPLETION:.0%} of the attempts succeed, none is given. All ceilings share the "
        f"games without a copy, so chance moves them together. {JOINT} {quests.account}"
    )
