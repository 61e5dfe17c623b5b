"""`learned` at the table: what it observes, and how it picks a move.

It observes one seat's view alone. For a game without `facts` or `tags`, `simulator.view_facts`
and the card kit give them.
"""

import json
from collections.abc import Mapping
from functools import cache, partial
from math import log
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from simulator.bans import has_barred_kind
from simulator.engine import engine_of
from simulator.facts import (
    KINDS,
    VALUES,
    Facts,
    Renumbering,
    add_bits,
    add_fact,
    add_levels,
    add_number,
)
from simulator.forks.kinds import NO_KIND, Kinds, kind_of
from simulator.game import MAX_BANS, MAX_PLAYERS, Game, Table
from simulator.hooks import MAX_LEGAL_MOVES, Moves, add_move
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import Tally, call, mix
from simulator.jit.records import Aligned, Array, Record, array, as_numpy, new
from simulator.luck import Stream, random_fraction, random_word
from simulator.play import margin_of
from simulator.settings import Settings, cells_in, sheets_of
from simulator.view_facts import every_number, number_as_tags
from strategies.learned.network import (
    FACT_SLOTS,
    OWN_SLOTS,
    POINTS_ROWS,
    TAG_SLOTS,
    VERSION,
    Network,
    Scored,
    Units,
    activate,
    add_changes,
    chance_to_win,
    exp,
    read_network,
    rules_key,
    score_of,
    score_tags,
    value_of,
)
from strategies.learned.numbering import renumbering_for
from strategies.strategy import Forecast, Strategy

if TYPE_CHECKING:
    from simulator.jit.compiler import Compiled

MAX_RULES = 24
LONGEST_GAME = 20_000  # moves; a player that has yet to learn may never end a game
SHORTLIST = 4
# These may stand among its weights.
PURSUIT = "pursuit"  # what it must do
PLAN = "plan"  # which of the other players of its training it is to be
TOLD = "told"  # the rules that it believes it plays by
_UNLIKELY = 5.0  # a move that scores this far below the best is not worth a search
_NO_CHANCE = 1e-300  # stands for 0, which has no logarithm
_MARGIN = 1.0  # so that the way a system rounds `log` never decides a move

# The kinds of fact that the learner adds in every game.
_BAN, _LEAD, _ROUND, _SEAT, _SCORES = range(5)
_HASTE = 16


class UnusualRules(Record):
    """A rule is a fact where it differs from those that the network first trained for."""

    length: int
    keys: Array[int] = array(MAX_RULES)
    numbers: Array[int] = array(MAX_RULES)


class Pursuit(Record):
    """A kind of move that a seat must make at its first so many chances."""

    times: int
    start: int  # the turn from which its chances count
    owed: Array[int] = array(MAX_PLAYERS)  # in this game
    is_offered: bool  # in this decision, and owed
    marks: Array[bool] = array(MAX_LEGAL_MOVES)  # if so, on the moves that are of that kind
    kinds: Kinds  # It knows this kind alone.


class Observation(Record):
    """First come the changes to what the seat was last told, and then the position's other facts.
    Tags follow: those of move n lie from `ends[n]` to `ends[n + 1]`."""

    legal_moves: int  # an address
    patience: int  # the moves after which a game seems stuck, or 0
    rules: UnusualRules
    moves: Moves
    changes_end: int
    ends: Array[int] = array(MAX_LEGAL_MOVES + 1, dtype=np.int32)
    lasting: Array[Tally] = array(MAX_PLAYERS)  # by seat, the rows of all its changes so far
    facts: Facts
    scored: Scored
    pursuit: Pursuit


def load_pursuit(pursuit: Pursuit, stored: Mapping[str, Any] | None) -> None:
    kinds, keys = pursuit.kinds, stored["keys"] if stored else ()
    pursuit.times, kinds.length = stored["times"] if stored else 0, len(keys)
    if stored:
        pursuit.start, kinds.lapse = stored.get("start", 0), stored["lapse"]
        as_numpy(kinds.keys)[: len(keys)] = keys
        as_numpy(kinds.found)[: len(keys)] = stored["found"]


@kernel
def _mark_pursued(table: Table, me: Record, moves: Moves, pursuit: Pursuit) -> None:
    """It lapses in a long game, since the move may be one that can be made for ever."""
    pursuit.is_offered = False
    if pursuit.owed[table.to_move] > 0 and pursuit.start <= table.turns < pursuit.kinds.lapse:
        for place in range(moves.length):
            is_pursued = kind_of(table, me, pursuit.kinds, moves.items[place]) != NO_KIND
            pursuit.marks[place] = is_pursued
            pursuit.is_offered |= is_pursued


