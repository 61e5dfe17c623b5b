"""A scenario for each rule of Magic City, in the order of docs/magic-city.md."""

from collections import Counter

import pytest

from experiments.cases import BadRules, checked_settings
from simulator.game import OVER
from simulator.magic_city import GAME
from simulator.magic_city import moves as m
from simulator.magic_city.state import DRAFT_PHASE, SPOT_NAMES
from simulator.match import Match
from tests.support.games import shipped_city
from tests.support.positions import engine_position, listed
from tests.support.scene import MARKET, WAITING, act, clean_up, draw, side, work

FIVE = "C, C, C, C, C"
TEN = f"{FIVE}, {FIVE}"


def drafted(**rules):
    match = Match(GAME, shipped_city(**rules))
    while match.table.phase == DRAFT_PHASE:
        match.apply(match.legal_moves()[0])
    return engine_position(match)


class TestSetUp:
    def test_the_shipped_lists(self):
        city = shipped_city()
        assert Counter((c.type, c.copies) for c in city.cards) == {(x, 2): 15 for x in "ABCD"}
        letters = {challenge.letters for challenge in city.challenges}
        assert len(letters) == 61
        assert not letters & {"AA", "BB", "CC", "DD"}

    @pytest.mark.parametrize(("players", "size"), [(2, 60), (3, 80), (4, 100)])
    def test_the_deck_goes_by_player_count(self, players, size):
        assert len(drafted(players=players)["deck"]) == size - 10 * players - 12 + 1

    def test_packs_pass_to_the_next_seat(self):
        match = Match(GAME, shipped_city(players=3))
        packs = [listed(seat.pack) for seat in match.state.seats[:3]]
        for pack in packs:
            match.apply(m.move_of(m.PICK, pack[0]))
        passed = [sorted(listed(match.state.seats[seat].pack)) for seat in (1, 2, 0)]
        assert passed == [sorted(pack[1:]) for pack in packs]

    def test_the_opening_position(self):
        position = drafted()
        assert (len(position["market"]), len(position["row"]), position["first"]) == (12, 6, 0)
        assert position["generics"] == [5, 5, 5, 5]
        for player in position["players"]:
            assert (
                len(player["hand"]),
                len(player["deck"]),
                player["reserve_size"],
                player["pool"],
            ) == (5, 5, 3, 1)

    def test_a_deck_too_small_for_the_window_is_refused_with_the_sum(self):
        with pytest.raises(
            BadRules, match="41 cards - 2 players x 10 drafted - 12 in the market = 9"
        ):
            checked_settings(GAME, dict(shipped_city(market_deck_size=41)))

    def test_challenge_points_by_letters_win_over_those_by_class(self):
        priced = dict(shipped_city(challenge_points={"pair": 7, "BA": 9}).priced_challenges)
        assert [priced[x] for x in ("AB", "AC", "ABC", "AAA", "ABCD", "AAAA")] == [9, 7, 3, 4, 5, 6]


class TestDraw:
    def test_draw_up_to_the_hand_size(self):
        assert draw(side("A1, A1", deck=FIVE)).me.hand == "A1, A1, C, C, C"

    def test_discards_are_shuffled_in_only_when_the_deck_is_empty(self):
        assert draw(side("C, C, C, C", deck="B", discards="D")).me.discards == "D"
        assert draw(side("C, C, C", deck="B", discards="D, D")).me.hand == "B, C, C, C, D"

    def test_with_no_card_left_draw_fewer(self):
        assert draw(side(deck="B")).me.hand == "B"

    def test_take_any_reserve_cards_before_drawing(self):
        me = draw(side(reserve="B, D", deck=FIVE)).do("takes B", "takes nothing").me
        assert (me.hand, me.reserve) == ("B, C, C, C, C", "D")

    def test_no_reserve_card_is_taken_past_the_hand_size(self):
        assert not draw(side("C, C, C, C", reserve="B, D")).do("takes B").offers("takes")

    def test_a_hand_over_its_size_is_not_cut(self):
        assert draw(side(TEN)).me.hand == TEN


