"""The fork that swaps cards into the first decks and hands of any card game."""

from typing import Any

import numpy as np

from simulator.card_kit.layout import Layout
from simulator.card_kit.piles import replace_card
from simulator.cards.steps import NOBODY
from simulator.forks.fork import Fork
from simulator.forks.interventions import swap_fork
from simulator.game import Game
from simulator.jit.kernels import Kernel, kernel
from simulator.settings import CARDS, sheets_of


def card_swaps(game: Game, changes_hands: Kernel | None) -> Fork | None:
    """None if no seat has a hidden pile of its own. Those that are face up may be in play."""
    layout = Layout(game.state)
    owners = np.array([NOBODY if place.is_face_up else place.owner for place in layout.places])
    if CARDS not in sheets_of(game.settings) or (owners == NOBODY).all():
        return None
    pile_at, tell = layout.pile_at, changes_hands or _tell_nobody

    @kernel
    def cards_held(state: Any, seat: int) -> int:
        held = 0
        for index in range(len(owners)):
            held += pile_at(state, index).length if owners[index] == seat else 0
        return held

    @kernel
    def is_dealt(state: Any, rules: Any) -> bool:
        """A text that waits for a choice may count on the cards that it has found."""
        for seat in range(rules.players):
            if not cards_held(state, seat):
                return False
        return not state.table.interruption.decision

    @kernel
    def swap(state: Any, rules: Any, seat: int, place: int, card: int) -> None:
        for index in range(len(owners)):
            if owners[index] == seat:
                pile = pile_at(state, index)
                if place < pile.length:
                    tell(state, rules, replace_card(state, pile, place, card), seat, NOBODY)
                    tell(state, rules, card, NOBODY, seat)
                    return
                place -= pile.length

    def names(settings: Any) -> dict[str, list[str]]:
        return {"card": [row.name for row in getattr(settings, CARDS)]}

    return swap_fork(is_dealt, cards_held, swap, names, is_contest=not (game.won or game.team))


@kernel
def _tell_nobody(state: Any, rules: Any, card: int, giver: int, taker: int) -> None:
    pass
