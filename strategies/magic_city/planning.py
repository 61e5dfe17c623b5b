"""Choices that pay later: the time left, which cards to own, and which challenge to work for."""

from simulator.cards.piles import Pile
from simulator.jit.kernels import kernel
from simulator.jit.primitives import either, scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.legal import market_choices
from simulator.magic_city.moves import move_of
from simulator.magic_city.packing import FLAT, PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.state import (
    EVENT,
    HIRELING,
    NO_CARD,
    Design,
    Player,
    Rules,
    Seat,
    Table,
    count_of,
    letter_count,
    missing,
)
from simulator.magic_city.view import my_player
from strategies.magic_city.ratings import card_cost
from strategies.magic_city.tables import (
    POINT,
    STAGES,
    STAGES_A_ROUND,
    BestMove,
    Rating,
    Stage,
    consider,
    scaled,
    value_in,
    value_of,
)
from strategies.magic_city.weights import Weights

_PRIOR_ROUNDS = 3  # the expected pace counts for as much as this many rounds seen
_SAFE_LEAD = 3.0  # with no time left, a lead of this much is as good as any
_PLAY_COST = 2 * POINT  # roughly what it costs to put a card back in the reserve


@kernel
def stage_now(table: Table, rules: Rules, w: Weights) -> Stage:
    """By the rounds to come: from where the Election can lie, and how fast the market has moved."""
    draws_left = (max(rules.first_draw, table.draws + 1) + rules.last_draw) / 2 - table.draws
    expected = (1 + abs(w.pace) * rules.players / 2) * _PRIOR_ROUNDS
    rounds = draws_left * (table.rounds - 1 + _PRIOR_ROUNDS) / (max(table.draws, 0) + expected)
    last = either(table.election_drawn, 0, (rules.max_rounds - table.rounds) * STAGES_A_ROUND)
    return w.tables.stages[max(0, min(int(rounds * STAGES_A_ROUND) - 1, last, STAGES - 1))]


@kernel
def hurry(table: Table, rules: Rules, w: Weights, stage: Stage) -> float:
    """The points that one more market draw is worth.

    A short game suits only a leader, and less so one whose workers will widen the lead.
    """
    rival = _best_rival(table, rules)
    lead = table.scores[table.to_move] - table.scores[rival]
    edge = at_work(my_player(table)) - at_work(table.players[rival])
    standing = (lead - w.worker_lead * edge * stage.left) / (_SAFE_LEAD + stage.left)
    return w.haste + abs(w.hurry) * max(-1.0, min(standing, 1.0 * (lead > 0)))


@kernel
def _best_rival(table: Table, rules: Rules) -> int:
    best = 1 if table.to_move == 0 else 0
    for seat in range(1, rules.players):
        best = seat if (seat != table.to_move) & (table.scores[seat] > table.scores[best]) else best
    return best


@kernel
def at_work(player: Player) -> int:
    return player.workers - player.pool


@kernel
def owned_counts(table: Table, me: Seat, w: Weights) -> int:
    """The sum of `Rating.counts` over my cards outside the reserve."""
    player = my_player(table)
    seen = _counts(player.discards, w) + _counts(player.played, w)
    return seen + _counts(me.hand, w) + _counts(me.deck, w)


@kernel
def _counts(pile: Pile, w: Weights) -> int:
    total = 0
    for place in range(pile.length):
        total += w.tables.ratings[pile.cards[place]].counts
    return total


@kernel
def points_per(counts: int, counted: int) -> int:
    """The points that some cards score, between them, for each one of a thing counted."""
    return counts >> 8 * counted & 255


# Building a deck: which cards to draft, buy, gain, pay with and trash.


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
def choose_pick(choice: BestMove, table: Table, me: Seat, w: Weights) -> None:
    fit = scratch(Fit)
    _find_fit(fit, table, me, w)
    for place in range(me.pack.length):
        rating = w.tables.ratings[me.pack.cards[place]]
        points = rating.opening + _fitting(fit, rating)
        consider(choice, value_of(points) + move_of(m.PICK, me.pack.cards[place]))


