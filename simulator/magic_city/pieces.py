"""How Magic City's pieces move: cards, workers, the market and the challenges."""

from simulator.cards.piles import Pile, move_all, pop, push, remove, remove_at
from simulator.cards.steps import enqueue, fire_card, fire_pile
from simulator.cards.vocabulary import ANY_TYPE, ANYWHERE, ON_TABLE
from simulator.game import OVER
from simulator.jit.kernels import cold, kernel
from simulator.jit.records import Array
from simulator.luck import random_below, start_stream
from simulator.magic_city import effects
from simulator.magic_city import state as s
from simulator.magic_city.effects import (
    BOUGHT,
    DISCARDED,
    GAINED,
    NOWHERE,
    RESERVED,
    TRASHED,
    YOU_BUY,
    YOU_COMPLETE,
)
from simulator.magic_city.moves import TO_SPEND
from simulator.magic_city.state import (
    ACQUIRED,
    BY_CLEAN_UP,
    BY_EFFECTS,
    CLEAN_UP_PHASE,
    DRAWN,
    GENERIC_MARKET,
    MARKET_1,
    MAX_SEATS,
    NO_CARD,
    OFFERED,
    TURN_ORDER,
    Player,
    Rules,
    Seat,
    State,
    Table,
    letter,
    letter_count,
)
from simulator.magic_city.view import (
    GENERIC_SLOT,
    can_complete,
    card_at,
    challenge_letters,
    next_letter,
)

# Telling cards that something has happened. What they do waits for the effect in hand to end.


@kernel
def awaited(rules: Rules, event: int) -> bool:
    """Whether any text of the game waits for it, which few do."""
    return rules.lists.events >> event & 1 == 1


@kernel
def fire(table: Table, rules: Rules, seat: int, event: int, about: int = ANY_TYPE) -> None:
    """For a seat's cards on the table, and then those in its reserve."""
    if awaited(rules, event):
        player = table.players[seat]
        fire_pile(table.effect, rules.texts, player.ongoing, seat, event, ON_TABLE, about)
        fire_pile(table.effect, rules.texts, player.reserve, seat, event, RESERVED, about)


@kernel
def fire_own(table: Table, rules: Rules, seat: int, card: int, event: int, now: int) -> None:
    """For the card that it happened to, which is `now` in that place."""
    if awaited(rules, event):
        fire_card(table.effect, rules.texts, card, seat, event, ANYWHERE, now)


# How cards pass between a player's deck, hand, reserve and discards, and how points are scored.


# Streams of luck. Each shuffle of each player's deck has one of its own, from SHUFFLES on.
MARKET_LUCK, ELECTION_LUCK, CHALLENGE_LUCK, SHUFFLES = range(4)
DICE_LUCK, AGENDA_LUCK = 1 << 40, 1 << 41


@kernel
def draw_cards(state: State, seat: int, count: int) -> int:
    return draw_into(state, seat, count, state.seats[seat].hand)


@kernel
def draw_into(state: State, seat: int, count: int, pile: Pile) -> int:
    """When the deck runs out the discards become a new one. Returns how many could be drawn."""
    player, me = state.table.players[seat], state.seats[seat]
    count = min(count, me.deck.length + player.discards.length)
    for _ in range(count):
        if me.deck.length == 0:
            _reshuffle(state, seat)
        if player.on_top:
            card, player.on_top = pop(me.deck), player.on_top - 1
        else:
            card = remove_at(me.deck, random_below(state.draw_rngs[seat], me.deck.length))
        push(pile, card)
        state.usage[card][DRAWN] += 1
    player.hand_count, player.deck_count = me.hand.length, me.deck.length
    return count


@cold
def _reshuffle(state: State, seat: int) -> None:
    player = state.table.players[seat]
    for place in range(player.discards.length):
        player.known[player.discards.cards[place]] += 1
    move_all(player.discards, state.seats[seat].deck)
    state.shuffles[seat] += 1
    shuffle_deck(state, seat)


@kernel
def shuffle_deck(state: State, seat: int) -> None:
    """A deck keeps no order, so a shuffle is a new stream to draw by."""
    purpose = SHUFFLES + MAX_SEATS * state.shuffles[seat] + seat
    start_stream(state.draw_rngs[seat], state.luck, purpose)


@kernel
def leave_hand(state: State, seat: int, card: int) -> None:
    player = state.table.players[seat]
    remove(state.seats[seat].hand, card)
    player.hand_count -= 1
    player.known[card] = max(0, player.known[card] - 1)


