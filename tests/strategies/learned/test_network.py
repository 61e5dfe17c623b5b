"""The arithmetic under `learned`: the same bits everywhere, and a gradient that is the true one."""

import math

import numpy as np
import pytest

from simulator.facts import add_change, add_fact, level_of
from simulator.jit import compiler
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    WIDTH,
    Tally,
    Vector,
    add_product,
    add_scaled,
    add_tally,
    add_to_tally,
    differing_bits,
    keep_where_positive,
    next_bit,
    positive_bits,
    scratch,
    total,
)
from simulator.jit.records import as_numpy, clone, new, raw
from strategies.learned import network as net
from strategies.learned.actor_critic import UNIT, Gradient, Objective, Rollout, add_gradient
from strategies.learned.network import network_text, read_network, rows_of
from strategies.learned.player import Observation, evaluate, score_move


@kernel
def every_operation(a, b, tally):
    add_scaled(a, b, 0.3)
    add_product(a, b, a, -1.7)
    add_to_tally(tally, a, 1000.0)
    keep_where_positive(b, a, b)
    add_tally(b, tally, 0.001)
    a.of[0] = total(b)
    tally.of[0] = differing_bits(tally, scratch(Tally)) % 1001
    return 0


def test_vectors_give_the_same_bits_compiled_and_in_numpy():
    first, second = np.random.default_rng(1).normal(size=(2, WIDTH))
    plain = [new(Vector, of=first), new(Vector, of=second), new(Tally)]
    machine = [clone(each) for each in plain]
    every_operation(*plain)
    compiler.compiled(every_operation, [Vector, Vector, Tally], "a test").run(*machine)
    assert [raw(each) for each in plain] == [raw(each) for each in machine]
    assert as_numpy(plain[2].of).any()


@kernel
def sum_of_active_units(vector):
    active, places = positive_bits(vector), 0
    while active:
        unit, active = next_bit(active)
        places += unit + 1
    return places


@pytest.mark.parametrize("units", [[], [0], [63], [0, 5, 62, 63], list(range(WIDTH))])
def test_each_positive_unit_is_visited_once_compiled_and_not(units):
    vector = new(Vector, of=[1.0 if unit in units else -(unit % 2) for unit in range(WIDTH)])
    machine = compiler.compiled(sum_of_active_units, [Vector], "a test")
    assert sum_of_active_units(vector) == machine.run(vector) == sum(units) + len(units)


@pytest.mark.parametrize("power", [0, -0.01, -1, -5, -10])
def test_exp_is_near_enough(power):
    assert net.exp(power) == pytest.approx(math.exp(power), rel=0.003)


def test_levels_keep_their_order_and_their_range():
    levels = [level_of(number) for number in (-(2**62), *range(-3000, 3000), 2**62)]
    assert levels == sorted(levels)
    assert (levels[0], level_of(0), levels[-1]) == (1, 64, 127)
    assert len({level_of(number) for number in range(900)}) == 900


def small_network():
    network = new(net.Network, point=1.0)
    rows_of(network.rows)[1 : net.FIXED_ROWS + 10] = np.random.default_rng(2).normal(
        0, 0.15, (net.FIXED_ROWS + 9, WIDTH)
    )
    as_numpy(network.row_of)[:10] = net.FIXED_ROWS + np.arange(10)
    return network


def decide(network, seen, rollout, changes):
    """Facts 0 to 3 are of the position and two subjects. Two moves share one of their tags."""
    facts, choice = seen.facts, rollout.transitions[rollout.length]
    choice.first_fact, choice.first_option, choice.options = facts.length, rollout.options, 2
    for change in changes:
        add_change(facts, *change)
    choice.changes_end = seen.changes_end = facts.length
    for value, subject in zip((0, 1, 2, 3, 4, 5, 6, 4), (1, 0, 2, 1, 0, 1, 2, 0), strict=True):
        facts.subject = subject
        add_fact(facts, 0, value, 0.5 + facts.length % 4 / 4)
    seen.moves.length, seen.ends[:3] = 2, facts.length - np.array([4, 2, 0])
    evaluate(network, seen, 0, choice.first_fact, choice.units)
    scores, first = np.array([score_move(seen, 0), score_move(seen, 1)]), rollout.options
    chances = np.exp(scores) / np.exp(scores).sum()
    rollout.scores[first : first + 2], rollout.chances[first : first + 2] = scores, chances
    rollout.ends[first : first + 3] = seen.ends[:3]
    rollout.length, rollout.options = rollout.length + 1, first + 3
    return math.log(chances[0]) + net.value_of(network, choice.units, net.POINTS_ROWS)


def test_the_gradient_matches_finite_differences():
    network = small_network()

    def objective():
        """Over two decisions: the log of the first move's chance, and the points, which are 1 short
        of the truth. Fact 8 lasts through both, and fact 9 changes between them."""
        seen, rollout = new(Observation), new(Rollout)
        changes = [(8, 0, 1.0), (9, 0, 0.5)], [(9, 0.5, 1.5)]
        return sum(decide(network, seen, rollout, each) for each in changes), seen, rollout

    rows, slopes = rows_of(network.rows), {}
    first, bias = net.FIXED_ROWS, net.BIASES
    for row in (
        *range(bias, bias + 3),
        net.SECOND_LAYER + 3,
        *(first + n for n in (0, 4, 6, 8, 9)),
    ):
        for unit in range(0, WIDTH, 21):
            weight = rows[row, unit]
            rows[row, unit] = weight + 0.004
            above = objective()[0]
            rows[row, unit] = weight - 0.004
            slopes[row, unit] = (above - objective()[0]) / 0.008
            rows[row, unit] = weight
    (_, seen, rollout), gradient = objective(), new(Gradient)
    rollout.next_values[0].is_known, rollout.next_values[0].points = True, 1.0
    add_gradient(gradient, network, rollout, seen, new(Objective, imitates=True, gae_lambda=1.0))
    found = [as_numpy(gradient.rows)["of"][place] / UNIT for place in slopes]
    assert found == pytest.approx(list(slopes.values()), abs=0.01)
    assert min(max(map(abs, found[-8:-4])), max(map(abs, found[-4:]))) > 0.05


def test_a_network_comes_back_from_its_text():
    network = small_network()
    read_network(text := network_text(network, {"players": 2.0}), again := new(net.Network))
    assert network_text(again, {"players": 2.0}) == text
    assert rows_of(again.rows) == pytest.approx(rows_of(network.rows), abs=0.001)
