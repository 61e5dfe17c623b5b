"""Which moves are legal."""

import numpy as np

from simulator.cards.piles import Pile, find, has_card
from simulator.hooks import Moves, add_move, add_move_if
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import highest_bit, lowest_bit
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.moves import move_of, parts
from simulator.magic_city.state import (
    EVENT,
    GENERICS,
    HIRELING,
    NO_CARD,
    NO_CHALLENGE,
    SPOTS,
    Rules,
    Seat,
    Table,
)
from simulator.magic_city.verbs import can_react_with

_KINDS = len(m.KINDS)
_NUMBERS = np.array([m.KINDS[kind] for kind in range(_KINDS)])
_ANSWERS = np.array([sum(1 << k for k in m.DECISIONS[ask]) for ask in range(len(m.DECISIONS))])


@kernel
def is_legal(table: Table, me: Seat, rules: Rules, move: int) -> bool:
    kind, first, second = parts(move)
    if kind >= _KINDS or not _ANSWERS[table.decision] >> kind & 1 or not 0 <= second < SPOTS:
        return False
    if kind == m.USE:
        return has_card(me.hand, first) and plain_uses(table, rules, first) >> second & 1 == 1
    if kind >= m.CHOOSE:
        return _is_legal_for_a_text(table, me, rules, kind, first, second)
    if kind in (m.MOVE, m.EVICT, m.KNOCK):
        return _is_legal_pair(table, rules, kind, first, second)
    return second == 0 and _is_legal_choice(table, me, rules, kind, first)


@kernel
def plain_uses(table: Table, rules: Rules, card: int) -> int:
    """A bit for each spot that a card's plain use could name. Politics names spot 0."""
    design = rules.designs[card]
    if not design.plain_use:
        return 0
    if design.type == HIRELING:
        return view.placeable(table)
    return view.my_player(table).held if design.type == EVENT else 1


@kernel
def _is_legal_pair(table: Table, rules: Rules, kind: int, first: int, second: int) -> bool:
    if kind == m.MOVE:
        player = view.my_player(table)
        if first >= SPOTS or not view.holds(player, first):
            return False
        return view.destinations(table, player, first) >> second & 1 == 1
    if not view.can_attack(table, rules, second):
        return False
    if kind == m.EVICT:
        return first < SPOTS and view.holds(table.players[second], first)
    return has_card(table.players[second].reserve, first)


@kernel
def _is_legal_choice(table: Table, me: Seat, rules: Rules, kind: int, choice: int) -> bool:
    player = view.my_player(table)
    if kind in (m.EFFECT, m.DISCARD, m.TRASH):
        return _will_do(table, rules, me.hand, choice)
    if kind == m.DONE:
        return choice == 0
    if kind == m.PICK:
        return has_card(me.pack, choice)
    if kind == m.RESERVE:
        return has_card(me.hand, choice) and view.reserve_has_room(player, rules)
    if kind in (m.TAKE_BACK, m.SPEND):
        held = has_card(player.reserve, choice)
        return held and (kind == m.TAKE_BACK or view.can_spend(table, rules, choice))
    if kind in (m.PLACE, m.RECALL):
        spots = view.placeable(table) if kind == m.PLACE else player.held
        return choice < SPOTS and spots >> choice & 1 == 1
    if kind in (m.BUY, m.GAIN):
        start, stop = market_choices(table, rules)
        return start <= choice < stop and view.card_at(table, choice) != NO_CARD
    if kind == m.SWAP:
        return choice < rules.open_challenges and table.row[choice] != NO_CHALLENGE
    if kind == m.COMPLETE:
        return choice < rules.open_challenges and view.can_complete(table, me, rules, choice)
    return (
        kind == m.TAKE_POINT and view.can_attack(table, rules, choice) and table.scores[choice] > 0
    )


@cold
def _is_legal_for_a_text(
    table: Table, me: Seat, rules: Rules, kind: int, choice: int, second: int
) -> bool:
    if kind == m.REACT:
        return second < 2 and can_react_with(table, me, rules, choice, second == 1)
    if second != 0:
        return False
    if kind == m.CHOOSE:
        return choice < table.effect.options
    if kind == m.STEAL:
        return view.can_attack(table, rules, choice) and table.players[choice].hand_count > 0
    if kind == m.RETURN:
        return _will_do(table, rules, view.my_player(table).discards, choice)
    return _will_do(table, rules, me.pack if kind == m.KEEP else me.hand, choice)


