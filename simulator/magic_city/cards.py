"""How cards pass between a player's deck, hand, reserve and discards, and how points are scored."""

from simulator.cards.piles import move_all, push, remove, remove_at
from simulator.jit.kernels import kernel
from simulator.luck import random_below, start_stream
from simulator.magic_city.letters import letter
from simulator.magic_city.state import DRAWN, MAX_SEATS, Design, Player, Rules, State, Table

# Streams of luck. Each shuffle of each player's deck has one of its own, from SHUFFLES on.
MARKET_LUCK, ELECTION_LUCK, CHALLENGE_LUCK, SHUFFLES = range(4)


@kernel
def draw_cards(state: State, seat: int, count: int) -> None:
    """When the deck runs out the discards become a new one; with none left, draw fewer."""
    player, me = state.table.players[seat], state.seats[seat]
    for _ in range(min(count, me.deck.length + player.discards.length)):
        if me.deck.length == 0:
            _reshuffle(state, seat)
        card = remove_at(me.deck, random_below(state.draw_rngs[seat], me.deck.length))
        push(me.hand, card)
        state.usage[card][DRAWN] += 1
    player.hand_count, player.deck_count = me.hand.length, me.deck.length


@kernel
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


@kernel
def enter_reserve(player: Player, rules: Rules, card: int) -> None:
    push(player.reserve, card)
    _count_in_reserve(player, rules.designs[card], 1)


@kernel
def leave_reserve(player: Player, rules: Rules, card: int) -> None:
    remove(player.reserve, card)
    _count_in_reserve(player, rules.designs[card], -1)


@kernel
def discard_from_reserve(player: Player, rules: Rules, card: int) -> None:
    leave_reserve(player, rules, card)
    push(player.discards, card)


@kernel
def _count_in_reserve(player: Player, design: Design, sign: int) -> None:
    player.extra_hand += sign * design.extra_hand
    player.extra_reserve += sign * design.extra_reserve
    player.immunities += sign * design.immune
    player.any_letters += sign * design.any_letter
    player.reserve_letters += 0 if design.any_letter else sign * letter(design.type)


@kernel
def take_back(state: State, rules: Rules, seat: int, card: int) -> None:
    player = state.table.players[seat]
    leave_reserve(player, rules, card)
    push(state.seats[seat].hand, card)
    player.hand_count += 1
    player.known[card] += 1


@kernel
def score(table: Table, seat: int, source: int, points: int) -> None:
    table.scores[seat] += points
    table.players[seat].points[source] += points
