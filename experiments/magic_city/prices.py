"""Challenge values: the price at which players complete a wanted share of the offers.

`challenge_demand` plays 90 lists of widely random prices, `challenge_narrowing` 90 near the prices
that those give, and `challenge_values` 90 near its own answer. Each list has deals of its own, a
tenth of the question's games. For each class, the log odds of a completion are fitted as linear in
the logarithms of the challenge's own price and of each class's average price, and the fair prices
solve all classes at once. `challenge_curves` then plays each class at six prices. These tables are
plain games with `_challenges` beside them, and the column `training` or `curve`.

`learned`, `learned-2` and `learned-3` each play a third of the lists and give their own prices. The
interval is Student's over those three, and no class is taken to be surer than their average.

Prices are tried up to 9 points for a pair, 20 and 28 for three cards, and 36 and 72 for four, times
the column `scale`: a half or two for a list whose scores are about half or twice the stand-in's. In
the first step none passes two thirds of a typical final score.

`summary.json` gains `challenge_values` (`letters`, `printed`, `fair`, `low`, `high`,
`share_of_score`, `completion`, `verdict`, `games`), `challenge_classes`, `challenge_curves`,
`suggested_challenges` and `suggested_completions`.
"""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle, product

import numpy as np

from experiments.cases import Case
from experiments.magic_city import demand, suggested
from experiments.magic_city.challenges import CHALLENGE_VALUES, LETTER_KEY
from experiments.magic_city.demand import (
    ABOUT_RIGHT,
    TOO_HARD,
    TOO_LITTLE,
    TOO_MUCH,
    Demand,
    FairPrices,
    Priced,
    fair_prices,
    mean_score,
)
from experiments.magic_city.figures import class_words
from experiments.magic_city.suggested import advice, suggested_points
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.questions.question import Context, Option, Question, number_between
from experiments.running.backends import Workers
from reports.analysis.answers import Answers, needs_every_case
from reports.analysis.figures import FigureList
from reports.manifest import REPEAT
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, PERCENT, POINTS, WHOLE, listed, spelt
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, by_size
from simulator.magic_city import GAME
from simulator.magic_city.packing import beyond_plain
from simulator.magic_city.settings import MagicCity, challenge_class
from strategies.learned.network import rules_key

FIGURES = FigureList()
_ASK_AGAIN = "Raise --effort or --games, and ask again."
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


def _lead(answers: Answers, classes: Priced) -> str:
    """What the other stand-in deck contradicts is not claimed of the game."""
    own, other = _plainly(classes), answers.beside("challenge_values" + REPEAT + "cards")
    if REPEAT in answers.name or not other.complete:
        return f"{_told(own)}."
    theirs = _plainly(fair_prices(other).classes)
    moved = [name for name in own if own[name] and theirs.get(name) not in (None, "", own[name])]
    held = {name: verdict if theirs.get(name) == verdict else "" for name, verdict in own.items()}
    if not any(held.values()):
        worst = {_most_underpaid(each) for each in (classes, fair_prices(other).classes)}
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
    if len(classes.names) > 1 and np.isfinite(classes.found.value).all() and classes.printed[0]:

        def ratios(prices: Floats) -> str:
            return " : ".join(f"{each:.2g}" for each in prices / prices[0])

        text = f"From class to class, fair prices rise as {ratios(classes.found.value)}"
        text += " or more" if classes.is_beyond[-1] else ""
        other = answers.beside("challenge_values" + REPEAT + "cards")
        if REPEAT not in answers.name and other.complete:
            theirs = fair_prices(other).classes
            if theirs.names == classes.names and np.isfinite(theirs.found.value).all():
                text += f", and with the other stand-in deck as {ratios(theirs.found.value)}"
                text += " or more" if theirs.is_beyond[-1] else ""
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
    names, marks = [*map(class_words, classes.names)], {"printed": classes.printed.tolist()}
    title = "What each class pays, and what it should"
    return charts.changes(
        title, names, {"fair": fair}, "Points", marks=marks, texts=texts, note=note
    )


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
        "share, use --set completion_share=0.2. An offer is a game in which it is turned up, "
        "and not swapped away before the last round: such a one was not refused.\n\n"
        "Games are played with lists of random prices, first widely spread and then close to the "
        "answer, and a curve of completions against price is fitted for each class. The printed "
        f"points play no part. {players}\n\n"
        "A price is about right if it is within a point, or a fifth, of the fair one. "
        f"{answers.account}"
    )


