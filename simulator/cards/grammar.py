"""The grammar of one clause, for any game's vocabulary, and what to say when a clause breaks it.

A rule is a line, `name: options`. `|` parts options, and `-> name` renames one. An option holds
rules, "words" and brackets, each perhaps followed by `?`, `*` or `+`.

A general Earley parser takes milliseconds a word on such a grammar, and a second to load it. This
one goes top down, tries only the options that the next word can begin, and remembers each result.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from simulator.cards.vocabulary import Unreadable, Vocabulary
from simulator.errors import did_you_mean

# Every way to read some words by a grammar, which may be ambiguous but is not left-recursive.


AMBIGUOUS = "_ambiguous"
TWO_WAYS = "the steps can be grouped in two ways; add brackets, or a ';'"

_MOST_WAYS = 2000  # to read the start of one option


@dataclass(frozen=True, eq=False)
class Tree:
    """What a rule matched. The children of an AMBIGUOUS one are the ways to read its words."""

    name: str
    start: int
    end: int
    children: tuple["Tree", ...]


@dataclass
class _Part:
    kind: str  # "word", "rule", "row", "options", "?" or "*"
    name: str = ""
    parts: list["_Part"] = field(default_factory=list)
    first: frozenset[str] | None = None  # the words that it can begin with
    can_be_empty: bool = False


_Ways = list[tuple[int, tuple[Tree, ...]]]  # where each ends, and the rules that it matched


class NoParse(Exception):
    def __init__(self, place: int, expected: set[str]) -> None:
        self.place, self.expected = place, expected


class Grammar:
    def __init__(self, text: str, key: Callable[[str], str]) -> None:
        """`key` gives the form in which a word of the grammar is looked for."""
        self._key, self.rules = key, dict[str, _Part]()
        for name, options in re.findall(r"^(\w+):(.*(?:\n .*)*)", text, re.MULTILINE):
            self.rules[name] = self._options(re.findall(r'"[^"]+"|->|\w+|\S', options)[::-1])
        for rule in self.rules.values():
            self._note_first(rule)

    def _options(self, symbols: list[str]) -> _Part:
        """Takes symbols from the end of the list, up to a closing bracket."""
        rows = [_Part("row")]
        while symbols and (symbol := symbols.pop()) != ")":
            parts = rows[-1].parts
            if symbol == "|":
                rows.append(_Part("row"))
            elif symbol == "->":
                rows[-1].name = symbols.pop()
            elif symbol in ("?", "*"):
                parts.append(_Part(symbol, parts=[parts.pop()]))
            elif symbol == "+":
                parts.append(_Part("*", parts=[parts[-1]]))
            elif symbol == "(":
                parts.append(self._options(symbols))
            elif symbol.startswith('"'):
                parts.append(_Part("word", self._key(symbol[1:-1])))
            else:
                parts.append(_Part("rule", symbol))
        return _Part("options", parts=[row for row in rows if row.parts])

    def _note_first(self, part: _Part) -> None:
        """For it and all within it. A rule is looked into only where it can come first."""
        self._first(part)
        for inner in part.parts:
            self._note_first(inner)

    def _first(self, part: _Part) -> frozenset[str]:
        if part.first is None:
            inner = [self.rules[part.name]] if part.kind == "rule" else part.parts
            first = {part.name} if part.kind == "word" else set()
            for each in inner:
                first |= self._first(each)
                if part.kind == "row" and not each.can_be_empty:
                    break
            empty = [each.can_be_empty for each in inner]
            is_empty = all(empty) if part.kind == "row" else any(empty)
            part.first, part.can_be_empty = frozenset(first), is_empty or part.kind in ("?", "*")
        return part.first

    def parse(self, words: Sequence[str]) -> Tree:
        """By the rule `start`. The words are in the form that `key` gives."""
        search = _Search(self.rules, [*words, ""])
        search.missed(0, self._first(self.rules["start"]))
        for end, (tree,) in search.rule("start", 0):
            if end == len(words):
                return tree
            search.missed(end, frozenset())
        raise NoParse(search.furthest, set().union(*search.expected))


class _Search:
    def __init__(self, rules: dict[str, _Part], words: list[str]) -> None:
        self.rules, self.words = rules, words
        self.found: dict[tuple[str, int], _Ways] = {}
        self.furthest, self.expected = 0, list[frozenset[str]]()

    def missed(self, place: int, expected: frozenset[str]) -> None:
        if place > self.furthest:
            self.furthest, self.expected = place, []
        if place == self.furthest:
            self.expected.append(expected)

    def rule(self, name: str, start: int) -> _Ways:
        if (name, start) not in self.found:
            trees: dict[int, list[Tree]] = {}
            for row in self.rules[name].parts:
                if self.words[start] in (row.first or ()):
                    for end, children in dict.fromkeys(self.ways(row, start)):
                        trees.setdefault(end, []).append(
                            Tree(row.name or name, start, end, children)
                        )
            self.found[name, start] = [
                (end, (Tree(AMBIGUOUS, start, end, tuple(each)) if each[1:] else each[0],))
                for end, each in trees.items()
            ]
        return self.found[name, start]

    def ways(self, part: _Part, start: int) -> _Ways:
        if self.words[start] not in (first := part.first or frozenset()):
            self.missed(start, first)
            return [(start, ())] if part.can_be_empty else []
        if part.kind == "word":
            return [(start + 1, ())]
        if part.kind == "rule":
            return self.rule(part.name, start)
        if part.kind == "options":
            return [way for row in part.parts for way in self.ways(row, start)]
        ways: _Ways = [(start, ())]
        if part.kind == "row":
            for each in part.parts:
                ways = self._followed(ways, each)
            return ways
        latest = ways
        while latest := self._followed(latest, part.parts[0]):
            ways = ways + latest
            if part.kind == "?":
                break
        return ways

    def _followed(self, ways: _Ways, part: _Part) -> _Ways:
        if len(ways) > _MOST_WAYS:
            raise Unreadable(TWO_WAYS)
        return [(end, trees + more) for at, trees in ways for end, more in self.ways(part, at)]


NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_GRAMMAR = f"""
start: clause | stays ((join | ":") clause)? | otherwise | "then" ","? body -> then
clause: body | trigger | (place colon? | on_play colon) (body | trigger)
on_play: "when" ("this" "card"? "is")? "played" | "on" "play"
stays: ("this" "card"?)? "stays" ("in" "play" | "on" "table")?
otherwise: ("otherwise" | "else") colon? body
trigger: event colon body | reaction (join body)?

