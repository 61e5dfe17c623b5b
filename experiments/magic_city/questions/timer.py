"""How long the Election takes to come, and what sets that.

`election_timer` has plain games, with the columns `players`, `field` (who plays), `change` and
`to`. The market deck takes about eight sizes, from the smallest that the rules allow to the whole
list, and the window is halved and doubled. `election_timer_market` counts each game's market draws
by cause, less any that were delayed: `clean_up`, `purchases`, `free_cards` and `effects`.
`summary.json` gains `election_timer`, `deck_sizes` and `market_draws`.

`hurrying` forks at the first pick, with the columns `players` and `hurries`; `result_subject` is
the game's rounds. In some games of its training, one seat loses a tenth, or three tenths, of a
usual margin for each round. A heuristic cannot be trained so, and has no cases.

`draft_size` has plain games, with the columns `players`, `draft_size` and `equal` (`deck size` or
`cards left`).
"""

from collections.abc import Iterator

from experiments.plugin.cases import Case
from experiments.plugin.questions.question import Asking, Question
from reports.magic_city.questions import draft, hurrying, timer
from simulator.forks.interventions import HASTE
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import MAX_MARKET_DECK

DECK_STEP = 10
DRAFTS = (8, 10)
HASTES = {"a little": 10, "hard": 30}


def timer_cases(asking: Asking) -> Iterator[Case]:
    """Today's deck, then others from the smallest that the rules allow to the whole list."""
    field = " and ".join(dict.fromkeys(asking.base.strategies))
    for base, settings in asking.by_player_count():
        players, deck, window = settings.players, settings.deck_size, settings.election_window
        yield base.labelled(players=players, field=field, change="none")
        levers = [("market_deck_size", size) for size in _deck_sizes(settings) if size != deck]
        if players == asking.settings.players:
            levers += [("election_window", size) for size in (window // 2 or 5, 2 * window or 10)]
        for name, value in levers:
            changed = base.with_rules(**{name: value})
            yield changed.labelled(players=players, field=field, change=name, to=value)


def _deck_sizes(settings: MagicCity) -> list[int]:
    deck = settings.deck_size
    least = deck - settings.cards_after_set_up + settings.election_window
    most = min(sum(card.copies for card in settings.designs), MAX_MARKET_DECK, 2 * deck)
    step = DECK_STEP * max(1, round((most - least) / (8 * DECK_STEP)))
    between = [size for size in range(deck % step, most, step) if size > least + step // 3]
    return sorted({least, *between, most})


def haste_cases(asking: Asking) -> Iterator[Case]:
    """Only a player that learns can be trained to hurry."""
    if all(asking.cast.source_of(label).is_learned for label in asking.base.strategies):
        for base, settings in asking.by_player_count():
            for name, haste in {hurrying.CALM: 0, **HASTES}.items():
                yield base.labelled(
                    HASTE.settings(haste=haste), players=settings.players, hurries=name
                )


def draft_cases(asking: Asking) -> Iterator[Case]:
    """A smaller draft leaves more cards in the deck, so it is also tried without them."""
    small, large = DRAFTS
    for base, settings in asking.by_player_count():
        players, deck = settings.players, settings.deck_size
        spare = players * (large - small)
        for cards, size, equal in (
            (large, deck, "both"),
            (small, deck, "deck size"),
            (small, deck - spare, "cards left"),
        ):
            case = base.with_rules(draft_size=cards, market_deck_size=size)
            yield case.labelled(players=players, draft_size=cards, equal=equal)


TIMER = Question(
    "election_timer",
    "How many rounds a game lasts at each size of market deck, and what moves the market.",
    timer_cases,
    games=1_000,
    details=("market",),
    brings=("hurrying",),
    adapted=True,
    practice_share=0.15,
    sections=[timer.section],
)
HURRYING = Question(
    "hurrying",
    "Whether a player who has been trained to hurry the Election wins more or less.",
    haste_cases,
    games=3_000,
    method=HASTE,
    adapted=True,
    practice_share=0.1,
    sections=[hurrying.section],
)
DRAFT_SIZE = Question(
    "draft_size",
    "A draft of 8 beside one of 10, at equal deck size and at equal cards left.",
    draft_cases,
    games=8_000,
    details=("points",),
    adapted=True,
    sections=[draft.section],
)
