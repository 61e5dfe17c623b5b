"""What a card's text says, once it is read."""

from collections.abc import Iterator
from dataclasses import dataclass

from simulator.cards.vocabulary import ANY_TYPE, FLAT, YOU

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


@dataclass(frozen=True)
class Counted:
    count: int = FLAT
    card_type: int = ANY_TYPE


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
