"""Possible worlds from one seat's view, and the invariants that any state must keep."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from simulator.cards.piles import Pile, cards_in, push, remove_at
from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array, as_numpy
from simulator.luck import Stream, random_below, random_word, shuffle, start_stream
from simulator.magic_city import state as s
from simulator.magic_city.phases import Box, deal_agendas, fill_market_deck, from_box
from simulator.magic_city.pieces import DICE_LUCK, MARKET_PLACES, TURN_ORDER_PLACES, shuffle_deck
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import Rules, Seat, State, Table, letter, packed_letters

# Possible worlds: the hidden cards as they might be, from one seat's view.


class Unseen(Record):
    copies: Array[int] = array(s.GENERICS + s.MAX_DESIGNS, dtype=np.int16)


@kernel
def imagine(world: State, rules: Rules, rng: Stream) -> None:
    """Rivals keep the cards that they were seen to take; all other unseen cards are dealt anew."""
    table, box = world.table, scratch(Box)
    _fill_box(box, table, world.seats[table.to_move], rules)
    world.luck = random_word(rng)
    for seat in range(rules.players):
        if seat != table.to_move:
            _deal_rival(world, rules, seat, box, rng)
        shuffle_deck(world, seat)
    drawn = table.draws + table.delayed.length - table.election_drawn
    unopened = 3 * rules.market_row_size if table.phase == s.DRAFT_PHASE else 0
    fill_market_deck(world.market_deck, box, rules.last_draw - 1 - drawn + unopened, rng)
    earliest = max(rules.first_draw, drawn + 1)
    world.election_draw = earliest + random_below(rng, rules.last_draw - earliest + 1)
    if table.election_drawn:
        world.election_draw = table.draws
    _shuffle_challenges(world, rules, rng)
    start_stream(world.dice, world.luck, DICE_LUCK)
    deal_agendas(world, rules, rng)


@kernel
def _fill_box(box: Box, table: Table, me: Seat, rules: Rules) -> None:
    unseen = scratch(Unseen)
    for card in range(rules.design_count):
        unseen.copies[card] = rules.designs[card].copies
        for seat in range(rules.players):
            unseen.copies[card] -= table.players[seat].known[card] * (seat != table.to_move)
    for pile in (me.hand, me.deck, me.pack, table.market_discards, table.delayed, table.trash):
        _cross_off(unseen, pile)
    for seat in range(rules.players):
        player = table.players[seat]
        for pile in (player.reserve, player.played, player.ongoing, player.discards):
            _cross_off(unseen, pile)
    for slot in range(len(table.market)):
        if table.market[slot] != s.NO_CARD:
            unseen.copies[table.market[slot]] -= 1
    for card in range(s.GENERICS, rules.design_count):
        for _ in range(unseen.copies[card]):
            box.cards[box.length] = card
            box.length += 1


@kernel
def _cross_off(unseen: Unseen, pile: Pile) -> None:
    for place in range(pile.length):
        unseen.copies[pile.cards[place]] -= 1


@kernel
def _deal_rival(world: State, rules: Rules, seat: int, box: Box, rng: Stream) -> None:
    player, rival = world.table.players[seat], world.seats[seat]
    for card in range(rules.design_count):
        for _ in range(player.known[card]):
            push(rival.deck, card)
    while rival.deck.length < player.deck_count + player.hand_count:
        push(rival.deck, from_box(box, rng))
    for pile in (rival.deck, player.reserve, player.played, player.ongoing, player.discards):
        for place in range(pile.length):
            rival.owned_letters += letter(rules.designs[pile.cards[place]].type)
    for _ in range(player.hand_count):
        push(rival.hand, remove_at(rival.deck, random_below(rng, rival.deck.length)))
    if player.on_top:
        shuffle(rival.deck.cards, rival.deck.length, rng)
    for _ in range(player.pack_count):
        push(rival.pack, from_box(box, rng))


@kernel
def _shuffle_challenges(world: State, rules: Rules, rng: Stream) -> None:
    table, length = world.table, 0
    for challenge in range(rules.challenge_count):
        gone = table.offers.completed_by[challenge] != 0
        for slot in range(rules.open_challenges):
            gone |= table.row[slot] == challenge
        if not gone:
            world.challenge_deck[length] = challenge
            length += 1
    shuffle(world.challenge_deck, length, rng)


# The invariants that hold after every move.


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
