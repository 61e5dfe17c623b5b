"""The game `deck-builder`. `docs/deck-builder.md` has its rules, and `docs/card-games.md` its kit.

To change what a sheet cannot, copy this file beside your cards.csv and name it as your game.
"""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from pydantic import model_validator

import simulator.card_kit as kit
from simulator import (
    OVER,
    Array,
    Moves,
    MoveWords,
    Record,
    Row,
    Rows,
    Settings,
    add_move,
    array,
    parameter,
    random_below,
    sheet,
)
from simulator.deck_builder import checks
from simulator.deck_builder.checks import USUAL_DECK, USUAL_LIFE, USUAL_PILE

SEATS, CARDS = 4, 256
MOST_PLAYS = 200  # in one turn, so that an endless combination ends
END_TURN, STOP, HIT, PLAY, BUY, SCRAP_CARD, DESTROY, DEFEAT = range(
    8
)  # A move is verb, rival and card.
STAYING, IN_HAND, ALLIED = range(3)  # what resolves by itself

words = kit.Words()
ACTION = words.kind("action")
words.kind("base", lambda card: card.defense > 0)
words.kind("guard", lambda card: card.guard)
words.kind("monster", lambda card: card.monster)
words.resource("coins", "gold", "trade", "money")
words.resource("damage", "combat", also=["deal N damage"])
words.resource("life", "health", "authority", also=["heal N", "heal N life"])
words.resource("actions")
words.resource("buys")
words.resource("tokens")
ALLY = words.event("ally", "KIND ally")
SCRAP = words.event("scrap", "sacrifice")
EACH_TURN = words.event("each turn", "each round", "at the start of your turn", in_play=True)
ONCE_A_TURN = words.event("once per turn", "once a turn", in_play=True)
NEXT_TURN = words.event("at the start of your next turn", "next turn")
THE_END = words.event("at the end", "at the end of the game", "at game end", only_scores=True)
TURN_END = words.event("at the end of your turn", "at end of turn", "at the end of this turn")


class Card(Row):
    cost: int = parameter(0, "coins to buy it", 0, 99)
    copies: int = parameter(1, "copies for sale", 0, 99)
    starting: int = parameter(0, "copies in each first deck", 0, 30)
    always: bool = parameter(False, "it has a pile in every game")
    type: str = words.kinds("its types")
    faction: str = words.kinds("its factions")
    points: int = parameter(0, "points at the end, for each copy owned", -99, 99)
    defense: int = parameter(0, "the damage that destroys it; if above 0, it stays in play", 0, 99)
    guard: bool = parameter(False, "it must be destroyed first")
    monster: bool = parameter(
        False, "its cost is damage, and its effect the reward for defeating it"
    )
    token_cost: int = parameter(0, "tokens to buy it, beside its cost", 0, 99)
    effect: str = words.column("what it does when played")
    ally: str = words.column("what it does when another card of its faction is in play", ALLY)
    scrap: str = words.column("what it does when its owner trashes it from play", SCRAP)

    needed_columns = ("name", "cost", "effect")

    @model_validator(mode="before")
    @classmethod
    def _starters_are_not_for_sale(cls, cells: dict[str, Any]) -> dict[str, Any]:
        cells = {"copies": 0} | cells if cells.get("starting") else cells
        if cells.get("copies", 1) and "cost" not in cells:
            raise ValueError("it is for sale, and has no cost; write 0 if it is free")
        return cells

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.guard and not self.defense:
            yield "guard", "a guard must stay in play; give it a defense"
        if self.monster and (self.starting or self.points or self.defense or self.token_cost):
            yield "monster", "nobody owns a monster; give it only a cost, copies and an effect"


