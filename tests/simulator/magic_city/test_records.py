"""What Magic City notes down as it goes, for the records and for imagined worlds."""

import pytest

from simulator.magic_city import state as s
from tests.support.scene import act, clean_up, draw, side, work


def known(scene, name):
    return scene.table.players[0].known[scene.names.index(name)]


def test_a_card_taken_from_the_reserve_is_known_until_it_is_played():
    scene = draw(side(reserve="B")).do("takes B")
    assert known(scene, "B") == 1
    assert known(scene.do("plays B"), "B") == 0


def test_reshuffled_discards_are_known_and_drafted_cards_are_not():
    scene = draw(side(deck="C", discards="B, B"))
    assert (known(scene, "B"), known(scene, "C")) == (2, 0)


def test_a_challenge_keeps_its_first_round_and_counts_the_rounds_that_open_with_it():
    scene = draw(side(on="swap challenge"), side(pool=0), row="AB, CD", open_challenges=1)
    for action in (
        "places a worker on score",
        "recalls a worker from score",
        "places a worker on score",
    ):
        scene.do(action, "swaps")
    offers = [
        (scene.table.offers.first_round[n], scene.table.offers.rounds_open[n]) for n in (0, 1)
    ]
    assert offers == [(1, 2), (1, 2)]


@pytest.mark.parametrize(("row", "clogged"), [("ABCD, AAAA", 1), ("ABCD, ABC", 0), ("", 0)])
def test_a_row_of_only_long_challenges_is_clogged(row, clogged):
    assert clean_up(row=row).table.clogged_rounds == clogged


def test_points_are_filed_by_source():
    scene = act(
        side("A1, score 2; take", reserve="B, B, B", on="score"),
        side(score=1, pool=0),
        row="BBB",
        spot_points=4,
    )
    scene.do("plays A1 to", "plays score", "takes a point", "completes challenge")
    sources = [s.FROM_POLITICS, s.FROM_EFFECTS, s.FROM_CHALLENGES, s.FROM_SPOT, s.TAKEN]
    assert scene.table.players[0].points[sources].tolist() == [1, 2, 3, 4, 1]


def test_a_free_card_is_acquired_but_is_no_purchase():
    scene = work(side("C", on="free card, market 1")).do("takes m1", "buys m2")
    acquired = [
        scene.state.usage[scene.names.index(name)][s.ACQUIRED] for name in ("m1", "m2", "m3")
    ]
    assert (scene.table.players[0].purchases, acquired) == (1, [1, 1, 0])
