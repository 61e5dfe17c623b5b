"""Compiled code is never stale, and does what the same code does in Python."""

import importlib
import inspect
import platform
import subprocess
import sys

import joblib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import simulator
from simulator import Array, Record, Table, array, luck
from simulator.cards import piles
from simulator.errors import CompileError, PlayError
from simulator.jit import compiler, primitives
from simulator.jit.compiler import checks, linking, store
from simulator.jit.hashes import signature
from simulator.jit.kernels import kernel
from simulator.jit.records import new
from simulator.ledger import Ledger, write_row

FILES = {
    "constants": "import enum\nclass Kind(enum.IntEnum):\n    NIL = 0\n"
    "STEP = 1\nTABLE = __import__('numpy').array([10, 20])\n",
    "callee": "from . import constants\nfrom .constants import Kind\ndef more(n, extra=100):\n"
    "    return n + constants.STEP + constants.TABLE[1] + extra + Kind.NIL.value\n",
    "entry": "from .callee import more\ndef entry(n):\n    return more(n)\n",
    "__init__": "",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "edited").mkdir()

    def load(old="", new=""):
        for name, text in FILES.items():
            (tmp_path / "edited" / f"{name}.py").write_text(text.replace(old, new))
        for name in [name for name in sys.modules if name.split(".")[0] == "edited"]:
            del sys.modules[name]
        return importlib.import_module("edited.entry").entry

    return load


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("STEP = 1", "STEP = 2", 122),
        ("20]", "30]", 131),
        ("NIL = 0", "NIL = 5", 126),
        ("=100", "=200", 221),
        ("+ e", "- e", -79),
    ],
)
def test_an_edit_in_another_file_is_never_served_from_the_cache(load, old, new, result):
    assert compiler.compiled(load(), [int], "entry").run(0) == 121
    assert compiler.compiled(load(old, new), [int], "entry").run(0) == result


def test_a_damaged_or_unwritable_cache_only_costs_time(load, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "balance")

    def compiles():
        caplog.clear()
        assert compiler.compiled(load(), [int], "entry").run(0) == 121
        return "Compiling" in caplog.text

    assert [compiles(), compiles()] == [True, False]
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert [compiles(), compiles()] == [True, False]
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(cached / "below a file"))
    assert [compiles(), compiles()] == [True, True]


def test_a_worker_process_finds_what_its_parent_compiled():
    (theirs,) = joblib.Parallel(n_jobs=2)([joblib.delayed(lambda: store._toolchain())()])
    assert theirs == store._toolchain()


def test_a_signature_follows_code_and_constants(load):
    assert signature(load()) == signature(load()) != signature(load("STEP = 1", "STEP = 2"))


@kernel
def bit_work(word, seed):
    rng = primitives.scratch(luck.Stream)
    luck.start_stream(rng, luck.luck_of(seed, word), word)
    places = primitives.count_bits(word) * 70 + primitives.lowest_bit(word)
    return (places * 70 + primitives.highest_bit(word)) * 1000 + luck.random_below(rng, 1000)


@given(st.integers(-(2**63), 2**63 - 1), st.integers(0, 2**63 - 1))
def test_primitives_agree_compiled_and_not(word, seed):
    assert compiler.compiled(bit_work, [int, int], "bits").run(word, seed) == bit_work(word, seed)


@given(st.lists(st.integers(0, 30), max_size=40), st.integers(0, 40), st.integers(0, 30))
def test_a_card_is_found_in_a_pile_of_any_length_and_never_past_its_end(cards, length, card):
    pile, held = new(piles.Pile, length=min(length, len(cards))), cards[:length]
    pile.cards[: len(cards)] = cards
    compiled = compiler.compiled(piles.find, [piles.Pile, int], "find").run
    place = held.index(card) if card in held else -1
    assert compiled(pile, card) == piles.find(pile, card) == place


class Board(Table):
    count: int
    share: float
    grid: Array[Array[int]] = array(2, 3)


class Hand(Record):
    count: int


class State(Record):
    table: Board
    seats: Array[Hand] = array(4)


class Rules(Record):
    players: int
    amount: float


class Huge(Record):
    cells: Array[int] = array(250_001)


def played(line):
    """Compile a line of a user's, in a helper that is not given the rules."""
    source = f"""def helper(state, table, seat, x):
    {line}
def entry(state, rules, seat):
    helper(state, state.table, seat, rules.amount)
    return 0
"""
    names = vars(simulator) | {"np": np, "Huge": Huge, "__name__": __name__}
    exec(compile(source, "mine.py", "exec"), names)
    run = compiler.compiled(names["entry"], [State, Rules, int], "entry").run

    def play(players=2, seat=0, amount=0.0):
        state = new(State)
        run(state, new(Rules, players=players, amount=amount), seat)
        return state

    return play


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "table.count = x",
        "table['count'] = x",
        "table.count = x if seat == 0 else 1",
        "table.scores[0] += x; table.count = table.scores[0]",
        "table.grid[1][seat] = x; table.count = table.grid[1][0]",
        "table.grid[1, 2] = x; table.count = table.grid[1][2]",
        "table.scores[:] = x; table.count = table.scores[3]",
        "table.scores[:2] = np.full(2, x); table.count = table.scores[1]",
        "table.scores[:2] = (x, x); table.count = table.scores[1]",
        "table.scores[:2] = [x, x]; table.count = table.scores[1]",
        "table.scores.fill(x); table.count = table.scores[1]",
        "a = np.zeros(2, np.int8); a[seat] = x; table.count = a[0]",
        "m = scratch(Moves); add_move(m, x); table.count = m.items[0]",
    ],
)
def test_a_float_is_stored_as_a_whole_number_only_if_it_is_one(line):
    play = played(line)
    assert play(amount=3.0).table.count == play(amount=0.1 * 3 * 10).table.count == 3
    for fraction in (0.5, -0.5, 3 - 1e-12, np.inf, np.nan):
        with pytest.raises(PlayError, match=r"mine\.py, line 2: a fraction"):
            play(amount=fraction)