class Rules(Settings):
    cards: Rows[Card] = sheet("cards.csv", most=CARDS)
    players: int = parameter(2, "players", 2, SEATS)
    hand_size: int = parameter(5, "cards in a hand", 1, 12)
    first_hand: int = parameter(5, "cards in the first player's first hand; else hand_size", 0, 12)
    market: Literal["row", "piles"] = parameter("row", "a refilled row, or piles drawn by lot")
    market_size: int = parameter(5, "cards in the row, or else piles, which are usually 10", 0, 30)
    actions: int = parameter(0, "a turn's plays of action cards; 0 for no limit", 0, 20)
    buys: int = parameter(0, "a turn's purchases; 0 for no limit", 0, 20)
    life: int = parameter(0, "if above 0, the last player alive wins; else the most points", 0, 999)
    end_pile: str = parameter("", "the game ends when this card's pile runs out")
    empty_piles: int = parameter(0, "the game ends when this many piles run out", 0, 30)
    rounds: int = parameter(0, "the game ends after this round", 0, 200)
    max_rounds: int = parameter(100, "with no `rounds`, a game this long has stalled", 1, 200)
    fewer_turns_wins_ties: bool = parameter(False, "else a tie is shared")
    dearest_first: bool = parameter(False, "cards play themselves in that order, never by choice")
    tokens_are_coins: bool = parameter(False, "tokens make up what a buyer lacks in coins")

    derived = ("has_row", "end_card", "stand_in", "pile_size")

    def model_post_init(self, context: Any, /) -> None:
        usual = {"first_hand": self.hand_size, "market_size": 5 if self.has_row else 10}
        if not self.has_an_end and words.texts(self.cards).using("+N damage"):
            usual["life"] = USUAL_LIFE
        vars(self).update({name: usual[name] for name in usual.keys() - self.model_fields_set})

    @property
    def has_an_end(self) -> bool:
        return bool(self.end_pile or self.empty_piles or self.rounds)

    @property
    def has_row(self) -> bool:
        return self.market == "row"

    @property
    def end_card(self) -> int:
        names = [card.name.casefold() for card in self.cards]
        return names.index(self.end_pile.casefold()) if self.end_pile.casefold() in names else -1

    @property
    def stand_in(self) -> int:
        """The card of which first decks are made, if the sheet has no starting cards. It goes
        by the sheet's own costs, or a price that is being tried would change the first decks."""
        if any(card.starting for card in self.cards):
            return -1
        paying = [
            c for c in words.texts(self.cards).using("+N coins") or self.cards if not c.monster
        ]
        costs = {card.name: card.cost for card in self.as_listed().cards}
        return self.cards.index(min(paying, key=lambda card: costs[card.name])) if paying else -1

    @property
    def pile_size(self) -> int:
        """Of every pile, if the sheet tells no copies."""
        return USUAL_PILE if all(card.copies <= 1 for card in self.cards) else 0

    def conflicts(self) -> Iterator[tuple[str, str]]:
        return checks.conflicts(self, words.texts(self.cards), ALLY, NEXT_TURN, TURN_END)

    def doubts(self) -> Iterator[str]:
        return checks.doubts(self, words.texts(self.cards))


class Table(kit.CardTable):
    active: int  # whose turn it is
    is_choosing: bool  # which card to play next
    is_buying: bool  # so that no more actions can be played
    is_ending: bool  # the turn, once its last texts have resolved
    plays: int
    counted: int  # at the end, from 1: the next card to score
    coins: Array[int] = array(SEATS)
    damage: Array[int] = array(SEATS)
    life: Array[int] = array(SEATS)
    actions: Array[int] = array(SEATS)
    buys: Array[int] = array(SEATS)
    tokens: Array[int] = array(SEATS)  # kept from turn to turn
    row: kit.Pile
    piles: kit.Pile  # the top card of each
    piles_at_first: int
    beneath: Array[int] = array(CARDS, dtype=np.int8)  # by card, the rest of its pile
    trash: kit.Pile
    played: Array[kit.Pile] = array(SEATS)
    spent: Array[kit.Pile] = array(SEATS)  # in play, with no ally or next turn still to come
    staying: Array[kit.Pile] = array(SEATS)  # in play since an earlier turn, and yet to act
    revealed: Array[kit.Pile] = array(SEATS)
    discards: Array[kit.Pile] = array(SEATS)
    aside: Array[kit.Pile] = array(SEATS)


class Seat(Record):
    hand: kit.Pile


class State(kit.CardState):
    table: Table
    seats: Array[Seat] = array(SEATS)
    decks: Array[kit.Pile] = array(SEATS)
    market_deck: kit.Pile


