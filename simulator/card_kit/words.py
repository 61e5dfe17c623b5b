"""A game's own words for its card texts, declared in plain phrases."""

import dis
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from simulator.card_kit import standard
from simulator.card_kit.texts import Declared, Selections, SheetTexts, sheet_texts
from simulator.cards import vocabulary as v
from simulator.cards.grammar import stem
from simulator.cards.meaning import meaning_of
from simulator.cards.reading import read_text
from simulator.cards.steps import Texts
from simulator.cards.vocabulary import (
    MAX_AMOUNT,
    MAX_VERBS,
    Action,
    Cost,
    Count,
    Event,
    If,
    Text,
    Unreadable,
    Verb,
    Vocabulary,
    nodes_in,
)
from simulator.game import PLACE
from simulator.jit.kernels import Kernel, kernel
from simulator.settings import Language, Row, language_of

F = TypeVar("F", bound=Kernel)

MOST_AT_ONCE = 1000
_WORD = r"\+?N|[^\W\d_]+"
_PLURAL = r"(?<=\w\w[^s ])(?<!ie)s\b"
_PICKED = re.compile(r"\b(N|an?|one)\b(.*? cards?\b| (?!(from|in|into|on|onto|to|under)\b)\w+)?")
_GAINING = ("gain N", "+N", "get N", "add N")
_RIVALS = {v.EACH_OPPONENT: "each opponent", v.AN_OPPONENT: "an opponent", v.THE_LEADER: "leader"}
_STANDINGS = {v.BEHIND: "behind", v.AHEAD: "ahead", v.LAST: "last"}


@dataclass(frozen=True)
class OwnVerb:
    verb: Verb
    function: Kernel
    choose_from: str


