"""A Magic City player whose moves depend on every name of `simulator.magic_city`."""

from simulator import Moves, Stream, scratch
from simulator.magic_city import (
    EVENT,
    EXTRA_CARD,
    FREE_CARD,
    GENERIC_MARKET,
    HAND_SIZE,
    HIRE,
    HIRELING,
    MAGIC,
    MARKET_1,
    MARKET_2,
    MARKET_3,
    POLITICS,
    RESERVE_SIZE,
    SCORE,
    SWAP_CHALLENGE,
    TURN_ORDER,
    Rules,
    Seat,
    Table,
    card_at,
    challenge_letters,
    effects,
    hand_limit,
    holds,
    is_legal,
    legal_moves,
    letters_short,
    move_of,
    moves,
    my_player,
    parts,
    reserve_limit,
)  # fmt: skip

SPOTS = (
    SCORE, HIRE, MARKET_1, HAND_SIZE, TURN_ORDER, EXTRA_CARD, MARKET_3, RESERVE_SIZE, FREE_CARD,
    SWAP_CHALLENGE, MARKET_2, GENERIC_MARKET,
)  # fmt: skip
TYPES = (MAGIC, POLITICS, HIRELING, EVENT)
KINDS = (
    moves.DONE, moves.TAKE_BACK, moves.RECALL, moves.PICK, moves.DISCARD, moves.TRASH, moves.SPEND,
    moves.MOVE, moves.SWAP, moves.EVICT, moves.KNOCK, moves.TAKE_POINT, moves.PLACE, moves.USE,
    moves.RESERVE, moves.EFFECT, moves.GAIN, moves.BUY, moves.COMPLETE,
)  # fmt: skip
VERBS = (
    effects.DRAW, effects.SCORE, effects.PLAY, effects.TRASH, effects.GAIN, effects.DISCOUNT,
    effects.PLACE, effects.RECALL, effects.MOVE, effects.HIRE, effects.EVICT, effects.DISCARD,
    effects.KNOCK, effects.TAKE, effects.SWAP, effects.ADVANCE, effects.DELAY,
)  # fmt: skip


def in_pile(pile, rules):
    seen = 0
    for place in range(pile.length):
        design = rules.designs[pile.cards[place]]
        seen += TYPES[design.type] + design.points
        for number in range(design.step_count):
            seen += VERBS[design.steps[number].verb] * design.steps[number].amount
    return seen


def citizen(table: Table, me: Seat, rules: Rules, rng: Stream):
    """Stirs all that it sees into one number, and moves by that."""
    player, rival = my_player(table), table.players[(table.to_move + 1) % rules.players]
    seen = table.draws + rules.first_draw + rules.last_draw + card_at(table, 0)
    seen += hand_limit(player, rules) + reserve_limit(player, rules)
    seen += rival.hand_count + rival.workers + rival.pool
    seen += letters_short(player, challenge_letters(table, me, rules, 0))
    for pile in (me.hand, me.deck, me.pack, player.reserve, player.played, rival.discards):
        seen += in_pile(pile, rules)
    spot = SPOTS[seen % len(SPOTS)]
    if not holds(player, spot) and is_legal(table, me, rules, move_of(moves.PLACE, spot, 0)):
        return move_of(moves.PLACE, spot, 0)
    legal = scratch(Moves)
    legal_moves(table, me, rules, legal)
    best, most = legal.items[0], -1
    for place in range(legal.length):
        kind, first, second = parts(legal.items[place])
        liking = KINDS[kind] + (seen + 5 * first + second + place) % 13
        if liking > most:
            best, most = legal.items[place], liking
    return best