@words.count("empty piles", "empty supply piles")
def empty_piles(table: Table, me: Seat, rules: Any, seat: int) -> int:
    return table.piles_at_first - table.piles.length


def changes_hands(state: State, rules: Any, card: int, giver: int, taker: int) -> None:
    """Points go with a card, and the market is refilled."""
    table = state.table
    for seat, sign in ((giver, -1), (taker, 1)):
        if seat >= 0:
            table.scores[seat] += sign * rules.cards[card].points
    if table.beneath[card] and not kit.count_in(table.piles, card):
        table.beneath[card] -= 1
        kit.add_cards(state, table.piles, card)
    kit.draw(state, state.market_deck, table.row, rules.market_size - table.row.length)


zones = kit.Zones(
    words,
    Rules,
    State,
    hand="hand",
    deck="decks",
    discards="discards",
    play=("played", "spent", "staying"),
    trash="trash",
    market=("row", "piles"),
    row="row",
    revealed="revealed",
    aside="aside",
    market_deck="market_deck",
    stays=lambda card: card.defense > 0,
    changes_hands=changes_hands,
)
play, buy, defeat, trash = zones.play, zones.buy, zones.defeat, zones.trash
price, announce, begin_turn = zones.price, zones.announce, zones.start_turn


def set_up(state: State, rules: Any, luck: int) -> None:
    table, wanted, left = state.table, rules.market_size, 0
    for card in range(len(rules.cards)):
        left += rules.cards[card].copies > 0 and not rules.cards[card].always
    for card in range(len(rules.cards)):
        row = rules.cards[card]
        has_pile = row.copies > 0 and row.always
        if row.copies and not row.always and rules.has_row:
            kit.add_cards(state, state.market_deck, card, row.copies)
        elif row.copies and not row.always:
            has_pile = random_below(state.dice, left) < wanted
            wanted, left = wanted - has_pile, left - 1
        if has_pile:
            kit.add_cards(state, table.piles, card)
            table.beneath[card] = (rules.pile_size or row.copies) - 1
        for seat in range(rules.players):
            copies = USUAL_DECK if card == rules.stand_in else row.starting
            kit.add_cards(state, state.decks[seat], card, copies)
            table.scores[seat] += copies * row.points
    table.piles_at_first = table.piles.length
    kit.shuffle_pile(state, state.market_deck)
    kit.draw(state, state.market_deck, table.row, rules.market_size)
    for seat in range(rules.players):
        table.life[seat] = rules.life
        kit.shuffle_pile(state, state.decks[seat])
        size = rules.hand_size if seat else rules.first_hand
        kit.draw(state, state.decks[seat], state.seats[seat].hand, size)
    start_turn(state, rules, 0)


def start_turn(state: State, rules: Any, seat: int) -> None:
    table = state.table
    table.active, table.plays, table.is_buying = seat, 0, False
    table.actions[seat] += rules.actions
    table.buys[seat] += rules.buys
    begin_turn(state, rules, seat)


def is_limited(rules: Any, card: int) -> bool:
    return bool(rules.actions and rules.cards[card].type & ACTION)


def is_chosen(table: Table, rules: Any, card: int) -> bool:
    """Whether it waits in the hand for its player's word, who can give that now."""
    if is_limited(rules, card):
        return table.actions[table.active] > 0 and not table.is_buying
    return kit.timing(rules, card) == kit.PLAYERS_CHOICE and not rules.dearest_first


def plays_itself(rules: Any, card: int) -> bool:
    timing = kit.timing(rules, card)
    if is_limited(rules, card) or (timing == kit.PLAYERS_CHOICE and not rules.dearest_first):
        return False
    acts_later = kit.has_event(rules, card, NEXT_TURN) or kit.has_event(rules, card, TURN_END)
    is_of_use = rules.cards[card].faction > 0 or kit.has_event(rules, card, SCRAP) or acts_later
    return timing != kit.IDLE or is_of_use


