"""Building a deck: which cards to draft, buy, gain, pay with and trash."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.legal import market_choices
from simulator.magic_city.letters import EVENT, HIRELING, count_of
from simulator.magic_city.moves import move_of
from simulator.magic_city.plain import FLAT, PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.state import NO_CARD, Rules, Seat, Table
from strategies.magic_city.outlook import hurry
from strategies.magic_city.stages import card_cost
from strategies.magic_city.tables import Rating, Stage
from strategies.magic_city.values import Choice, consider, value_of
from strategies.magic_city.weights import Weights


class Fit(Record):
    """What the cards that I own add to the worth of another."""

    by_type: Array[float] = array(4)
    by_counted: Array[float] = array(FLAT + 1)


@kernel
def _find_fit(fit: Fit, table: Table, me: Seat, w: Weights) -> None:
    player = view.my_player(table)
    for card_type in range(4):
        fit.by_counted[card_type] = w.synergy * count_of(me.owned_letters, card_type)
    fit.by_type[HIRELING] += w.first_hireling / (1 + count_of(me.owned_letters, HIRELING))
    fit.by_type[EVENT] += w.first_event / (1 + count_of(me.owned_letters, EVENT))
    fit.by_counted[PER_RESERVE_CARD] = w.reserve_synergy * player.reserve.length
    fit.by_counted[PER_CHALLENGE] = player.completed


@kernel
def _fitting(fit: Fit, rating: Rating) -> float:
    return fit.by_type[rating.type] + rating.each * fit.by_counted[rating.counted]


@kernel
def choose_pick(choice: Choice, table: Table, me: Seat, w: Weights) -> None:
    fit = scratch(Fit)
    _find_fit(fit, table, me, w)
    for place in range(me.pack.length):
        rating = w.tables.ratings[me.pack.cards[place]]
        points = rating.opening + _fitting(fit, rating)
        consider(choice, value_of(points) + move_of(m.PICK, me.pack.cards[place]))


@kernel
def choose_purchase(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    consider(choice, move_of(m.DONE))
    if not w.abstains:
        cost = view.price(table, rules, table.rows) * card_cost(rules, w)
        timing = hurry(table, rules, w, stage) if table.rows < 3 else 0.0
        consider_market(choice, table, me, rules, w, stage, timing - cost)


@kernel
def consider_market(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage, extra: float
) -> None:
    fit, kind = scratch(Fit), m.BUY if table.decision == m.TO_BUY else m.GAIN
    _find_fit(fit, table, me, w)
    start, stop = market_choices(table, rules)
    for slot in range(start, stop):
        if view.card_at(table, slot) != NO_CARD:
            rating = w.tables.ratings[view.card_at(table, slot)]
            points = (rating.worth + _fitting(fit, rating) - w.tables.threshold) * stage.uses
            consider(choice, value_of(points + extra) + move_of(kind, slot))


@kernel
def choose_loss(choice: Choice, table: Table, me: Seat, w: Weights) -> None:
    """Discard or trash the weakest card."""
    kind = m.TRASH if table.decision == m.TO_TRASH else m.DISCARD
    for place in range(me.hand.length):
        rating = w.tables.ratings[me.hand.cards[place]]
        if not table.other_types >> rating.type & 1:
            consider(choice, move_of(kind, me.hand.cards[place]) - value_of(rating.worth))
