"""What `learned` is told of Lost Cities. Each suit is a subject, so that all are learned as one.

Stored weights depend on these kinds and values: add new ones, and leave the old as they are.
"""

from dataclasses import replace
from pathlib import Path

from simulator import lost_cities
from simulator.facts import Facts, add_bits, add_fact, add_number
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, highest_bit, scratch
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.rules import DECK, parts, with_source
from simulator.lost_cities.state import (
    HANDSHAKE,
    Cards,
    Rules,
    Seat,
    Table,
    card_count,
    expedition_score,
    fits_mine,
    fits_theirs,
    has_rank,
    mine,
    multiplier,
    rank_sum,
    theirs,
    unseen,
    unseen_handshakes,
)
from strategies.learned.player import learned_strategy, shipped_weights
from strategies.lost_cities.position import (
    NUMBERS,
    below,
    drags_on,
    ends_game,
    last_move,
    lowest_rank,
    my_turns,
    pile_top,
    turns_to_go,
)

FACTS = 19
DEAL_FACTS = 4  # the first ones, which are the same for every suit
RANKS = 12  # higher ones look like an 11
STAGES = 8  # of an expedition: see `stage`

# Kinds of fact, and of tag.
FEATURE, LEAD, DRAGS_ON, HELD, HOPED, THEIR_TOP, THEIR_LENGTH, PILE, SURE, OUTLOOK = range(10)
PLACING, RANK, JUMP, DRAW = range(4)


