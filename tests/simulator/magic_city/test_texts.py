"""A scenario for each text in the table of docs/card-language.md, and for its readings."""

import pytest

from simulator.bans import bar
from simulator.cards.steps import MAX_CHAIN
from simulator.game import OVER
from simulator.luck import start_stream
from simulator.magic_city.state import ATTACK_BAN, MAX_PLAYS, USED_EFFECT
from tests.support.chance import assert_mean_near
from tests.support.scene import WAITING, act, clean_up, effect, side, work

IMMUNE, SHIELD = "in reserve: immune", "when attacked: discard this to cancel"


def stayed(text, *rivals, hand="", row="", **mine):
    """Seat 0 has played the card in phase 2, and phase 3 has begun."""
    me = side([text, *filter(None, hand.split(", "))], **mine)
    scene = act(me, *rivals or [WAITING], plays_per_round=1, row=row)
    return scene.do(f"plays {text} for its effect", "places a worker on turn order")


class TestProse:
    @pytest.mark.parametrize(
        ("text", "cards", "points"),
        [("Draw 2 cards.", 2, 0), ("Draw a card. Score 2 points.", 1, 2), ("+2 cards", 2, 0)],
    )
    def test_plain_steps(self, text, cards, points):
        scene = effect(text, deck="B, B, B")
        assert (scene.me.hand.count("B"), scene.scores[0]) == (cards, points)

    def test_one_more_play(self):
        scene = effect("+1 play", hand="A1, A1").do("plays A1 to score")
        assert (scene.scores, scene.to_move) == ([1, 0], 1)


class TestCounts:
    def test_any_step_can_scale(self):
        assert effect("draw 1 per worker", on="hire, score", deck="B, B, B").me.hand == "B, B"

    @pytest.mark.parametrize(("cards", "points"), [(1, 0), (5, 2), (12, 4)])
    def test_rounded_down_and_capped(self, cards, points):
        scene = effect("score 1 per 2 cards in hand, at most 4", hand=["B"] * cards)
        assert scene.scores[0] == points

    @pytest.mark.parametrize(
        ("count", "number"),
        [
            ("magic played", 1),
            ("politics owned", 4),
            ("events in reserve", 2),
            ("event in reserve", 2),
            ("cards in discards", 3),
            ("politics in hand", 1),
            ("cards in draw pile", 1),
            ("cards in play", 1),
            ("cards owned", 9),
            ("workers", 2),
            ("workers in pool", 1),
            ("points", 5),
        ],
    )
    def test_what_is_counted(self, count, number):
        piles = {"hand": "A1", "deck": "A1", "reserve": "B, B, A1", "discards": "A1, D, D"}
        scene = effect(f"score 1 per {count}", on="hire, score", score=5, **piles)
        assert scene.scores[0] == 5 + number

    def test_challenges(self):
        text = "in reserve: when you complete a challenge: score 10 per challenges"
        scene = work(side(reserve=["A", text]), row="A").do("completes challenge", "hands in A")
        assert scene.scores[0] == 1 + 10

    def test_a_step_about_others_can_count_the_owners_things(self):
        rival = side(score=9, on="hire")
        assert effect("each opponent loses 2 per your worker", rival, on="hire, score").scores == [
            0,
            5,
        ]

    def test_a_scaled_number_stops_at_its_verbs_limit(self):
        scene = effect("draw 10 per point", score=50, deck=["B"] * 25)
        assert scene.me.hand.count("B") == 20