def rank(rules: Any, card: int, source: int) -> int:
    """The lowest resolves first. Its bytes are the timing, the source, cheapness and the card."""
    event = ALLY if source == ALLIED else ONCE_A_TURN
    timing = kit.timing(rules, card, event if kit.has_event(rules, card, event) else -1)
    if timing > kit.COUNTS:
        timing = kit.USES_HAND if timing == kit.PLAYERS_CHOICE else kit.ANY_TIME
    cheapness = 255 - min(rules.cards[card].cost, 255)
    return int((0 if rules.dearest_first else timing) << 24 | source << 16 | cheapness << 8) | int(
        card
    )


def allied_factions(table: Table, rules: Any, seat: int) -> int:
    """A bit for each that has two cards in play."""
    present = allied = 0
    for pile in (table.played[seat], table.spent[seat], table.staying[seat]):
        for place in range(pile.length):
            allied |= present & rules.cards[pile.cards[place]].faction
            present |= rules.cards[pile.cards[place]].faction
    return allied


def go_on(state: State, rules: Any) -> None:
    """Resolves the next thing that needs no decision. The kit calls it again after each text."""
    table, seat = state.table, state.table.active
    hand, played, staying = state.seats[seat].hand, table.played[seat], table.staying[seat]
    table.to_move, table.is_choosing = seat, False
    was_ending, table.is_ending = table.is_ending, False
    if was_ending:
        end_turn(state, rules)
    for each in range(rules.players if rules.life else 0):
        table.scores[each] = table.life[each]
    if table.counted:
        score_next_card(state, rules)
    if was_ending or table.counted or table.plays >= MOST_PLAYS:
        return
    for place in range(0 if table.is_buying else hand.length):
        table.is_choosing |= is_chosen(table, rules, hand.cards[place])
    first = too_late = (kit.COUNTS if table.is_choosing else kit.IDLE) << 24
    for place in range(staying.length):
        first = min(first, rank(rules, staying.cards[place], STAYING))
    for place in range(0 if table.is_choosing else hand.length):
        card = hand.cards[place]
        if plays_itself(rules, card):
            first = min(first, rank(rules, card, IN_HAND))
    allied = allied_factions(table, rules, seat)
    for place in range(played.length if allied else 0):
        card = played.cards[place]
        if rules.cards[card].faction & allied and kit.has_event(rules, card, ALLY):
            first = min(first, rank(rules, card, ALLIED))
    if first < too_late:
        table.plays += 1
        resolve(state, rules, seat, first & 255, first >> 16 & 255)


def play_card(state: State, rules: Any, seat: int, card: int) -> None:
    play(state, rules, seat, card)
    if kit.has_event(rules, card, ONCE_A_TURN):
        kit.resolve_text(state, rules, seat, card, ONCE_A_TURN)


def resolve(state: State, rules: Any, seat: int, card: int, source: int) -> None:
    table = state.table
    if source == IN_HAND:
        play_card(state, rules, seat, card)
    elif source == ALLIED:
        kit.move_card(state, table.played[seat], table.spent[seat], card)
        kit.resolve_text(state, rules, seat, card, ALLY)
    else:
        pile = table.played[seat] if kit.stays(rules, card) else table.spent[seat]
        kit.move_card(state, table.staying[seat], pile, card)
        if rules.cards[card].defense:
            kit.resolve_text(state, rules, seat, card)
        for event in (ONCE_A_TURN, EACH_TURN, NEXT_TURN):
            kit.resolve_text(state, rules, seat, card, event)


def is_alive(table: Table, rules: Any, seat: int) -> bool:
    return not rules.life or table.life[seat] > 0


def count_alive(table: Table, rules: Any) -> int:
    alive = 0
    for seat in range(rules.players):
        alive += is_alive(table, rules, seat)
    return alive


def is_guarded(table: Table, rules: Any, seat: int) -> bool:
    guards = 0
    for place in range(table.staying[seat].length):
        guards += rules.cards[table.staying[seat].cards[place]].guard
    return guards > 0


def offer(moves: Moves, verb: int, card: int = 0, rival: int = 0) -> None:
    """Once, however many copies there are. A rival is counted clockwise from the mover."""
    move = (verb * SEATS + rival) * CARDS + card
    for place in range(moves.length):
        if moves.items[place] == move:
            return
    add_move(moves, move)


