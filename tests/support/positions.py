"""A Magic City position as plain lists, from the engine or from the reference."""

from simulator.magic_city import state as s
from simulator.magic_city.effects import DISCOUNT
from simulator.magic_city.view import hand_limit, reserve_limit
from tests.support.reference.pieces import ELECTION

PILES = ("pack", "deck", "hand", "reserve", "table", "ongoing", "discards")


def listed(pile):
    return pile["cards"][: pile["length"]].tolist()


def engine_position(match):
    state, table = match.state, match.table
    deck = listed(state.market_deck) + listed(table.delayed)
    if table.phase != s.DRAFT_PHASE and not table.election_drawn:
        deck.insert(len(deck) + 1 - (state.election_draw - table.draws), ELECTION)
    row = table.row[: match.settings.open_challenges * (table.phase != s.DRAFT_PHASE)].tolist()
    ring = state.challenge_deck.tolist() * 2
    return {
        "round": table.rounds,
        "first": table.first_player,
        "draws": table.draws,
        "cut": table.effect.cut,
        "elected": table.election_drawn,
        "stalled": table.stalled,
        "market": [card for card in table.market.tolist() if card != s.NO_CARD],
        "deck": deck,
        "market_discards": listed(table.market_discards),
        "trash": listed(table.trash),
        "generics": table.generics.tolist(),
        "row": [None if challenge == s.NO_CHALLENGE else challenge for challenge in row],
        "challenge_deck": ring[state.challenge_top :][: table.challenges_left],
        "players": [engine_player(match, seat) for seat in range(match.settings.players)],
    }


def engine_player(match, seat):
    player, me = match.table.players[seat], match.state.seats[seat]
    piles = (
        me.pack,
        me.deck,
        me.hand,
        player.reserve,
        player.played,
        player.ongoing,
        player.discards,
    )
    placed, doubles = player.placed.tolist(), int(player.doubles)
    return {
        **dict(zip(PILES, map(listed, piles), strict=True)),
        "score": match.table.scores[seat],
        "pool": player.pool,
        "discount": player.discount,
        "completed": player.completed,
        "places": [(n, 1 + (doubles >> n & 1)) for n in range(s.SPOTS) for _ in range(placed[n])],
        "hand_size": hand_limit(player, match.rules),
        "reserve_size": reserve_limit(player, match.rules),
    }


def reference_position(model):
    names = ("round", "first", "draws", "elected", "stalled", "market", "deck", "market_discards")
    names += ("cut", "trash", "generics", "row", "challenge_deck")
    players = [reference_player(model, player) for player in model.players]
    return {name: getattr(model, name) for name in names} | {"players": players}


def reference_player(model, player):
    return {
        **{name: getattr(player, name) for name in (*PILES, "score", "pool", "completed")},
        "discount": model.in_force(player, DISCOUNT),
        "places": sorted((place.spot, place.workers) for place in player.places),
        "hand_size": model.hand_size(player),
        "reserve_size": model.reserve_size(player),
    }
