"""Players, their places on the board, and piles."""

from collections import Counter
from dataclasses import dataclass, field

from simulator.luck import random_below
from simulator.magic_city import moves as m

TURN_ORDER, HAND_SIZE, RESERVE_SIZE, SCORE = 0, 1, 2, 7
MARKET_SPACES = range(8, 12)
ELECTION = "Election"
GENERIC_SLOT = 24
DONE = (m.DONE,)


class GameOver(Exception):
    pass


@dataclass(eq=False)
class Place:
    spot: int
    workers: int


@dataclass(eq=False)
class Player:
    seat: int
    pool: int
    score: int = 0
    completed: int = 0
    plays: int = 0
    shuffles: int = 0
    on_top: int = 0
    agenda: object = None
    rng: object = None
    grown: Counter = field(default_factory=Counter)
    this_round: Counter = field(default_factory=Counter)
    played: list = field(default_factory=list)
    places: list = field(default_factory=list)
    pack: list = field(default_factory=list)
    deck: list = field(default_factory=list)
    hand: list = field(default_factory=list)
    reserve: list = field(default_factory=list)
    table: list = field(default_factory=list)
    ongoing: list = field(default_factory=list)
    discards: list = field(default_factory=list)

    @property
    def on_board(self):
        return sum(place.workers for place in self.places)

    @property
    def owned(self):
        return self.deck + self.hand + self.reserve + self.table + self.ongoing + self.discards

    @property
    def spots(self):
        return sorted({place.spot for place in self.places})

    def places_on(self, spot):
        return [place for place in self.places if place.spot == spot]


def discard_all(player, pile):
    while pile:
        player.discards.append(take_at(pile, 0))


def take(pile, card):
    return take_at(pile, pile.index(card))


def take_any(pile, rng):
    return take_at(pile, random_below(rng, len(pile)))


def take_at(pile, place):
    """The pile's last card fills the gap."""
    pile[place], pile[-1] = pile[-1], pile[place]
    return pile.pop()
