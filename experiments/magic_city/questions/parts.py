"""What the cards, the worker spots and the attacks are worth."""

from collections.abc import Iterator

from experiments.magic_city.questions.timer import by_player_count
from experiments.plugin.cases import Case
from experiments.plugin.questions import Asking, Question
from reports.magic_city.questions import bans, cards
from simulator.magic_city.forks import BAN, CARD_SWAP
from simulator.magic_city.state import GENERICS, NO_CARD


def card_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(CARD_SWAP.settings(card=NO_CARD), card="", type="")
    for number, card in enumerate(asking.settings.designs):
        if card.copies or number < GENERICS:
            swap = CARD_SWAP.settings(card=number)
            yield asking.base.labelled(swap, card=card.name, type=card.type)


def spot_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(barred="nothing")
    for number, spot in asking.settings.board.spots.items():
        yield asking.base.labelled(BAN.settings(spots=1 << number), barred=spot.spot)


def attack_cases(asking: Asking) -> Iterator[Case]:
    for base, settings in by_player_count(asking):
        for barred in ("nothing", "attacks"):
            ban = BAN.settings(attacks=barred == "attacks")
            yield base.labelled(ban, players=settings.players, barred=barred)


QUESTIONS = (
    Question(
        "usage",
        "How often each card is picked, bought and played, and each spot used.",
        lambda asking: [asking.base.labelled()],
        games=20_000,
        details=("cards", "spots"),
        adapted=True,
        sections=[cards.usage_section, bans.spot_usage_section],
    ),
    Question(
        "cards",
        "What each card adds to a drafted deck, beside its type's generic.",
        card_cases,
        games=4_000,
        method=CARD_SWAP,
        adapted=True,
        needs=("usage",),
        sections=[cards.section],
    ),
    Question(
        "worker_spots",
        "What it costs a player to be barred from each spot.",
        spot_cases,
        games=10_000,
        method=BAN,
        adapted=True,
        practice_share=0.1,
        needs=("usage",),
        sections=[bans.spots_section],
    ),
    Question(
        "attacks",
        "What it costs a player if its attacks come to nothing.",
        attack_cases,
        games=10_000,
        method=BAN,
        adapted=True,
        sections=[bans.attacks_section],
    ),
)
