"""The words of the card language, and what a text says once it is read.

`wordings` are the ways to write a thing, as in `draw (N card?)? | PLUS card`. `|` parts
alternatives, `?` marks what may be left out, and singular and plural are alike. "The" is never
written, `your` also stands for "their", and these stand for more:

    N         an amount: 2, two, a, up to 2, any number of, that many
    NUMBER    a plain number;  PLUS  one written as +2;  SECOND  a verb's second number
    TYPE      a card type;  CARDS  "cards", a type, or both
    HOW_MANY  at least 2, no, a, ...;  COLON  a colon or a comma

In a game with zones, these make a `Cards`:

    DESCRIBED  "other Ember cards costing up to 3";  ORIGIN  "from your hand or discards"
    CHOSEN     both with an amount, or "this", "it", "the top card of your deck", ...
    GOAL       "on your deck"

A `meaning` is the plain English that it is read back as, with {n}, {s}, {type} and {second}, and
for a `Cards` {chosen}, {described} and {goal}.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

# A game's own words in the card language: its verbs, counts, events and places.


MAX_AMOUNT = 20
MAX_VERBS = 48
MAX_PLACES = 4
DIE_SIDES = 6
ANY_TYPE = -1
ON_TABLE = 0  # the place of a card that was played for its effect
ANYWHERE = -1

Rewording = tuple[str, str | Callable[[re.Match[str]], str]]

# Whom a step is about.
YOU, EACH_OPPONENT, AN_OPPONENT, THE_LEADER, EVERY_PLAYER, EACH_OTHER = range(6)

# What any game can count. Its own counts are numbered from 0.
FLAT, POINTS, BEHIND, AHEAD, LAST, DIE, DID, THAT_MANY = range(-1, -9, -1)


@dataclass(frozen=True)
class Verb:
    word: str
    wordings: str
    meaning: str
    """Empty if it is never a step, but only lasts."""
    each_unit: bool = False
    """Its function runs once for each unit, as it must if each needs a decision."""
    most: int = MAX_AMOUNT
    most_scaled: int = 0
    """Where a scaled number stops, if not at `most`."""
    is_quantity: bool = True
    """False where the number names something, such as a price, and `up to` makes no sense."""
    for_others: bool = False
    """Another player can be told to do it."""
    harms: bool = False
    """It is then an attack."""
    needs_subject: bool = False
    """Its shortest form, as in `discard 1`, could be an attack or not, and so must say who."""
    refill: str = ""
    """How to write "until you have {n}", where its `up to` could mean that too."""
    needs_card: bool = False
    """It is about the card that it is written on."""
    lasting: str = ""
    """Its meaning while its card lies in a place, if it can last."""
    only_in: int = ANYWHERE
    """The one place where it can last."""
    lets_stop: bool = False
    """Where it is optional, its own decision has a way to stop, so that no offer comes first."""
    is_standard: bool = False
    """It gives way to a verb of the game's own that has the same wording."""


@dataclass(frozen=True)
class Cost:
    wordings: str
    verb: int
    stock: int
    """The count that must cover it."""


@dataclass(frozen=True)
class Count:
    """A zone is a count whose wordings have CARDS in them."""

    wordings: str
    meaning: str
    """What follows "you have 2"; for a yes or no, a whole statement."""
    asked: str = ""
    """Wordings of a whole condition, with HOW_MANY in them."""
    yes_or_no: bool = False
    is_shared: bool = False
    """It is the same for every seat."""
    is_standard: bool = False


@dataclass(frozen=True)
class Event:
    word: str
    wordings: str
    meaning: str
    own: bool = False
    """It befalls the card itself, which need lie in no place."""
    needs_place: bool = False
    """Its trigger is never meant for one round alone."""
    is_reaction: bool = False
    """Its wordings say what happens, so no step need follow."""
    only_verbs: Sequence[int] = ()
    """If given, nobody can decide anything then, and these are all that can happen."""
    is_heading: bool = False
    """Its label covers the sentences that follow, up to the next label."""


@dataclass(frozen=True)
class Place:
    """Where a card can lie: a zone, or a place beside the table from which it works."""

    word: str
    wordings: str
    meaning: str


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each thing is under the number that the game's kernels know it by."""

    verbs: Mapping[int, Verb]
    types: Sequence[str] = ()
    counts: Mapping[int, Count] = field(default_factory=dict)
    events: Mapping[int, Event] = field(default_factory=dict)
    places: Mapping[int, Place] = field(default_factory=dict)
    """They are numbered from 1."""
    zones: Sequence[Place] = ()
    kinds: Sequence[str] = ()
    """The sheet's types, factions and card names."""
    rewordings: Sequence[Rewording] = ()
    """Patterns of printed phrases, each with what is read in its place."""
    settle: "Callable[[Action], Action]" = lambda action: action
    """Fills in where a step's cards come from and go to, or refuses it."""
    costs: Sequence[Cost] = ()
    unclear_steps: Mapping[str, str] = field(default_factory=dict)
    """Wordings that could mean two things, each with what to write."""
    unclear_counts: Mapping[str, str] = field(default_factory=dict)
    has_allies: bool = False
    """Another player need not be an opponent."""
    has_teams: bool = False
    lowest_wins: bool = False

    def verb_bits(self, quality: str) -> int:
        """A bit for each verb that has it."""
        return sum(bool(getattr(verb, quality)) << code for code, verb in self.verbs.items())


# What a card's text says, once it is read.


NO_LIMIT = 1 << 62

# Whether the player whom an action is about can decline it, or stop after any unit.
MUST, MAY, UP_TO = range(3)