# What each challenge should pay: a wide search, two closer ones, and a trial of the result.


LEARNERS = ("learned", "learned-2", "learned-3")
PRACTICE_LISTS, _TRIAL_LISTS = 128, 32
LISTS = 30  # for each training
CURVE = (0.2, 0.4, 0.6, 0.8, 1, 1.4)  # multiples of a class's price
_WISHES = {
    "completion_share": Option(
        "the share of its offers in which a challenge is completed", 0.3, number_between(0.05, 0.8)
    )
}
# How far prices are scattered: a class's as a whole, and then each challenge's. Uneven prices get
# more completed than even ones, so the last steps scatter little.
_WIDE, _CLOSE = ((0.25, 3.0), (0.7, 1.43)), ((0.8, 1.25), (0.9, 1.11))

_PILOT_GAMES, _USUAL_SCORE = 200, 64
_pilot_scores: dict[str, float] = {}

Prices = Mapping[str, float]
Reach = tuple[tuple[float, float], tuple[float, float]]


def _players(context: Context) -> list[Case]:
    """Three separate trainings, so that intervals include the luck of training."""
    is_first_opinion = context.base.strategies == ("learned",) and not context.repeat
    return [
        context.base.with_strategies(each) if is_first_opinion else context.base
        for each in LEARNERS
    ]


def _scale(context: Context) -> float:
    """A power of two that suits prices to the list's scores, from a few games with no challenge.

    Players who practise only on prices far above the fair ones learn nothing about those.
    """
    settings = context.settings.model_copy(update={"challenge_points": {}, "open_challenges": 0})
    scale = 2.0 ** round(math.log2(max(_pilot_score(settings), 1) / _USUAL_SCORE))
    return max(scale, 1 if beyond_plain(settings) else 0.5)  # The heuristic may score too little.


def _pilot_score(settings: MagicCity) -> float:
    key = rules_key(settings)
    if key not in _pilot_scores:
        from experiments.running.runner import play_cases  # It loads pandas.

        roster = Roster(GameSource(GAME.name))
        rows = play_cases(
            roster, [Case(dict(settings), ("default",))], _PILOT_GAMES, 0, workers=Workers(1)
        )
        _pilot_scores[key] = float(rows["score_0"].mean() + rows["score_1"].mean()) / 2
    return _pilot_scores[key]


def _usual(context: Context) -> tuple[Prices, Prices]:
    """Each challenge's usual and highest price to try."""
    settings, scale = context.settings, _scale(context)
    letters = [challenge.letters for challenge in settings.challenges if settings.open_challenges]
    return (
        {each: demand.usual_price(each, scale) for each in letters},
        {each: demand.highest_price(each, scale) for each in letters},
    )


def _priced(case: Case, wanted: Prices, highest: Prices) -> Case:
    whole = {each: max(1, round(min(price, highest[each]))) for each, price in wanted.items()}
    return case.with_rules(challenge_points=whole)


def _scattered(middle: Prices, reach: Reach, luck: random.Random) -> Prices:
    def factor(low: float, high: float) -> float:
        return math.exp(luck.uniform(math.log(low), math.log(high)))

    by_class = {name: factor(*reach[0]) for name in dict.fromkeys(map(challenge_class, middle))}
    return {
        letters: price * by_class[challenge_class(letters)] * factor(*reach[1])
        for letters, price in middle.items()
    }


def random_prices(context: Context) -> Iterator[Case]:
    """For `learned` to practise on, so that it heeds prices."""
    (usual, highest), luck = _usual(context), random.Random(0)
    for players in {each.strategies: each for each in _players(context) if usual}.values():
        for _ in range(PRACTICE_LISTS):
            yield _priced(players, _scattered(usual, _WIDE, luck), highest)


