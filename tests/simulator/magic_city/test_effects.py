"""A scenario for each effect, in the order of docs/magic-city.md."""

import pytest

from simulator.bans import bar
from simulator.magic_city.state import ATTACK_BAN, SPOT_BANS, SPOT_NAMES
from tests.support.scene import MARKET, WAITING, act, draw, effect, side, work

WILD, IMMUNE = "in reserve: any letter", "in reserve: immune"


class TestEngine:
    def test_draw(self):
        assert effect("draw 2", deck="B, B, B").me.hand == "B, B"

    def test_draw_passes_the_hand_size_but_never_draws_the_card_itself(self):
        assert effect("draw 3", hand="C, C, C, C, C", discards="D").me.hand == "C, C, C, C, C, D"

    def test_steps_resolve_in_order(self):
        assert effect("draw; trash", deck="B").do("trashes").me.hand == ""
        assert effect("trash; draw", deck="B").me.hand == "B"

    def test_play(self):
        scene = effect("play 2", hand="A1, A1, A1").do("plays A1 to score", "plays A1 to score")
        assert (scene.scores, scene.to_move) == ([2, 0], 1)

    def test_extra_plays_wait_for_the_effect_to_end(self):
        assert effect("play; draw", deck="B").offers("reserves") == {"B"}

    def test_extra_plays_lapse(self):
        scene = act(side("play 5, C, C", on="extra card"), side(pool=0))
        assert scene.do("plays play 5", "plays no more", "plays C").table.rounds == 2

    def test_trash_is_not_optional(self):
        scene = effect("trash 2", hand="B, C, D")
        assert scene.offers() == {"trashes B", "trashes C", "trashes D"}
        assert (scene.do("trashes D", "trashes B").trash, scene.me.hand) == ("D, B", "C")

    @pytest.mark.parametrize("rows", [1, 2, 3])
    def test_gain_takes_one_card_from_the_cheapest_rows(self, rows):
        scene = effect(f"gain {rows}")
        assert scene.offers() == {
            f"takes m{n + 1} from market {n // 4 + 1}" for n in range(4 * rows)
        }
        assert (scene.do("takes m3").me.discards, scene.market[-1], scene.to_move) == (
            "m3",
            "m13",
            1,
        )

    def test_a_discount_covers_every_purchase_down_to_0(self):
        scene = work(side("discount 2, B", on="extra card, market 1, market 3"))
        assert scene.do("plays discount", "buys m1").me.hand == "B"
        assert scene.do("buys m13").me.discards == "B, m1, m13"

    def test_discounts_add_up_and_end_with_the_round(self):
        scene = effect("discount 1; discount 2")
        assert scene.me.discount == 3
        assert scene.do("places a worker on score").me.discount == 0


class TestPoints:
    def test_score(self):
        assert effect("score 4").scores == [4, 0]

    def test_per_worker_on_the_board(self):
        assert effect("score 2 per worker", on="hire, score", pool=2).scores == [4, 0]

    def test_a_double_is_two_workers(self):
        assert act(side("score per worker", on="hire"), single_places=0).do("plays").scores == [
            2,
            0,
        ]

    def test_per_reserve_card(self):
        assert effect("score 3 per reserve card", reserve="B, D").scores == [6, 0]

    @pytest.mark.parametrize(
        ("letter", "name"), [("A", "politics"), ("B", "event"), ("C", "magic"), ("D", "hireling")]
    )
    def test_per_card_of_a_type_on_the_table_itself_included(self, letter, name):
        card, other = f"{letter}: score 1 per {name}", "A" if letter == "B" else "B"
        scene = act(side(f"{letter}, {letter}, {other}, {card}"), plays_per_round=4)
        scene.do(
            f"plays {letter} for", f"reserves {letter}", f"plays {other} for", f"plays {card} for"
        )
        assert scene.scores == [2, 0]

    def test_per_challenge_completed(self):
        scene = work(side("score 5 per challenge", reserve="B"), side(pool=0), row="B")
        assert scene.do("completes challenge", "plays score").scores == [6, 0]


class TestWorkers:
    def test_place(self):
        assert (
            effect("place 3", pool=2)
            .do("places a worker on hire", "places a worker on score")
            .me.on
            == "hire, score"
        )

    def test_recall(self):
        assert effect("recall", on="hire, score").do("recalls a worker from score").me.on == "hire"

    def test_move_goes_to_another_spot(self):
        scene = effect("move", on="turn order", pool=0)
        assert scene.offers("moves a worker from turn order to") == set(SPOT_NAMES[1:])
        assert scene.do("moves a worker from turn order to score").me.on == "score"

    def test_move_fills_a_double_from_the_pool(self):
        crowd = [side(on="score")] * 2
        assert not effect("move", *crowd, on="hire", pool=0).offers(
            "moves a worker from hire to score"
        )
        assert (
            effect("move", *crowd, on="hire").do("moves a worker from hire to score").me.on
            == "score, score"
        )

    def test_a_moved_double_leaves_its_spare_in_the_pool(self):
        me = (
            act(side("move", on="hire", pool=0), single_places=0)
            .do("plays", "moves a worker from hire to market 1")
            .me
        )
        assert (me.on, me.pool) == ("market 1", 1)

    def test_hire_up_to_the_limit(self):
        assert [effect(f"hire {count}").me.pool for count in (2, 9)] == [3, 5]