class Words:
    """The verbs, counts and events of a game's card texts."""

    def __init__(self) -> None:
        self._verbs: list[OwnVerb] = []
        self._counts: list[tuple[Count, Kernel]] = []
        self._events: list[Event] = []
        self._costs: list[Cost] = []
        self._taken: set[tuple[str, ...]] = set()
        self._vocabulary = Vocabulary({})  # until `card_game` settles it
        self._is_cooperative = False
        self._fields: dict[str, Any] = {"texts": Texts}
        self._language = Language(self._tidy, str, self._fields, _write_nothing, self._among)
        self._kind_language = Language(
            _one_line, str, {}, _write_nothing, is_text=False, labels_in=self._kinds_of
        )
        self._kinds: dict[str, Callable[[Any], object] | None] = {}
        self._in_play_events: list[int] = []
        self._zones: Any = None
        self._standard = Vocabulary({})
        self._stays: Callable[[Any], object] = lambda card: False

    def verb(
        self, *phrases: str, choose_from: str = "", paid_from: Kernel | None = None
    ) -> Callable[[F], F]:
        """Marks a function (state, rules, seat, amount) as what these phrases do. N is the amount.

        With `choose_from`, a pile's name, the seat picks N cards there, and the function gets
        each in place of the amount. With `paid_from`, a count, the verb can be a cost.
        """
        wordings = self._wordings(phrases, 'verb("draw N cards", "+N cards")', has_amount=True)
        counts = [function for _, function in self._counts]
        if paid_from and paid_from not in counts:
            raise TypeError("`paid_from` must be a function above that is marked as a count")
        phrase = phrases[0].replace("+N", "gain N")
        most = (MAX_AMOUNT if choose_from else MOST_AT_ONCE) if "N" in phrase.split() else 1
        meaning = re.sub(r"\bN\b", "{n}", re.sub(rf"(\bN\b.*?){_PLURAL}", r"\1{s}", phrase))
        verb = Verb(phrases[0], wordings, meaning, bool(choose_from), most, for_others=True)

        def declare(function: F) -> F:
            last = "card" if choose_from else "amount"
            check_arguments(function, "a verb", "state", "rules", "seat", last)
            if paid_from:
                self._costs.append(Cost(wordings, len(self._verbs), counts.index(paid_from)))
            self._verbs.append(OwnVerb(verb, function, choose_from))
            return function

        return declare

    def count(self, *phrases: str) -> Callable[[F], F]:
        """Marks a function (table, me, rules, seat) as how many of these things the seat has."""
        wordings = self._wordings(phrases, 'count("cards in hand")')
        meaning = re.sub(_PLURAL, "{s}", phrases[0], count=1)

        def declare(function: F) -> F:
            check_arguments(function, "a count", "table", "me", "rules", "seat")
            self._counts.append(
                (Count(wordings, meaning, is_shared=_is_shared(function)), function)
            )
            return function

        return declare

    def resource(self, field: str, *names: str, also: Sequence[str] = ()) -> None:
        """An array by seat on the table, which texts can gain, lose, pay and count, under its own
        name or these others. `also` are more phrases for gaining it."""
        name, said = field.replace("_", " "), [field.replace("_", " "), *names]

        @kernel
        def stock(table: Any, me: Any, rules: Any, seat: int) -> int:
            return int(table[field][seat])

        @kernel
        def gain(state: Any, rules: Any, seat: int, amount: int) -> None:
            state.table[field][seat] += amount

        @kernel
        def lose(state: Any, rules: Any, seat: int, amount: int) -> bool:
            had = state.table[field][seat]
            state.table[field][seat] = max(0, had - amount)
            return bool(had >= amount)

        self.count(*said)(stock)
        self.verb(*(f"{how} {each}" for each in said for how in _GAINING), *also)(gain)
        self.verb(*(f"lose N {each}" for each in said))(lose)
        losing = self._verbs.pop()
        self._verbs.append(replace(losing, verb=replace(losing.verb, harms=True)))
        wordings = self._wordings(
            [f"{how} N {n}" for n in said for how in ("pay", "spend")], name, True
        )
        self._costs.append(Cost(wordings, len(self._verbs) - 1, len(self._counts) - 1))

    def event(self, *phrases: str, in_play: bool = False, only_scores: bool = False) -> int:
        """A moment that a text can wait for. Returns its number, for `resolve_text`.

        In a game with zones, KIND in a phrase stands for the card's own type or faction. With
        `in_play` only a card that stays can have it, and with `only_scores` it can do no more.
        """
        wordings = self._wordings(phrases, 'event("when bought")')
        self._in_play_events += [len(self._events)] if in_play else []
        verbs = (standard.SCORE, standard.LOSE) if only_scores else ()
        if len(self._events) == MAX_VERBS:
            raise ValueError(f"a game has at most {MAX_VERBS} events")
        self._events.append(Event(phrases[0], wordings, phrases[0], own=True, only_verbs=verbs))
        return len(self._events) - 1

    def column(self, about: str = "what the card does", event: int | None = None) -> Any:
        """For a field of a `Row` that holds text: what happens on play, or at an event. That
        event's label then also heads the rest of any other text, as in "Ally: ..."."""
        field = self._language.column(about)
        if event is not None:
            self._events[event] = replace(self._events[event], is_heading=True)
            field.metadata.append(_At(event))
        return field

    def kinds(self, about: str) -> Any:
        """For a field of a `Row` that holds types or factions. Kernels get a bit for each word."""
        return self._kind_language.column(about)

    def kind(self, name: str, test: Callable[[Any], object] | None = None) -> int:
        """A type that texts can name in any sheet. Returns its bit. Rows that pass the test are of
        that type for texts, whatever their cells say."""
        self._kinds[name] = test
        return 1 << [*self._kinds].index(name)

    def texts(self, rows: Sequence[Row]) -> SheetTexts:
        return sheet_texts(self._settled, tuple(rows))

    def _kinds_of(self, rows: Sequence[Row], row: Row, column: str) -> list[str]:
        return self.texts(rows).kinds_of(row, column)

    def _use_zones(
        self,
        zones: Any,
        places: Sequence[v.Place],
        unseen: Collection[str],
        stays: Callable[[Any], object],
    ) -> None:
        self._zones, self._stays, self._fields["selections"] = zones, stays, Selections
        self._standard = Vocabulary(
            standard.VERBS,
            counts=standard.COUNTS,
            events=standard.EVENTS,
            zones=places,
            settle=partial(standard.settled, [place.word for place in places], unseen),
            costs=standard.COSTS,
            rewordings=standard.REWORDINGS,
            unclear_steps=standard.UNCLEAR_STEPS,
            unclear_counts=standard.UNCLEAR_COUNTS,
        )

    def _wordings(self, phrases: Sequence[str], example: str, has_amount: bool = False) -> str:
        """The phrases as the grammar takes them."""
        if self._vocabulary.verbs:
            raise TypeError("declare every verb, count and event before card_game(...)")
        if not phrases or not all(isinstance(phrase, str) for phrase in phrases):
            raise TypeError(f"give one phrase or more, as in {example}")
        found = []
        for phrase in phrases:
            words = [word for word in phrase.split() if word.lower() != "the"]
            amounts = [word for word in words if word in ("N", "+N")]
            is_plain = all(re.fullmatch(_WORD, word) for word in words)
            if not is_plain or len(amounts) > has_amount or words == amounts:
                allowed = "words and at most one N or +N" if has_amount else "words"
                raise ValueError(f"{phrase!r} must be made of {allowed}, as in {example}")
            words = [
                {"N": "N", "+N": "PLUS", "KIND": "KINDS"}.get(word, word.lower()) for word in words
            ]
            if (key := (example, *map(stem, words))) in self._taken:
                raise ValueError(f"{phrase!r} is declared twice; singular and plural are alike")
            self._taken.add(key)
            found.append(" ".join(words))
        return " | ".join(found)

    def _settle(self, row: Any, has_teams: bool, lowest_wins: bool, is_cooperative: bool) -> None:
        if len(self._verbs) > (most := standard.FIRST_VERB if self._zones else MAX_VERBS):
            raise ValueError(f"a game has at most {most} verbs; a resource is two")
        self._is_cooperative, usual = is_cooperative, self._standard
        self._vocabulary = replace(
            usual,
            verbs={**dict(enumerate(own.verb for own in self._verbs)), **usual.verbs},
            counts={**dict(enumerate(count for count, _ in self._counts)), **usual.counts},
            events={**dict(enumerate(self._events)), **usual.events},
            costs=[*self._costs, *usual.costs],
            has_allies=True,
            has_teams=has_teams,
            lowest_wins=lowest_wins,
        )
        fields = row.model_fields.items()
        self._settled = Declared(
            self._vocabulary,
            {
                name: next((at.event for at in field.metadata if isinstance(at, _At)), None)
                for name, field in fields
                if language_of(field) is self._language
            },
            [name for name, field in fields if language_of(field) is self._kind_language],
            self._kinds,
            self._stays,
            self._in_play_events,
            self._check,
        )

    @property
    def _functions(self) -> list[Kernel]:
        hooks = [self._zones.hook] if self._zones and self._zones.hook else []
        return [*(own.function for own in self._verbs), *(f for _, f in self._counts), *hooks]

    @property
    def _declared(self) -> str:
        """All that decides how a text is played, in a form that later releases can keep."""
        verbs = [(own.verb.wordings, own.choose_from) for own in self._verbs]
        others = [count for count, _ in self._counts], self._events
        costs = [(cost.verb, cost.stock) for cost in self._costs]
        declared = repr((verbs, [[each.wordings for each in kind] for kind in others], costs))
        zones = self._zones and (self._zones.names, self._zones.piles.tolist(), [*self._kinds])
        return declared + (repr((zones, self._settled.texts)) if zones else "")

    def _picking(self, verb: int) -> str:
        """How a pick for this verb is told: "scrap N cards from hand" is "scraps {} from hand"."""
        told = [_as_done(own.verb.word) if own.choose_from else "" for own in self._verbs]
        if told.count(told[verb]) > 1:
            return f"{told[verb]} ({self._verbs[verb].verb.word})"
        return told[verb]

    def _check(self, read: Text, text: str) -> None:
        if read.stays and not self._zones:
            raise Unreadable(f"cannot read 'stays' in {text!r}; this game has no such word")
        if self._is_cooperative and (word := _word_of_rivalry(read)):
            raise Unreadable(
                f"{word!r} has no meaning in {text!r}, since all win or lose together; write "
                "'each other player' or 'every player', or a condition on a count"
            )

    def _tidy(self, text: str) -> str:
        """With zones a text may name other rows, so only the whole sheet can be checked."""
        if not self._zones:
            self._check(read_text(self._vocabulary, text), text)
        return text

    def _among(self, rows: Sequence[Row]) -> Language:
        sheet = self.texts(rows)
        return replace(
            self._language,
            meaning=lambda cell: meaning_of(sheet.vocabulary, sheet.read(cell)),
            write=lambda rules, _: sheet.write(rules),
            faults=sheet.faults,
            partly_simulated=[n for n, text in enumerate(sheet.texts) if text.not_simulated],
        )