@pytest.mark.parametrize("line", ["table.scores += x", "scores = table.scores; scores /= 2"])
def test_a_whole_array_cannot_be_changed_by_a_fraction(line):
    with pytest.raises(CompileError, match="a fraction") as refusal:
        played(line)
    assert refusal.value.line == 2


def test_a_fraction_may_be_rounded_or_kept_in_a_float():
    table = played("table.count = int(x) + round(x); table.share = x")(amount=1.75).table
    assert (table.count, table.share) == (3, 1.75)


@pytest.mark.parametrize(
    ("line", "seats"),
    [
        ("table.scores[seat - 1] = 1", 6),
        ("scores = table.scores; before = seat - 1; table.count = scores[before]", 6),
        ("state.seats[seat - 1].count = 1", 4),
    ],
)
def test_counting_back_from_seat_0_is_refused_unless_the_table_is_full(line, seats):
    play = played(line)
    play(players=seats - 1, seat=1)
    play(players=seats, seat=0)
    with pytest.raises(PlayError, match=r"mine\.py, line 2: .*nobody plays"):
        play(players=seats - 1, seat=0)


def test_other_negative_indices_and_spare_seats_work_as_in_python():
    line = "table.grid[seat - 1][-1] = 7; table.scores[5] = 8 + state.seats[OVER].count"
    table = played(line)().table
    assert (table.grid[1][2], table.scores[5]) == (7, 8)


def test_a_scratch_record_too_large_for_the_stack_is_refused():
    with pytest.raises(CompileError, match="2,000,008 bytes, and the limit is 2,000,000"):
        played("table.count = scratch(Huge).cells[seat]")


def test_numba_reaches_every_method_that_we_override(load, monkeypatch):
    """If numba renamed one, ours would stop applying, and little else would show it."""
    ours, reached = set(), set()

    def watch(kind, name, method):
        def watched(*arguments, **named):
            reached.add((kind.__name__, name))
            return method(*arguments, **named)

        ours.add((kind.__name__, name))
        monkeypatch.setattr(kind, name, watched)

    for module in (checks, linking, store):
        for _, kind in inspect.getmembers(module, inspect.isclass):
            for name, method in list(vars(kind).items()):
                if name in ("_goes_round_again", "_loop_hint"):  # These override nothing.
                    continue
                if kind.__module__ == module.__name__ and inspect.isfunction(method):
                    watch(kind, name, method)
    for _ in ("compiled", "loaded"):
        played("table.scores[seat] = table.grid[0][seat] + x")
    assert {("_Translated", "_optimize_functions"), ("KernelCache", "load_overload")} <= ours
    assert reached == ours


@kernel
def score_of(table, seat):
    return table.scores[seat]


@kernel
def score_for(table, seat):
    table.scores[seat] = 1
    return 0


@pytest.mark.parametrize("function", [score_of, score_for])
def test_a_negative_index_is_out_of_bounds_in_our_own_kernels(function):
    run = compiler.compiled(function, [Table, int], "score").run
    assert run(new(Table), 5) == 0
    with pytest.raises(IndexError):
        run(new(Table), -1)


NOTEBOOK = """
import numba, numpy as np
from simulator import Table
from simulator.jit import compiler
from simulator.play import leader_of
from simulator.jit.records import new

def last(table, place):
    return table.scores[place]

def choose(cards, limit):
    first, second = cards[0], cards[1]
    return first if second > limit else limit

def look():
    table = new(Table)
    table.scores[5] = 7
    chosen = numba.njit("int64(int64[::1], int64)")(choose)
    code = chosen.inspect_asm(chosen.signatures[0]).partition(".Lfunc_end0")[0]
    steps = [line.split()[0] for line in code.splitlines() if line.startswith("\\t")]
    print(numba.njit(_nrt=False, boundscheck=True)(last)(table, -1), *steps)

look()
compiler.compiled(leader_of, [Table, int], "leader")
look()
from llvmlite import binding
binding.set_option("", "-x86-cmov-converter=false")
look()
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="an x86 option")
def test_a_notebooks_own_numba_code_compiles_as_it_did(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", NOTEBOOK], text=True)
    before, after, with_our_option = printed.splitlines()
    assert before.startswith("7 ")
    assert before == after != with_our_option


class Drawn(Record):
    pile: piles.Pile
    flag: bool
    half: float


def record_a_mixed_row(drawn, ledger):
    write_row(ledger, 0, (drawn.pile.cards[0], int(drawn.flag), drawn.flag, -70_000))
    write_row(ledger, 1, (drawn.pile.cards[0], 2 * drawn.half, drawn.flag))
    return 0


def test_a_row_may_mix_kinds_of_number():
    run = compiler.compiled(record_a_mixed_row, (Drawn, Ledger), "a test").run
    drawn, ledger = new(Drawn, flag=True, half=1.5), new(Ledger)
    piles.push(drawn.pile, 7)
    run(drawn, ledger)
    assert [ledger.cells[0][column][0] for column in range(1, 5)] == [7, 1, 1, -70_000]
    assert [ledger.cells[1][column][0] for column in range(1, 4)] == [7, 3, 1]
    drawn.half = 0.2
    with pytest.raises(PlayError, match="fraction"):
        run(drawn, ledger)