class FeatureRows(Record):
    """Each small fact picks a row. Counts are clipped, so rows stay in bounds under any rules."""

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
def add_facts(table: Table, me: Seat, rules: Rules, facts: Facts) -> None:
    deal, rows = scratch(Deal), scratch(FeatureRows)
    survey(table, me, rules, deal)
    lead, sure_lead = table.scores[table.to_move] - table.scores[1 - table.to_move], 0
    for suit in range(rules.suits):
        facts.subject = suit + 1
        held = describe(table, me, rules, deal, suit, rows)
        for place in range(DEAL_FACTS, FACTS):
            add_fact(facts, FEATURE, rows.rows[place])
        _add_suit(table, me, rules, suit, held, facts)
        lead += expedition_score(mine(table), rules, suit)
        lead -= expedition_score(theirs(table), rules, suit)
        if mine(table).ranks[suit]:
            sure_lead += rank_sum(held) * multiplier(rules, mine(table).handshakes[suit])
    facts.subject = 0
    for place in range(DEAL_FACTS):
        add_fact(facts, FEATURE, rows.rows[place])
    add_number(facts, LEAD, lead // 4)
    add_number(facts, OUTLOOK, (lead + sure_lead) // 4)
    if drags_on(table, rules):
        add_fact(facts, DRAGS_ON, 0)


@kernel
def _add_suit(table: Table, me: Seat, rules: Rules, suit: int, held: int, facts: Facts) -> None:
    add_bits(facts, HELD, 0, held)
    add_fact(facts, THEIR_TOP, highest_bit(theirs(table).ranks[suit]) + 1)
    add_fact(facts, THEIR_LENGTH, card_count(theirs(table), suit) + 8 - rules.bonus_length)
    stake = multiplier(rules, mine(table).handshakes[suit])
    add_fact(facts, SURE, min(stake, 8), rank_sum(held) / 16)
    hoped = unseen(table, me, suit) & fits_mine(table, me, suit)
    add_fact(facts, HOPED, min(stake, 8), rank_sum(hoped) * min(my_turns(table), 30) / 512)
    pile = table.discards[suit]
    if pile.length > 1:
        under = pile.ranks[pile.length - 2]
        wanted = has_rank(fits_mine(table, me, suit), under)
        add_fact(facts, PILE, wanted + 2 * has_rank(fits_theirs(table, suit), under), under / 4)


@kernel
def add_tags(table: Table, me: Seat, rules: Rules, move: int, tags: Facts) -> None:
    discards, suit, rank, source = parts(move)
    fits, hand = fits_mine(table, me, suit), me.hand.ranks[suit]
    tags.subject = suit + 1
    if rank == HANDSHAKE:
        add_fact(tags, PLACING, discards)
    else:
        lower = min(count_bits(hand & NUMBERS & below(rank) & (fits if not discards else -1)), 3)
        use = has_rank(fits, rank) + 2 * has_rank(fits_theirs(table, suit), rank)
        add_fact(tags, PLACING, 2 + discards + 2 * lower + 8 * (use if discards else 0))
        add_fact(tags, RANK, discards + 2 * (use if discards else 0), rank / 6)
        wanted = fits_theirs(table, suit) if discards else fits
        jumped = count_bits(unseen(table, me, suit) & wanted & below(rank))
        if not discards or use > 1:
            add_fact(tags, JUMP, discards + 2 * min(jumped, 5))
    if source != DECK:
        tags.subject, top = source + 1, pile_top(table, source)
        is_shut_out = source == suit and top < rank
        add_fact(tags, DRAW, discards + 2 * is_shut_out + 4 * (source == suit))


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
def describe(
    table: Table, me: Seat, rules: Rules, deal: Deal, suit: int, facts: FeatureRows
) -> int:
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
def note_deal(facts: FeatureRows, table: Table, deal: Deal) -> None:
    note(facts, turns_to_go(table), 45)
    note_both(facts, deal.turns - deal.waiting + 3, 16, table.cards_left & 1, 2)
    note_both(facts, deal.safe_discards, 4, deal.started, 6)
    note(facts, deal.their_needs >> 1, 8)


@kernel
def note_plays(facts: FeatureRows, table: Table, me: Seat, suit: int, held: int) -> None:
    """My two lowest numbers, and how many unseen ones each would jump over."""
    hoped = unseen(table, me, suit) & fits_mine(table, me, suit)
    first, second = lowest_rank(held), lowest_rank(held & held - 1)
    note_both(facts, first, RANKS, fits_theirs(table, suit) >> first & 1, 2)
    note_both(facts, stage(mine(table), suit), STAGES, count_bits(hoped & below(first)), 4)
    note(facts, second, RANKS)
    note_both(facts, count_bits(hoped & below(second) & ~below(first)), 4, count_bits(held), 6)


@kernel
def note_prospects(
    facts: FeatureRows, table: Table, me: Seat, rules: Rules, share: int, suit: int, held: int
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
def note_handshakes(facts: FeatureRows, table: Table, me: Seat, suit: int) -> None:
    takers = (fits_mine(table, me, suit) & 1) + 2 * (fits_theirs(table, suit) & 1)
    note_both(facts, stage(mine(table), suit), STAGES, me.hand.handshakes[suit], 4)
    note_both(facts, takers, 4, unseen_handshakes(table, me, suit), 4)


@kernel
def note_discards(facts: FeatureRows, table: Table, me: Seat, suit: int, held: int) -> None:
    """Who could use my lowest number, and what the rival's expedition may come to."""
    lowest, rival_fits = lowest_rank(me.hand.ranks[suit] & NUMBERS), fits_theirs(table, suit)
    wanted = table.off_table.ranks[suit] & ~me.hand.ranks[suit] & rival_fits & NUMBERS
    usable = (rival_fits & NUMBERS) >> lowest & 1
    distance = usable * (1 + count_bits(wanted & below(lowest)))
    note_both(facts, stage(theirs(table), suit), STAGES, distance, 4)
    note_both(facts, usable + 2 * (held >> lowest & 1), 4, lowest, RANKS)
    note(facts, rank_sum(theirs(table).ranks[suit] | wanted) * 5 >> 4, 16)


@kernel
def note_pile(facts: FeatureRows, table: Table, me: Seat, suit: int, held: int) -> None:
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
def note(facts: FeatureRows, count: int, size: int) -> None:
    note_both(facts, count, size, 0, 1)


@kernel
def note_both(
    facts: FeatureRows, first: int, first_size: int, second: int, second_size: int
) -> None:
    """Two counts as one fact, with a row for each combination."""
    row = max(0, min(first, first_size - 1)) * second_size + max(0, min(second, second_size - 1))
    facts.rows[facts.length] = facts.rows_used + row
    facts.length += 1
    facts.rows_used += first_size * second_size


GAME = replace(lost_cities.GAME, facts=add_facts, tags=add_tags)


@kernel
def _finish(table: Table, me: Seat, rules: Rules, step: int, planned: int) -> int:
    move = with_source(planned, DECK) if drags_on(table, rules) else planned
    return last_move(table, me, rules, move) if ends_game(table, rules, move) else move


LEARNED = learned_strategy(GAME, shipped_weights(Path(__file__).with_suffix(".json")), _finish)
