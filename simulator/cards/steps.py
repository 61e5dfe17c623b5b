"""A text as data for the compiled rules: a list of steps, whose jumps all go forwards."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from simulator.cards import vocabulary
from simulator.cards.piles import Pile
from simulator.cards.vocabulary import (
    ANY_TYPE,
    FLAT,
    MAX_PLACES,
    MAX_VERBS,
    ON_TABLE,
    Action,
    Body,
    Cards,
    Choice,
    Counted,
    If,
    Offer,
    Vocabulary,
    actions_in,
    branches,
    cards_named_in,
)
from simulator.game import MAX_PLAYERS
from simulator.jit.kernels import cold, kernel
from simulator.jit.records import Array, Record, array, as_numpy, dtype_of

MAX_TEXTS = 640
MAX_STEPS = 25  # of one text
MAX_TRIGGERS = 4

# In place of a verb. TEST and AFFORD jump if they fail; AFFORD is about the step two further on.
# Each option of a CHOOSE but the last ends in a JUMP, to which the one before it points.
END, JUMP, TEST, AFFORD, CHOOSE = range(-1, -6, -1)


class Step(Record):
    verb: int
    amount: int  # a TEST's lowest count, and how many options a CHOOSE has
    most: int  # a TEST's highest
    who: int
    optional: int
    counted: int
    counted_type: int
    every: int
    per_theirs: int
    card_type: int
    second: int
    jump: int


class Trigger(Record):
    event: int
    card_type: int
    place: int
    start: int


class Text(Record):
    stays: bool
    lasts: bool  # it works from the table, for this round or for good
    verbs: int  # a bit for each that it uses
    events: int  # and for each that it waits for
    trigger_count: int
    triggers: Array[Trigger] = array(MAX_TRIGGERS)
    standing: Array[Array[int]] = array(MAX_PLACES, MAX_VERBS, dtype=np.int16)  # by place and verb


class Texts(Record):
    """A game's rules hold one, as `texts`. All steps lie together, to stay in the cache."""

    starts: Array[int] = array(MAX_TEXTS, dtype=np.int16)  # the first step of each, when played
    steps: Array[Step] = array(1 + MAX_TEXTS * MAX_STEPS)
    of: Array[Text] = array(MAX_TEXTS)


def write_texts(record: Texts, words: Vocabulary, texts: Mapping[int, vocabulary.Text]) -> int:
    """Each under its number; any other number has no effect. Returns the `events` of them all."""
    starts, steps, about = _packed(words, tuple(texts.values()))
    as_numpy(record.starts)[list(texts)] = starts
    as_numpy(record.steps)[: len(steps)] = steps
    as_numpy(record.of)[list(texts)] = about
    return int(np.bitwise_or.reduce(about["events"]))


@lru_cache(maxsize=32)
def _packed(words: Vocabulary, texts: tuple[vocabulary.Text, ...]) -> tuple[Any, Any, Any]:
    starts, steps, about = [], [{"verb": END}], np.zeros(len(texts), dtype_of(Text))
    numbers = {cards: number for number, cards in enumerate(cards_named_in(*texts))}
    for record, text in zip(about, texts, strict=True):
        assembled, first = Assembled(words, text, numbers), len(steps)
        starts.append(first)
        steps += [step | {"jump": first + step.get("jump", 0)} for step in assembled.steps]
        for place, each in enumerate(text.triggers):
            start = first + assembled.starts[1 + place]
            record.triggers[place] = each.event, assembled.type_of(each), each.place, start
        _describe(record, text)
    rows = [tuple(step.get(name, 0) for name in Step.__annotations__) for step in steps]
    return starts, np.array(rows, dtype_of(Step)), about


def _describe(record: Any, text: vocabulary.Text) -> None:
    for each in text.standing:
        record.standing[each.place][each.action.verb] += each.action.amount
    record.stays, record.trigger_count = text.stays, len(text.triggers)
    record.lasts = text.stays or any(trigger.place == ON_TABLE for trigger in text.triggers)
    record.verbs = sum({1 << action.verb for action in actions_in(*text.bodies)})
    record.events = sum({1 << trigger.event for trigger in text.triggers})


