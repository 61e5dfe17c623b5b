"""What `learned` is told of Lost Cities. Each suit is a subject, so that all are learned as one.

Stored weights depend on these kinds and values: add new ones, and leave the old as they are.
"""

from simulator.facts import Facts, add_bits, add_fact, add_number
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, highest_bit, scratch
from simulator.lost_cities.rules import DECK, parts
from simulator.lost_cities.state import (
    HANDSHAKE,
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
)
from strategies.lost_cities.clock import drags_on, my_turns
from strategies.lost_cities.features import DEAL_FACTS, FACTS, Deal, Rows, describe, survey
from strategies.lost_cities.ranks import NUMBERS, below, pile_top

# Kinds of fact, and of tag.
FEATURE, LEAD, DRAGS_ON, HELD, HOPED, THEIR_TOP, THEIR_LENGTH, PILE, SURE, OUTLOOK = range(10)
PLACING, RANK, JUMP, DRAW, DRAWN_RANK = range(5)


@kernel
def add_facts(table: Table, me: Seat, rules: Rules, facts: Facts) -> None:
    deal, rows = scratch(Deal), scratch(Rows)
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
