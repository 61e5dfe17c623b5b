"""What each thing that the cards in my hand can do is worth in this position."""

from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import either
from simulator.jit.records import Array, Record, array
from simulator.magic_city import effects as verb
from simulator.magic_city import plain, view
from simulator.magic_city import state as s
from simulator.magic_city.letters import EVENT, HIRELING, count_of, letter
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import NO_CARD, Player, Rules, Seat, Table
from strategies.magic_city import spots
from strategies.magic_city.attacks import value_attacks
from strategies.magic_city.outlook import at_work, hurry, points_per
from strategies.magic_city.spots import Board
from strategies.magic_city.tables import GAIN_FROM, NO_PLAIN_USE, PER, TERMS, Stage
from strategies.magic_city.values import ILLEGAL, POINT, move_in, scaled, value_in, value_of
from strategies.magic_city.weights import Weights

_GAINS = 7 << GAIN_FROM
_TIMER = 1 << verb.ADVANCE | 1 << verb.DELAY
_RARE = _GAINS | _TIMER | 1 << verb.TRASH
_SPARED = 1e9  # more than any card is worth


class Hand(Record):
    needs: int  # this and the next two sum up its cards
    letters: int
    counts: int
    units: Array[int] = array(TERMS)  # the value of one unit of each term
    plain: Array[int] = array(4)  # and of each plain use, with the spot that it would name


@kernel
def read_hand(
    hand: Hand, board: Board, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    _sum_up(hand, me, w)
    board.presence += stage.per_worker * points_per(hand.counts, plain.PER_WORKER)
    _value_counting(hand.units, view.my_player(table), w)
    _value_workers(hand, board, table, rules, w, stage)
    if hand.needs & plain.ATTACKS and not barred(table, s.ATTACK_BAN):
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
    units[PER + plain.PER_WORKER] = POINT * at_work(player)
    units[PER + plain.PER_RESERVE_CARD] = POINT * player.reserve.length
    units[PER + plain.PER_CHALLENGE] = POINT * player.completed
    units[verb.DISCOUNT] = either(player.held & view.MARKET_SPACES != 0, w.tables.discount, 0)


@kernel
def _value_workers(
    hand: Hand, board: Board, table: Table, rules: Rules, w: Weights, stage: Stage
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
    """Of the weakest card in hand, other than those that do the trashing."""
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
