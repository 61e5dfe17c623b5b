"""A decision as the network sees it, from one seat's view alone.

A game without `facts` has every number in that view as a fact, and without `tags` each move's
number is its tag.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from simulator.engine import engine_of
from simulator.facts import Facts, add_bits, add_fact, add_levels, add_number
from simulator.game import MAX_BANS, MAX_LEGAL_MOVES, Game, Moves, Table
from simulator.jit.kernels import Kernel, kernel, reachable
from simulator.jit.primitives import call, mix, word_at
from simulator.jit.records import Array, Record, array, dtype_of, new
from simulator.play import margin_of
from strategies.learned.network import FACT_SLOTS, OWN_SLOTS, TAG_SLOTS

if TYPE_CHECKING:
    from simulator.jit.compiler import Compiled

MAX_RULES = 24
MOST_PLACES = 4096  # of a seat and of a table with no `facts`; each is read at every decision
MOST_NUMBERS = 300  # of a view with no `facts`; the seat's own come first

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
    rules: UnusualRules
    moves: Moves
    ends: Array[int] = array(MAX_LEGAL_MOVES + 1, dtype=np.int32)
    facts: Facts


def rule_numbers(rules: Any) -> dict[str, float]:
    """The rules that are a number or a few."""
    fields = {name: np.ravel(rules[name]) for name in rules.dtype.names}
    return {
        f"{name}.{place}" if len(values) > 1 else name: float(value)
        for name, values in fields.items()
        if len(values) <= 8 and not values.dtype.names
        for place, value in enumerate(values)
    }


def unusual_rules(rules: Record, usual: Mapping[str, float]) -> UnusualRules:
    numbers = rule_numbers(rules)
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
    observe = _observe(game.facts or _every_number(game), game.tags or _number_as_tags)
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
        facts.first_slot = FACT_SLOTS
        add_facts(table, me, rules, facts)
        facts.first_slot, decision.ends[0] = TAG_SLOTS, facts.length
        for place in range(moves.length):
            facts.subject = 0
            add_tags(table, me, rules, moves.items[place], facts)
            decision.ends[place + 1] = facts.length
        return moves.length

    return observe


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
    add_fact(tags, 0, mix(move))
    for byte in range(4):
        add_fact(tags, byte, move >> 8 * byte & 255)


def _every_number(game: Game) -> Kernel:
    """The engine's count of turns would only distract, unless the rules go by it."""
    code = reachable(game.legal_moves, game.apply)
    counts_turns = any("turns" in function.__code__.co_names for function in code)
    common = [name for name in dtype_of(Table).names or () if name != "turns" or not counts_turns]
    mine, shared = _places(game.seat_type, ()), _places(game.table_type, common)

    @kernel
    def every_number(table: Table, me: Record, rules: Record, facts: Facts) -> None:
        most = facts.length + 4 * MOST_NUMBERS
        for place in range(1, len(mine)):
            number = _number_at(me, mine[place, 1], mine[place, 2])
            if number and facts.length < most:
                add_levels(facts, mine[place, 0], number)
        for place in range(1, len(shared)):
            number = _number_at(table, shared[place, 1], shared[place, 2])
            if number and facts.length < most:
                # What the table holds by seat means something else to each seat.
                add_levels(facts, mix(shared[place, 0] + table.to_move) >> 1, number)
                add_levels(facts, shared[place, 0], number)

    return every_number


@kernel
def _number_at(record: Record, offset: int, size: int) -> int:
    """A fraction is given in tenths."""
    bits = 8 * abs(size)
    number = word_at(record, offset >> 3) << 64 - bits - 8 * (offset & 7) >> 64 - bits
    if size > 0:
        return number
    if size == -8:
        fraction = np.int64(number).view(np.float64)
    else:
        fraction = np.float64(np.int32(number).view(np.float32))
    return round(10 * fraction) if abs(fraction) < 1e9 else 0


def _places(record: type[Record], leave_out: Sequence[str]) -> np.ndarray[Any, Any]:
    """A row for each number, after one of zeros: a key made from its name, its offset and size.

    Names outlast an edit that adds a field. The size of a fraction is negative.
    """
    layout = dtype_of(record)
    rows = [
        (crc32(f"{record.__name__}{name}".encode()), offset, size)
        for name, offset, size in islice(_numbers(layout, "", 0), MOST_PLACES)
        if name.split(".")[1] not in leave_out
    ]
    return np.array([(0, 0, 0), *rows])


def _numbers(layout: np.dtype[Any], name: str, offset: int) -> Iterator[tuple[str, int, int]]:
    if layout.shape:
        for place in range(layout.itemsize // layout.base.itemsize):
            yield from _numbers(
                layout.base, f"{name}.{place}", offset + place * layout.base.itemsize
            )
    elif layout.fields:
        for field, (kind, start, *_) in layout.fields.items():
            yield from _numbers(kind, f"{name}.{field}", offset + start)
    else:
        yield name, offset, -layout.itemsize if layout.kind == "f" else layout.itemsize
