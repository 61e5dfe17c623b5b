"""Every way to read some words by a grammar, which may be ambiguous but is not left-recursive.

A rule is a line, `name: options`. `|` parts options, and `-> name` renames one. An option holds
rules, "words" and brackets, each perhaps followed by `?`, `*` or `+`.

A general Earley parser takes milliseconds a word on such a grammar, and a second to load it. This
one goes top down, tries only the options that the next word can begin, and remembers each result.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from simulator.cards.syntax import Unreadable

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