class TestConditions:
    @pytest.mark.parametrize(
        ("condition", "held"),
        [("behind", [1, 1, 0, 0]), ("ahead", [0, 0, 0, 1]), ("last", [1, 0, 0, 0])],
    )
    def test_standing(self, condition, held):
        for mine, holds in zip((0, 3, 5, 6), held, strict=True):
            scene = effect(f"if {condition}: score 3", side(score=5), side(score=3), score=mine)
            assert scene.scores[0] == mine + 3 * holds

    def test_first_player(self):
        text = "if first player: score 3"
        scene = act(side(text), side(text), plays_per_round=1)
        assert scene.do("plays if", "plays if").scores == [3, 0]

    @pytest.mark.parametrize(
        ("on", "hand", "points"), [("hire", "", 1), ("hire, score", "B, B", 0)]
    )
    def test_otherwise(self, on, hand, points):
        scene = effect("if at least 2 workers: draw 2; otherwise: score 1", on=on, deck="B, B")
        assert (scene.me.hand, scene.scores[0]) == (hand, points)

    @pytest.mark.parametrize(
        ("text", "points"),
        [
            ("if at most 1 worker: score 1", 1),
            ("if no workers: score 1", 0),
            ("If no cards in hand, score 1", 1),
            ("if not ahead and exactly 1 worker: score 1", 1),
            ("if ahead and exactly 1 worker: score 1; otherwise: score 2", 2),
            ("if ahead: score 1 and score 2; score 4", 4),
        ],
    )
    def test_other_conditions(self, text, points):
        assert effect(text, on="hire").scores[0] == points

    def test_a_roll_of_4_or_more_is_an_even_chance(self):
        scene, scored = act(side(["roll 4+: score 3"] * 200), plays_per_round=20), []
        start_stream(scene.state.dice, 1, 0)
        for _ in range(200):
            before, scene.table.plays_left = scene.scores[0], 9
            scored.append(scene.do("plays roll").scores[0] - before == 3)
            assert scored[-1] == (scene.table.effect.die >= 4)
        assert_mean_near(scored, 0.5, slack=0)


class TestChoices:
    def test_choose_one(self):
        scene = effect("choose one: draw 2 or score 2 or hire 1", deck="B, B")
        assert scene.offers("chooses:") == {"draw 2 cards", "score 2 points", "hire 1 worker"}
        assert (scene.do("chooses: score").scores[0], scene.me.hand, scene.me.pool) == (2, "", 1)
        assert (
            effect("choose one: draw 2 or score 2", deck="B, B").do("chooses: draw").me.hand
            == "B, B"
        )

    def test_may(self):
        assert effect("may trash 1", hand="B").do("chooses", "trashes B").trash == "B"
        assert effect("may trash 1", hand="B").do("declines").me.hand == "B"

    def test_up_to(self):
        scene = effect("trash up to 2", hand="B, C, D").do("goes on", "trashes B")
        assert (scene.do("stops").trash, scene.to_move) == ("B", 1)
        scene = effect("trash up to 2", hand="B, C, D")
        assert scene.do("goes on", "trashes B", "goes on", "trashes C").to_move == 1

    def test_if_you_do_and_that_many(self):
        text = "may trash 1; if you do: score 2"
        assert effect(text, hand="B").do("chooses", "trashes").scores[0] == 2
        assert effect(text, hand="B").do("declines").scores[0] == 0
        assert effect(text).do("chooses").scores[0] == 0
        scene = effect("you discard up to 3 and score that many", hand="B, C, D")
        assert scene.do("goes on", "discards B", "goes on", "discards C", "stops").scores[0] == 2

    def test_a_cost_in_cards(self):
        text = "pay 2 cards: score 4"
        scene = effect(text, hand="B, C, D").do("chooses", "discards B", "discards D")
        assert (scene.scores[0], scene.me.hand, scene.me.discards) == (4, "C", "B, D")
        assert effect(text, hand="B, C").do("declines").scores[0] == 0

    def test_a_cost_in_points(self):
        scene = effect("pay 1 point: draw 3", score=1, deck="B, B, B").do("chooses")
        assert (scene.scores[0], scene.me.hand) == (0, "B, B, B")

    @pytest.mark.parametrize(
        "text", ["pay 2 cards: score 4", "pay 1 point: score 4", "pay 1 magic: score 4"]
    )
    def test_a_cost_is_paid_in_full_or_not_at_all(self, text):
        scene = effect(text, hand="B")
        assert (scene.scores[0], scene.me.hand, scene.to_move) == (0, "B", 1)


class TestThisCard:
    def test_trash_this(self):
        scene = effect("trash this; score 5")
        assert (scene.trash, scene.me.table, scene.scores[0]) == ("trash this; score 5", "", 5)

    def test_reserve_this(self):
        assert effect("reserve this").me.reserve == "reserve this"
        assert effect("reserve this", reserve="B, B, B").me.table == "reserve this"

    def test_a_card_that_discards_itself_waits_for_phase_4(self):
        scene = stayed("stays; each round: discard this")
        assert (scene.me.ongoing, scene.me.table) == ("", "stays; each round: discard this")


