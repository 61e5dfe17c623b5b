"""How cards pass between a player's deck, hand, reserve and discards, and how points are scored."""

from simulator.cards.piles import Pile, move_all, pop, push, remove, remove_at
from simulator.cards.vocabulary import ON_TABLE
from simulator.jit.kernels import kernel, seldom
from simulator.jit.records import Array
from simulator.luck import random_below, start_stream
from simulator.magic_city import effects, triggers
from simulator.magic_city.letters import letter
from simulator.magic_city.state import DRAWN, MAX_SEATS, Player, Rules, State, Table
from simulator.magic_city.words import TRASHED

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


@seldom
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
    triggers.fire_own(state.table, rules, seat, card, TRASHED, effects.NOWHERE)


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


@seldom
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
def score(table: Table, seat: int, source: int, points: int) -> None:
    table.scores[seat] += points
    table.players[seat].points[source] += points