body: sequence | governed | sequence join governed | either | either_or_both | trailing_if
either_or_both: step "and" "/" "or" step
sequence: step (join step)*
either: "either"? step (","? "or" step)+
trailing_if: step ","? "if" condition
governed: conditional | offer | choice
conditional: ("if" condition | roll) (colon "then"? | "then") body
offer: ("you"? "may")? cost scale? (":" | "to" | "for") body | "you"? "may" ":" body
choice: "choose" ("one" | "two")? ":" (listed | (option ","? "or")+ (option | governed))
listed: option ("," option)+ "," "or" option
option: step (("and" | "then") step)*
join: "," | ","? ("and" | "then" | "and" "then")
colon: ":" | ","

step: (subject "must"?)? may? phrase (scale | this_round)? | "(" body ")"
subject: "you" -> you
    | ("each" | "all") "opponent" -> each_opponent
    | ("each" | "all") "other" "player" -> each_other
    | ("a" | "one" | "target" | "your")? "opponent" -> an_opponent
    | "leader" -> the_leader
    | (("each" | "all") "player" | "everyone") -> every_player
may: "may"
this_round: "this" "round"
scale: ("per" | "for" "each") every? ("of"? ("your" | "their"))? count has? cap?
has: ("you" | "they") "have"
every: number
cap: ","? ("at" "most" | "max" | "up" "to" ("a" "maximum" "of")?) number

condition: test ("and" test)*
test: (have | "there" ("are" | "is"))? how_many count | asked | ("you" "are")? no? flag
have: "you" "have"
no: "not"
how_many: ("at" "least" number | number ("or" "more" | "+")) -> at_least
    | ("at" "most" number | number "or" ("fewer" | "less")) -> at_most
    | "more" "than" number -> more_than
    | ("fewer" | "less") "than" number -> fewer_than
    | "exactly" number -> exactly
    | ("a" | "any") -> at_least
    | "no" -> at_most
roll: ("if" "you")? "roll" ("a"? number ("+" | "or" ("more" | "higher")))

amount: "+"? number | "+" | "another"
    | "up" "to" number -> up_to
    | "any" "number" "of"? -> any_number
    | "that" "many" -> that_many
plus: "+" number
second: number
number: "0" | "a" | {" | ".join(f'"{word}"' for word in NUMBER_WORDS)}
cards: "card" | type "card"?

