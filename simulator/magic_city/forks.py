"""Interventions: one seat, drawn by lot, is given a task, a ban or a card.

Each has a single arm. A question's cases share their deals and their subjects, so they are each
other's arms, and a control that sixty cases need is played only once.
"""

from simulator.bans import bar
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.forks.swaps import swap_fork
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.luck import random_below
from simulator.magic_city import state as s
from simulator.magic_city.letters import count_of, letter, letter_count
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import Rules, State

OPEN_ROW = -1  # in place of a quest's letters: the seat is left as it is

_ARMS = ("subject",)


class Quest(Moment):
    """The seat may complete no open challenge, but has a private one that pays nothing."""

    letters: int = 0  # packed; 0 for no quest, or for one that is drawn from a class
    lure: int = 0  # the points that the seat believes it to pay
    class_length: int = 0
    class_is_pure: int = 0


class Ban(Moment):
    spots: int = 0  # a bit for each
    attacks: int = 0  # whether they come to nothing


class CardSwap(Moment):
    card: int = 0  # the design to swap in, or NO_CARD to leave the draft as it was


@kernel
def give_quest(state: State, rules: Rules, moment: Quest, arm: int) -> int:
    if moment.letters != OPEN_ROW:
        bar(state.table, moment.seat, s.CHALLENGE_BAN)
        me = state.seats[moment.seat]
        me.quest = _draw_from_class(rules, moment) if moment.class_length else moment.letters
        me.quest_lure = moment.lure
    return NO_MOVE


@kernel
def give_paid_quest(state: State, rules: Rules, moment: Quest, arm: int) -> int:
    """A player that learns believes in the lure only if it has been paid it."""
    state.seats[moment.seat].quest_points = moment.lure
    return give_quest(state, rules, moment, arm)


@kernel
def _draw_from_class(rules: Rules, moment: Quest) -> int:
    drawn, members = 0, 0
    for challenge in range(rules.challenge_count):
        letters = rules.challenges[challenge].letters
        if _is_in_class(letters, moment.class_length, moment.class_is_pure == 1):
            members += 1
            drawn = letters if random_below(moment.rng, members) == 0 else drawn
    return drawn


@kernel
def _is_in_class(letters: int, length: int, pure: bool) -> bool:
    """Pairs are one class, pure or not."""
    most = 0
    for card_type in range(s.GENERICS):
        most = max(most, count_of(letters, card_type))
    return letter_count(letters) == length and (length == 2 or (most == length) == pure)


@kernel
def quest_done(state: State, rules: Rules, moment: Moment) -> int:
    return 1 if state.seats[moment.seat].quest_done else 0


@kernel
def give_ban(state: State, rules: Rules, moment: Ban, arm: int) -> int:
    bar(state.table, moment.seat, s.SPOT_BANS, moment.spots)
    bar(state.table, moment.seat, s.ATTACK_BAN, moment.attacks)
    return NO_MOVE


@kernel
def at_last_pick(state: State, rules: Rules, moment: Moment) -> bool:
    if state.table.turns == 0:
        moment.seat = random_below(moment.rng, rules.players)
    moment.last = state.table.to_move == moment.seat and state.seats[moment.seat].pack.length == 1
    return moment.last


@kernel
def swap_card_in(state: State, rules: Rules, moment: CardSwap, arm: int) -> int:
    if moment.card != s.NO_CARD:
        place = random_below(moment.rng, picks_of(state, moment.seat))
        replace_pick(state, rules, moment.seat, place, moment.card)
    return NO_MOVE


@kernel
def only_last_picks_are_left(state: State) -> bool:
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


QUEST = Fork(
    _ARMS, (), at_first_move, give_quest, quest_done, moment=Quest, rehearsal=give_paid_quest
)
BAN = Fork(_ARMS, (), at_first_move, give_ban, moment=Ban, rehearsal=give_ban)
CARD_SWAPS = swap_fork(only_last_picks_are_left, picks_of, replace_pick, _design_words)
CARD_SWAP = Fork(_ARMS, (), at_last_pick, swap_card_in, moment=CardSwap)  # the first edition's