class TestAct:
    def test_up_to_two_plays_to_reserve_or_table(self):
        scene = act(side("A1, B, C")).do("reserves B", "plays A1 to score")
        assert (scene.me.reserve, scene.me.table, scene.me.hand, scene.to_move) == (
            "B",
            "A1",
            "C",
            1,
        )

    def test_plays_per_round(self):
        assert act(side(FIVE), plays_per_round=3).do("plays C", "plays C").to_move == 0

    def test_only_the_second_play_may_be_declined(self):
        assert not act(side("C, C")).offers("plays no more")
        assert act(side("C, C")).do("plays C", "plays no more").to_move == 1

    def test_no_worker_after_a_card(self):
        assert act(side("C, C", on="score")).do("plays C").offers() == {
            "plays C for its effect",
            "reserves C",
            "plays no more",
        }

    @pytest.mark.parametrize("action", ["places a worker on hire", "recalls a worker from score"])
    def test_a_worker_is_the_whole_action(self, action):
        assert act(side("C", on="score")).do(action).to_move == 1

    def test_pass_only_when_nothing_is_legal(self):
        assert act(side(pool=0)).to_move == 1
        assert act(side(on="score", pool=0)).offers() == {"recalls a worker from score"}

    def test_clockwise_from_the_first_player(self):
        scene = act(players=3, first=2)
        assert [scene.to_move, scene.do("places a worker on score").to_move] == [2, 0]

    def test_a_full_reserve_takes_no_more(self):
        assert act(side("B", reserve="C, C")).offers("reserves") == {"B"}
        assert not act(side("B", reserve="C, C, C")).offers("reserves")

    def test_politics_scores_or_has_its_effect_but_not_both(self):
        assert act(side("A3: score 1")).do("plays A3: score 1 to score").scores == [3, 0]
        assert act(side("A3: score 1")).do("plays A3: score 1 for").scores == [1, 0]

    def test_an_event_recalls(self):
        assert (
            act(side("B", on="hire, score")).do("plays B to recall a worker from hire").me.on
            == "score"
        )

    def test_some_events_do_not_recall(self):
        assert not act(side("B-", on="score")).offers("plays B- to")

    def test_magic_has_no_plain_use(self):
        assert act(side("C", on="score")).offers("plays C") == {"for its effect"}

    def test_a_hireling_places(self):
        assert act(side("D")).do("plays D to place a worker on hire").me.on == "hire"
        assert not act(side("D", pool=0)).offers("plays D to")

    def test_a_reserved_card_has_no_effect(self):
        assert act(side("score 5")).do("reserves").scores == [0, 0]


class TestSpots:
    def test_workers_stay_and_score_again(self):
        scene = work(side(on="score"), side(), spot_points=3)
        assert (scene.scores, scene.me.on, scene.table.rounds) == ([3, 0], "score", 2)
        assert scene.do(
            "places a worker on turn order", "places a worker on turn order"
        ).scores == [6, 0]

    def test_size_spots_add_for_good_up_to_their_caps(self):
        scene = work(side(on="hand size, reserve size", pool=0), side(pool=0), max_hand_size=6)
        scene.do("recalls a worker from hand size")
        assert (scene.me.hand_size, scene.me.reserve_size) == (6, 5)
        me = work(side(on="hand size, reserve size"), max_hand_size=5, max_reserve_size=3).me
        assert (me.hand_size, me.reserve_size) == (5, 3)

    def test_the_caps_do_not_bind_reserve_effects(self):
        assert work(side(on="hand size", reserve="in reserve: hand +5")).me.hand_size == 11

    def test_size_spots_while_present(self):
        scene = act(side(on="hand size"), size_spots="while_present")
        assert scene.me.hand_size == 6
        assert scene.do("recalls a worker from hand size").me.hand_size == 5

    def test_a_reserve_over_its_size_keeps_its_cards(self):
        scene = act(
            side("B, D", reserve="C, C, C, C", on="reserve size"), size_spots="while_present"
        )
        assert not scene.do("plays B to recall").offers("reserves")
        assert scene.me.reserve == "C, C, C, C"

    @pytest.mark.parametrize(("players", "most"), [(2, 5), (3, 4), (4, 4)])
    def test_hire_up_to_the_limit(self, players, most):
        for pool in (most - 2, most - 1):
            assert work(side(on="hire", pool=pool), players=players).me.pool == most - 1

    def test_the_extra_card_is_one_play_and_may_be_declined(self):
        assert work(side("A2, A2", on="extra card")).do("plays A2 to score").to_move == 1
        assert work(side("A2", on="extra card")).do("plays no more").me.hand == "A2"

    def test_the_free_card_is_any_of_the_first_row(self):
        scene = work(side(on="free card"))
        assert scene.offers() == {f"takes m{n} from market 1" for n in (1, 2, 3, 4)}
        assert scene.do("takes m2").me.discards == "m2"

    def test_a_swapped_challenge_goes_under_the_deck(self):
        scene = work(
            side(on="swap challenge"),
            side(on="swap challenge"),
            WAITING,
            row="AB, AC, AD",
            open_challenges=2,
        )
        assert scene.do("swaps challenge AB").row == ["AD", "AC"]
        assert scene.do("swaps challenge AC").row == ["AD", "AB"]

    def test_with_an_empty_deck_a_swapped_challenge_comes_back(self):
        assert work(side(on="swap challenge"), row="AB").do("swaps").row == ["AB"]

    def test_places_act_in_the_boards_order_and_challenges_last(self):
        scene = work(side("A1, C", reserve="B", on="market 1, free card, extra card"), row="AB")
        scene.do("reserves A1", "takes m1", "buys m2", "completes challenge AB")
        assert scene.me.discards == "A1, B, C, m1, m2"

    def test_a_place_taken_in_phase_3_does_not_act(self):
        assert work(side("D", on="extra card")).do("plays D to place a worker on score").scores == [
            0,
            0,
        ]

    def test_nor_does_one_that_was_left_and_taken_again(self):
        scene = work(side("recall; place", on="extra card, score", pool=0))
        assert scene.do(
            "plays recall", "recalls a worker from score", "places a worker on score"
        ).scores == [0, 0]

    def test_of_two_workers_on_a_market_space_the_one_that_stayed_buys(self):
        scene = work(side("recall; place, C, C", on="extra card, market 1, market 1", pool=0))
        scene.do(
            "plays recall",
            "recalls a worker from market 1",
            "places a worker on market 1",
            "does not buy",
        )
        assert scene.to_move == 1


