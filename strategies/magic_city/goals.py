"""Challenges: which one to work towards, and what that means for the reserve."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Record
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.letters import count_of, letter_count, missing
from simulator.magic_city.moves import move_of
from simulator.magic_city.plain import PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.state import Design, Player, Rules, Seat, Table
from strategies.magic_city.outlook import owned_counts, points_per
from strategies.magic_city.tables import Stage
from strategies.magic_city.values import POINT, Choice, consider, scaled, value_in, value_of
from strategies.magic_city.weights import Weights

_PLAY_COST = 2 * POINT  # roughly what it costs to put a card back in the reserve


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
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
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
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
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
def choose_spending(choice: Choice, table: Table, rules: Rules, stage: Stage) -> None:
    reserve = view.my_player(table).reserve
    for place in range(reserve.length):
        card = reserve.cards[place]
        if view.can_spend(table, rules, card):
            kept = value_in(stage.reserving[card]) + _PLAY_COST * rules.designs[card].any_letter
            consider(choice, move_of(m.SPEND, card) - kept)


@kernel
def choose_swap(choice: Choice, table: Table, rules: Rules) -> None:
    """Swap away what a rival is nearer to than I am."""
    for slot in range(rules.open_challenges):
        if table.row[slot] != s.NO_CHALLENGE:
            challenge, value = rules.challenges[table.row[slot]], 0
            for seat in range(rules.players):
                short = min(view.letters_short(table.players[seat], challenge.letters), 4)
                side = 2 if seat != table.to_move else -3
                value += side * challenge.points * (POINT >> short + 1)
            consider(choice, value + move_of(m.SWAP, slot))
