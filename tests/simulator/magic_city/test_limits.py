"""Lists and rules at the stated limits neither overflow the engine's state nor loop."""

import pytest
from pydantic import ValidationError

from experiments.cases import BadRules, checked_settings
from simulator import lost_cities
from simulator.cards.piles import push
from simulator.invariants import broken_invariants
from simulator.magic_city import GAME
from simulator.magic_city import moves as m
from simulator.magic_city.settings import Card, Challenge
from simulator.match import Match
from tests.support.drawn import VERBS
from tests.support.games import shipped_city, stream, subject, tables_of

MOST = {
    "players": 4,
    "market_deck_size": 240,
    "draft_size": 40,
    "market_row_size": 8,
    "generic_copies": 20,
    "generic_cost": 0,
    "market_costs": (0, 0, 0),
    "open_challenges": 12,
    "hand_size": 30,
    "reserve_size": 30,
    "starting_workers": 20,
    "max_workers": 20,
    "plays_per_round": 20,
    "spot_points": 100,
    "single_places": 4,
    "max_rounds": 400,
    "challenges": tuple(
        Challenge(letters=("ABCD" * 3)[n % 4 :][: 1 + n % 8], points=1000) for n in range(300)
    ),
}


def all_of(effect, designs=1, copies=240):
    return tuple(
        Card(name=f"Card {n}", type="ABCD"[n % 4], copies=copies, effect=effect)
        for n in range(designs)
    )


EXTREMES = {
    "draw 9; play 9": {"cards": all_of("draw 9; play 9", copies=120), "market_deck_size": 120},
    "500 designs": MOST | {"cards": all_of("draw 20; play 20; gain 3", 500, 4)},
    "most points": MOST | {"cards": all_of("draw 20; play 20" + "; score 10 per politics" * 6)},
    "most reserve": MOST
    | {"cards": all_of("in reserve: hand +20; in reserve: reserve +20; " * 6, 4, 60)},
    "delay and advance": MOST | {"cards": all_of("advance 1; delay 20; " * 4)},
    "one owner": MOST
    | {"players": 2, "draft_size": 1, "cards": all_of("gain 3; " * 6 + "draw 20; play 20")},
    "points on points": MOST | {"cards": all_of("play 20; draw 20" + "; score 10 per point" * 12)},
    "triggers on triggers": MOST
    | {"cards": all_of("draw 9; play 9" + "; stays; when you play a card: score 10 per point" * 4)},
    "feuds": MOST
    | {
        "cards": all_of(
            "each opponent discards 1; steal 20; stays; when attacked: each opponent loses 20"
        )
    },
    "nothing to do": {"cards": all_of("trash 20"), "starting_workers": 0, "challenges": ()},
} | {
    f"{verb} 20": MOST | {"cards": all_of(f"{verb} 20; " * 8, 4, 60), "max_rounds": 3}
    for verb in VERBS
    if verb != "gain"
}


def rules_of(name):
    return subject("magic-city").shipped_lists | EXTREMES[name]


@pytest.mark.parametrize("name", EXTREMES)
def test_random_games_end_and_are_recorded(name):
    games = tables_of("magic-city", ("random",), 3, **rules_of(name)).read("games")
    assert len(games) == 3
    assert games.decisions.max() < 1_000_000


@pytest.mark.parametrize("name", list(EXTREMES)[:10])
def test_the_default_player_copes(name):
    games = tables_of("magic-city", ("default",), 1, **rules_of(name)).read("games")
    assert games.decisions.max() < 1_000_000


@pytest.mark.parametrize("name", ["draw 9; play 9", "500 designs", "one owner", "most points"])
def test_a_player_who_plays_every_card_it_can_loses_none(name):
    match = Match(GAME, checked_settings(GAME, rules_of(name) | {"max_rounds": 30}))
    while not match.over:
        if match.table.decision in (m.TO_ACT, m.TO_PLAY) and match.view[1].hand.length:
            match.apply(m.move_of(m.EFFECT, match.view[1].hand.cards[0]))
        else:
            match.apply(match.legal_moves()[0])
    assert list(GAME.audit(match.state, match.settings)) == []


def test_a_hand_of_every_card_in_the_game_can_list_its_moves():
    cards = [Card(name=f"Card {n}", type="D", copies=1) for n in range(240)]
    match = Match(GAME, shipped_city(**MOST, cards=cards))
    for card in range(244):
        push(match.state.seats[0].hand, card)
    match.table.decision = m.TO_ACT
    hirelings, spots = 241, 12
    assert len(match.legal_moves()) == 2 * 244 + hirelings * spots + 1 + spots


def test_a_world_can_be_imagined_from_the_longest_list():
    match = Match(GAME, checked_settings(GAME, rules_of("500 designs")))
    assert list(GAME.audit(match.imagined(stream(1)), match.settings)) == []


@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        ({"cards": all_of("", 501, 1)}, "at most 500 designs"),
        ({"cards": all_of("", 9, 240)}, "at most 2000 copies"),
        ({"challenges": MOST["challenges"] * 2}, "at most 300"),
        ({"market_deck_size": 241}, "240"),
    ],
)
def test_a_list_past_a_limit_is_refused_with_the_limit(rules, limit):
    with pytest.raises(BadRules, match=limit):
        checked_settings(GAME, subject("magic-city").shipped_lists | rules)


@pytest.mark.parametrize(
    "values", [{"copies": 241}, {"points": 21}, {"effect": "score 11 per worker"}]
)
def test_so_is_a_card(values):
    with pytest.raises(ValidationError):
        Card(name="Card", type="A", **values)


def test_the_largest_lost_cities():
    rules = {"suits": 6, "lowest_rank": 1, "highest_rank": 15, "handshakes": 6, "hand_size": 30}
    rules |= {"expedition_cost": 1000, "handshake_step": 20, "bonus_points": 1000}
    games = tables_of("lost-cities", ("random", "default"), 20, **rules, deals=10, max_turns=50_000)
    assert games.read("games").score_0.min() < -100_000
    assert (
        list(broken_invariants(lost_cities.GAME, lost_cities.GAME.settings(**rules, max_turns=40)))
        == []
    )
