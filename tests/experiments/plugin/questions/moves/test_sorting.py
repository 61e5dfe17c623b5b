"""Kinds of move, from made-up surveys."""

from collections import defaultdict
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from experiments.plugin.questions.moves.sorting import Sorting
from experiments.plugin.questions.moves.survey import Position
from experiments.plugin.questions.moves.wording import in_common, named_in, shortened
from simulator.forks.kinds import MOST_KINDS, NO_PEERS

CARDS = ["Ant", "Bee", "Cat", "Dog", "Eel"]


def catalogue(offer, count=600, turn=lambda place: place, sheets=None):
    """`offer(view, lot, place)` gives each legal move's words, from eight bytes drawn by lot."""
    lot, positions, sightings = Random(1), [], defaultdict(list)
    views = np.array([[lot.randrange(5) for _ in range(8)] for _ in range(count)], np.uint8)
    for place, view in enumerate(views.tolist()):
        words = offer(view, lot, place)
        positions.append(Position([*words], lot.choice([*words]), (0, turn(place), 0), b""))
        for move, text in words.items():
            sightings[move].append((place, text))
    survey = SimpleNamespace(
        positions=positions, sightings=sightings, views=([*range(8)], views), by_chance=count
    )
    return Sorting(survey, sheets or {}).catalogue()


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
    assert named_in("buys Sea Salt (rare)", ["Salt", "Sea", "Sea Salt"])[0] == "Sea Salt"
    assert named_in("buys Saltpetre", ["Salt", "C++"]) is None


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
