"""Lost Cities' rules: which moves are legal, the deal, a turn, the scoring, and what is recorded.

A move is a whole turn: place a card, then draw one. This is the game's hot path, so sets of ranks
and piles are worked on as bits, without branches.
"""

from simulator.bans import lift
from simulator.game import OVER, Detail
from simulator.hooks import Moves, add_move_if
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    clear_record,
    copy_record,
    count_bits,
    lowest_bit,
    nth_bit,
    scratch,
)
from simulator.ledger import Ledger, write_row
from simulator.lost_cities.state import (
    HANDSHAKE,
    HOLD_BACK,
    MAX_RANK,
    MAX_SUITS,
    NEVER_PLAY,
    SUITS,
    Rules,
    Seat,
    Side,
    State,
    Table,
    add_card,
    card_count,
    card_of,
    drawable,
    expedition_score,
    has_rank,
    playable,
    remove_card,
    suit_and_rank,
    unseen,
    unseen_handshakes,
)
from simulator.luck import Stream, random_below, random_word, shuffle, start_stream

DECK = 7  # as a move's source; any other source is the suit of a discard pile
_DISCARD = 1 << 24
MOVE_BITS = _DISCARD.bit_length()


@kernel
def play(suit: int, rank: int, source: int) -> int:
    """Put a card on my expedition, then draw from `source`: DECK or a suit."""
    return suit | rank << 8 | source << 16


@kernel
def discard(suit: int, rank: int, source: int) -> int:
    return play(suit, rank, source) | _DISCARD


@kernel
def parts(move: int) -> tuple[bool, int, int, int]:
    """Whether the move discards, then its suit, rank and source."""
    return move >= _DISCARD, move & 255, move >> 8 & 255, move >> 16 & 255


@kernel
def with_source(move: int, source: int) -> int:
    return move & ~(255 << 16) | source << 16


@kernel
def sources(table: Table, me: Seat, rules: Rules, discards: bool, suit: int) -> int:
    """A bit for each place to draw from: never the pile just discarded onto."""
    return drawable(table, me, rules) & ~(discards << suit) | 1 << DECK


@kernel
def is_legal(table: Table, me: Seat, rules: Rules, move: int) -> bool:
    discards, suit, rank, source = parts(move)
    if move >> MOVE_BITS or suit >= rules.suits or rank > MAX_RANK or source > DECK:
        return False
    allowed = playable(table, me, suit) | me.hand.ranks[suit] * discards
    return allowed >> rank & sources(table, me, rules, discards, suit) >> source & 1 == 1


@kernel
def legal_moves(table: Table, me: Seat, rules: Rules, moves: Moves) -> None:
    after_a_play = sources(table, me, rules, False, 0)
    for suit in range(rules.suits):
        held, plays = me.hand.ranks[suit], playable(table, me, suit)
        while held:
            rank, left = lowest_bit(held), after_a_play
            held &= held - 1
            while left:
                source = lowest_bit(left)
                left &= left - 1
                add_move_if(moves, has_rank(plays, rank), play(suit, rank, source))
                add_move_if(moves, source != suit, discard(suit, rank, source))


@kernel
def random_move(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Uniform among the distinct plays and discards, then uniform among the draws."""
    options = 0
    for suit in range(rules.suits):
        options += count_bits(_actions(table, me, suit))
    choice, suit = random_below(rng, options), 0
    while choice >= count_bits(_actions(table, me, suit)):
        choice -= count_bits(_actions(table, me, suit))
        suit += 1
    action = nth_bit(_actions(table, me, suit), choice)
    discards, rank = action > MAX_RANK, action & MAX_RANK
    allowed = sources(table, me, rules, discards, suit)
    source = nth_bit(allowed, random_below(rng, count_bits(allowed)))
    return play(suit, rank, source) | _DISCARD * discards


@kernel
def _actions(table: Table, me: Seat, suit: int) -> int:
    """A bit for each rank that I can play, and above those one for each that I can discard."""
    return playable(table, me, suit) | me.hand.ranks[suit] << MAX_RANK + 1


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


@kernel
def imagine(world: State, rules: Rules, rng: Stream) -> None:
    """Deals anew the cards that the seat to move cannot see. The rival keeps its known ones."""
    table = world.table
    me, rival = world.seats[table.to_move], world.seats[1 - table.to_move]
    length = 0
    for suit in range(rules.suits):
        for _ in range(unseen_handshakes(table, me, suit)):
            world.deck[length] = card_of(suit, HANDSHAKE)
            length += 1
        for rank in range(rules.lowest_rank, rules.highest_rank + 1):
            if has_rank(unseen(table, me, suit), rank):
                world.deck[length] = card_of(suit, rank)
                length += 1
    shuffle(world.deck, length, rng)
    copy_record(rival.hand, table.sides[1 - table.to_move].known)
    unknown_in_hand, table.cards_left = length - table.cards_left, length
    for _ in range(unknown_in_hand):
        draw_from_deck(world, rival)
    world.luck = random_word(rng)


DETAILS = (
    Detail(
        "expeditions",
        ("deal", "seat", "suit", "handshakes_played", "cards", "score"),
        labels=lambda settings: {"suit": tuple(SUITS)},
    ),
)


@kernel
def record(state: State, rules: Rules, ledger: Ledger) -> None:
    """Writes a row for each expedition that was started."""
    for deal in range(rules.deals):
        for seat in range(2):
            cards = state.table.finished[deal][seat]
            for suit in range(rules.suits):
                if cards.ranks[suit]:
                    length, score = card_count(cards, suit), expedition_score(cards, rules, suit)
                    write_row(
                        ledger, 0, (deal + 1, seat, suit, cards.handshakes[suit], length, score)
                    )
