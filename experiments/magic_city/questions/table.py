"""Plain games at each player count: the scores, the seats, and the cards left in the box.

`seats` has the columns `players` and `starting_workers`, and gives `summary.json` its `seat_wins`.
`variety` has the column `subset`: 100 subsets that depend only on the card list and the deck size,
whose `card_copies` are in the manifest. Its interval is taken over the subsets.
"""

import random
from collections import Counter
from collections.abc import Iterator

from experiments.plugin.cases import Case
from experiments.plugin.questions.question import Asking, Question
from reports.magic_city import scoring
from reports.magic_city.questions import seats, variety

SUBSETS = 100


def seat_cases(asking: Asking) -> Iterator[Case]:
    """Also with one more worker each, since the later seats can be shut out of hiring."""
    for base, settings in asking.by_player_count():
        equals = base.with_strategies(base.strategies[0])
        for workers in (settings.starting_workers, settings.starting_workers + 1):
            case = equals.with_rules(starting_workers=workers)
            yield case.labelled(players=settings.players, starting_workers=workers)


def subset_cases(asking: Asking) -> Iterator[Case]:
    """Each case has just one market deck's worth of cards, drawn as set-up draws them."""
    settings = asking.settings
    box = [card.name for card in settings.designs for _ in range(card.copies)]
    for subset in range(SUBSETS):
        kept = Counter(random.Random(subset).sample(box, settings.deck_size))
        copies = {card.name: kept[card.name] for card in settings.cards}
        yield asking.base.with_rules(card_copies=copies).labelled(subset=subset)


SCORES = Question(
    "scores",
    "How long the score track must be, and where the points come from, by player count.",
    lambda asking: [base.labelled(players=s.players) for base, s in asking.by_player_count()],
    games=4_000,
    details=("points",),
    adapted=True,
    sections=[scoring.track_section, scoring.source_section],
)
SEATS = Question(
    "seats",
    "Each seat's share of the wins among equal players, by player count.",
    seat_cases,
    games=20_000,
    adapted=True,
    sections=[seats.section],
)
VARIETY = Question(
    "variety",
    "How much games differ with the cards that set-up leaves out.",
    subset_cases,
    games=500,
    details=("points",),
    adapted=True,
    practice=lambda asking: [asking.base],
    sections=[variety.section],
)