chosen: "this" ("card" | kind)? -> this
    | that_card -> it
    | ("them" | "rest" | ("other" | "those") "cards"?) -> the_rest
    | amount origin? -> some_cards
    | amount "of" ("them" | "those" "cards"?) -> some_of_them
    | owner "entire"? zone -> whole_zone
    | "top" number? "card" ("of" | "from") owner? zone -> top
    | amount "card" "from" "top" "of" owner? zone -> top
    | (amount | all | "target" | "any") random? described origin? costing? ("at" random)?
    | revealed (kinds "card"? | "card") -> all_revealed
that_card: "it" | ("that" | "gained" | "trashed" | "scrapped" | "discarded") ("card" | kind)
all: "all" ("of"? ("your" | "their"))?
random: "random"
described: other? distinct? revealed? (kinds "card"? | "card") but_not? costing?
    | ("copy" | "copies") "of" (that_card | "this" "card"?) -> copy
but_not: "other" "than" "a"? kind
other: "other"
distinct: "different" | "differently" "named"
revealed: "revealed"
kinds: kind_and ((("," kind_and)+ ","?)? "or" "a"? kind_and)*
kind_and: (kind | non)+
non: "non" "-"? kind
costing: ("costing" | ("that" | "which") "costs" | ("of" | "with" "a"?) "cost" "of"?) price
price: ("up" "to" | "at" "most") coins ("more" than_it?)? -> price_up_to
    | (coins "or" ("less" | "fewer")) -> price_up_to
    | ("at" "least" coins | coins "or" "more") -> price_from
    | "exactly"? coins ("more" than_it?)? -> price_exactly
    | "from"? coins "to" coins -> price_between
    | "less" than_it -> price_below
coins: number "coins"?
than_it: "than" (that_card | "this" "card"?)
origin: ("from" | "in") owner? zone (","? ("or" | "and" "/" "or") ("from" | "in")? owner? zone)*
    | "that"? opponent ("revealed" | ("has" | "controls") ("in" zone)?) -> opponents_own
owner: "your" | "their" | opponent
opponent: ("a" | "target" | "your")? "opponent"
goal: (("to" | "back"? ("on" | "onto")) (("top" | "bottom") "of")? | "in" | "into")
        ("your" | "their")? zone
    | "back" ("on" "top")? -> back
"""
_COMMON = {
    "count": {
        "points": "point",
        "just_moved": "card you? (discarded | trashed | scrapped) (this way)?",
    },
    "flag": {
        "behind": "behind",
        "ahead": "ahead | in lead | you have most points",
        "last": "last | you have fewest points",
        "did": "you (do | did) NO?",
    },
}
_PLACEHOLDERS = {"N": "amount", "your": '("your" | "their")'}
_SYNONYMS = {"an": "a", "every": "each", "whenever": "when", "rival": "opponent", "vp": "point"}
_SYNONYMS |= {"vps": "point", "pts": "point", "foe": "opponent"}
_WORD = re.compile(r"[0-9]+|[^\W\d_]+|['’]s\b|\S")
_DIGITS = "0"  # stands for any number in the grammar
_MOST_NESTING = 10
_MOST_HINTS = 24
_LAST_RESORT = "What the language cannot say goes after 'not simulated:'"


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Singular and plural are one word, and so are `draw` and `draws`."""
    short = re.sub("(?<=sh)es$|s+$", "", word) if len(word) > 3 else word
    return _SYNONYMS.get(short, short)


def words_in(text: str) -> list[re.Match[str]]:
    return [found for found in _WORD.finditer(text) if found[0] not in ("the", "'s", "’s")]


def _key(word: str) -> str:
    return _DIGITS if word[0] in "0123456789" else stem(word)


