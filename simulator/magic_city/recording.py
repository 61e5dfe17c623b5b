"""What is recorded of each game, beside its scores and length."""

from typing import Any

import numpy as np

from simulator.game import Detail
from simulator.jit.kernels import kernel
from simulator.ledger import Ledger, wants, write_row
from simulator.magic_city import state as s
from simulator.magic_city.letters import missing
from simulator.magic_city.state import Rules, State

_GAMES, _CHALLENGES, _POINTS, _CARDS, _SPOTS, _MARKET = range(6)
_USAGE = ("seen_in_draft", "picked", "offered", "acquired", "drawn", "plain", "effect", "reserved")

DETAILS = (
    Detail("games", ("election_draw", "clogged_rounds"), blank_if_negative=("election_draw",)),
    Detail(
        "challenges",
        ("letters", "points", "first_round", "rounds_open", "completed_by", "decks_with_letters"),
        labels=lambda settings: {"letters": [c.letters for c in settings.challenges]},
        blank_if_negative=("completed_by",),
    ),
    Detail(
        "points",
        (
            "seat",
            "politics",
            "effects",
            "spot",
            "challenges",
            "taken",
            "completed",
            "purchases",
            "workers",
        ),
    ),
    Detail(
        "cards",
        ("card", *_USAGE),
        labels=lambda settings: {"card": [card.name for card in settings.designs]},
        on_request=True,
    ),
    Detail(
        "spots",
        ("seat", "spot", "times_acted"),
        labels=lambda settings: {"spot": s.SPOT_NAMES},
        on_request=True,
    ),
    Detail("market", ("clean_up", "purchases", "free_cards", "effects"), on_request=True),
)


@kernel
def record(state: State, rules: Rules, ledger: Ledger) -> None:
    table = state.table
    write_row(ledger, _GAMES, (table.draws if table.election_drawn else -1, table.clogged_rounds))
    if wants(ledger, _MARKET):
        draws = state.draws_by
        write_row(ledger, _MARKET, (draws[0], draws[1], draws[2], draws[3]))
    for challenge in range(rules.challenge_count):
        if table.offers[challenge].first_round:
            _record_offer(state, rules, ledger, challenge)
    for seat in range(rules.players):
        player, by = table.players[seat], table.players[seat].points
        points = (by[s.FROM_POLITICS], by[s.FROM_EFFECTS], by[s.FROM_SPOT], by[s.FROM_CHALLENGES])
        counts = (by[s.TAKEN], player.completed, player.purchases, player.workers)
        write_row(ledger, _POINTS, (seat,) + points + counts)  # noqa: RUF005
        for spot in range(s.SPOTS if wants(ledger, _SPOTS) else 0):
            write_row(ledger, _SPOTS, (seat, spot, player.spot_rounds[spot]))
    for card in range(rules.design_count if wants(ledger, _CARDS) else 0):
        n = state.usage[card]
        if n[s.PICKED] or n[s.OFFERED] or card < s.GENERICS:
            row: Any = (np.int32(card), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7])
            write_row(ledger, _CARDS, row)


@kernel
def _record_offer(state: State, rules: Rules, ledger: Ledger, number: int) -> None:
    offer, challenge, decks = state.table.offers[number], rules.challenges[number], 0
    for seat in range(rules.players):
        decks += missing(challenge.letters, state.seats[seat].owned_letters) == 0
    seat = offer.seat if offer.completed else -1
    row = (number, challenge.points, offer.first_round, offer.rounds_open, seat, decks)
    write_row(ledger, _CHALLENGES, row)
