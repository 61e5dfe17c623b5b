import json

import pytest
from click.testing import CliRunner
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from experiments.cases import Case
from experiments.commands import balance as cli
from experiments.lost_cities import plugin
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from simulator.bans import bar
from simulator.facts import VALUES
from simulator.hooks import Moves
from simulator.jit.records import new
from simulator.lost_cities import GAME, HANDSHAKE
from simulator.lost_cities.rules import parts
from simulator.lost_cities.state import HOLD_BACK, NEVER_PLAY, PILE_DRAWS, LostCities
from simulator.match import Match
from strategies.lost_cities.learned import FACTS, Deal, FeatureRows, describe
from strategies.strategy import Bot
from tests.conftest import ROOT

ROSTER = Roster(GameSource("lost-cities"))
ANY_RULES = st.builds(
    LostCities,
    suits=st.integers(1, 6),
    lowest_rank=st.integers(1, 6),
    highest_rank=st.integers(6, 15),
    handshakes=st.integers(0, 6),
    hand_size=st.integers(1, 30),
    discard_draws=st.booleans(),
    expedition_cost=st.sampled_from([0, 20, 1000]),
    handshake_step=st.sampled_from([0, 1, 20]),
    bonus_points=st.sampled_from([0, 20, 1000]),
    bonus_length=st.sampled_from([1, 8, 100]),
    deals=st.integers(1, 2),
    max_turns=st.sampled_from([1, 30, 300]),
)


def games(first, second, count=2000, roster=ROSTER, **rules):
    case = Case(rules, (first, second))
    return play_cases(roster, [case], count, seed=5, mirrored=True, workers=Workers(1))


def win_rate(first, second, **options):
    rows = games(first, second, **options)
    return rows["win_0"].where(rows["strategy_0"] == first, rows["win_1"]).mean()


def turns(name, rules=None, seed=1, before=lambda match: None):
    """Each position of a game against itself, with the move that it then makes."""
    match = Match(GAME, rules or LostCities(), seed)
    bot = Bot(plugin.strategies[name], GAME, match.rules)
    while not match.over:
        before(match)
        move = bot.move(match.view, match.rngs[0])
        yield match, bot, move
        match.apply(move)


def played(name, seeds=range(30), **options):
    moves = (parts(move) for seed in seeds for *_, move in turns(name, seed=seed, **options))
    return [(suit, rank) for discards, suit, rank, _ in moves if not discards]


@pytest.mark.parametrize(("name", "least"), [("default", 0.65), ("learned", 0.695)])
def test_strength_against_the_yardstick(name, least):
    assert win_rate(name, "yardstick", count=20_000) >= least


@pytest.mark.parametrize(
    "rules", [{"suits": 6}, {"expedition_cost": 10}, {"expedition_cost": 30}, {"hand_size": 6}]
)
def test_default_beats_the_yardstick_under_other_rules(rules):
    assert win_rate("default", "yardstick", **rules) > 0.55


@pytest.mark.parametrize("name", ["random", "cautious", "gambler", "never-handshake", "staller"])
def test_default_beats_random_and_each_style(name):
    assert win_rate("default", name) > (0.95 if name == "random" else 0.5)


@pytest.mark.parametrize("name", ["default", "learned"])
def test_it_ends_the_deal_briskly_and_even_against_a_staller(name):
    assert games(name, name)["turns"].mean() < 60
    assert not games(name, "staller")["stalled"].any()


def test_stallers_do_stall():
    assert games("staller", "staller", 200)["stalled"].mean() > 0.1


def test_the_styles_differ_in_handshakes():
    names = "never-handshake", "cautious", "default", "gambler"
    never, cautious, default, gambler = (
        sum(rank == HANDSHAKE for _, rank in played(name)) for name in names
    )
    assert 0 == never < cautious < default < gambler


def test_never_handshake_resists_the_best_of_odds():
    cards = played("never-handshake", rules=LostCities(expedition_cost=0, handshake_step=20))
    assert cards and all(rank != HANDSHAKE for _, rank in cards)


@settings(max_examples=60)
@given(ANY_RULES, st.sampled_from(["default", "learned", "staller"]), st.integers(0, 99))
def test_every_move_is_legal_under_any_rules(rules, name, seed):
    assume(not list(rules.conflicts()))
    for match, _, move in turns(name, rules, seed):
        assert move in match.legal_moves()


@pytest.mark.parametrize("name", ["default", "learned"])
@pytest.mark.parametrize("ban", [NEVER_PLAY, HOLD_BACK])
def test_it_heeds_a_forks_bans(name, ban):
    def forbid(match):
        match.table.fork_bans.begun = False  # the bans pass to each seat in turn
        for suit in range(3):
            bar(match.table, match.table.to_move, ban + suit, 1 << HANDSHAKE | 1 << 7)
        bar(match.table, match.table.to_move, PILE_DRAWS)

    cards = played(name, before=forbid)  # `apply` refuses a draw from a pile
    assert {(suit < 3, rank) for suit, rank in cards if rank in (HANDSHAKE, 7)} == {
        (False, HANDSHAKE),
        (False, 7),
    }


def test_the_shortlist_starts_with_its_own_move_and_is_distinct_and_legal():
    for match, bot, move in turns("default"):
        moves = new(Moves)
        listed = moves.items[: bot.compiled_shortlist.run(*match.view, bot.weights, moves)].tolist()
        assert listed[0] == move
        assert 2 <= len(listed) == len(set(listed) & set(match.legal_moves())) <= 5


def test_uncompiled_it_makes_the_same_moves():
    for match, bot, move in turns("default"):
        assert bot.move(match.view, match.rngs[0], uncompiled=True) == move


def test_the_facts_fit_the_networks_table():
    facts = new(FeatureRows)
    describe(*Match(GAME, LostCities()).view, new(Deal, turns=22), 0, facts)
    assert facts.length == FACTS
    assert facts.rows_used <= VALUES


def test_learned_says_when_the_rules_are_not_its_own():
    learned = plugin.strategies["learned"]
    assert learned.caveat(LostCities(), learned.weights) is None
    assert "not trained for" in learned.caveat(LostCities(suits=6), learned.weights)


def train(path, *options):
    command = ["train", "lost-cities", "--strategy", "learned", "--out", str(path), "--jobs", "1"]
    done = CliRunner().invoke(cli, [*command, "--generations", "10", "--games", "50", *options])
    assert done.exit_code == 0, done.output
    return json.loads(path.read_text())["weights"]


@pytest.mark.scheduled
def test_a_seed_remakes_the_weights(tmp_path):
    seeds = (("a", "1"), ("b", "1"), ("c", "2"))
    first, again, other = (train(tmp_path / f"{n}.json", "--seed", seed) for n, seed in seeds)
    assert first == again != other


@pytest.mark.scheduled
def test_training_learns_the_rules_that_it_is_given(tmp_path):
    train(tmp_path / "six.json", "--set", "suits=6", "--against", "yardstick", "--games", "900")
    roster = ROSTER.including("six.json", tmp_path)
    trained = roster.strategy("six.json")
    assert trained.caveat(LostCities(suits=6), trained.weights) is None
    assert trained.caveat(LostCities(), trained.weights)
    assert win_rate("six.json", "yardstick", roster=roster, suits=6) > 0.55


def test_the_example_strategy_beats_random():
    label = "lost_cities_bots.py:hoarder"
    assert (
        win_rate(label, "random", count=200, roster=ROSTER.including(label, ROOT / "examples"))
        > 0.9
    )