class Unreadable(ValueError):
    """Says what is wrong with a text, and the cure."""


class Unclear(Unreadable):
    """Some words could mean two things. The message shows how to write each."""

    def __init__(self, message: str, written: str, rewritten: str) -> None:
        super().__init__(message)
        self.written = written
        self.rewritten = rewritten
        """The same words, made to say plainly what runs before format 3 took them for."""


# Which of the cards that fit are meant. IT is the one that the text has last moved or shown.
PICKED, ALL, TOP, RANDOM, THIS, IT = range(6)
NOT = "non-"  # before a kind
REVEALED = "revealed"
PLAYED, GAINED, DEFEATED, OWNED = HISTORY = "played", "gained", "defeated", "owned"  # as if zones


@dataclass(frozen=True)
class Cards:
    """The cards that a step, a count or a trigger is about, in a game with zones."""

    which: int = PICKED
    kinds: tuple[tuple[str, ...], ...] = ()
    """A card fits if it has every kind of one of these."""
    lowest_cost: int = -NO_LIMIT
    highest_cost: int = NO_LIMIT
    compared_with: int = 0
    """THIS or IT, if the costs are counted from that card's, or if only a copy of it fits."""
    is_copy: bool = False
    zones: tuple[str, ...] = ()
    of_opponent: bool = False
    other: bool = False
    distinct: bool = False
    goal: str = ""
    to_bottom: bool = False
    only_monsters: bool = False
    is_first: bool = False
    """A trigger is for the first such card of its owner's turn."""


@dataclass(frozen=True)
class Counted:
    count: int = FLAT
    card_type: int = ANY_TYPE
    cards: Cards | None = None


@dataclass(frozen=True)
class Action:
    verb: int
    amount: int = 1
    second: int = 0
    card_type: int = ANY_TYPE
    who: int = YOU
    per: Counted = Counted()
    every: int = 1
    most: int = NO_LIMIT
    optional: int = MUST
    this_round: bool = False
    per_theirs: bool = False
    """Each subject counts its own things, and not those of the card's owner."""
    cards: Cards | None = None


@dataclass(frozen=True)
class Test:
    counted: Counted
    low: int = 1
    high: int = NO_LIMIT


@dataclass(frozen=True)
class If:
    tests: tuple[Test, ...]
    then: "Body"
    otherwise: "Body | None" = None  # None while a later clause could still give it


@dataclass(frozen=True)
class Offer:
    """Steps that the player may decline, and must pay for in full if they have a cost."""

    then: "Body"
    cost: Action | None = None
    stock: int = FLAT
    otherwise: "Body | None" = None


@dataclass(frozen=True)
class Choice:
    options: tuple["Body", ...]


Node = Action | If | Offer | Choice
Body = tuple[Node, ...]


@dataclass(frozen=True)
class Trigger:
    event: int
    card_type: int
    place: int
    body: Body
    cards: Cards | None = None


@dataclass(frozen=True)
class Standing:
    place: int
    action: Action


@dataclass(frozen=True)
class Text:
    played: Body = ()
    stays: bool = False
    standing: tuple[Standing, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    not_simulated: tuple[str, ...] = ()

    @property
    def bodies(self) -> list[Body]:
        return [self.played, *(trigger.body for trigger in self.triggers)]


def branches(node: Node) -> tuple[Body, ...]:
    if isinstance(node, Action):
        return ()
    if isinstance(node, Choice):
        return node.options
    cost = (node.cost,) if isinstance(node, Offer) and node.cost else ()
    return (*cost, *node.then), node.otherwise or ()


def nodes_in(*bodies: Body) -> Iterator[Node]:
    for body in bodies:
        for node in body:
            yield node
            yield from nodes_in(*branches(node))


def actions_in(*bodies: Body) -> Iterator[Action]:
    return (node for node in nodes_in(*bodies) if isinstance(node, Action))


def with_cards(body: Body, change: Callable[[Cards, Action | None], Cards]) -> Body:
    """Each `Cards` is changed, in the order of the text. One that is moved comes with its step."""

    def counted(count: Counted) -> Counted:
        return replace(count, cards=count.cards and change(count.cards, None))

    def step(action: Action) -> Action:
        per = counted(action.per)
        return replace(action, per=per, cards=action.cards and change(action.cards, action))

    def node(old: Node) -> Node:
        if isinstance(old, Action):
            return step(old)
        if isinstance(old, Choice):
            return Choice(tuple(with_cards(option, change) for option in old.options))
        if isinstance(old, If):
            old = replace(
                old, tests=tuple(replace(t, counted=counted(t.counted)) for t in old.tests)
            )
        elif old.cost:
            old = replace(old, cost=step(old.cost))
        then = with_cards(old.then, change)
        return replace(
            old, then=then, otherwise=old.otherwise and with_cards(old.otherwise, change)
        )

    return tuple(map(node, body))


def counts_in(*bodies: Body) -> Iterator[Counted]:
    for node in nodes_in(*bodies):
        if isinstance(node, Action):
            yield node.per
        elif isinstance(node, If):
            yield from (test.counted for test in node.tests)


def cards_named_in(*texts: Text) -> list[Cards]:
    """Each once. A step has its place in this list where it would have a card type."""
    bodies = [body for text in texts for body in text.bodies]
    triggers = [trigger for text in texts for trigger in text.triggers]
    named: list[Action | Counted | Trigger] = [*actions_in(*bodies), *counts_in(*bodies), *triggers]
    return list(dict.fromkeys(each.cards for each in named if each.cards))
