"""Playing cards: what each would do now, against placing or recalling a worker."""

from simulator.kernels import kernel
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.letters import EVENT, HIRELING, count_of, letter
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import NO_CARD, Rules, Seat, Table
from simulator.primitives import scratch
from simulator.records import Array, Record, array
from strategies.magic_city import spots
from strategies.magic_city.attacks import best_eviction
from strategies.magic_city.deck import Fit, find_fit, gaining_value
from strategies.magic_city.goals import Goal, find_goal, goal_value, holding_value, parked_value
from strategies.magic_city.outlook import Choice, Outlook, at_work, consider, counters
from strategies.magic_city.spots import Board
from strategies.magic_city.weights import DRAW_TO_PLAY, GAIN_FROM, PER, TERMS, Rating, Weights

_ATTACKS = 1 << verb.EVICT | 1 << verb.DISCARD | 1 << verb.KNOCK | 1 << verb.TAKE
_GAINS = 7 << GAIN_FROM
_NO_USE = -1e12


class Hand(Record):
    """My hand as a whole, and what each thing that its cards can do is worth now."""

    needs: int
    letters: int
    counts: int
    units: Array[float] = array(TERMS)
    plain: Array[float] = array(4)  # each type's plain use, points aside
    plain_spot: Array[int] = array(4)


