"""Kinds of move, from made-up surveys."""

from collections import defaultdict
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from experiments.questions.move_kinds import MoveKinds
from experiments.questions.move_survey import Position, in_common, read_words, shortened
from simulator import MoveWords
from simulator.card_kit import Words
from simulator.forks.kinds import MOST_KINDS, NO_PEERS

CARDS = ["Ant", "Bee", "Cat", "Dog", "Eel"]


def catalogue(offer, count=600, turn=lambda place: place, sheets=None):
    """`offer(view, lot, place)` gives each legal move's words, from eight bytes drawn by lot."""
    lot, positions, sightings, stated = Random(1), [], defaultdict(list), {}
    views = np.array([[lot.randrange(5) for _ in range(8)] for _ in range(count)], np.uint8)
    for place, view in enumerate(views.tolist()):
        words = offer(view, lot, place)
        positions.append(Position([*words], lot.choice([*words]), (0, turn(place), 0), b"", [0]))
        for move, text in words.items():
            if isinstance(text, MoveWords):
                stated[text.kind], text = text, text.kind
            sightings[move].append((place, text))
    survey = SimpleNamespace(
        positions=positions, sightings=sightings, views=([*range(8)], views), by_chance=count
    )
    survey.stated = stated
    return MoveKinds(survey, sheets or {}).catalogue()


def names(found):
    return [kind.name for kind in found.kinds]


@pytest.mark.parametrize(
    ("words", "short"),
    [
        ("buys Staff of Fire for 3", "buys Staff of Fire"),
        ("buys Cloak and Dagger from slot 2", "buys Cloak and Dagger"),
        ("casts off with a load of … and a stowaway of …", "casts off"),
        ("rolls a …", "rolls"),
        ("loads a 3", "loads a 3"),
    ],
)
def test_words_are_cut_at_the_first_clause_with_a_number(words, short):
    assert shortened(words) == short


def test_what_wordings_have_in_common():
    assert in_common(["holds at 20 of 100", "holds at 7 of 100"]) == "holds at … of 100"
    assert in_common(["rolls a six", "rolls and busts"]) == "rolls …"
    assert in_common(["wins a duel", "loses a duel"]) == "loses or wins …"


def test_a_name_counts_only_whole_and_the_longest_first():
    assert read_words("buys Sea Salt (rare)", ["Salt", "Sea", "Sea Salt"]).object == "Sea Salt"
    assert read_words("buys Saltpetre", ["Salt", "C++"]).object == "Saltpetre"


def test_numbers_that_the_position_gives_do_not_split_a_move():
    found = catalogue(lambda view, *_: {0: "rolls", 1: f"banks {view[0]} coin{'s' * view[0]:.1}"})
    assert len(found.kinds) == 2


def test_a_number_with_two_meanings_is_two_kinds_only_if_the_player_can_tell():
    def offer(view, lot, place):
        return {
            0: "folds" if view[3] else "checks",
            1: lot.choice(["digs up gold", "digs in vain"]),
        }

    assert names(catalogue(offer)) == ["checks", "digs", "folds"]


def test_cards_known_only_by_number_are_told_from_their_slots():
    found = catalogue(lambda view, *_: {n: f"plays a {view[n]} from slot {n}" for n in range(3)})
    assert names(found) == [f"plays a {rank}" for rank in range(5)]


def test_a_card_stands_for_its_purchase_and_not_its_play():
    def offer(view, lot, place):
        verb = "plays" if place % 2 else "buys"
        return {n + 10 * (place % 2): f"{verb} {CARDS[n]}" for n in range(5) if view[n] or not n}

    found = catalogue(offer, sheets={"cards": CARDS})
    assert {kind.words: kind.card for kind in found.kinds if kind.card} == {
        f"buys {card}": card for card in CARDS
    }


def in_turn(*verbs):
    """Each gives the words for a card, and they take turns to be offered."""

    def offer(view, lot, place):
        turn = place % len(verbs)
        words = {10 * turn + n: verbs[turn](card) for n, card in enumerate(CARDS)}
        return {move: text for move, text in words.items() if text}

    return catalogue(offer, sheets={"cards": CARDS})


def cards_of(found):
    return {kind.card: kind.words for kind in found.kinds if kind.card}