@kernel
def _will_do(table: Table, rules: Rules, pile: Pile, card: int) -> bool:
    if not has_card(pile, card):
        return False
    return table.other_types == 0 or table.other_types >> rules.designs[card].type & 1 == 0


@kernel
def market_choices(table: Table, rules: Rules) -> tuple[int, int]:
    """The first slot that may be bought or gained now, and the one after the last."""
    if table.decision == m.TO_BUY:
        return view.slots_of(rules, table.rows)
    return 0, table.rows * rules.market_row_size


@kernel
def legal_moves(table: Table, me: Seat, rules: Rules, moves: Moves) -> None:
    """The commonest kinds are listed directly. The rest are found by trial."""
    kinds, player = _ANSWERS[table.decision], view.my_player(table)
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        if kind == m.USE:
            _add_plain_uses(table, me, rules, moves)
        elif kind in (m.PLACE, m.RECALL):
            spots = view.placeable(table) if kind == m.PLACE else player.held
            _add_spots(moves, move_of(kind), move_of(0, 1), spots)
        elif kind == m.RESERVE:
            if view.reserve_has_room(player, rules):
                _add_cards(moves, kind, me.hand, 0, 1)
        elif kind in (m.EFFECT, m.DISCARD) and not table.other_types:
            _add_cards(moves, kind, me.hand, 0, 1)
        elif kind in (m.PICK, m.TAKE_BACK):
            _add_cards(moves, kind, me.pack if kind == m.PICK else player.reserve, 0, 1)
        else:
            _add_by_trial(table, me, rules, kind, moves)


@kernel
def _add_by_trial(table: Table, me: Seat, rules: Rules, kind: int, moves: Moves) -> None:
    first = moves.length
    _add_candidates(table, me, rules, kind, moves)
    candidates, moves.length = moves.length, first
    for place in range(first, candidates):
        add_move_if(moves, is_legal(table, me, rules, moves.items[place]), moves.items[place])


@kernel
def _add_candidates(table: Table, me: Seat, rules: Rules, kind: int, moves: Moves) -> None:
    """Every legal move of a kind once, among some others."""
    names, seconds = _NUMBERS[kind, 0], _how_many(table, rules, _NUMBERS[kind, 1])
    if names == m.RIVAL_CARD:
        for seat in range(rules.players):
            _add_cards(moves, kind, table.players[seat].reserve, seat, seat + 1)
    elif names in (m.HAND_CARD, m.PACK_CARD):
        _add_cards(moves, kind, me.hand if names == m.HAND_CARD else me.pack, 0, seconds)
    elif names == m.RESERVE_CARD:
        _add_cards(moves, kind, view.my_player(table).reserve, 0, seconds)
    elif names == m.DISCARDED_CARD:
        _add_cards(moves, kind, view.my_player(table).discards, 0, 1)
    elif names == m.OWN_CARD:
        _add_cards(moves, kind, me.hand, 0, 1)
        _add_cards(moves, kind, view.my_player(table).reserve, 1, 2)
    else:
        for first in range(_how_many(table, rules, names)):
            for second in range(seconds):
                add_move(moves, move_of(kind, first, second))


@kernel
def _add_plain_uses(table: Table, me: Seat, rules: Rules, moves: Moves) -> None:
    for place in range(me.hand.length):
        card = me.hand.cards[place]
        spots = plain_uses(table, rules, card) if find(me.hand, card) == place else 0
        _add_spots(moves, move_of(m.USE, card), move_of(0, 0, 1), spots)


@kernel
def _add_spots(moves: Moves, move: int, stride: int, spots: int) -> None:
    """The move with each of these spots. One spot more adds `stride` to its number."""
    while spots:
        add_move(moves, move + stride * lowest_bit(spots))
        spots &= spots - 1


@kernel
def _how_many(table: Table, rules: Rules, names: int) -> int:
    if names in (m.MARKET_SLOT, m.ROW_SLOT):
        return view.GENERIC_SLOT + GENERICS if names == m.MARKET_SLOT else rules.open_challenges
    if names in (m.SPOT, m.OPTION):
        return highest_bit(table.spots) + 1 if names == m.SPOT else table.effect.options
    return rules.players if names == m.SEAT else 1


@kernel
def _add_cards(moves: Moves, kind: int, pile: Pile, start: int, stop: int) -> None:
    """Each design in a pile once, with each second number from start to before stop."""
    for place in range(pile.length):
        is_first = find(pile, pile.cards[place]) == place
        for second in range(start, stop):
            add_move_if(moves, is_first, move_of(kind, pile.cards[place], second))
