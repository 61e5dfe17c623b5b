"""What Magic City's players do beyond the contract that every strategy keeps."""

import random
import re

import pytest
from hypothesis import given, settings

from experiments.cases import Case
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from simulator import Moves
from simulator.bans import bar
from simulator.jit.records import defaults, new
from simulator.magic_city import GAME, moves, parts
from simulator.magic_city.effects import DELAY
from simulator.magic_city.packing import PLAIN_VERBS
from simulator.magic_city.state import ATTACK_BAN
from simulator.match import Match
from strategies.magic_city import STRATEGIES
from strategies.magic_city.ratings import _usual_value
from strategies.magic_city.weights import Weights
from strategies.strategy import Bot
from tests.conftest import ROOT
from tests.support import drawn
from tests.support.games import rich_city, shipped_city, stream, subject, tables_of
from tests.support.scene import act, effect, side, work

PLAYERS = {strategy.name: strategy for strategy in STRATEGIES}
STYLES = [name for name in PLAYERS if name not in ("default", "learned")]
CITY = subject("magic-city")
DOUBLED = {"pair": 4, "mixed3": 6, "pure3": 8, "mixed4": 10, "pure4": 12}


def table_of(name, strategies, games=600, **rules):
    return tables_of("magic-city", strategies, games, **CITY.shipped_lists | rules).read(name)


def win_rate(games, name, players=2):
    return sum((games[f"strategy_{n}"] == name) * games[f"win_{n}"] for n in range(players)).mean()


def played_out(match, bot):
    """Plays the game, and yields each move before it is made."""
    rng = stream(1)
    while not match.over:
        move = bot.move(match.view, rng)
        yield move
        match.apply(move)


def choice_in(scene, name="default"):
    move = Bot(PLAYERS[name], GAME, scene.rules).move(scene.match.view, stream(1))
    return scene.match.describe(move)


def test_default_all_but_always_beats_random():
    assert win_rate(table_of("games", ("default", "random")), "default") > 0.97


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("style", STYLES)
def test_default_wins_more_than_its_share_against_a_style(style, players):
    games = table_of("games", ("default", *[style] * (players - 1)), 1200, players=players)
    assert win_rate(games, "default", players) > 1 / players + 0.03


def test_doubled_values_bring_more_completed_challenges():
    printed = table_of("points", ("default",))["completed"].mean()
    doubled = table_of("points", ("default",), challenge_points=DOUBLED)["completed"].mean()
    assert doubled > 1.5 * printed


@pytest.mark.parametrize(
    ("style", "column"),
    [
        ("politician", "politics"),
        ("challenge-chaser", "completed"),
        ("engine-builder", "purchases"),
    ],
)
def test_a_style_lives_up_to_its_name(style, column):
    def per_round(name):
        rounds = table_of("games", (name,))["rounds"].mean()
        return table_of("points", (name,))[column].mean() / rounds

    assert per_round(style) > per_round("default")


def test_rusher_shortens_the_game():
    rushed, usual = (table_of("games", (name,))["rounds"].mean() for name in ("rusher", "default"))
    assert rushed < 0.75 * usual


@pytest.mark.parametrize(
    "rules",
    [{}, {"players": 3}, {"players": 4}, {"starting_workers": 4}, {"discard_hand": True}],
    ids=str,
)
def test_passive_leaves_the_election_to_the_clean_up(rules):
    games = table_of("games", ("passive",), 1000, **rules)
    assert (games["rounds"] == games["election_draw"]).all()


@settings(max_examples=30)
@given(rules=drawn.magic_city(), seed=drawn.seeds)
def test_passive_touches_the_market_only_when_no_other_move_is_legal(rules, seed):
    match = Match(GAME, rules, seed)

    def touches(move):
        kind, first, _ = parts(move)
        effect = rules.designs[first].effect if kind == moves.EFFECT else ""
        return kind == moves.BUY or any(verb in effect for verb in ("gain", "advance", "delay"))

    for move in played_out(match, Bot(PLAYERS["passive"], GAME, match.rules)):
        if touches(move):
            others = [match.describe(m) for m in match.legal_moves() if not touches(m)]
            assert all("free card" in words for words in others)


def test_cards_are_rated_by_their_effects_not_their_names():
    cards = CITY.shipped_lists["cards"]
    renamed = tuple(card.model_copy(update={"name": f"No. {n}"}) for n, card in enumerate(cards))
    assert table_of("points", ("default",), 50).equals(
        table_of("points", ("default",), 50, cards=renamed)
    )


def test_a_card_is_played_for_its_better_use():
    assert "effect" in choice_in(act(side("A1: score 5", pool=0)))
    assert "to score 3" in choice_in(act(side("A3: score 1", pool=0)))


