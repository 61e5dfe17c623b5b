"""A text as data for the compiled rules: a list of steps, whose jumps all go forwards."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from simulator.cards import syntax
from simulator.cards.syntax import Action, Body, Choice, If, Offer
from simulator.cards.vocabulary import FLAT, MAX_PLACES, MAX_VERBS, ON_TABLE, Vocabulary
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


def write_texts(record: Texts, words: Vocabulary, texts: Mapping[int, syntax.Text]) -> int:
    """Each under its number; any other number has no effect. Returns the `events` of them all."""
    starts, steps, about = _packed(words, tuple(texts.values()))
    as_numpy(record.starts)[list(texts)] = starts
    as_numpy(record.steps)[: len(steps)] = steps
    as_numpy(record.of)[list(texts)] = about
    return int(np.bitwise_or.reduce(about["events"]))


@lru_cache(maxsize=32)
def _packed(words: Vocabulary, texts: tuple[syntax.Text, ...]) -> tuple[Any, Any, Any]:
    starts, steps, about = [], [{"verb": END}], np.zeros(len(texts), dtype_of(Text))
    for record, text in zip(about, texts, strict=True):
        assembled, first = Assembled(words, text), len(steps)
        starts.append(first)
        steps += [step | {"jump": first + step.get("jump", 0)} for step in assembled.steps]
        _describe(record, text, [first + start for start in assembled.starts[1:]])
    rows = [tuple(step.get(name, 0) for name in Step.__annotations__) for step in steps]
    return starts, np.array(rows, dtype_of(Step)), about


def _describe(record: Any, text: syntax.Text, starts: list[int]) -> None:
    for place, (trigger, start) in enumerate(zip(text.triggers, starts, strict=True)):
        record.triggers[place] = trigger.event, trigger.card_type, trigger.place, start
    for each in text.standing:
        record.standing[each.place][each.action.verb] += each.action.amount
    record.stays, record.trigger_count = text.stays, len(text.triggers)
    record.lasts = text.stays or any(trigger.place == ON_TABLE for trigger in text.triggers)
    record.verbs = sum({1 << action.verb for action in syntax.actions_in(*text.bodies)})
    record.events = sum({1 << trigger.event for trigger in text.triggers})


class Assembled:
    """One text's steps, numbered from 0."""

    def __init__(self, words: Vocabulary, text: syntax.Text) -> None:
        self.words = words
        self.steps: list[dict[str, int]] = []
        self.starts: list[int] = []  # of each of its bodies
        self.options: dict[int, tuple[Body, ...]] = {}  # by step; an action is its own one option
        for body in text.bodies:
            self.starts.append(len(self.steps))
            self._body(body)
            self._add(END)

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
            counted_type=action.per.card_type,
            every=action.every,
            per_theirs=action.per_theirs,
            card_type=action.card_type,
            second=action.second,
        )

    def _conditional(self, node: If) -> None:
        tests = [
            self._add(
                TEST,
                amount=test.low,
                most=test.high,
                counted=test.counted.count,
                counted_type=test.counted.card_type,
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
            self._choice(syntax.branches(node))
            return
        afford = self._add(AFFORD, counted=node.stock, counted_type=node.cost.card_type)
        afford["jump"] = self._choice(syntax.branches(node))
