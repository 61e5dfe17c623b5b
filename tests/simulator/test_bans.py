"""Any game's moves can be barred, with no help from the game."""

import pytest

from simulator.bans import bar, bar_move, barred, is_barred, lift
from simulator.game import MAX_BANS, Table
from simulator.jit.records import new
from simulator.match import Match
from tests.support.games import every_game, stream

every = pytest.mark.parametrize("subject", every_game(), ids=lambda subject: subject.game.name)


def match_of(subject):
    return Match(subject.game, subject.game.settings(**subject.shipped_lists))


@every
def test_a_barred_move_is_not_listed_for_that_seat(subject):
    match = match_of(subject)
    first, *others = match.legal_moves()
    bar_move(match.table, match.table.to_move, first)
    assert others and match.legal_moves() == others
    match = match_of(subject)
    bar_move(match.table, 1 - match.table.to_move, first)
    assert match.legal_moves() == [first, *others]


@every
@pytest.mark.parametrize("own", [True, False])
def test_a_possible_world_keeps_only_the_ban_of_the_seat_that_imagines_it(subject, own):
    match = match_of(subject)
    seat = match.table.to_move if own else 1 - match.table.to_move
    bar_move(match.table, seat, 5)
    world = match.imagined(stream(1)).table
    world.to_move = seat
    assert is_barred(world, 5) == own


@pytest.mark.parametrize("move", [0, 62, 63, 64, 2**31 - 1])
def test_a_ban_on_a_move_bars_no_other(move):
    table = new(Table)
    bar_move(table, 0, move)
    assert [near for near in range(move - 130, move + 130) if is_barred(table, near)] == [move]


def test_a_group_holds_for_one_seat_until_it_is_lifted():
    table = new(Table)
    bar(table, 1, 7, 1)
    bar(table, 1, 7, 4)
    assert barred(table, 7) == 0
    table.to_move = 1
    assert (barred(table, 7), barred(table, 8)) == (5, 0)
    lift(table, 7)
    assert barred(table, 7) == 0
    with pytest.raises(ValueError, match="only one seat"):
        bar(table, 0, 7)


def test_moves_that_are_near_share_a_ban_and_one_too_many_is_refused():
    table = new(Table)
    for move in range(63 * MAX_BANS):
        bar_move(table, 0, move)
    with pytest.raises(IndexError, match="16 blocks of 63"):
        bar_move(table, 0, 63 * MAX_BANS)
