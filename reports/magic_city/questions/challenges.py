"""Challenge values: fair beside printed points."""

from collections.abc import Iterator

from reports.analysis.answers import JOINT, Answers, needs_every_case
from reports.magic_city.challenges import CHALLENGE_VALUES
from reports.magic_city.questions.fair import (
    LEAST_COMPLETION,
    MISPRICING_THAT_MATTERS,
    ChallengeValues,
    Priced,
    Prices,
    challenge_values,
    fair_chart,
    suggested_list,
)
from reports.magic_city.questions.outcomes import POINTS_THAT_MATTER
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Finding, Section, Table
from reports.page.words import GAIN, POINTS, SHARE, WHOLE, counted, listed
from reports.statistics.estimates import Interval, Verdict, by_size, overall
from simulator.magic_city.components import challenge_class

SUGGESTED_FILE = "suggested-challenges.csv"
UNDERPAID, OVERPAID, FAIR, UNTOLD = "underpaid", "overpaid", "about right", "cannot tell"
_MOST_CHARTED = 45
_CAVEAT = (
    "Fair points are what it costs these players to set out for that one challenge, an upper "
    "bound: trust the order more than the level."
)


@needs_every_case
def section(answers: Answers) -> Section:
    values, suggested = challenge_values(answers), suggested_list(answers)
    class_chart, lures = _class_chart(values.classes), _lures(values)
    lure_chart = _lure_chart(values, lures)
    findings = [
        _headline(values, class_chart),
        *_class_findings(values.classes, class_chart),
        *_extremes(values.challenges),
        _open_row(values),
        *_lure_finding(values, lures, lure_chart),
    ]
    lines = ["letters,points", *(f"{letters},{points}" for letters, points in suggested), ""]
    command = f"balance sweep magic-city --set challenges={SUGGESTED_FILE}"
    return Section(
        CHALLENGE_VALUES,
        findings,
        [class_chart, lure_chart, *_challenge_charts(values.challenges)],
        [_table(values.classes, "Class"), _table(values.challenges, "Challenge", suggested)],
        _method(values),
        summary={
            "challenge_values": _rows(values.challenges, "letters"),
            "challenge_classes": _rows(values.classes, "class"),
        },
        files={SUGGESTED_FILE: "\n".join(lines)},
        commands=[(f"{_CAVEAT} To try the suggested values, from this report's folder", command)],
    )


def judged(overpaid: Interval) -> str:
    verdict = overpaid.verdict(MISPRICING_THAT_MATTERS)
    if verdict == Verdict.MATTERS:
        return OVERPAID if overpaid.value > 0 else UNDERPAID
    return FAIR if verdict == Verdict.NEGLIGIBLE else "undecided" if overpaid.known else UNTOLD


def _tallied(priced: Priced) -> str:
    """As in "40 underpaid and 21 undecided"."""
    words = [judged(each) for each in priced.overpaid.simultaneous()]
    said = {word: word for word in (UNDERPAID, OVERPAID, FAIR, "undecided")}
    said[UNTOLD] = "too rarely completed to price"
    if len(set(words)) == 1:
        return f"all {said[words[0]]}"
    return listed(f"{words.count(word)} {text}" for word, text in said.items() if word in words)


def _headline(values: ChallengeValues, chart: Chart) -> Finding:
    challenges, classes = values.challenges, values.classes
    text = (
        f"{counted(len(challenges.names), 'challenge')}: {_tallied(challenges)}, going by an upper "
        f"bound on what each costs {values.who()} (so trust the order more than the level)."
    )
    gaps, fair = classes.overpaid.simultaneous(), classes.prices.fair.simultaneous()
    verdict = overall([*gaps, *challenges.overpaid.simultaneous()], MISPRICING_THAT_MATTERS)
    for worst in by_size(gaps, abs)[:1]:
        name = classes.names[worst]
        text += (
            f" The class furthest off is {name} (such as {_example(values, name)}): it pays "
            f"{classes.printed[worst]:.3g}, and setting out to complete one costs "
            f"{POINTS.show(fair[worst])}."
        )
        return Finding(text, verdict, 92, chart, fair[worst])
    return Finding(text, verdict, 92, chart)


def _example(values: ChallengeValues, name: str) -> str:
    return next(each for each in values.challenges.names if challenge_class(each) == name)


def _class_findings(classes: Priced, chart: Chart) -> Iterator[Finding]:
    prices, gaps = classes.prices, classes.overpaid.simultaneous()
    columns = (classes.printed, prices.fair.simultaneous(), gaps, prices.completion.intervals())
    for name, printed, fair, gap, done in zip(classes.names, *columns, strict=True):
        if fair.known:
            text = (
                f"{name} is {judged(gap)}: it pays {printed:.3g}, and fair is {POINTS.show(fair)}."
            )
        else:
            text = f"{name} cannot be priced: players who try complete only {SHARE.show(done)}."
        yield Finding(f"The class {text}", gap.verdict(MISPRICING_THAT_MATTERS), 0, chart, fair)


def _extremes(challenges: Priced) -> Iterator[Finding]:
    gaps, fair = challenges.overpaid.simultaneous(), challenges.prices.fair.simultaneous()
    order = by_size(gaps)
    for word, places in (("best", order[:1]), ("worst", order[1:][-1:])):
        for place in places:
            text = (
                f"Paid {word} for its cost is {challenges.names[place]}, which pays "
                f"{challenges.printed[place]} where fair is {POINTS.show(fair[place])}."
            )
            yield Finding(text, gaps[place].verdict(MISPRICING_THAT_MATTERS), interval=fair[place])


