"""What a card's text does: each verb, the attacks, and playing a card.

Each returns the decision that it needs, or else whether it was done in full.
"""

from simulator.cards.interpreter import interpreter
from simulator.cards.piles import Pile, has_card, push, remove
from simulator.cards.steps import (
    DONE,
    FELL_SHORT,
    Step,
    abandon,
    begin,
    copy_text,
    fire_card,
    waits_for,
)
from simulator.cards.vocabulary import ANY_TYPE, ANYWHERE, ON_TABLE
from simulator.game import OVER
from simulator.jit.kernels import cold, kernel
from simulator.luck import random_below
from simulator.magic_city import effects, pieces, view
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.effects import (
    ATTACKED,
    DELAY,
    DISCARDED,
    ELECTION,
    NOWHERE,
    PLAYED,
    REACTION,
    RESERVED,
    WORDS,
    YOU_PLACE,
    YOU_PLAY,
)
from simulator.magic_city.pieces import (
    add_points,
    add_standing,
    advance_market,
    any_open,
    awaited,
    discard_card,
    discard_from_reserve,
    draw_cards,
    draw_into,
    enter_hand,
    enter_reserve,
    fire,
    fire_own,
    keep,
    leave_hand,
    leave_reserve,
    trash_card,
)
from simulator.magic_city.state import (
    EVENT,
    HIRELING,
    TAKEN,
    Rules,
    Seat,
    State,
    Table,
    letter,
    letter_count,
)
from simulator.magic_city.view import cards_of, count, next_seat, pile_of_this, this_is_there

# What each verb does for a seat.


_MOST_BONUS = 100_000  # for each challenge, which keeps a score within what a record holds


@kernel
def _if(possible: bool, outcome: int = DONE) -> int:
    return outcome if possible else FELL_SHORT


# Cards


