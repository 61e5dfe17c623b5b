"""What is recorded of each game, beside its scores and length."""

from typing import Any

import numpy as np

from simulator.game import Detail
from simulator.jit.kernels import kernel
from simulator.ledger import Ledger, wants, write_row
from simulator.magic_city import state as s
from simulator.magic_city.state import Rules, State, missing
from simulator.play import margin_of

_GAMES, _CHALLENGES, _POINTS, _CARDS, _SPOTS, _MARKET, _DECKS = range(7)
_USAGE = ("seen_in_draft", "picked", "offered", "acquired", "drawn", "plain", "effect", "reserved")

DETAILS = (
    Detail(
        "games",
        ("election_draw", "clogged_rounds", "cut_chains"),
        blank_if_negative=("election_draw",),
    ),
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
            "agenda",
            "agendas",
        ),
        labels=lambda settings: {"agenda": ["", *(each.agenda for each in settings.agendas)]},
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
        labels=lambda settings: {"spot": settings.spot_names},
        on_request=True,
    ),
    Detail("market", ("clean_up", "purchases", "free_cards", "effects"), on_request=True),
    Detail(
        "decks",
        ("seat", "card", "won"),
        labels=lambda settings: {"card": [card.name for card in settings.designs]},
        on_request=True,
    ),
)


@kernel
def record(state: State, rules: Rules, ledger: Ledger) -> None:
    table = state.table
    draw = table.draws if table.election_drawn else -1
    write_row(ledger, _GAMES, (draw, table.clogged_rounds, min(table.effect.cut, s.MAX_POINTS)))
    if wants(ledger, _MARKET):
        draws = state.draws_by
        write_row(ledger, _MARKET, (draws[0], draws[1], draws[2], draws[3]))
    for challenge in range(rules.challenge_count):
        if table.offers.first_round[challenge]:
            _record_offer(state, rules, ledger, challenge)
    for seat in range(rules.players):
        player, by = table.players[seat], table.players[seat].points
        challenges = by[s.FROM_CHALLENGES] + by[s.FROM_REWARDS]
        points = (by[s.FROM_POLITICS], by[s.FROM_EFFECTS], by[s.FROM_SPOT], challenges)
        counts = (by[s.TAKEN], player.completed, player.purchases, player.workers)
        agenda = (max(0, state.seats[seat].agenda - s.AGENDA_TEXTS + 1), by[s.FROM_AGENDA])
        write_row(ledger, _POINTS, (seat,) + points + counts + agenda)  # noqa: RUF005
        if wants(ledger, _DECKS):
            _record_deck(state, rules, ledger, seat)
        for spot in range(s.SPOTS if wants(ledger, _SPOTS) else 0):
            if table.spots >> spot & 1:
                times: Any = np.int64(player.spot_rounds[spot])
                write_row(ledger, _SPOTS, (seat, spot, times))
    for card in range(rules.design_count if wants(ledger, _CARDS) else 0):
        n = state.usage[card]
        if n[s.PICKED] or n[s.OFFERED] or card < s.GENERICS:
            row: Any = (np.int32(card), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7])
            write_row(ledger, _CARDS, row)


@kernel
def _record_deck(state: State, rules: Rules, ledger: Ledger, seat: int) -> None:
    """A row for each card that it owns at the end."""
    player, me = state.table.players[seat], state.seats[seat]
    won = 1 if margin_of(state.table, rules.players, seat) >= 0 else 0
    for pile in (me.hand, me.deck, player.reserve, player.played, player.ongoing, player.discards):
        for place in range(pile.length):
            row: Any = (seat, np.int64(pile.cards[place]), won)
            write_row(ledger, _DECKS, row)


@kernel
def _record_offer(state: State, rules: Rules, ledger: Ledger, number: int) -> None:
    offers, challenge, decks = state.table.offers, rules.challenges[number], 0
    for seat in range(rules.players):
        decks += missing(challenge.letters, state.seats[seat].owned_letters) == 0
    first, rounds = np.int64(offers.first_round[number]), np.int64(offers.rounds_open[number])
    row: Any = (number, challenge.points, first, rounds, offers.completed_by[number] - 1, decks)
    write_row(ledger, _CHALLENGES, row)