@kernel
def enter_hand(state: State, seat: int, card: int) -> None:
    """In plain sight."""
    player = state.table.players[seat]
    push(state.seats[seat].hand, card)
    player.hand_count += 1
    player.known[card] += 1


@kernel
def put_on_deck(state: State, seat: int, card: int) -> None:
    player, me = state.table.players[seat], state.seats[seat]
    remove(me.hand, card)
    push(me.deck, card)
    player.hand_count, player.deck_count = me.hand.length, me.deck.length
    player.on_top += 1


@kernel
def keep(state: State, seat: int, card: int) -> None:
    """One of the cards that it is looking at."""
    player, me = state.table.players[seat], state.seats[seat]
    remove(me.pack, card)
    push(me.hand, card)
    player.hand_count, player.pack_count = me.hand.length, me.pack.length


@kernel
def discard_the_rest(state: State, seat: int) -> None:
    player, pack = state.table.players[seat], state.seats[seat].pack
    for place in range(pack.length):
        player.known[pack.cards[place]] = max(0, player.known[pack.cards[place]] - 1)
    move_all(pack, player.discards)
    player.pack_count = 0


@kernel
def discard_card(state: State, seat: int, card: int) -> None:
    leave_hand(state, seat, card)
    push(state.table.players[seat].discards, card)


@kernel
def discard_hand(state: State, seat: int) -> None:
    hand = state.seats[seat].hand
    while hand.length:
        discard_card(state, seat, hand.cards[0])


@kernel
def trash_card(state: State, rules: Rules, seat: int, card: int) -> None:
    """Put out of the game a card that has left one of the seat's piles."""
    push(state.table.trash, card)
    state.seats[seat].owned_letters -= letter(rules.designs[card].type)
    fire_own(state.table, rules, seat, card, TRASHED, effects.NOWHERE)


@kernel
def enter_reserve(player: Player, rules: Rules, card: int) -> None:
    push(player.reserve, card)
    _count_in_reserve(player, rules, card, 1)


@kernel
def leave_reserve(player: Player, rules: Rules, card: int) -> None:
    remove(player.reserve, card)
    _count_in_reserve(player, rules, card, -1)


@kernel
def discard_from_reserve(player: Player, rules: Rules, card: int) -> None:
    leave_reserve(player, rules, card)
    push(player.discards, card)


@kernel
def _count_in_reserve(player: Player, rules: Rules, card: int, sign: int) -> None:
    design = rules.designs[card]
    if design.plain:  # Its own fields are quicker to reach.
        player.extra_hand += sign * design.extra_hand
        player.extra_reserve += sign * design.extra_reserve
        player.immunities += sign * design.immune
    else:
        add_standing(player, rules.texts.of[card].standing[effects.RESERVED], sign)
    player.any_letters += sign * design.any_letter
    player.reserve_letters += 0 if design.any_letter else sign * letter(design.type)


@kernel
def add_standing(player: Player, amounts: Array[int], sign: int) -> None:
    player.extra_hand += sign * amounts[effects.LARGER_HAND]
    player.extra_reserve += sign * amounts[effects.LARGER_RESERVE]
    player.immunities += sign * (amounts[effects.IMMUNE] > 0)
    player.discount += sign * amounts[effects.DISCOUNT]
    player.challenge_bonus += sign * amounts[effects.BONUS]
    player.toll += sign * amounts[effects.PAY_MORE]


@cold
def end_what_lasts_a_round(player: Player, rules: Rules) -> None:
    """Of the cards at work on the table only those that stay are left, and they count afresh."""
    ongoing, kept = player.ongoing, 0
    player.extra_hand = player.extra_reserve = player.immunities = player.discount = 0
    player.challenge_bonus = player.toll = player.surcharge = 0
    for place in range(ongoing.length):
        card = ongoing.cards[place]
        if rules.texts.of[card].stays:
            ongoing.cards[kept], kept = card, kept + 1
            add_standing(player, rules.texts.of[card].standing[ON_TABLE], 1)
        else:
            push(player.discards, card)
    ongoing.length = kept
    for place in range(player.reserve.length):
        add_standing(
            player, rules.texts.of[player.reserve.cards[place]].standing[effects.RESERVED], 1
        )


@kernel
def take_back(state: State, rules: Rules, seat: int, card: int) -> None:
    leave_reserve(state.table.players[seat], rules, card)
    enter_hand(state, seat, card)


@kernel
def add_points(table: Table, seat: int, source: int, points: int) -> None:
    table.scores[seat] += points
    table.players[seat].points[source] += points


# Workers, and the room on the board.