class TestWho:
    def test_you_discard(self):
        scene = effect("you discard 1", side("D"), hand="B").do("discards B")
        assert (scene.me.discards, scene.rival.hand) == ("B", "D")

    def test_each_opponent_loses_down_to_0(self):
        rivals = side(score=3), side(), side(score=3, reserve=IMMUNE)
        assert effect("each opponent loses 1", *rivals, score=2).scores == [2, 2, 0, 3]

    def test_each_counts_their_own_or_yours(self):
        rivals = side(score=5), side()
        assert effect("each player scores 1 per point they have", *rivals).scores == [0, 10, 0]
        mine = effect("each player scores 1 per point you have", *rivals, score=2)
        assert mine.scores == [4, 7, 2]

    def test_a_gift_is_no_attack(self):
        scene = effect("each opponent draws 1", side(deck="B", reserve=IMMUNE), side(deck="D"))
        assert (scene.rival.hand, scene.seat(2).hand) == ("B", "D")

    @pytest.mark.parametrize(("mine", "scores"), [(4, [4, 3, 1]), (5, [3, 3, 1]), (9, [7, 5, 1])])
    def test_the_leader_is_everyone_with_most_points(self, mine, scores):
        assert (
            effect("the leader loses 2", side(score=5), side(score=1), score=mine).scores == scores
        )

    def test_an_opponent_is_chosen_once(self):
        scene = effect("an opponent loses 1; an opponent loses 2", side(score=5), side(score=5))
        assert scene.do("chooses player 3").scores == [0, 5, 2]

    def test_harm_is_an_attack_that_a_fork_can_bar(self):
        scene = act(side("every player loses 1", score=3), side(score=3))
        bar(scene.table, 0, ATTACK_BAN)
        assert scene.do("plays every").scores == [2, 3]


class TestZones:
    def test_return(self):
        scene = effect("return 1 from discards", discards="A1, B")
        assert scene.offers() == {"returns A1 from the discards", "returns B from the discards"}
        assert (scene.do("returns B").me.hand, scene.me.discards) == ("B", "A1")

    def test_return_a_type(self):
        scene = effect("return 1 politics from discards", discards="A1, B")
        assert scene.offers() == {"returns A1 from the discards"}

    def test_look(self):
        scene = effect("look at 3 and keep 1", deck="A1, B", discards="D")
        assert scene.offers("keeps") == {"A1", "B", "D"}
        assert (scene.do("keeps B").me.hand, scene.me.discards, scene.me.deck) == ("B", "A1, D", "")

    def test_the_cards_looked_at_are_hidden(self):
        tables = []
        for deck in ("A1, B, D", "A1, B, B"):
            me = side("look at 3 and keep 1", deck=deck)
            tables.append(act(me, side("A1, B, D")).do("plays look").table)
        assert tables[0].players[0].pack_count == 3
        assert tables[0].tobytes() == tables[1].tobytes()

    def test_a_card_put_on_the_deck_is_drawn_next(self):
        scene = effect("put 1 on deck; draw 1", hand="A1, D", deck=["B"] * 20)
        assert scene.do("puts D").me.hand == "A1, D"

    def test_steal(self):
        scene = effect("steal 1", side("B"), side(), side("D", reserve=IMMUNE))
        assert scene.offers() == {"steals a card from player 2"}
        assert (scene.do("steals").me.hand, scene.rival.hand) == ("B", "")

    def test_the_stolen_card_is_a_random_one(self):
        stolen = set()
        for luck in range(12):
            scene = effect("steal 1", side("A1, B, D"))
            start_stream(scene.state.dice, luck, 0)
            stolen.add(scene.do("steals").me.hand)
        assert stolen == {"A1", "B", "D"}

    def test_hand_sizes_as_aims(self):
        assert effect("draw until you have 2 in hand", hand="D", deck="B, B").me.hand == "B, D"
        scene = effect("each opponent discards down to 1", side("A1, B, D"))
        assert scene.do("discards B", "discards D").rival.hand == "A1"

    def test_reserving_from_the_hand(self):
        assert effect("reserve a card", hand="B").do("puts B").me.reserve == "B"


