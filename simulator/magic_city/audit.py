"""The invariants that hold after every move."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from simulator.cards.piles import cards_in
from simulator.jit.records import as_numpy
from simulator.magic_city import state as s
from simulator.magic_city.letters import packed_letters
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import State
from simulator.magic_city.workers import MARKET_PLACES, TURN_ORDER_PLACES


def audit(state: State, settings: MagicCity) -> Iterator[str]:
    yield from _cards(state, settings)
    yield from _workers(state, settings)
    yield from _points(state, settings)


def _owned(state: State, seat: int) -> list[int]:
    player, me = state.table.players[seat], state.seats[seat]
    piles = [me.hand, me.deck, player.reserve, player.played, player.ongoing, player.discards]
    piles += [] if state.table.phase == s.DRAFT_PHASE else [me.pack]
    return [card for pile in piles for card in cards_in(pile)]


def _cards(state: State, settings: MagicCity) -> Iterator[str]:
    table, designs = state.table, settings.designs
    cards = Counter(int(card) for card in table.market if card != s.NO_CARD)
    for pile in (state.market_deck, table.market_discards, table.delayed, table.trash):
        cards.update(cards_in(pile))
    for seat in range(settings.players):
        player, me, owned = table.players[seat], state.seats[seat], _owned(state, seat)
        cards.update(owned + (cards_in(me.pack) if table.phase == s.DRAFT_PHASE else []))
        known = as_numpy(player.known)
        hidden = [card for pile in (me.hand, me.deck, me.pack) for card in cards_in(pile)]
        counts = (player.hand_count, player.deck_count, player.pack_count)
        if counts != (me.hand.length, me.deck.length, me.pack.length):
            yield f"seat {seat}'s piles are not the sizes that the table shows"
        if any(player.known[card] > hidden.count(card) for card in np.flatnonzero(known).tolist()):
            yield f"seat {seat} is known to hold a card that it does not"
        if me.owned_letters != packed_letters("".join(designs[card].type for card in owned)):
            yield f"seat {seat}'s count of its letters is wrong"
    for generic in range(s.GENERICS):
        if cards.pop(generic, 0) + table.generics[generic] != settings.generic_copies:
            yield f"a {designs[generic].name} was lost or copied"
    if cards.total() != settings.deck_size or any(n > designs[c].copies for c, n in cards.items()):
        yield "a market card was lost or copied"


def _workers(state: State, settings: MagicCity) -> Iterator[str]:
    players = list(state.table.players)[: settings.players]
    for seat, player in enumerate(players):
        if player.pool + sum(player.placed) + int(player.doubles).bit_count() != player.workers:
            yield f"seat {seat} lost or copied a worker"
        if player.pool < 0 or player.workers > settings.worker_limit:
            yield f"seat {seat} has an impossible number of workers"
    for spot, name in enumerate(settings.spot_names):
        places = [player.placed[spot] for player in players]
        doubles = sum(player.doubles >> spot & 1 for player in players)
        if spot == s.TURN_ORDER or s.MARKET_1 <= spot <= s.GENERIC_MARKET:
            room = TURN_ORDER_PLACES if spot == s.TURN_ORDER else MARKET_PLACES
            crowded = sum(places) > room or doubles > 0
        else:
            crowded = sum(places) - doubles > settings.single_places or max(*places, doubles) > 1
        if crowded:
            yield f"{name} holds more workers than it has room for"


def _points(state: State, settings: MagicCity) -> Iterator[str]:
    table, priced = state.table, settings.priced_challenges
    winners = table.offers.completed_by
    done = [(winners[n] - 1, points) for n, (_, points) in enumerate(priced) if winners[n]]
    in_row = sum(number != s.NO_CHALLENGE for number in table.row)
    if len(done) + in_row + table.challenges_left != len(priced):
        yield "a challenge was lost or copied"
    for seat in range(settings.players):
        points = table.players[seat].points
        if table.scores[seat] != sum(points) or table.scores[seat] < 0:
            yield f"seat {seat}'s score is not the sum of its sources"
        if points[s.FROM_CHALLENGES] != sum(value for winner, value in done if winner == seat):
            yield f"seat {seat}'s challenge points are not those of its challenges"
    agendas = [state.seats[seat].agenda for seat in range(settings.players)]
    if settings.agendas and len(set(agendas) - {0}) < len(agendas):
        yield "the players do not have an agenda each"
    if sum(player.points[s.TAKEN] for player in table.players):
        yield "taken points do not balance"
