"""The shipped players: one evaluation, with a set of weights for each style."""

from collections.abc import Mapping
from typing import Any

from simulator.magic_city.plain import beyond_plain
from strategies.magic_city.player import decide, shortlist
from strategies.magic_city.stages import prepare
from strategies.strategy import Strategy


def _caveat(settings: Any, weights: Mapping[str, Any]) -> str | None:
    if not (unrated := beyond_plain(settings)):
        return None
    lists = " and ".join(filter(None, [", ".join(unrated[:-1]), unrated[-1]]))
    return (
        f"it can only guess at what some of these {lists} are worth, so its findings "
        "may show its guesses and not your game; go by what learned finds"
    )


DEFAULT = Strategy(
    "default",
    "Weighs every card, spot and challenge by what it will earn before the Election.",
    decide,
    prepare=prepare,
    shortlist=shortlist,
    caveat=_caveat,
)

POLITICIAN = DEFAULT.variant(
    "politician",
    {"own_points": 5.0, "usual_played": 0.3, "usual_workers": 0.3, "usual_reserve": 0.2}
    | {"score_spot": 3.5, "challenge": 0.0, "evict": 0.2, "own_evict": 0.5},
    "Collects cards that score at once, and ignores challenges.",
)
CHALLENGE_CHASER = DEFAULT.variant(
    "challenge-chaser",
    {"challenge": 3.0, "reserve_spot": 2.0, "own_any_letter": 5.0, "usual_challenges": 3.0},
    "Fills its reserve to complete challenges.",
)
ENGINE_BUILDER = DEFAULT.variant(
    "engine-builder",
    {"own_draw": 1.5, "own_play": 5.5, "own_gain": 5.5, "own_hire": 7.0, "hire_spot": 12.0}
    | {"lag": 1.0, "market_1_spot": 0.8, "market_2_spot": 0.8},
    "Invests in workers, draws, extra plays and new cards.",
)
ATTACKER = DEFAULT.variant(
    "attacker",
    {"own_evict": 7.5, "own_discard": 4.0, "own_knock": 4.0, "own_take_point": 5.0}
    | {"evict": 2.5, "discard": 4.0, "knock": 4.0, "take_point": 4.0, "crowd": 0.0},
    "Evicts, knocks, forces discards and takes points whenever it can.",
)
RUSHER = DEFAULT.variant(
    "rusher",
    {"haste": 6, "hurry": 0.0},
    "Hurries the Election, ahead or behind, by taking market cards and advancing the market.",
)
PASSIVE = DEFAULT.variant(
    "passive",
    {"abstains": 1, "hurry": 0.0, "pace": 0.0},
    "Never takes a market card, advances the market or delays it.",
)

STRATEGIES = (DEFAULT, POLITICIAN, CHALLENGE_CHASER, ENGINE_BUILDER, ATTACKER, RUSHER, PASSIVE)
