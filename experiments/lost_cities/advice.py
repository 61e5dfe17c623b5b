"""A strategy's move in a written-down position."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from experiments.files.errors import BadInput, BalanceError
from experiments.lost_cities.referee_input import Card, as_json, cards_in
from experiments.plugin.userfiles import place_of, raised_by, start_of
from reports.page.words import counted
from simulator.errors import CompileError
from simulator.jit.primitives import highest_bit
from simulator.jit.records import clone, new, raw
from simulator.lost_cities import GAME
from simulator.lost_cities.notation import card_name, move_name, read_card, whole_deck
from simulator.lost_cities.rules import extend_expedition, is_legal, put_on_pile
from simulator.lost_cities.state import (
    LostCities,
    Rules,
    Seat,
    Side,
    Table,
    add_card,
    has_rank,
    remove_card,
)
from simulator.luck import FIRST_PLAYER, Stream, luck_of, start_stream
from strategies.strategy import Bot, Strategy

View = tuple[Table, Seat, Rules]
_PLACES = ("hand", "mine", "theirs", "discards", "known")


def adviser(
    strategy: Strategy, settings: LostCities, seed: int, user_paths: list[str]
) -> Callable[[Mapping[str, Any]], str]:
    """Luck comes from the seed and the position, so one position always gets one move."""
    bot = Bot(strategy, GAME, GAME.packed(settings))

    def advise(position: Mapping[str, Any]) -> str:
        view, rng = view_of(position, settings), new(Stream)
        start_stream(rng, luck_of(seed, zlib.crc32(raw(view[0]) + raw(view[1]))), FIRST_PLAYER)
        return move_name(_legal_move(bot, view, rng, user_paths))

    return advise


def _legal_move(bot: Bot, view: View, rng: Stream, user_paths: list[str]) -> int:
    start, name = start_of(bot.strategy.decide), bot.strategy.name.rpartition(":")[2]
    untouched, same_luck = (clone(view[0]), clone(view[1]), clone(view[2])), clone(rng)
    try:
        move = bot.move(view, rng)
    except CompileError:
        raise
    except Exception as error:
        fault = raised_by(lambda: bot.move(untouched, same_luck, uncompiled=True)) or error
        place = place_of(fault, user_paths) or start
        raise BalanceError(f"{place}: {name} raised {type(fault).__name__}: {fault}") from None
    if move < 0 or not is_legal(*untouched, move):
        raise BalanceError(f"{start}: {name} chose an illegal move: {move_name(move)}")
    return move


def view_of(position: Mapping[str, Any], settings: LostCities) -> View:
    """The position as seat 0 is handed it, in the last deal of a level match."""
    cards = {place: cards_in(position, place, settings) for place in _PLACES}
    table, me, rules = new(Table), new(Seat), GAME.packed(settings)
    table.cards_left = _checked_counts(position, cards, settings)
    table.rounds = settings.deals
    table.turns = sum(len(cards[place]) for place in ("mine", "theirs", "discards", "known"))
    table.last_turn = max(settings.max_turns, table.turns + 1)
    for name in whole_deck(settings):
        add_card(table.off_table, *read_card(name))
    for card in cards["mine"] + cards["theirs"] + cards["discards"]:
        remove_card(table.off_table, *card)
    for side, place in zip(table.sides, ("mine", "theirs"), strict=True):
        _lay_out(side, place, cards[place])
    for card in cards["discards"]:
        put_on_pile(table, *card)
    for card in cards["known"]:
        add_card(table.sides[1].known, *card)
    for card in cards["hand"]:
        add_card(me.hand, *card)
    return table, me, rules


def _lay_out(side: Side, place: str, cards: Sequence[Card]) -> None:
    for suit, rank in cards:
        if has_rank(side.passed[suit], rank):
            top = card_name(suit, highest_bit(side.expeditions.ranks[suit]))
            raise BadInput(
                f'"{place}": {card_name(suit, rank)} cannot follow {top}; list the cards in the '
                "order played: handshakes go before any number, and numbers must rise"
            )
        extend_expedition(side, suit, rank)


def _checked_counts(
    position: Mapping[str, Any], cards: Mapping[str, Sequence[Card]], settings: LostCities
) -> int:
    """Returns the number of cards in the draw pile."""
    whole, hand_size = Counter(whole_deck(settings)), settings.hand_size
    seen = Counter(card_name(*card) for place in _PLACES for card in cards[place])
    for name in seen - whole:
        raise BadInput(f"{name} is there {seen[name]} times, but the game has {whole[name]}")
    if len(cards["hand"]) != hand_size:
        held = counted(len(cards["hand"]), "card")
        raise BadInput(f'"hand" has {held}, but a hand has {hand_size}; --set hand_size changes it')
    if len(cards["known"]) > hand_size:
        raise BadInput(f'"known" has {len(cards["known"])} cards, but a hand has {hand_size}')
    on_table = sum(len(cards[place]) for place in ("mine", "theirs", "discards"))
    left, given = whole.total() - 2 * hand_size - on_table, position.get("deck")
    if left < 1:
        raise BadInput(
            f"with {on_table} cards on the table the draw pile is empty: the deal is over"
        )
    if isinstance(given, bool) or given != left:
        raise BadInput(
            f'"deck" is {as_json(given) if "deck" in position else "missing"}, but it must be the '
            f"number {left}: {whole.total()} cards, less two hands of {hand_size} and {on_table} "
            "on the table"
        )
    return left