class TestCopying:
    COPY = "copy the last card played"

    def test_it_repeats_the_previous_table_card(self):
        scene = act(side(["score 2", "B", self.COPY]), plays_per_round=3)
        assert scene.do("plays score 2", "reserves B", "plays copy").scores[0] == 4

    def test_never_a_copy_of_a_copy(self):
        scene = act(side(["score 2", self.COPY, self.COPY]), plays_per_round=3)
        assert scene.do("plays score 2", "plays copy", "plays copy").scores[0] == 4

    def test_with_nothing_played_it_does_nothing(self):
        assert effect(f"{self.COPY}; score 1").scores[0] == 1

    def test_this_card_is_the_one_that_copies(self):
        scene = act(side(["A1: trash this", self.COPY])).do("plays A1: trash this to", "plays copy")
        assert (scene.trash, scene.me.table) == (self.COPY, "A1: trash this")


class TestWhatLasts:
    def test_a_card_that_stays_acts_each_round(self):
        scene = stayed("stays; each round: score 1")
        assert scene.scores[0] == 1
        scene.do(
            "plays no more",
            "recalls a worker from turn order",
            "places a worker on hire",
            "plays no more",
        )
        assert (scene.scores[0], scene.me.ongoing) == (2, "stays; each round: score 1")

    def test_only_if_it_was_played_for_its_effect(self):
        scene = act(side("A1: stays; each round: score 5"), WAITING)
        assert (
            scene.do("plays A1: stays; each round: score 5 to", "places a worker on hire").scores[0]
            == 1
        )

    def test_a_discount_from_the_reserve(self):
        scene = work(side("B, D", reserve="in reserve: discount 1", on="market 1"))
        assert scene.do("buys m1").me.hand == "B, D"
        assert clean_up(side(reserve="in reserve: discount 1")).me.discount == 1

    def test_challenges_score_more(self):
        scene = stayed("stays; challenges score +2", reserve="A, B", row="AB")
        assert scene.do("completes challenge").scores[0] == 4

    def test_opponents_pay_more_for_this_round(self):
        buyer = side("B, B, B", on="market 1")
        scene = act(side("each opponent pays 1 more"), buyer, WAITING)
        scene.do("plays each", "places a worker on hire", "places a worker on hire", "buys m1")
        assert scene.do("pays with B", "pays with B").rival.discards == "B, B, m1"
        assert scene.do("plays no more").table.players[1].surcharge == 0

    @pytest.mark.parametrize(("reserve", "paid"), [("", 2), (IMMUNE, 1)])
    def test_or_while_the_card_is_there(self, reserve, paid):
        buyer = side("B, B, B", on="market 1", reserve=reserve)
        scene = work(
            buyer, side("C", on="extra card", reserve="in reserve: each opponent pays 1 more")
        )
        assert scene.do("buys m1", *["pays with B"] * paid).me.discards == "B, " * paid + "m1"

    def test_a_trigger_from_the_reserve(self):
        text = "in reserve: each round: score 1"
        assert work(side(text, reserve=[text, text])).scores[0] == 2


