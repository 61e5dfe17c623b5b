"""What a player can tell from the table and its own seat."""

from simulator.bans import barred
from simulator.cards.interpreter import previewer
from simulator.cards.piles import Pile, has_card
from simulator.cards.vocabulary import ANY_TYPE, ON_TABLE
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import lowest_bit
from simulator.magic_city import effects
from simulator.magic_city import state as s
from simulator.magic_city.effects import (
    CARDS_OWNED,
    CARDS_PLAYED,
    CHALLENGES,
    FIRST_PLAYER,
    IN_DISCARDS,
    IN_DRAW_PILE,
    IN_HAND,
    IN_PLAY,
    IN_POOL,
    IN_RESERVE,
    WORKERS,
)
from simulator.magic_city.state import (
    Player,
    Rules,
    Seat,
    Table,
    count_of,
    letter,
    letter_count,
    missing,
)

ALL_SPOTS = (1 << s.SPOTS) - 1
MARKET_SPACES = (2 << s.GENERIC_MARKET) - (1 << s.MARKET_1)
ONE_PLACE_SPOTS = ALL_SPOTS & ~MARKET_SPACES & ~(1 << s.TURN_ORDER)  # a player holds one at most
GENERIC_SLOT = 3 * s.MAX_ROW_SIZE  # plus a type: that generic pile, as a place to buy from


@kernel
def my_player(table: Table) -> Player:
    """The public side of the seat to move."""
    return table.players[table.to_move & 3]


@kernel
def next_seat(rules: Rules, seat: int, steps: int) -> int:
    """The seat that many steps clockwise, for up to one full turn of the table."""
    return seat + steps - (rules.players if seat + steps >= rules.players else 0)


@kernel
def holds(player: Player, spot: int) -> bool:
    return player.held >> spot & 1 == 1


@kernel
def hand_limit(player: Player, rules: Rules) -> int:
    lent = 0 if rules.cumulative_sizes else player.held >> s.HAND_SIZE & 1
    return rules.hand_size + player.hand_gain + lent + player.extra_hand


@kernel
def reserve_limit(player: Player, rules: Rules) -> int:
    lent = 0 if rules.cumulative_sizes else player.held >> s.RESERVE_SIZE & 1
    return rules.reserve_size + player.reserve_gain + lent + player.extra_reserve


@kernel
def reserve_has_room(player: Player, rules: Rules) -> bool:
    return player.reserve.length < reserve_limit(player, rules)


@kernel
def open_spots(table: Table, player: Player, pool: int) -> int:
    """A bit for each spot where the player could take a place, with that many workers in hand."""
    singles = table.spots & ~table.full if pool >= 1 else 0
    doubles = ONE_PLACE_SPOTS & table.full & ~table.doubled if pool >= 2 else 0
    return (singles | doubles) & ~(player.held & ONE_PLACE_SPOTS | barred(table, s.SPOT_BANS))


@kernel
def placeable(table: Table) -> int:
    """A bit for each spot where I can place now."""
    return open_spots(table, my_player(table), my_player(table).pool)


@kernel
def destinations(table: Table, player: Player, source: int) -> int:
    """A bit for each spot that the player's place on `source` could move to."""
    lifted = 1 + (player.doubles >> source & 1)
    return open_spots(table, player, player.pool + lifted) & ~(1 << source)


@kernel
def can_move(table: Table, player: Player) -> bool:
    held = player.held
    while held and not destinations(table, player, lowest_bit(held)):
        held &= held - 1
    return held != 0


@kernel
def can_attack(table: Table, rules: Rules, seat: int) -> bool:
    """Whether the attacks of the seat to move reach this seat."""
    return seat < rules.players and seat != table.to_move and is_exposed(table, seat)


@kernel
def is_exposed(table: Table, seat: int) -> bool:
    return table.players[seat].immunities | table.effect.shielded >> seat & 1 == 0


@kernel
def is_disarmed(table: Table, seat: int) -> bool:
    """Whether a fork has made its attacks come to nothing."""
    return table.fork_bans.seat == seat and table.fork_bans.groups[s.ATTACK_BAN] != 0


