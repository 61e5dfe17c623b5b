"""What a challenge costs as a private quest, which is a ceiling on its worth.

It forks at the first pick, with the columns `quest` and `lure`. In the control (`quest` is `none`)
the seat may complete no challenge. In each other case it has one private challenge, which pays
nothing, but which it believes to pay `lure` points: 3 a letter, and for the classes also 2 and 6.
`result_subject` is 1 if it completed it. The case `open row` shows what the open challenges give a
seat at their printed values.

    ceiling = (margin in the control - margin with the challenge) / share of games that complete it

`summary.json` gains `challenge_ceilings` and `challenge_class_ceilings`. In a run of edition 1,
this question is called `challenge_values`.
"""

from collections.abc import Iterator

from experiments.plugin.cases import Case, Value
from experiments.plugin.questions import Asking, Question
from reports.magic_city.questions import ceilings
from simulator.magic_city.components import challenge_class
from simulator.magic_city.forks import OPEN_ROW, QUEST
from simulator.magic_city.letters import packed_letters
from simulator.magic_city.settings import MagicCity

LURE_PER_LETTER = 3  # never the printed points, so that no ceiling depends on what it judges
OTHER_LURES_PER_LETTER = (2, 6)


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


CEILINGS = Question(
    "challenge_ceilings",
    "The most that each challenge could be worth: what it costs when it is a compulsory task.",
    challenge_cases,
    games=15_000,
    method=QUEST,
    sections=[ceilings.section],
)
