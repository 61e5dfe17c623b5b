"""The kit's kernels run here as they are written, so nothing is compiled."""

import csv
import random
from collections import Counter
from pathlib import Path

import pytest

import simulator.card_kit as kit
from examples import penny_circus
from simulator import OVER, Array, Facts, Moves, Record, Stream, array
from simulator.cards.piles import cards_in
from simulator.invariants import same
from simulator.jit.records import clone, new
from simulator.views import seat_rows, table_rows
from tests.support import magpies

TWIG, SPOON, RING, BELL, KEY = range(5)


class Play:
    def __init__(self, module=magpies, seed=1, **rules):
        with Path(module.__file__).with_suffix(".csv").open() as file:
            rows = [module.Card.model_validate(row, strict=False) for row in csv.DictReader(file)]
        self.game, self.settings = module.game, module.Rules(cards=tuple(rows), **rules)
        self.rules, self.state = self.game.packed(self.settings), new(module.State)
        self.table, self.rng = self.state.table, random.Random(seed)
        self.table.rounds = 1
        self.game.set_up(self.state, self.rules, seed)

    def legal(self):
        moves = new(Moves)
        self.game.legal_moves(self.table, self.state.seats[self.table.to_move], self.rules, moves)
        return moves.items[: moves.length].tolist()

    def options(self):
        return {self.game.describe_move(self.state, self.settings, m): m for m in self.legal()}

    def do(self, words):
        self.game.apply(self.state, self.rules, self.options()[words])

    def plays(self, card):
        kit.add_cards(self.state, self.state.seats[self.table.to_move].hand, card)
        self.game.apply(self.state, self.rules, 1 + card)

    def positions(self):
        while self.table.to_move != OVER:
            yield self.state
            self.game.apply(self.state, self.rules, self.rng.choice(self.legal()))

    def world(self, seed=0):
        world, seat = new(self.game.state), self.table.to_move
        world.table, world.seats[seat] = self.table, self.state.seats[seat]
        self.game.imagine(world, self.rules, new(Stream, position=seed))
        return world

    def faults(self, state=None):
        return list(self.game.audit(self.state if state is None else state, self.settings))


@pytest.mark.slow
@pytest.mark.parametrize("module", [magpies, penny_circus])
def test_worlds_keep_the_view_and_every_card(module):
    play, rivals_hands = Play(module), set()
    for number, state in enumerate(play.positions()):
        seat, world = play.table.to_move, play.world(number)
        assert same(world.table, state.table) and same(world.seats[seat], state.seats[seat])
        assert play.faults() == play.faults(world) == []
        rival = (seat + 1) % play.settings.players
        rivals_hands.add(cards_in(world.seats[rival].hand) == cards_in(state.seats[rival].hand))
    assert False in rivals_hands


def test_a_world_leaves_each_deck_builder_its_own_cards():
    def hidden(state, seat):
        return Counter(cards_in(state.decks[seat]) + cards_in(state.seats[seat].hand))

    play, differed = Play(penny_circus, nights=6), False
    for state in play.positions():
        world = play.world()
        differed |= hidden(state, 0) != hidden(state, 1)
        assert [hidden(world, seat) for seat in (0, 1)] == [hidden(state, seat) for seat in (0, 1)]
    assert differed


def test_the_table_does_not_tell_who_drew_what_from_one_deck():
    one, other = Play(seed=1), Play(seed=2)
    assert cards_in(one.state.seats[1].hand) != cards_in(other.state.seats[1].hand)
    assert same(one.table, other.table)


def test_a_world_deals_each_unseen_card_with_its_true_chance():
    play = Play()
    unseen = 6 - kit.count_in(play.state.seats[0].hand, TWIG)
    twigs = [kit.count_in(play.world(seed).seats[2].hand, TWIG) for seed in range(100)]
    assert sum(twigs) / 100 == pytest.approx(3 * unseen / 15, abs=0.25)


def test_the_table_names_its_cards_and_shows_neither_empty_seats_nor_the_kits_own_fields():
    play = Play(penny_circus)
    shown = dict(table_rows(play.game, play.table, play.settings))
    assert (shown["ring"], shown["hand of player 2"]) == ("Busker ×4", "4 cards")
    assert not any(word in label for label in shown for word in ("seat 2", "census", "effect"))
    assert seat_rows(play.game, play.state.seats[1], play.settings) == [("hand", "Busker ×4")]


def test_a_lost_card_is_caught_by_name():
    play = Play()
    kit.add_cards(play.state, play.table.discards, RING)
    play.table.discards.length -= 1
    assert play.faults() == [
        "the piles hold 3 of Ring, not 4; change piles only with the kit's functions"
    ]


def test_a_card_that_is_hidden_behind_the_kits_back_is_caught():
    play = Play()
    deck, discards = play.state.deck, play.table.discards
    kit.add_cards(play.state, deck, TWIG)
    kit.add_cards(play.state, discards, KEY)
    deck.cards[deck.length - 1], discards.cards[0] = KEY, TWIG
    assert "Key has moved to a hidden pile by itself" in play.faults()[0]


