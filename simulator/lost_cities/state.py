"""What is on the table, in each hand and hidden, and what a player can tell from its own view."""

from simulator import game
from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.cards import MAX_SUITS, SUIT_LENGTH, Cards, rank_sum

MAX_DEALS = 10

# The groups that a ban can name.
PILE_DRAWS = 0
NEVER_PLAY = 1  # plus a suit: ranks that may not be played in this deal
HOLD_BACK = NEVER_PLAY + MAX_SUITS  # plus a suit: ranks that may not be played this turn


class Rules(Record):
    players: int
    suits: int
    lowest_rank: int
    highest_rank: int
    handshakes: int
    hand_size: int
    discard_draws: bool
    expedition_cost: int
    handshake_step: int
    bonus_points: int
    bonus_length: int
    deals: int
    max_turns: int
    numbers: int  # the ranks of a whole suit, handshakes aside


class DiscardPile(Record):
    length: int
    ranks: Array[int] = array(SUIT_LENGTH)  # bottom to top


class Side(Record):
    """What all can see of one player."""

    expeditions: Cards
    known: Cards  # taken from a discard pile, and still in hand
    passed: Array[int] = array(MAX_SUITS)  # the ranks that no longer fit each expedition


class Table(game.Table):
    """`rounds` is the deal in play, and `scores` are those of the finished deals."""

    cards_left: int  # in the draw pile
    starter: int
    last_turn: int  # the turn at which this deal stalls
    open_piles: int  # a bit for each suit that has a discard
    sides: Array[Side] = array(2)
    off_table: Cards  # in a hand or the draw pile
    discards: Array[DiscardPile] = array(MAX_SUITS)
    finished: Array[Array[Cards]] = array(MAX_DEALS, 2)  # expeditions, by deal and seat


class Seat(Record):
    hand: Cards


class State(Record):
    table: Table
    seats: Array[Seat] = array(2)
    luck: int
    deck: Array[int] = array(MAX_SUITS * SUIT_LENGTH)  # the last card is the top one


@kernel
def mine(table: Table) -> Cards:
    """The expeditions of the player to move."""
    return table.sides[table.to_move & 1].expeditions


@kernel
def theirs(table: Table) -> Cards:
    return table.sides[~table.to_move & 1].expeditions


@kernel
def fits_mine(table: Table, me: Seat, suit: int) -> int:
    """The ranks that could still go on my expedition, wherever those cards are."""
    return ~(table.sides[table.to_move & 1].passed[suit] | barred(table, NEVER_PLAY + suit))


@kernel
def fits_theirs(table: Table, suit: int) -> int:
    return ~table.sides[~table.to_move & 1].passed[suit]


@kernel
def playable(table: Table, me: Seat, suit: int) -> int:
    """The ranks in my hand that I may play now."""
    return me.hand.ranks[suit] & fits_mine(table, me, suit) & ~barred(table, HOLD_BACK + suit)


@kernel
def unseen(table: Table, me: Seat, suit: int) -> int:
    """The numbers that may be in the draw pile, for all I know."""
    known = table.sides[~table.to_move & 1].known.ranks[suit]
    return table.off_table.ranks[suit] & ~(me.hand.ranks[suit] | known | 1)


@kernel
def unseen_handshakes(table: Table, me: Seat, suit: int) -> int:
    known = table.sides[~table.to_move & 1].known.handshakes[suit]
    return table.off_table.handshakes[suit] - me.hand.handshakes[suit] - known


@kernel
def drawable(table: Table, me: Seat, rules: Rules) -> int:
    """A bit for each suit whose discard pile I may draw from, unless I discard onto it."""
    return table.open_piles if rules.discard_draws and not barred(table, PILE_DRAWS) else 0


@kernel
def top_discard(table: Table, suit: int) -> int:
    """The rank on top of a discard pile, or -1 if it is empty."""
    pile = table.discards[suit]
    return pile.ranks[pile.length - 1] if pile.length else -1


@kernel
def multiplier(rules: Rules, handshakes: int) -> int:
    return 1 + handshakes * rules.handshake_step


@kernel
def card_count(cards: Cards, suit: int) -> int:
    return count_bits(cards.ranks[suit] >> 1) + cards.handshakes[suit]


@kernel
def expedition_score(expeditions: Cards, rules: Rules, suit: int) -> int:
    ranks = expeditions.ranks[suit]
    profit = rank_sum(ranks) - rules.expedition_cost
    bonus = rules.bonus_points if card_count(expeditions, suit) >= rules.bonus_length else 0
    return profit * multiplier(rules, expeditions.handshakes[suit]) + bonus if ranks else 0