def rule_numbers(rules: Any, renumbering: Renumbering) -> dict[str, float]:
    """The rules that are a number or a few, and then the cells of a game's own sheets."""
    shifts = as_numpy(renumbering.card_shifts).tolist()
    fields = {name: np.ravel(rules[name]) for name in rules.dtype.names}
    return {
        f"{name}.{place}" if len(values) > 1 else name: float(value)
        for name, values in fields.items()
        if len(values) <= 8 and not values.dtype.names
        for place, value in enumerate(values)
    } | cells_in(rules, shifts)


def unusual_rules(
    rules: Record, usual: Mapping[str, float], renumbering: Renumbering
) -> UnusualRules:
    numbers = rule_numbers(rules, renumbering)
    names = [name for name in numbers if numbers[name] != usual.get(name)][:MAX_RULES]
    unusual = new(UnusualRules, length=len(names))
    for place, name in enumerate(names):
        number = float(np.clip(np.nan_to_num(numbers[name]), -1e6, 1e6))
        unusual.keys[place] = crc32(name.encode())
        unusual.numbers[place] = round(number if number % 1 == 0 else 100 * number)
    return unusual


@cache
def observer(game: Game) -> "Compiled":
    """Compiles (table, me, rules, observation, always), which returns the number of moves.

    Unless `always` is set, it adds no facts where there is no choice.
    """
    engine = engine_of(game)
    usual = _add_nothing if game.has_own_facts else game.facts or every_number(game)
    own = game.facts if game.facts and game.has_own_facts else _add_nothing
    observe = _observe(usual, own, game.tags or number_as_tags)
    return engine.compile(observe, (*engine.view, Observation, int), "what learned sees")


@kernel
def _add_nothing(table: Table, me: Record, rules: Record, facts: Facts) -> None:
    pass


def _observe(add_changes: Kernel, add_facts: Kernel, add_tags: Kernel) -> Kernel:
    @kernel
    def observe(table: Table, me: Record, rules: Any, observation: Observation, always: int) -> int:
        facts, moves = observation.facts, observation.moves
        if call(observation.legal_moves, table, me, rules, moves) == 0:
            raise ValueError("the game is not over, yet the seat to move has no legal move")
        if moves.length == 1 and not always:
            return 1
        facts.first_slot, facts.subject, first = FACT_SLOTS, 0, facts.length
        add_changes(table, me, rules, facts)
        facts.first_slot, observation.changes_end = OWN_SLOTS, facts.length
        _add_common_facts(table, rules.players, observation)
        facts.first_slot = FACT_SLOTS
        add_facts(table, me, rules, facts)
        facts.first_slot, observation.ends[0] = TAG_SLOTS, facts.length
        for place in range(moves.length):
            facts.subject = 0
            add_tags(table, me, rules, moves.items[place], facts)
            observation.ends[place + 1] = facts.length
        if facts.renumbering.order:
            _set_apart(facts, first)
        _mark_pursued(table, me, moves, observation.pursuit)
        return moves.length

    return observe


@kernel
def _set_apart(facts: Facts, first: int) -> None:
    """Each order of a sheet's rows has slots of its own."""
    run = KINDS * VALUES
    shift = mix(facts.renumbering.order) % run
    for place in range(first, facts.length):
        slot = facts.slots[place]
        if slot < OWN_SLOTS:
            facts.slots[place] = slot - slot % run + (slot + shift) % run


@kernel
def _add_common_facts(table: Table, players: int, observation: Observation) -> None:
    facts, seat, bans = observation.facts, table.to_move, table.fork_bans
    add_number(facts, _LEAD, margin_of(table, players, seat))
    add_number(facts, _ROUND, table.rounds)
    add_fact(facts, _SEAT, seat)
    for steps in range(players):
        add_number(facts, _SCORES + steps, table.scores[(seat + steps) % players])
    for place in range(observation.rules.length):
        add_levels(facts, observation.rules.keys[place], observation.rules.numbers[place])
    if bans.begun and bans.seat == seat:
        if bans.haste:
            add_fact(facts, _HASTE, 0)
            add_number(facts, _HASTE + 1, bans.haste)
        for group in range(MAX_BANS):
            add_bits(facts, _BAN, 64 * group, bans.groups[group])
        if has_barred_kind(table):
            add_bits(facts, _BAN, mix(-bans.tag), 1)


class Weights(Aligned):
    network: Network
    mixing: float = 1.0  # 1 picks by the chances that it learned, and 0 always picks the likeliest
    rarest: float = 0.03  # it never picks a move with less than this share of the best one's chance
    endgame: int = 1  # it takes a sure win, in a game that can tell one
    observe: int  # this and the next are addresses
    step: int
    luck: Array[int] = array(MAX_PLAYERS)  # by seat, where its last move left its stream
    units: Units  # this and the rest are room to think in
    scores: Array[float] = array(MAX_LEGAL_MOVES)
    observation: Observation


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


