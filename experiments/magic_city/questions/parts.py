"""What the cards, the worker spots and the attacks are worth.

`worker_spots` and `attacks` fork at the first pick, with the column `barred`, and `players` for
`attacks`. `generic market` bars buying generic cards.

`usage` has plain games that keep `usage_cards` (by game and card: `picked`, `seen_in_draft`,
`offered`, `acquired`, `drawn`, `plain`, `effect`, `reserved`), `usage_spots` (by seat and spot:
`times_acted`) and `usage_decks` (each `card` that a `seat` ends with, and whether it `won`).
"""

from collections.abc import Iterator

from experiments.magic_city.lists import OVERRIDES
from experiments.plugin.cases import Case
from experiments.plugin.questions.cards import CardLoop
from experiments.plugin.questions.question import Asking, Question
from reports.magic_city.questions import bans, cards
from simulator.magic_city.forks import BAN, CARD_SWAPS


def spot_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(barred="nothing")
    for number, spot in asking.settings.board.spots.items():
        yield asking.base.labelled(BAN.settings(spots=1 << number), barred=spot.spot)


def attack_cases(asking: Asking) -> Iterator[Case]:
    for base, settings in asking.by_player_count():
        for barred in ("nothing", "attacks"):
            ban = BAN.settings(attacks=barred == "attacks")
            yield base.labelled(ban, players=settings.players, barred=barred)


USAGE = Question(
    "usage",
    "How often each card is picked, bought and played, and each spot used.",
    lambda asking: [asking.base.labelled()],
    games=6_000,
    details=("cards", "spots", "decks"),
    adapted=True,
    sections=[cards.usage_section, bans.spot_usage_section],
)
CARD_LOOP = CardLoop(
    cards.DECK, CARD_SWAPS, "cards", ("points", "effect"), OVERRIDES, (USAGE.name,)
)
WORKER_SPOTS = Question(
    "worker_spots",
    "What it costs a player to be barred from each spot.",
    spot_cases,
    games=10_000,
    method=BAN,
    adapted=True,
    practice_share=0.1,
    needs=("usage",),
    sections=[bans.spots_section],
)
ATTACKS = Question(
    "attacks",
    "What it costs a player if its attacks come to nothing.",
    attack_cases,
    games=10_000,
    method=BAN,
    adapted=True,
    sections=[bans.attacks_section],
)