def spellings_of(kind: str) -> list[list[str]]:
    """As a clause's words, in the singular and in any plural that `stem` would miss."""
    words = [word[0] for word in words_in(kind.lower())]
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub("(ch|x|s|o)$", r"\1e", "".join(words[-1:])))
    return [words, [*words[:-1], plural + "s"]] if words and plural != words[-1] else [words]


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        grammar = _GRAMMAR + "\n".join(_own_rules(vocabulary))
        written = sorted(re.findall(r'"(.+?)"', grammar), key=len, reverse=True)
        self._words = {_key(word): word for word in written}
        self._examples = [verb.word for verb in vocabulary.verbs.values() if verb.meaning]
        self._grammar = Grammar(grammar, _key)

    def parse(self, clause: str) -> tuple[Tree, list[re.Match[str]]]:
        """With the words that the tree counts. It holds every way to read them."""
        if clause.count(":") + clause.count("(") > _MOST_NESTING:
            raise Unreadable(f"a clause has at most {_MOST_NESTING} colons and brackets")
        words = words_in(clause)
        try:
            return self._grammar.parse([_key(word[0]) for word in words]), words
        except NoParse as error:
            word = words[error.place] if error.place < len(words) else None
            raise Unreadable(self._fault(clause, word, error.expected)) from None

    def unknown_words(self, text: str) -> list[str]:
        words = (word[0] for word in words_in(text))
        return [word for word in words if word.isalpha() and stem(word) not in self._words]

    def _fault(self, clause: str, word: re.Match[str] | None, expected: set[str]) -> str:
        words = sorted(self._words[key] for key in expected - {_DIGITS})
        if _DIGITS in expected:
            words = ["a number", *(each for each in words if each not in ("a", *NUMBER_WORDS))]
        if word is None:
            return f"cannot read {clause!r}, which stops short; {_hints('go on with', words)}"
        fault, before = f"cannot read {word[0]!r} in {clause!r}", clause[: word.start()]
        if stem(word[0]) not in self._words and (guess := did_you_mean(word[0], words, 0.7)):
            return fault + guess
        if "may" in words and "you" in words:
            return f"{fault}; {_hints('begin a step with a word such as', self._examples)}"
        return f"{fault}; {_hints(f'after {before.strip()!r} can come', words or ['a full stop'])}"


def _hints(lead: str, words: list[str]) -> str:
    shown = [word if word[0].isalpha() else repr(word) for word in words[:_MOST_HINTS]]
    others = " and others" if len(words) > _MOST_HINTS else ""
    return f"{lead}: {', '.join(shown)}{others}. {_LAST_RESORT}"


@lru_cache(maxsize=32)
def parser_of(vocabulary: Vocabulary) -> Parser:
    return Parser(vocabulary)


def _own_rules(words: Vocabulary) -> Iterator[str]:
    """A rule for each kind of thing. Each wording is named for its thing, as in `verb_3`."""
    counts, events = words.counts.items(), words.events.items()
    rules = {
        "phrase": _named("verb", ((n, verb.wordings) for n, verb in words.verbs.items()))
        | _named("unclear_step", enumerate(words.unclear_steps)),
        "count": _named("count", ((n, c.wordings) for n, c in counts if not c.yes_or_no))
        | _named("unclear_count", enumerate(words.unclear_counts)),
        "flag": _named("count", ((n, c.wordings) for n, c in counts if c.yes_or_no)),
        "asked": _named("asked", ((n, count.asked) for n, count in counts)),
        "event": _named("event", ((n, e.wordings) for n, e in events if not e.is_reaction)),
        "reaction": _named("event", ((n, e.wordings) for n, e in events if e.is_reaction)),
        "place": _named("place", ((n, place.wordings) for n, place in words.places.items())),
        "cost": _named("cost", enumerate(cost.wordings for cost in words.costs)),
        "type": _named("type", enumerate(name.lower() for name in words.types)),
        "zone": _named("zone", enumerate(zone.wordings for zone in words.zones)),
    }
    spellings = (each for kind in words.kinds for each in spellings_of(kind) if '"' not in each)
    yield "kind: " + " | ".join(" ".join(f'"{word}"' for word in each) for each in spellings)
    for rule, named in rules.items():
        options = [
            f"{_in_grammar(wording, rule)} -> {name}"
            for name, text in (named | _COMMON.get(rule, {})).items()
            for wording in _alternatives(text)
        ]
        yield f"{rule}: {' | '.join(options)}"


def _alternatives(wordings: str) -> list[str]:
    found, depth = [""], 0
    for character in wordings:
        depth += (character == "(") - (character == ")")
        if character == "|" and depth == 0:
            found.append("")
        else:
            found[-1] += character
    return [each.strip() for each in found if each]


def _named(kind: str, wordings: Iterable[tuple[int, str]]) -> dict[str, str]:
    return {f"{kind}_{number}": text for number, text in wordings}


def _in_grammar(wordings: str, rule: str) -> str:
    def symbol(found: re.Match[str]) -> str:
        word = found[0]
        if (rule, word) == ("count", "you"):
            return '("you" | "they")'
        return _PLACEHOLDERS.get(word) or (word.lower() if word.isupper() else f'"{word}"')

    return re.sub(r"\w+", symbol, wordings)
