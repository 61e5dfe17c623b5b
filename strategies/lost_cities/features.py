"""What `learned` sees. Each small fact about a suit, or the whole deal, picks one row of a table.

Every count is clipped to its range, so the rows stay in bounds under any rules.
"""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.state import (
    Cards,
    Rules,
    Seat,
    Table,
    card_count,
    fits_mine,
    fits_theirs,
    mine,
    rank_sum,
    theirs,
    unseen,
    unseen_handshakes,
)
from strategies.lost_cities.clock import my_turns, turns_to_go
from strategies.lost_cities.ranks import NUMBERS, below, lowest_rank, pile_top

FACTS = 19
DEAL_FACTS = 4  # the first ones, which are the same for every suit
ROWS = 512
RANKS = 12  # higher ones look like an 11
STAGES = 8  # of an expedition: see `stage`


class Rows(Record):
    length: int
    rows_used: int  # by the facts so far: each has a run of rows to itself
    rows: Array[int] = array(FACTS)


class Deal(Record):
    """What the suits have in common."""

    turns: int  # mine, this one included
    share: int  # of the unseen cards that I may draw in time, in 256ths
    waiting: int  # numbers in hand that fit a started expedition
    started: int
    safe_discards: int  # cards in hand that neither player can use
    their_needs: int  # unseen numbers that fit the rival's started expeditions


@kernel
def survey(table: Table, me: Seat, rules: Rules, deal: Deal) -> None:
    deal.turns = my_turns(table)
    deal.share = int(200 * (deal.turns - 1) / (table.cards_left + rules.hand_size))
    for suit in range(rules.suits):
        hand, started = me.hand.ranks[suit], mine(table).ranks[suit] != 0
        fits, rival_fits = fits_mine(table, me, suit), fits_theirs(table, suit)
        deal.waiting += count_bits(hand & fits & NUMBERS) * started
        deal.started += started
        deal.safe_discards += count_bits(hand & ~(fits | rival_fits))
        needs = count_bits(unseen(table, me, suit) & rival_fits)
        deal.their_needs += needs * (theirs(table).ranks[suit] != 0)


@kernel
def describe(table: Table, me: Seat, rules: Rules, deal: Deal, suit: int, facts: Rows) -> int:
    """Fills in a suit's facts, and returns its `numbers_held`."""
    held, facts.length, facts.rows_used = numbers_held(table, me, deal, suit), 0, 0
    note_deal(facts, table, deal)
    note_plays(facts, table, me, suit, held)
    note_prospects(facts, table, me, rules, deal.share, suit, held)
    note_handshakes(facts, table, me, suit)
    note_discards(facts, table, me, suit, held)
    note_pile(facts, table, me, suit, held)
    return held


@kernel
def numbers_held(table: Table, me: Seat, deal: Deal, suit: int) -> int:
    """The numbers in hand that fit: the highest of them, if there are more than I have turns."""
    held = me.hand.ranks[suit] & fits_mine(table, me, suit) & NUMBERS
    while count_bits(held) > deal.turns:
        held &= held - 1
    return held


@kernel
def note_deal(facts: Rows, table: Table, deal: Deal) -> None:
    note(facts, turns_to_go(table), 45)
    note_both(facts, deal.turns - deal.waiting + 3, 16, table.cards_left & 1, 2)
    note_both(facts, deal.safe_discards, 4, deal.started, 6)
    note(facts, deal.their_needs >> 1, 8)


@kernel
def note_plays(facts: Rows, table: Table, me: Seat, suit: int, held: int) -> None:
    """My two lowest numbers, and how many unseen ones each would jump over."""
    hoped = unseen(table, me, suit) & fits_mine(table, me, suit)
    first, second = lowest_rank(held), lowest_rank(held & held - 1)
    note_both(facts, first, RANKS, fits_theirs(table, suit) >> first & 1, 2)
    note_both(facts, stage(mine(table), suit), STAGES, count_bits(hoped & below(first)), 4)
    note(facts, second, RANKS)
    note_both(facts, count_bits(hoped & below(second) & ~below(first)), 4, count_bits(held), 6)


@kernel
def note_prospects(
    facts: Rows, table: Table, me: Seat, rules: Rules, share: int, suit: int, held: int
) -> None:
    """What the expedition may come to, in points and in length."""
    fits = fits_mine(table, me, suit)
    hoped = unseen(table, me, suit) & fits
    profit = rank_sum(mine(table).ranks[suit] | held) - rules.expedition_cost
    length = (
        card_count(mine(table), suit) + count_bits(held) + me.hand.handshakes[suit] * (fits & 1)
    )
    note(facts, profit + 20 >> 1, 24)
    note(facts, profit + (share * rank_sum(hoped) >> 8) + 14, 36)
    note(facts, rank_sum(hoped) * 5 >> 4, 16)
    note_both(facts, length + 8 - rules.bonus_length, 10, share * count_bits(hoped) >> 8, 3)


@kernel
def note_handshakes(facts: Rows, table: Table, me: Seat, suit: int) -> None:
    takers = (fits_mine(table, me, suit) & 1) + 2 * (fits_theirs(table, suit) & 1)
    note_both(facts, stage(mine(table), suit), STAGES, me.hand.handshakes[suit], 4)
    note_both(facts, takers, 4, unseen_handshakes(table, me, suit), 4)


@kernel
def note_discards(facts: Rows, table: Table, me: Seat, suit: int, held: int) -> None:
    """Who could use my lowest number, and what the rival's expedition may come to."""
    lowest, rival_fits = lowest_rank(me.hand.ranks[suit] & NUMBERS), fits_theirs(table, suit)
    wanted = table.off_table.ranks[suit] & ~me.hand.ranks[suit] & rival_fits & NUMBERS
    usable = (rival_fits & NUMBERS) >> lowest & 1
    distance = usable * (1 + count_bits(wanted & below(lowest)))
    note_both(facts, stage(theirs(table), suit), STAGES, distance, 4)
    note_both(facts, usable + 2 * (held >> lowest & 1), 4, lowest, RANKS)
    note(facts, rank_sum(theirs(table).ranks[suit] | wanted) * 5 >> 4, 16)


@kernel
def note_pile(facts: Rows, table: Table, me: Seat, suit: int, held: int) -> None:
    """Who could use the pile's top card, and what the rival is known to hold."""
    top, rival_fits = pile_top(table, suit), fits_theirs(table, suit)
    card = (top >= 0) << max(top, 0)
    for_me = (fits_mine(table, me, suit) & card != 0) * (1 + (top > lowest_rank(held)))
    known = table.sides[~table.to_move & 1].known.ranks[suit] & rival_fits
    note_both(facts, for_me, 3, top + 1, RANKS)
    note_both(facts, count_bits(known), 4, (rival_fits & card != 0) * (1 + (top >> 2)), 4)


@kernel
def stage(expeditions: Cards, suit: int) -> int:
    """0 if not started; then by its handshakes, and by whether it has a number yet."""
    return min(expeditions.handshakes[suit], 3) + 4 * (expeditions.ranks[suit] > 1)


@kernel
def note(facts: Rows, count: int, size: int) -> None:
    note_both(facts, count, size, 0, 1)


@kernel
def note_both(facts: Rows, first: int, first_size: int, second: int, second_size: int) -> None:
    """Two counts as one fact, with a row for each combination."""
    row = max(0, min(first, first_size - 1)) * second_size + max(0, min(second, second_size - 1))
    facts.rows[facts.length] = facts.rows_used + row
    facts.length += 1
    facts.rows_used += first_size * second_size
