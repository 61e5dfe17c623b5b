"""Where compiled loops write their rows: a few tables of whole numbers, stored by column."""

import numpy as np

from simulator.jit.kernels import kernel, takes_whole_numbers
from simulator.jit.primitives import of_one_type
from simulator.jit.records import Array, Record, array

MAX_DETAILS = 8
MAX_COLUMNS = 20
ROWS_PER_GAME = 4096  # in any one table
OUTCOMES = MAX_DETAILS  # the loop's own table comes after the game's
STANDINGS = MAX_DETAILS - 1  # a game that declares its way to win gives up its last table to that

_ROWS = 32_768 + 16  # not a power of two, so that columns do not compete for one cache set
_LARGEST = 2**31 - 1


class Ledger(Record):
    game_id: int
    wanted: int  # a bit for each of the game's details
    filled: Array[int] = array(MAX_DETAILS + 1)
    cells: Array[Array[Array[int]]] = array(MAX_DETAILS + 1, MAX_COLUMNS + 1, _ROWS, dtype=np.int32)


@kernel
def wants(ledger: Ledger, table: int) -> bool:
    return ledger.wanted >> table & 1 == 1


@kernel
@takes_whole_numbers
def write_row(ledger: Ledger, table: int, row: tuple[int, ...]) -> None:
    """Add a row of whole numbers to a table. The game's id is put before it."""
    place, numbers = ledger.filled[table], of_one_type(row)
    columns = ledger.cells[table]
    columns[0][place] = ledger.game_id
    for column in range(len(numbers)):
        if abs(numbers[column]) > _LARGEST:
            raise OverflowError("a recorded number is beyond two thousand million")
        columns[column + 1][place] = numbers[column]
    ledger.filled[table] = place + 1


@kernel
def has_room(ledger: Ledger) -> bool:
    """Whether one more game is sure to fit."""
    fullest = 0
    for table in range(MAX_DETAILS + 1):
        fullest = max(fullest, ledger.filled[table])
    return fullest + ROWS_PER_GAME <= _ROWS
