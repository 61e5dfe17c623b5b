"""Ordinary Python that cannot be compiled gets its line, and the way to write it."""

import re

import pytest

import simulator
from simulator import Array, Record, Stream, Table, array
from simulator.errors import CompileError
from simulator.jit import compiler

JARGON = re.compile(r"numba|nopython|int64|float64|reflected|nestedarray|Record\(|unify|Untyped")
HEAD = """import math
from dataclasses import dataclass
from typing import NamedTuple
@dataclass
class Card:
    cost: int
class Named(NamedTuple):
    cost: int
LIST, DICT, SET, TUPLE = [1, 2], {"a": 1}, {1, 2}, (1, 2)
CARD, CARDS, LISTS, RAGGED = Card(1), [Card(1), Card(2)], ([1], [2]), ((1, 2), (1,))
NAMED = (Named(3), Named(4))
def nothing(x): x + 1
def mine(state, n):
    table = state.table
"""


class Board(Table):
    load: int
    row: Array[int] = array(5)


class State(Record):
    table: Board
    rng: Stream


def compile_line(line):
    source = f"{HEAD}    {line}\n    return table.load"
    names = vars(simulator) | {"Board": Board, "__name__": __name__, "__source__": source}
    exec(compile(source, "mine.py", "exec"), names)
    return compiler.compiled(names["mine"], [State, int], "mine").run


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table.load = LIST[n]", "`LIST` is a global list.*make it a tuple"),
        ("table.load = DICT['a']", "`DICT` is a global dict.*make it a tuple"),
        ("table.load = n in SET", "`SET` is a global set.*make it a tuple"),
        ("table.load = CARD.cost", "`CARD` is a dataclass.*NamedTuple"),
        ("table.load = CARDS[n].cost", "`CARDS` holds dataclasses.*NamedTuple"),
        ("table.load = LISTS[n][0]", "`LISTS` holds lists"),
        ("table.load = RAGGED[n][0]", "all of one length"),
        ("table.load = any(x > 1 for x in table.row)", r"any\(...\).*`for` loop"),
        ("table.load = any([x > 1 for x in table.row])", "`any`.*`for` loop"),
        ("table.load = max(TUPLE, key=lambda i: table.row[i])", "lambda.*`for` loop"),
        ("table.row.append(1)", "fixed length and no `append`; keep a count"),
        ("table.row = [1, 2, 3, 4, 5]", "a list is put in place of an array"),
        ("table.load = None", "None is stored where a whole number belongs"),
        ("table.load = table.row[n / 2]", "divide with //"),
        ("table.load = nothing(n) + 1", "lack `return`"),
        ("table.load = table + 1", r"`\+` cannot be used on a record and a whole number"),
        ("table.load = math.comb(n, 2)", "`math.comb` cannot be used"),
        ("table.load = tabel.load", "did you mean 'table'"),
        ("table.load = table.laod", "did you mean 'load'"),
        ("table.load = Board().load", r"scratch\(TheClass\)"),
        ("table.load = random_below(6, state.rng)", r"random_below .* takes \(rng, n\)"),
        ("x = 1 if n else (1, 2); print(x)", "a tuple in one case and a whole number"),
        ("for _ in n: pass", r"use range\(\)"),
        ("global COUNT; COUNT = 1", "changes a global variable"),
        ("import os", "top of the file"),
        ("print(f'{n:3d}')", "only plain values"),
    ],
)
def test_a_refusal_names_the_line_and_the_cure(line, words):
    with pytest.raises(CompileError, match=words) as refusal:
        compile_line(line)
    assert (refusal.value.file, refusal.value.line) == ("mine.py", HEAD.count("\n") + 1)
    assert not JARGON.search(str(refusal.value))


def test_the_cures_compile():
    run = compile_line("table.load = TUPLE[n] + NAMED[n].cost + scratch(Board).load")
    assert run(simulator.jit.records.new(State), 1) == 6
