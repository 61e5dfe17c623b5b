"""A ban holds for one seat, and no other seat knows of it."""

import pytest

from simulator.bans import bar, barred, lift
from simulator.game import MAX_BANS, Table
from simulator.jit.records import new
from simulator.match import Match
from tests.support.games import every_game, stream

every = pytest.mark.parametrize("subject", every_game(), ids=lambda subject: subject.game.name)


def match_of(subject):
    return Match(subject.game, subject.game.settings(**subject.shipped_lists))


@every
@pytest.mark.parametrize("own", [True, False])
def test_a_possible_world_keeps_only_the_ban_of_the_seat_that_imagines_it(subject, own):
    match = match_of(subject)
    seat = match.table.to_move if own else 1 - match.table.to_move
    bar(match.table, seat, MAX_BANS - 1)
    world = match.imagined(stream(1)).table
    world.to_move = seat
    assert barred(world, MAX_BANS - 1) == own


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
