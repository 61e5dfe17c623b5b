"""Compiled code is never stale, and does what the same code does in Python."""

import importlib
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import jit, luck, primitives
from simulator.hashes import signature
from simulator.kernels import kernel
from simulator.magic_city import piles
from simulator.records import new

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
    assert jit.compiled(load(), [int], "entry").run(0) == 121
    assert jit.compiled(load(old, new), [int], "entry").run(0) == result


def test_a_damaged_or_unwritable_cache_only_costs_time(load, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "balance")

    def compiles():
        caplog.clear()
        assert jit.compiled(load(), [int], "entry").run(0) == 121
        return "Compiling" in caplog.text

    assert [compiles(), compiles()] == [True, False]
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert [compiles(), compiles()] == [True, False]
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(cached / "below a file"))
    assert [compiles(), compiles()] == [True, True]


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
    assert jit.compiled(bit_work, [int, int], "bits").run(word, seed) == bit_work(word, seed)


@given(st.lists(st.integers(0, 30), max_size=40), st.integers(0, 40), st.integers(0, 30))
def test_a_card_is_found_in_a_pile_of_any_length_and_never_past_its_end(cards, length, card):
    pile, held = new(piles.Pile, length=min(length, len(cards))), cards[:length]
    pile.cards[: len(cards)] = cards
    compiled = jit.compiled(piles.find, [piles.Pile, int], "find").run
    place = held.index(card) if card in held else -1
    assert compiled(pile, card) == piles.find(pile, card) == place
