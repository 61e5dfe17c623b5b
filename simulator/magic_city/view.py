"""What a player can tell from the table and its own seat."""

from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import lowest_bit
from simulator.magic_city import state as s
from simulator.magic_city.letters import letter, letter_count, missing
from simulator.magic_city.state import Player, Rules, Seat, Table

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