class TestAttacks:
    def test_evict_picks_a_target_for_each_unit(self):
        scene = effect("evict 2", side(on="hire", pool=0), side(on="score"), on="market 1")
        assert scene.offers() == {
            "evicts a worker of player 2 from hire",
            "evicts a worker of player 3 from score",
        }
        scene.do("evicts a worker of player 2", "evicts a worker of player 3")
        assert (scene.rival.pool, scene.seat(2).on) == (1, "")

    def test_a_double_is_evicted_whole(self):
        scene = act(side("evict"), side(on="hire", pool=0), single_places=0)
        assert scene.do("plays", "evicts").rival.pool == 2

    def test_a_worker_evicted_before_its_phase_3_does_not_act(self):
        scene = work(side("evict", on="extra card"), side(on="score"), WAITING)
        assert scene.do("plays evict", "evicts a worker of player 2").scores == [0, 0, 0]

    def test_discard_hits_every_opponent_in_turn_and_they_choose(self):
        scene = effect("each opponent discards 2", side("A1, B, C"), side("D"), hand="C")
        scene.do("discards B", "discards A1", "discards D")
        assert [scene.seat(seat).discards for seat in range(3)] == ["", "A1, B", "D"]

    def test_knock(self):
        rival = effect("knock", side(reserve="B, D")).do("knocks D").rival
        assert (rival.reserve, rival.discards) == ("B", "D")

    def test_take_is_a_transfer_that_stops_at_0(self):
        assert effect("take 5", side(score=2)).do("takes", "takes").scores == [2, 0]

    def test_take_needs_a_target_with_a_point(self):
        assert effect("take", side(), side(score=1), score=3).offers() == {
            "takes a point from player 3"
        }

    @pytest.mark.parametrize("attack", ["evict", "each opponent discards", "knock", "take"])
    def test_immune_stops_every_attack(self, attack):
        scene = effect(attack, side("B", reserve=IMMUNE, on="hire", score=1))
        assert scene.offers("places a worker on")


class TestBoard:
    def test_swap(self):
        scene = act(side("swap 2"), row="AB, AC, AD", open_challenges=1)
        assert scene.do("plays", "swaps", "swaps").row == ["AD"]

    def test_advance(self):
        scene = effect("advance 2")
        assert (scene.market, scene.market_discards, scene.table.draws) == (
            MARKET[2:14],
            "m1, m2",
            2,
        )

    def test_delay_returns_the_latest_discard_and_trashes_its_card(self):
        scene = act(side("delay; advance"), discarded=2, election=1).do("plays")
        assert (scene.market[-1], scene.trash, scene.me.table, scene.table.draws) == (
            "m40",
            "delay; advance",
            "",
            0,
        )

    def test_a_longer_delay_trashes_only_its_own_card(self):
        scene = act(side("C, delay 3"), discarded=2).do("plays C", "plays delay")
        assert (scene.market_discards, scene.trash, scene.me.table) == ("", "delay 3", "C")

    def test_with_no_discard_delay_does_neither(self):
        assert (effect("delay").trash, effect("delay").table.draws) == ("", 0)

    def test_a_trashed_card_still_counts_as_played(self):
        assert act(side("delay; score per magic"), discarded=1).do("plays").scores == [1, 0]


class TestInReserve:
    def test_hand_and_reserve_sizes_add_up(self):
        me = act(side(reserve="in reserve: hand +2, in reserve: hand; in reserve: reserve +2")).me
        assert (me.hand_size, me.reserve_size) == (8, 5)

    def test_they_do_nothing_from_the_table(self):
        assert effect("in reserve: hand +2").me.hand_size == 5

    def test_they_end_when_the_card_leaves(self):
        rival = effect("knock", side(reserve="in reserve: reserve +2")).do("knocks").rival
        assert rival.reserve_size == 3

    def test_a_card_cannot_make_its_own_room(self):
        assert not act(side("in reserve: reserve +2", reserve="C, C, C")).offers("reserves")

    def test_a_card_that_enlarges_the_hand_may_be_taken_into_the_room_that_it_made(self):
        me = draw(side("C, C, C, C, C", reserve="in reserve: hand")).do("takes in reserve").me
        assert (me.hand.count(",") + 1, me.hand_size) == (6, 5)

    def test_any_letter_stands_for_one_letter(self):
        scene = work(side(reserve=f"{WILD}, B"), row="AB, BD, AD, BCC")
        assert scene.offers("completes challenge") == {"AB", "BD"}

    def test_any_letter_is_kept_for_the_letter_that_needs_it(self):
        def first_cards(reserve):
            return (
                work(side(reserve=reserve), row="AB").do("completes challenge").offers("hands in")
            )

        assert first_cards(f"{WILD}, A1, D") == {"A1"}
        assert first_cards(f"{WILD}, A1, B") == {"A1", WILD}


@pytest.mark.parametrize(
    "verb",
    [
        "draw",
        "play",
        "trash",
        "place",
        "recall",
        "move",
        "evict",
        "each opponent discards",
        "knock",
        "take",
        "swap",
        "delay",
    ],
)
def test_a_step_that_comes_to_nothing_lets_the_next_one_go_on(verb):
    scene = effect(f"{verb} 2; score 1", pool=0)
    assert (scene.scores, scene.to_move) == ([1, 0], 1)


class TestForkBans:
    def test_a_barred_spot_is_closed(self):
        scene = act()
        bar(scene.state.table, 0, SPOT_BANS, 1 << SPOT_NAMES.index("hire"))
        assert scene.offers("places a worker on") == set(SPOT_NAMES) - {"hire"}

    def test_barred_attacks_come_to_nothing(self):
        scene = act(side("take; score 1"), side(score=3))
        bar(scene.state.table, 0, ATTACK_BAN)
        assert scene.do("plays").scores == [1, 3]
