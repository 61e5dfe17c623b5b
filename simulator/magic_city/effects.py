"""The effect language: what a designer types into a card's cell, such as `draw 2; evict 1`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from simulator.errors import guess_or_choices

MAX_STEPS = 8
MAX_AMOUNT = 20
MAX_EFFECT_LENGTH = 300

# How often a verb's function runs: once, for each unit of the amount, or that for each opponent.
ONCE, EACH_UNIT, EACH_OPPONENT = range(3)


class Verb(NamedTuple):
    word: str
    runs: int
    most: int = MAX_AMOUNT
    counts: bool = False  # it may be followed by `per` and a thing to count
    attacks: bool = False


# Each verb's number is public, so a new one takes the next. Its function is in `verbs.py`.
VERB_TABLE = {
    (DRAW := 0): Verb("draw", ONCE),
    (PLAY := 1): Verb("play", ONCE),
    (TRASH := 2): Verb("trash", EACH_UNIT),
    (GAIN := 3): Verb("gain", ONCE, most=3),
    (DISCOUNT := 4): Verb("discount", ONCE),
    (SCORE := 5): Verb("score", ONCE, counts=True),
    (PLACE := 6): Verb("place", EACH_UNIT),
    (RECALL := 7): Verb("recall", EACH_UNIT),
    (MOVE := 8): Verb("move", EACH_UNIT),
    (HIRE := 9): Verb("hire", ONCE),
    (EVICT := 10): Verb("evict", EACH_UNIT, attacks=True),
    (DISCARD := 11): Verb("discard", EACH_OPPONENT, attacks=True),
    (KNOCK := 12): Verb("knock", EACH_UNIT, attacks=True),
    (TAKE := 13): Verb("take", EACH_UNIT, attacks=True),
    (SWAP := 14): Verb("swap", EACH_UNIT),
    (ADVANCE := 15): Verb("advance", EACH_UNIT),
    (DELAY := 16): Verb("delay", EACH_UNIT),
}
VERBS = tuple(VERB_TABLE[code].word for code in range(len(VERB_TABLE)))
ATTACKS = sum(verb.attacks << code for code, verb in VERB_TABLE.items())

# What `score N per ...` can count. The first four are cards of a type played this round.
COUNTED = ("politics", "event", "magic", "hireling", "worker", "reserve card", "challenge")
PER_WORKER, PER_RESERVE_CARD, PER_CHALLENGE, FLAT = 4, 5, 6, 7

IN_RESERVE = ("hand", "reserve", "any letter", "immune")

_MOST_PER = 10  # with the other limits, this keeps any score within what a record holds
_NO_EFFECT = ("", "none", "no effect", "n/a", "-", "–", "—")


@dataclass(frozen=True)
class Step:
    verb: int
    amount: int
    counted: int = FLAT


@dataclass(frozen=True)
class Effect:
    """The steps when it is played, and what it does while it lies in a reserve."""

    steps: tuple[Step, ...] = ()
    extra_hand: int = 0
    extra_reserve: int = 0
    any_letter: bool = False
    immune: bool = False


@lru_cache(maxsize=4096)
def read_effect(text: str) -> Effect:
    """Raises ValueError, with the nearest valid word, for text that is not an effect."""
    if len(text) > MAX_EFFECT_LENGTH:
        raise ValueError(f"an effect has at most {MAX_EFFECT_LENGTH} characters, not {len(text)}")
    steps, in_reserve = [], dict.fromkeys(IN_RESERVE, 0)
    for clause in _clauses(text):
        if lasting := re.fullmatch(r"in reserve\b ?:? ?(.*)", clause):
            name, amount = _read_lasting(lasting[1])
            in_reserve[name] += amount
        else:
            steps.append(_read_step(clause))
    if len(steps) > MAX_STEPS:
        raise ValueError(f"an effect has at most {MAX_STEPS} steps, not {len(steps)}")
    hand, reserve, any_letter, immune = in_reserve.values()
    return Effect(tuple(steps), hand, reserve, any_letter > 0, immune > 0)


def tidy_effect(text: str) -> str:
    """An effect on one line in small letters. Raises ValueError as `read_effect` does."""
    read_effect(text)
    return "; ".join(_clauses(text))


def _clauses(text: str) -> list[str]:
    parts = (part for line in text.lower().splitlines() for part in line.split(";"))
    clauses = (" ".join(part.strip().removesuffix(".").split()) for part in parts)
    return [clause for clause in clauses if clause not in _NO_EFFECT]


def _read_step(clause: str) -> Step:
    word = re.split(r"[ +0-9]", clause)[0]
    if word not in VERBS:
        raise ValueError(_unknown(word or clause, "an effect", (*VERBS, "in reserve")))
    verb = VERBS.index(word)
    found = re.fullmatch(rf"{word} ?\+?([0-9]+)?(?: ?\bper (.+))?", clause)
    if not found or (found[2] and not VERB_TABLE[verb].counts):
        raise ValueError(
            f"cannot read {clause!r}; write it as in '{word} 2', with ';' before the next step"
        )
    if not found[2]:
        return Step(verb, _amount(found[1], word, VERB_TABLE[verb].most))
    thing = found[2] if found[2] in COUNTED else found[2].removesuffix("s")
    if thing not in COUNTED:
        raise ValueError(_unknown(found[2], "a thing to count", COUNTED))
    return Step(verb, _amount(found[1], f"{word} per", _MOST_PER), COUNTED.index(thing))


def _read_lasting(clause: str) -> tuple[str, int]:
    if found := re.fullmatch(r"(hand|reserve) ?\+?([0-9]+)?", clause):
        return found[1], _amount(found[2], found[1], MAX_AMOUNT)
    if clause not in IN_RESERVE:
        raise ValueError(_unknown(clause, "a reserve effect", IN_RESERVE))
    return clause, 1


def _amount(digits: str | None, word: str, most: int) -> int:
    amount = int(digits or 1)
    if not 1 <= amount <= most:
        raise ValueError(f"'{word}' takes a number from 1 to {most}, not {amount}")
    return amount


def _unknown(word: str, what: str, valid: tuple[str, ...]) -> str:
    return f"{word!r} is not {what}{guess_or_choices(word, valid)}"