def test_a_draw_reshuffles_only_when_it_must_and_stops_when_all_is_drawn():
    play = Play()
    state, discards, hand = play.state, play.table.discards, play.state.seats[0].hand
    kit.draw(state, state.deck, discards, 7)
    assert (kit.draw(state, state.deck, hand, 2, discards), discards.length) == (2, 7)
    assert kit.draw(state, state.deck, hand, 1) == 0
    assert (kit.draw(state, state.deck, hand, 9, discards), hand.length) == (7, 12)


def test_a_pile_keeps_its_order_when_a_card_leaves():
    play = Play()
    discards, nest = play.table.discards, play.table.trees[0].nest
    for card in (KEY, RING, KEY, TWIG, BELL):
        kit.add_cards(play.state, discards, card)
    kit.move_card(play.state, discards, nest, KEY)
    kit.move_all(play.state, discards, nest)
    assert cards_in(nest) == [KEY, KEY, RING, TWIG, BELL]
    with pytest.raises(ValueError, match="not in the pile"):
        kit.move_card(play.state, nest, discards, SPOON)


def test_a_choice_is_asked_in_words_before_the_turn_ends():
    play = Play()
    play.plays(KEY)
    assert [*play.options()] == ["chooses to draw 1 card (Key)", "chooses to gain 2 berries (Key)"]
    play.do("chooses to gain 2 berries (Key)")
    assert (play.table.trees[0].berries, play.table.to_move) == (2, 1)


def test_a_cost_is_offered_only_to_a_seat_that_can_pay():
    play = Play()
    play.plays(RING)
    assert play.table.to_move == 1
    play.table.trees[1].berries = 2
    play.plays(RING)
    play.do("chooses to pay 2 berries, then score 3 points (Ring)")
    assert (play.table.trees[1].berries, play.table.scores[1]) == (0, 3)


def test_an_opponent_picks_from_their_own_hand_and_then_the_text_goes_on():
    play = Play()
    kit.add_cards(play.state, play.table.trees[0].nest, TWIG, 2)
    kit.add_cards(play.state, play.state.seats[2].hand, KEY)
    play.plays(BELL)
    play.do("aims Bell at opponent 2 clockwise")
    assert play.table.to_move == 2
    play.do("stashes Key")
    assert cards_in(play.table.trees[2].nest) == [KEY]
    assert (play.table.scores[0], play.table.to_move) == (2, 1)


def test_a_verb_can_end_the_game():
    play = Play(players=2)
    play.table.scores[0], play.table.trees[0].berries = 49, 2
    play.plays(RING)
    play.do("chooses to pay 2 berries, then score 3 points (Ring)")
    assert play.table.to_move == OVER


def test_texts_score_after_the_last_move():
    play = Play()
    play.table.rounds, play.table.to_move = 8, 2
    kit.add_cards(play.state, play.table.trees[1].nest, KEY, 2)
    play.do("move 0")
    assert (list(play.table.scores[:3]), play.table.to_move) == ([0, 4, 0], OVER)


def test_no_text_is_dropped_in_silence():
    play = Play()
    with pytest.raises(ValueError, match="more than 50 card texts"):
        for _ in range(51):
            kit.resolve_text(play.state, play.rules, 0, TWIG)


def test_the_learner_is_told_of_cards_but_not_of_their_order_in_a_hand():
    def told(state):
        facts = new(Facts)
        play.game.facts(state.table, state.seats[0], play.rules, facts)
        return sorted(zip(facts.slots[: facts.length], facts.amounts, strict=False))

    play = Play()
    kit.add_cards(play.state, play.state.seats[0].hand, KEY)
    turned, other = clone(play.state), clone(play.state)
    turned.seats[0].hand.cards[:4] = cards_in(play.state.seats[0].hand)[::-1]
    other.seats[0].hand.cards[3] = RING
    assert told(turned) == told(play.state) != told(other)


def test_an_edit_to_a_wrapped_function_changes_the_signature():
    def end_turn(state, rules):
        state.table.to_move = OVER

    assert kit.card_game(**magpies.PARTS).signature == magpies.game.signature
    edited = kit.card_game(**magpies.PARTS | {"after_texts": end_turn})
    assert edited.signature != magpies.game.signature


class Bidder(Record):
    hand: kit.Pile
    bid: int


class Auction(kit.CardState):
    table: magpies.Garden
    seats: Array[Bidder] = array(3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"state": Auction}, "'bid' is hidden and is no Pile"),
        ({"state": magpies.Seat}, "must extend CardState"),
        ({"words": None}, "`words=words`"),
        ({"after_texts": magpies.apply}, r"`after_texts` .* takes \(state, rules\)"),
        ({"is_legal": magpies.legal_moves}, "cannot have `is_legal`"),
    ],
)
def test_a_mistake_in_the_parts_names_its_cure(change, message):
    with pytest.raises(TypeError, match=message):
        kit.card_game(**magpies.PARTS | change)


@pytest.mark.parametrize("phrase", ["draw 2 cards", "N", "swap N for N", "re-roll"])
def test_a_phrase_is_made_of_words(phrase):
    with pytest.raises(ValueError, match="must be made of words"):
        kit.Words().verb(phrase)
