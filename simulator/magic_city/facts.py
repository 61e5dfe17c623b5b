"""What `learned` is told of Magic City. It is told what a card says, but not what that is worth.

Stored weights depend on these kinds and values: add new ones, and leave the old as they are.
"""

import numpy as np

from simulator.cards.piles import Pile
from simulator.facts import Facts, add_bits, add_fact, add_number
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import moves as m
from simulator.magic_city import text_facts, view
from simulator.magic_city.effects import SCORE
from simulator.magic_city.packing import PLAIN_VERBS, things_counted
from simulator.magic_city.state import (
    DRAFT_PHASE,
    EVENT,
    GENERICS,
    HIRELING,
    NO_CARD,
    Player,
    Rules,
    Seat,
    Table,
    count_of,
    letter,
    letter_count,
    missing,
)

# Kinds of fact. A zone's cards are told apart by their keys.
HAND, DECK, SPENT, RESERVE, RIVAL_CARDS, RIVAL_RESERVE, MARKET, PACK, RESOLVING, BUYING = range(10)
DECISION, PLAYS, TURN, CLOCK, CLOCK_AND_LEAD, CLOCK_AND_TURN, OWED, DISCOUNT = range(10, 18)
HAND_TYPES, PLAYED_TYPES, RESERVE_TYPES, OWNED_TYPES, HAND_VERBS, OWNED_VERBS = range(18, 24)
CHALLENGE, CHALLENGE_POINTS, NEEDED_TYPE, RIVAL_CHALLENGE, FULL_SPOT, RIVAL_VERBS = range(24, 30)
MY_SIDE, RIVAL_SIDE = 32, 48  # each begins a run of kinds
# Kinds of tag. Each kind of move has its own run of four.
KIND_TAG, CARD_TAG, EFFECT_TAG, CHALLENGE_TAG = range(4)

_FAR = 4  # letters short


class VerbCounts(Record):
    of: Array[int] = array(PLAIN_VERBS, dtype=np.int16)


