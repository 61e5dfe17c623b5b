"""Written-down games and positions, for `balance referee` and `balance advise`."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from experiments.files.code import place_of, raised_by, start_of
from experiments.files.errors import BadInput, BalanceError, shown
from reports.page.words import counted
from simulator.errors import CompileError
from simulator.jit.primitives import highest_bit
from simulator.jit.records import clone, new, raw
from simulator.lost_cities import GAME
from simulator.lost_cities.notation import (
    card_name,
    card_names,
    move_name,
    read_card,
    read_move,
    whole_deck,
)
from simulator.lost_cities.rules import deal, extend_expedition, is_legal, parts, put_on_pile
from simulator.lost_cities.state import (
    HANDSHAKE,
    SUITS,
    LostCities,
    Rules,
    Seat,
    Side,
    Table,
    add_card,
    card_of,
    has_rank,
    mine,
    remove_card,
)
from simulator.luck import FIRST_PLAYER, Stream, luck_of, start_stream
from simulator.match import Match
from strategies.strategy import Bot, Strategy

# The lists of cards and moves in a written-down game or position.


Card = tuple[int, int]
_LONGEST_TEXT = 60


def texts_in(written: Mapping[str, Any], key: str, example: str) -> list[str]:
    wanted = f'write it as in "{key}": {example}'
    if key not in written:
        raise BadInput(f'"{key}" is missing; {wanted}')
    texts = written[key]
    if not isinstance(texts, list):
        raise BadInput(f'"{key}" must be a list, not {as_json(texts)}; {wanted}')
    for place, text in enumerate(texts, 1):
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            item = "turn" if key == "moves" else "item"
            raise BadInput(f'"{key}", {item} {place}: cannot read {as_json(text)}; {wanted}')
    return texts


def cards_in(written: Mapping[str, Any], key: str, settings: LostCities) -> list[Card]:
    try:
        cards = [read_card(text) for text in texts_in(written, key, '["Y2", "BH"]')]
    except ValueError as error:
        raise BadInput(f'"{key}": {error}') from None
    in_play = set(whole_deck(settings))
    for card in cards:
        if card_name(*card) not in in_play:
            raise BadInput(f'"{key}": these rules have no card {card_name(*card)}')
    return cards


def as_json(value: object) -> str:
    return "null" if value is None else shown(value)


# Replaying a written-down game under the standard rules.


def referee(written: Mapping[str, Any]) -> dict[str, list[int]]:
    """The scores, and how many legal moves each turn had."""
    match, legal = _dealt(written), []
    moves = texts_in(written, "moves", '["play Y2 deck", "discard BH Y"]')
    for turn, text in enumerate(moves, 1):
        try:
            legal.append(_make_move(match, text))
        except ValueError as error:
            raise BadInput(f"turn {turn}: {error}") from None
    if not match.over:
        raise BadInput(
            f"turn {len(moves) + 1}: the move is missing; a deal ends when the draw pile is empty, "
            f"and it still has {counted(match.table.cards_left, 'card')}"
        )
    return {"scores": match.scores, "legal": legal}


def _dealt(written: Mapping[str, Any]) -> Match:
    settings = LostCities()
    deck = cards_in(written, "deck", settings)
    _check_whole([card_name(*card) for card in deck], whole_deck(settings))
    match = Match(GAME, settings)
    for place, card in enumerate(reversed(deck)):
        match.state.deck[place] = card_of(*card)
    match.table.cards_left = len(deck)
    deal(match.state, match.rules)
    return match


def _check_whole(deck: list[str], whole: list[str]) -> None:
    missing, surplus = Counter(whole) - Counter(deck), Counter(deck) - Counter(whole)
    faults = [
        f"{words} {' '.join(list(cards.elements())[:10])}{' ...' if cards.total() > 10 else ''}"
        for words, cards in (("lacks", missing), ("has too many of", surplus))
        if cards
    ]
    if faults:
        raise BadInput(
            f'"deck" must hold each of the {len(whole)} cards once; it {" and ".join(faults)}'
        )


def _make_move(match: Match, text: str) -> int:
    """Returns how many legal moves there were."""
    move, legal = read_move(text), match.legal_moves()
    if move not in legal:
        raise ValueError(f"{text!r} is illegal: {_broken_rule(match, move)}")
    match.apply(move)
    return len(legal)


def _broken_rule(match: Match, move: int) -> str:
    if match.over and match.table.stalled:
        return f"the deal is over, as it is stopped and scored after {match.rules.max_turns} turns"
    if match.over:
        return "the deal is over, as it ends the moment the last card of the draw pile is drawn"
    table, me, rules = match.view
    discards, suit, rank, source = parts(move)
    if not has_rank(me.hand.ranks[suit], rank):
        hand = " ".join(card_names(me.hand))
        return f"a card must come from the hand, and seat {table.to_move} holds {hand}"
    top = highest_bit(mine(table).ranks[suit])
    if not discards and rank < top:
        rule = "handshakes go before any number" if rank == HANDSHAKE else "numbers must rise"
        return f"{rule}, and that expedition already has {card_name(suit, top)}"
    if discards and source == suit:
        return "a player may not draw the card just discarded"
    if source >= rules.suits:
        return f"this game has no {SUITS[source]} suit to draw from"
    return f"the {SUITS[source]} discard pile is empty, so there is nothing to draw"


# A strategy's move in a written-down position.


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
