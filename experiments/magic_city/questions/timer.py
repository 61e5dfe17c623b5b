"""How long the Election takes to come, and what sets that."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import BadRules, Case
from experiments.plugin.questions import Asking, Question
from experiments.plugin.questions.players import one_against
from reports.magic_city.questions import draft, timer
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import MAX_SEATS

PLAYER_COUNTS = range(2, MAX_SEATS + 1)
SCORING_STYLES = ("politician", "challenge-chaser", "engine-builder", "attacker")
STYLES = (*SCORING_STYLES, "rusher", "passive")
FIELDS = {
    "passive": ("passive",),
    "slow": ("challenge-chaser",),
    "default": ("default",),
    "mixed": ("rusher", "challenge-chaser", "default", "politician"),
    "rushing": ("rusher",),
}
DECK_STEP = 10
DRAFTS = (8, 10)


def by_player_count(asking: Asking) -> Iterator[tuple[Case, MagicCity]]:
    """The first point at each player count that its other rules allow."""
    for players in PLAYER_COUNTS:
        case = asking.base.with_rules(players=players)
        try:
            yield case, replace(asking, base=case).settings
        except BadRules:
            continue


def timer_cases(asking: Asking) -> Iterator[Case]:
    for base, settings in by_player_count(asking):
        players = settings.players
        for field, strategies in FIELDS.items():
            case = base.with_strategies(*strategies)
            yield case.labelled(players=players, field=field, change="none")
            if field == "default" or (players == asking.settings.players and field != "passive"):
                for name, value in _levers(settings):
                    changed = case.with_rules(**{name: value})
                    yield changed.labelled(players=players, field=field, change=name, to=value)
        for style in ("rusher", "passive"):
            case = one_against(replace(asking, base=base), style, "default")
            yield case.labelled(players=players, field=f"one {style}", change="none")
    yield from _styles_by_deck_size(asking)


def _styles_by_deck_size(asking: Asking) -> Iterator[Case]:
    players, deck = asking.settings.players, asking.settings.deck_size
    for style in SCORING_STYLES:
        for size in (deck - DECK_STEP, deck + DECK_STEP):
            case = one_against(asking, style, "default").with_rules(market_deck_size=size)
            field = f"one {style}"
            yield case.labelled(players=players, field=field, change="market_deck_size", to=size)


def _levers(settings: MagicCity) -> Iterator[tuple[str, int]]:
    yield "market_deck_size", settings.deck_size - DECK_STEP
    yield "market_deck_size", settings.deck_size + DECK_STEP
    yield "election_window", settings.election_window // 2 or 5
    yield "election_window", 2 * settings.election_window or 10
    yield "draft_size", DRAFTS[settings.draft_size == DRAFTS[0]]


def draft_cases(asking: Asking) -> Iterator[Case]:
    """A smaller draft leaves more cards in the deck, so it is also tried without them."""
    small, large = DRAFTS
    for base, settings in by_player_count(asking):
        players, deck = settings.players, settings.deck_size
        spare = players * (large - small)
        for cards, size, equal in (
            (large, deck, "both"),
            (small, deck, "deck size"),
            (small, deck - spare, "cards left"),
        ):
            case = base.with_rules(draft_size=cards, market_deck_size=size)
            yield case.labelled(players=players, draft_size=cards, equal=equal)


QUESTIONS = (
    Question(
        "election_timer",
        "How many rounds a game lasts, what sets that, and who gains by hurrying.",
        timer_cases,
        games=2_000,
        sections=[timer.section],
    ),
    Question(
        "draft_size",
        "A draft of 8 beside one of 10, at equal deck size and at equal cards left.",
        draft_cases,
        games=20_000,
        details=("points",),
        sections=[draft.section],
    ),
)