def _lists(context: Context, middle: Prices, reach: Reach) -> Iterator[Case]:
    highest, scale, luck = _usual(context)[1], _scale(context), random.Random(1)
    for training, players in enumerate(_players(context) if middle else (), 1):
        for _ in range(LISTS):
            wanted = _scattered(middle, reach, luck)
            # Rounding by lot keeps even the smallest prices varied.
            wanted = {each: price + luck.uniform(-0.5, 0.5) for each, price in wanted.items()}
            case = _priced(players, wanted, highest)
            yield case.labelled(training=training, scale=scale, **context.wishes)


def _on_their_own_deals(cases: list[Case]) -> list[Case]:
    """Shared deals would show each challenge in only a few different games."""
    return [replace(case, deals=place + 1) for place, case in enumerate(cases)]


def wide_cases(context: Context) -> list[Case]:
    return _on_their_own_deals([*_lists(context, _usual(context)[0], _WIDE)])


def close_cases(earlier: str, context: Context) -> list[Case]:
    """Around the prices that an earlier step found. A fitted curve holds only near its games."""
    if not (answers := context.answers(earlier)):
        return []
    found = demand.demand_of(answers)
    middle = _known(context, found.letters, np.exp(found.log_guesses(answers.where())))
    return _on_their_own_deals([*_lists(context, middle, _CLOSE)])


def _known(context: Context, letters: list[str], found: Floats) -> Prices:
    """With the usual price wherever none was found."""
    usual = _usual(context)[0]
    pairs = zip(letters, found.round(1).tolist(), strict=True)
    return {each: usual[each] if math.isnan(price) else price for each, price in pairs}


def curve_cases(context: Context) -> list[Case]:
    """Each class alone at other prices."""
    if not (answers := context.answers("challenge_values")):
        return []
    found, highest, players = fair_prices(answers), _usual(context)[1], cycle(_players(context))
    middle = _known(context, found.challenges.names, found.challenges.found.value)
    cases, values = [], {"scale": _scale(context), **context.wishes}
    for name, factor in product(found.classes.names, CURVE):
        moved = {n: p * (factor if challenge_class(n) == name else 1) for n, p in middle.items()}
        cases.append(_priced(next(players), moved, highest).labelled(curve=name, **values))
    return _on_their_own_deals(cases)


def _trial_practice(context: Context) -> Iterator[Case]:
    """Random prices at each player count, with market decks a little either side of today's."""
    (usual, highest), luck = _usual(context), random.Random(2)
    for base, settings in context.by_player_count():
        yield base
        for _ in range(_TRIAL_LISTS if usual and not context.repeat else 0):
            size = settings.deck_size + luck.randint(-8, 8)
            yield _priced(base, _scattered(usual, _WIDE, luck), highest).with_rules(
                market_deck_size=size
            )


QUESTIONS = (
    Question(
        "challenge_demand",
        "How often challenges are completed at widely random prices: a first step to their values.",
        wide_cases,
        games=1_000,
        share_per_case=0.1,
        details=("challenges",),
        wishes=_WISHES,
        adapted=True,
        practice=random_prices,
        practice_share=0.4,
    ),
    Question(
        "challenge_narrowing",
        "The same at prices nearer the answer: a second step.",
        partial(close_cases, "challenge_demand"),
        games=1_200,
        share_per_case=0.1,
        details=("challenges",),
        needs=("challenge_demand",),
        wishes=_WISHES,
        adapted=True,
        practice=lambda context: [],
    ),
    Question(
        "challenge_values",
        "What each challenge must pay for players to complete it in a wanted share of its offers.",
        partial(close_cases, "challenge_narrowing"),
        games=3_000,
        share_per_case=0.1,
        details=("challenges",),
        needs=("challenge_narrowing",),
        brings=("challenge_curves", suggested.TRIAL.name),
        wishes=_WISHES,
        adapted=True,
        practice=lambda context: [],
        sections=[section],
        figures=FIGURES,
    ),
    suggested.LISTS,
    replace(suggested.TRIAL, practice=_trial_practice, practice_share=0.1),
    Question(
        "challenge_curves",
        "How often each class is completed at other prices, while the rest have their fair ones.",
        curve_cases,
        games=400,
        details=("challenges",),
        needs=("challenge_values",),
        wishes=_WISHES,
        adapted=True,
        repeated=False,
        practice=lambda context: [],
        sections=[demand.section],
    ),
)
