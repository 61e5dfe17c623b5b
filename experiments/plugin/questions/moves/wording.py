"""Cutting a game's words for its moves down to what they have in common."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import takewhile

GAP = "…"
_NUMBER = re.compile(r"(?<![\w.])[-+−$]?\d+(\.\d+)?(?!\w)")
_PLURAL = re.compile(rf"({GAP} \w+)s\b")
_SEAT = re.compile(r"\b(seat|player) \d+\b")
_CLAUSE = re.compile(r"[,:;]| \(| (?:with|for|from|at|and|to|on|in|by|then|into|onto)\b")
_LOOSE_END = re.compile(rf"( (an?|the|of|{GAP}))+$")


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


def shortest(wordings: Collection[str]) -> dict[str, str]:
    """Each shortened, where that still tells it from the others."""
    short = {words: shortened(words) for words in wordings}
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


def verbs_of(wordings: Collection[str]) -> dict[str, str]:
    """The first word of each, after any that all begin with."""
    split = [words.split() for words in wordings]
    shared = len([*takewhile(lambda each: len(set(each)) == 1, zip(*split, strict=False))])
    return {
        words: " ".join(each[: shared + 1]) for words, each in zip(wordings, split, strict=True)
    }


def coarser(wordings: Collection[str], verb: str) -> Mapping[str, str]:
    """The mildest cut that at least halves their number. The last leaves only the verb."""
    split = {words: words.split() for words in wordings}
    cuts = [{words: _first_clause(words, verb) for words in wordings}]
    cuts += [
        {words: " ".join(each[:length]) for words, each in split.items()}
        for length in range(max(map(len, split.values())) - 1, verb.count(" "), -1)
    ]
    cut = next((each for each in cuts if 2 * len({*each.values()}) <= len(each)), cuts[-1])
    counts = Counter(cut.values())
    return {words: f"{to} {GAP}" if counts[to] > 1 else words for words, to in cut.items()}


def _first_clause(words: str, verb: str) -> str:
    clause = _CLAUSE.search(words, len(verb) + 1)
    return words[: clause.start()] if clause else words


def named_in(words: str, names: Sequence[str]) -> re.Match[str] | None:
    """The first of these names that the words hold whole; the longest, where they start alike."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.search(rf"(?<!\w)(?:{either})(?!\w)", words) if names else None