@kernel
def add_facts(table: Table, me: Seat, rules: Rules, facts: Facts) -> None:
    rival = _best_rival(table, rules)
    mine, theirs = view.my_player(table), table.players[rival]
    _add_moment(table, rules, table.scores[table.to_move] - table.scores[rival], facts)
    _add_side(mine, rules, MY_SIDE, facts)
    _add_side(theirs, rules, RIVAL_SIDE, facts)
    _add_my_cards(mine, me, rules, facts)
    _add_rivals_cards(theirs, rules, facts)
    if not rules.lists.plain:
        text_facts.add_facts(table, me, rules, theirs, facts)
    if table.phase == DRAFT_PHASE:
        _add_pile(me.pack, rules, PACK, facts, scratch(VerbCounts))
        return
    for slot in range(3 * rules.market_row_size):
        if table.market[slot] != NO_CARD:
            key = rules.designs[table.market[slot]].key
            add_fact(facts, MARKET, key + slot // rules.market_row_size)
    for slot in range(rules.open_challenges):
        _add_challenge(table, me, rules, slot, theirs, facts)


@kernel
def _best_rival(table: Table, rules: Rules) -> int:
    rival = view.next_seat(rules, table.to_move, 1)
    for steps in range(2, rules.players):
        seat = view.next_seat(rules, table.to_move, steps)
        rival = seat if table.scores[seat] > table.scores[rival] else rival
    return rival


@kernel
def _add_moment(table: Table, rules: Rules, lead: int, facts: Facts) -> None:
    left = rules.last_draw - table.draws
    add_fact(facts, DECISION, table.decision * 8 + table.phase)
    add_fact(facts, PLAYS, min(table.plays_left, 7) * 8 + table.phase)
    add_fact(facts, TURN, table.turn * 8 + rules.players)
    add_number(facts, CLOCK, left)
    standing = max(-4, min((lead + 1) // 3, 4)) + 4
    add_fact(facts, CLOCK_AND_LEAD, min(left // 2, 12) * 16 + standing)
    add_fact(facts, CLOCK_AND_TURN, min(rules.first_draw - table.draws, 16) + 256)
    add_fact(facts, DISCOUNT, min(view.my_player(table).discount, 4))
    add_bits(facts, FULL_SPOT, 0, table.full)
    effect = table.effect
    if effect.running:
        add_fact(facts, RESOLVING, text_facts.key_of(rules, effect.text))
        units = effect.units_left + effect.amount * count_bits(effect.seats_left)
        add_fact(facts, OWED, min(units, 4))
    if table.decision == m.TO_BUY:
        add_fact(facts, BUYING, table.rows)


@kernel
def _add_side(player: Player, rules: Rules, kind: int, facts: Facts) -> None:
    add_fact(facts, kind, min(player.hand_count, 15) * 16 + min(view.hand_limit(player, rules), 15))
    room = view.reserve_limit(player, rules)
    add_fact(facts, kind + 1, min(player.reserve.length, 15) * 16 + min(room, 15))
    add_fact(facts, kind + 2, player.workers * 32 + player.pool)
    add_fact(facts, kind + 3, min(player.deck_count, 24))
    add_fact(facts, kind + 4, min(player.discards.length + player.played.length, 24))
    add_fact(facts, kind + 5, min(player.completed, 8) * 2 + (player.immunities > 0))
    add_bits(facts, kind + 6, 0, player.held)


@kernel
def _add_my_cards(mine: Player, me: Seat, rules: Rules, facts: Facts) -> None:
    verbs, in_hand = scratch(VerbCounts), 0
    _add_pile(me.hand, rules, HAND, facts, verbs)
    _add_verbs(verbs, HAND_VERBS, facts)
    _add_pile(me.deck, rules, DECK, facts, verbs)
    _add_pile(mine.discards, rules, SPENT, facts, verbs)
    _add_pile(mine.played, rules, SPENT, facts, verbs)
    _add_pile(mine.reserve, rules, RESERVE, facts, verbs)
    _add_verbs(verbs, OWNED_VERBS, facts)
    for place in range(me.hand.length):
        in_hand += letter(rules.designs[me.hand.cards[place]].type)
    _add_types(in_hand, HAND_TYPES, facts)
    _add_types(mine.played_letters, PLAYED_TYPES, facts)
    _add_types(mine.reserve_letters, RESERVE_TYPES, facts)
    _add_types(me.owned_letters, OWNED_TYPES, facts)


@kernel
def _add_rivals_cards(theirs: Player, rules: Rules, facts: Facts) -> None:
    verbs = scratch(VerbCounts)
    _add_pile(theirs.reserve, rules, RIVAL_RESERVE, facts, verbs)
    _add_pile(theirs.discards, rules, RIVAL_CARDS, facts, verbs)
    _add_pile(theirs.played, rules, RIVAL_CARDS, facts, verbs)
    for card in range(rules.design_count):
        if theirs.known[card]:
            add_fact(facts, RIVAL_CARDS, rules.designs[card].key, min(theirs.known[card], 20))


@kernel
def _add_pile(pile: Pile, rules: Rules, kind: int, facts: Facts, verbs: VerbCounts) -> None:
    for place in range(pile.length):
        design = rules.designs[pile.cards[place]]
        add_fact(facts, kind, design.key)
        for step in range(design.step_count):
            verbs.of[design.steps[step].verb] += design.steps[step].amount


@kernel
def _add_verbs(verbs: VerbCounts, kind: int, facts: Facts) -> None:
    for verb in range(PLAIN_VERBS):
        if verbs.of[verb]:
            add_fact(facts, kind, verb, min(verbs.of[verb], 20) / 3)


@kernel
def _add_types(letters: int, kind: int, facts: Facts) -> None:
    for card_type in range(GENERICS):
        count = count_of(letters, card_type)
        if count:
            add_fact(facts, kind, card_type * 16 + min(count, 15))


@kernel
def _challenge_points(table: Table, rules: Rules, slot: int) -> float:
    """As an amount."""
    return min(rules.challenges[table.row[slot]].points, 80) / 8


@kernel
def _add_challenge(
    table: Table, me: Seat, rules: Rules, slot: int, theirs: Player, facts: Facts
) -> None:
    letters, mine = view.challenge_letters(table, me, rules, slot), view.my_player(table)
    if not letters:
        return
    points, reach = _challenge_points(table, rules, slot), _reach(mine, rules, letters)
    add_fact(facts, CHALLENGE, reach)
    add_fact(facts, CHALLENGE_POINTS, reach, points)
    if view.letters_short(theirs, letters) < 2:
        add_fact(facts, RIVAL_CHALLENGE, _reach(theirs, rules, letters), points)


@kernel
def _reach(player: Player, rules: Rules, letters: int) -> int:
    """A challenge's length, the letters that are short, and whether the reserve has room for it."""
    length, short = min(letter_count(letters), 5), min(view.letters_short(player, letters), _FAR)
    room = view.reserve_limit(player, rules)
    fit = (length <= room) + (short <= room - player.reserve.length)
    return (length * 8 + short) * 4 + fit


@kernel
def add_tags(table: Table, me: Seat, rules: Rules, move: int, tags: Facts) -> None:
    kind, first, second = m.parts(move)
    card = view.card_at(table, first) if kind in (m.BUY, m.GAIN) else first
    if not rules.lists.plain:
        text_facts.add_tags(table, me, rules, move, tags)
    if kind == m.CHOOSE:
        return
    if kind in (m.PLACE, m.RECALL, m.MOVE, m.EVICT):
        add_fact(tags, 4 * kind + KIND_TAG, 0)
        _tag_spot(m.RECALL if kind == m.MOVE else kind, first, tags)
        if kind == m.MOVE:
            _tag_spot(m.PLACE, second, tags)
    elif kind in (m.SWAP, m.COMPLETE):
        _tag_challenge(table, me, rules, kind, first, tags)
    elif kind in (m.DONE, m.TAKE_POINT, m.STEAL):
        add_fact(tags, 4 * kind + KIND_TAG, table.decision)
    else:
        _tag_card(table, me, rules, kind, card, tags)
    if kind == m.USE and rules.designs[card].type in (EVENT, HIRELING):
        _tag_spot(m.RECALL if rules.designs[card].type == EVENT else m.PLACE, second, tags)
    if kind in (m.EVICT, m.KNOCK, m.TAKE_POINT, m.STEAL) and rules.players > 2:
        target = second if kind in (m.EVICT, m.KNOCK) else first
        behind = table.scores[_best_rival(table, rules)] - table.scores[target]
        add_fact(tags, 4 * m.TAKE_POINT + CARD_TAG, min((behind + 2) // 3, 6))


@kernel
def _tag_spot(kind: int, spot: int, tags: Facts) -> None:
    add_fact(tags, 4 * kind + CARD_TAG, spot)


@kernel
def _tag_challenge(table: Table, me: Seat, rules: Rules, kind: int, slot: int, tags: Facts) -> None:
    letters = view.challenge_letters(table, me, rules, slot)
    if letters:
        reach = _reach(view.my_player(table), rules, letters)
        theirs = view.letters_short(table.players[_best_rival(table, rules)], letters)
        points = _challenge_points(table, rules, slot)
        add_fact(tags, 4 * kind + CARD_TAG, reach)
        add_fact(tags, 4 * kind + EFFECT_TAG, min(theirs, _FAR), points)
        add_fact(tags, 4 * kind + CHALLENGE_TAG, reach, points)


@kernel
def _tag_card(table: Table, me: Seat, rules: Rules, kind: int, card: int, tags: Facts) -> None:
    """Picking, buying and gaining a card are learned as one, and so are discarding and spending."""
    design, mine = rules.designs[card], view.my_player(table)
    run = 4 * (m.PICK if kind in (m.BUY, m.GAIN) else kind)
    add_fact(tags, run + CARD_TAG, design.key)
    add_fact(tags, run + KIND_TAG, design.type * 8 + min(design.points, 7))
    if kind != m.USE:
        for place in range(design.step_count):
            step = design.steps[place]
            counted = step.counted if step.verb == SCORE else 0
            add_fact(tags, run + EFFECT_TAG, step.verb * 8 + counted, min(step.amount, 8) / 2)
            if kind == m.EFFECT and step.verb == SCORE:
                points = step.amount * things_counted(mine, step.counted)
                add_fact(tags, run + CHALLENGE_TAG, 0, min(points, 20) / 2)
    if kind in (m.RESERVE, m.TAKE_BACK, m.PICK, m.BUY, m.GAIN):
        sizes = (design.extra_hand > 0) + 2 * (design.extra_reserve > 0)
        add_bits(tags, run + KIND_TAG, 64, sizes + 4 * design.any_letter + 8 * design.immune)
    if kind in (m.RESERVE, m.TAKE_BACK, m.STOW):
        _tag_letter(table, me, rules, m.RESERVE if kind == m.STOW else kind, card, tags)


@kernel
def _tag_letter(table: Table, me: Seat, rules: Rules, kind: int, card: int, tags: Facts) -> None:
    """Each challenge that the card's letter brings nearer."""
    design, mine = rules.designs[card], view.my_player(table)
    others = mine.reserve_letters
    if kind == m.TAKE_BACK and not design.any_letter:
        others -= letter(design.type)
    for slot in range(rules.open_challenges):
        letters = view.challenge_letters(table, me, rules, slot)
        if letters and (design.any_letter or count_of(missing(letters, others), design.type)):
            reach = _reach(mine, rules, letters)
            add_fact(tags, 4 * kind + CHALLENGE_TAG, reach)
            points = _challenge_points(table, rules, slot)
            add_fact(tags, 4 * kind + CHALLENGE_TAG, reach + 512, points)
