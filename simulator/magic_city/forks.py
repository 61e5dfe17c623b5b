"""Interventions: one seat, drawn by lot, is given a task, a ban or a card.

Each has a single arm. A question's cases share their deals and their subjects, so they are each
other's arms, and a control that sixty cases need is played only once.
"""

from simulator.forks.fork import Fork, Moment
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.luck import random_below
from simulator.magic_city.letters import count_of, letter, letter_count
from simulator.magic_city.state import GENERICS, NO_CARD, Rules, State

OPEN_ROW = -1  # in place of a quest's letters: the seat is left as it is

_ARMS = ("subject",)

# The places in `moment.settings`.
_LETTERS, _LURE, _LENGTH, _PURE = range(4)
_SPOTS, _ATTACKS = range(2)
_CARD = 0


@kernel
def at_first_move(state: State, rules: Rules, moment: Moment) -> bool:
    moment.seat, moment.last = random_below(moment.rng, rules.players), True
    return True


@kernel
def give_quest(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    me, settings = state.seats[moment.seat], moment.settings
    if settings[_LETTERS] == OPEN_ROW:
        return NO_MOVE
    me.barred_challenges = True
    me.quest = _draw_from_class(rules, moment) if settings[_LENGTH] else settings[_LETTERS]
    me.quest_lure = settings[_LURE]
    return NO_MOVE


@kernel
def _draw_from_class(rules: Rules, moment: Moment) -> int:
    drawn, members = 0, 0
    for challenge in range(rules.challenge_count):
        letters = rules.challenges[challenge].letters
        if _is_in_class(letters, moment.settings[_LENGTH], moment.settings[_PURE] == 1):
            members += 1
            drawn = letters if random_below(moment.rng, members) == 0 else drawn
    return drawn


@kernel
def _is_in_class(letters: int, length: int, pure: bool) -> bool:
    """Pairs are one class, pure or not."""
    most = 0
    for card_type in range(GENERICS):
        most = max(most, count_of(letters, card_type))
    return letter_count(letters) == length and (length == 2 or (most == length) == pure)


@kernel
def quest_done(state: State, rules: Rules, moment: Moment) -> int:
    return 1 if state.seats[moment.seat].quest_done else 0


@kernel
def bar(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    me = state.seats[moment.seat]
    me.barred_spots, me.barred_attacks = moment.settings[_SPOTS], moment.settings[_ATTACKS] == 1
    return NO_MOVE


@kernel
def at_last_pick(state: State, rules: Rules, moment: Moment) -> bool:
    if state.table.turns == 0:
        moment.seat = random_below(moment.rng, rules.players)
    moment.last = state.table.to_move == moment.seat and state.seats[moment.seat].pack.length == 1
    return moment.last


@kernel
def swap_card_in(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    """For a random one of the seat's picks, counting the one that it is about to make."""
    me, card = state.seats[moment.seat], moment.settings[_CARD]
    if card == NO_CARD:
        return NO_MOVE
    place = random_below(moment.rng, me.deck.length + 1)
    if place == me.deck.length:
        me.pack.cards[0] = card
    else:
        me.owned_letters -= letter(rules.designs[me.deck.cards[place]].type)
        me.owned_letters += letter(rules.designs[card].type)
        me.deck.cards[place] = card
    return NO_MOVE


QUEST = Fork(_ARMS, (), at_first_move, give_quest, quest_done)
"""The seat may complete no open challenge, but has a private one that pays nothing.

Settings: its packed letters (0 for none) and the points that the seat believes it to pay; or,
for any challenge of a class, 0, those points, the class's length and whether it is pure.
"""

BAN = Fork(_ARMS, (), at_first_move, bar)
"""Settings: a bit for each barred spot, and whether the seat's attacks come to nothing."""

CARD_SWAP = Fork(_ARMS, (), at_last_pick, swap_card_in)
"""Settings: the design to swap in, or NO_CARD to leave the draft as it was."""
