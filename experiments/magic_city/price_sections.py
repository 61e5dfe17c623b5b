"""The sections on what each challenge should pay, and on the demand for each class.

`summary.json` gains `challenge_values` (`letters`, `printed`, `fair`, `low`, `high`,
`share_of_score`, `completion`, `verdict`, `games`), the same in brief as `prices`,
`challenge_classes` and `challenge_curves`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from experiments.magic_city import suggested
from experiments.magic_city.challenges import CHALLENGE_VALUES, LETTER_KEY
from experiments.magic_city.demand import (
    ABOUT_RIGHT,
    TOO_HARD,
    TOO_LITTLE,
    TOO_MUCH,
    Demand,
    FairPrices,
    Priced,
    demand_of,
    fair_prices,
    mean_score,
)
from experiments.magic_city.figures import class_words
from experiments.magic_city.suggested import advice, suggested_points
from experiments.questions.verdicts import (
    FAIR,
    TOO_STRONG,
    TOO_WEAK,
    demand_chart,
    price_chart,
    price_record,
)
from reports.analysis.answers import NOT_TESTED, Answers, needs_every_case
from reports.analysis.figures import FigureList
from reports.manifest import PRICES, REPEAT
from reports.page.parts import Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, PERCENT, POINTS, WHOLE, listed, spelt
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, by_size, rate

FIGURES = FigureList()
_ASK_AGAIN = "Raise --effort or --games, and ask again."
_AS_A_CARD = {TOO_LITTLE: TOO_WEAK, TOO_HARD: TOO_WEAK, TOO_MUCH: TOO_STRONG, ABOUT_RIGHT: FAIR}
_IN_A_CELL = {"": "cannot tell", TOO_HARD: "too little, at any sane price"}


@FIGURES.add("Worst challenge mispricing", POINTS, 0.5)
def worst_challenge_mispricing(answers: Answers) -> Estimate:
    """The widest gap between a challenge's printed and fair points."""
    return fair_prices(answers).challenges.overpaid.largest(absolute=True)


@needs_every_case
def section(answers: Answers) -> Section:
    prices, method = fair_prices(answers), _method(answers)
    classes, score = prices.classes, mean_score(answers) or np.nan
    summary = {
        "challenge_values": _rows(prices.challenges, "letters", score, prices.demand),
        "challenge_classes": _rows(classes, "class", score, prices.demand),
        PRICES: [
            price_record(name, printed, fair, _AS_A_CARD.get(verdict, NOT_TESTED))
            for name, printed, fair, verdict in prices.challenges.rows
        ],
    }
    if not np.isfinite(classes.found.value).any():
        finding = answers.too_few("No price could be found: these players may not heed prices. ")
        return Section(CHALLENGE_VALUES, [finding], method=method, summary=summary)
    chart = _class_chart(prices)
    singly = _list_table(answers, prices, score)
    headline = replace(_headline(answers, prices, chart), look_up=[singly])
    return Section(
        CHALLENGE_VALUES,
        [
            headline,
            *_shape(answers, classes),
            *_class_findings(prices, score, chart),
            *_extremes(prices),
        ],
        [chart],
        [_table(classes, "Class", [*map(class_words, classes.names)], score), singly],
        method,
        summary=summary,
    )


def _plainly(classes: Priced) -> dict[str, str]:
    """By class. One that no sane price will get completed pays too little, too."""
    pairs = zip(classes.names, classes.verdicts, strict=True)
    return {name: TOO_LITTLE if verdict == TOO_HARD else verdict for name, verdict in pairs}