class Assembled:
    """One text's steps, numbered from 0."""

    def __init__(
        self, words: Vocabulary, text: vocabulary.Text, numbers: Mapping[Cards, int] = {}
    ) -> None:
        self.words, self.numbers = words, numbers
        self.steps: list[dict[str, int]] = []
        self.starts: list[int] = []  # of each of its bodies
        self.options: dict[int, tuple[Body, ...]] = {}  # by step; an action is its own one option
        for body in text.bodies:
            self.starts.append(len(self.steps))
            self._body(body)
            self._add(END)

    def type_of(self, part: Action | Counted | vocabulary.Trigger) -> int:
        return self.numbers.get(part.cards, ANY_TYPE) if part.cards else part.card_type

    def _add(self, verb: int, **fields: int) -> dict[str, int]:
        self.steps.append({"verb": verb, "counted": FLAT, **fields})
        return self.steps[-1]

    def _land(self, *jumps: dict[str, int]) -> None:
        """Point them at the next step to be added."""
        for jump in jumps:
            jump["jump"] = len(self.steps)

    def _body(self, body: Body) -> None:
        for node in body:
            if isinstance(node, Action):
                self._action(node)
            elif isinstance(node, If):
                self._conditional(node)
            elif isinstance(node, Choice):
                self._choice(node.options)
            else:
                self._offer(node)

    def _action(self, action: Action) -> None:
        verb = self.words.verbs[action.verb]
        self.options[len(self.steps)] = ((action,),)
        self._add(
            action.verb,
            amount=action.amount,
            most=min(action.most, verb.most_scaled or verb.most),
            who=action.who,
            optional=action.optional,
            counted=action.per.count,
            counted_type=self.type_of(action.per),
            every=action.every,
            per_theirs=action.per_theirs,
            card_type=self.type_of(action),
            second=action.second,
        )

    def _conditional(self, node: If) -> None:
        tests = [
            self._add(
                TEST,
                amount=test.low,
                most=test.high,
                counted=test.counted.count,
                counted_type=self.type_of(test.counted),
            )
            for test in node.tests
        ]
        self._body(node.then)
        skip = [self._add(JUMP)] if node.otherwise else []
        self._land(*tests)
        self._body(node.otherwise or ())
        self._land(*skip)

    def _choice(self, options: tuple[Body, ...]) -> int:
        """Returns where the last option starts."""
        self.options[len(self.steps)] = options
        link = self._add(CHOOSE, amount=len(options))
        for option in options[:-1]:
            self._body(option)
            self._land(link)
            link = self._add(JUMP)
        start = len(self.steps)
        self._body(options[-1])
        self._land(link)
        return start

    def _offer(self, node: Offer) -> None:
        if not node.cost:
            self._choice(branches(node))
            return
        afford = self._add(AFFORD, counted=node.stock, counted_type=self.type_of(node.cost))
        afford["jump"] = self._choice(branches(node))


# The text that is being resolved, and the chain of triggers that wait for it to end.


MAX_CHAIN = 50  # triggers, from one moment with nothing to resolve until the next
NOBODY = -1

# What a verb's function returns, unless it returns the decision that it needs.
DONE, FELL_SHORT = 0, -1

# What the language itself can ask. To an offer, answer 0 accepts. The answers to a TARGET are the
# opponents, clockwise.
OPTION, OFFER, TARGET = range(3)
ACCEPT = 0


class Effect(Record):
    """A game's table holds one, as `effect`. All of it is public."""

    running: bool
    owner: int
    source: int  # the number of the text that began it, which for a card is the card
    place: int  # where that card now lies, in the game's own numbers
    text: int  # another than the source's while it copies
    step: int
    begun: bool  # this and the next five are about that step
    amount: int
    seats_left: int  # a bit for each, counted clockwise from the owner
    subject: int
    units_left: int  # for the subject
    accepted: bool
    done: int  # units of the latest action
    did: bool  # whether those were all
    target: int  # the opponent that was chosen, or NOBODY
    attacked: int  # a bit for each seat that has had its chance to react
    shielded: int  # and for each that did
    copying: int  # 1 + the text that a verb has asked to copy
    return_step: int  # where the source goes on after a copy; 0 if this is no copy
    asking: int
    options: int
    answer: int  # 1 + the option that was chosen
    rolls: int  # in this game
    die: int  # the latest of them
    queued: int
    resolved: int
    cut: int  # how often in this game a chain reached its limit
    waiting: Array[Array[int]] = array(MAX_CHAIN, 6, dtype=np.int16)
    it: Array[int] = array(MAX_PLAYERS, dtype=np.int16)  # by seat: 1 + the card that "it" means
    it_place: Array[int] = array(MAX_PLAYERS, dtype=np.int16)


