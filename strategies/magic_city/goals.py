"""Challenges: which one to work towards, and what that means for the reserve."""

from simulator.kernels import kernel
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.effects import PER_CHALLENGE, PER_RESERVE_CARD
from simulator.magic_city.letters import count_of, letter_count, missing
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import NO_CHALLENGE, RESERVE_SIZE, Player, Rules, Seat, Table
from simulator.magic_city.view import QUEST_SLOT
from simulator.records import Record
from strategies.magic_city.outlook import Choice, Outlook, consider, counters
from strategies.magic_city.weights import Weights


class Goal(Record):
    """The challenge that pays best for each card still to be reserved."""

    value: float  # of each such card
    letters: int
    wanted: int  # the letters that the reserve lacks
    spare: int  # reserve room beyond what they need


@kernel
def open_quest(me: Seat) -> int:
    return 0 if me.quest_done else me.quest


@kernel
def lacking(me: Seat) -> int:
    """The letters of my quest that I do not own."""
    return missing(open_quest(me), me.owned_letters)


@kernel
def find_goal(
    goal: Goal, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook, in_hand: int
) -> None:
    player = view.my_player(table)
    limit = view.reserve_limit(player, rules)
    largest = limit + (rules.cumulative_sizes and view.holds(player, RESERVE_SIZE))
    bonus = _completion_bonus(w, look)
    for slot in range(0 if me.barred_challenges else rules.open_challenges):
        if table.row[slot] != NO_CHALLENGE:
            challenge = rules.challenges[table.row[slot]]
            within_reach = missing(challenge.letters, me.owned_letters) == 0
            within_reach &= letter_count(challenge.letters) <= largest
            prize = (w.challenge * challenge.points + bonus) * within_reach
            _weigh(goal, player, challenge.letters, prize, w.letter_odds, look.left, in_hand)
    if open_quest(me):
        prize = w.quest * me.quest_lure + bonus
        _weigh(goal, player, me.quest, prize, w.quest_odds, look.left, in_hand)
    goal.wanted = missing(goal.letters, player.reserve_letters)
    short = view.letters_short(player, goal.letters)
    goal.wanted *= short > 0
    goal.spare = limit - player.reserve.length - short


@kernel
def _weigh(
    goal: Goal, player: Player, letters: int, prize: float, odds: float, left: float, in_hand: int
) -> None:
    wanted = missing(letters, player.reserve_letters)
    short = max(1, letter_count(wanted) - player.any_letters)
    if prize > goal.value * short:
        to_draw = max(0, letter_count(missing(wanted, in_hand)) - player.any_letters)
        in_time = min(1.0, (left + 1) / (to_draw + (short + 1) // 2))
        value = prize * in_time * in_time / (short * (1 + to_draw * abs(1 - odds)))
        goal.letters = letters if value > goal.value else goal.letters
        goal.value = max(value, goal.value)


@kernel
def _completion_bonus(w: Weights, look: Outlook) -> float:
    return w.challenge_synergy * counters(look.counters, PER_CHALLENGE) * look.uses


@kernel
def holding_value(w: Weights, look: Outlook) -> float:
    """Of any card in the reserve, for the cards that score by its size."""
    return w.reserve_synergy * counters(look.counters, PER_RESERVE_CARD) * look.uses


@kernel
def parked_value(card: int, w: Weights, look: Outlook) -> float:
    """Of this card lying in the reserve, challenges aside: its effect there, and a leaner deck."""
    rating = w.ratings[card]
    return rating.lasting * look.left + w.thinning * (w.bar - rating.worth) * look.uses


@kernel
def goal_value(goal: Goal, rules: Rules, card: int, w: Weights) -> float:
    """What reserving a card does for the goal: a letter, more room, or a place wasted."""
    design = rules.designs[card]
    wanted = (count_of(goal.wanted, design.type) > 0) | design.any_letter & (goal.wanted != 0)
    makes_room = (design.extra_reserve > 1) & (goal.spare < 0)
    in_the_way = (design.extra_reserve == 0) & (goal.spare <= 0)
    return goal.value * (1.0 if wanted | makes_room else -w.keep_room * in_the_way)


@kernel
def choose_take_back(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook, goal: Goal
) -> None:
    """Take back what is in the goal's way, or is now better played than kept."""
    player = view.my_player(table)
    find_goal(goal, table, me, rules, w, look, me.owned_letters - player.reserve_letters)
    consider(choice, move_of(m.DONE), 0.0)
    for place in range(player.reserve.length):
        card = player.reserve.cards[place]
        value = w.take_back * (w.ratings[card].worth - w.bar)
        value -= parked_value(card, w, look) + holding_value(w, look)
        if _serves(goal, player, rules, card):
            value -= goal.value
        elif goal.spare < 0:
            value += goal.value * w.keep_room
        consider(choice, move_of(m.TAKE_BACK, card), value)


@kernel
def _serves(goal: Goal, player: Player, rules: Rules, card: int) -> bool:
    design = rules.designs[card]
    surplus = count_of(player.reserve_letters, design.type) > count_of(goal.letters, design.type)
    return design.any_letter or design.extra_reserve > 0 or not surplus


@kernel
def choose_completion(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    consider(choice, move_of(m.DONE), 0.0)
    if view.can_complete(table, me, rules, QUEST_SLOT):
        consider(choice, move_of(m.COMPLETE, QUEST_SLOT), 1.0 + abs(me.quest_lure))
    for slot in range(rules.open_challenges):
        if view.can_complete(table, me, rules, slot):
            challenge = rules.challenges[table.row[slot]]
            value = challenge.points + _completion_bonus(w, look)
            value -= letter_count(challenge.letters) * holding_value(w, look)
            value -= _setback(view.my_player(table), me, challenge.letters) * w.play
            consider(choice, move_of(m.COMPLETE, slot), value)


@kernel
def _setback(player: Player, me: Seat, letters: int) -> int:
    """How many letters of my quest would leave the reserve with these."""
    kept = missing(player.reserve_letters, letters)
    before = missing(open_quest(me), player.reserve_letters)
    return letter_count(missing(open_quest(me), kept) - before)


@kernel
def choose_spending(choice: Choice, table: Table, rules: Rules, w: Weights, look: Outlook) -> None:
    reserve = view.my_player(table).reserve
    for place in range(reserve.length):
        card = reserve.cards[place]
        if view.can_spend(table, rules, card):
            value = -parked_value(card, w, look) - w.play * rules.designs[card].any_letter
            consider(choice, move_of(m.SPEND, card), value)


@kernel
def choose_swap(choice: Choice, table: Table, me: Seat, rules: Rules) -> None:
    """Swap away what a rival is nearer to than I am."""
    for slot in range(rules.open_challenges):
        if table.row[slot] != NO_CHALLENGE:
            challenge, value = rules.challenges[table.row[slot]], 0.0
            for seat in range(rules.players):
                short = view.letters_short(table.players[seat], challenge.letters)
                side = 1.0 if seat != table.to_move else 0.0 if me.barred_challenges else -1.5
                value += side * challenge.points / (1 + short * short)
            consider(choice, move_of(m.SWAP, slot), value)
