"""What a text can count, from its owner's view."""

from simulator.cards.counting import previewer
from simulator.cards.piles import Pile, has_card
from simulator.cards.vocabulary import ANY_TYPE, ON_TABLE
from simulator.jit.kernels import kernel, seldom
from simulator.magic_city import effects, words
from simulator.magic_city.letters import count_of, letter_count
from simulator.magic_city.state import Rules, Seat, Table


@kernel
def count(table: Table, me: Seat, rules: Rules, seat: int, what: int, card_type: int) -> int:
    player = table.players[seat]
    if what in (words.CARDS_PLAYED, words.CARDS_OWNED):
        letters = player.played_letters if what == words.CARDS_PLAYED else me.owned_letters
        return letter_count(letters) if card_type == ANY_TYPE else count_of(letters, card_type)
    if what in (words.WORKERS, words.IN_POOL):
        return player.workers - player.pool if what == words.WORKERS else player.pool
    if what == words.CHALLENGES:
        return player.completed
    return _count_others(table, me, rules, seat, what, card_type)


@seldom
def _count_others(
    table: Table, me: Seat, rules: Rules, seat: int, what: int, card_type: int
) -> int:
    player = table.players[seat]
    if what in (words.IN_RESERVE, words.IN_DISCARDS):
        pile = player.reserve if what == words.IN_RESERVE else player.discards
        return cards_of(rules, pile, card_type)
    if what in (words.IN_HAND, words.IN_DRAW_PILE):
        return cards_of(rules, me.hand if what == words.IN_HAND else me.deck, card_type)
    if what == words.IN_PLAY:
        return cards_of(rules, player.played, card_type) + cards_of(
            rules, player.ongoing, card_type
        )
    if what == words.FIRST_PLAYER:
        return int(table.first_player == seat)
    return int(not table.effect.running or this_is_there(table))


@kernel
def cards_of(rules: Rules, pile: Pile, card_type: int) -> int:
    found = pile.length
    for place in range(0 if card_type == ANY_TYPE else pile.length):
        found -= rules.designs[pile.cards[place]].type != card_type
    return found


@kernel
def pile_of_this(table: Table) -> Pile:
    """Where the card that is being resolved was last put."""
    player, place = table.players[table.effect.owner], table.effect.place
    if place in (ON_TABLE, effects.RESERVED):
        return player.ongoing if place == ON_TABLE else player.reserve
    return player.played if place == effects.PLAYED else player.discards


@kernel
def this_is_there(table: Table) -> bool:
    """Copies are alike, so any of them in that place will do."""
    effect = table.effect
    return effect.place != effects.NOWHERE and has_card(pile_of_this(table), effect.source)


preview = previewer(count)