def draw(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(draw_cards(state, seat, amount) == amount)


def draw_to(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    return _if(draw_cards(state, seat, amount - state.seats[seat].hand.length) > 0)


def look(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    """With no more cards than it may keep, it keeps them unasked."""
    table, pack = state.table, state.seats[seat].pack
    seen = draw_into(state, seat, amount, pack)
    table.players[seat].pack_count, table.owed = seen, step.second
    if seen > step.second:
        return m.TO_KEEP
    while pack.length:
        keep(state, seat, pack.cards[0])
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
        leave_reserve(player, rules, effect.source)
    else:
        remove(pile_of_this(table), effect.source)
    if effect.place == ON_TABLE:
        add_standing(player, rules.texts.of[effect.source].standing[ON_TABLE], -1)
    effect.place = destination
    return True


@cold
def trash_this(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    if not _lift_this(state.table, rules, effects.NOWHERE):
        return FELL_SHORT
    trash_card(state, rules, seat, state.table.effect.source)
    return DONE


def reserve_this(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    table, player = state.table, state.table.players[seat]
    fits = table.effect.place != effects.RESERVED and view.reserve_has_room(player, rules)
    if not (fits and _lift_this(table, rules, effects.RESERVED)):
        return FELL_SHORT
    enter_reserve(player, rules, table.effect.source)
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
    add_points(table, seat, source, change)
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
    return _if(pieces.hire(state.table.players[seat], rules, amount) == amount)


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
    advance_market(state, rules)
    return DONE


def delay(state: State, rules: Rules, seat: int, amount: int, step: Step) -> int:
    if not pieces.delay(state):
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


# Attacks on a chosen target, and what the victim of any attack can do about it.


@kernel
def defend(state: State, rules: Rules, seat: int) -> int:
    """Before each unit of harm to the seat to move. One effect gives it one chance to react."""
    table, effect = state.table, state.table.effect
    if not view.is_exposed(table, seat) or view.is_disarmed(table, effect.owner):
        return FELL_SHORT
    if rules.lists.plain or effect.attacked >> seat & 1 or table.counting_votes:
        return DONE
    effect.attacked |= 1 << seat
    fire(table, rules, seat, ATTACKED)
    return m.TO_REACT if awaited(rules, REACTION) and _can_react(state, rules, seat) else DONE


@cold
def _can_react(state: State, rules: Rules, seat: int) -> bool:
    hand, reserve, found = state.seats[seat].hand, state.table.players[seat].reserve, False
    for place in range(hand.length):
        found |= waits_for(rules.texts.of[hand.cards[place]], REACTION, ANYWHERE)
    for place in range(reserve.length):
        found |= waits_for(rules.texts.of[reserve.cards[place]], REACTION, RESERVED)
    return found


@kernel
def can_react_with(table: Table, me: Seat, rules: Rules, card: int, from_reserve: bool) -> bool:
    if not has_card(view.my_player(table).reserve if from_reserve else me.hand, card):
        return False
    return waits_for(rules.texts.of[card], REACTION, RESERVED if from_reserve else ANYWHERE)


@kernel
def react(state: State, rules: Rules, card: int, from_reserve: bool) -> None:
    table, effect, seat = state.table, state.table.effect, state.table.to_move
    if from_reserve:
        discard_from_reserve(table.players[seat], rules, card)
    else:
        discard_card(state, seat, card)
    effect.shielded |= 1 << seat
    effect.done -= table.pending != 0
    table.pending = 0
    place = RESERVED if from_reserve else ANYWHERE
    fire_card(effect, rules.texts, card, seat, REACTION, place, DISCARDED)


@kernel
def aim(state: State, rules: Rules, move: int) -> None:
    """The target may react once it knows what it stands to lose."""
    table = state.table
    kind, first, second = m.parts(move)
    victim = second if kind in (m.EVICT, m.KNOCK) else first
    if defend(state, rules, victim) == m.TO_REACT:
        table.to_move, table.decision, table.pending = victim, m.TO_REACT, move
    else:
        strike(state, rules, move)


@kernel
def strike(state: State, rules: Rules, move: int) -> None:
    table = state.table
    kind, first, second = m.parts(move)
    table.pending = 0
    if kind == m.EVICT:
        pieces.recall(table, second, first)
    elif kind == m.KNOCK:
        discard_from_reserve(table.players[second], rules, first)
    elif kind == m.TAKE_POINT:
        add_points(table, first, TAKEN, -1)
        add_points(table, table.effect.owner, TAKEN, 1)
    elif kind == m.STEAL:
        _steal(state, rules, table.effect.owner, first)


@cold
def _steal(state: State, rules: Rules, thief: int, victim: int) -> None:
    """Everyone sees the card."""
    hand = state.seats[victim].hand
    card = hand.cards[random_below(state.dice, hand.length)]
    leave_hand(state, victim, card)
    enter_hand(state, thief, card)
    state.seats[victim].owned_letters -= letter(rules.designs[card].type)
    state.seats[thief].owned_letters += letter(rules.designs[card].type)


# Playing a card, resolving texts, and what they score at the Election.


_FUNCTIONS = {verb: kernel(f) if verb <= DELAY else cold(f) for verb, f in FUNCTIONS.items()}
resolve = interpreter(WORDS, _FUNCTIONS, m.TO_CHOOSE, count, defend)


@kernel
def play_card(state: State, rules: Rules, kind: int, card: int, spot: int) -> None:
    """To the reserve, or to the table for exactly one use."""
    table, seat, design = state.table, state.table.active, rules.designs[card]
    player = table.players[seat]
    table.plays_left -= 1
    leave_hand(state, seat, card)
    if kind == m.RESERVE:
        state.usage[card][s.RESERVED] += 1
        enter_reserve(player, rules, card)
        return
    player.played_letters += letter(design.type)
    state.usage[card][s.USED_EFFECT if kind == m.EFFECT else s.USED_PLAIN] += 1
    if not rules.lists.plain:
        _note_play(table, rules, card)
    if kind == m.EFFECT and not design.plain and rules.texts.of[card].lasts:
        push(player.ongoing, card)
        add_standing(player, rules.texts.of[card].standing[ON_TABLE], 1)
        begin(table.effect, seat, card, ON_TABLE, rules.texts.starts[card])
        return
    push(player.played, card)
    if kind == m.EFFECT:
        begin(table.effect, seat, card, PLAYED, rules.texts.starts[card])
    elif design.type == HIRELING:
        place_worker(table, rules, seat, spot)
    elif design.type == EVENT:
        pieces.recall(table, seat, spot)
    else:
        add_points(table, seat, s.FROM_POLITICS, design.points)


@cold
def _note_play(table: Table, rules: Rules, card: int) -> None:
    """Before the card is at work, so that it does not trigger itself."""
    player = table.players[table.active]
    player.played_before, player.last_played = player.last_played, card + 1
    fire(table, rules, table.active, YOU_PLAY, rules.designs[card].type)
    if letter_count(player.played_letters) == s.MAX_PLAYS:
        table.plays_left = 0
        table.effect.cut += 1


@kernel
def place_worker(table: Table, rules: Rules, seat: int, spot: int) -> None:
    pieces.place_worker(table, rules, seat, spot)
    fire(table, rules, seat, YOU_PLACE)


@cold
def count_votes(state: State, rules: Rules) -> None:
    """From the first player: each one's cards in the order of the list, and then its agenda."""
    table = state.table
    abandon(table.effect)
    table.counting_votes = True
    for steps in range(rules.players):
        seat = next_seat(rules, table.first_player, steps)
        for card in range(rules.design_count):
            if rules.texts.of[card].events >> ELECTION & 1:
                for _ in range(_copies_owned(state, seat, card)):
                    _vote(state, rules, seat, card)
        if state.seats[seat].agenda:
            _vote(state, rules, seat, state.seats[seat].agenda)
    table.to_move = OVER


@kernel
def _copies_owned(state: State, seat: int, card: int) -> int:
    player, me, copies = state.table.players[seat], state.seats[seat], 0
    for pile in (me.hand, me.deck, player.reserve, player.played, player.ongoing, player.discards):
        for place in range(pile.length):
            copies += pile.cards[place] == card
    return copies


@kernel
def _vote(state: State, rules: Rules, seat: int, text: int) -> None:
    state.table.to_move = seat
    fire_own(state.table, rules, seat, text, ELECTION, NOWHERE)
    resolve(state, rules)