@kernel
def card_at(table: Table, slot: int) -> int:
    """The card in a market slot or on a generic pile, or NO_CARD."""
    if slot < GENERIC_SLOT:
        return table.market[slot]
    return slot - GENERIC_SLOT if table.generics[slot - GENERIC_SLOT] else s.NO_CARD


@kernel
def slots_of(rules: Rules, row: int) -> tuple[int, int]:
    """A market row's first slot and the one after its last. Row 3 is the generic piles."""
    if row == 3:
        return GENERIC_SLOT, GENERIC_SLOT + 4
    return row * rules.market_row_size, (row + 1) * rules.market_row_size


@kernel
def price(table: Table, rules: Rules, row: int) -> int:
    """For the seat to move."""
    player = my_player(table)
    cost = (rules.generic_cost if row == 3 else rules.market_costs[row]) + player.surcharge
    for seat in range(0 if rules.lists.plain or player.immunities else rules.players):
        if seat != table.to_move and not is_disarmed(table, seat):
            cost += table.players[seat].toll
    return max(0, cost - player.discount)


@kernel
def can_buy(table: Table, rules: Rules, row: int) -> bool:
    start, stop = slots_of(rules, row)
    while start < stop and card_at(table, start) == s.NO_CARD:
        start += 1
    return start < stop and my_player(table).hand_count >= price(table, rules, row)


@kernel
def challenge_letters(table: Table, me: Seat, rules: Rules, slot: int) -> int:
    """The letters of the challenge in a slot, or 0 if it is empty."""
    if table.row[slot] == s.NO_CHALLENGE:
        return 0
    return rules.challenges[table.row[slot]].letters


@kernel
def letters_short(player: Player, letters: int) -> int:
    """How many more cards the player's reserve needs for these letters."""
    return max(0, letter_count(missing(letters, player.reserve_letters)) - player.any_letters)


@kernel
def can_complete(table: Table, me: Seat, rules: Rules, slot: int) -> bool:
    letters = challenge_letters(table, me, rules, slot)
    return letters != 0 and letters_short(table.players[table.active], letters) == 0


@kernel
def next_letter(table: Table) -> int:
    """The type that the challenge being completed asks for next: A first, D last."""
    return lowest_bit(table.owed) >> 4


@kernel
def can_spend(table: Table, rules: Rules, card: int) -> bool:
    """Whether a reserve card can stand for the next letter, and leave enough for the rest."""
    player, design = my_player(table), rules.designs[card]
    if not design.any_letter:
        return design.type == next_letter(table)
    rest = table.owed - letter(next_letter(table))
    return letter_count(missing(rest, player.reserve_letters)) < player.any_letters


# What a text can count, from its owner's view.


@kernel
def count(table: Table, me: Seat, rules: Rules, seat: int, what: int, card_type: int) -> int:
    player = table.players[seat]
    if what in (CARDS_PLAYED, CARDS_OWNED):
        letters = player.played_letters if what == CARDS_PLAYED else me.owned_letters
        return letter_count(letters) if card_type == ANY_TYPE else count_of(letters, card_type)
    if what in (WORKERS, IN_POOL):
        return player.workers - player.pool if what == WORKERS else player.pool
    if what == CHALLENGES:
        return player.completed
    return _count_others(table, me, rules, seat, what, card_type)


@cold
def _count_others(
    table: Table, me: Seat, rules: Rules, seat: int, what: int, card_type: int
) -> int:
    player = table.players[seat]
    if what in (IN_RESERVE, IN_DISCARDS):
        pile = player.reserve if what == IN_RESERVE else player.discards
        return cards_of(rules, pile, card_type)
    if what in (IN_HAND, IN_DRAW_PILE):
        return cards_of(rules, me.hand if what == IN_HAND else me.deck, card_type)
    if what == IN_PLAY:
        return cards_of(rules, player.played, card_type) + cards_of(
            rules, player.ongoing, card_type
        )
    if what == FIRST_PLAYER:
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
