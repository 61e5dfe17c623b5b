"""A seat is told only what has changed, and must end up knowing just what a newcomer would."""

from dataclasses import replace

import pytest

from simulator.jit.records import as_numpy, new
from simulator.luck import Stream
from simulator.match import Match
from strategies.learned.player import PURSUIT
from strategies.strategy import Bot
from tests.conftest import ROOT
from tests.support.learning import FERRY, PIG, results, trained

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("file", [FERRY, str(ROOT / "examples/penny_circus.py")])
def test_what_a_player_saw_before_leaves_no_trace(file):
    experiment = trained(file, effort=0.004)
    roster, (point,) = experiment.roster, experiment.points
    strategy, settings = roster.strategy("learned", point), point.settings(roster.game)
    old, compared = Bot(strategy, roster.game, roster.game.packed(settings)), 0
    for deal in range(2):
        match = Match(roster.game, settings, 1, deal)
        while not match.over:
            count, move = len(match.legal_moves()), old.move(match.view, new(Stream))
            if count > 1 and match.table.turns % 5 == 0:
                fresh = Bot(strategy, roster.game, match.rules)
                assert fresh.move(match.view, new(Stream)) == move
                sums = [as_numpy(bot.weights.units.last[0].of) for bot in (old, fresh)]
                assert sums[0].any() and (sums[0] == sums[1]).all()
                compared += (
                    old.weights.observation.changes_end < fresh.weights.observation.changes_end
                )
            match.apply(move)
    assert compared >= 3


@pytest.mark.scheduled
def test_a_pursuit_is_owed_afresh_in_each_game():
    """Pig's move 1 holds. Made to hold its first three times, a player loses ground every game."""
    pig = trained(PIG, effort=0.02)
    pursuit = {"times": 3, "keys": [512], "found": [0], "lapse": 1000}
    source = pig.roster.source_of("learned")
    timid = replace(source, weights={**source.weights, PURSUIT: pursuit})
    pig = replace(pig, roster=replace(pig.roster, named={**pig.roster.named, "timid": timid}))
    assert 0.3 < results(pig, "timid", "learned", 6000).mean() < 0.47
