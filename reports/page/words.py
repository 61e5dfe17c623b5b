"""Numbers and lists in plain words."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reports.statistics.estimates import Interval

UNKNOWN = "–"
SHARE_CHANGES = "A change in a share is in percentage points."
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


@dataclass(frozen=True)
class Unit:
    """How a figure is written. Shares are fractions in data, and percentages in words."""

    name: str = ""
    digits: int = 1
    percent: bool = False
    signed: bool = False

    @property
    def change(self) -> "Unit":
        """The unit of a difference between two such figures."""
        return replace(self, name="percentage points" if self.percent else self.name, signed=True)

    def number(self, value: float, more_digits: int = 0) -> str:
        if not math.isfinite(value):
            return UNKNOWN
        sign = "+" if self.signed and value else ""
        text = f"{value * (100 if self.percent else 1):{sign}z,.{self.digits + more_digits}f}"
        return text.replace("-", "−") + ("%" if self.percent and not self.name else "")

    def show(self, figure: float | Interval) -> str:
        """As in "12.3 rounds (12.1 to 12.5)"."""
        value, limits = self.parts(figure if isinstance(figure, Interval) else Interval(figure))
        if isinstance(figure, Interval) and figure.known:
            return f"{value} {self.name}".strip() + f" ({limits or 'too few games for a range'})"
        return f"{value} {self.name.removesuffix('s') if value == '1' else self.name}".strip()

    def parts(self, interval: Interval) -> tuple[str, str]:
        """The value and its interval, with a digit more if the interval needs it."""
        if not (math.isfinite(interval.low) and math.isfinite(interval.high)):
            return self.number(interval.value), ""
        close = self.number(interval.low) == self.number(interval.high)
        more = int(close and interval.high - interval.low > 1e-9)
        low, high = self.number(interval.low, more), self.number(interval.high, more)
        return self.number(interval.value, more), f"{low.removesuffix('%')} to {high}"


PLAIN = Unit(digits=2)
WHOLE = Unit(digits=0)
SHARE = Unit(percent=True)
PERCENT = Unit(digits=0, percent=True)
POINTS = Unit("points")
ROUNDS = Unit("rounds")
SHARE_POINTS = Unit("percentage points", percent=True)
GAIN, WIN_GAIN = POINTS.change, SHARE.change


def listed(items: Iterable[object], most: int = 6) -> str:
    """As in "A, B and C", or "A, B and 7 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def spelt(count: int) -> str:
    """A number of players in words, so that it stands apart from the figures beside it."""
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def with_players(figures: Sequence[str], counts: Sequence[int]) -> str:
    """As in "66 cards with two players, 87 with three and 108 with four"."""
    tables = [f"{spelt(counts[0])} player{'s' if counts[0] > 1 else ''}", *map(spelt, counts[1:])]
    return listed(f"{each} with {table}" for each, table in zip(figures, tables, strict=True))


def seat_name(seat: int) -> str:
    return f"{ORDINALS[seat]} player"


def rule_words(name: str) -> str:
    """As in "draft size", or "card cost of Hex" for `card_cost.Hex`."""
    rule, _, inner = name.partition(".")
    if rule == "weights":
        return name
    whose = f" for {inner} players" if inner.isdigit() else f" of {inner}"
    return rule.replace("_", " ") + (whose if inner else "")


def the_players(names: Iterable[str], most: int = 6) -> str:
    """As in "the default player", since "played by default" says something else."""
    distinct = dict.fromkeys(names)
    return f"the {listed(distinct, most)} player{'s' if len(distinct) > 1 else ''}"


def counted(count: float, thing: str) -> str:
    return f"{count:,.0f} {thing}{'' if count == 1 else 's'}"


def written(value: Any) -> str:
    """A rule's value, much as an experiment file has it."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {written(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    return str(value).lower() if isinstance(value, bool) else str(value)
