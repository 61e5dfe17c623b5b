"""What each challenge is worth, and what loading those values does."""

import random
from collections.abc import Iterator

from experiments.plugin.cases import Case, Listed, Value
from experiments.plugin.questions import Asking, Question
from reports.analysis.answers import answers_to
from reports.magic_city.questions import challenges, fair, suggested
from simulator.magic_city.components import MAX_CHALLENGE_POINTS, Challenge, challenge_class
from simulator.magic_city.forks import OPEN_ROW, QUEST
from simulator.magic_city.letters import packed_letters
from simulator.magic_city.settings import MagicCity

LURE_PER_LETTER = 3  # never the printed points, so that no fair value depends on what it judges
OTHER_LURES_PER_LETTER = (2, 6)
RANDOM_LISTS = 96


def challenge_cases(asking: Asking) -> Iterator[Case]:
    """Each challenge; then each class under other lures, to show how much the lure decides."""
    base, listed = asking.base, dict.fromkeys(c.letters for c in asking.settings.challenges)
    if listed:
        yield base.labelled(quest="none", lure=0)
        yield base.labelled(QUEST.settings(letters=OPEN_ROW), quest="open row", lure=0)
    for letters in listed:
        lure = LURE_PER_LETTER * len(letters)
        quest = QUEST.settings(letters=packed_letters(letters), lure=lure)
        yield base.labelled(quest, quest=letters, lure=lure)
    for per_letter in OTHER_LURES_PER_LETTER:
        yield from _class_quests(base, asking.settings, per_letter)


def class_cases(case: Case, settings: MagicCity, **values: Value) -> Iterator[Case]:
    """A control, and for each class a quest that is drawn from it anew in every deal."""
    if settings.challenges:
        yield case.labelled(**values, quest="none", lure=0)
    yield from _class_quests(case, settings, LURE_PER_LETTER, **values)


def _class_quests(
    case: Case, settings: MagicCity, per_letter: int, **values: Value
) -> Iterator[Case]:
    examples = {challenge_class(c.letters): c.letters for c in settings.challenges}
    for name, letters in examples.items():
        lure, pure = per_letter * len(letters), len(set(letters)) == 1
        quest = QUEST.settings(lure=lure, class_length=len(letters), class_is_pure=pure)
        yield case.labelled(quest, **values, quest=name, lure=lure)


def suggestion_cases(asking: Asking) -> Iterator[Case]:
    earlier = asking.earlier
    rows = fair.suggested_list(answers_to(earlier, "challenge_values")) if earlier else []
    if rows and asking.settings.open_challenges:
        cards = tuple(Challenge(letters=letters, points=points) for letters, points in rows)
        rules = {"challenges": Listed("suggested", cards), "challenge_points": {}}
        yield asking.base.labelled(challenge_list="printed")
        yield asking.base.with_rules(**rules).labelled(challenge_list="suggested")


def random_prices(asking: Asking) -> Iterator[Case]:
    """Lists from well below the printed points to far above, so that `learned` heeds prices."""
    luck, printed = random.Random(0), asking.settings.priced_challenges
    for _ in range(RANDOM_LISTS if printed else 0):
        by_class = {challenge_class(letters): 0.0 for letters, _ in printed}
        by_class = {name: 0.5 + 5 * luck.random() * luck.random() for name in by_class}
        points = {
            letters: max(points, len(letters))
            * by_class[challenge_class(letters)]
            * luck.uniform(0.7, 1.3)
            for letters, points in printed
        }
        whole = {
            letters: min(round(each), MAX_CHALLENGE_POINTS) for letters, each in points.items()
        }
        yield asking.base.with_rules(challenge_points=whole)


QUESTIONS = (
    Question(
        "challenge_values",
        "What each challenge costs to complete, beside what it pays.",
        challenge_cases,
        games=15_000,
        method=QUEST,
        sections=[challenges.section],
        figures=fair.FIGURES,
    ),
    Question(
        "suggested_challenges",
        "What loading the suggested challenge values does, on fresh deals.",
        suggestion_cases,
        games=20_000,
        details=("challenges", "points"),
        needs=("challenge_values",),
        practice=random_prices,
        sections=[suggested.section],
    ),
)
