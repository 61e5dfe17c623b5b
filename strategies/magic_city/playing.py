"""Playing cards: to the table or to the reserve, against placing or recalling a worker."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.moves import move_of
from simulator.magic_city.plain import PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.state import Rules, Seat, Table
from strategies.magic_city import spots
from strategies.magic_city.goals import Goal, find_goal, goal_value
from strategies.magic_city.hand import Hand, read_hand
from strategies.magic_city.outlook import points_per
from strategies.magic_city.spots import Board
from strategies.magic_city.tables import Rating, Stage
from strategies.magic_city.values import ILLEGAL, Choice, consider, higher, scaled, value_in
from strategies.magic_city.weights import Weights

_MOST_FORGONE = 3  # further plays, that a hand is likely to have good cards for


@kernel
def choose_play(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    hand, board = scratch(Hand), scratch(Board)
    spots.read_board(board, table, rules, w, stage)
    read_hand(hand, board, table, me, rules, w, stage)
    runner_up, reserving = _consider_table(choice, hand, table, me, w, stage)
    if table.decision == m.TO_PLAY:
        consider(choice, move_of(m.DONE))
    else:
        forgone = scaled(runner_up, w.action_cost * min(rules.plays_per_round - 1, _MOST_FORGONE))
        spots.consider_placing(choice, board, table, stage, forgone)
        spots.consider_recalling(choice, board, table, w, stage, forgone)
    if me.hand.length and view.reserve_has_room(view.my_player(table), rules):
        _consider_reserve(choice, hand, table, me, rules, w, stage, reserving)


@kernel
def _consider_table(
    choice: Choice, hand: Hand, table: Table, me: Seat, w: Weights, stage: Stage
) -> tuple[int, int]:
    """Returns the second best play, which a worker action gives up too, and the best to reserve."""
    last_play, ceiling = int(table.plays_left == 1), choice.ceiling
    combo = 0 if last_play else w.tables.combo
    chosen, first, second, reserving = choice.best, 0, 0, ILLEGAL
    for place in range(me.hand.length):
        card = me.hand.cards[place]
        rating = w.tables.ratings[card]
        rated = max(
            rating.effect[last_play] + _terms(hand, rating), rating.plain + hand.plain[rating.use]
        )
        rated += combo * _counted_by_others(hand, rating)
        chosen, reserving = higher(chosen, rated, ceiling), max(reserving, stage.reserving[card])
        first, second = max(first, rated), max(second, min(first, rated))
    choice.best = chosen
    return second, reserving


@kernel
def _terms(hand: Hand, rating: Rating) -> int:
    """Few cards have more than two, and an absent one has no amount."""
    value = _term(hand, rating, 0) + _term(hand, rating, 1)
    for place in range(2, rating.term_count):
        value += _term(hand, rating, place)
    return value


@kernel
def _term(hand: Hand, rating: Rating, place: int) -> int:
    return rating.amounts[place] * hand.units[rating.terms[place]]


@kernel
def _counted_by_others(hand: Hand, rating: Rating) -> int:
    """What the rest of the hand would score for this card, if it is played first."""
    return points_per(hand.counts - rating.counts, rating.type)


@kernel
def _consider_reserve(
    choice: Choice,
    hand: Hand,
    table: Table,
    me: Seat,
    rules: Rules,
    w: Weights,
    stage: Stage,
    best_card: int,
) -> None:
    """Only a goal that could lift some card above the best other move is looked into."""
    holding = stage.per_reserve_card * points_per(hand.counts, PER_RESERVE_CARD)
    goal, gap = scratch(Goal), value_in(choice.best) - value_in(best_card + holding)
    goal.value, goal.at_hand = max(0, gap), hand.letters
    goal.bonus = stage.per_challenge * points_per(hand.counts, PER_CHALLENGE)
    found = find_goal(goal, table, me, rules, w, stage)
    for place in range(me.hand.length if found or gap <= 0 else 0):
        card = me.hand.cards[place]
        for_goal = goal_value(goal, rules.designs[card], w) if found else 0
        consider(choice, stage.reserving[card] + holding + for_goal)