def _told(verdicts: Mapping[str, str]) -> str:
    """As in "Pairs pay about right; the other challenges pay too little"."""
    groups = {
        verdict: names
        for verdict in (TOO_LITTLE, TOO_MUCH, ABOUT_RIGHT)
        if (names := [class_words(name) for name, each in verdicts.items() if each == verdict])
    }
    if not groups:
        return "The games cannot tell whether the challenges pay enough"
    most, *others = sorted(groups, key=lambda verdict: -len(groups[verdict]))
    if len(groups[most]) == len(verdicts):
        return f"Every class of challenge pays {most}"
    told = [f"{listed(groups[verdict])} pay {verdict}" for verdict in others]
    if others and all(verdicts.values()):
        text = "; ".join([*told, f"the other challenges pay {most}"])
    else:
        text = "; ".join([f"{listed(groups[most])} pay {most}", *told])
    return text[0].upper() + text[1:]


def _most_underpaid(classes: Priced) -> str:
    """Empty unless it surely needs more than it pays."""
    needed = np.nan_to_num(classes.found.value / np.maximum(1, classes.printed))
    place = int(needed.argmax())
    return classes.names[place] if classes.found.limits()[0][place] > classes.printed[place] else ""


def _with_other_deck(answers: Answers) -> Priced | None:
    other = answers.beside("challenge_values" + REPEAT + "cards")
    return fair_prices(other).classes if REPEAT not in answers.name and other.complete else None


def _lead(answers: Answers, classes: Priced) -> str:
    """What the other stand-in deck contradicts is not claimed of the game."""
    own, other = _plainly(classes), _with_other_deck(answers)
    if not other:
        return f"{_told(own)}."
    theirs = _plainly(other)
    moved = [name for name in own if own[name] and theirs.get(name) not in (None, "", own[name])]
    held = {name: verdict if theirs.get(name) == verdict else "" for name, verdict in own.items()}
    if not any(held.values()):
        worst = {_most_underpaid(each) for each in (classes, other)}
        if len(worst) == 1 and (name := worst.pop()):
            is_near = set(own.values()) == {ABOUT_RIGHT}
            here = "even that is not far off" if is_near else _told(own).lower()
            return (
                f"With either stand-in deck, the most underpaid challenge is {class_words(name)}. "
                f"With this deck, {here}. With the other, {_told(theirs).lower()}."
            )
        return f"What challenges should pay depends on the cards. {_told(own)} with these."
    text = f"{_told(held)}, with either stand-in deck."
    if moved:
        rest = _told({name: verdict if name in moved else "" for name, verdict in own.items()})
        text += f" With this deck alone, {rest.lower()}."
    return text


def _shape(answers: Answers, classes: Priced) -> Iterator[Finding]:
    """The cards move all prices together, so their ratios are what carries over to other decks."""

    def ratios(prices: Floats) -> str:
        return " : ".join(f"{each:.2g}" for each in prices / prices[0])

    def rise(priced: Priced | None) -> str:
        if not priced or priced.names != classes.names or np.isnan(priced.found.value).any():
            return ""
        return ratios(priced.found.value) + (" or more" if priced.is_beyond[-1] else "")

    if classes.names[1:] and classes.printed[0] and rise(classes):
        text = f"From class to class, fair prices rise as {rise(classes)}"
        if theirs := rise(_with_other_deck(answers)):
            text += f", and with the other stand-in deck as {theirs}"
        yield Finding(f"{text}. The printed ones rise as {ratios(classes.printed)}.")


def _headline(answers: Answers, prices: FairPrices, chart: Chart) -> Finding:
    classes = prices.classes
    fair, words = classes.found.intervals(), [*map(class_words, classes.names)]
    order, sane = by_size(classes.overpaid.intervals(), abs), classes.fair.intervals()
    claims = [
        Claim(f"the fair price of {words[place]}", classes.verdicts[place], sane[place], POINTS)
        for place in sorted(order, key=lambda place: not sane[place].known)
    ]
    verdict = _verdict(*classes.verdicts)
    action, command = (_ASK_AGAIN, "") if verdict == Verdict.UNDECIDED else advice(answers)
    text = _lead(answers, classes)
    return Finding(text, verdict, 92, chart, fair[order[0]], claims, action=action, command=command)


