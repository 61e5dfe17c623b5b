"""Attacks: what they would achieve, and whom to hit."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import either, lowest_bit
from simulator.jit.records import Array
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Player, Rules, Table
from strategies.magic_city.spots import idle_spots, top_of
from strategies.magic_city.tables import Stage
from strategies.magic_city.values import POINT, Choice, consider, scaled, value_in
from strategies.magic_city.weights import Weights

_THREAT = POINT // 8  # for each point that a target has: of equal blows, the leader gets it


@kernel
def value_attacks(units: Array[int], table: Table, rules: Rules, w: Weights, stage: Stage) -> None:
    """One unit of each attack, on the best target for it."""
    best_place = 0
    for steps in range(1, rules.players):
        seat = view.next_seat(rules, table.to_move, steps)
        if view.can_attack(table, rules, seat):
            rival = table.players[seat]
            units[verb.DISCARD] += either(rival.hand_count > 0, stage.discard, 0)
            units[verb.TAKE] = either(table.scores[seat] > 0, w.tables.take_point, units[verb.TAKE])
            units[verb.KNOCK] = either(rival.reserve.length > 0, stage.knock, units[verb.KNOCK])
            working = rival.held & ~idle_spots(rival, rules, w)
            best_place = max(best_place, top_of(stage.best_spot, working))
    units[verb.EVICT] = scaled(best_place, w.evict * w.tables.rival_share)


@kernel
def choose_target(choice: Choice, table: Table, rules: Rules, w: Weights, stage: Stage) -> None:
    for seat in range(rules.players):
        if not view.can_attack(table, rules, seat):
            continue
        rival, threat = table.players[seat], _THREAT * table.scores[seat]
        if table.decision == m.TO_EVICT:
            rated = threat + move_of(m.EVICT, 0, seat)
            _consider_evicting(choice, rival, idle_spots(rival, rules, w), stage, rated)
        elif table.decision == m.TO_KNOCK:
            _consider_knocking(choice, rival, rules, stage, threat + move_of(m.KNOCK, 0, seat))
        elif table.scores[seat] > 0:
            consider(choice, threat + move_of(m.TAKE_POINT, seat))


@kernel
def _consider_evicting(choice: Choice, rival: Player, idle: int, stage: Stage, rated: int) -> None:
    held = rival.held
    while held:
        spot = lowest_bit(held)
        held &= held - 1
        loss = 0 if idle >> spot & 1 else max(0, stage.spots[spot])
        consider(choice, rated + loss + move_of(0, spot))


@kernel
def _consider_knocking(
    choice: Choice, rival: Player, rules: Rules, stage: Stage, rated: int
) -> None:
    """Knock out what I would most want in a reserve myself."""
    for place in range(rival.reserve.length):
        card = rival.reserve.cards[place]
        loss = value_in(stage.reserving[card]) + POINT * rules.designs[card].any_letter
        consider(choice, rated + loss + move_of(0, card))
