"""Whether the headline findings hold under other readings of the rules, and for other players.

`open_readings` has plain games, with the column `reading`. `size_spots`, `discard_hand` and
`election_end` take their other value, and `open_challenges` 4, 6 or 8. A reading's rank is its
largest sure change to the length, the mean score, the challenges' share or the first seat's wins.

`other_players` has plain games in which every seat plays one style, with the column `field`.
`stronger_players` seats `search` with a `budget` of 2,000.
"""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import Case
from experiments.plugin.questions.question import Asking, Question
from reports.magic_city.questions import players, readings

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
    for name, choices in READINGS.items():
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


OPEN_READINGS = Question(
    "open_readings",
    "The open readings of the rules, ranked by how far each moves the headline figures.",
    reading_cases,
    games=10_000,
    details=("points",),
    adapted=True,
    sections=[readings.section],
)
OTHER_PLAYERS = Question(
    "other_players",
    "The main figures when everyone plays one of the heuristic's other styles.",
    player_cases,
    games=10_000,
    details=("points",),
    repeated=False,
    sections=[players.section],
)
STRONGER_PLAYERS = Question(
    "stronger_players",
    "The game's length and the challenges' share when everyone searches. Slow.",
    search_cases,
    games=100,
    details=("points",),
    needs=("other_players",),
    repeated=False,
    sections=[players.search_section],
)