@kernel
def choose_play(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    hand, board = scratch(Hand), scratch(Board)
    _read_hand(hand, me, w)
    _value_own_steps(hand, table, me, w, look)
    spots.rate_my_spots(board, table, me, rules, w, look)
    _value_worker_steps(hand, board, table, me, rules, w, look)
    if hand.needs & _ATTACKS and not me.barred_attacks:
        _value_attacks(hand, table, rules, w, look)
    if hand.needs & _GAINS:
        _value_gains(hand, table, me, rules, w, look)
    runner_up = _consider_cards(choice, hand, table, me, rules, w, look)
    if table.decision == m.TO_PLAY:
        consider(choice, move_of(m.DONE), 0.0)
        return
    forgone = w.action_cost * runner_up * min(rules.plays_per_round - 1, 3)
    spots.consider_placing(choice, board, table, me, forgone)
    spots.consider_recalling(choice, board, table, me, w, forgone)


@kernel
def _read_hand(hand: Hand, me: Seat, w: Weights) -> None:
    needs = letters = counts = 0
    for place in range(me.hand.length):
        rating = w.ratings[me.hand.cards[place]]
        needs |= rating.needs
        letters += letter(rating.type)
        counts += rating.counts
    hand.needs, hand.letters, hand.counts = needs, letters, counts


@kernel
def _value_own_steps(hand: Hand, table: Table, me: Seat, w: Weights, look: Outlook) -> None:
    player, units, last_play = view.my_player(table), hand.units, table.plays_left == 1
    can_draw = me.deck.length + player.discards.length > 0
    units[verb.DRAW] = can_draw * (w.idle_draw if last_play else w.draw)
    units[DRAW_TO_PLAY] = can_draw * w.draw
    units[verb.PLAY] = (w.play if last_play else w.spare_play) * (me.hand.length > 1)
    units[verb.DISCOUNT] = w.discount * (player.held >> s.MARKET_1 != 0)
    units[verb.SWAP] = w.swap
    units[verb.ADVANCE] = look.hurry
    units[verb.DELAY] = -look.hurry * (table.market_discards.length > 0)
    for card_type in range(4):
        units[PER + card_type] = count_of(player.played_letters, card_type)
    units[PER + verb.PER_WORKER] = at_work(player)
    units[PER + verb.PER_RESERVE_CARD] = player.reserve.length
    units[PER + verb.PER_CHALLENGE] = player.completed
    if hand.needs >> verb.TRASH & 1:
        units[verb.TRASH] = w.trash * (w.bar - _worth_to_trash(me, w)) * look.uses


@kernel
def _worth_to_trash(me: Seat, w: Weights) -> float:
    """Of the weakest card in hand, other than those that do the trashing."""
    least = w.bar + 1
    for place in range(me.hand.length):
        rating = w.ratings[me.hand.cards[place]]
        least = least if rating.needs >> verb.TRASH & 1 else min(least, rating.worth)
    return least


@kernel
def _value_worker_steps(
    hand: Hand, board: Board, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    player, units = view.my_player(table), hand.units
    target, placing = spots.best_place(
        board, table, view.open_spots(table, me, player, max(player.pool, 1))
    )
    source, least = spots.weakest_place(board, player.held)
    hand.plain[EVENT] = hand.plain[HIRELING] = _NO_USE
    if player.pool and target < s.SPOTS:
        units[verb.PLACE] = hand.plain[HIRELING] = placing
        hand.plain_spot[HIRELING] = target
    if player.held:
        units[verb.RECALL] = spots.recalling_value(board, player, w, source, placing)
        hand.plain[EVENT], hand.plain_spot[EVENT] = units[verb.RECALL], source
        units[verb.MOVE] = w.move * (placing - least) if target < s.SPOTS else 0.0
    hiring = w.hire * w.spot_rate_per_round[s.HIRE] * look.left
    units[verb.HIRE] = hiring * (player.workers < rules.max_workers)


@kernel
def _value_attacks(hand: Hand, table: Table, rules: Rules, w: Weights, look: Outlook) -> None:
    units, lasts = hand.units, min(look.left, 1.0)
    for seat in range(rules.players):
        if view.can_attack(table, rules, seat):
            rival = table.players[seat]
            units[verb.DISCARD] += w.discard * lasts * (rival.hand_count > 0) / (rules.players - 1)
            if table.scores[seat] > 0:
                units[verb.TAKE] = 1 + w.take_point * w.rival_share
            if rival.reserve.length:
                units[verb.KNOCK] = w.knock * w.rival_share * lasts
            if hand.needs >> verb.EVICT & 1:
                harm = w.evict * w.rival_share * best_eviction(table, rules, w, look, seat)
                units[verb.EVICT] = max(units[verb.EVICT], harm)


@kernel
def _value_gains(
    hand: Hand, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    fit, best = scratch(Fit), _NO_USE
    find_fit(fit, table, me, w, look)
    for row in range(3 if table.market[0] != NO_CARD else 0):
        if hand.needs >> GAIN_FROM + row & 7 >> row:
            start, stop = view.slots_of(rules, row)
            for slot in range(start, stop):
                if table.market[slot] != NO_CARD:
                    best = max(best, gaining_value(table.market[slot], me, w, look, fit))
            hand.units[GAIN_FROM + row] = w.gain * best + look.hurry


@kernel
def _consider_cards(
    choice: Choice, hand: Hand, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> float:
    """Returns the value of the second best card, which a worker action gives up as well."""
    goal, has_room = scratch(Goal), view.reserve_has_room(view.my_player(table), rules)
    if has_room:
        find_goal(goal, table, me, rules, w, look, hand.letters)
    reserving = w.reserving + holding_value(w, look)
    best = second = 0.0
    for place in range(me.hand.length):
        card = me.hand.cards[place]
        move, value = _best_use(hand, table, rules, w, look, card)
        consider(choice, move, value)
        if has_room:
            kept = reserving + parked_value(card, w, look) + goal_value(goal, rules, card, w)
            consider(choice, move_of(m.RESERVE, card), kept)
            value = max(value, kept)
        best, second = max(best, value), max(second, min(best, value))
    return second


@kernel
def _best_use(
    hand: Hand, table: Table, rules: Rules, w: Weights, look: Outlook, card: int
) -> tuple[int, float]:
    """A card's effect or its plain use, whichever is worth more."""
    rating, design = w.ratings[card], rules.designs[card]
    effect = _effect_value(hand, rating)
    plain = hand.plain[rating.type] + design.points if design.plain_use else _NO_USE
    usable = (plain >= effect) & (plain > _NO_USE)
    move = move_of(m.USE, card, hand.plain_spot[rating.type]) if usable else move_of(m.EFFECT, card)
    extras = w.recycle * (rating.worth - w.bar) * look.uses
    extras += w.combo * _counted_by_others(hand, rating) * (table.plays_left > 1)
    return move, max(plain, effect) + extras


@kernel
def _effect_value(hand: Hand, rating: Rating) -> float:
    value = rating.sure
    for place in range(rating.term_count):
        value += rating.terms[place].amount * hand.units[rating.terms[place].kind]
    return value


@kernel
def _counted_by_others(hand: Hand, rating: Rating) -> int:
    """What the rest of the hand would score for this card, if it is played first."""
    return counters(hand.counts - rating.counts, rating.type)
