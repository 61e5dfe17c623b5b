"""Building a deck: which cards to draft, buy, gain, pay with and trash."""

from simulator.kernels import kernel
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.effects import FLAT, PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.legal import market_choices
from simulator.magic_city.letters import EVENT, HIRELING, count_of, letter_count, missing
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import NO_CARD, Rules, Seat, Table
from simulator.records import Array, Record, array
from strategies.magic_city.goals import lacking, open_quest
from strategies.magic_city.outlook import Choice, Outlook, consider, counters
from strategies.magic_city.ratings import card_cost
from strategies.magic_city.weights import Rating, Weights

_QUEST_LETTER = 100.0  # more than any card's play is worth


class Fit(Record):
    """What the cards that I own add to the worth of another."""

    by_type: Array[float] = array(4)
    by_counted: Array[float] = array(FLAT + 1)


@kernel
def find_fit(fit: Fit, table: Table, me: Seat, w: Weights, look: Outlook) -> None:
    player = view.my_player(table)
    for card_type in range(4):
        fit.by_type[card_type] = w.synergy * counters(look.counters, card_type)
        fit.by_counted[card_type] = w.synergy * count_of(me.owned_letters, card_type)
    fit.by_type[HIRELING] += w.first_hireling / (1 + count_of(me.owned_letters, HIRELING))
    fit.by_type[EVENT] += w.first_event / (1 + count_of(me.owned_letters, EVENT))
    fit.by_counted[PER_RESERVE_CARD] = w.reserve_synergy * player.reserve.length
    fit.by_counted[PER_CHALLENGE] = player.completed


@kernel
def _fitting(fit: Fit, rating: Rating) -> float:
    return fit.by_type[rating.type] + rating.each * fit.by_counted[rating.counted]


@kernel
def _quest_value(me: Seat, rating: Rating, w: Weights) -> float:
    """Of a card whose letter my quest needs and I do not own."""
    if not open_quest(me) or not count_of(lacking(me), rating.type):
        return 0.0
    return w.quest_card * me.quest_lure / letter_count(lacking(me))


@kernel
def choose_pick(choice: Choice, me: Seat, w: Weights, fit: Fit) -> None:
    """Letters for a quest grow more pressing as the picks run out."""
    urgency = letter_count(lacking(me)) / me.pack.length
    for place in range(me.pack.length):
        rating = w.ratings[me.pack.cards[place]]
        value = rating.opening + _fitting(fit, rating) + urgency * _quest_value(me, rating, w)
        consider(choice, move_of(m.PICK, me.pack.cards[place]), value)


@kernel
def gaining_value(card: int, me: Seat, w: Weights, look: Outlook, fit: Fit) -> float:
    rating = w.ratings[card]
    return (rating.worth + _fitting(fit, rating) - w.bar) * look.uses + _quest_value(me, rating, w)


@kernel
def choose_from_market(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook, fit: Fit
) -> None:
    kind, cost = m.GAIN, 0.0
    if table.decision == m.TO_BUY:
        consider(choice, move_of(m.DONE), 0.0)
        if w.abstains:
            return
        kind, cost = (
            m.BUY,
            view.price(view.my_player(table), rules, table.rows) * card_cost(rules, w),
        )
    start, stop = market_choices(table, rules)
    cost -= look.hurry if start < view.GENERIC_SLOT else 0.0
    for slot in range(start, stop):
        card = view.card_at(table, slot)
        if card != NO_CARD:
            consider(choice, move_of(kind, slot), gaining_value(card, me, w, look, fit) - cost)


@kernel
def choose_loss(choice: Choice, table: Table, me: Seat, w: Weights) -> None:
    """Discard or trash the weakest card, but keep the letters that a quest needs."""
    kind = m.TRASH if table.decision == m.TO_TRASH else m.DISCARD
    needed = missing(open_quest(me), view.my_player(table).reserve_letters)
    for place in range(me.hand.length):
        rating = w.ratings[me.hand.cards[place]]
        value = -rating.worth - _QUEST_LETTER * (count_of(needed, rating.type) > 0)
        consider(choice, move_of(kind, me.hand.cards[place]), value)