@dataclass(frozen=True)
class _At:
    """Marks a column whose text happens at an event."""

    event: int


def _one_line(cell: str) -> str:
    return " ".join(cell.split())


def _write_nothing(rules: Any, cells: Sequence[str]) -> None:
    pass


def _as_done(phrase: str) -> str:
    verb, _, rest = phrase.replace("+N", "gain N").partition(" ")
    verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb.lower())
    ending = "es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return f"{verb}{ending} {_PICKED.sub(PLACE, rest, count=1)}".strip()


def _word_of_rivalry(text: Text) -> str:
    for node in nodes_in(*text.bodies):
        if isinstance(node, Action) and node.who in _RIVALS:
            return _RIVALS[node.who]
        for test in node.tests if isinstance(node, If) else ():
            if test.counted.count in _STANDINGS:
                return _STANDINGS[test.counted.count]
    return ""


def _is_shared(count: Kernel) -> bool:
    """Whether its code names neither `me` nor `seat`."""
    _, me, _, seat = count.__code__.co_varnames[:4]
    named = (step.argval for step in dis.get_instructions(count))
    return not any({me, seat} & {*(each if isinstance(each, tuple) else [each])} for each in named)


def check_arguments(function: Any, what: str, *arguments: str) -> None:
    code = getattr(function, "__code__", None)
    if code is None or code.co_argcount != len(arguments):
        raise TypeError(f"{what} must be a plain function that takes ({', '.join(arguments)})")