def _verdict(*verdicts: str) -> Verdict:
    if {TOO_LITTLE, TOO_HARD, TOO_MUCH} & set(verdicts):
        return Verdict.MATTERS
    return Verdict.NEGLIGIBLE if set(verdicts) == {ABOUT_RIGHT} else Verdict.UNDECIDED


def _class_findings(prices: FairPrices, score: float, chart: Chart) -> Iterator[Finding]:
    classes, demand = prices.classes, prices.demand
    for place, (name, fair) in enumerate(
        zip(classes.names, classes.found.intervals(), strict=True)
    ):
        example = demand.letters[demand.members[place].argmax()]
        lead = (
            f"{class_words(name).capitalize()}, such as {example}, pay {classes.printed[place]:.3g}"
        )
        if classes.is_beyond[place]:
            text = (
                f"{lead}, and no sane price will do: even at {classes.highest[place]:.0f} points, "
                f"under {PERCENT.number(demand.share)} of their offers are completed."
            )
        elif fair.known:
            text = (
                f"{lead}. Fair is {POINTS.show(fair)}, or {PERCENT.number(fair.value / score)} of "
                "a typical final score at these prices."
            )
        else:
            text = f"{lead}, and cannot be priced: too few are completed, or price is ignored."
        yield Finding(text, _verdict(classes.verdicts[place]), 0, chart, fair)


def _extremes(prices: FairPrices) -> Iterator[Finding]:
    """A flat price for a class is unfair if its challenges differ much."""
    demand, fair = prices.demand, prices.challenges.fair.value
    ratios = [np.ptp(np.log(fair[members])) for members in demand.members]
    if np.isfinite(ratios).any():
        place = int(np.nanargmax(ratios))
        members = np.flatnonzero(demand.members[place])
        easy, hard = members[fair[members].argmin()], members[fair[members].argmax()]
        if round(fair[easy]) < round(fair[hard]):
            yield Finding(
                f"Challenges of one class differ most among {class_words(demand.classes[place])}: "
                f"{demand.letters[easy]} needs about {fair[easy]:.0f} points, and "
                f"{demand.letters[hard]} about {fair[hard]:.0f}."
            )


def _class_chart(prices: FairPrices) -> Chart:
    classes = prices.classes
    note = (
        f"At its fair price a challenge is completed in {PERCENT.number(prices.demand.share)} of "
        f"the {spelt(len(prices.demand.answers.lineup()))}-player games that offer it."
    )
    fair, texts, is_kept = classes.fair.intervals(), [], suggested.is_kept(prices)
    for place, (printed, top) in enumerate(zip(classes.printed, classes.highest, strict=True)):
        needs = f"over {top:.0f}" if classes.is_beyond[place] else f"{fair[place].value:.1f}"
        texts.append(f"keep {printed:.3g}" if is_kept[place] else f"{printed:.3g} → {needs}")
        fair[place] = Interval(top) if classes.is_beyond[place] else fair[place]
    if classes.is_beyond.any():
        hard = listed(class_words(n) for n in np.array(classes.names)[classes.is_beyond])
        note += f" No sane price does that for {hard}."
    rows = zip(map(class_words, classes.names), classes.printed, fair, strict=True)
    title = "What each class pays, and what it should"
    return price_chart(title, "Points", rows, reference=0, texts=texts, note=note)


def _table(priced: Priced, what: str, names: list[str], score: float) -> Table:
    is_whole = all(each.is_integer() for each in priced.printed)
    columns: dict[Column, Cells] = {
        Column(what): names,
        Column("Printed", WHOLE if is_whole else POINTS): priced.printed.tolist(),
        Column("Fair", POINTS): priced.fair,
        Column("Fair less printed", GAIN): (priced.found.value - priced.printed).tolist(),
        Column("It pays"): [_IN_A_CELL.get(verdict, verdict) for verdict in priced.verdicts],
    }
    note = f"A typical final score is {score:.0f} at these prices."
    if priced.is_beyond.any():
        note += " Where no fair price was found, the gap is to the highest one tried."
    return Table.of(f"Fair prices by {what.lower()}", columns, columns.values(), note)