def _open_row(values: ChallengeValues) -> Finding:
    (free,), (barred,) = values.where(quest="open row"), values.where(quest="none")
    gain = (values.margin[free] - values.margin[barred]).interval()
    text = (
        "At the printed values, going for open challenges changes a player's margin by "
        f"{GAIN.show(gain)}, beside ignoring them all."
    )
    return Finding(text, gain.verdict(POINTS_THAT_MATTER), interval=gain)


def _lures(values: ChallengeValues) -> dict[int, Prices]:
    """The classes' prices by the lure for each letter."""
    names = values.classes.names
    letters = _example(values, names[0])
    by_lure = zip(*(values.where(quest=name) for name in names), strict=True)
    (control,) = values.where(quest="none")
    prices = {
        lure // len(letters): Prices(values, control, [[case] for case in cases])
        for cases in by_lure
        for lure in values.column("lure", cases[:1])
    }
    return dict(sorted((prices | {_main_lure(values): values.classes.prices}).items()))


def _main_lure(values: ChallengeValues) -> int:
    letters = values.challenges.names[0]
    return int(values.distinct("lure", quest=letters)[0] // len(letters))


def _lure_finding(
    values: ChallengeValues, lures: dict[int, Prices], chart: Chart
) -> Iterator[Finding]:
    classes, main = values.classes, _main_lure(values)
    moves = (lures[max(lures)].fair - classes.prices.fair).simultaneous()
    for most in by_size(moves, abs)[:1]:
        text = (
            f"When a player tries harder, lured by {max(lures)} points a letter in place of "
            f"{main}, fair points move most for {classes.names[most]}: by "
            f"{GAIN.show(moves[most])}."
        )
        yield Finding(text, overall(moves, MISPRICING_THAT_MATTERS), 0, chart, moves[most])


def _lure_chart(values: ChallengeValues, lures: dict[int, Prices]) -> Chart:
    classes = values.classes
    fair = {f"lure of {lure} a letter": prices.fair for lure, prices in lures.items()}
    if_none = "No class is completed often enough to price, under any lure"
    printed = dict(zip(classes.names, classes.printed, strict=True))
    return fair_chart("The lure", if_none, fair, printed)


def _class_chart(classes: Priced) -> Chart:
    title = f"Challenge classes: {_tallied(classes)}"
    series, marks = {"fair": classes.prices.fair}, {"printed": classes.printed}
    return charts.changes(title, classes.names, series, "Points", marks=marks, note=_CAVEAT)


def _challenge_charts(challenges: Priced) -> Iterator[Chart]:
    """The short challenges, and then the long ones."""
    fair, gaps = challenges.prices.fair.intervals(), challenges.overpaid.intervals()
    for what, lengths in (("up to three", range(4)), ("four or more", range(4, 99))):
        places = [p for p in by_size(gaps, abs) if len(challenges.names[p]) in lengths]
        shown = sorted(places[:_MOST_CHARTED], key=lambda place: fair[place].value)
        if shown:
            low, high = (POINTS.number(fair[shown[end]].value) for end in (0, -1))
            yield charts.dots(
                f"Fair points for {what} letters run from {low} to {high}",
                [challenges.names[place] for place in shown],
                {"fair": [fair[place] for place in shown]},
                "Points",
                marks={"printed": [challenges.printed[place] for place in shown]},
                reference=0,
                note="Only those furthest from their printed points." * (len(shown) < len(places)),
            )


def _table(priced: Priced, what: str, suggested: list[tuple[str, int]] | None = None) -> Table:
    prices = priced.prices
    columns: dict[Column, Cells] = {
        Column(what): priced.names,
        Column("Printed", WHOLE if suggested else POINTS): priced.printed,
        Column("Fair", POINTS): prices.fair,
        Column("Verdict"): [judged(each) for each in priced.overpaid.simultaneous()],
        **({Column("Suggested"): [points for _, points in suggested]} if suggested else {}),
        Column("Completed", SHARE): prices.completion,
        Column("Margin given up", POINTS): prices.cost,
    }
    return Table.of(f"Fair points by {what.lower()}", columns, columns.values(), _CAVEAT)


def _rows(priced: Priced, key: str) -> list[dict[str, object]]:
    fair, done = priced.prices.fair.intervals(), priced.prices.completion.value.tolist()
    columns = (priced.names, priced.printed, fair, done, priced.overpaid.simultaneous())
    return [
        {key: name, "printed": printed, "fair": price.value, "low": price.low, "high": price.high}
        | {"completion": completion, "verdict": judged(gap), "games": price.count}
        for name, printed, price, completion, gap in zip(*columns, strict=True)
    ]


def _method(values: ChallengeValues) -> str:
    return (
        "One seat, drawn by lot, may complete no open challenge. The same deal is then played "
        "again for each challenge, with that seat holding a private copy from the first pick. The "
        f"copy pays nothing, but the seat believes that it pays {_main_lure(values)} points a "
        "letter: the lure. Fair points are the margin over its best rival that the seat gives up, "
        "divided by how often it completes the copy. At that price the attempt breaks even. Where "
        f"under {LEAST_COMPLETION:.0%} of the attempts succeed, no price is given.\n\n"
        "This is the price of setting out to complete one named challenge. Taking whichever open "
        "one happens to suit your hand costs less, a more skilful player would pay less, and "
        "losing a race for it costs more. So trust the order of the challenges more than the "
        "level.\n\n"
        f"Over- or underpaid means surely more than {MISPRICING_THAT_MATTERS} points off. {JOINT} "
        f"{SUGGESTED_FILE} has fair points rounded, and at least 1, wherever their range rules "
        "the printed points out. A challenge with no price gets at least the points of any "
        f"challenge that it contains. {values.account}"
    )
