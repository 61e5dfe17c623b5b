"""The first `learned`: a network, shared by the suits, scores each suit's few sensible moves."""

from typing import cast

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.cards import HANDSHAKE, MAX_SUITS, has_rank
from simulator.lost_cities.moves import DECK, discard, parts, play, sources, with_source
from simulator.lost_cities.state import Rules, Seat, Table, playable
from simulator.luck import Stream
from strategies.lost_cities.clock import drags_on
from strategies.lost_cities.endgame import ends_game, last_move
from strategies.lost_cities.features import FACTS, ROWS, Deal, Rows, describe, survey
from strategies.lost_cities.ranks import NUMBERS, lowest_rank, pile_top
from strategies.lost_cities.ratings import NONE, move_of, only_if, rated

UNITS = 16
PLACINGS = 6  # a suit's first outputs: see `placings`
DRAW = PLACINGS  # the last two: its pile against the draw pile, after a play and after a discard
OUTPUTS = 8
ZERO = cast(float, np.float32(0))
RULES_THAT_MATTER = (
    "suits",
    "lowest_rank",
    "highest_rank",
    "handshakes",
    "hand_size",
    "discard_draws",
    "expedition_cost",
    "handshake_step",
    "bonus_points",
    "bonus_length",
)


class Network(Record):
    rows: Array[Array[float]] = array(ROWS, UNITS, dtype=np.float32)
    outputs: Array[Array[float]] = array(UNITS, OUTPUTS, dtype=np.float32)
    trained_for: Array[Array[int]] = array(len(RULES_THAT_MATTER), 2)  # lowest and highest values
    endgame: int = 1  # it counts the last turn out, and takes a sure win


class Units(Record):
    of: Array[float] = array(UNITS, dtype=np.float32)


class Scores(Record):
    of: Array[float] = array(OUTPUTS, dtype=np.float32)


class Suits(Record):
    held: Array[int] = array(MAX_SUITS)
    units: Array[Units] = array(MAX_SUITS)
    scores: Array[Scores] = array(MAX_SUITS)


@kernel
def learned(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Network) -> int:
    """A loop for each layer, so that the processor can work on several suits at once."""
    deal, facts, units, scores = scratch(Deal), scratch(Rows), scratch(Units), scratch(Scores)
    suits, best = scratch(Suits), NONE
    survey(table, me, rules, deal)
    for suit in range(rules.suits):
        suits.held[suit] = describe(table, me, rules, deal, suit, facts)
        add_rows(weights, facts, units)
        copy_record(suits.units[suit], units)
    for suit in range(rules.suits):
        score_outputs(weights, suits.units[suit], scores)
        copy_record(suits.scores[suit], scores)
    for suit in range(rules.suits):
        moves = placings(table, me, suit, suits.held[suit])
        best = max(best, best_placing(moves, suits.scores[suit]))
    move = move_of(best)
    move = with_source(move, best_source(table, me, rules, move, suits))
    if weights.endgame and ends_game(table, rules, move):
        return last_move(table, me, rules, move)
    return move


# The next two kernels compile to vector instructions, several times as fast, only while they are
# `while` loops with the sum inside that write to a `scratch` record and need no bounds check.


@kernel
def add_rows(network: Network, facts: Rows, units: Units) -> None:
    unit = 0
    while unit < UNITS:
        total, fact = ZERO, 0
        while fact < FACTS:
            total += network.rows[facts.rows[fact] % ROWS][unit]
            fact += 1
        units.of[unit] = max(total, ZERO)
        unit += 1


@kernel
def score_outputs(network: Network, units: Units, scores: Scores) -> None:
    output = 0
    while output < OUTPUTS:
        total, unit = ZERO, 0
        while unit < UNITS:
            total += units.of[unit] * network.outputs[unit][output]
            unit += 1
        scores.of[output] = total
        output += 1


@kernel
def placings(table: Table, me: Seat, suit: int, held: int) -> tuple[int, ...]:
    """Play a handshake or one of the two lowest numbers that fit; discard a handshake, the lowest
    number that fits, or a lower one. NONE stands for each that is not open to me."""
    allowed, hand = playable(table, me, suit), me.hand.ranks[suit]
    first, second = lowest_rank(held), lowest_rank(held & held - 1)
    lowest = lowest_rank(hand & NUMBERS)
    return (
        only_if(has_rank(allowed, HANDSHAKE), play(suit, HANDSHAKE, DECK)),
        only_if(has_rank(allowed & NUMBERS, first), play(suit, first, DECK)),
        only_if(has_rank(allowed & NUMBERS, second), play(suit, second, DECK)),
        only_if(has_rank(hand, HANDSHAKE), discard(suit, HANDSHAKE, DECK)),
        only_if(held != 0, discard(suit, first, DECK)),
        only_if(lowest != first, discard(suit, lowest, DECK)),
    )


@kernel
def best_placing(moves: tuple[int, ...], scores: Scores) -> int:
    best = NONE
    for place in range(PLACINGS):
        best = max(best, rated(scores.of[place], moves[place]))
    return best


@kernel
def best_source(table: Table, me: Seat, rules: Rules, move: int, suits: Suits) -> int:
    piles, output = piles_on_offer(table, me, rules, move), DRAW + parts(move)[0]
    best = rated(0.0, DECK)
    for suit in range(rules.suits):
        best = max(best, rated(suits.scores[suit].of[output], only_if(has_rank(piles, suit), suit)))
    return move_of(best)


@kernel
def piles_on_offer(table: Table, me: Seat, rules: Rules, move: int) -> int:
    """The piles worth a thought after this move: not one whose top card it has just shut out."""
    discards, suit, rank, _ = parts(move)
    shut_out = (pile_top(table, suit) < rank) << suit
    piles = sources(table, me, rules, discards, suit) & ~(shut_out | 1 << DECK)
    return 0 if drags_on(table, rules) else piles
