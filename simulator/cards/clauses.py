"""From a clause's parse tree to what it says. One that could say two things is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from typing import Any

from simulator.cards import vocabulary as v
from simulator.cards.grammar import (
    AMBIGUOUS,
    NUMBER_WORDS,
    TWO_WAYS,
    Tree,
    parser_of,
    spellings_of,
    stem,
)
from simulator.cards.vocabulary import (
    ANY_TYPE,
    ANYWHERE,
    DID,
    FLAT,
    MAY,
    MUST,
    NO_LIMIT,
    THAT_MANY,
    UP_TO,
    YOU,
    Action,
    Body,
    Cards,
    Choice,
    Counted,
    If,
    Node,
    Offer,
    Test,
    Trigger,
    Unclear,
    Unreadable,
    Vocabulary,
)

# Whom each step of a clause is about, and how far a `may` reaches.


@dataclass(frozen=True)
class Said:
    """An action, with what its wording tells of whom it is about."""

    action: Action
    first_word: str
    is_third_person: bool
    is_shortest: bool
    possessive: str
    subject: int | None = None
    whose: str = ""
    """Of the things that it counts: "your", "their", or "" if it does not say."""
    clause: str = field(default="", compare=False)
    span: tuple[int, int] = field(default=(0, 0), compare=False)
    count_at: int = field(default=0, compare=False)
    """These two are places in the clause: the step's, and that of what it counts."""
    names_one_card: bool = False
    is_named: bool = False
    """It is just a verb, an amount and a kind of card, which could also be a resource's name."""


def settled(words: Vocabulary, steps: Sequence[Said | Body], yours: bool = False) -> Body:
    """`yours` says that an earlier step of the clause began with "you"."""
    body: list[Node] = []
    named: Said | None = None  # the latest step that named a player
    for place, step in enumerate(steps):
        if not isinstance(step, Said):
            body += step
            continue
        named = step if step.subject is not None else named
        action = replace(step.action, who=_who(words, step, named, yours))
        _check_subject(words, step, action.who)
        action = replace(action, per_theirs=_counts_theirs(words, step, action.who))
        if action.optional == MAY and not _ends_the_offer(steps[place + 1 :]):
            raise Unreadable(
                "'may' could cover one step or all that follow; write 'may: A and B' for all, "
                "or '(may A) and B' for one"
            )
        is_offer = action.optional == MAY and action.who == YOU
        body.append(Offer((replace(action, optional=MUST),)) if is_offer else action)
    return tuple(body)


def _who(words: Vocabulary, step: Said, named: Said | None, yours: bool) -> int:
    verb, word = words.verbs[step.action.verb], step.first_word
    if step.subject is not None:
        return step.subject
    if named and named.subject and step.is_third_person:
        return named.subject
    unclear = step.is_third_person or bool(named and named.subject and not named.is_third_person)
    if unclear:
        raise Unreadable(
            f"it is not clear who is to {word!r}; put 'you' or 'each opponent' before it"
        )
    is_bare = verb.needs_subject and step.is_shortest and not step.action.optional
    if is_bare and not (yours or (named and named.subject == YOU)):
        start, end = step.span
        before, said, after = step.clause[:start], step.clause[start:end], step.clause[end:]
        attack = f"each opponent must {said}"
        raise Unclear(
            f"{said!r} does not say who; write 'you {said}' for your own cards, or {attack!r} "
            "for an attack",
            step.clause,
            before + (f"({attack})" if after else attack) + after,
        )
    return YOU


def _counts_theirs(words: Vocabulary, step: Said, who: int) -> bool:
    count = step.action.per.count
    if who == YOU and step.whose == "their":
        raise Unreadable("'their' and 'they' need another player who acts; write 'your' or 'you'")
    if who == YOU or count in (FLAT, THAT_MANY) or (count >= 0 and words.counts[count].is_shared):
        return False
    if not step.whose:
        before, counted = step.clause[: step.count_at], step.clause[step.count_at :]
        lead = before if before.endswith("per ") else f"{before}of "
        raise Unclear(
            f"it is not clear whose things are counted; write {lead + 'their ' + counted!r} for "
            f"each player's own, or {lead + 'your ' + counted!r} for yours",
            step.clause,
            f"{lead}your {counted}",
        )
    return step.whose == "their"


