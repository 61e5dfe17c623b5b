"""From a clause's parse tree to what it says. One that could say two things is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from lark import Token, Tree

from simulator.cards import vocabulary as v
from simulator.cards.grammar import NUMBER_WORDS, parser_of, stem
from simulator.cards.subjects import Said, settled
from simulator.cards.syntax import (
    MAY,
    NO_LIMIT,
    UP_TO,
    Action,
    Body,
    Choice,
    Counted,
    If,
    Offer,
    Test,
    Trigger,
    Unreadable,
)
from simulator.cards.vocabulary import ANY_TYPE, ANYWHERE, Vocabulary

MOST_PER = 10  # for each thing counted
MOST_COMPARED = 1000

_SUBJECTS = ("you", "each_opponent", "an_opponent", "the_leader", "every_player")
_COMMON_COUNTS = {"points": v.POINTS, "behind": v.BEHIND, "ahead": v.AHEAD, "last": v.LAST}
_COMMON_COUNTS |= {"did": v.DID}
_SAME_AS_THEIR_PART = ("cards", "governed")


@dataclass(frozen=True)
class Clause:
    body: Body = ()
    trigger: Trigger | None = None
    place: int = ANYWHERE
    stays: bool = False
    is_otherwise: bool = False


class _Parts:
    """What a rule matched: its own words, and the values of the rules within it, by name."""

    def __init__(self, words: list[str], values: list[tuple[str, Any]], span: list[str]) -> None:
        self.words, self.values, self.span = words, values, span

    def all(self, *names: str) -> list[Any]:
        return [value for name, value in self.values if name in names]

    def get(self, name: str, default: Any = None) -> Any:
        return next(iter(self.all(name)), default)


@lru_cache(maxsize=8192)
def read_clause(words: Vocabulary, clause: str) -> Clause:
    return read_short_form(words, clause) or read_by_grammar(words, clause)


def read_short_form(words: Vocabulary, clause: str) -> Clause | None:
    """The grammar would read it alike, but would add most of a second to every command."""
    found = re.fullmatch(r"(?:(.+): )?([a-z ]+?)(?: \+?([1-9]))?(?: per (.+))?", clause)
    verbs = {words.verbs[n].word: n for n in words.short_verbs}
    places = {"": ANYWHERE} | {each.word: n for n, each in words.places.items()}
    counts = {"": (v.FLAT, ANY_TYPE), **words.short_counts}
    place, word, number, count = found.groups("") if found else ("", "", "", "")
    if not (place in places and word in verbs and count in counts):
        return None
    verb = words.verbs[verbs[word]]
    amount = int(number or verb.is_quantity)
    if (number or count) if verb.most == 1 else not 0 < amount <= verb.most:
        return None
    per = Counted(*counts[count])
    action = Action(verbs[word], amount, who=verb.bare, per=per)
    return Clause((action,), place=places[place])


def read_by_grammar(words: Vocabulary, clause: str) -> Clause:
    tree = parser_of(words).parse(clause)
    try:
        return _Reader(words).read(tree)[1]  # type: ignore[no-any-return]
    except Unreadable as error:
        raise Unreadable(f"in {clause!r}, {error}") from None


class _Reader:
    """A method for each rule of the grammar, which gives a name and a value to the rule above."""

    def __init__(self, words: Vocabulary) -> None:
        self.vocabulary = words

    def read(self, tree: Tree[Token]) -> tuple[str, Any]:
        values = [self.read(child) for child in tree.children if isinstance(child, Tree)]
        name = str(tree.data)
        if name == "_ambig" and any(value != values[0] for value in values):
            raise Unreadable("the steps can be grouped in two ways; add brackets, or a ';'")
        if name == "_ambig" or (name in _SAME_AS_THEIR_PART and values):
            return values[0]
        words = [str(child) for child in tree.children if isinstance(child, Token)]
        parts = _Parts(words, values, [*map(str, tree.scan_values(lambda _: True))])
        if name in _SUBJECTS:
            return "subject", _SUBJECTS.index(name)
        if name in _COMMON_COUNTS:
            return "count", Counted(_COMMON_COUNTS[name])
        if own := re.fullmatch(r"(\w+)_(\d+)", name):
            return getattr(self, f"_{own[1]}")(int(own[2]), parts)  # type: ignore[no-any-return]
        method = getattr(self, f"_{name}", None)
        return method(parts) if method else (name, parts.get("number", True))

    # Clauses

    def _start(self, parts: _Parts) -> tuple[str, Clause]:
        return "clause", replace(parts.get("clause", Clause()), stays=parts.get("stays", False))

    def _clause(self, parts: _Parts) -> tuple[str, Clause]:
        place = parts.get("place", ANYWHERE)
        return "clause", Clause(parts.get("body", ()), parts.get("trigger"), place)

    def _otherwise(self, parts: _Parts) -> tuple[str, Clause]:
        return "clause", Clause(parts.get("body"), is_otherwise=True)

    def _trigger(self, parts: _Parts) -> tuple[str, Trigger]:
        return "trigger", replace(parts.get("event"), body=parts.get("body", ()))

    # Steps, and what governs them

    def _body(self, parts: _Parts) -> tuple[str, Body]:
        said = [*parts.get("sequence", ()), *parts.all("body")]
        return "body", settled(self.vocabulary, said)

    def _sequence(self, parts: _Parts) -> tuple[str, Sequence[Said | Body]]:
        return "sequence", parts.all("step")

    def _option(self, parts: _Parts) -> tuple[str, Body]:
        return "body", settled(self.vocabulary, parts.all("step"))

    def _either(self, parts: _Parts) -> tuple[str, Body]:
        first = parts.get("step")
        yours = isinstance(first, Said) and first.subject == v.YOU
        options = (settled(self.vocabulary, [step], yours) for step in parts.all("step"))
        return "body", (Choice(tuple(options)),)

    def _choice(self, parts: _Parts) -> tuple[str, Body]:
        return "body", (Choice(tuple(parts.get("listed") or parts.all("body"))),)

    def _listed(self, parts: _Parts) -> tuple[str, Sequence[Body]]:
        return "listed", parts.all("body")

    def _conditional(self, parts: _Parts) -> tuple[str, Body]:
        return "body", (If(parts.get("condition"), parts.get("body")),)

    def _trailing_if(self, parts: _Parts) -> tuple[str, Body]:
        return "body", (If(parts.get("condition"), settled(self.vocabulary, parts.all("step"))),)

    def _offer(self, parts: _Parts) -> tuple[str, Body]:
        action, stock = parts.get("cost", (None, v.FLAT))
        if action and (action.optional or action.per.count != v.FLAT):
            raise Unreadable("a cost is paid in full; write a plain number")
        cost = action and self._scaled(action, parts.get("scale"))
        return "body", (Offer(parts.get("body"), cost, stock),)

    def _step(self, parts: _Parts) -> tuple[str, Said | Body]:
        if body := parts.get("body"):
            *head, last = body  # Brackets keep a later `otherwise` out.
            closed = replace(last, otherwise=()) if isinstance(last, If | Offer) else last
            return "step", (*head, closed)
        said = parts.get("phrase")
        action = self._scaled(said.action, parts.get("scale"))
        action = replace(action, this_round=parts.get("this_round", False))
        if parts.get("may") and not action.optional:
            action = replace(action, optional=MAY)
        return "step", replace(said, action=action, subject=parts.get("subject"))

    def _scaled(self, action: Action, scale: dict[str, Any] | None) -> Action:
        verb = self.vocabulary.verbs[action.verb]
        if scale and (verb.most == 1 or action.per.count != v.FLAT):
            raise Unreadable(f"'{verb.word}' has no number here to scale; leave out 'per'")
        most = min(verb.most, MOST_PER) if scale else verb.most
        _within(action.amount, 1, most, verb.word + " per" * bool(scale))
        return replace(action, **scale) if scale else action

    def _scale(self, parts: _Parts) -> tuple[str, dict[str, Any]]:
        every = _within(parts.get("every", 1), 1, MOST_COMPARED, "per")
        cap = parts.get("cap")
        most = NO_LIMIT if cap is None else _within(cap, 1, MOST_COMPARED, "at most")
        return "scale", {"per": parts.get("count"), "every": every, "most": most}

    # Conditions

    def _condition(self, parts: _Parts) -> tuple[str, tuple[Test, ...]]:
        return "condition", tuple(parts.all("test"))

    def _test(self, parts: _Parts) -> tuple[str, Test]:
        if test := parts.get("test"):
            return "test", test
        types = [stem(name.lower()) for name in self.vocabulary.types]
        if parts.get("have") and stem(parts.span[-1]) in types:
            raise Unreadable("say which of your cards are meant, as in 'played' or 'in hand'")
        bounds = parts.get("bounds", (0, 0) if parts.get("no") else (1, NO_LIMIT))
        return "test", Test(parts.get("count"), *bounds)

    def _roll(self, parts: _Parts) -> tuple[str, tuple[Test, ...]]:
        least = _within(parts.get("number"), 1, v.DIE_SIDES, "roll")
        return "condition", (Test(Counted(v.DIE), least),)

    def _at_least(self, parts: _Parts) -> tuple[str, tuple[int, int]]:
        return "bounds", (_compared(parts, 1), NO_LIMIT)

    def _at_most(self, parts: _Parts) -> tuple[str, tuple[int, int]]:
        return "bounds", (0, _compared(parts, 0))

    def _more_than(self, parts: _Parts) -> tuple[str, tuple[int, int]]:
        return "bounds", (_compared(parts) + 1, NO_LIMIT)

    def _fewer_than(self, parts: _Parts) -> tuple[str, tuple[int, int]]:
        return "bounds", (0, _within(_compared(parts), 1, MOST_COMPARED, "fewer than") - 1)

    def _exactly(self, parts: _Parts) -> tuple[str, tuple[int, int]]:
        return "bounds", (_compared(parts), _compared(parts))

    # Numbers

    def _number(self, parts: _Parts) -> tuple[str, int]:
        word = stem(parts.words[0])
        return "number", int(word) if word.isdigit() else max(1, ("a", *NUMBER_WORDS).index(word))

    def _amount(self, parts: _Parts) -> tuple[str, dict[str, Any]]:
        return "amount", {"amount": parts.get("number", 1)}

    _plus = _amount

    def _up_to(self, parts: _Parts) -> tuple[str, dict[str, Any]]:
        return "amount", {"amount": parts.get("number"), "optional": UP_TO}

    def _any_number(self, parts: _Parts) -> tuple[str, dict[str, Any]]:
        return "amount", {"amount": v.MAX_AMOUNT, "optional": UP_TO}

    def _that_many(self, parts: _Parts) -> tuple[str, dict[str, Any]]:
        return "amount", {"per": Counted(v.THAT_MANY)}

    # The game's own words

    def _verb(self, number: int, parts: _Parts) -> tuple[str, Said]:
        verb, first = self.vocabulary.verbs[number], parts.span[0]
        action = self._action(number, parts)
        if action.optional and not verb.is_quantity:
            raise Unreadable(f"the number of '{verb.word}' is not how often; write a plain one")
        return "phrase", Said(
            action,
            first_word=first,
            is_third_person=first != stem(first) and first not in re.findall(r"\w+", verb.wordings),
            is_shortest=all(word.isdigit() or word == "+" for word in parts.span[1:]),
            possessive=next((word for word in parts.span if word in ("your", "their")), ""),
        )

    def _action(self, verb: int, parts: _Parts) -> Action:
        amount, second = parts.get("amount", {"amount": parts.get("number", 1)}), 0
        if parts.get("second") is not None:
            second = _within(parts.get("second"), 1, v.MAX_AMOUNT, parts.span[-2])
        return Action(verb, second=second, card_type=parts.get("type", ANY_TYPE), **amount)

    def _cost(self, number: int, parts: _Parts) -> tuple[str, tuple[Action, int]]:
        cost = self.vocabulary.costs[number]
        return "cost", (self._action(cost.verb, parts), cost.stock)

    def _count(self, number: int, parts: _Parts) -> tuple[str, Counted]:
        if "their" in parts.span:
            raise Unreadable(
                "only your own things can be counted; leave out 'their' if that is meant"
            )
        return "count", Counted(number, parts.get("type", ANY_TYPE))

    def _asked(self, number: int, parts: _Parts) -> tuple[str, Test]:
        return "test", Test(Counted(number, parts.get("type", ANY_TYPE)), *parts.get("bounds"))

    def _event(self, number: int, parts: _Parts) -> tuple[str, Trigger]:
        return "event", Trigger(number, parts.get("type", ANY_TYPE), ANYWHERE, ())

    def _place(self, number: int, parts: _Parts) -> tuple[str, int]:
        return "place", number

    def _type(self, number: int, parts: _Parts) -> tuple[str, int]:
        return "type", number

    def _unclear_step(self, number: int, parts: _Parts) -> tuple[str, Any]:
        raise _unclear(parts, [*self.vocabulary.unclear_steps.values()][number])

    def _unclear_count(self, number: int, parts: _Parts) -> tuple[str, Any]:
        raise _unclear(parts, [*self.vocabulary.unclear_counts.values()][number])


def _unclear(parts: _Parts, cure: str) -> Unreadable:
    return Unreadable(f"{' '.join(parts.span)!r} could mean two things; write {cure}")


def _compared(parts: _Parts, default: int = 0) -> int:
    return _within(parts.get("number", default), 0, MOST_COMPARED, "if")


def _within(number: int, low: int, high: int, word: str) -> int:
    if not low <= number <= high:
        raise Unreadable(f"'{word}' takes a number from {low} to {high}, not {number}")
    return number
