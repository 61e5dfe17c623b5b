"""With no hooks and the usual effort, `learned` finds the known answers of small games."""

from dataclasses import replace

import pytest

from benchmarks.games import kuhn_exact as kuhn
from tests.support.learning import FERRY, KUHN, PIG, TIC_TAC_TOE, results, trained, weights_of


@pytest.mark.scheduled
def test_pig_beats_holding_at_20():
    pig = trained(PIG, warm_start=False)
    assert results(pig, "learned", f"{PIG}:hold_at_20", 400_000).mean() >= 0.535
    assert weights_of(pig)["mixing"] < 1


@pytest.mark.scheduled
@pytest.mark.parametrize(("player", "games"), [("learned", 20_000), ("search", 2_000)])
def test_tic_tac_toe_is_not_lost_to_perfect_play(player, games):
    game = trained(TIC_TAC_TOE, warm_start=False)
    assert (results(game, player, f"{TIC_TAC_TOE}:perfect", games) == 0).mean() < 0.01


@pytest.mark.scheduled
def test_kuhn_poker_is_played_near_its_equilibrium():
    poker = trained(KUHN, warm_start=False)
    chances = kuhn.chances_to_bet(poker.roster.game, poker.roster.strategy("learned"), tries=20_000)
    assert weights_of(poker)["mixing"] == 1
    assert kuhn.exploitability(chances) < 0.02
    assert kuhn.first_players_value(chances, chances) == pytest.approx(-1 / 18, abs=0.01)


def test_the_measure_of_kuhn_poker_knows_an_equilibrium_from_honest_play():
    bets = [0, 0, 0, 1 / 3, 0, 1, 0, 1 / 3, 1, 0, 1 / 3, 1]
    keys = [(history, card) for history in kuhn.HISTORIES for card in kuhn.CARDS]
    equilibrium, honest = dict(zip(keys, bets, strict=True)), {key: key[1] == 3 for key in keys}
    assert kuhn.exploitability(equilibrium) == pytest.approx(0, abs=1e-12)
    assert kuhn.first_players_value(equilibrium, equilibrium) == pytest.approx(-1 / 18)
    assert kuhn.exploitability(honest) > 0.1


@pytest.mark.scheduled
def test_night_ferry_beats_a_search_that_plays_out_at_random():
    ferry = trained(FERRY, warm_start=False)
    ferry = replace(ferry, roster=ferry.roster.including("search:default"))
    assert results(ferry, "learned", "search:default", 200).mean() >= 0.7
