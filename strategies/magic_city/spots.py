"""Where to place, recall and move workers, and whom to attack. A spot is rated as a move is."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import either, lowest_bit
from simulator.jit.records import Array, Record
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Player, Rules, Table
from strategies.magic_city.tables import (
    ILLEGAL,
    LOW_SPOTS,
    MOST_COST,
    POINT,
    BestMove,
    Stage,
    consider,
    move_in,
    scaled,
    value_in,
)
from strategies.magic_city.weights import Weights

_LOW_SETS = 1 << LOW_SPOTS
_RECALL_COST = POINT // 8  # so that a worker is never recalled for nothing
_THREAT = POINT // 8  # for each point that a target has: of equal blows, the leader gets it


class MySpots(Record):
    """Where the spots differ, for me and for now, from the stage's values."""

    idle: int  # a bit for each spot that has nothing to give
    shared: int  # for each that would take a double, or be my second place there
    presence: int  # of any place at all


@kernel
def read_board(board: MySpots, table: Table, rules: Rules, w: Weights, stage: Stage) -> None:
    player = view.my_player(table)
    board.idle, board.shared = idle_spots(player, rules, w), table.full | player.held
    board.presence = stage.presence


@kernel
def idle_spots(player: Player, rules: Rules, w: Weights) -> int:
    """A bit for each spot that has no more to give a player, or whose price is out of reach."""
    hand = (rules.hand_size + player.hand_gain >= rules.max_hand_size) << s.HAND_SIZE
    reserve = (rules.reserve_size + player.reserve_gain >= rules.max_reserve_size) << s.RESERVE_SIZE
    hire = (player.workers >= rules.max_workers) << s.HIRE & ~rules.lists.own_spots
    too_dear = w.tables.too_dear[min(_cards_to_pay(player, rules), MOST_COST)]
    return (hand | reserve if rules.cumulative_sizes else 0) | hire | too_dear


@kernel
def _cards_to_pay(player: Player, rules: Rules) -> int:
    """The cards that are usually left in hand to pay with."""
    hand = view.hand_limit(player, rules)
    return max(hand - rules.plays_per_round - view.holds(player, s.EXTRA_CARD), hand >> 1)


@kernel
def top_of(best: Array[int], spots: int) -> int:
    return max(
        best[spots & _LOW_SETS - 1], best[_LOW_SETS + ((spots & view.ALL_SPOTS) >> LOW_SPOTS)]
    )


@kernel
def _any_of(spots: int) -> int:
    """One of the spots, rated at nothing."""
    return either(spots != 0, lowest_bit(spots), ILLEGAL)


@kernel
def best_place(board: MySpots, stage: Stage, spots: int) -> int:
    """The best of some spots, rated with presence aside; ILLEGAL if there is none."""
    useful = spots & ~board.idle
    best = max(top_of(stage.best_spot, useful & ~board.shared), _any_of(spots & board.idle))
    shared = top_of(stage.best_spot, useful & board.shared)
    return max(best, min(shared, value_in(shared >> 1) + move_in(shared)))


@kernel
def weakest_place(board: MySpots, stage: Stage, held: int) -> int:
    """The place to give up, rated; ILLEGAL if there is none."""
    return max(top_of(stage.worst_spot, held & ~board.idle), _any_of(held & board.idle))


@kernel
def recalling_value(board: MySpots, player: Player, w: Weights, leaving: int, placing: int) -> int:
    """A recall pays only by freeing a worker for a better spot, when none is in the pool."""
    gain = value_in(placing) + value_in(leaving)
    freeing = scaled(gain, w.recall)
    idling = value_in(leaving) - abs(board.presence)
    return either((player.pool == 0) & (gain > 0), freeing, idling) - _RECALL_COST


@kernel
def next_places(table: Table) -> int:
    """A bit for each spot that a worker could go to, now or once it is recalled."""
    player = view.my_player(table)
    return view.open_spots(table, player, max(player.pool, 1))


@kernel
def consider_placing(
    choice: BestMove, board: MySpots, table: Table, stage: Stage, cost: int
) -> None:
    spots = view.placeable(table)
    while spots:
        place = best_place(board, stage, spots)
        rated = value_in(place) + board.presence - cost + move_of(m.PLACE, move_in(place))
        consider(choice, rated)
        spots = 0 if rated < choice.ceiling else spots & ~(1 << move_in(place))


@kernel
def consider_recalling(
    choice: BestMove, board: MySpots, table: Table, w: Weights, stage: Stage, cost: int
) -> None:
    player = view.my_player(table)
    if player.held:
        leaving = weakest_place(board, stage, player.held)
        placing = best_place(board, stage, next_places(table))
        value = recalling_value(board, player, w, leaving, placing)
        consider(choice, value - cost + move_of(m.RECALL, move_in(leaving)))


@kernel
def choose_move(choice: BestMove, board: MySpots, table: Table, stage: Stage) -> None:
    player = view.my_player(table)
    held = player.held
    while held:
        source = lowest_bit(held)
        held &= held - 1
        targets = view.destinations(table, player, source)
        if targets:
            place = best_place(board, stage, targets)
            value = value_in(place) + value_in(weakest_place(board, stage, 1 << source))
            consider(choice, value + move_of(m.MOVE, source, move_in(place)))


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
def choose_target(choice: BestMove, table: Table, rules: Rules, w: Weights, stage: Stage) -> None:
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
def _consider_evicting(
    choice: BestMove, rival: Player, idle: int, stage: Stage, rated: int
) -> None:
    held = rival.held
    while held:
        spot = lowest_bit(held)
        held &= held - 1
        loss = 0 if idle >> spot & 1 else max(0, stage.spots[spot])
        consider(choice, rated + loss + move_of(0, spot))


@kernel
def _consider_knocking(
    choice: BestMove, rival: Player, rules: Rules, stage: Stage, rated: int
) -> None:
    """Knock out what I would most want in a reserve myself."""
    for place in range(rival.reserve.length):
        card = rival.reserve.cards[place]
        loss = value_in(stage.reserving[card]) + POINT * rules.designs[card].any_letter
        consider(choice, rated + loss + move_of(0, card))