def can_pay(table: Table, rules: Any, seat: int, card: int) -> bool:
    if rules.cards[card].monster:
        return bool(rules.cards[card].cost <= table.damage[seat])
    spare = table.tokens[seat] - rules.cards[card].token_cost
    is_allowed = spare >= 0 and (table.buys[seat] > 0 or not rules.buys)
    coins = table.coins[seat] + spare * rules.tokens_are_coins
    return bool(is_allowed and price(table, rules, card) <= coins)


def legal_moves(table: Table, me: Seat, rules: Any, moves: Moves) -> None:
    seat, can_play = table.active, table.plays < MOST_PLAYS
    offer(moves, STOP if table.is_choosing else END_TURN)
    for place in range(me.hand.length if can_play else 0):
        card = me.hand.cards[place]
        is_early = table.is_choosing and kit.timing(rules, card) < kit.ANY_TIME
        if is_chosen(table, rules, card) or (is_early and plays_itself(rules, card)):
            offer(moves, PLAY, card)
    if table.is_choosing:
        return
    for pile in (table.row, table.piles):
        for place in range(pile.length):
            card = pile.cards[place]
            if can_pay(table, rules, seat, card):
                offer(moves, DEFEAT if rules.cards[card].monster else BUY, card)
    for pile in (table.played[seat], table.spent[seat]):
        for place in range(pile.length if can_play else 0):
            if kit.has_event(rules, pile.cards[place], SCRAP):
                offer(moves, SCRAP_CARD, pile.cards[place])
    for steps in range(1, rules.players if table.damage[seat] else 1):
        rival = (seat + steps) % rules.players
        guarded, staying = is_guarded(table, rules, rival), table.staying[rival]
        for place in range(staying.length):
            row = rules.cards[staying.cards[place]]
            if 0 < row.defense <= table.damage[seat] and (row.guard or not guarded):
                offer(moves, DESTROY, staying.cards[place], steps)
        if table.life[rival] > 0 and rules.life and not guarded and count_alive(table, rules) > 2:
            offer(moves, HIT, 0, steps)


