"""A decision as the network sees it, from one seat's view alone.

A game without `facts` has every number in that view as a fact, and without `tags` each move's
number is its tag.
"""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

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
    known_move,
)
from simulator.game import MAX_BANS, MAX_LEGAL_MOVES, Game, Moves, Table
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import call, mix
from simulator.jit.records import Array, Record, array, as_numpy, new
from simulator.play import margin_of
from simulator.rows import cells_in
from simulator.view_facts import every_number
from strategies.learned.network import FACT_SLOTS, OWN_SLOTS, TAG_SLOTS

if TYPE_CHECKING:
    from simulator.jit.compiler import Compiled

MAX_RULES = 24

# The kinds of fact that the learner adds in every game.
_BAN, _LEAD, _ROUND, _SEAT, _SCORES = range(5)
_HASTE = 16


class UnusualRules(Record):
    """A rule is a fact where it differs from those that the network first trained for."""

    length: int
    keys: Array[int] = array(MAX_RULES)
    numbers: Array[int] = array(MAX_RULES)


class Decision(Record):
    """Tags follow the position's facts: those of move n lie from `ends[n]` to `ends[n + 1]`."""

    legal_moves: int  # an address
    patience: int  # the moves after which a game seems stuck, or 0
    rules: UnusualRules
    moves: Moves
    ends: Array[int] = array(MAX_LEGAL_MOVES + 1, dtype=np.int32)
    facts: Facts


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
    """(table, me, rules, decision, always): the number of moves. Unless `always` is set, it adds
    no facts where there is no choice."""
    engine = engine_of(game)
    observe = _observe(game.facts or every_number(game), game.tags or _number_as_tags)
    return engine.compile(observe, (*engine.view, Decision, int), "what learned sees")


def _observe(add_facts: Kernel, add_tags: Kernel) -> Kernel:
    @kernel
    def observe(table: Table, me: Record, rules: Any, decision: Decision, always: int) -> int:
        facts, moves = decision.facts, decision.moves
        if call(decision.legal_moves, table, me, rules, moves) == 0:
            raise ValueError("the game is not over, yet the seat to move has no legal move")
        if moves.length == 1 and not always:
            return 1
        facts.first_slot, facts.subject = OWN_SLOTS, 0
        _add_common_facts(table, rules.players, decision)
        facts.first_slot, first = FACT_SLOTS, facts.length
        add_facts(table, me, rules, facts)
        facts.first_slot, decision.ends[0] = TAG_SLOTS, facts.length
        for place in range(moves.length):
            facts.subject = 0
            add_tags(table, me, rules, moves.items[place], facts)
            decision.ends[place + 1] = facts.length
        if facts.renumbering.order:
            _set_apart(facts, first)
        return moves.length

    return observe


@kernel
def _set_apart(facts: Facts, first: int) -> None:
    """Each order of a sheet's rows has slots of its own."""
    run = KINDS * VALUES
    shift = mix(facts.renumbering.order) % run
    for place in range(first, facts.length):
        slot = facts.slots[place]
        facts.slots[place] = slot - slot % run + (slot + shift) % run


@kernel
def _add_common_facts(table: Table, players: int, decision: Decision) -> None:
    facts, seat, bans = decision.facts, table.to_move, table.fork_bans
    add_number(facts, _LEAD, margin_of(table, players, seat))
    add_number(facts, _ROUND, table.rounds)
    add_fact(facts, _SEAT, seat)
    for steps in range(players):
        add_number(facts, _SCORES + steps, table.scores[(seat + steps) % players])
    for place in range(decision.rules.length):
        add_levels(facts, decision.rules.keys[place], decision.rules.numbers[place])
    if bans.begun and bans.seat == seat:
        if bans.haste:
            add_fact(facts, _HASTE, 0)
            add_number(facts, _HASTE + 1, bans.haste)
        for group in range(MAX_BANS):
            add_bits(facts, _BAN, 64 * group, bans.groups[group])
        for place in range(bans.length):
            add_bits(facts, _BAN, mix(bans.blocks[place] + 1), bans.moves[place])


@kernel
def _number_as_tags(table: Table, me: Record, rules: Record, move: int, tags: Facts) -> None:
    """Moves are often packed from smaller numbers, so each byte is a tag too."""
    known = known_move(tags, move)
    add_fact(tags, 0, mix(known))
    for byte in range(4):
        add_fact(tags, byte, known >> 8 * byte & 255)