def _check_subject(words: Vocabulary, step: Said, who: int) -> None:
    verb = words.verbs[step.action.verb]
    if who != YOU and not verb.for_others:
        others = ", ".join(each.word for each in words.verbs.values() if each.for_others)
        raise Unreadable(f"only you can {verb.word!r}; another player can: {others}")
    if step.possessive and (step.possessive == "your") != (who == YOU):
        raise Unreadable(f"{step.possessive!r} does not fit the player who acts; leave it out")


def _ends_the_offer(rest: Sequence[Said | Body]) -> bool:
    return not rest or (not isinstance(rest[0], Said) and asks_if_done(rest[0]))


def asks_if_done(body: Body) -> bool:
    """Whether it begins with `if you do`."""
    first = body[0] if body else None
    return isinstance(first, If) and any(test.counted.count == DID for test in first.tests)


MOST_PER = 10  # for each thing counted
MOST_COMPARED = 1000

_SUBJECTS = ("you", "each_opponent", "an_opponent", "the_leader", "every_player", "each_other")
_COMMON_COUNTS = {"points": v.POINTS, "behind": v.BEHIND, "ahead": v.AHEAD, "last": v.LAST}
_COMMON_COUNTS |= {"did": v.DID, "just_moved": v.THAT_MANY}
_OWNERS = {"you": "your", "your": "your", "they": "their", "their": "their"}
_MORE = {"more", "extra"}
_SAME_AS_THEIR_PART = ("cards", "governed", "costing", "coins", "owner")
_PARTS_OF_CARDS = ("chosen", "described", "origin", "costing", "goal")

_Fields = dict[str, Any]  # of a `Cards`, or of an `Action`


@dataclass(frozen=True)
class Clause:
    body: Body = ()
    trigger: Trigger | None = None
    place: int = ANYWHERE
    stays: bool = False
    is_otherwise: bool = False
    is_then: bool = False
    on_play: bool = False


@dataclass(frozen=True)
class _Scale:
    per: Counted
    every: int
    most: int
    whose: str
    count_at: int = field(compare=False)


class _Parts:
    """What a rule matched: its words, and the values of the rules within it, by name."""

    def __init__(self, tree: Tree, values: list[tuple[str, Any]], words: list[re.Match[str]]):
        self.tree, self.values, self._words = tree, values, words

    @property
    def span(self) -> list[str]:
        return [word[0] for word in self._words[self.tree.start : self.tree.end]]

    def place_of(self, tree: Tree) -> tuple[int, int]:
        """In the clause."""
        return self._words[tree.start].start(), self._words[tree.end - 1].end()

    def all(self, *names: str) -> list[Any]:
        return [value for name, value in self.values if name in names]

    def get(self, name: str, default: Any = None) -> Any:
        return next(iter(self.all(name)), default)

    @property
    def fields(self) -> _Fields:
        """What its parts say of some cards."""
        return {key: value for each in self.all(*_PARTS_OF_CARDS) for key, value in each.items()}

    @property
    def cards(self) -> Cards | None:
        fields = {key: value for key, value in self.fields.items() if key != "amount"}
        return Cards(**fields) if self.all(*_PARTS_OF_CARDS) else None


@lru_cache(maxsize=8192)
def read_clause(words: Vocabulary, clause: str) -> Clause:
    tree, written = parser_of(words).parse(clause)
    try:
        return _Reader(words, clause, written).read(tree)[1]  # type: ignore[no-any-return]
    except Unreadable as error:
        error.args = (f"in {clause!r}, {error}",)
        raise


