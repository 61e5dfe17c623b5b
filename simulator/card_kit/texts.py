"""The texts of a whole sheet, which may name its types, its factions and its other cards."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, pairwise
from typing import Any
from unicodedata import normalize

import numpy as np

from simulator.card_kit import standard as s
from simulator.card_kit.piles import MAX_DESIGNS, WORD
from simulator.cards import vocabulary as v
from simulator.cards.grammar import stem
from simulator.cards.reading import joined, read_text, unknown_words
from simulator.cards.steps import write_texts
from simulator.cards.vocabulary import (
    Action,
    Body,
    Cards,
    Offer,
    Text,
    Unreadable,
    Vocabulary,
    actions_in,
    cards_named_in,
    counts_in,
    nodes_in,
    with_cards,
)
from simulator.jit.kernels import kernel
from simulator.jit.records import Array, Record, array, as_numpy
from simulator.settings import CARDS, Fault, Row

MAX_SELECTIONS = 1024
MAX_KINDS = 62  # types and factions, each a bit of one number
MAX_ZONES = 15
PLAYED_BIT, OWNED_BIT, TAKEN_BIT = 1 << MAX_ZONES, 2 << MAX_ZONES, 4 << MAX_ZONES

# When a card is best played, where one order is plainly best. IDLE does nothing in play.
DRAWS, USES_HAND, ANY_TIME, COUNTS, PLAYERS_CHOICE, IDLE = range(6)

_IT_AT_FIRST = dict.fromkeys((s.YOU_BUY, s.YOU_GAIN, s.YOU_PLAY, s.YOU_TRASH, s.YOU_DEFEAT), v.IT)
_IT_AT_FIRST |= dict.fromkeys((s.BOUGHT, s.GAINED, s.TRASHED, s.DISCARDED, s.ENTERS), v.THIS)
_HOMES = ("deck", "hand")
_YOU, _OTHERS = {True}, (v.EACH_OPPONENT, v.AN_OPPONENT, v.EACH_OTHER)
_NO_KIND = ("", "none", "neutral", "unaligned", "n/a")


class CardSet(Record):
    bits: Array[int] = array(MAX_DESIGNS // WORD)


class Selection(Record):
    """A `Cards`, for kernels."""

    which: int
    zones: int  # a bit for each
    goal: int  # -1 if the cards stay where they are
    lowest_cost: int
    highest_cost: int
    compared_with: int
    is_copy: bool
    to_bottom: bool
    of_opponent: bool
    other: bool
    distinct: bool
    is_first: bool
    of_kind: CardSet


class Selections(Record):
    """The rules of a game with zones hold one, as `selections`."""

    events: int  # a bit for each that some card waits for
    guards: CardSet
    monsters: CardSet
    timings: Array[Array[int]] = array(MAX_DESIGNS, 1 + v.MAX_VERBS, dtype=np.int8)  # by 1 + event
    of: Array[Selection] = array(MAX_SELECTIONS)


@kernel
def is_among(cards: CardSet, card: int) -> bool:
    return cards.bits[card // WORD] >> card % WORD & 1 == 1


@kernel
def timing(rules: Any, card: int, event: int = -1) -> int:
    """When a card's plain steps, or those for an event of the game's own, are best resolved."""
    return int(rules.selections.timings[card][1 + event])


@kernel
def has_event(rules: Any, card: int, event: int) -> bool:
    return bool(rules.texts.of[card].events >> event & 1)


@kernel
def stays(rules: Any, card: int) -> bool:
    return bool(rules.texts.of[card].stays)


@dataclass(frozen=True, eq=False)
class Declared:
    """What a game says of its texts, whatever the sheet."""

    vocabulary: Vocabulary
    texts: Mapping[str, int | None]
    """Each column of text, with the event at which it happens."""
    kind_columns: Sequence[str]
    kinds: Mapping[str, Callable[[Any], object] | None]
    stays: Callable[[Any], object]
    in_play_events: Sequence[int]
    """Those that only a card which stays can meet."""
    check: Callable[[Text, str], None]


@lru_cache(maxsize=32)
def _with_kinds(vocabulary: Vocabulary, kinds: tuple[str, ...]) -> Vocabulary:
    return replace(vocabulary, kinds=kinds)


def _key(kind: str) -> str:
    return " ".join(map(stem, kind.lower().split()))


@lru_cache(maxsize=16)
def sheet_texts(declared: Declared, rows: tuple[Row, ...]) -> "SheetTexts":
    return SheetTexts(declared, rows)


class SheetTexts:
    def __init__(self, declared: Declared, rows: Sequence[Row]) -> None:
        self.declared, self.rows = declared, rows
        self._places = {row.name: place for place, row in enumerate(rows)}
        self.cells = {column: self._kinds_in(column) for column in declared.kind_columns}
        written = [kind for column in self.cells.values() for cell in column for kind in cell]
        self.types: dict[str, str] = {}
        for kind in (*declared.kinds, *written):
            self.types.setdefault(_key(kind), kind)
        kinds = (*self.types.values(), *(row.name for row in rows)) if self._has_zones else ()
        self.vocabulary = _with_kinds(declared.vocabulary, kinds)
        is_monster = declared.kinds.get("monster")
        self._monsters = [bool(is_monster and is_monster(row)) for row in rows]
        self.faults: list[Fault] = []
        self.texts = [self._read(place, row) for place, row in enumerate(rows)]
        self.faults[:0] = [*self._whole_faults()]  # first, as a long list of mistakes is cut short

    @property
    def _has_zones(self) -> bool:
        return bool(self.declared.vocabulary.zones)

    def _kinds_in(self, column: str) -> list[list[str]]:
        """Spaces part "Action Attack", as Action is a type by itself, but not "Sea Folk"."""
        texts = (normalize("NFKC", getattr(row, column)).rstrip(".") for row in self.rows)
        cells = [re.split(r"(?i)\s*(?:n/a|\band\b|[-–—,;/+&|])\s*", text) for text in texts]
        cells = [[kind for kind in cell if kind.lower() not in _NO_KIND] for cell in cells]
        alone = {_key(kind) for cell in cells for kind in cell}
        alone |= {_key(kind) for kind, test in self.declared.kinds.items() if not test}

        def parted(kind: str) -> list[str]:
            return kind.split() if alone & {*map(_key, kind.split())} else [kind]

        return [[word for kind in cell for word in parted(kind)] for cell in cells]

    def read(self, cell: str) -> Text:
        text = read_text(self.vocabulary, cell)
        self.declared.check(text, cell)
        triggers = tuple(
            replace(each, body=_looking_back(each.body, _IT_AT_FIRST.get(each.event, 0)))
            for each in text.triggers
        )
        return replace(text, played=_looking_back(text.played, 0), triggers=triggers)

    def _read(self, place: int, row: Row) -> Text:
        """An empty text, where it has a fault."""
        parts: list[tuple[int | None, Text]] = []
        whole = Text()
        for column, event in self.declared.texts.items():
            try:
                text = self.read(getattr(row, column))
                if self._has_zones:
                    self._check(place, text)
                    self._check_monsters(place, text)
                    _check_following(text)
                whole = joined(self.vocabulary, [*parts, (event, text)])
                parts.append((event, text))
            except Unreadable as error:
                self.faults.append((place, column, str(error)))
        return replace(whole, stays=True) if self.declared.stays(row) else whole

    def _check(self, place: int, text: Text) -> None:
        lasts = text.stays or self.declared.stays(self.rows[place])
        for trigger in text.triggers:
            event = self.vocabulary.events[trigger.event]
            if trigger.event in (*self.declared.in_play_events, s.ATTACKED) and not lasts:
                raise Unreadable(f"{event.word!r} needs a card that stays; put 'stays;' before it")
            if trigger.cards and trigger.cards.compared_with:
                raise Unreadable(f"{event.word!r} can name kinds and costs, but no other card")
            if event.own and trigger.cards and not self.fits(trigger.cards)[place]:
                raise Unreadable(f"{event.word!r} goes by the card's own kind; leave the other out")
        if any(each.action.cards != Cards() for each in text.standing):
            raise Unreadable("only 'cards cost less' can last; else say when, as in 'each turn:'")
        for action in actions_in(*text.bodies):
            cards = action.cards or Cards()
            if action.verb in (s.NEXT_BOUGHT, s.NEXT_GAINED) and (
                cards.goal not in _HOMES or cards.to_bottom or cards.compared_with
            ):
                raise Unreadable("the next card can go on top of your deck, or into your hand")
            if action.who != v.YOU and (cards.of_opponent or cards.which == v.THIS):
                raise Unreadable("another player can only move their own cards, or gain some")
            if action.optional == v.MAY and action.cards and cards.which != v.PICKED:
                raise Unreadable("another player's 'may' needs cards to pick from; leave it out")
        zones = {zone.word for zone in self.vocabulary.zones} | {*v.HISTORY}
        if lacking := {zone for cards in cards_named_in(text) for zone in cards.zones} - zones:
            raise Unreadable(f"this game has no zone {min(lacking)!r}")

    def _check_monsters(self, place: int, text: Text) -> None:
        events, named = {each.event for each in text.triggers}, cards_named_in(text)
        if s.DEFEATED in events and not self._monsters[place]:
            raise Unreadable("only a monster has a reward; mark this card in the column `monster`")
        defeats = any(each.only_monsters or v.DEFEATED in each.zones for each in named)
        if (defeats or s.YOU_DEFEAT in events) and not any(self._monsters):
            raise Unreadable("no card can be defeated; mark some in the column `monster`")
        if self._monsters[place] and (
            text.stays or any(t.place == v.ON_TABLE for t in text.triggers)
        ):
            raise Unreadable("a monster is never in play; write only its reward")
        for action in actions_in(*text.bodies):
            if action.verb == s.DISCOUNT and action.cards and action.cards.kinds:
                fitting = {*compress(self._monsters, self.fits(action.cards))}
                if fitting == {True}:
                    raise Unreadable("a monster never costs less; give damage instead")

    def _whole_faults(self) -> Iterator[Fault]:
        cells = (getattr(self.rows[place], column) for place, column, _ in self.faults)
        unknown = [word for cell in cells for word in unknown_words(self.vocabulary, cell)]
        if unknown and self._has_zones:
            listed = ", ".join(sorted({*unknown}))
            yield -1, self.faults[0][1], f"these words are not in the card language: {listed}"
        if len(self.types) > MAX_KINDS:
            yield 0, self.declared.kind_columns[0], f"the limit is {MAX_KINDS} types and factions"
        if len(cards_named_in(*self.texts)) > MAX_SELECTIONS:
            yield 0, "name", f"the texts pick out cards in over {MAX_SELECTIONS} ways"

    @cached_property
    def _kinds_of_rows(self) -> list[set[str]]:
        tested = [(kind, test) for kind, test in self.declared.kinds.items() if test]
        return [
            {_key(kind) for cells in self.cells.values() for kind in cells[place]}
            | {_key(row.name), *(_key(kind) for kind, test in tested if test(row))}
            for place, row in enumerate(self.rows)
        ]

    def fits(self, cards: Cards) -> list[bool]:
        """For each row, by its kinds alone: a cost may change in play."""

        def has(kinds: set[str], kind: str) -> bool:
            is_named = _key(kind) in kinds
            return (
                _key(kind.removeprefix(v.NOT)) not in kinds if kind.startswith(v.NOT) else is_named
            )

        return [
            any(all(has(kinds, kind) for kind in each) for each in cards.kinds or [()])
            for kinds in self._kinds_of_rows
        ]

    def using(self, phrase: str) -> list[Any]:
        """The rows whose texts have the verb of this phrase, in which N is any amount."""
        (step,) = actions_in(read_text(self.declared.vocabulary, phrase.replace("N", "1")).played)
        verbs = ({action.verb for action in actions_in(*text.bodies)} for text in self.texts)
        return [row for row, used in zip(self.rows, verbs, strict=True) if step.verb in used]

    def naming(self, zone: str) -> list[Any]:
        zones = ({z for cards in cards_named_in(text) for z in cards.zones} for text in self.texts)
        return [row for row, named in zip(self.rows, zones, strict=True) if zone in named]

    def waiting_for(self, event: int) -> list[Any]:
        events = ({trigger.event for trigger in text.triggers} for text in self.texts)
        return [row for row, awaited in zip(self.rows, events, strict=True) if event in awaited]

    def of(self, row: Row) -> Text:
        return self.texts[self._places[row.name]]

    def kinds_of(self, row: Row, column: str) -> list[str]:
        return self.cells[column][self._places[row.name]]

    def write(self, rules: Any) -> None:
        if self.faults:
            raise Unreadable(self.faults[-1][2])
        events = write_texts(rules.texts, self.vocabulary, dict(enumerate(self.texts)))
        bits = {key: 1 << number for number, key in enumerate(self.types)}
        for column, cells in self.cells.items():
            masks = [sum({bits[_key(kind)] for kind in cell}) for cell in cells]
            rules[CARDS][column][: len(masks)] = masks
        if not self._has_zones:
            return
        record: Selections = rules.selections
        record.events = events
        _write_set(record.guards, self.fits(Cards(kinds=(("guard",),))))
        _write_set(record.monsters, self._monsters)
        for number, cards in enumerate(cards_named_in(*self.texts)):
            self._write_selection(record.of[number], cards)
        for card, text in enumerate(self.texts):
            record.timings[card][0] = _timing_of_card(text)
            for event in {each.event for each in text.triggers if each.event < v.MAX_VERBS}:
                bodies = (each.body for each in text.triggers if each.event == event)
                record.timings[card][1 + event] = _timing(sum(bodies, ()))

    def _write_selection(self, record: Any, cards: Cards) -> None:
        zones = [zone.word for zone in self.vocabulary.zones]
        bits = {name: 1 << number for number, name in enumerate(zones)}
        bits |= {
            v.PLAYED: PLAYED_BIT,
            v.OWNED: OWNED_BIT,
            v.GAINED: TAKEN_BIT,
            v.DEFEATED: TAKEN_BIT,
        }
        for name in Selection.__annotations__.keys() - {"zones", "goal", "of_kind"}:
            record[name] = getattr(cards, name)
        record.zones = sum(bits[name] for name in cards.zones)
        record.goal = zones.index(cards.goal) if cards.goal else -1
        fits, monsters = np.array(self.fits(cards)), np.array(self._monsters)
        if cards.only_monsters or v.DEFEATED in cards.zones:
            fits &= monsters
        elif v.GAINED in cards.zones or cards.goal not in ("", "trash", "row"):
            fits &= ~monsters  # Nobody ever owns one.
        _write_set(record.of_kind, fits)


def _write_set(record: CardSet, rows: Any) -> None:
    padded = np.pad(rows, (0, MAX_DESIGNS - len(rows))).astype(bool)
    as_numpy(record.bits)[:] = np.packbits(padded, bitorder="little").view("<u4")


def _check_following(text: Text) -> None:
    steps = [each for each in actions_in(*text.bodies) if each.verb == s.FOLLOW]
    theirs = [each.body for each in text.triggers if each.event == s.FOLLOWED]
    if len(steps) != len(theirs) or steps[1:] or any(each.who == v.YOU for each in steps):
        raise Unreadable(
            "a card can say 'each opponent does this:' once, before that player's steps"
        )
    for action in actions_in(*theirs):
        if action.verb == s.PLAY_CARD or (action.cards and action.cards.which == v.THIS):
            raise Unreadable("another player can only move their own cards, or gain some")


def _looking_back(body: Body, it: int) -> Body:
    """Settles the words that look back. At first "it" means THIS or IT, or with 0 nothing. Cards
    that were revealed, and that the text leaves there, go back at its end."""
    movers, revealers = _YOU, set[bool]()  # True stands for you, and False for the others

    def settled(cards: Cards, action: Action | None) -> Cards:
        nonlocal it, movers
        who = action.who if action else v.YOU
        actors = _YOU if who == v.YOU else {False} if who in _OTHERS else {True, False}
        if cards.which == v.IT and not it:
            raise Unreadable(
                "'it' must follow a step that shows one card; write 'this' for the card itself, "
                "or reveal a card first"
            )
        if it == v.IT and it in (cards.which, cards.compared_with) and not actors <= movers:
            raise Unreadable(
                "'it' is a card that the same player has just moved; for an opponent's, write as "
                "in 'trash a card that an opponent revealed'"
            )
        if (
            v.REVEALED in cards.zones
            and not ({False} if cards.of_opponent else actors) <= revealers
        ):
            raise Unreadable(
                "that player has revealed no cards; begin 'reveal the top 3 cards of your deck', "
                "or write as in 'a card that an opponent revealed'"
            )
        if it != v.IT and cards.compared_with:
            cards = replace(cards, compared_with=v.THIS)
        cards = replace(cards, which=it) if cards.which == v.IT else cards
        if action and (s.DEFEAT <= action.verb <= s.PLAY_CARD or action.verb == s.REVEAL_UNTIL):
            is_secret = bool(cards.zones) and {*cards.zones, cards.goal} <= {*_HOMES}
            it, movers = 0 if is_secret else v.IT, actors
            revealers.update(actors if cards.goal == v.REVEALED else ())
        return cards

    steps = [*actions_in(body)]
    for before, step in pairwise(steps):
        named = [each for each in (step.cards, step.per.cards) if each]
        if before.verb == s.DRAW and any(
            v.IT in (each.which, each.compared_with) for each in named
        ):
            raise Unreadable("a drawn card is hidden; reveal the top card, and put it in your hand")
    return with_cards(body, settled) + ((Action(s.PUT_BACK),) if revealers else ())


def _timing_of_card(text: Text) -> int:
    timing = _timing(text.played)
    if any(trigger.event == s.YOU_PLAY for trigger in text.triggers):
        return DRAWS if timing <= ANY_TIME else PLAYERS_CHOICE
    works = text.stays or text.standing or any(t.place == v.ON_TABLE for t in text.triggers)
    return timing if text.played or works else IDLE


def _timing(body: Body) -> int:
    offers = (node for node in nodes_in(body) if isinstance(node, Offer))
    optional = {offer.cost or offer.then[0] for offer in offers}
    found = {COUNTS for node in nodes_in(body) if isinstance(node, Offer) and node.stock >= 0}
    found -= (
        {COUNTS} if any(isinstance(each, Action) and each.cards for each in optional) else set()
    )
    for counted in counts_in(body):
        if counted.cards and {"hand", "deck", "discards"} & {*counted.cards.zones}:
            return PLAYERS_CHOICE
        if counted.count >= 0 and not (counted.cards and not counted.cards.zones):
            found.add(COUNTS)
    for action in actions_in(body):
        if action.who not in _OTHERS:
            found.add(_timing_of_step(action, bool(action.optional) or action in optional))
    found.discard(ANY_TIME)
    if PLAYERS_CHOICE in found or (COUNTS in found and len(found) > 1):
        return PLAYERS_CHOICE
    return max(found, default=ANY_TIME)


def _timing_of_step(action: Action, is_optional: bool) -> int:
    cards = action.cards or Cards()
    if action.verb in (s.NEXT_BOUGHT, s.NEXT_GAINED) or cards.of_opponent:
        return ANY_TIME
    if action.verb in (s.DRAW_TO, s.PLAY_CARD) or "deck" in (*cards.zones, cards.goal):
        return PLAYERS_CHOICE
    if "play" in cards.zones or (cards.which == v.THIS and not is_optional):
        return PLAYERS_CHOICE
    if "hand" in cards.zones:
        return USES_HAND if is_optional else PLAYERS_CHOICE
    return DRAWS if action.verb == s.DRAW or cards.goal == "hand" else ANY_TIME