TURN_ORDER_PLACES = 4
MARKET_PLACES = 2


@kernel
def single_places(rules: Rules, spot: int) -> int:
    if spot == TURN_ORDER:
        return TURN_ORDER_PLACES
    return MARKET_PLACES if MARKET_1 <= spot <= GENERIC_MARKET else rules.single_places


@kernel
def place_worker(table: Table, rules: Rules, seat: int, spot: int) -> None:
    """Take a single place, or the double if the singles are full."""
    player, bit = table.players[seat], 1 << spot
    if table.full & bit:
        table.doubled |= bit
        player.doubles |= bit
        player.pool -= 2
    else:
        table.singles[spot] += 1
        table.full |= bit if table.singles[spot] == single_places(rules, spot) else 0
        player.pool -= 1
    player.placed[spot] += 1
    player.held |= bit


@kernel
def recall(table: Table, seat: int, spot: int) -> None:
    """Give up one place. A double goes back whole."""
    player, bit = table.players[seat], 1 << spot
    if player.doubles & bit:
        table.doubled &= ~bit
        player.doubles &= ~bit
        player.pool += 2
    else:
        table.singles[spot] -= 1
        table.full &= ~bit
        player.pool += 1
    player.placed[spot] -= 1
    if player.placed[spot] == 0:
        player.held &= ~bit
    if seat == table.active:  # a place acts only if it is held without a break
        table.due &= player.held
        table.due_twice &= ~bit


@kernel
def hire(player: Player, rules: Rules, count: int) -> int:
    """Returns how many it gained."""
    hired = max(0, min(count, rules.max_workers - player.workers))
    player.workers += hired
    player.pool += hired
    return hired


# The sliding market, and the Election that ends the game.


@kernel
def acquire(state: State, rules: Rules, slot: int, bought: bool) -> None:
    """A bought or taken card goes to the discards of the seat to move."""
    table, seat = state.table, state.table.to_move
    card = card_at(table, slot)
    push(table.players[seat].discards, card)
    fire_own(table, rules, seat, card, GAINED, DISCARDED)
    if bought:
        fire_own(table, rules, seat, card, BOUGHT, DISCARDED)
        fire(table, rules, seat, YOU_BUY, rules.designs[card].type)
    state.seats[seat].owned_letters += letter(rules.designs[card].type)
    state.usage[card][ACQUIRED] += 1
    if slot >= GENERIC_SLOT:
        table.generics[card] -= 1
    else:
        _slide(state, rules, slot, state.taken_by)


@kernel
def advance_market(state: State, rules: Rules) -> None:
    """Discard the card in slot 1."""
    if state.table.market[0] != NO_CARD:
        push(state.table.market_discards, state.table.market[0])
        _slide(state, rules, 0, BY_CLEAN_UP if state.table.phase == CLEAN_UP_PHASE else BY_EFFECTS)


@kernel
def _slide(state: State, rules: Rules, gap: int, cause: int) -> None:
    market, last = state.table.market, 3 * rules.market_row_size - 1
    for slot in range(gap, last):
        market[slot] = market[slot + 1]
    state.draws_by[cause] += not state.table.election_drawn
    market[last] = _draw(state, rules)


@kernel
def _draw(state: State, rules: Rules) -> int:
    """The market deck's top card; NO_CARD from the Election on."""
    table = state.table
    if table.election_drawn:
        return NO_CARD
    table.draws += 1
    if table.draws == state.election_draw:
        table.election_drawn = True
        if not rules.finish_round or table.phase == CLEAN_UP_PHASE:
            table.to_move = OVER
        return NO_CARD
    card = pop(table.delayed if table.delayed.length else state.market_deck)
    state.usage[card][OFFERED] += 1
    return card


@kernel
def delay(state: State) -> bool:
    """Put the latest market discard back on top of the deck, if there is one."""
    table = state.table
    if table.election_drawn or table.market_discards.length == 0:
        return False
    push(table.delayed, pop(table.market_discards))
    table.draws -= 1
    state.draws_by[BY_EFFECTS] -= 1
    return True


# The row of challenges: turning up, swapping and completing.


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


@cold
def _reward(state: State, rules: Rules) -> None:
    table, seat = state.table, state.table.active
    table.players[seat].completed += 1
    add_points(table, seat, s.FROM_EFFECTS, table.players[seat].challenge_bonus)
    number = table.row[table.slot]
    table.offers.completed_by[number] = seat + 1
    add_points(table, seat, s.FROM_CHALLENGES, rules.challenges[number].points)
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
