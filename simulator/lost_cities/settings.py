"""Lost Cities' rule parameters."""

from collections.abc import Iterator
from typing import Literal

from simulator.jit.records import new
from simulator.lost_cities.cards import MAX_HANDSHAKES, MAX_RANK, MAX_SUITS
from simulator.lost_cities.state import MAX_DEALS, Rules
from simulator.settings import Settings, parameter


class LostCities(Settings):
    players: Literal[2] = parameter(2, "always two")
    suits: int = parameter(5, "suits, each with its expedition", 1, MAX_SUITS)
    lowest_rank: int = parameter(2, "the lowest number in a suit", 1, MAX_RANK)
    highest_rank: int = parameter(10, "the highest number in a suit", 1, MAX_RANK)
    handshakes: int = parameter(3, "handshake cards in each suit", 0, MAX_HANDSHAKES)
    hand_size: int = parameter(8, "cards in each hand", 1, 30)
    discard_draws: bool = parameter(True, "whether a player may draw from a discard pile")
    expedition_cost: int = parameter(20, "taken off each started expedition's sum", 0, 1000)
    handshake_step: int = parameter(1, "what each handshake adds to the multiplier", 0, 20)
    bonus_points: int = parameter(20, "for a long expedition", 0, 1000)
    bonus_length: int = parameter(8, "cards that earn the bonus, handshakes counted", 1, 100)
    deals: int = parameter(1, "deals in a match, totals added", 1, MAX_DEALS)
    max_turns: int = parameter(300, "turns after which a deal is scored as stalled", 1, 50_000)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        numbers = self.highest_rank - self.lowest_rank + 1
        cards = self.suits * (numbers + self.handshakes)
        if numbers < 1:
            yield "lowest_rank", f"{self.lowest_rank} is above highest_rank, {self.highest_rank}"
        elif cards <= 2 * self.hand_size:
            yield (
                "hand_size",
                f"two hands of {self.hand_size} leave no draw pile out of {self.suits} suits x "
                f"({numbers} numbers + {self.handshakes} handshakes) = {cards} cards; "
                "deal fewer cards or add some",
            )


def pack(settings: LostCities) -> Rules:
    numbers = (2 << settings.highest_rank) - (1 << settings.lowest_rank)
    return new(Rules, **dict(settings), numbers=numbers)
