"""One contract for every strategy of every game."""

import random
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.bans import bar, lift
from simulator.invariants import continued, same
from simulator.jit.records import clone, raw
from simulator.lost_cities.state import HOLD_BACK, NEVER_PLAY, PILE_DRAWS
from simulator.magic_city.state import ATTACK_BAN, SPOT_BANS
from simulator.match import Match
from strategies.strategy import Bot
from tests.conftest import ROOT
from tests.support import drawn
from tests.support.games import every_game, played_on, stream
from tests.support.learning import trained

EVERY_STRATEGY = [
    pytest.param(
        subject,
        name,
        id=f"{subject.game.name}-{name}",
        # Penny Circus tries the same players on the kit, and compiles sooner.
        marks=[pytest.mark.scheduled] if subject.game.name == "deck-builder" else [],
    )
    for subject in every_game()
    for name in subject.source.plugin.strategies
]
every_strategy = pytest.mark.parametrize(("subject", "name"), EVERY_STRATEGY)


def strategies_of(game):
    chosen = [case for case in EVERY_STRATEGY if case.values[0].game.name == game]
    return pytest.mark.parametrize(("subject", "name"), chosen)


@cache
def briefly_trained(game):
    game = str(ROOT / game) if game.endswith(".py") else game
    return trained(game, effort=0.01, warm_start=False).roster.strategy("learned")


def bot_for(subject, name, match):
    strategy = subject.source.plugin.strategies[name]
    small = {"budget": 20} if "budget" in strategy.named_weights else {}
    if strategy.load and "network" not in strategy.weights:
        strategy = replace(briefly_trained(subject.source.name), settings=match.settings)
    return Bot(strategy.variant(name, small), subject.game, match.rules)


def ban_in_lost_cities(table, rng):
    suit, ranks = rng.randrange(6), rng.choice([1, -1, rng.getrandbits(16)])
    if table.to_move == 0:
        bar(table, 0, (NEVER_PLAY if rng.random() < 0.3 else HOLD_BACK) + suit, ranks)
        lift(table, PILE_DRAWS)
        bar(table, 0, PILE_DRAWS, rng.random() < 0.3)


def ban_in_magic_city(state, seat, rng):
    spots = rng.choice([0, 1 << rng.randrange(12), rng.getrandbits(12), 4095])
    bar(state.table, seat, SPOT_BANS, spots)
    bar(state.table, seat, ATTACK_BAN, rng.random() < 0.5)


def play_legally(match, bot, ban_each_turn=lambda: None):
    rng = stream(1)
    while not match.over and match.table.turns < 400:
        ban_each_turn()
        move = bot.move(match.view, rng)
        assert match.engine.step.run(match.state, match.rules, move), f"illegal move {move}"


@every_strategy
@settings(max_examples=25)
@given(data=st.data(), seed=drawn.seeds, choices=drawn.choices)
def test_it_moves_legally_from_any_position_under_any_rules(subject, name, data, seed, choices):
    match = played_on(Match(subject.game, data.draw(subject.drawn_rules), seed), choices)
    play_legally(match, bot_for(subject, name, match))


@every_strategy
@settings(max_examples=4)
@given(data=st.data(), seed=drawn.seeds)
def test_it_reads_only_its_view_and_changes_nothing(subject, name, data, seed):
    match, rng = Match(subject.game, data.draw(subject.drawn_rules), seed), random.Random(seed)
    bot, other_bot, rules = (
        bot_for(subject, name, match),
        bot_for(subject, name, match),
        raw(match.rules),
    )
    kept = bot.weights.network if bot.strategy.load else bot.weights  # the rest is room to think
    weights = raw(kept)
    while not match.over and match.table.turns < 100:
        before, luck = clone(match.state), rng.getrandbits(62)
        reshuffled = continued(match, match.imagined(stream(luck + 1)))
        move = bot.move(match.view, stream(luck))
        assert other_bot.move(reshuffled.view, stream(luck)) == move
        assert same(match.state, before)
        match.apply(move if rng.random() < 0.7 else rng.choice(match.legal_moves()))
    assert raw(match.rules) == rules
    assert raw(kept) == weights


@strategies_of("lost-cities")
@settings(max_examples=10)
@given(rules=drawn.lost_cities(), seed=drawn.seeds)
def test_it_heeds_bans_in_lost_cities(subject, name, rules, seed):
    match, rng = Match(subject.game, rules, seed), random.Random(seed)
    bot = bot_for(subject, name, match)
    play_legally(match, bot, lambda: ban_in_lost_cities(match.table, rng))


@strategies_of("magic-city")
@settings(max_examples=10)
@given(rules=drawn.magic_city(), seed=drawn.seeds)
def test_it_heeds_bans_in_magic_city(subject, name, rules, seed):
    match, rng = Match(subject.game, rules, seed), random.Random(seed)
    ban_in_magic_city(match.state, rng.randrange(rules.players), rng)
    play_legally(match, bot_for(subject, name, match))
