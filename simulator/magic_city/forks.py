"""Magic City's forks: one seat, drawn by lot, is given a ban, a card or a gift.

A ban has a single arm. A question's cases share their deals and their subjects, so they are each
other's arms, and a control that sixty cases need is played only once.
"""

from simulator.bans import bar
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.forks.interventions import GIFT_POINTS, gift_fork, swap_fork
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.magic_city import state as s
from simulator.magic_city.pieces import add_points, hire
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import GIFTED, Rules, State, letter

# Interventions: one seat, drawn by lot, is given a ban or a card.


_ARMS = ("subject",)


class Ban(Moment):
    spots: int = 0  # a bit for each
    attacks: int = 0  # whether they come to nothing


@kernel
def give_ban(state: State, rules: Rules, moment: Ban, arm: int) -> int:
    bar(state.table, moment.seat, s.SPOT_BANS, moment.spots)
    bar(state.table, moment.seat, s.ATTACK_BAN, moment.attacks)
    return NO_MOVE


@kernel
def only_last_picks_are_left(state: State, rules: Rules) -> bool:
    return state.seats[state.table.to_move].pack.length == 1


@kernel
def picks_of(state: State, seat: int) -> int:
    """With the last one, which it is about to make."""
    return state.seats[seat].deck.length + 1


@kernel
def replace_pick(state: State, rules: Rules, seat: int, place: int, card: int) -> None:
    me = state.seats[seat]
    if place == me.deck.length:
        me.pack.cards[0] = card
    else:
        me.owned_letters -= letter(rules.designs[me.deck.cards[place]].type)
        me.owned_letters += letter(rules.designs[card].type)
        me.deck.cards[place] = card


def _design_words(settings: MagicCity) -> dict[str, list[str]]:
    designs = settings.designs
    return {"card": [card.name for card in designs], "type": [card.type for card in designs]}


BAN = Fork(_ARMS, (), at_first_move, give_ban, moment=Ban, rehearsal=give_ban)
CARD_SWAPS = swap_fork(only_last_picks_are_left, picks_of, replace_pick, _design_words)


# Magic City's gifts, for the question of the runaway leader: points, or a worker.


@kernel
def give(state: State, rules: Rules, seat: int, gift: int) -> bool:
    if gift == 0:
        add_points(state.table, seat, GIFTED, GIFT_POINTS)
        return True
    player = state.table.players[seat]
    owned = player.workers
    hire(player, rules, 1)
    return player.workers > owned


POINTS_OR_WORKER = gift_fork(("points", "worker"), give)
