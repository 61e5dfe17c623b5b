"""The grammar of one clause, for any game's vocabulary, and what to say when a clause breaks it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from simulator.cards.syntax import Unreadable
from simulator.cards.vocabulary import Vocabulary
from simulator.errors import did_you_mean

NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_GRAMMAR = f"""
start: clause | stays ((join | ":") clause)? | otherwise
clause: body | trigger | place colon? (body | trigger)
stays: ("this" "card"?)? "stays" ("in" "play" | "on" "table")?
otherwise: ("otherwise" | "else") colon? body
trigger: event colon body | reaction (join body)?

body: sequence | governed | sequence join governed | either | trailing_if
sequence: step (join step)*
either: "either"? step (","? "or" step)+
trailing_if: step ","? "if" condition
governed: conditional | offer | choice
conditional: ("if" condition | roll) (colon "then"? | "then") body
offer: ("you"? "may")? cost scale? (":" | "to") body | "you"? "may" ":" body
choice: "choose" "one"? ":" (listed | (option ","? "or")+ (option | governed))
listed: option ("," option)+ "," "or" option
option: step (("and" | "then") step)*
join: "," | ","? ("and" | "then" | "and" "then")
colon: ":" | ","

step: subject? may? phrase (scale | this_round)? | "(" body ")"
subject: "you" -> you
    | ("each" | "all") ("opponent" | "other" "player") -> each_opponent
    | ("a" | "one") "opponent" -> an_opponent
    | "leader" -> the_leader
    | (("each" | "all") "player" | "everyone") -> every_player
may: "may"
this_round: "this" "round"
scale: ("per" | "for" "each") every? count cap?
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
number: DIGITS | "a" | {" | ".join(f'"{word}"' for word in NUMBER_WORDS)}
cards: "card" | type "card"?
"""
_COMMON = {
    "count": {"points": "point"},
    "flag": {
        "behind": "behind",
        "ahead": "ahead | in lead | you have most points",
        "last": "last | you have fewest points",
        "did": "you (do | did)",
    },
}
_PLACEHOLDERS = {"N": "amount", "your": '("your" | "their")'}
_SYNONYMS = {"an": "a", "every": "each", "whenever": "when", "rival": "opponent", "vp": "point"}
_SYNONYMS |= {"vps": "point", "pts": "point"}
_MARKS = {":": "COLON", ",": "COMMA", "+": "PLUS", "(": "OPEN", ")": "CLOSE"}
_MOST_NESTING = 10
_MOST_HINTS = 24
_LAST_RESORT = "What the language cannot say goes after 'not simulated:'"


def stem(word: str) -> str:
    """Singular and plural are one word, and so are `draw` and `draws`."""
    short = re.sub("(?<=sh)es$|s+$", "", word) if len(word) > 3 else word
    return _SYNONYMS.get(short, short)


def _terminal(word: str) -> str:
    return _MARKS.get(word) or f"W_{stem(word).encode().hex().upper()}"


class _Words(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        yield from tokens


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        grammar = _GRAMMAR + "\n".join(_own_rules(vocabulary))
        written = sorted(re.findall(r'"(.+?)"', grammar), key=len, reverse=True)
        self._words = {_terminal(word): word for word in written}
        self._examples = [verb.word for verb in vocabulary.verbs.values() if verb.meaning]
        grammar = re.sub(r'"(.+?)"', lambda found: _terminal(found[1]), grammar)
        grammar += f"\n%declare DIGITS NEVER {' '.join(self._words)}\n"
        self._lark = Lark(grammar, lexer=_Words, ambiguity="explicit", maybe_placeholders=False)

    def parse(self, clause: str) -> Tree[Token]:
        """Where it can be read in several ways, the tree holds them all."""
        if clause.count(":") + clause.count("(") > _MOST_NESTING:
            raise Unreadable(f"a clause has at most {_MOST_NESTING} colons and brackets")
        tokens = [
            Token(self._type_of(found[0]), found[0], found.start())
            for found in re.finditer(r"[0-9]+|[^\W\d_]+|['’]s\b|\S", clause)
            if found[0] not in ("the", "'s", "’s")
        ]
        try:
            return self._lark.parse(tokens)
        except UnexpectedInput as error:
            raise Unreadable(self._fault(clause, error)) from None

    def _type_of(self, word: str) -> str:
        if word.isascii() and word.isdigit():
            return "DIGITS"
        return _terminal(word) if word.isprintable() else "UNKNOWN"

    def _fault(self, clause: str, error: Any) -> str:
        token, expected = error.token, set(error.expected)
        words = sorted(self._words[name] for name in expected if name in self._words)
        if "DIGITS" in expected:
            words = ["a number", *(word for word in words if word not in ("a", *NUMBER_WORDS))]
        if token.type == "<EOF>":
            return f"cannot read {clause!r}, which stops short; {_hints('go on with', words)}"
        fault, before = f"cannot read {str(token)!r} in {clause!r}", clause[: token.start_pos]
        if token.type not in self._words and (guess := did_you_mean(token, words, 0.7)):
            return fault + guess
        if self._begins_a_step(words):
            return f"{fault}; {_hints('begin a step with a word such as', self._examples)}"
        return f"{fault}; {_hints(f'after {before.strip()!r} can come', words)}"

    def _begins_a_step(self, expected: list[str]) -> bool:
        return "may" in expected and "you" in expected


def _hints(lead: str, words: list[str]) -> str:
    shown = [word if word[0].isalpha() else repr(word) for word in words[:_MOST_HINTS]]
    return f"{lead}: {', '.join(shown)}{' and others' * (len(words) > _MOST_HINTS)}. {_LAST_RESORT}"


@cache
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
    }
    rests: dict[str, str] = {}
    for rule, named in rules.items():
        wordings = (named | _COMMON.get(rule, {})).items()
        options = [
            f"{_split(_in_lark(wording), rests)} -> {name}"
            for name, text in wordings
            for wording in _alternatives(text)
        ]
        yield f"{rule}: {' | '.join(options) or 'NEVER'}"
    yield from (f"{name}: {rest}" for rest, name in rests.items())


def _alternatives(wordings: str) -> list[str]:
    found, depth = [""], 0
    for character in wordings:
        depth += (character == "(") - (character == ")")
        if character == "|" and depth == 0:
            found.append("")
        else:
            found[-1] += character
    return [each.strip() for each in found if each]


def _split(wording: str, rests: dict[str, str]) -> str:
    """All after its first word gets a rule of its own, which the parser need not look at until it
    has seen that word. That makes it several times quicker."""
    found = re.fullmatch(r'("?\w+"?) (.+)', wording)
    return f"{found[1]} {rests.setdefault(found[2], f'_rest{len(rests)}')}" if found else wording


def _named(kind: str, wordings: Iterable[tuple[int, str]]) -> dict[str, str]:
    return {f"{kind}_{number}": text for number, text in wordings}


def _in_lark(wordings: str) -> str:
    def symbol(found: re.Match[str]) -> str:
        word = found[0]
        return _PLACEHOLDERS.get(word) or (word.lower() if word.isupper() else f'"{word}"')

    return re.sub(r"\w+", symbol, wordings)
