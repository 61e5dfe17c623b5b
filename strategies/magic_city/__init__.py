"""Magic City's own players: one heuristic with a set of weights for each style, and `learned`.

`weights.py` names what the heuristic cares for. `ratings.py` and `texts.py` turn that into the
tables of `tables.py`, once for a set of rules. `heuristic.py` rates each decision from them, with
`planning.py` and `spots.py`, and `endgame.py` looks for a sure win.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simulator.hooks import Moves, add_move, has_move
from simulator.jit.kernels import kernel
from simulator.luck import Stream
from simulator.magic_city import GAME
from simulator.magic_city import moves as m
from simulator.magic_city.packing import beyond_plain
from simulator.magic_city.state import Rules, Seat, Table
from strategies.learned.player import learned_strategy, shipped_weights
from strategies.magic_city import endgame
from strategies.magic_city.heuristic import best_rated
from strategies.magic_city.ratings import prepare
from strategies.magic_city.tables import NO_CEILING, POINT, move_in
from strategies.magic_city.weights import Weights
from strategies.strategy import Strategy

_SHORTLIST = 3
_DOUBT = 3 * POINT  # a move that is rated further below the best is not worth a search
_ROUTINE = (m.TO_PAY, m.TO_DISCARD, m.TO_SWAP, m.TO_SPEND, m.TO_TAKE_POINT, m.TO_KNOCK)


@kernel
def decide(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    move = move_in(best_rated(table, me, rules, weights, NO_CEILING))
    if weights.endgame and not weights.abstains and endgame.may_turn_the_game(table, me, rules):
        return endgame.search_turn(table, me, rules, weights, move)
    return move


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move first, then the next best that are near it in value."""
    rated = best_rated(table, me, rules, weights, NO_CEILING)
    floor = rated - _DOUBT
    for _ in range(1 if table.decision in _ROUTINE else _SHORTLIST):
        if rated > floor and not has_move(moves, move_in(rated)):
            add_move(moves, move_in(rated))
            rated = best_rated(table, me, rules, weights, rated)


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
    dict.fromkeys(("own_evict", "own_hire", "own_play", "own_gain", "challenge"), 0.0)
    | {"score_spot": 0.3, "own_hireling": 1.0, "evict": 0.1},
    "Collects cards that score at once, and ignores challenges.",
)
CHALLENGE_CHASER = DEFAULT.variant(
    "challenge-chaser",
    {"challenge": 3.0, "reserve_spot": 2.0, "own_any_letter": 5.0, "usual_challenges": 3.0},
    "Fills its reserve to complete challenges.",
)
ENGINE_BUILDER = DEFAULT.variant(
    "engine-builder",
    {"own_draw": 1.5, "own_play": 8.0, "own_gain": 8.0, "own_hire": 7.0, "hire_spot": 12.0}
    | {"own_points": 4.0, "lag": 0.0, "market_1_spot": 0.8, "market_2_spot": 0.8},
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


@kernel
def _finish(table: Table, me: Seat, rules: Rules, step: int, planned: int) -> int:
    if endgame.may_turn_the_game(table, me, rules):
        return endgame.sure_win(table, me, rules, step, planned)
    return planned


LEARNED = learned_strategy(GAME, shipped_weights(Path(__file__).with_name("learned.json")), _finish)
OTHER_WEIGHTS = [
    Path(__file__).with_name(f"learned-{name}.json") for name in ("engines", "plain", 2, 3)
]


STRATEGIES = (
    DEFAULT,
    POLITICIAN,
    CHALLENGE_CHASER,
    ENGINE_BUILDER,
    ATTACKER,
    RUSHER,
    PASSIVE,
    LEARNED,
)
