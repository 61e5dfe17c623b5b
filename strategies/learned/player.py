"""`learned` at the table."""

import json
from collections.abc import Mapping
from functools import cache, partial
from math import log
from pathlib import Path
from typing import Any

from simulator.bans import is_barred
from simulator.engine import engine_of
from simulator.game import MAX_LEGAL_MOVES, Game, Moves, add_move
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import call
from simulator.jit.records import Aligned, Array, Record, array
from simulator.luck import Stream, random_fraction
from simulator.rows import sheets_of
from simulator.settings import Settings
from strategies.learned.network import (
    POINTS_ROWS,
    Network,
    Units,
    activate,
    chance_to_win,
    exp,
    score_of,
    value_of,
)
from strategies.learned.numbering import renumbering_for
from strategies.learned.observing import Decision, observer, unusual_rules
from strategies.learned.schedule import LONGEST_GAME
from strategies.learned.stored import read_network, rules_key
from strategies.strategy import Forecast, Strategy

SHORTLIST = 4
_UNLIKELY = 5.0  # a move that scores this far below the best is not worth a search
_NO_CHANCE = 1e-300  # stands for 0, which has no logarithm
_MARGIN = 1.0  # so that the way a system rounds `log` never decides a move


class Weights(Aligned):
    network: Network
    mixing: float = 1.0  # 1 picks by the chances that it learned, and 0 always picks the likeliest
    rarest: float = 0.03  # it never picks a move with less than this share of the best one's chance
    endgame: int = 1  # it takes a sure win, in a game that can tell one
    observe: int  # this and the next are addresses
    step: int
    units: Units  # this and the rest are room to think in
    scores: Array[float] = array(MAX_LEGAL_MOVES)
    decision: Decision


@kernel
def _as_planned(table: Record, me: Record, rules: Record, step: int, planned: int) -> int:
    return planned


def learned_strategy(
    game: Game, weights: Mapping[str, Any] | None = None, finish: Kernel = _as_planned
) -> Strategy:
    """Until it has a `network` among its weights, it moves at random.

    `finish` is (table, me, rules, step, planned): the planned move, or one that surely wins.
    """
    return Strategy(
        "learned",
        "Teaches itself the game by playing against itself.",
        _learned(finish),
        weights or {},
        shortlist=likeliest_moves,
        caveat=_caveat,
        load=partial(_load, game),
        forecast=forecast,
    )


@cache
def shipped_weights(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())["weights"]) if path.is_file() else {}


def _caveat(settings: Settings, weights: Mapping[str, Any]) -> str | None:
    key = rules_key(settings)
    if any(each.startswith(key) for each in weights.get("training", {}).get("covers", ())):
        return None
    return (
        "it was not trained for all the rules that it plays by here, and may play badly; "
        "name learned in a new run, where it trains for them"
    )


def _load(game: Game, weights: Weights, rules: Record, strategy: Strategy) -> None:
    if network := strategy.weights.get("network"):
        decision = weights.decision
        read_network(network, weights.network)
        if sheets_of(game.settings):
            assert strategy.settings, "the cards' names are needed"
            decision.facts.renumbering = renumbering_for(game, strategy.settings, network)
        decision.rules = unusual_rules(rules, network["usual_rules"], decision.facts.renumbering)
        decision.patience = network.get("patience", 0)
    engine = engine_of(game)
    weights.decision.legal_moves, weights.step = engine.legal_moves.address, engine.step.address
    weights.observe = observer(game).address


@cache
def _learned(finish: Kernel) -> Kernel:
    @kernel
    def learned(table: Any, me: Record, rules: Record, rng: Stream, weights: Weights) -> int:
        planned = _pick(table, me, rules, rng, weights)
        move = finish(table, me, rules, weights.step, planned) if weights.endgame else planned
        return planned if is_barred(table, move) else move

    return learned


@kernel
def _pick(table: Any, me: Record, rules: Record, rng: Stream, weights: Weights) -> int:
    count, scores = _think(table, me, rules, weights, 0), weights.scores
    moves, best = weights.decision.moves, _best(weights, count)
    mixing, rarest = weights.mixing, weights.rarest
    if 0 < weights.decision.patience < table.turns:
        # Its favourite move may lead nowhere, so it picks as in training, and at last by lot.
        mixing, rarest = max(mixing, 1.0) if table.turns < LONGEST_GAME else 1e9, 0.0
    if count == 1 or mixing <= 0:
        return moves.items[best]
    top, chances = scores[best], 0.0
    hopeless = top + mixing * (log(max(rarest, _NO_CHANCE)) - _MARGIN)  # Most moves need no `exp`.
    for place in range(count):
        chance = 0.0 if scores[place] < hopeless else exp((scores[place] - top) / mixing)
        scores[place] = chance if chance >= rarest else 0.0
        chances += scores[place]
    lot = random_fraction(rng) * chances
    for place in range(count):
        lot -= scores[place]
        if lot < 0:
            return moves.items[place]
    return moves.items[best]


@kernel
def _think(table: Record, me: Record, rules: Record, weights: Weights, always: int) -> int:
    """Scores each legal move, and returns how many there are."""
    network, decision, facts = weights.network, weights.decision, weights.decision.facts
    facts.length = 0
    count = call(weights.observe, table, me, rules, decision, always)
    if count > 1 or always:
        activate(network, facts, 0, decision.ends[0], weights.units)
    for place in range(count if count > 1 else 0):
        start, stop = decision.ends[place], decision.ends[place + 1]
        weights.scores[place] = score_of(network, weights.units, facts, start, stop)
    return count


@kernel
def _best(weights: Weights, count: int) -> int:
    best, top = 0, weights.scores[0]
    for place in range(1, count):
        if weights.scores[place] > top:
            best, top = place, weights.scores[place]
    return best


@kernel
def likeliest_moves(
    table: Record, me: Record, rules: Record, weights: Weights, moves: Moves
) -> None:
    count = _think(table, me, rules, weights, 0)
    top = weights.scores[_best(weights, count)]
    for _ in range(min(count, SHORTLIST)):
        best = _best(weights, count)
        if weights.scores[best] > top - _UNLIKELY:
            add_move(moves, weights.decision.moves.items[best])
        weights.scores[best] = -1e300


@kernel
def forecast(table: Record, me: Record, rules: Record, weights: Weights, found: Forecast) -> int:
    _think(table, me, rules, weights, 1)
    found.win = chance_to_win(weights.network, weights.units)
    found.points = value_of(weights.network, weights.units, POINTS_ROWS) * weights.network.point
    return 0