def test_a_card_that_counts_others_waits_for_them():
    assert "plays A2 " in choice_in(act(side("A1: score 2 per politics, A2", pool=0)))


def test_it_reads_the_score_spots_points():
    assert choice_in(act(side(), spot_points=30)) == "places a worker on score"
    assert choice_in(act(side(), spot_points=0)) != "places a worker on score"


def test_it_hurries_the_election_only_when_ahead():
    def choice(mine, theirs):
        me = side("advance 2, C", pool=0, score=mine)
        return choice_in(act(me, side(score=theirs), reserve_size=0))

    assert "advance" in choice(30, 0)
    assert "advance" not in choice(0, 30)


def test_it_takes_points_from_the_leader():
    scene = act(side("take 1", pool=0), side(score=3), side(score=9), side(score=5))
    assert choice_in(scene.do("plays take 1")) == "takes a point from player 3"


def test_it_wastes_no_play_on_a_barred_attack():
    scene = act(side("take 3, A1", pool=0), side(score=9), reserve_size=0)
    assert "take 3" in choice_in(scene)
    bar(scene.state.table, 0, ATTACK_BAN)
    assert "to score 1" in choice_in(scene)


def test_it_completes_the_richer_challenge():
    scene = work(side(reserve="A, B, C"), row="AB, ABC")
    assert "ABC" in choice_in(scene)


@settings(max_examples=15)
@given(rules=drawn.magic_city(), seed=drawn.seeds)
def test_the_shortlist_has_distinct_legal_moves_with_its_own_first(rules, seed):
    match, found = Match(GAME, rules, seed), new(Moves)
    bot = Bot(PLAYERS["default"], GAME, match.rules)
    for move in played_out(match, bot):
        count = bot.compiled_shortlist.run(*match.view, bot.weights, found)
        listed = list(found.items[:count])
        assert listed[0] == move
        assert len(set(listed)) == count
        assert set(listed) <= set(match.legal_moves())


@settings(max_examples=60)
@given(rules=drawn.magic_city(), seed=drawn.seeds)
def test_no_weights_make_it_move_illegally(rules, seed):
    match, rng = Match(GAME, rules, seed), random.Random(seed)
    wild = {name: rng.choice([0, 1, -1, -7, 10**9, -(10**9)]) for name in defaults(Weights)}
    for move in played_out(match, Bot(PLAYERS["default"].variant("wild", wild), GAME, match.rules)):
        assert move in match.legal_moves()


def test_every_weight_is_explained():
    text = (ROOT / "strategies/magic_city/weights.py").read_text(encoding="utf-8")
    assert [name for name in defaults(Weights) if not re.search(rf" {name}: .*# ", text)] == []


@pytest.mark.slow
def test_the_example_strategy_beats_random():
    name = "examples/magic_city_bots.py:hoarder"
    roster, case = (
        Roster(CITY.source).including(name, ROOT),
        Case(CITY.shipped_lists, (name, "random")),
    )
    assert win_rate(play_cases(roster, [case], 200, 1, workers=Workers(jobs=1)), name) > 0.8


def test_a_verb_that_it_does_not_know_is_rated_as_no_other():
    match = Match(GAME, shipped_city())
    weights = Bot(PLAYERS["default"], GAME, match.rules).weights
    *known, unknown = (_usual_value(verb, match.rules, weights) for verb in range(PLAIN_VERBS + 1))
    assert known[DELAY] != 0 == unknown


def test_default_beats_random_with_the_whole_card_language():
    rules = {name: getattr(rich_city(), name) for name in ("cards", "agendas")}
    assert win_rate(table_of("games", ("default", "random"), **rules), "default") > 0.9


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("choose one: score 1 or score 3", "chooses: score 3"),
        ("pay 1 card: score 4", "chooses: discard"),
        ("pay 3 points: score 1", "declines"),
        ("may lose 1; if you do: score 5", "chooses: lose"),
        ("lose up to 2", "stops"),
        ("an opponent loses 2", "chooses player 3"),
        ("an opponent scores 2", "chooses player 2"),
        ("return 1 from discards", "returns A3"),
        ("look at 2 and keep 1", "keeps A3"),
        ("steal 1", "steals a card from player 3"),
        ("trash 1 event", "trashes B"),
    ],
)
def test_it_answers_any_text_sensibly(text, choice):
    mine = {"hand": "C, B", "deck": "A3, C", "discards": "C, A3", "score": 5}
    assert choice_in(effect(text, side("C", score=1), side("C", score=9), **mine)).startswith(
        choice
    )


def test_it_cancels_an_attack():
    scene = effect("each opponent loses 2", side("when attacked: discard this to cancel", score=3))
    assert choice_in(scene).startswith("cancels")