class TestMarket:
    @pytest.mark.parametrize("row", [1, 2, 3])
    def test_a_space_buys_from_its_row_at_its_cost(self, row):
        scene, slots = work(side(FIVE, on=f"market {row}")), range(4 * row - 3, 4 * row + 1)
        assert scene.offers("buys") == {f"m{n} from market {row}" for n in slots}
        scene.do(f"buys m{4 * row} ", *["pays with C"] * row)
        assert (scene.me.discards, scene.to_move) == ("C, " * row + f"m{4 * row}", 1)

    def test_rows_keep_their_places_whatever_their_price_and_size(self):
        scene = work(side(on="market 3"), market_costs=(5, 5, 0), market_row_size=1)
        assert scene.do("buys m3").me.discards == "m3"

    def test_dearer_cards_slide_down_and_the_last_slot_is_filled(self):
        assert work(side("C", on="market 1")).do("buys m2").market == ["m1", *MARKET[2:13]]

    def test_buying_is_optional_and_needs_the_price_in_hand(self):
        assert work(side("C", on="market 1")).do("does not buy").me.hand == "C"
        assert work(side("C", on="market 2")).to_move == 1

    def test_each_worker_buys_once(self):
        scene = work(side("C, C", on="market 1, market 1")).do("buys m1", "pays", "buys m2")
        assert scene.me.discards == "C, C, m1, m2"

    def test_a_generic_costs_4_and_draws_nothing(self):
        scene = work(side("C, C, C, C", on="generic market")).do("buys Generic Event")
        assert (scene.me.hand, scene.market, list(scene.table.generics)) == (
            "",
            MARKET[:12],
            [5, 4, 5, 5],
        )

    def test_a_generic_pile_runs_out(self):
        scene = work(side(on="generic market, generic market"), generic_copies=1, generic_cost=0)
        assert scene.do("buys Generic Magic").offers("buys Generic") == {
            "Politics",
            "Event",
            "Hireling",
        }

    def test_a_generic_politics_scores_1(self):
        scene = work(side(on="generic market"), side(pool=0), generic_cost=0)
        assert scene.do("buys Generic Politics").offers("plays Generic Politics") == {
            "to score 1",
            "for its effect",
        }


class TestChallenges:
    def test_it_scores_spends_its_cards_and_is_replaced(self):
        scene = work(side(reserve="A1, B"), row="AB, CD", open_challenges=1).do(
            "completes challenge"
        )
        assert (scene.scores, scene.me.discards, scene.row) == ([2, 0], "A1, B", ["CD"])

    def test_it_needs_every_letter_in_the_reserve(self):
        scene = work(side("C", reserve="A1, B, D"), row="AB, AAB, ABC, ABD")
        assert scene.offers("completes challenge") == {"AB", "ABD"}

    def test_it_is_optional(self):
        assert work(side(reserve="A1, B"), row="AB").do("completes nothing").row == ["AB"]

    def test_the_player_chooses_the_cards(self):
        scene = work(side(reserve="A1, A3, B"), row="AB").do("completes challenge")
        assert scene.offers("hands in") == {"A1", "A3"}
        assert scene.do("hands in A1", "hands in B").me.reserve == "A3"

    def test_any_number_even_a_replacement_and_then_the_slot_stays_empty(self):
        scene = work(side(reserve="A1, B, C"), row="AB, C", open_challenges=1)
        scene.do("completes challenge AB", "hands in A1", "hands in B", "completes challenge C")
        assert (scene.scores, scene.row) == ([3, 0], [])


