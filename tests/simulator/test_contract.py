"""One contract for every game, the examples included."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.hooks import Moves
from simulator.invariants import broken_invariants, continued, same
from simulator.jit.records import as_numpy, clone, new
from simulator.judging import judge_of
from simulator.luck import luck_of
from simulator.match import Match
from strategies.strategy import Bot
from tests.support import drawn
from tests.support.games import every_game, played_on, stream

pytestmark = pytest.mark.parametrize("subject", every_game(), ids=lambda one: one.game.name)


def test_the_invariants_hold_under_the_default_rules(subject):
    rules = subject.game.settings(**subject.shipped_lists)
    assert list(broken_invariants(subject.game, rules)) == []


@pytest.mark.slow
@settings(max_examples=12)
@given(data=st.data(), seed=drawn.seeds)
def test_the_invariants_hold_under_drawn_rules(subject, data, seed):
    assert (
        list(broken_invariants(subject.game, data.draw(subject.drawn_rules), seed, worlds=2)) == []
    )


@settings(max_examples=25)
@given(
    data=st.data(), seed=drawn.seeds, choices=drawn.choices, number=st.integers(-(2**63), 2**63 - 1)
)
def test_after_any_moves_the_audit_holds_and_a_stray_number_is_refused(
    subject, data, seed, choices, number
):
    game, rules = subject.game, data.draw(subject.drawn_rules)
    match = played_on(Match(game, rules, seed), choices)
    assert not (game.audit and list(game.audit(match.state, rules)))
    before, legal = clone(match.state), match.legal_moves()
    assert match.engine.step.run(match.state, match.rules, number) == (number in legal)
    assert number in legal or same(match.state, before)


@settings(max_examples=25)
@given(data=st.data(), seed=drawn.seeds, choices=drawn.choices)
def test_an_imagined_world_owes_nothing_to_the_hidden_cards(subject, data, seed, choices):
    match = played_on(Match(subject.game, data.draw(subject.drawn_rules), seed), choices)
    reshuffled = continued(match, match.imagined(stream(1)))
    assert same(match.imagined(stream(2)), reshuffled.imagined(stream(2)))
    assert not (subject.game.audit and list(subject.game.audit(reshuffled.state, match.settings)))


@settings(max_examples=6)
@given(data=st.data(), seed=drawn.seeds)
def test_kernels_give_the_same_as_plain_python_and_compiled(subject, data, seed):
    game = subject.game
    match, plain = Match(game, data.draw(subject.drawn_rules), seed), new(game.state)
    random = Bot(subject.source.plugin.strategies["random"], game, match.rules)
    plain.table.rounds = 1
    game.set_up(plain, match.rules, luck_of(seed, 0))
    for turn in range(150):
        if game.is_judged:
            judge_of(game)(plain, match.rules)
        assert same(plain, match.state)
        if match.over:
            break
        if turn % 25 == 0:
            assert plain_legal_moves(match) == match.legal_moves()
            assert random.move(match.view, stream(turn), uncompiled=True) == random.move(
                match.view, stream(turn)
            )
            assert same(plain_world(match, stream(turn)), match.imagined(stream(turn)))
        move = random.move(match.view, match.rngs[0])
        plain.table.turns += 1
        game.apply(plain, match.rules, move)
        match.apply(move)


def plain_legal_moves(match):
    moves = new(Moves)
    match.game.legal_moves(*match.view, moves)
    return as_numpy(moves.items)[: moves.length].tolist()


def plain_world(match, rng):
    world, (table, me, rules) = new(match.game.state), match.view
    world["table"], world.seats[table.to_move] = table, me
    match.game.imagine(world, rules, rng)
    return world
