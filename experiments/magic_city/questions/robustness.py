"""Whether the headline findings hold under other readings of the rules, and for other players.

`open_readings` has plain games, with the column `reading`. `size_spots`, `discard_hand` and
`election_end` take their other value, and `open_challenges` 4, 6 or 8. A reading's rank is its
largest sure change to the length, the mean score, the challenges' share or the first seat's wins.
`challenges_by_reading` finds the classes' ceilings under each.

`other_players` has plain games in which every seat plays one style, with the column `field`, and
`challenges_by_player` finds the ceilings for the same fields. `stronger_players` seats `search`
with a `budget` of 2,000.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from experiments.magic_city.questions.ceilings import class_cases
from experiments.plugin.cases import Case
from experiments.plugin.questions import Asking, Question
from reports.magic_city.questions import players, readings
from simulator.magic_city.forks import QUEST

READINGS = {
    "size_spots": ("cumulative", "while_present"),
    "discard_hand": (False, True),
    "election_end": ("immediate", "finish_round"),
    "open_challenges": (4, 6, 8),
}
SCORING_STYLES = ("politician", "challenge-chaser", "engine-builder", "attacker")
SEARCH_BUDGET = 2_000


def reading_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(reading="as set")
    first_edition = {"single_places": (1, 2, 3)} if asking.cast.edition == 1 else {}
    for name, choices in (READINGS | first_edition).items():
        for choice in choices:
            if choice != getattr(asking.settings, name):
                reading = f"{name} = {str(choice).lower()}"
                yield asking.base.with_rules(**{name: choice}).labelled(reading=reading)


def player_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(field="as set")
    for style in (*SCORING_STYLES, "rusher"):
        if {style} != set(asking.base.strategies):
            yield asking.base.with_strategies(style).labelled(field=style)


def search_cases(asking: Asking) -> Iterator[Case]:
    searching = asking.base.with_strategies("search").labelled(field="search")
    yield replace(searching, weights={"search": {"budget": SEARCH_BUDGET}})


def _by_class(cases: Callable[[Asking], Iterator[Case]]) -> Callable[[Asking], Iterator[Case]]:
    def quests(asking: Asking) -> Iterator[Case]:
        for case in cases(asking):
            yield from class_cases(case, asking.settings, **case.values)

    return quests


OPEN_READINGS = Question(
    "open_readings",
    "The open readings of the rules, ranked by how far each moves the headline figures.",
    reading_cases,
    games=10_000,
    details=("points",),
    adapted=True,
    sections=[readings.section],
)
QUESTIONS = (
    OPEN_READINGS,
    Question(
        "challenges_by_reading",
        "The classes' ceilings under each open reading of the rules, for open_readings.",
        _by_class(reading_cases),
        games=10_000,
        method=QUEST,
        repeated=False,
    ),
    Question(
        "challenges_by_player",
        "The classes' ceilings when everyone plays another style, for other_players.",
        _by_class(player_cases),
        games=10_000,
        method=QUEST,
        repeated=False,
    ),
    Question(
        "other_players",
        "The main figures when everyone plays one of the heuristic's other styles.",
        player_cases,
        games=10_000,
        details=("points",),
        needs=("challenges_by_player",),
        repeated=False,
        sections=[players.section],
    ),
    Question(
        "stronger_players",
        "The game's length and the challenges' share when everyone searches. Slow.",
        search_cases,
        games=100,
        details=("points",),
        needs=("other_players",),
        repeated=False,
        sections=[players.search_section],
    ),
)
