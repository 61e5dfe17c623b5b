"""The course of a game: deal, turn, scoring."""

from simulator.bans import lift
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.jit.primitives import clear_record, copy_record, scratch
from simulator.lost_cities.cards import (
    HANDSHAKE,
    MAX_SUITS,
    add_card,
    card_of,
    remove_card,
    suit_and_rank,
)
from simulator.lost_cities.moves import DECK, parts
from simulator.lost_cities.state import (
    HOLD_BACK,
    NEVER_PLAY,
    Rules,
    Seat,
    Side,
    State,
    Table,
    expedition_score,
)
from simulator.luck import Stream, shuffle, start_stream


@kernel
def set_up(state: State, rules: Rules, luck: int) -> None:
    state.luck = luck
    shuffle_deck(state, rules)
    deal(state, rules)


@kernel
def shuffle_deck(state: State, rules: Rules) -> None:
    length = 0
    for suit in range(rules.suits):
        for number in range(rules.lowest_rank - rules.handshakes, rules.highest_rank + 1):
            state.deck[length] = card_of(suit, number if number >= rules.lowest_rank else HANDSHAKE)
            length += 1
    rng = scratch(Stream)
    start_stream(rng, state.luck, state.table.rounds)
    shuffle(state.deck, length, rng)
    state.table.cards_left = length


@kernel
def deal(state: State, rules: Rules) -> None:
    """Clear the table, and give each player a hand from the top of the deck."""
    table = state.table
    for suit in range(rules.suits):
        table.discards[suit].length = 0
        table.off_table.ranks[suit] = rules.numbers | (rules.handshakes > 0)
        table.off_table.handshakes[suit] = rules.handshakes
        lift(table, NEVER_PLAY + suit)
    for seat in range(2):
        clear_record(table.sides[seat])
        clear_record(state.seats[seat].hand)
        for _ in range(rules.hand_size):
            draw_from_deck(state, state.seats[seat])
    table.open_piles = 0
    table.last_turn = table.turns + rules.max_turns
    table.to_move = table.starter


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table = state.table
    seat = table.to_move & 1
    me, side = state.seats[seat], table.sides[seat]
    discards, suit, rank, source = parts(move)
    remove_card(me.hand, suit, rank)
    remove_card(side.known, suit, rank)
    remove_card(table.off_table, suit, rank)
    if discards:
        put_on_pile(table, suit, rank)
    else:
        extend_expedition(side, suit, rank)
    if source == DECK:
        draw_from_deck(state, me)
    else:
        draw_from_pile(table, me, side, source)
    for other in range(MAX_SUITS):
        lift(table, HOLD_BACK + other)
    table.to_move = 1 - seat
    if table.cards_left == 0 or table.turns >= table.last_turn:
        end_deal(state, rules)


@kernel
def extend_expedition(side: Side, suit: int, rank: int) -> None:
    """Numbers must rise, and handshakes go before any number."""
    add_card(side.expeditions, suit, rank)
    side.passed[suit] = (1 << rank) - 1


@kernel
def put_on_pile(table: Table, suit: int, rank: int) -> None:
    pile = table.discards[suit]
    pile.ranks[pile.length] = rank
    pile.length += 1
    table.open_piles |= 1 << suit


@kernel
def draw_from_deck(state: State, me: Seat) -> None:
    state.table.cards_left -= 1
    suit, rank = suit_and_rank(state.deck[state.table.cards_left])
    add_card(me.hand, suit, rank)


@kernel
def draw_from_pile(table: Table, me: Seat, side: Side, suit: int) -> None:
    pile = table.discards[suit]
    pile.length -= 1
    table.open_piles &= ~((pile.length == 0) << suit)
    rank = pile.ranks[pile.length]
    add_card(me.hand, suit, rank)
    add_card(side.known, suit, rank)
    add_card(table.off_table, suit, rank)


@kernel
def end_deal(state: State, rules: Rules) -> None:
    table = state.table
    table.stalled |= table.cards_left > 0
    for seat in range(2):
        expeditions = table.sides[seat].expeditions
        copy_record(state.table.finished[table.rounds - 1][seat], expeditions)
        for suit in range(rules.suits):
            table.scores[seat] += expedition_score(expeditions, rules, suit)
    if table.rounds == rules.deals:
        table.to_move = OVER
        return
    lead = table.scores[1] - table.scores[0]
    table.starter = 1 - table.starter if lead == 0 else 1 if lead > 0 else 0
    table.rounds += 1
    shuffle_deck(state, rules)
    deal(state, rules)
