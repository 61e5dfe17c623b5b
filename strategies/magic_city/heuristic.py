"""The evaluation behind every style: it rates the moves of a decision, and keeps the best.

Playing a card is rated here, against reserving it and against placing or recalling a worker. Other
decisions go to the module that knows about them. This is a hot path, so `either` and arithmetic on
booleans stand where a branch would cost time.
"""

from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import either, scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import packing, view
from simulator.magic_city import state as s
from simulator.magic_city.moves import move_of
from simulator.magic_city.packing import ATTACKS, PER_CHALLENGE, PER_RESERVE_CARD, PER_WORKER
from simulator.magic_city.state import (
    EVENT,
    HIRELING,
    NO_CARD,
    Player,
    Rules,
    Seat,
    Table,
    count_of,
    letter,
)
from strategies.magic_city import planning, spots, texts
from strategies.magic_city.planning import (
    Goal,
    at_work,
    find_goal,
    goal_value,
    hurry,
    points_per,
    stage_now,
)
from strategies.magic_city.spots import MySpots, value_attacks
from strategies.magic_city.tables import (
    GAIN_FROM,
    ILLEGAL,
    NO_PLAIN_USE,
    PER,
    POINT,
    TERMS,
    BestMove,
    Rating,
    Stage,
    consider,
    higher,
    move_in,
    scaled,
    value_in,
    value_of,
)
from strategies.magic_city.weights import Weights

_GAINS = 7 << GAIN_FROM
_TIMER = 1 << verb.ADVANCE | 1 << verb.DELAY
_RARE = _GAINS | _TIMER | 1 << verb.TRASH
_SPARED = 1e9  # more than any card is worth
_MOST_FORGONE = 3  # further plays, that a hand is likely to have good cards for


class Hand(Record):
    """What each thing that the cards in my hand can do is worth in this position."""

    needs: int  # this and the next two sum up its cards
    letters: int
    counts: int
    units: Array[int] = array(TERMS)  # the value of one unit of each term
    plain: Array[int] = array(4)  # and of each plain use, with the spot that it would name


@kernel
def best_rated(table: Table, me: Seat, rules: Rules, w: Weights, ceiling: int) -> int:
    choice, asked = scratch(BestMove), table.decision
    choice.best, choice.ceiling = ILLEGAL, ceiling
    if asked in (m.TO_ACT, m.TO_PLAY):
        choose_play(choice, table, me, rules, w, stage_now(table, rules, w))
    elif asked == m.TO_PICK:
        planning.choose_pick(choice, table, me, w)
    elif asked in (m.TO_PAY, m.TO_DISCARD, m.TO_TRASH):
        planning.choose_loss(choice, table, me, w)
    elif asked >= m.TO_CHOOSE:
        texts.choose_for_text(choice, table, me, rules, w)
    else:
        _choose_other(choice, table, me, rules, w, stage_now(table, rules, w))
    return choice.best


