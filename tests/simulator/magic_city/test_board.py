"""The rest of the board as data: worker spots, rewards and agendas."""

from collections import Counter

import pytest

from experiments.cases import BadRules, checked_settings
from simulator.invariants import broken_invariants, same
from simulator.magic_city import GAME
from simulator.magic_city import state as s
from simulator.magic_city.settings import USUAL_SPOTS, Agenda, Card, Spot
from simulator.match import Match
from tests.support.chance import assert_uniform
from tests.support.games import rich_city, shipped_city, stream, subject
from tests.support.scene import act, clean_up, side, work


def spots(*texts):
    return [Spot(spot=text, effect=text) for text in texts]


def test_the_shipped_sheets_are_the_defaults():
    lists = subject("magic-city").shipped_lists
    assert (lists["spots"], lists["agendas"]) == (USUAL_SPOTS, ())


def test_a_spot_can_be_added_removed_or_changed():
    board = [*USUAL_SPOTS[:3], Spot(spot="hire", effect="hire 2"), *spots("if behind: score 3")]
    names = {"turn order", "hand size", "reserve size", "hire", "if behind: score 3"}
    assert act(spots=board).offers("places a worker on") == names
    scene = work(side(on="hire, if behind: score 3"), side("C", score=1), spots=board)
    assert (scene.me.pool, scene.scores[0]) == (3, 3)
    assert scene.table.players[0].points[s.FROM_SPOT] == 3


def test_spots_act_in_the_order_of_the_list():
    texts = ("score 2 per point", "score 1")
    for order, points in ((texts, 1), (texts[::-1], 3)):
        assert work(side(on=list(texts)), side(), spots=spots(*order)).scores[0] == points


def test_a_spot_of_ones_own_has_two_singles_and_a_double():
    sides = side(pool=2), side(on="draw 1"), side(on="draw 1")
    assert (
        act(*sides, spots=spots("draw 1", "turn order")).do("places a worker on draw").me.pool == 0
    )


def test_a_usual_spot_is_known_by_its_text():
    board = shipped_city(
        spots=[Spot(spot="Bank", effect="Score a point."), *spots("score 1")]
    ).board
    assert (board.spots[s.SCORE].spot, board.own) == ("Bank", {12})


def test_nine_spots_of_ones_own_take_the_numbers_of_those_left_out():
    own = spots(*(f"score {n}" for n in range(2, 11)))
    board = [*USUAL_SPOTS[:3], *own, *USUAL_SPOTS[8:]]
    scene = work(side(on=[spot.spot for spot in own]), side(), spots=board)
    assert (scene.scores[0], scene.me.pool) == (sum(range(2, 11)), 1)


def test_a_reward_comes_after_the_points():
    scene = work(side(reserve="A, B"), row="AB", reward="score 2 per point; hire 1").do(
        "completes challenge"
    )
    assert (scene.scores[0], scene.me.pool) == (6, 2)


def agendas(*texts):
    return [Agenda(agenda=f"Plan {n}", effect=text) for n, text in enumerate(texts)]


def test_each_player_scores_its_own_agenda_at_the_election():
    scene = clean_up(agendas=agendas("score 1", "score 2", "score 3"), election=1)
    assert scene.scores == [scene.state.seats[n].agenda - s.AGENDA_TEXTS + 1 for n in range(2)]
    assert len(set(scene.scores)) == 2


def test_agendas_are_secret():
    rules = shipped_city(agendas=agendas(*["score 1"] * 5))
    matches = [Match(GAME, rules, seed) for seed in range(8)]
    assert len({match.state.seats[1].agenda for match in matches}) > 1
    assert all(same(match.table, matches[0].table) for match in matches)
    rng, mine = stream(1), matches[0].state.seats[0].agenda
    guesses = Counter(int(matches[0].imagined(rng).seats[1].agenda) for _ in range(400))
    assert len(guesses) == 4 and mine not in guesses
    assert_uniform([n for n, count in enumerate(guesses.values()) for _ in range(count)], 0, 3)


def test_agendas_leave_the_deal_as_it_was():
    with_them = Match(GAME, shipped_city(agendas=agendas("score 1", "score 2")))
    assert same(with_them.state.market_deck, Match(GAME, shipped_city()).state.market_deck)


def test_drafting_is_not_gaining():
    cards = [Card(name="Gift", type="C", copies=60, effect="when gained: score 2")]
    match = Match(GAME, shipped_city(cards=cards))
    while match.table.phase == s.DRAFT_PHASE:
        match.apply(match.legal_moves()[0])
    assert match.scores == [0, 0]


@pytest.mark.parametrize("players", [2, 4])
def test_the_example_deck_breaks_no_invariant(players):
    assert list(broken_invariants(GAME, rich_city(players=players), worlds=10)) == []


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"spots": [*USUAL_SPOTS, *spots(*(f"draw {n}" for n in range(1, 6)))]}, "and 4 more"),
        ({"spots": spots("score 2"), "spot_points": 3}, "edit the list of spots"),
        ({"agendas": agendas("score 1")}, "one for each player"),
    ],
)
def test_a_board_that_cannot_be_played_is_refused(rules, message):
    with pytest.raises(BadRules, match=message):
        checked_settings(GAME, subject("magic-city").shipped_lists | rules)