@kernel
def choose_purchase(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    consider(choice, move_of(m.DONE))
    if not w.abstains:
        cost = view.price(table, rules, table.rows) * card_cost(rules, w)
        timing = hurry(table, rules, w, stage) if table.rows < 3 else 0.0
        consider_market(choice, table, me, rules, w, stage, timing - cost)


@kernel
def consider_market(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage, extra: float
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
def choose_loss(choice: BestMove, table: Table, me: Seat, w: Weights) -> None:
    """Discard or trash the weakest card."""
    kind = m.TRASH if table.decision == m.TO_TRASH else m.DISCARD
    for place in range(me.hand.length):
        rating = w.tables.ratings[me.hand.cards[place]]
        if not table.other_types >> rating.type & 1:
            consider(choice, move_of(kind, me.hand.cards[place]) - value_of(rating.worth))


# Challenges: which one to work towards, and what that means for the reserve.


class Goal(Record):
    """The challenge that pays best for each card still to be reserved."""

    value: int  # of each such card; set it beforehand to pass over lesser goals
    letters: int
    at_hand: int  # the letters that I can reserve without drawing them
    bonus: int  # for any completion
    wanted: int  # the letters that the reserve lacks
    spare: int  # reserve room beyond what they need


@kernel
def find_goal(goal: Goal, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage) -> bool:
    player = view.my_player(table)
    for slot in range(rules.open_challenges):
        number = table.row[slot]
        if number != s.NO_CHALLENGE:
            prize, size = w.tables.prizes[number] + goal.bonus, w.tables.sizes[number]
            if prize > goal.value * max(1, size - player.reserve.length):
                letters = rules.challenges[number].letters
                if _within_reach(letters, player, me, rules):
                    _weigh(goal, player, letters, prize, w, stage)
    if goal.letters:
        short = view.letters_short(player, goal.letters)
        goal.wanted = missing(goal.letters, player.reserve_letters) if short else 0
        goal.spare = view.reserve_limit(player, rules) - player.reserve.length - short
    return goal.letters != 0


@kernel
def _within_reach(letters: int, player: Player, me: Seat, rules: Rules) -> bool:
    growing = rules.cumulative_sizes and view.holds(player, s.RESERVE_SIZE)
    fits = letter_count(letters) <= view.reserve_limit(player, rules) + growing
    return fits & (letter_count(missing(letters, me.owned_letters)) <= player.any_letters)


@kernel
def _weigh(goal: Goal, player: Player, letters: int, prize: int, w: Weights, stage: Stage) -> None:
    wanted = missing(letters, player.reserve_letters)
    short = max(1, letter_count(wanted) - player.any_letters)
    if prize > goal.value * short:
        to_draw = max(0, letter_count(missing(wanted, goal.at_hand)) - player.any_letters)
        in_time = min(1.0, (stage.left + 1) / (to_draw + (short + 1) // 2))
        value = scaled(prize, in_time * in_time / (short * (1 + to_draw * abs(w.missing_letter))))
        if value > goal.value:
            goal.letters, goal.value = letters, value


@kernel
def goal_value(goal: Goal, design: Design, w: Weights) -> int:
    """What reserving a card does for the goal: a letter, more room, or a place wasted."""
    wanted = count_of(goal.wanted, design.type) > 0 or (design.any_letter and goal.wanted != 0)
    if wanted or (design.extra_reserve > 1 and goal.spare < 0):
        return goal.value
    in_the_way = design.extra_reserve == 0 and goal.spare <= 0
    return -scaled(goal.value, abs(w.keep_room)) if in_the_way else 0


@kernel
def choose_take_back(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    """Take back what is in the goal's way, or is now better played than kept."""
    player = view.my_player(table)
    consider(choice, move_of(m.DONE))
    if view.reserve_has_room(player, rules) and _all_stay(player, w, stage):
        return
    goal, counts = scratch(Goal), owned_counts(table, me, w)
    goal.at_hand = me.owned_letters - player.reserve_letters
    goal.bonus = stage.per_challenge * points_per(counts, PER_CHALLENGE)
    find_goal(goal, table, me, rules, w, stage)
    holding = stage.per_reserve_card * points_per(counts, PER_RESERVE_CARD)
    for place in range(player.reserve.length):
        card = player.reserve.cards[place]
        value = (
            _back_in_hand(card, w, stage)
            - holding
            - _worth_to_goal(goal, player, rules.designs[card])
        )
        consider(choice, value + move_of(m.TAKE_BACK, card))


@kernel
def _back_in_hand(card: int, w: Weights, stage: Stage) -> int:
    playing = value_of(w.take_back * (w.tables.ratings[card].worth - w.tables.threshold))
    return playing - value_in(stage.reserving[card])


@kernel
def _all_stay(player: Player, w: Weights, stage: Stage) -> bool:
    stay = True
    for place in range(player.reserve.length):
        stay &= _back_in_hand(player.reserve.cards[place], w, stage) < 0
    return stay


@kernel
def _worth_to_goal(goal: Goal, player: Player, design: Design) -> int:
    """What a reserve card does for the goal."""
    surplus = count_of(player.reserve_letters, design.type) > count_of(goal.letters, design.type)
    if design.any_letter or design.extra_reserve > 0 or not surplus:
        return goal.value
    return -goal.value if goal.spare < 0 else 0


@kernel
def choose_completion(
    choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    player, counts = view.my_player(table), owned_counts(table, me, w)
    bonus = stage.per_challenge * points_per(counts, PER_CHALLENGE)
    per_card = stage.per_reserve_card * points_per(counts, PER_RESERVE_CARD)
    per_card += _mean_lasting(player, w, stage)
    consider(choice, move_of(m.DONE))
    for slot in range(rules.open_challenges):
        if view.can_complete(table, me, rules, slot):
            challenge = rules.challenges[table.row[slot]]
            cost = letter_count(challenge.letters) * per_card
            consider(choice, challenge.points * POINT + bonus - cost + move_of(m.COMPLETE, slot))


@kernel
def _mean_lasting(player: Player, w: Weights, stage: Stage) -> int:
    """What a card of the reserve would still do there, on average."""
    total = 0.0
    for place in range(player.reserve.length):
        total += w.tables.ratings[player.reserve.cards[place]].lasting
    return value_of(total * stage.left / max(1, player.reserve.length))


@kernel
def choose_spending(choice: BestMove, table: Table, rules: Rules, stage: Stage) -> None:
    reserve = view.my_player(table).reserve
    for place in range(reserve.length):
        card = reserve.cards[place]
        if view.can_spend(table, rules, card):
            kept = value_in(stage.reserving[card]) + _PLAY_COST * rules.designs[card].any_letter
            consider(choice, move_of(m.SPEND, card) - kept)


@kernel
def choose_swap(choice: BestMove, table: Table, rules: Rules) -> None:
    """Swap away what a rival is nearer to than I am."""
    for slot in range(rules.open_challenges):
        if table.row[slot] != s.NO_CHALLENGE:
            challenge, value = rules.challenges[table.row[slot]], 0
            for seat in range(rules.players):
                short = min(view.letters_short(table.players[seat], challenge.letters), 4)
                side = 2 if seat != table.to_move else -3
                value += side * challenge.points * (POINT >> short + 1)
            consider(choice, value + move_of(m.SWAP, slot))
