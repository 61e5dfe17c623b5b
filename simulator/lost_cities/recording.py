"""What is recorded of each game, beside its scores and length."""

from simulator.game import Detail
from simulator.jit.kernels import kernel
from simulator.ledger import Ledger, write_row
from simulator.lost_cities.notation import SUITS
from simulator.lost_cities.state import Rules, State, card_count, expedition_score

DETAILS = (
    Detail(
        "expeditions",
        ("deal", "seat", "suit", "handshakes_played", "cards", "score"),
        labels=lambda settings: {"suit": tuple(SUITS)},
    ),
)


@kernel
def record(state: State, rules: Rules, ledger: Ledger) -> None:
    """A row for each expedition that was started."""
    for deal in range(rules.deals):
        for seat in range(2):
            cards = state.table.finished[deal][seat]
            for suit in range(rules.suits):
                if cards.ranks[suit]:
                    length, score = card_count(cards, suit), expedition_score(cards, rules, suit)
                    write_row(
                        ledger, 0, (deal + 1, seat, suit, cards.handshakes[suit], length, score)
                    )
