"""What each verb does for a seat.

Each returns the decision that it needs, or else whether it was done in full.
"""

from simulator.cards.effect import DONE, FELL_SHORT, copy_text
from simulator.cards.piles import Pile, push, remove
from simulator.cards.steps import Step
from simulator.cards.vocabulary import ANY_TYPE, ON_TABLE
from simulator.jit.kernels import kernel, seldom
from simulator.magic_city import cards, effects, market, view, workers
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.challenges import any_open
from simulator.magic_city.counts import cards_of, pile_of_this, this_is_there
from simulator.magic_city.letters import letter_count
from simulator.magic_city.state import Rules, State, Table

_MOST_BONUS = 100_000  # for each challenge, which keeps a score within what a record holds


@kernel
def _if(possible: bool, outcome: int = DONE) -> int:
    return outcome if possible else FELL_SHORT


# Cards


def draw(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(cards.draw_cards(state, seat, amount) == amount)


def draw_to(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(cards.draw_cards(state, seat, amount - state.seats[seat].hand.length) > 0)


def look(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    """With no more cards than it may keep, it keeps them unasked."""
    table, pack = state.table, state.seats[seat].pack
    seen = cards.draw_into(state, seat, amount, pack)
    table.players[seat].pack_count, table.owed = seen, step.second
    if seen > step.second:
        return m.TO_KEEP
    while pack.length:
        cards.keep(state, seat, pack.cards[0])
    return _if(seen > 0)


def play(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    table = state.table
    may = seat == table.active and letter_count(table.players[seat].played_letters) < s.MAX_PLAYS
    table.plays_left += amount if may else 0
    return _if(may)


@kernel
def _pick(table: Table, rules: Rules, pile: Pile, step: Step, decision: int) -> int:
    """Asks for a card of the step's type from a pile, if there is one."""
    if cards_of(rules, pile, step.card_type) == 0:
        return FELL_SHORT
    table.other_types = 0 if step.card_type == ANY_TYPE else ~(1 << step.card_type)
    return decision


def trash(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _pick(state.table, rules, state.seats[seat].hand, step, m.TO_TRASH)


def discard(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _pick(state.table, rules, state.seats[seat].hand, step, m.TO_DISCARD)


def discard_to(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    over = state.seats[seat].hand.length - amount
    state.table.effect.units_left = int(over > 1)
    return _if(over > 0, m.TO_DISCARD)


def put_back(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _pick(state.table, rules, state.seats[seat].hand, step, m.TO_PUT_BACK)


def stow(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    if not view.reserve_has_room(state.table.players[seat], rules):
        return FELL_SHORT
    return _pick(state.table, rules, state.seats[seat].hand, step, m.TO_STOW)


def return_(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _pick(state.table, rules, state.table.players[seat].discards, step, m.TO_RETURN)


def copy(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    """A card that has just been played does not mean itself."""
    effect, player = state.table.effect, state.table.players[seat]
    is_own_play = effect.resolved == 0 and effect.source < s.SPOT_TEXTS
    card = player.played_before if is_own_play else player.last_played
    return copy_text(effect, card - 1) if card else FELL_SHORT


def grow_hand(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    player = state.table.players[seat]
    room = max(0, rules.max_hand_size - rules.hand_size - player.hand_gain)
    player.hand_gain += min(amount, room)
    return _if(amount <= room)


def grow_reserve(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    player = state.table.players[seat]
    room = max(0, rules.max_reserve_size - rules.reserve_size - player.reserve_gain)
    player.reserve_gain += min(amount, room)
    return _if(amount <= room)


# This card


@kernel
def _lift_this(table: Table, rules: Rules, destination: int) -> bool:
    """Takes the card that is being resolved out of its pile, if it is still there."""
    effect, player = table.effect, table.players[table.effect.owner]
    if not this_is_there(table):
        return False
    if effect.place == effects.RESERVED:
        cards.leave_reserve(player, rules, effect.source)
    else:
        remove(pile_of_this(table), effect.source)
    if effect.place == ON_TABLE:
        cards.add_standing(player, rules.texts.of[effect.source].standing[ON_TABLE], -1)
    effect.place = destination
    return True


@seldom
def trash_this(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    if not _lift_this(state.table, rules, effects.NOWHERE):
        return FELL_SHORT
    cards.trash_card(state, rules, seat, state.table.effect.source)
    return DONE


def reserve_this(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    table, player = state.table, state.table.players[seat]
    fits = table.effect.place != effects.RESERVED and view.reserve_has_room(player, rules)
    if not (fits and _lift_this(table, rules, effects.RESERVED)):
        return FELL_SHORT
    cards.enter_reserve(player, rules, table.effect.source)
    return DONE


def discard_this(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    """It waits on the table for phase 4, or it could be drawn and played again without end."""
    if not _lift_this(state.table, rules, effects.PLAYED):
        return FELL_SHORT
    push(state.table.players[seat].played, state.table.effect.source)
    return DONE


# Points


@kernel
def _change_score(table: Table, seat: int, points: int) -> int:
    text, source = table.effect.source, s.FROM_EFFECTS
    if text >= s.AGENDA_TEXTS:
        source = s.FROM_AGENDA if text < s.REWARD_TEXTS else s.FROM_REWARDS
    elif text >= s.SPOT_TEXTS:
        source = s.FROM_SPOT
    total, part = table.scores[seat], table.players[seat].points[source]
    change = min(points, max(0, s.MAX_POINTS - max(total, part)))
    change = max(change, -total, -s.MAX_POINTS - part)
    cards.score(table, seat, source, change)
    return _if(change == points)


def score(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _change_score(state.table, seat, amount)


def lose(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _change_score(state.table, seat, -amount)


# For the rest of the round


def discount(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.players[seat].discount += amount
    return DONE


def pay_more(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.players[seat].surcharge += amount
    return DONE


def bonus(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    player = state.table.players[seat]
    player.challenge_bonus = min(player.challenge_bonus + amount, _MOST_BONUS)
    return DONE


def immune(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.players[seat].immunities += 1
    return DONE


# Workers


def place(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(view.placeable(state.table) != 0, m.TO_PLACE)


def recall(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(state.table.players[seat].held != 0, m.TO_RECALL)


def move(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(view.can_move(state.table, state.table.players[seat]), m.TO_MOVE)


def hire(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(workers.hire(state.table.players[seat], rules, amount) == amount)


# Attacks on a chosen target


@kernel
def _aim(table: Table, rules: Rules, decision: int) -> int:
    for seat in range(0 if view.is_disarmed(table, table.to_move) else rules.players):
        if view.can_attack(table, rules, seat) and _has_to_lose(table, seat, decision):
            return decision
    return FELL_SHORT


@kernel
def _has_to_lose(table: Table, seat: int, decision: int) -> int:
    rival = table.players[seat]
    if decision in (m.TO_EVICT, m.TO_KNOCK):
        return rival.held if decision == m.TO_EVICT else rival.reserve.length
    return table.scores[seat] if decision == m.TO_TAKE_POINT else rival.hand_count


def evict(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _aim(state.table, rules, m.TO_EVICT)


def knock(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _aim(state.table, rules, m.TO_KNOCK)


def take(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _aim(state.table, rules, m.TO_TAKE_POINT)


def steal(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _aim(state.table, rules, m.TO_STEAL)


# The market and the challenges


def gain(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.rows = amount
    return _if(state.table.market[0] != s.NO_CARD, m.TO_GAIN)


def buy(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.rows = amount - 1
    return _if(view.can_buy(state.table, rules, amount - 1), m.TO_BUY)


def buy_generic(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    state.table.rows = 3
    return _if(view.can_buy(state.table, rules, 3), m.TO_BUY)


def swap(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(any_open(state.table, rules), m.TO_SWAP)


def advance(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    market.advance_market(state, rules)
    return DONE


def delay(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    if not market.delay(state):
        return FELL_SHORT
    trash_this(state, rules, seat, amount, step)
    return DONE


FUNCTIONS = {
    effects.DRAW: draw, effects.PLAY: play, effects.TRASH: trash, effects.GAIN: gain,
    effects.DISCOUNT: discount, effects.SCORE: score, effects.PLACE: place, effects.RECALL: recall,
    effects.MOVE: move, effects.HIRE: hire, effects.EVICT: evict, effects.DISCARD: discard,
    effects.KNOCK: knock, effects.TAKE: take, effects.SWAP: swap, effects.ADVANCE: advance,
    effects.DELAY: delay, effects.LOSE: lose, effects.RETURN: return_, effects.LOOK: look,
    effects.PUT_BACK: put_back, effects.STEAL: steal, effects.COPY: copy,
    effects.TRASH_THIS: trash_this, effects.RESERVE_THIS: reserve_this,
    effects.DISCARD_THIS: discard_this, effects.STOW: stow, effects.DRAW_TO: draw_to,
    effects.DISCARD_TO: discard_to, effects.GROW_HAND: grow_hand,
    effects.GROW_RESERVE: grow_reserve, effects.BUY: buy, effects.BUY_GENERIC: buy_generic,
    effects.PAY_MORE: pay_more, effects.BONUS: bonus, effects.IMMUNE: immune,
}  # fmt: skip
