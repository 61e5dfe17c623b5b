"""The row of challenges: turning up, swapping and completing."""

from simulator.cards.effect import enqueue
from simulator.jit.kernels import kernel, seldom
from simulator.magic_city import state as s
from simulator.magic_city.cards import discard_from_reserve, score
from simulator.magic_city.effects import NOWHERE
from simulator.magic_city.letters import letter, letter_count
from simulator.magic_city.moves import TO_SPEND
from simulator.magic_city.state import Rules, Seat, State, Table
from simulator.magic_city.triggers import fire
from simulator.magic_city.view import can_complete, challenge_letters, next_letter
from simulator.magic_city.words import YOU_COMPLETE

CLOG_LETTERS = 4  # a row is clogged when no challenge in it is shorter


@kernel
def turn_up(state: State, slot: int) -> None:
    """With the challenge deck empty, the slot stays empty."""
    table = state.table
    table.row[slot] = s.NO_CHALLENGE
    if table.challenges_left:
        table.row[slot] = state.challenge_deck[state.challenge_top]
        state.challenge_top = (state.challenge_top + 1) % s.MAX_CHALLENGES
        table.challenges_left -= 1
        if not table.offers.first_round[table.row[slot]]:
            table.offers.first_round[table.row[slot]] = table.rounds


@kernel
def swap(state: State, slot: int) -> None:
    """The challenge goes under the deck before its replacement is drawn."""
    table = state.table
    bottom = (state.challenge_top + table.challenges_left) % s.MAX_CHALLENGES
    state.challenge_deck[bottom] = table.row[slot]
    table.challenges_left += 1
    turn_up(state, slot)


@kernel
def any_open(table: Table, rules: Rules) -> bool:
    found = False
    for slot in range(rules.open_challenges):
        found |= table.row[slot] != s.NO_CHALLENGE
    return found


@kernel
def any_to_complete(table: Table, me: Seat, rules: Rules) -> bool:
    if table.players[table.active].reserve.length == 0:
        return False
    found = False
    for slot in range(rules.open_challenges):
        found |= can_complete(table, me, rules, slot)
    return found


@kernel
def complete(state: State, rules: Rules, slot: int) -> None:
    """The player chooses a card for each letter, unless the challenge takes the whole reserve."""
    table = state.table
    player = table.players[table.active]
    table.slot, table.owed = slot, challenge_letters(table, state.seats[table.active], rules, slot)
    if letter_count(table.owed) < player.reserve.length:
        table.decision = TO_SPEND
        return
    while player.reserve.length:
        discard_from_reserve(player, rules, player.reserve.cards[0])
    _reward(state, rules)


@kernel
def spend(state: State, rules: Rules, card: int) -> None:
    table = state.table
    discard_from_reserve(table.players[table.active], rules, card)
    table.owed -= letter(next_letter(table))
    if table.owed:
        table.decision = TO_SPEND
    else:
        _reward(state, rules)


@seldom
def _reward(state: State, rules: Rules) -> None:
    table, seat = state.table, state.table.active
    table.players[seat].completed += 1
    score(table, seat, s.FROM_EFFECTS, table.players[seat].challenge_bonus)
    number = table.row[table.slot]
    table.offers.completed_by[number] = seat + 1
    score(table, seat, s.FROM_CHALLENGES, rules.challenges[number].points)
    turn_up(state, table.slot)
    reward = rules.challenges[number].reward
    if reward:
        enqueue(table.effect, seat, reward, NOWHERE, rules.texts.starts[reward])
    fire(table, rules, seat, YOU_COMPLETE)


@kernel
def count_round_on_offer(table: Table, rules: Rules) -> None:
    """For the records, as a round begins."""
    clogged = any_open(table, rules)
    for slot in range(rules.open_challenges):
        if table.row[slot] != s.NO_CHALLENGE:
            table.offers.rounds_open[table.row[slot]] += 1
            clogged &= letter_count(rules.challenges[table.row[slot]].letters) >= CLOG_LETTERS
    table.clogged_rounds += clogged