class _Reader:
    """A method for each rule of the grammar, which gives a name and a value to the rule above."""

    def __init__(self, words: Vocabulary, clause: str, written: list[re.Match[str]]) -> None:
        self.vocabulary, self.clause, self.written = words, clause, written
        self.known: dict[Tree, tuple[str, Any]] = {}

    def read(self, tree: Tree) -> tuple[str, Any]:
        if tree not in self.known:  # The ways to read a clause share their parts.
            self.known[tree] = self._value(tree)
        return self.known[tree]

    def _value(self, tree: Tree) -> tuple[str, Any]:
        name, values = tree.name, [self.read(child) for child in tree.children]
        if name == AMBIGUOUS:
            return self._one_of(values)
        if name in _SAME_AS_THEIR_PART and values:
            return values[0]
        parts = _Parts(tree, values, self.written)
        if name == "each_other" and not self.vocabulary.has_allies:
            return "subject", v.EACH_OPPONENT
        if name in _SUBJECTS:
            return "subject", _SUBJECTS.index(name)
        if name in _COMMON_COUNTS:
            return "count", Counted(_COMMON_COUNTS[name])
        if own := re.fullmatch(r"(\w+)_(\d+)", name):
            return getattr(self, f"_{own[1]}")(int(own[2]), parts)  # type: ignore[no-any-return]
        method = getattr(self, f"_{name}", None)
        return method(parts) if method else (name, parts.get("number", True))

    def _one_of(self, values: list[tuple[str, Any]]) -> tuple[str, Any]:
        first = min(self._rank(value) for _, value in values)
        values = [each for each in values if self._rank(each[1]) == first]
        if all(value == values[0] for value in values):
            return values[0]
        if values[0][0] == "phrase" and self.vocabulary.zones:
            raise Unreadable(
                "a word could mean a card or an amount; add 'card' after it for the one, or write "
                "as in '+2 coins' for the other"
            )
        raise Unreadable(TWO_WAYS)

    def _rank(self, value: Any) -> int:
        """A game's own words come before ours, as an event called "when played" does. But "gain a
        Gold" is about the card, where the sheet has one of that name."""
        if isinstance(value, Said) and value.action.cards and value.names_one_card:
            return -1
        if isinstance(value, Said):
            return int(self.vocabulary.verbs[value.action.verb].is_standard and not value.is_named)
        if isinstance(value, Counted):
            return int(value.count >= 0 and self.vocabulary.counts[value.count].is_standard)
        if isinstance(value, Trigger):
            return int(value.event >= v.MAX_VERBS)
        return int(getattr(value, "on_play", False))

    # Clauses

    def _start(self, parts: _Parts) -> tuple[str, Clause]:
        return "clause", replace(parts.get("clause", Clause()), stays=parts.get("stays", False))

    def _clause(self, parts: _Parts) -> tuple[str, Clause]:
        place = parts.get("place", ANYWHERE)
        body, on_play = parts.get("body", ()), parts.get("on_play", False)
        return "clause", Clause(body, parts.get("trigger"), place, on_play=on_play)

    def _then(self, parts: _Parts) -> tuple[str, Clause]:
        return "clause", Clause(parts.get("body"), is_then=True)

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

    def _either_or_both(self, parts: _Parts) -> tuple[str, Body]:
        bodies = (settled(self.vocabulary, [step]) for step in parts.all("step"))
        return "body", tuple(
            each[0] if isinstance(each[0], Offer) else Offer(each) for each in bodies
        )

    def _choice(self, parts: _Parts) -> tuple[str, Body]:
        options = parts.get("listed") or parts.all("body")
        if parts.span[1] == "two":
            if len(options) < 3:
                raise Unreadable("'choose two' needs three options or more; join two with 'and'")
            options = [first + second for first, second in combinations(options, 2)]
        return "body", (Choice(tuple(options)),)

    def _listed(self, parts: _Parts) -> tuple[str, Sequence[Body]]:
        return "listed", parts.all("body")

    def _conditional(self, parts: _Parts) -> tuple[str, Body]:
        return "body", (If(parts.get("condition"), parts.get("body")),)

    def _trailing_if(self, parts: _Parts) -> tuple[str, Body]:
        body, said = settled(self.vocabulary, parts.all("step")), parts.get("step")
        (start, end), (test, last) = map(parts.place_of, parts.tree.children)
        clause = self.clause
        if isinstance(said, Said) and said.subject and not re.search(r"\byou", clause[test:last]):
            first = f"if {clause[test:last]}: {clause[start:end]}"
            raise Unclear(
                f"it is not clear whom the condition is about; write {first!r} if it is you, "
                "since no other player can be tested",
                clause,
                clause[:start] + first + clause[last:],
            )
        return "body", (If(parts.get("condition"), body),)

    def _offer(self, parts: _Parts) -> tuple[str, Body]:
        action, stock = parts.get("cost", (None, v.FLAT))
        if action and action.cards and action.cards.which == v.ALL:
            raise Unreadable("a cost is so many cards; write a number, or 'may ... If you do, ...'")
        if action and (action.optional or action.per.count != v.FLAT):
            raise Unreadable("a cost is paid in full; write a plain number")
        if parts.get("scale") and parts.get("scale").whose == "their":
            raise Unreadable("a cost is paid by you; write 'your' or 'you'")
        cost = action and self._scaled(action, parts.get("scale"))
        return "body", (Offer(parts.get("body"), cost, stock),)

    def _step(self, parts: _Parts) -> tuple[str, Said | Body]:
        if body := parts.get("body"):
            *head, last = body  # Brackets keep a later `otherwise` out.
            closed = replace(last, otherwise=()) if isinstance(last, If | Offer) else last
            return "step", (*head, closed)
        said = parts.get("phrase")
        action = self._scaled(said.action, parts.get("scale"))
        action = replace(action, this_round=parts.get("this_round", action.this_round))
        if parts.get("may") and not action.optional:
            action = replace(action, optional=MAY)
        if scale := parts.get("scale"):
            said = replace(said, whose=scale.whose, count_at=scale.count_at)
        said = replace(said, clause=self.clause, span=parts.place_of(parts.tree))
        return "step", replace(said, action=action, subject=parts.get("subject"))

    def _scaled(self, action: Action, scale: _Scale | None) -> Action:
        verb = self.vocabulary.verbs[action.verb]
        if scale and (verb.most == 1 or action.per.count != v.FLAT):
            raise Unreadable(f"'{verb.word}' has no number here to scale; leave out 'per'")
        most = min(verb.most, MOST_PER) if scale else verb.most
        _within(action.amount, 1, most, verb.word + (" per" if scale else ""))
        return (
            replace(action, per=scale.per, every=scale.every, most=scale.most) if scale else action
        )

    def _scale(self, parts: _Parts) -> tuple[str, _Scale]:
        every = _within(parts.get("every", 1), 1, MOST_COMPARED, "per")
        cap = parts.get("cap")
        most = NO_LIMIT if cap is None else _within(cap, 1, MOST_COMPARED, "at most")
        count = parts.tree.children[[name for name, _ in parts.values].index("count")]
        if parts.get("has"):
            self._refuse_a_type_alone(self.written[count.end - 1][0])
        owners = {_OWNERS[word] for word in parts.span if word in _OWNERS}
        if len(owners) > 1:
            raise Unreadable("things are either yours or theirs; leave out one of those words")
        whose, count_at = min(owners, default=""), parts.place_of(count)[0]
        return "scale", _Scale(parts.get("count"), every, most, whose, count_at)

    def _refuse_a_type_alone(self, last_word: str) -> None:
        if stem(last_word) in [stem(name.lower()) for name in self.vocabulary.types]:
            raise Unreadable("say which of your cards are meant, as in 'played' or 'in hand'")

    # Conditions

    def _condition(self, parts: _Parts) -> tuple[str, tuple[Test, ...]]:
        return "condition", tuple(parts.all("test"))

    def _test(self, parts: _Parts) -> tuple[str, Test]:
        if "their" in parts.span or "they" in parts.span:
            raise Unreadable("a condition is about your own things; write 'your' or 'you'")
        if test := parts.get("test"):
            return "test", test
        if parts.get("have"):
            self._refuse_a_type_alone(parts.span[-1])
        is_denied = parts.get("no") or parts.span[-1] == "not"
        bounds = parts.get("bounds", (0, 0) if is_denied else (1, NO_LIMIT))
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
        word = stem(parts.span[0])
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
        if verb.refill and parts.span[1:3] == ["up", "to"] and not _MORE & {*parts.span}:
            end = self.written[parts.tree.start + 3].end()
            more = f"{self.clause[:end]} more{self.clause[end:]}"
            raise Unclear(
                f"'{verb.word} up to' could mean two things; write {more!r}, or "
                f"{verb.refill.format(n=action.amount)!r}",
                self.clause,
                more,
            )
        is_named = bool(action.cards and action.cards.kinds) and len(parts.span) == 3
        return "phrase", Said(
            action,
            is_named=is_named,
            names_one_card=is_named and parts.span[1] in ("a", "an") and parts.span[2] != "action",
            first_word=first,
            is_third_person=first != stem(first)
            and first not in re.findall(r"\w+", verb.wordings)
            and not verb.wordings.startswith("DESCRIBED"),
            is_shortest=all(word.isdigit() or word == "+" for word in parts.span[1:]),
            possessive=""
            if action.cards and action.cards.of_opponent
            else next((word for word in parts.span if word in ("your", "their")), ""),
        )

    def _action(self, verb: int, parts: _Parts) -> Action:
        amount, second = parts.get("amount", {"amount": parts.get("number", 1)}), 0
        amount = parts.fields.get("amount", amount)
        if parts.get("second") is not None:
            second = _within(parts.get("second"), 1, v.MAX_AMOUNT, parts.span[-2])
        second = 2 if parts.span[-1] == "twice" else second
        amount = amount | {"this_round": True} if parts.span[-2:] == ["this", "turn"] else amount
        card_type, cards = parts.get("type", ANY_TYPE), parts.cards
        if cards and parts.span[-1] == "order":
            amount, cards = {"amount": v.MAX_AMOUNT}, replace(cards, which=v.PICKED)
        action = Action(verb, second=second, card_type=card_type, cards=cards, **amount)
        return self.vocabulary.settle(action)

    def _cost(self, number: int, parts: _Parts) -> tuple[str, tuple[Action, int]]:
        cost = self.vocabulary.costs[number]
        return "cost", (self._action(cost.verb, parts), cost.stock)

    def _count(self, number: int, parts: _Parts) -> tuple[str, Counted]:
        cards, span = parts.cards, parts.span
        if parts.get("that_card") or "its" in span:
            cards = replace(cards or Cards(), which=v.IT)
        if cards and "deck" in cards.zones and "deck" in span:
            raise _unclear(parts, "'cards owned' for all of yours, or 'cards in draw pile'")
        if cards and not cards.zones and cards.which != v.IT:
            said = [{"own": v.OWNED, "acquired": v.GAINED}.get(word, word) for word in span]
            zone = next((each for each in v.HISTORY if each in said), "play")
            is_it = span[:2] == ["revealed", "card"] and parts.tree.name.startswith("asked")
            cards = replace(cards, which=v.IT) if is_it else replace(cards, zones=(zone,))
        if cards:
            cards = replace(cards, other=cards.other or "another" in span)
            cards = replace(cards, of_opponent=cards.of_opponent or bool(parts.get("opponent")))
        return "count", Counted(number, parts.get("type", ANY_TYPE), cards)

    def _asked(self, number: int, parts: _Parts) -> tuple[str, Test]:
        bounds = parts.get("bounds", (0, 0) if parts.get("no") else (1, NO_LIMIT))
        return "test", Test(self._count(number, parts)[1], *bounds)

    def _event(self, number: int, parts: _Parts) -> tuple[str, Trigger]:
        cards = Cards(kinds=parts.get("kinds")) if parts.get("kinds") else parts.cards
        if cards and parts.span[:2] == ["first", "time"]:
            cards = replace(cards, is_first=True)
        return "event", Trigger(number, parts.get("type", ANY_TYPE), ANYWHERE, (), cards)

    def _place(self, number: int, parts: _Parts) -> tuple[str, int]:
        return "place", number

    def _type(self, number: int, parts: _Parts) -> tuple[str, int]:
        return "type", number

    def _unclear_step(self, number: int, parts: _Parts) -> tuple[str, Any]:
        raise _unclear(parts, [*self.vocabulary.unclear_steps.values()][number])

    def _unclear_count(self, number: int, parts: _Parts) -> tuple[str, Any]:
        raise _unclear(parts, [*self.vocabulary.unclear_counts.values()][number])

    # Cards, in a game with zones

    def _chosen(self, parts: _Parts) -> tuple[str, _Fields]:
        which = v.ALL if parts.get("all") else v.RANDOM if parts.get("random") else v.PICKED
        other = {"other": True} if parts.span[0] == "another" else {}
        return "chosen", {"which": which, "amount": parts.get("amount", {})} | other | parts.fields

    def _this(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", {"which": v.THIS}

    def _it(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", {"which": v.IT}

    def _the_rest(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", {"which": v.ALL, "zones": (v.REVEALED,), "kinds": parts.get("kinds", ())}

    _all_revealed = _the_rest

    def _some_cards(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", {"amount": parts.get("amount")} | parts.fields

    def _some_of_them(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", {"zones": (v.REVEALED,), "amount": parts.get("amount")}

    def _whole_zone(self, parts: _Parts) -> tuple[str, _Fields]:
        return "chosen", self._origin(parts)[1] | {"which": v.ALL}

    def _top(self, parts: _Parts) -> tuple[str, _Fields]:
        amount = parts.get("amount", {"amount": parts.get("number", 1)})
        return "chosen", self._origin(parts)[1] | {"which": v.TOP, "amount": amount}

    def _described(self, parts: _Parts) -> tuple[str, _Fields]:
        fields = {name: True for name in ("other", "distinct") if parts.get(name)} | parts.fields
        zones = {"zones": (v.REVEALED,)} if parts.get("revealed") else {}
        kinds, but_not = parts.get("kinds", ()), tuple(parts.all("but_not"))
        kinds = tuple(each + but_not for each in kinds or [()]) if but_not else kinds
        return "described", fields | zones | {"kinds": kinds}

    def _copy(self, parts: _Parts) -> tuple[str, _Fields]:
        compared_with = v.IT if parts.get("that_card") else v.THIS
        return "described", {"is_copy": True, "compared_with": compared_with}

    def _but_not(self, parts: _Parts) -> tuple[str, str]:
        return "but_not", v.NOT + parts.get("kind")

    def _kinds(self, parts: _Parts) -> tuple[str, tuple[tuple[str, ...], ...]]:
        return "kinds", tuple(parts.all("kind_and"))

    def _kind_and(self, parts: _Parts) -> tuple[str, tuple[str, ...]]:
        """A card called "Ember Base" is meant sooner than every Ember card that is a base."""
        whole = _kinds_by_words(self.vocabulary).get(tuple(map(stem, parts.span)))
        return "kind_and", (whole,) if whole else tuple(parts.all("kind"))

    def _non(self, parts: _Parts) -> tuple[str, str]:
        return "kind", v.NOT + parts.get("kind")

    def _kind(self, parts: _Parts) -> tuple[str, str]:
        if not (kind := _kinds_by_words(self.vocabulary).get(tuple(map(stem, parts.span)))):
            raise Unreadable(f"no card is called {' '.join(parts.span)!r}")
        return "kind", kind

    def _price(self, parts: _Parts, low: int, high: int) -> tuple[str, _Fields]:
        span = parts.span
        fields = {"lowest_cost": low, "highest_cost": high}
        if "than" in span or ("more" in span and "or" not in span):
            fields["compared_with"] = v.THIS if "this" in span else v.IT
        return "costing", fields

    def _price_up_to(self, parts: _Parts) -> tuple[str, _Fields]:
        return self._price(parts, -NO_LIMIT, _compared(parts))

    def _price_from(self, parts: _Parts) -> tuple[str, _Fields]:
        return self._price(parts, _compared(parts), NO_LIMIT)

    def _price_exactly(self, parts: _Parts) -> tuple[str, _Fields]:
        return self._price(parts, _compared(parts), _compared(parts))

    def _price_between(self, parts: _Parts) -> tuple[str, _Fields]:
        return self._price(parts, *(min(each, MOST_COMPARED) for each in parts.all("number")))

    def _price_below(self, parts: _Parts) -> tuple[str, _Fields]:
        return self._price(parts, -NO_LIMIT, -1)

    def _origin(self, parts: _Parts) -> tuple[str, _Fields]:
        zones = tuple(dict.fromkeys(parts.all("zone")))
        return "origin", {"zones": zones, "of_opponent": bool(parts.get("opponent"))}

    def _opponents_own(self, parts: _Parts) -> tuple[str, _Fields]:
        zone = v.REVEALED if "revealed" in parts.span else parts.get("zone", "play")
        return "origin", {"zones": (zone,), "of_opponent": True}

    def _goal(self, parts: _Parts) -> tuple[str, _Fields]:
        return "goal", {"goal": parts.get("zone", "deck"), "to_bottom": "bottom" in parts.span}

    _back = _goal

    def _zone(self, number: int, parts: _Parts) -> tuple[str, str]:
        return "zone", self.vocabulary.zones[number].word


@lru_cache(maxsize=32)
def _kinds_by_words(words: Vocabulary) -> dict[tuple[str, ...], str]:
    spelt = ((each, kind) for kind in reversed(words.kinds) for each in spellings_of(kind))
    return {tuple(map(stem, each)): kind for each, kind in spelt}


def _unclear(parts: _Parts, cure: str) -> Unreadable:
    cure = cure.format(n=parts.get("amount", {}).get("amount", 1))
    return Unreadable(f"{' '.join(parts.span)!r} could mean two things; write {cure}")


def _compared(parts: _Parts, default: int = 0) -> int:
    return _within(parts.get("number", default), 0, MOST_COMPARED, "if")


def _within(number: int, low: int, high: int, word: str) -> int:
    if not low <= number <= high:
        raise Unreadable(f"'{word}' takes a number from {low} to {high}, not {number}")
    return number