class TestTriggers:
    def test_when_you_buy(self):
        scene = stayed("stays; when you buy: score 1", hand="B", on="free card, market 1")
        assert scene.do("takes m1").scores[0] == 0
        assert scene.do("buys m2").scores[0] == 1

    def test_when_you_complete_a_challenge(self):
        scene = stayed("stays; when you complete a challenge: score 5", reserve="A", row="A")
        assert scene.do("completes challenge").scores[0] == 6

    def test_when_you_play_magic(self):
        scene = act(side("stays; when you play magic: score 1, C, C, A1"), plays_per_round=4)
        assert scene.do("plays stays", "plays A1 for", "reserves C").scores[0] == 0
        assert scene.do("plays C").scores[0] == 1

    def test_when_you_place_a_worker(self):
        scene = act(side("stays; when you place a worker: score 1, D, move 1"), plays_per_round=3)
        assert scene.do("plays stays", "plays D to place a worker on hire").scores[0] == 1
        assert scene.do("plays move", "moves a worker from hire to score").scores[0] == 1

    def test_at_the_start_of_your_turn(self):
        scene = act(
            side("A1, A1", reserve="in reserve: at the start of your turn: play 1"),
            plays_per_round=1,
        )
        assert scene.do("plays A1 to score", "plays A1 to score").scores[0] == 2

    def test_without_a_place_a_trigger_lasts_one_round(self):
        scene = stayed("when you buy: score 1", hand="B", on="market 1").do("buys m1")
        assert scene.scores[0] == 1
        assert scene.do("plays no more").me.ongoing == ""

    @pytest.mark.parametrize(
        ("text", "points"), [("when gained: score 2", 2), ("when bought: score 2", 0)]
    )
    def test_when_gained(self, text, points):
        scene = act(side("gain 1", deck=text))
        scene.table.market[0] = scene.names.index(text)
        assert scene.do("plays gain", "takes when").scores[0] == points

    def test_when_trashed(self):
        scene = effect("trash 1", hand="when trashed: draw 1", deck="B").do("trashes")
        assert scene.me.hand == "B"

    def test_a_trigger_waits_for_the_effect_to_end(self):
        scene = effect("trash 1; score 1 per point", hand="when trashed: score 5").do("trashes")
        assert scene.scores[0] == 5

    def test_a_chain_is_cut_at_its_limit_and_counted(self):
        text = "in reserve: when attacked: score 1 and each opponent pays 1 more"
        scene = effect("each opponent loses 1", side(reserve=text), reserve=text)
        assert (sum(scene.scores), scene.table.effect.cut) == (MAX_CHAIN, 1)

    def test_so_are_endless_plays(self):
        text = "reserve this; each opponent loses 1; return 1 from discards; play 1"
        rival = side(reserve="in reserve: when attacked: knock 1")
        scene = act(side([text], discards=[text]), rival, plays_per_round=1)
        while scene.table.turn == 0:
            scene.do(
                "knocks" if scene.to_move else "plays res" if scene.offers("plays") else "returns"
            )
        assert (
            scene.state.usage[scene.names.index(text)][USED_EFFECT],
            scene.table.effect.cut,
        ) == (
            MAX_PLAYS,
            1,
        )


class TestReactions:
    def test_it_stops_all_of_one_cards_attack_on_one_player(self):
        scene = effect(
            "each opponent loses 1; each opponent discards 1",
            side([SHIELD, "B"], score=2),
            side(score=2),
        )
        scene.do("cancels")
        assert (scene.scores, scene.rival.hand, scene.rival.discards) == ([0, 2, 1], "B", SHIELD)

    def test_it_is_asked_once_and_may_be_kept(self):
        scene = effect("take 2", side(SHIELD, score=2)).do("takes a point", "lets the attack")
        assert (scene.do("takes a point").scores, scene.rival.hand) == ([2, 0], SHIELD)

    def test_the_attacker_may_aim_what_is_left_elsewhere(self):
        scene = effect("take 2", side(SHIELD, score=2), side(score=2))
        scene.do("takes a point from player 2", "cancels")
        assert scene.offers() == {"takes a point from player 3"}
        assert scene.do("takes").scores == [1, 2, 1]

    def test_the_next_card_gets_through(self):
        scene = act(side("take 1, take 1"), side(SHIELD, score=2))
        assert scene.do("plays take", "takes", "cancels", "plays take", "takes").scores == [1, 1]

    def test_it_works_only_from_where_it_says(self):
        assert effect("take 1", side(reserve=SHIELD, score=1)).do("takes").scores == [1, 0]
        rival = side(reserve=f"in reserve: {SHIELD} and score 3", score=1)
        assert effect("take 1", rival).do("takes", "cancels").scores == [0, 4]


class TestTheEnd:
    VOTES = "at the election: score 1 per politics owned"

    def test_each_copy_scores_wherever_it_is(self):
        me = side([self.VOTES, "A1"], deck=[self.VOTES, "A1"], reserve=[self.VOTES])
        scene = clean_up(me, side(score=5), election=1)
        assert (scene.to_move, scene.scores) == (OVER, [6, 5])

    def test_the_purchase_that_draws_the_election_counts(self):
        scene = act(side("gain 1, A1", deck=self.VOTES), election=1)
        scene.table.market[0] = scene.names.index(self.VOTES)
        assert scene.do("plays gain", "takes at the").scores[0] == 2

    def test_a_stalled_game_has_no_election(self):
        assert clean_up(side([self.VOTES, "A1"]), max_rounds=1).scores == [0, 0]


def test_what_is_not_simulated_does_nothing():
    scene = effect("not simulated: swap seats with a neighbour. Score 1.")
    assert (scene.scores, scene.to_move) == ([1, 0], 1)
