"""The questions of the first edition that have since changed, so that its runs resume."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.magic_city.questions import ceilings, parts, prices, robustness, timer
from experiments.plugin.cases import Case
from experiments.plugin.questions import Asking
from experiments.plugin.questions.players import one_against
from reports.magic_city.questions import quests
from simulator.magic_city.forks import CARD_SWAP
from simulator.magic_city.state import GENERICS, NO_CARD

FIELDS = {
    "passive": ("passive",),
    "slow": ("challenge-chaser",),
    "default": ("default",),
    "mixed": ("rusher", "challenge-chaser", "default", "politician"),
    "rushing": ("rusher",),
}


def _trial_cases(asking: Asking) -> Iterator[Case]:
    answers = asking.answers("challenge_values")
    return prices.trial_of(asking, quests.list_at_ceilings(answers) if answers else [])


def _card_cases(asking: Asking) -> Iterator[Case]:
    yield asking.base.labelled(CARD_SWAP.settings(card=NO_CARD), card="", type="")
    for number, card in enumerate(asking.settings.designs):
        if card.copies or number < GENERICS:
            swap = CARD_SWAP.settings(card=number)
            yield asking.base.labelled(swap, card=card.name, type=card.type)


def _timer_cases(asking: Asking) -> Iterator[Case]:
    for base, settings in timer.by_player_count(asking):
        players, deck, window = settings.players, settings.deck_size, settings.election_window
        levers = [
            *(("market_deck_size", size) for size in (deck - 10, deck + 10)),
            *(("election_window", size) for size in (window // 2 or 5, 2 * window or 10)),
            ("draft_size", 10 if settings.draft_size == 8 else 8),
        ]
        for field, strategies in FIELDS.items():
            case = base.with_strategies(*strategies)
            yield case.labelled(players=players, field=field, change="none")
            if field == "default" or (players == asking.settings.players and field != "passive"):
                for name, value in levers:
                    changed = case.with_rules(**{name: value})
                    yield changed.labelled(players=players, field=field, change=name, to=value)
        for style in ("rusher", "passive"):
            case = one_against(replace(asking, base=base), style, "default")
            yield case.labelled(players=players, field=f"one {style}", change="none")
    players, deck = asking.settings.players, asking.settings.deck_size
    for style in robustness.SCORING_STYLES:
        for size in (deck - 10, deck + 10):
            case = one_against(asking, style, "default").with_rules(market_deck_size=size)
            field = f"one {style}"
            yield case.labelled(players=players, field=field, change="market_deck_size", to=size)


QUESTIONS = (
    replace(parts.USAGE, details=("cards", "spots"), games=20_000),
    replace(
        parts.CARD_LOOP.questions[0],
        cases=_card_cases,
        games=10_000,
        share_per_case=1,
        method=CARD_SWAP,
        needs=("usage",),
        brings=(),
        at_every_point=False,
    ),
    replace(ceilings.CEILINGS, name="challenge_values", figures=quests.FIGURES),
    replace(prices.TRIAL, cases=_trial_cases, games=20_000),
    replace(timer.TIMER, cases=_timer_cases, games=2_000, details=(), brings=()),
    replace(robustness.OPEN_READINGS, needs=("challenges_by_reading",)),
)