def apply(state: State, rules: Any, move: int) -> None:
    table, seat = state.table, state.table.active
    verb, card = move // CARDS // SEATS, move % CARDS
    rival = (seat + move // CARDS % SEATS) % rules.players
    table.is_buying |= verb in (STOP, BUY)
    table.plays += verb in (PLAY, SCRAP_CARD)
    if verb == PLAY:
        table.actions[seat] -= is_limited(rules, card)
        play_card(state, rules, seat, card)
    elif verb == BUY:
        lacking = max(0, price(table, rules, card) - table.coins[seat])
        table.coins[seat] -= price(table, rules, card) - lacking
        table.tokens[seat] -= rules.cards[card].token_cost + lacking
        table.buys[seat] -= rules.buys > 0
        buy(state, rules, seat, card)
    elif verb == SCRAP_CARD:
        if kit.count_in(table.spent[seat], card):  # Another copy may still get its ally.
            kit.move_card(state, table.spent[seat], table.played[seat], card)
        trash(state, rules, seat, card, SCRAP)
    elif verb == DEFEAT:
        table.damage[seat] -= rules.cards[card].cost
        defeat(state, rules, seat, card)
    elif verb == END_TURN:
        table.is_ending = True
        announce(state, rules, seat, TURN_END)
    else:
        if verb == DESTROY:
            table.damage[seat] -= rules.cards[card].defense
            kit.move_card(state, table.staying[rival], table.discards[rival], card)
        elif verb == HIT:
            hit(table, rival)
        go_on(state, rules)


def hit(table: Table, rival: int) -> None:
    dealt = min(table.damage[table.active], table.life[rival])
    table.damage[table.active] -= dealt
    table.life[rival] -= dealt


def end_turn(state: State, rules: Any) -> None:
    table, seat = state.table, state.table.active
    for steps in range(1, rules.players if rules.life else 1):
        if not is_guarded(table, rules, (seat + steps) % rules.players):
            hit(table, (seat + steps) % rules.players)
    table.coins[seat] = table.damage[seat] = table.actions[seat] = table.buys[seat] = 0
    hand, discards = state.seats[seat].hand, table.discards[seat]
    for pile, is_spent in ((table.played[seat], False), (table.spent[seat], True)):
        while pile.length:
            card = pile.cards[pile.length - 1]
            lasts = kit.stays(rules, card) or (
                kit.has_event(rules, card, NEXT_TURN) and not is_spent
            )
            kit.move_card(state, pile, table.staying[seat] if lasts else discards, card)
    kit.move_all(state, hand, discards)
    kit.draw(state, state.decks[seat], hand, rules.hand_size, discards)
    following = (seat + 1) % rules.players
    while following != seat and not is_alive(table, rules, following):
        following = (following + 1) % rules.players
    is_last = following <= seat and table.rounds >= (rules.rounds or rules.max_rounds)
    is_decided = (
        count_alive(table, rules) < 2
        or (rules.end_card >= 0 and not kit.count_in(table.piles, rules.end_card))
        or 0 < rules.empty_piles <= table.piles_at_first - table.piles.length
    )
    if is_decided or is_last:
        table.stalled, table.counted = not (is_decided or rules.rounds), 1
    else:
        table.rounds += following <= seat
        start_turn(state, rules, following)


def score_next_card(state: State, rules: Any) -> None:
    """One at a time, as a player may own more than can wait to resolve."""
    table, before = state.table, 0
    for seat in range(0 if rules.life else rules.players):
        owned = table.discards[seat]
        for pile in (
            state.decks[seat],
            state.seats[seat].hand,
            table.staying[seat],
            table.aside[seat],
        ):
            kit.move_all(state, pile, owned)
        while table.counted <= before + owned.length:
            card, table.counted = owned.cards[table.counted - before - 1], table.counted + 1
            if kit.has_event(rules, card, THE_END):
                kit.resolve_text(state, rules, seat, card, THE_END)
                return
        before += owned.length
    table.to_move = OVER


def tie_break(state: State, rules: Any, seat: int) -> int:
    return int(rules.fewer_turns_wins_ties and seat > state.table.active)


def describe_move(state: State, settings: Rules, move: int) -> str:
    verb, name = move // CARDS // SEATS, settings.cards[move % CARDS].name
    rival = f"opponent {move // CARDS % SEATS} clockwise"
    if verb == DEFEAT:
        return MoveWords("defeats", name, takes=True)
    if verb == DESTROY:
        return MoveWords(
            "attacks", name, f"of {rival}" if settings.players > 2 else "", takes=False
        )
    if verb >= PLAY:
        return MoveWords(("plays", "buys", "scraps")[verb - PLAY], name, takes=verb == BUY)
    return MoveWords(("ends the turn", "goes on to buy", f"attacks {rival}")[verb])


def describe_table(table: Any, settings: Rules) -> Iterator[tuple[str, str]]:
    def for_sale(card: int) -> str:
        row = settings.cards[card]
        cost = max(0, row.cost - int(table.interruption.turn.discounts[card]))
        tokens = f" and {row.token_cost} in tokens" if row.token_cost else ""
        return f"{row.name} ({cost}{' damage' if row.monster else tokens})"

    if settings.has_row:
        yield "row", ", ".join(map(for_sale, kit.cards_in(table.row))) or "empty"
    for card in sorted(kit.cards_in(table.piles)):
        yield "pile", f"{for_sale(card)}, {table.beneath[card] + 1} left"
    for seat in range(settings.players):
        in_play = table.staying[seat], table.spent[seat], table.played[seat]
        yield f"in play for player {seat + 1}", kit.names_in(settings, *in_play)
        yield f"discards of player {seat + 1}", str(table.discards[seat].length)
        for said, pile in (("revealed", table.revealed[seat]), ("set aside", table.aside[seat])):
            if pile.length:
                yield f"{said} by player {seat + 1}", kit.names_in(settings, pile)
    names = ["coins", *(name for name in ("actions", "buys") if getattr(settings, name))]
    names += [name for name in ("damage", "tokens") if table[name][table.active]]
    spare = ", ".join(f"{name} {table[name][table.active]}" for name in names)
    yield f"player {table.active + 1} can spend", spare


game = kit.card_game(
    name="deck-builder",
    title="Deck-builder",
    settings=Rules,
    state=State,
    words=words,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    after_texts=go_on,
    tie_break=tie_break,
    describe_move=describe_move,
    describe_table=describe_table,
)
