"""From a list of worker spots to the numbers that the rules know them by."""

from dataclasses import dataclass
from functools import lru_cache

from simulator.magic_city import state as s
from simulator.magic_city.components import Spot, read_spot

_USUAL_TEXTS = (
    "turn order", "grow hand 1", "grow reserve 1", "hire 1", "play 1", "gain 1", "swap 1",
    "score 1", "buy from row 1", "buy from row 2", "buy from row 3", "buy a generic",
)  # fmt: skip
USUAL_SPOTS = tuple(
    Spot(spot=name, effect=text) for name, text in zip(s.SPOT_NAMES, _USUAL_TEXTS, strict=True)
)
# The other usual spots have rules of their own, so no other spot can take their numbers.
_SPARE = (*range(len(USUAL_SPOTS), s.SPOTS), *range(s.SCORE, s.HIRE - 1, -1))


@dataclass(frozen=True)
class Board:
    spots: dict[int, Spot]
    """By number, in the order in which they act. Any that found no number are missing."""
    own: frozenset[int]
    """Those that are not usual ones."""

    def is_usual(self, number: int) -> bool:
        return number in self.spots and number not in self.own


@lru_cache(maxsize=32)
def board_of(spots: tuple[Spot, ...]) -> Board:
    """The first spot that says what a usual one says is that spot, whatever its name."""
    usual = {read_spot(spot.effect): number for number, spot in enumerate(USUAL_SPOTS)}
    found = [usual.pop(read_spot(spot.effect), None) for spot in spots]
    spare = (number for number in _SPARE if number not in found)
    numbers = [next(spare, None) if number is None else number for number in found]
    by_number = {n: spot for n, spot in zip(numbers, spots, strict=True) if n is not None}
    return Board(by_number, frozenset(by_number) - set(found))