def _list_table(answers: Answers, prices: FairPrices, score: float) -> Table:
    """A row for each of the list's own, so that it loads as the suggested list once it is saved."""
    names, listed_rows = prices.challenges.names, answers.rules()["challenges"]
    table, points = _table(prices.challenges, "Challenge", names, score), suggested_points(answers)
    rewards = ["Reward"] if any(row.get("reward") for row in listed_rows) else []
    columns = [Column("Challenge", saved_as="letters"), Column("Should pay", saved_as="points")]
    reasons = suggested.reasons(answers)
    rows = [
        [
            row["letters"],
            points[at],
            *table.rows[at][1:],
            reasons[at],
            *(row["reward"] for _ in rewards),
        ]
        for row in listed_rows
        for at in [names.index(row["letters"])]
    ]
    note = f"“Should pay” is the suggested list. {table.note} {LETTER_KEY}"
    every: Columns = [*columns, *table.columns[1:], "Why not the fair price", *rewards]
    return Table("What each challenge should pay", every, rows, note)


def _rows(priced: Priced, key: str, score: float, demand: Demand) -> list[dict[str, object]]:
    said = {TOO_LITTLE: "underpaid", TOO_MUCH: "overpaid", ABOUT_RIGHT: ABOUT_RIGHT}
    return [
        {key: name, "printed": printed, "fair": price.value, "low": price.low, "high": price.high}
        | {"share_of_score": price.value / score, "completion": demand.share, "games": price.count}
        | {"verdict": said.get(verdict, "undecided" if price.known else "cannot tell")}
        for name, printed, price, verdict in priced.rows
    ]


def _method(answers: Answers) -> str:
    share = PERCENT.number(answers.values[0]["completion_share"])
    players = (
        "Three separately trained players each give their own prices, and the intervals come from "
        "how far those differ. So they include the luck of training as well as that of the deals."
        if len({*map(tuple, map(answers.lineup, answers.where()))}) > 1
        else f"The games of {answers.who()} are split in three, and the intervals come from how "
        "far the three sets of prices differ. A player that does not learn can only follow prices "
        "as it was built to, so these prices may be that player's own."
    )
    return (
        f"A challenge is an option, so its fair price is the one at which it is completed in "
        f"{share} of its offers, while all the others have their fair prices too. For another "
        "share, use --set completion_share=0.2. An offer is a game in which it is turned up, "
        "and not swapped away before the last round: such a one was not refused.\n\n"
        "Games are played with lists of random prices, first widely spread and then close to the "
        "answer, and a curve of completions against price is fitted for each class. The printed "
        f"points play no part. {players}\n\n"
        "A price is about right if it is within a point, or a fifth, of the fair one. "
        f"{answers.account}"
    )


@needs_every_case
def curves_section(answers: Answers) -> Section:
    demand = demand_of(answers)
    points = demand.by_class(demand.prices)
    completed = rate(demand.members @ demand.completed, demand.members @ demand.offers)
    curves = {
        name: [(points[case, place], completed[case, place].interval()) for case in cases]
        for place, name in enumerate(demand.classes)
        for cases in [answers.where(curve=name)]
    }
    named = {class_words(name): curve for name, curve in curves.items()}
    note = f"The dashed line is the aim of {PERCENT.number(demand.share)}."
    chart = demand_chart(
        named, "Points paid", "Offers completed", reference=demand.share, note=note
    )
    rows = [
        {"class": name, "points": price, "completed": share}
        for name, curve in curves.items()
        for price, share in curve
    ]
    method = (
        "One class's prices are changed at a time, while the others have their fair ones. "
        + answers.account
    )
    return Section(CHALLENGE_VALUES, [], [chart], [], method, summary={"challenge_curves": rows})
