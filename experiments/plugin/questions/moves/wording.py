"""The verb and object of a move whose game gives only its words."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

from simulator.game import PLACE, MoveWords

GAP = "…"
_NUMBER = re.compile(r"(?<![\w.])[-+−$]?\d+(\.\d+)?(?!\w)")
_PLURAL = re.compile(rf"({GAP} \w+)s\b")
_SEAT = re.compile(r"\b(seat|player) \d+\b")
_JOINTS = "with|for|from|at|and|to|on|in|by|then|into|onto"
_CLAUSE = re.compile(rf"[,:;]| \(| (?:{_JOINTS})\b")
_LOOSE_END = re.compile(rf"( (an?|the|of|{GAP}))+$")
_PARTS = re.compile(rf"(\S+) ?((?:(?:{_JOINTS}|an?|the) )*\S*) ?(.*)")
_GIVING_UP = re.compile(
    r"\b(discard|trash|scrap|scuttle|retire|sacrifice|destroy|sink|banish|exile)(e?s)?\b",
    re.IGNORECASE,
)


def read_words(words: str, names: Sequence[str]) -> MoveWords:
    """The object is the first of these names that the words hold, or else their second word."""
    if found := _named_in(words, names):
        verb, rest = words[: found.start()].strip(), words[found.end() :]
        return MoveWords(verb or PLACE, found[0], rest)
    verb, thing, rest = _PARTS.findall(words)[0]
    return MoveWords(verb, thing, rest)


def loses_card(words: MoveWords, names: Collection[str]) -> bool:
    """As the game says, or else by the verb."""
    if words.takes is None:
        return words.object in names and bool(_GIVING_UP.search(words.verb))
    return not words.takes


def _named_in(words: str, names: Sequence[str]) -> re.Match[str] | None:
    """Only a whole name counts; the longest, where several start alike."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.search(rf"(?<!\w)(?:{either})(?!\w)", words) if names else None


def without_seats(words: str) -> str:
    return _SEAT.sub(rf"\1 {GAP}", words)


def without_numbers(words: str) -> str:
    return _PLURAL.sub(r"\1", _NUMBER.sub(GAP, words))


def shortened(words: str) -> str:
    """Up to the first clause that has a number or a gap: "buys Hex for 3" is "buys Hex"."""
    starts = [clause.start() for clause in _CLAUSE.finditer(words)]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        if start and GAP in without_numbers(words[start:end]):
            return words[:start]
    return _LOOSE_END.sub("", words)


def shortest(wordings: Collection[str], stated: Collection[str]) -> dict[str, str]:
    """Each shortened, where that still tells it from the others and the game has not stated it."""
    short = {words: words if words in stated else shortened(words) for words in wordings}
    counts = Counter(short.values())
    return {words: cut if counts[cut] == 1 else words for words, cut in short.items()}


def in_common(wordings: Iterable[str]) -> str:
    """With a gap wherever they differ."""
    counts = Counter(wordings)
    if len(counts) == 1:
        return next(iter(counts))
    split = [words.split() for words in counts]
    shared = [each[0] if len(set(each)) == 1 else GAP for each in zip(*split, strict=False)]
    if len(set(map(without_numbers, counts))) == 1:
        return " ".join(shared)
    if start := " ".join(takewhile(GAP.__ne__, shared)):
        return f"{start} {GAP}"
    likeliest = Counter(words.split()[0] for words in counts.elements()).most_common(3)
    return " or ".join(sorted(verb for verb, _ in likeliest)) + f" {GAP}"
