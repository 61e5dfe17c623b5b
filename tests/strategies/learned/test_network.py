"""The arithmetic under `learned`: the same bits everywhere, and a gradient that is the true one."""

import math

import numpy as np
import pytest

from simulator import Facts, add_fact
from simulator.facts import level_of
from simulator.jit import compiler
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    WIDTH,
    Tally,
    Vector,
    add_product,
    add_scaled,
    add_to_tally,
    keep_where_positive,
    positive_bits,
    total,
)
from simulator.jit.records import as_numpy, clone, new, raw
from strategies.learned import network as net
from strategies.learned.actor_critic import UNIT, Gradient, Objective, Rollout, add_gradient
from strategies.learned.network import network_text, read_network, rows_of


@kernel
def every_operation(a, b, tally):
    add_scaled(a, b, 0.3)
    add_product(a, b, a, -1.7)
    add_to_tally(tally, a, 1000.0)
    keep_where_positive(b, a, b)
    a.of[0] = total(b)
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
        unit, active = net.next_unit(active)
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
    """Facts 0 to 3, of the position and two subjects; then two moves of two tags each."""
    network, facts = new(net.Network, point=1.0), new(Facts)
    rows_of(network.rows)[1 : net.FIXED_ROWS + 8] = np.random.default_rng(2).normal(
        0, 0.15, (net.FIXED_ROWS + 7, WIDTH)
    )
    as_numpy(network.row_of)[:8] = net.FIXED_ROWS + np.arange(8)
    for value, subject in enumerate((1, 0, 2, 1, 0, 1, 2, 0)):
        facts.subject = subject
        add_fact(facts, 0, value, 0.5 + value / 4)
    return network, facts


def test_the_gradient_matches_finite_differences():
    network, facts = small_network()
    rollout, gradient = new(Rollout, length=1), new(Gradient)
    choice = rollout.transitions[0]

    def objective():
        """The log of the first move's chance, and the points, which are 1 short of the truth."""
        net.activate(network, facts, 0, 4, choice.units)
        scores = np.array([net.score_of(network, choice.units, facts, n, n + 2) for n in (4, 6)])
        chances = np.exp(scores) / np.exp(scores).sum()
        rollout.scores[:2], rollout.chances[:2] = scores, chances
        return math.log(chances[0]) + net.value_of(network, choice.units, net.POINTS_ROWS)

    rows, slopes = rows_of(network.rows), {}
    fact, tag, bias = net.FIXED_ROWS, net.FIXED_ROWS + 4, net.BIASES
    for row in (bias, bias + 1, bias + 2, net.SECOND_LAYER + 3, fact, fact + 1, tag, tag + 2):
        for unit in range(0, WIDTH, 9):
            weight = rows[row, unit]
            rows[row, unit] = weight + 0.001
            above = objective()
            rows[row, unit] = weight - 0.001
            slopes[row, unit] = (above - objective()) / 0.002
            rows[row, unit] = weight
    objective()
    choice.options, rollout.ends[:3] = 2, (4, 6, 8)
    rollout.next_values[0].is_known, rollout.next_values[0].points = True, 1.0
    add_gradient(gradient, network, rollout, facts, new(Objective, imitates=True))
    found = [as_numpy(gradient.rows)["of"][place] / UNIT for place in slopes]
    assert found == pytest.approx(list(slopes.values()), abs=0.003)
    assert max(map(abs, found)) > 0.1


def test_a_network_comes_back_from_its_text():
    network, _ = small_network()
    read_network(text := network_text(network, {"players": 2.0}), again := new(net.Network))
    assert network_text(again, {"players": 2.0}) == text
    assert rows_of(again.rows) == pytest.approx(rows_of(network.rows), abs=0.001)