@kernel
def is_busy(effect: Effect) -> bool:
    return effect.running or effect.queued > 0


@kernel
def begin(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """For a card that is played, the step is `texts.starts[text]`."""
    effect.running, effect.owner, effect.place = True, owner, place
    effect.source, effect.text, effect.step = text, text, step
    effect.begun, effect.target = False, NOBODY
    effect.attacked = effect.return_step = effect.copying = 0


@kernel
def answer(effect: Effect, option: int) -> None:
    """From 0 to `effect.options` - 1."""
    effect.answer = option + 1


@kernel
def copy_text(effect: Effect, text: int) -> int:
    """For a verb's function: that text's steps come next, unless this is a copy already."""
    effect.copying = 0 if effect.return_step else text + 1
    return DONE if effect.copying else FELL_SHORT


@cold
def enqueue(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """Past the limit it is dropped."""
    if effect.queued == MAX_CHAIN:
        effect.cut += 1
        return
    entry = effect.waiting[effect.queued]
    entry[0], entry[1], entry[2], entry[3], entry[4], entry[5] = owner, text, place, step, 0, 0
    effect.queued += 1


@cold
def enqueue_about(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """For a trigger in which "it" is the card that the owner has just moved."""
    last = effect.queued
    enqueue(effect, owner, text, place, step)
    if last < effect.queued:
        effect.waiting[last][4], effect.waiting[last][5] = effect.it[owner], effect.it_place[owner]


@cold
def enqueue_first(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """Ahead of all that wait."""
    last = effect.queued
    enqueue(effect, owner, text, place, step)
    for later in range(last if last < effect.queued else 0, effect.resolved, -1):
        one, other = effect.waiting[later], effect.waiting[later - 1]
        for column in range(len(one)):
            one[column], other[column] = other[column], one[column]


@cold
def begin_next(effect: Effect) -> bool:
    """False when the chain is over."""
    if effect.resolved == effect.queued:
        effect.resolved = effect.queued = 0
        return False
    entry = effect.waiting[effect.resolved]
    effect.resolved += 1
    begin(effect, entry[0], entry[1], entry[2], entry[3])
    for seat in range(MAX_PLAYERS):
        effect.it[seat] = effect.it_place[seat] = 0
    effect.it[effect.owner], effect.it_place[effect.owner] = entry[4], entry[5]
    return True


@kernel
def abandon(effect: Effect) -> None:
    effect.running = False
    effect.resolved = effect.queued = effect.shielded = 0


@kernel
def waits_for(text: Text, event: int, place: int) -> bool:
    found = False
    for number in range(text.trigger_count):
        found |= text.triggers[number].event == event and text.triggers[number].place == place
    return found


@cold
def fire_card(
    effect: Effect, texts: Texts, card: int, owner: int, event: int, place: int, now: int
) -> None:
    """Queue a card's own triggers for an event and a place. `now` is where the card has got to."""
    for number in range(texts.of[card].trigger_count):
        trigger = texts.of[card].triggers[number]
        if trigger.event == event and trigger.place == place:
            enqueue(effect, owner, card, now, trigger.start)


@cold
def fire_pile(
    effect: Effect, texts: Texts, pile: Pile, owner: int, event: int, place: int, about: int
) -> None:
    """Queue the triggers of the cards that lie in a place. The event is `about` a type of card."""
    for position in range(pile.length):
        card = pile.cards[position]
        for number in range(texts.of[card].trigger_count):
            trigger = texts.of[card].triggers[number]
            fits = trigger.card_type == ANY_TYPE or trigger.card_type == about
            if trigger.event == event and trigger.place == place and fits:
                enqueue(effect, owner, card, place, trigger.start)
