"""The game contract: what a game or a strategy of your own is written with.

The names in `__all__`, here and in each game's package, are public. All else is private.
"""

from simulator.facts import Facts, add_fact, add_number
from simulator.game import OVER, Detail, Game, MoveWords, Table
from simulator.hooks import Moves, add_move
from simulator.jit.primitives import count_bits, highest_bit, lowest_bit, scratch
from simulator.jit.records import Array, Record, array
from simulator.ledger import Ledger, write_row
from simulator.luck import Stream, random_below, random_fraction, random_word, shuffle, start_stream
from simulator.settings import Row, Rows, Settings, parameter, sheet

__all__ = [
    "OVER",
    "Array",
    "Detail",
    "Facts",
    "Game",
    "Ledger",
    "MoveWords",
    "Moves",
    "Record",
    "Row",
    "Rows",
    "Settings",
    "Stream",
    "Table",
    "add_fact",
    "add_move",
    "add_number",
    "array",
    "count_bits",
    "highest_bit",
    "lowest_bit",
    "parameter",
    "random_below",
    "random_fraction",
    "random_word",
    "scratch",
    "sheet",
    "shuffle",
    "start_stream",
    "write_row",
]
