"""Challenge values: the price at which players complete a wanted share of the offers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from reports.analysis.answers import Answers, needs_every_case
from reports.analysis.figures import FigureList
from reports.magic_city.challenges import CHALLENGE_VALUES, LETTER_KEY
from reports.magic_city.figures import class_words
from reports.magic_city.questions.demand import Demand, mean_score
from reports.magic_city.questions.fair import (
    ABOUT_RIGHT,
    TOO_HARD,
    TOO_LITTLE,
    TOO_MUCH,
    FairPrices,
    Priced,
    fair_prices,
)
from reports.magic_city.questions.suggested import advice, suggested_points
from reports.manifest import REPEAT
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Finding, Section, Table
from reports.page.words import GAIN, PERCENT, POINTS, WHOLE, listed, spelt
from reports.statistics.estimates import Estimate, Interval, Verdict, by_size

FIGURES = FigureList()
_MOST_CHARTED = 45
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
    }
    if not np.isfinite(classes.found.value).any():
        finding = answers.too_few("No price could be found: these players may not heed prices. ")
        return Section(CHALLENGE_VALUES, [finding], method=method, summary=summary)
    chart = _class_chart(prices)
    singly = _list_table(answers, prices, score)
    headline = replace(_headline(answers, prices, chart), look_up=[singly])
    return Section(
        CHALLENGE_VALUES,
        [headline, *_class_findings(prices, score, chart), *_extremes(prices)],
        [chart, *_challenge_charts(prices.challenges)],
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


def _lead(answers: Answers, classes: Priced) -> str:
    """What the other stand-in deck contradicts is not claimed of the game."""
    own, other = _plainly(classes), answers.beside("challenge_values" + REPEAT + "cards")
    if REPEAT in answers.name or not other.complete:
        return f"{_told(own)}."
    theirs = _plainly(fair_prices(other).classes)
    moved = [name for name in own if own[name] and theirs.get(name) not in (None, "", own[name])]
    held = {name: verdict * (theirs.get(name) == verdict) for name, verdict in own.items()}
    if not moved:
        return f"{_told(own)}."
    if not any(held.values()):
        return f"What challenges should pay depends on the cards. {_told(own)} with these."
    return f"{_told(held)}, with either stand-in deck. With these cards, {_told(own).lower()}."


def _headline(answers: Answers, prices: FairPrices, chart: Chart) -> Finding:
    classes = prices.classes
    fair, words = classes.found.intervals(), [*map(class_words, classes.names)]
    order, sane = by_size(classes.overpaid.intervals(), abs), classes.fair.intervals()
    claims = [
        Claim(f"the fair price of {words[place]}", classes.verdicts[place], sane[place], POINTS)
        for place in sorted(order, key=lambda place: not sane[place].known)
    ]
    verdict = _verdict(*classes.verdicts)
    actions = {
        Verdict.MATTERS: advice(answers, prices),
        Verdict.NEGLIGIBLE: "Keep the printed points.",
        Verdict.UNDECIDED: "Raise --effort or --games, and ask again.",
    }
    text = _lead(answers, classes)
    return Finding(text, verdict, 92, chart, fair[order[0]], claims, action=actions[verdict])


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
                f"under {PERCENT.number(demand.share)} of their offers are completed. Make them "
                "easier, or leave them as rare feats."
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
        f"the {spelt(len(prices.demand.answers.lineup()))}-player games in which it is turned up."
    )
    fair, texts = classes.fair.intervals(), []
    for place, (printed, top) in enumerate(zip(classes.printed, classes.highest, strict=True)):
        needs = f"over {top:.0f}" if classes.is_beyond[place] else WHOLE.number(fair[place].value)
        texts.append(f"{printed:.3g} → {needs}")
        fair[place] = Interval(top) if classes.is_beyond[place] else fair[place]
    if classes.is_beyond.any():
        hard = listed(class_words(n) for n in np.array(classes.names)[classes.is_beyond])
        note += f" No sane price does that for {hard}: make them easier, or leave them rare."
    names, marks = [*map(class_words, classes.names)], {"printed": classes.printed.tolist()}
    title = "What each class pays, and what it should"
    return charts.changes(
        title, names, {"fair": fair}, "Points", marks=marks, texts=texts, note=note
    )


def _challenge_charts(challenges: Priced) -> Iterator[Chart]:
    """The short challenges, and then the long ones."""
    fair, gaps = challenges.fair.intervals(), challenges.overpaid.intervals()
    for what, lengths in (("up to three", range(4)), ("four or more", range(4, 99))):
        places = [
            p for p in by_size(gaps, abs) if len(challenges.names[p]) in lengths and fair[p].known
        ]
        if shown := sorted(places[:_MOST_CHARTED], key=lambda place: fair[place].value):
            low, high = (WHOLE.number(fair[shown[end]].value) for end in (0, -1))
            unpriced = sum(len(name) in lengths for name in challenges.names) - len(places)
            note = "Only those furthest from their printed points. " * (len(shown) < len(places))
            note += f"Left out: {unpriced} for which no fair price was found." * bool(unpriced)
            yield charts.changes(
                f"Fair prices for {what} cards run from {low} to {high} points",
                [challenges.names[place] for place in shown],
                {"fair": [fair[place] for place in shown]},
                "Points",
                marks={"printed": [challenges.printed[place] for place in shown]},
                note=note.strip(),
            )


def _table(priced: Priced, what: str, names: list[str], score: float) -> Table:
    is_whole = all(each.is_integer() for each in priced.printed)
    columns: dict[Column, Cells] = {
        Column(what): names,
        Column("Printed", WHOLE if is_whole else POINTS): priced.printed.tolist(),
        Column("Fair", POINTS): priced.fair,
        Column("Fair less printed", GAIN): (priced.fair.value - priced.printed).tolist(),
        Column("Of a typical score", PERCENT): (priced.fair.value / score).tolist(),
        Column("It pays"): [_IN_A_CELL.get(verdict, verdict) for verdict in priced.verdicts],
    }
    note = f"A typical final score is {score:.0f} at these prices."
    return Table.of(f"Fair prices by {what.lower()}", columns, columns.values(), note)


def _list_table(answers: Answers, prices: FairPrices, score: float) -> Table:
    """A row for each of the list's own, so that it loads as the suggested list once it is saved."""
    names, listed_rows = prices.challenges.names, answers.rules()["challenges"]
    table, points = _table(prices.challenges, "Challenge", names, score), suggested_points(prices)
    rewards = ["Reward"] * any(row.get("reward") for row in listed_rows)
    columns = [Column("Challenge", saved_as="letters"), Column("Should pay", saved_as="points")]
    rows = [
        [row["letters"], points[at], *table.rows[at][1:], *(row["reward"] for _ in rewards)]
        for row in listed_rows
        for at in [names.index(row["letters"])]
    ]
    note = f"“Should pay” is the suggested list. {table.note} {LETTER_KEY}"
    title = "What each challenge should pay"
    return Table(title, [*columns, *table.columns[1:], *rewards], rows, note)


def _rows(priced: Priced, key: str, score: float, demand: Demand) -> list[dict[str, object]]:
    said = {TOO_LITTLE: "underpaid", TOO_MUCH: "overpaid", ABOUT_RIGHT: ABOUT_RIGHT}
    columns = (priced.names, priced.printed, priced.fair.intervals(), priced.verdicts)
    return [
        {key: name, "printed": int(printed) if printed.is_integer() else printed}
        | {"fair": price.value, "low": price.low, "high": price.high}
        | {"share_of_score": price.value / score, "completion": demand.share, "games": price.count}
        | {"verdict": said.get(verdict, "undecided" if price.known else "cannot tell")}
        for name, printed, price, verdict in zip(*columns, strict=True)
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
        "share, use --set completion_share=0.2. An offer is a game in which it is turned up.\n\n"
        "Games are played with lists of random prices, first widely spread and then close to the "
        "answer, and a curve of completions against price is fitted for each class. The printed "
        f"points play no part. {players}\n\n"
        "A price is about right if it is within a point, or a fifth, of the fair one. The question "
        f"{answers.account}"
    )
