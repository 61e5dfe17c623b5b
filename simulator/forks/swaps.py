"""The fork that prices cards: a few of a seat's own are swapped for designs drawn by lot.

With two players the rival's are too, as its loss is the seat's gain and so tells as much.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from simulator.forks.fork import Fork, Moment
from simulator.game import NO_MOVE
from simulator.jit.kernels import Kernel, kernel
from simulator.luck import random_below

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


def swap_settings(designs: int, chosen: Sequence[int], share: float) -> dict[str, int]:
    """`share` of the swaps bring in one of the chosen designs."""
    named = {"designs": designs, "percent_chosen": round(100 * share), "chosen": len(chosen)}
    for place, card in enumerate(chosen):
        name = f"chosen_{place // _PER_SETTING + 1}"
        named[name] = named.get(name, 0) | card << place % _PER_SETTING * _BITS
    return named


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
) -> Fork:
    """From a game's own kernels, and each design's name under "card".

    `is_dealt(state)` tells when the first decks are complete, `cards_held(state, seat)` counts one,
    and `replace_card(state, rules, seat, place, design)` changes it.
    """

    @kernel
    def find(state: Any, rules: Any, moment: Swaps) -> bool:
        moment.last = is_dealt(state)
        moment.seat = random_below(moment.rng, rules.players) if moment.last else 0
        return bool(moment.last)

    @kernel
    def swap_cards(state: Any, rules: Any, moment: Swaps, arm: int) -> int:
        for side in range(2 if rules.players == 2 else 1):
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