def is_outdated(game: Game, network: Mapping[str, Any]) -> bool:
    """Whether it learned from other facts or tags than those that today's player gives it."""
    return network.get("version") != VERSION and not (game.has_own_facts and game.tags)


def _caveat(settings: Settings, weights: Mapping[str, Any]) -> str | None:
    key = rules_key(settings)
    if any(each.startswith(key) for each in weights.get("training", {}).get("covers", ())):
        return None
    return (
        "it was not trained for all the rules that it plays by here, and may play badly; "
        "name learned in a new run, where it trains for them"
    )


def _load(game: Game, weights: Weights, rules: Record, strategy: Strategy) -> None:
    stored = strategy.weights
    if PLAN in stored:
        stored = stored["training"]["plans"][stored[PLAN]]
    if network := stored.get("network"):
        observation = weights.observation
        read_network(network, weights.network)
        if sheets_of(game.settings):
            assert strategy.settings, "the cards' names are needed"
            observation.facts.renumbering = renumbering_for(game, strategy.settings, network)
        if TOLD in stored and strategy.settings:
            rules = game.packed(strategy.settings)
        observation.rules = unusual_rules(
            rules, network["usual_rules"], observation.facts.renumbering
        )
        observation.patience = network.get("patience", 0)
        load_pursuit(observation.pursuit, stored.get(PURSUIT))
    engine = engine_of(game)
    weights.observation.legal_moves, weights.step = engine.legal_moves.address, engine.step.address
    weights.observe = observer(game).address


@cache
def _learned(finish: Kernel) -> Kernel:
    @kernel
    def learned(table: Any, me: Record, rules: Record, rng: Stream, weights: Weights) -> int:
        planned = _pick(table, me, rules, rng, weights)
        weights.luck[table.to_move] = rng.position
        return finish(table, me, rules, weights.step, planned) if weights.endgame else planned

    return learned


@kernel
def _pick(table: Any, me: Record, rules: Record, rng: Stream, weights: Weights) -> int:
    pursuit = weights.observation.pursuit
    if pursuit.times:
        if (
            rng.position != weights.luck[table.to_move]
        ):  # A stream that has jumped tells a new game.
            pursuit.owed[table.to_move] = pursuit.times
        random_word(rng)
    count, scores = _think(table, me, rules, weights, 0), weights.scores
    if pursuit.is_offered and count > 1:
        pursuit.owed[table.to_move] -= 1
        for place in range(count):
            scores[place] = scores[place] if pursuit.marks[place] else -1e300
    moves, best = weights.observation.moves, _best(weights, count)
    mixing, rarest = weights.mixing, weights.rarest
    if 0 < weights.observation.patience < table.turns:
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
def _think(table: Table, me: Record, rules: Record, weights: Weights, always: int) -> int:
    """Scores each legal move, and returns how many there are."""
    observation = weights.observation
    observation.facts.length = 0
    count = call(weights.observe, table, me, rules, observation, always)
    if count > 1 or always:
        evaluate(weights.network, observation, table.to_move, 0, weights.units)
    for place in range(count if count > 1 else 0):
        weights.scores[place] = score_move(observation, place)
    return count


@kernel
def evaluate(
    network: Network, observation: Observation, seat: int, first_fact: int, units: Units
) -> None:
    facts, lasting = observation.facts, observation.lasting[seat]
    add_changes(network, facts, first_fact, observation.changes_end, lasting)
    activate(network, lasting, facts, observation.changes_end, observation.ends[0], units)
    tags_end = observation.ends[observation.moves.length]
    score_tags(network, units, facts, observation.scored, observation.ends[0], tags_end)


@kernel
def score_move(observation: Observation, place: int) -> float:
    start, stop = observation.ends[place], observation.ends[place + 1]
    return score_of(observation.facts, observation.scored, start, stop)


@kernel
def _best(weights: Weights, count: int) -> int:
    best, top = 0, weights.scores[0]
    for place in range(1, count):
        if weights.scores[place] > top:
            best, top = place, weights.scores[place]
    return best


@kernel
def likeliest_moves(
    table: Table, me: Record, rules: Record, weights: Weights, moves: Moves
) -> None:
    count = _think(table, me, rules, weights, 0)
    top = weights.scores[_best(weights, count)]
    for _ in range(min(count, SHORTLIST)):
        best = _best(weights, count)
        if weights.scores[best] > top - _UNLIKELY:
            add_move(moves, weights.observation.moves.items[best])
        weights.scores[best] = -1e300


@kernel
def forecast(table: Table, me: Record, rules: Record, weights: Weights, found: Forecast) -> int:
    _think(table, me, rules, weights, 1)
    found.win = chance_to_win(weights.network, weights.units)
    found.points = value_of(weights.network, weights.units, POINTS_ROWS) * weights.network.point
    return 0
