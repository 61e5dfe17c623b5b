"""A scenario for each rule of Lost Cities, in the order of docs/lost-cities.md."""

import pytest

from experiments.cases import BadRules, checked_settings
from simulator.bans import bar
from simulator.jit.records import new
from simulator.lost_cities import GAME, expedition_score, rules
from simulator.lost_cities.notation import card_names, read_card, whole_deck
from simulator.lost_cities.state import (
    HOLD_BACK,
    NEVER_PLAY,
    PILE_DRAWS,
    Cards,
    LostCities,
    add_card,
    card_of,
    pack,
)
from simulator.match import Match
from tests.support.lost_cities import after, offers

SUIT = "YH YH YH Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9 Y10"


def dealt(mine, theirs="R2 R3", deck="W2 W3 W4 W5 W6", **values):
    """Two hands and the whole draw pile, top first."""
    match = Match(GAME, LostCities(hand_size=len(mine.split()), **values))
    cards = [card_of(*read_card(name)) for name in f"{mine} {theirs} {deck}".split()]
    match.state.deck[: len(cards)], match.table.cards_left = cards[::-1], len(cards)
    rules.deal(match.state, match.rules)
    return match


def hand(match, seat):
    return " ".join(card_names(match.state.seats[seat].hand))


def score(names, **values):
    cards = new(Cards)
    for name in names.split():
        add_card(cards, *read_card(name))
    return expedition_score(cards, pack(LostCities(**values)), 0)


def test_the_deal():
    match = Match(GAME, LostCities())
    assert (len(whole_deck(match.settings)), match.table.cards_left, match.table.to_move) == (
        60,
        44,
        0,
    )
    assert [len(hand(match, seat).split()) for seat in (0, 1)] == [8, 8]


def test_the_deck_follows_its_parameters():
    values = {"suits": 6, "lowest_rank": 4, "highest_rank": 5, "handshakes": 1, "hand_size": 2}
    assert Match(GAME, LostCities(**values)).table.cards_left == 6 * 3 - 4


@pytest.mark.parametrize("values", [{"hand_size": 30}, {"lowest_rank": 11}])
def test_rules_that_leave_no_draw_pile_are_refused(values):
    with pytest.raises(BadRules, match=next(iter(values))):
        checked_settings(GAME, values)


def test_play_or_discard_then_draw():
    assert offers(dealt("YH YH")) == {"play YH deck", "discard YH deck"}
    match = after(dealt("Y5 B2"), "play Y5 deck")
    assert (hand(match, 0), match.table.to_move) == ("B2 W2", 1)


def test_numbers_must_rise():
    match = after(dealt("Y5 Y4", deck="Y6 W2 W3"), "play Y5 deck", "play R2 deck")
    assert offers(match, "play") == {"play Y6 deck"}


def test_handshakes_go_before_any_number():
    assert offers(after(dealt("YH YH"), "play YH deck", "play R2 deck"), "play YH")
    assert not offers(after(dealt("Y2 YH"), "play Y2 deck", "play R2 deck"), "play YH")


def test_the_rivals_expedition_is_no_bar():
    assert offers(after(dealt("R9 Y2"), "play R9 deck"), "play R2")


def test_a_draw_from_a_pile_takes_its_top_card():
    match = after(dealt("R9 Y2"), "discard R9 deck", "discard R2 deck", "play Y2 R")
    assert (hand(match, 0), match.table.cards_left) == ("W2 R2", 3)
    assert hand(after(match, "play R3 R"), 1) == "W3 R9"
    assert not offers(match, "play W2 R")


def test_never_the_pile_just_discarded_onto():
    match = after(dealt("R9 Y2"), "discard R9 deck")
    assert offers(match, "discard R2") == {"discard R2 deck"}
    assert offers(match, "play R2") == {"play R2 deck", "play R2 R"}


def test_discard_draws_off():
    match = after(dealt("R9 Y2", discard_draws=False), "discard R9 deck")
    assert offers(match, "play R2") == {"play R2 deck"}


def test_the_last_draw_ends_the_deal_and_hands_count_nothing():
    match = after(dealt("Y9 Y10", deck="W2"), "play Y9 deck")
    assert (match.over, match.scores, match.table.stalled) == (True, [-11, 0], False)


@pytest.mark.parametrize(
    ("cards", "values", "points"),
    [
        ("", {}, 0),
        ("Y2 Y3 Y4 Y7 Y9", {}, 5),
        ("Y7 Y9 Y10", {}, 6),
        ("YH", {}, -40),
        ("YH YH YH", {}, -80),
        (SUIT, {}, 156),
        ("YH Y2 Y3 Y4 Y5 Y6 Y7", {}, 14),
        ("YH YH Y2 Y3 Y4 Y5 Y6 Y7", {}, 21 + 20),
        ("Y7", {"expedition_cost": 5}, 2),
        ("YH YH Y10", {"handshake_step": 3}, -70),
        ("YH Y10", {"bonus_length": 2, "bonus_points": 7}, -13),
        ("Y1 Y15", {"lowest_rank": 1, "highest_rank": 15}, -4),
    ],
)
def test_an_expeditions_score(cards, values, points):
    assert score(cards, **values) == points


@pytest.mark.parametrize(
    ("moves", "totals", "starter"),
    [
        (("play Y9 deck", "play R2 deck"), [-11, -18], 0),
        (("play Y9 deck", "discard R2 deck"), [-11, 0], 1),
        (("discard Y9 deck", "discard R2 deck"), [0, 0], 1),
    ],
)
def test_the_leader_starts_the_next_deal_on_a_clear_table(moves, totals, starter):
    match = after(dealt("Y9 Y10", deck="W2 W3", deals=2), *moves)
    assert (match.scores, match.table.to_move, match.table.cards_left) == (totals, starter, 56)
    assert all(name.endswith("deck") for name in offers(match))


def test_totals_are_added_and_ties_pass_the_start_back_and_forth():
    match, starters = Match(GAME, LostCities(deals=3, max_turns=2, expedition_cost=0)), []
    match.table.scores[:2] = 7
    while not match.over:
        starters.append(match.table.to_move)
        for _ in range(2):
            after(match, min(name for name in offers(match, "discard") if name.endswith("deck")))
    assert (starters, match.scores) == ([0, 1, 0], [7, 7])


def test_max_turns_scores_the_deal_as_stalled():
    match = after(dealt("Y9 Y10", max_turns=2), "play Y9 deck", "play R2 deck")
    assert (match.over, match.scores, match.table.stalled) == (True, [-11, -18], True)


def test_a_deal_that_ends_on_its_last_turn_is_no_stall():
    assert not after(dealt("Y9 Y10", deck="W2", max_turns=1), "play Y9 deck").table.stalled


def test_a_forks_ban_lasts_and_its_pause_for_one_turn():
    match = dealt("YH BH", deck="G2 W3 W4")
    bar(match.table, 0, NEVER_PLAY)
    bar(match.table, 0, HOLD_BACK + 1)
    bar(match.table, 0, PILE_DRAWS)
    assert not offers(match, "play")
    assert offers(after(match, "discard YH deck", "discard R2 deck"), "play BH") == {"play BH deck"}
