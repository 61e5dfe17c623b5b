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
"""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle, product

import numpy as np

from experiments.cases import Case
from experiments.magic_city import demand, price_sections, suggested
from experiments.magic_city.demand import (
    fair_prices,
)
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.questions.question import Context, Option, Question, number_between
from experiments.running.backends import Workers
from reports.statistics.estimates import Floats
from simulator.magic_city import GAME
from simulator.magic_city.packing import beyond_plain
from simulator.magic_city.settings import MagicCity, challenge_class
from strategies.learned.network import rules_key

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
        sections=[price_sections.section],
        figures=price_sections.FIGURES,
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
        sections=[price_sections.curves_section],
    ),
)