@kernel
def _choose_other(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    asked = table.decision
    if asked == m.TO_BUY:
        planning.choose_purchase(choice, table, me, rules, w, stage)
    elif asked == m.TO_GAIN:
        planning.consider_market(choice, table, me, rules, w, stage, 0.0)
    elif asked == m.TO_TAKE_BACK:
        planning.choose_take_back(choice, table, me, rules, w, stage)
    elif asked == m.TO_COMPLETE:
        planning.choose_completion(choice, table, me, rules, w, stage)
    elif asked == m.TO_SPEND:
        planning.choose_spending(choice, table, rules, stage)
    elif asked == m.TO_SWAP:
        planning.choose_swap(choice, table, rules)
    elif asked in (m.TO_PLACE, m.TO_RECALL, m.TO_MOVE):
        _choose_spot(choice, table, me, rules, w, stage)
    else:
        spots.choose_target(choice, table, rules, w, stage)


@kernel
def _choose_spot(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    board = scratch(MySpots)
    spots.read_board(board, table, rules, w, stage)
    if table.decision == m.TO_PLACE:
        spots.consider_placing(choice, board, table, stage, 0)
    elif table.decision == m.TO_RECALL:
        spots.consider_recalling(choice, board, table, w, stage, 0)
    else:
        spots.choose_move(choice, board, table, stage)


@kernel
def choose_play(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    hand, board = scratch(Hand), scratch(MySpots)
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
    choice: BestMove, hand: Hand, table: Table, me: Seat, w: Weights, stage: Stage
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
    choice: BestMove,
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


@kernel
def read_hand(
    hand: Hand, board: MySpots, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    _sum_up(hand, me, w)
    board.presence += stage.per_worker * points_per(hand.counts, PER_WORKER)
    _value_counting(hand.units, view.my_player(table), w)
    _value_workers(hand, board, table, rules, w, stage)
    if hand.needs & ATTACKS and not barred(table, s.ATTACK_BAN):
        value_attacks(hand.units, table, rules, w, stage)
    if hand.needs & _RARE:
        _value_deck_and_timer(hand, table, me, rules, w, stage)


@kernel
def _sum_up(hand: Hand, me: Seat, w: Weights) -> None:
    needs = letters = counts = 0
    for place in range(me.hand.length):
        rating = w.tables.ratings[me.hand.cards[place]]
        needs |= rating.needs
        letters += letter(rating.type)
        counts += rating.counts
    hand.needs, hand.letters, hand.counts = needs, letters, counts


@kernel
def _value_counting(units: Array[int], player: Player, w: Weights) -> None:
    for card_type in range(4):
        units[PER + card_type] = POINT * count_of(player.played_letters, card_type)
    units[PER + PER_WORKER] = POINT * at_work(player)
    units[PER + packing.PER_RESERVE_CARD] = POINT * player.reserve.length
    units[PER + packing.PER_CHALLENGE] = POINT * player.completed
    units[verb.DISCOUNT] = either(player.held & view.MARKET_SPACES != 0, w.tables.discount, 0)


@kernel
def _value_workers(
    hand: Hand, board: MySpots, table: Table, rules: Rules, w: Weights, stage: Stage
) -> None:
    player, units, targets = view.my_player(table), hand.units, spots.next_places(table)
    placing = spots.best_place(board, stage, targets)
    hand.plain[EVENT] = hand.plain[HIRELING] = hand.plain[NO_PLAIN_USE] = 2 * ILLEGAL
    if player.pool and targets:
        units[verb.PLACE] = value_in(placing) + board.presence
        hand.plain[HIRELING] = units[verb.PLACE] + move_of(0, 0, move_in(placing))
    if player.held:
        leaving = spots.weakest_place(board, stage, player.held)
        units[verb.RECALL] = spots.recalling_value(board, player, w, leaving, placing)
        hand.plain[EVENT] = units[verb.RECALL] + move_of(0, 0, move_in(leaving))
        if hand.needs >> verb.MOVE & 1 and targets:
            units[verb.MOVE] = scaled(placing + leaving, w.move)
    units[verb.HIRE] = either(player.workers < rules.max_workers, stage.hire, 0)


@kernel
def _value_deck_and_timer(
    hand: Hand, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    units = hand.units
    if hand.needs >> verb.TRASH & 1:
        units[verb.TRASH] = value_of(
            w.trash * (w.tables.threshold - _worth_to_trash(me, w)) * stage.uses
        )
    if hand.needs & (_GAINS | _TIMER):
        units[verb.ADVANCE] = value_of(hurry(table, rules, w, stage))
        units[verb.DELAY] = -units[verb.ADVANCE] if table.market_discards.length else 0
    if hand.needs & _GAINS and table.market[0] != NO_CARD:
        _value_gains(units, table, rules, stage)


@kernel
def _worth_to_trash(me: Seat, w: Weights) -> float:
    """Returns the worth of the weakest card in hand, other than those that do the trashing."""
    least = w.tables.threshold + 1
    for place in range(me.hand.length):
        rating = w.tables.ratings[me.hand.cards[place]]
        least = min(least, rating.worth + _SPARED * (rating.needs >> verb.TRASH & 1))
    return least


@kernel
def _value_gains(units: Array[int], table: Table, rules: Rules, stage: Stage) -> None:
    best = ILLEGAL
    for row in range(3):
        for slot in range(row * rules.market_row_size, (row + 1) * rules.market_row_size):
            card = table.market[slot]
            if card != NO_CARD:
                best = max(best, stage.gaining[card])
        units[GAIN_FROM + row] = best + units[verb.ADVANCE]
