"""Whether the headline findings hold under other readings of the rules, and for other players."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from experiments.magic_city.questions.challenges import class_cases
from experiments.magic_city.questions.timer import STYLES
from experiments.plugin.cases import Case
from experiments.plugin.questions import Asking, Question
from reports.magic_city.questions import players, readings
from simulator.magic_city.forks import QUEST

READINGS = {
    "size_spots": ("cumulative", "while_present"),
    "discard_hand": (False, True),
    "election_end": ("immediate", "finish_round"),
    "open_challenges": (4, 6, 8),
    "single_places": (1, 2, 3),
}
SEARCH_BUDGET = 2_000


def reading_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(reading="as set")
    for name, choices in READINGS.items():
        for choice in choices:
            if choice != getattr(asking.settings, name):
                reading = f"{name} = {str(choice).lower()}"
                yield asking.base.with_rules(**{name: choice}).labelled(reading=reading)


def player_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(field="as set")
    for style in STYLES:
        if style != "passive" and {style} != set(asking.base.strategies):
            yield asking.base.with_strategies(style).labelled(field=style)


def search_cases(asking: Asking) -> Iterator[Case]:
    searching = asking.base.with_strategies("search").labelled(field="search")
    yield replace(searching, weights={"search": {"budget": SEARCH_BUDGET}})


def _by_class(cases: Callable[[Asking], Iterator[Case]]) -> Callable[[Asking], Iterator[Case]]:
    def quests(asking: Asking) -> Iterator[Case]:
        for case in cases(asking):
            yield from class_cases(case, asking.settings, **case.values)

    return quests


QUESTIONS = (
    Question(
        "challenges_by_reading",
        "Fair points by class under each open reading of the rules.",
        _by_class(reading_cases),
        games=10_000,
        method=QUEST,
    ),
    Question(
        "open_readings",
        "The open readings of the rules, ranked by how far each moves the headline figures.",
        reading_cases,
        games=10_000,
        details=("points",),
        needs=("challenges_by_reading",),
        sections=[readings.section],
    ),
    Question(
        "challenges_by_player",
        "Fair points by class when everyone plays another style.",
        _by_class(player_cases),
        games=10_000,
        method=QUEST,
    ),
    Question(
        "other_players",
        "Whether the headline findings hold when everyone plays another style.",
        player_cases,
        games=10_000,
        details=("points",),
        needs=("challenges_by_player",),
        sections=[players.section],
    ),
    Question(
        "stronger_players",
        "The game's length and the challenges' share when everyone searches. Slow.",
        search_cases,
        games=100,
        details=("points",),
        needs=("challenges_by_player", "other_players"),
        sections=[players.search_section],
    ),
)
