"""The forks that any game can have: a gift, haste, and cards swapped in.

With two players the rival's are too, as its loss is the seat's gain and so tells as much.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from simulator.bans import hurry
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.game import NO_MOVE
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.records import Record
from simulator.luck import random_below
from simulator.play import margin_of

# Gifts: a third of the way in, one player is given something for nothing. Does it grow?


GIFT_POINTS = 5


class Gift(Moment):
    given: int


def gift_fork(gifts: Sequence[str], give: Kernel) -> Fork:
    """`give(state, rules, seat, gift)` hands over a gift, by its place in `gifts`, and returns
    whether the rules left room for it. That is the arm's result."""

    @kernel
    def change(state: Any, rules: Any, moment: Gift, arm: int) -> int:
        moment.given = arm > 0 and give(state, rules, moment.seat, arm - 1)
        return NO_MOVE

    arms, tags = ("nothing", *gifts), ("round", "lead")
    return Fork(arms, tags, find_third, change, was_given, timed=True, moment=Gift)


@kernel
def find_third(state: Any, rules: Any, moment: Gift) -> bool:
    """By rounds, if the game has enough of them, and otherwise by moves."""
    table = state.table
    by_rounds = table.rounds > (moment.usual_rounds + 1) // 3
    by_turns = table.turns >= moment.usual_turns // 3
    if by_rounds if moment.usual_rounds >= 3 else by_turns:
        moment.seat, moment.last = random_below(moment.rng, rules.players), True
        moment.tags[0], moment.tags[1] = table.rounds, margin_of(table, rules.players, moment.seat)
    return moment.last


@kernel
def was_given(state: Any, rules: Any, moment: Gift) -> int:
    return moment.given


@kernel
def give_points(state: Any, rules: Any, seat: int, gift: int) -> bool:
    state.table.scores[seat] += GIFT_POINTS * (state.table.judged_standing.direction or 1)
    return True


GIFT_OF_POINTS = gift_fork(("points",), give_points)


# The fork that tells one seat, drawn by lot, to end the game soon.


class Haste(Moment):
    haste: int = 0


@kernel
def give_haste(state: Any, rules: Record, moment: Haste, arm: int) -> int:
    hurry(state.table, moment.seat, moment.haste)
    return NO_MOVE


@kernel
def rounds_played(state: Any, rules: Record, moment: Moment) -> int:
    return state.table.rounds  # type: ignore[no-any-return]


HASTE = Fork(
    ("subject",), (), at_first_move, give_haste, rounds_played, moment=Haste, rehearsal=give_haste
)


# The fork that prices cards: a few of a seat's own are swapped for designs drawn by lot.


SWAPS = 3
OWN_TAGS = ("card", "card_2", "card_3")
RIVAL_TAGS = tuple(f"rival_{name}" for name in OWN_TAGS)
MOST_CHOSEN = 24
_BITS, _PER_SETTING = 10, 6


class Swaps(Moment):
    designs: int = 0  # a card is drawn from the first so many, unless it is a chosen one
    percent_chosen: int = 0
    chosen: int = 0  # how many are; their numbers are packed into the next four
    chosen_1: int = 0
    chosen_2: int = 0
    chosen_3: int = 0
    chosen_4: int = 0


def swap_settings(designs: int, chosen: Sequence[int], share: float) -> tuple[int, ...]:
    """In the order of `Swaps`. `share` of the swaps bring in one of the chosen designs."""
    packed = (
        sum(
            card << place * _BITS for place, card in enumerate(chosen[first : first + _PER_SETTING])
        )
        for first in range(0, len(chosen), _PER_SETTING)
    )
    return designs, round(100 * share), len(chosen), *packed


@kernel
def _draw_design(moment: Swaps) -> int:
    """It always uses as much luck, so that two cases go on to draw the same cards."""
    lot, card = random_below(moment.rng, 100), random_below(moment.rng, moment.designs)
    place = random_below(moment.rng, max(1, moment.chosen))
    if lot >= moment.percent_chosen:
        return card
    packed = (moment.chosen_1, moment.chosen_2, moment.chosen_3, moment.chosen_4)
    return packed[place // _PER_SETTING] >> place % _PER_SETTING * _BITS & (1 << _BITS) - 1


def swap_fork(
    is_dealt: Kernel,
    cards_held: Kernel,
    replace_card: Kernel,
    labels: Callable[[Any], Mapping[str, Sequence[str]]],
    is_contest: bool = True,
) -> Fork:
    """From a game's own kernels, and each design's name under "card".

    `is_dealt(state, rules)` tells when the first decks are complete, `cards_held(state, seat)`
    counts one, and `replace_card(state, rules, seat, place, design)` changes it.
    """

    @kernel
    def find(state: Any, rules: Any, moment: Swaps) -> bool:
        moment.last = is_dealt(state, rules)
        moment.seat = random_below(moment.rng, rules.players) if moment.last else 0
        return bool(moment.last)

    @kernel
    def swap_cards(state: Any, rules: Any, moment: Swaps, arm: int) -> int:
        for side in range(2 if is_contest and rules.players == 2 else 1):
            seat = (moment.seat + side) % rules.players
            held = cards_held(state, seat)
            count, start = min(SWAPS, held), random_below(moment.rng, max(1, held))
            for swap in range(count):
                card = _draw_design(moment)
                replace_card(state, rules, seat, (start + swap * held // count) % held, card)
                moment.tags[SWAPS * side + swap] = card + 1
        return NO_MOVE

    def words(settings: Any) -> dict[str, Sequence[str]]:
        blank_first = {name: ["", *each] for name, each in labels(settings).items()}
        return blank_first | dict.fromkeys((*OWN_TAGS, *RIVAL_TAGS), blank_first["card"])

    return Fork(
        ("subject",), (*OWN_TAGS, *RIVAL_TAGS), find, swap_cards, moment=Swaps, labels=words
    )