class TestCleanUp:
    @pytest.mark.parametrize(("discard_hand", "deck"), [(False, "C, C, C, C, C, C"), (True, FIVE)])
    def test_the_table_is_discarded_and_perhaps_the_hand(self, discard_hand, deck):
        scene = act(side("A1, B", deck=TEN), side(pool=0), discard_hand=discard_hand)
        me = scene.do("plays A1 to score", "plays no more").me
        assert (me.table, me.discards, me.deck) == ("", "A1, B" if discard_hand else "A1", deck)

    def test_the_market_moves_on(self):
        assert (clean_up().market, clean_up().market_discards) == (MARKET[1:13], "m1")

    @pytest.mark.parametrize(
        ("workers", "first", "next_first"),
        [
            ((0, 0, 0), 0, 1),
            ((0, 0, 0), 2, 0),
            ((1, 0, 0), 0, 0),
            ((1, 0, 1), 0, 2),
            ((1, 1, 1), 1, 2),
            ((2, 1, 1), 0, 0),
        ],
    )
    def test_the_first_player(self, workers, first, next_first):
        sides = [side(on=", ".join(["turn order"] * count)) for count in workers]
        assert clean_up(*sides, first=first).to_move == next_first


class TestRoom:
    def test_an_empty_board_is_open(self):
        assert act().offers("places a worker on") == set(SPOT_NAMES)

    @pytest.mark.parametrize(
        ("spot", "room"), [("turn order", 4), ("market 2", 2), ("generic market", 2)]
    )
    def test_spots_where_one_player_may_fill_several_places(self, spot, room):
        crowd = side(on=", ".join([spot] * (room - 1)), pool=3)
        assert act(crowd).offers(f"places a worker on {spot}")
        assert not act(crowd, side(on=spot)).offers(f"places a worker on {spot}")

    def test_one_place_each_on_the_other_spots(self):
        assert not act(side(on="score", pool=3)).offers("places a worker on score")

    def test_a_third_player_must_place_two_and_a_fourth_cannot(self):
        there = side(on="score")
        assert act(side(pool=2), there).do("places a worker on score").me.pool == 1
        assert act(side(pool=2), there, there).do("places a worker on score").me.pool == 0
        assert not act(side(pool=1), there, there).offers("places a worker on score")
        assert not act(side(pool=2), there, there, there).offers("places a worker on score")

    def test_a_double_acts_once_and_is_recalled_whole(self):
        assert work(side(on="score"), single_places=0).scores == [1, 0]
        assert act(side(on="score", pool=0), single_places=0).do("recalls").me.pool == 2

    def test_a_double_stays_one_when_a_single_empties(self):
        scene = act(side(on="score"), side(), side(on="score"), single_places=1)
        scene.do("recalls a worker from score", "places a worker on score")
        assert (scene.rival.on, scene.seat(2).on) == ("score", "score, score")


class TestTheEnd:
    def test_the_purchase_that_draws_the_election_stands_and_nothing_follows(self):
        scene = work(side("C", on="market 1", reserve="B"), row="B", election=1).do("buys m1")
        assert (scene.to_move, scene.me.discards, scene.table.stalled) == (OVER, "C, m1", False)

    def test_the_rest_of_the_effect_is_lost(self):
        scene = act(side("score 1; advance 3; score 5"), election=2).do("plays")
        assert (scene.to_move, scene.scores, scene.market_discards) == (OVER, [1, 0], "m1, m2")

    @pytest.mark.parametrize("election_end", ["immediate", "finish_round"])
    def test_in_phase_4_it_ends_the_game_at_once(self, election_end):
        scene = clean_up(election=1, election_end=election_end)
        assert (scene.to_move, scene.table.rounds) == (OVER, 1)

    def test_finish_round_plays_on_with_gaps_and_no_delay(self):
        scene = act(
            side("advance 2; delay; score 5", on="score"), election=1, election_end="finish_round"
        )
        assert scene.do("plays").market == [*MARKET[2:12], None, None]
        scene.do("places a worker on score")
        assert (scene.to_move, scene.scores, scene.trash, scene.market_discards) == (
            OVER,
            [6, 1],
            "",
            "m1, m2",
        )

    def test_max_rounds_stalls_the_game(self):
        table = clean_up(side(pool=0), side(pool=0), max_rounds=7).table
        assert (table.to_move, table.rounds, table.stalled) == (OVER, 7, True)

    def test_an_election_in_the_last_round_is_no_stall(self):
        assert not clean_up(max_rounds=1, election=1).table.stalled
