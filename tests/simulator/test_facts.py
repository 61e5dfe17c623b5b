"""Facts about whole games, worked out from the rules or measured on public engines."""

import random

import numpy as np
import pytest

from experiments.cases import Case, Series
from experiments.plugin.roster import Roster
from experiments.running.replay import Replay
from reports.manifest import GAMES
from simulator import lost_cities
from simulator.jit.primitives import count_bits, nth_bit
from simulator.lost_cities import DECK, discard, play, playable
from simulator.magic_city.settings import Card
from simulator.match import Match
from tests.support.chance import assert_mean_near, assert_uniform
from tests.support.games import subject, tables_of

CITY = "magic-city"


def lost_cities_games(strategy, games, **rules):
    return tables_of("lost-cities", (strategy,), games, **rules).read("games")


def test_without_discard_draws_a_deal_has_44_turns():
    assert set(lost_cities_games("random", 500, discard_draws=False).turns) == {44}


def test_random_play_agrees_with_public_engines():
    games = lost_cities_games("random", 20_000)
    assert_mean_near(games.turns, 143, slack=0.5)
    assert_mean_near((games.score_0 + games.score_1) / 2, -34, slack=0.5)


def test_yardstick_play_agrees_with_the_c_baseline():
    games = lost_cities_games("yardstick", 20_000)
    assert_mean_near(games.turns, 44.2, slack=0.05)
    assert_mean_near((games.score_0 + games.score_1) / 2, 20.9, slack=0.05)


def eager_move(table, me, rng):
    """A random card that can be played, else a random discard; always the draw pile."""
    ranks, handshakes = me.hand.ranks.tolist(), me.hand.handshakes.tolist()

    def cards(ranks_by_suit):
        return [
            (suit, rank)
            for suit, bits in enumerate(ranks_by_suit)
            for rank in (nth_bit(bits, n) for n in range(count_bits(bits)))
            for _ in range(1 if rank else handshakes[suit])
        ]

    if fitting := cards([int(playable(table, me, suit)) for suit in range(5)]):
        return play(*rng.choice(fitting), DECK)
    return discard(*rng.choice(cards(ranks)), DECK)


def test_eager_play_agrees_with_public_engines():
    rng, scores = random.Random(1), []
    for deal in range(150):
        match, seats = Match(lost_cities.GAME, lost_cities.GAME.settings(), deal=deal), []
        while not match.over:
            seats.append(match.table.to_move)
            match.apply(eager_move(*match.view[:2], rng))
        assert seats == [0, 1] * 22
        scores.append(sum(match.scores) / 2)
    assert_mean_near(scores, -32, slack=1)


def test_a_tie_is_half_a_win_each():
    games = lost_cities_games("random", 2000)
    assert (games.score_0 == games.score_1).any()
    assert (games.win_0 == (1 + np.sign(games.score_0 - games.score_1)) / 2).all()
    assert (games.win_0 + games.win_1 == 1).all()


def city_tables(strategy="random", games=2000, **rules):
    return tables_of(CITY, (strategy,), games, **subject(CITY).shipped_lists | rules)


@pytest.mark.parametrize(
    ("rules", "low", "high"),
    [
        ({"players": 2}, 19, 29),
        ({"players": 3}, 29, 39),
        ({"players": 4}, 39, 49),
        ({"market_deck_size": 35, "election_window": 3}, 1, 4),
    ],
)
def test_the_election_is_equally_likely_at_each_draw_of_its_window(rules, low, high):
    assert_uniform(city_tables(**rules).read("games").election_draw, low, high)


def test_if_nobody_touches_the_market_the_election_draw_counts_the_rounds():
    blank = (Card(name="Blank", type="C", copies=60),)
    games = city_tables(games=200, cards=blank, starting_workers=0).read("games")
    assert (games.rounds == games.election_draw).all()


def test_passive_players_do_not_touch_the_market():
    games = city_tables("passive", games=300, players=3).read("games")
    assert (games.rounds == games.election_draw).all()


def test_recorded_scores_are_the_sum_of_their_sources_and_tied_players_share_the_win():
    tables = city_tables(players=3)
    games, points = tables.read("games"), tables.read("points")
    scores = games[["score_0", "score_1", "score_2"]].to_numpy()
    sources = points[["politics", "effects", "spot", "challenges", "taken"]]
    assert (sources != 0).any().all()
    assert (sources.sum(axis=1).to_numpy() == scores.ravel()).all()
    best = scores == scores.max(axis=1, keepdims=True)
    assert (best.sum(axis=1) > 1).any()
    assert np.allclose(games[["win_0", "win_1", "win_2"]], best / best.sum(axis=1, keepdims=True))


def test_recorded_expeditions_add_up_to_the_scores():
    tables = tables_of("lost-cities", ("random",), 300, deals=2)
    totals = tables.read("expeditions").groupby(["game_id", "seat"]).score.sum()
    assert (
        totals.tolist() == tables.read("games")[["score_0", "score_1"]].to_numpy().ravel().tolist()
    )


@pytest.mark.parametrize(("reserve_size", "longest"), [(3, 3), (4, 4)])
def test_a_reserve_of_3_completes_no_four_letter_challenge(reserve_size, longest):
    cards = tuple(Card(name=letter, type=letter, copies=15) for letter in "ABCD")
    offers = city_tables(cards=cards, reserve_size=reserve_size, max_reserve_size=3).read(
        "challenges"
    )
    assert offers.letters[offers.completed_by.notna()].astype(str).str.len().max() == longest


@pytest.mark.parametrize("name", ["lost-cities", CITY])
def test_a_game_stepped_from_python_is_the_one_that_a_sweep_plays(name):
    lists = subject(name).shipped_lists
    series = Series(GAMES, [Case(lists, ("random",))], 4, seed=1)
    row = tables_of(name, ("random",), 4, **lists).read("games").iloc[3]
    *_, last_line = Replay(Roster(subject(name).source), series, point=0, game_id=3).lines()
    assert last_line == f"scores: {row.score_0} {row.score_1}"
