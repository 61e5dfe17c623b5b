from dataclasses import replace

from simulator import Array, Record, Table, array
from simulator.cards.piles import Pile, push
from simulator.jit.records import new
from simulator.views import seat_rows, table_rows
from tests.support.games import subject

FERRY = subject("examples/night_ferry.py").game


class Stall(Record):
    is_open: bool
    wares: Pile


class Market(Table):
    going_rate: float
    stalls: Array[Stall] = array(2)
    sold: Array[int] = array(20)
    grid: Array[Array[int]] = array(2, 2)


def test_a_game_with_no_words_is_shown_by_its_own_fields():
    table = new(Market, rounds=3, going_rate=0.5)
    table.scores[1], table.sold[2], table.grid[1][0], table.stalls[1].is_open = -4, 7, 5, True
    push(table.stalls[1].wares, 9)
    assert dict(table_rows(FERRY, table, FERRY.settings())) == {
        "round": "3",
        "scores": "player 1: 0, player 2: -4",
        "going rate": "0.5",
        "stalls 0 is open": "no",
        "stalls 0 wares": "none",
        "stalls 1 is open": "yes",
        "stalls 1 wares": "9",
        "sold": "0 0 7",
        "grid 0": "0 0",
        "grid 1": "5 0",
    }


def test_a_games_own_rows_may_be_lines_or_cells_of_any_kind():
    game = replace(FERRY, describe_seat=lambda me, settings: ["a line", ("coins", 3)])
    assert seat_rows(game, new(FERRY.seat_type), FERRY.settings()) == [("a line",), ("coins", "3")]
