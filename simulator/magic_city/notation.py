"""Moves and events in the game's own words."""

from collections.abc import Iterator

from simulator.cards.piles import Pile, cards_in
from simulator.game import OVER
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.letters import EVENT, HIRELING, LETTERS
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import State
from simulator.magic_city.view import GENERIC_SLOT, QUEST_SLOT, card_at

_DECLINES = {
    m.TO_TAKE_BACK: "takes nothing more from the reserve",
    m.TO_PLAY: "plays no more",
    m.TO_BUY: "does not buy",
    m.TO_COMPLETE: "completes nothing more",
}
_ABOUT_A_CARD = {
    m.PICK: "picks {}",
    m.TAKE_BACK: "takes {} from the reserve",
    m.RESERVE: "reserves {}",
    m.DISCARD: "discards {}",
    m.TRASH: "trashes {}",
    m.SPEND: "hands in {}",
}


def describe_move(state: State, settings: MagicCity, move: int) -> str:
    """Raises a LookupError for a number that names no move."""
    table, (kind, first, second) = state.table, m.parts(move)
    if kind == m.DONE:
        return _DECLINES[table.decision]
    if kind in _ABOUT_A_CARD:
        words = "pays with {}" if table.decision == m.TO_PAY else _ABOUT_A_CARD[kind]
        return words.format(_card(settings, first))
    if kind in (m.EFFECT, m.USE):
        return f"plays {_card(settings, first)} {_purpose(settings, kind, first, second)}"
    if kind in (m.BUY, m.GAIN):
        place = "" if first >= GENERIC_SLOT else f" from slot {first + 1}"
        verb = "buys" if kind == m.BUY else "takes"
        return f"{verb} {_card(settings, card_at(table, first))}{place}"
    if kind in (m.SWAP, m.COMPLETE):
        name = "its own" if first == QUEST_SLOT else _challenge(settings, table.row[first])
        return f"{'swaps' if kind == m.SWAP else 'completes'} challenge {name}"
    if kind == m.KNOCK:
        return f"knocks {_card(settings, first)} out of seat {second}'s reserve"
    if kind == m.TAKE_POINT:
        return f"takes a point from seat {first}"
    return {
        m.PLACE: f"places on {s.SPOT_NAMES[first]}",
        m.RECALL: f"recalls from {s.SPOT_NAMES[first]}",
        m.MOVE: f"moves from {s.SPOT_NAMES[first]} to {s.SPOT_NAMES[second]}",
        m.EVICT: f"evicts seat {second} from {s.SPOT_NAMES[first]}",
    }[kind]


def _purpose(settings: MagicCity, kind: int, card: int, spot: int) -> str:
    design = settings.designs[card]
    if kind == m.EFFECT:
        return f"for its effect: {' '.join(design.effect.split()) or 'none'}"
    if design.type == LETTERS[HIRELING]:
        return f"to place on {s.SPOT_NAMES[spot]}"
    if design.type == LETTERS[EVENT]:
        return f"to recall from {s.SPOT_NAMES[spot]}"
    return f"to score {design.points}"


def _card(settings: MagicCity, card: int) -> str:
    return f"{settings.designs[card].name} ({settings.designs[card].type})"


def _cards(settings: MagicCity, pile: Pile) -> str:
    return ", ".join(_card(settings, card) for card in sorted(cards_in(pile))) or "nothing"


def _challenge(settings: MagicCity, challenge: int) -> str:
    return "{} ({} points)".format(*settings.priced_challenges[challenge])


def _market(table: s.Table, settings: MagicCity) -> Iterator[str]:
    size = settings.market_row_size
    for row in range(3):
        cards = (card_at(table, slot) for slot in range(row * size, (row + 1) * size))
        names = ("empty" if card == s.NO_CARD else _card(settings, card) for card in cards)
        yield f"    market {row + 1}: {', '.join(names)}"


def narrate(before: State | None, after: State, settings: MagicCity) -> Iterator[str]:
    """Changes of score, each round's opening position, each actor's hand, and the end."""
    if before is None:
        yield "the draft"
        return
    old, table = before.table, after.table
    for seat in range(settings.players):
        if change := table.scores[seat] - old.scores[seat]:
            yield f"    seat {seat} scores {change:+}, now {table.scores[seat]}"
    if table.to_move == OVER:
        ending = (
            f"the Election is draw {table.draws}" if table.election_drawn else "the game stalls"
        )
        yield f"{ending}, in round {table.rounds}"
        return
    if table.rounds != old.rounds or old.phase == s.DRAFT_PHASE != table.phase:
        row = [_challenge(settings, number) for number in table.row if number != s.NO_CHALLENGE]
        yield f"round {table.rounds}: seat {table.first_player} first, market draws {table.draws}"
        yield f"    challenges: {', '.join(row) or 'none'}"
        yield from _market(table, settings)
    if table.decision == m.TO_ACT:
        seat, player = table.to_move, table.players[table.to_move]
        spots = [name for spot, name in enumerate(s.SPOT_NAMES) for _ in range(player.placed[spot])]
        yield f"    seat {seat} holds {_cards(settings, after.seats[seat].hand)}"
        yield (
            f"    seat {seat} reserve: {_cards(settings, player.reserve)}; "
            f"workers on: {', '.join(spots) or 'nothing'}; in pool: {player.pool}"
        )
