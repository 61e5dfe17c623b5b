"""Lost Cities' cards, rule parameters and table, and what a player can tell from its own view.

A card is a suit (0 to 5) and a rank: its number, or HANDSHAKE. The ranks that a set holds in one
suit are the bits of one whole number, so `1 << 7 | 1 << 9` is the 7 and the 9.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from simulator import game
from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits
from simulator.jit.records import Array, Record, array, new
from simulator.settings import Settings, parameter

SUITS = "YBWGRP"
MAX_SUITS = 6
MAX_RANK = 15
MAX_HANDSHAKES = 6
SUIT_LENGTH = MAX_RANK + MAX_HANDSHAKES
HANDSHAKE = 0
ALL_RANKS = (2 << MAX_RANK) - 1
MAX_DEALS = 10

# The groups that a ban can name.
PILE_DRAWS = 0
NEVER_PLAY = 1  # plus a suit: ranks that may not be played in this deal
HOLD_BACK = NEVER_PLAY + MAX_SUITS  # plus a suit: ranks that may not be played this turn

_HAS_NUMBER = np.arange(1 << MAX_RANK)[:, None] >> np.arange(MAX_RANK) & 1
_RANK_SUMS = (_HAS_NUMBER @ np.arange(1, MAX_RANK + 1)).astype(np.uint8)


class Cards(Record):
    ranks: Array[int] = array(MAX_SUITS)  # bit 0 says that there is a handshake
    handshakes: Array[int] = array(MAX_SUITS)


@kernel
def rank_sum(ranks: int) -> int:
    """The sum of the numbers in a set of ranks."""
    return np.int64(_RANK_SUMS[(ranks & ALL_RANKS) >> 1])  # type: ignore[return-value]


@kernel
def has_rank(ranks: int, rank: int) -> bool:
    return ranks >> rank & 1 == 1


@kernel
def add_card(cards: Cards, suit: int, rank: int) -> None:
    cards.ranks[suit] |= 1 << rank
    cards.handshakes[suit] += rank == HANDSHAKE


@kernel
def remove_card(cards: Cards, suit: int, rank: int) -> None:
    """Take a card out of a set, if it is there."""
    handshakes = max(0, cards.handshakes[suit] - (rank == HANDSHAKE))
    cards.handshakes[suit] = handshakes
    cards.ranks[suit] = cards.ranks[suit] & ~(1 << rank) | (handshakes > 0)


@kernel
def card_of(suit: int, rank: int) -> int:
    """A card as one number, as the draw pile holds it."""
    return suit << 4 | rank


@kernel
def suit_and_rank(card: int) -> tuple[int, int]:
    return card >> 4, card & 15


class LostCities(Settings):
    players: Literal[2] = parameter(2, "always two")
    suits: int = parameter(5, "suits, each with its expedition", 1, MAX_SUITS)
    lowest_rank: int = parameter(2, "the lowest number in a suit", 1, MAX_RANK)
    highest_rank: int = parameter(10, "the highest number in a suit", 1, MAX_RANK)
    handshakes: int = parameter(3, "handshake cards in each suit", 0, MAX_HANDSHAKES)
    hand_size: int = parameter(8, "cards in each hand", 1, 30)
    discard_draws: bool = parameter(True, "whether a player may draw from a discard pile")
    expedition_cost: int = parameter(20, "taken off each started expedition's sum", 0, 1000)
    handshake_step: int = parameter(1, "what each handshake adds to the multiplier", 0, 20)
    bonus_points: int = parameter(20, "for a long expedition", 0, 1000)
    bonus_length: int = parameter(8, "cards that earn the bonus, handshakes counted", 1, 100)
    deals: int = parameter(1, "deals in a match, totals added", 1, MAX_DEALS)
    max_turns: int = parameter(300, "turns after which a deal is scored as stalled", 1, 50_000)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        numbers = self.highest_rank - self.lowest_rank + 1
        cards = self.suits * (numbers + self.handshakes)
        if numbers < 1:
            yield "lowest_rank", f"{self.lowest_rank} is above highest_rank, {self.highest_rank}"
        elif cards <= 2 * self.hand_size:
            yield (
                "hand_size",
                f"two hands of {self.hand_size} leave no draw pile out of {self.suits} suits x "
                f"({numbers} numbers + {self.handshakes} handshakes) = {cards} cards; "
                "deal fewer cards or add some",
            )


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


def pack(settings: LostCities) -> Rules:
    numbers = (2 << settings.highest_rank) - (1 << settings.lowest_rank)
    return new(Rules, **dict(settings), numbers=numbers)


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