@pytest.mark.parametrize(
    "losing", ["discards {}".format, lambda card: MoveWords("lets {} go", card, takes=False)]
)
def test_no_card_is_judged_by_a_move_that_gives_it_up_or_names_only_a_few(losing):
    found = in_turn(
        losing,
        lambda card: f"buys {'Small' if card < 'C' else 'Large'}",
        lambda card: f"scares {card}" if card < "C" else "",
    )
    assert cards_of(found) == {}
    assert {"buys Small", "buys Large", "scares Ant"} <= {*names(found)}
    assert all(k.gives_up == k.name.startswith(("discards", "lets")) for k in found.kinds)


def test_the_move_that_is_said_to_take_a_card_stands_for_it():
    found = in_turn("plays {}".format, lambda card: MoveWords("wins", card, "at 3", takes=True))
    assert cards_of(found) == {card: f"wins {card}" for card in CARDS}


def test_each_way_to_give_up_a_card_has_its_own_rows_and_crowds_out_no_purchase():
    def giving_up(verb):
        return lambda card: MoveWords(verb, card, takes=False)

    found = in_turn(giving_up("discards"), giving_up("scraps {} from hand"), "buys {}".format)
    assert cards_of(found) == {card: f"buys {card}" for card in CARDS}
    assert [k.name for k in found.kinds if not k.card] == ["discards", "scraps … from hand"]


def test_stated_words_are_neither_cut_nor_merged_by_their_numbers():
    def offer(view, lot, place):
        bid = MoveWords("bids", view[0], f"with {view[1]} left")
        return {0: bid, 1: MoveWords("chooses to", "scrap up to 2 cards")}

    bids = [f"bids {n}" for n in range(5)]
    assert names(catalogue(offer)) == [*bids, "chooses to scrap up to 2 cards"]


@pytest.mark.parametrize(
    ("phrase", "told"),
    [
        ("discard N cards", "discards Ant"),
        ("trash N", "trashes Ant"),
        ("bury a card", "buries Ant"),
        ("retire N acts", "retires Ant"),
        ("scrap N from hand", "scraps Ant from hand"),
        ("put N red cards on the deck", "puts Ant on the deck"),
        ("recycle", "recycles Ant"),
    ],
)
def test_the_kit_tells_a_pick_by_its_own_verb(phrase, told):
    words = Words()
    words.verb(phrase, choose_from="hand")(lambda state, rules, seat, card: None)
    assert MoveWords(words._picking(0), "Ant") == told


@pytest.mark.parametrize(("turn", "compete"), [(lambda place: place, True), (lambda _: 0, False)])
def test_moves_are_peers_only_if_taking_one_gives_up_the_others(turn, compete):
    words = dict(enumerate([*(f"buys {card}" for card in CARDS), "buys nothing", "ends the turn"]))
    found = catalogue(lambda *_: words, turn=turn)
    assert [k.name for k in found.kinds if k.peers != NO_PEERS] == [*words.values()][:5] * compete


def test_a_not_in_a_cards_name_leaves_it_among_its_peers():
    cards = [*CARDS, "Forget-me-not"]
    words = dict(enumerate([*(f"buys {card}" for card in cards), "buys nothing"]))
    found = catalogue(lambda *_: words, sheets={"cards": cards})
    assert [kind.card for kind in found.kinds if kind.peers != NO_PEERS] == cards


def test_thousands_of_moves_become_few_kinds():
    def offer(view, lot, place):
        picks = [lot.randrange(2000) for _ in range(20)]
        return {n: f"sends Ship{n // 100} to Port{n % 100}" for n in picks} | {5000: "waits"}

    assert sorted(names(catalogue(offer))) == sorted(
        [*(f"sends Ship{n}" for n in range(20)), "waits"]
    )


def test_of_too_many_bare_numbers_the_rarest_are_left_out():
    def offer(view, lot, place):
        return {n: f"move {n}" for n in (0, 1, *(lot.randrange(2, 1000) for _ in range(5)))}

    found = catalogue(offer)
    assert len(found.kinds) == MOST_KINDS and len(found.left_out) > 500
    assert {"move 0", "move 1"} <= {*names(found)}
