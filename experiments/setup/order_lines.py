"""Reading `order` under `[tune]`, as in "challenge_points: pair < mixed3 <= pure3"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from experiments.files.errors import BadInput, Mistakes, shown
from experiments.plugin.cases import Case
from experiments.plugin.cast import Cast
from experiments.plugin.weights import check_weights
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import ExperimentSource
from experiments.setup.points import WEIGHTS, is_number, label_and_weight
from simulator.errors import guess_or_choices
from simulator.settings import Settings

ORDER = "order"

_EXAMPLE = '"challenge_points: pair < mixed3 <= pure3"'
_SIGNS = {"≤": "<=", "≥": ">=", "==": "=", **{s: s for s in ("<", "<=", ">", ">=", "=")}}
_QUOTED = r"""(?<![^\s.:<>=≤≥])(?:"[^"]*"|'[^']*')"""


@dataclass(frozen=True)
class Term:
    """A value that the order names. A class stands for all of its members."""

    key: str
    players: int | None = None

    def __str__(self) -> str:
        return f"{self.key}.{self.players}" if self.players else self.key

    def values(self, cast: Cast, case: Case, settings: Settings) -> list[Any]:
        name, _, inner = self.key.partition(".")
        if name == WEIGHTS:
            label, weight = label_and_weight(self.key)
            return [cast.strategy(label, case).named_weights.get(weight, 0)]
        if inner and (overrides := [o for o in cast.plugin.overrides if o.rule == name]):
            return [value for each in overrides for value in each.values_in_force(settings, inner)]
        value = settings.resolved(leave_out=set(cast.plugin.lists)).get(name)
        if not inner:
            return [value]
        return [value[inner]] if isinstance(value, dict) and inner in value else []


@dataclass(frozen=True, eq=False)
class Link:
    """One step of an order."""

    low: Term
    high: Term
    strict: bool
    place: str

    def __str__(self) -> str:
        return f"{self.low} {'<' if self.strict else '<='} {self.high}"

    def holds(self, low: Sequence[float], high: Sequence[float]) -> bool:
        if not low or not high:
            return True
        return max(low) < min(high) if self.strict else max(low) <= min(high)


def is_order(experiment: Experiment) -> bool:
    """A user's game may have a rule called `order`, but text is never a rule's bounds."""
    lines = experiment.file.tune.get(ORDER)
    is_text = isinstance(lines, str | list) and all(isinstance(line, str) for line in lines)
    return is_text or (
        lines is not None and ORDER not in experiment.cast.game.settings.model_fields
    )


def renamed(lines: str | list[str], rename: Callable[[str], str]) -> str | list[str]:
    """The lines as they were written, but for those in which a name changes."""
    if not isinstance(lines, str):
        return [str(renamed(line, rename)) for line in lines]
    names, signs = _parsed(lines)
    if names == (new := [*map(rename, names)]):
        return lines
    return " ".join(f"{n} {sign}" for n, sign in zip(new, [*signs, ""], strict=True)).strip()


def links_of(
    experiment: Experiment, points: Sequence[Case], term_of: Callable[[str], Term]
) -> list[Link]:
    """Raises BadInput with every mistake."""
    given, source = experiment.file.tune[ORDER], experiment.source
    lines = given if isinstance(given, list) else [given]
    if not all(isinstance(line, str) for line in lines):
        raise BadInput(
            f"{source.place('tune', ORDER)}: must be text such as {_EXAMPLE}, or a list of such "
            f"texts, not {shown(given)}"
        )
    links, mistakes = list[Link](), Mistakes()
    for line in lines:
        with mistakes.gathered(place := _place(source, line)):
            names, signs = _parsed(line)
            terms, wrong = [], Mistakes()
            for name in names:
                with wrong.gathered(name):
                    terms.append(term_of(name))
                    _check(terms[-1], experiment.cast, points)
            wrong.raise_any()
            for left, sign, right in zip(terms, signs, terms[1:], strict=False):
                ways = [(left, right)] * (">" not in sign) + [(right, left)] * ("<" not in sign)
                links += [Link(low, high, "=" not in sign, place) for low, high in ways]
    mistakes += [*_circles(links)][:1]
    mistakes.raise_any()
    return links


def _place(source: ExperimentSource, line: str) -> str:
    """A list may run over several lines of the file."""
    for number, text in enumerate(source.text.split("\n"), 1) if source.path else ():
        if re.match(rf"""[^#]*["']{re.escape(line)}["']""", text):
            return f"{source.path}, line {number}: tune.{ORDER}"
    return source.place("tune", ORDER)


def _parsed(line: str) -> tuple[list[str], list[str]]:
    """The full names, and the signs between them."""
    short = re.match(r"\s*(\w+)\s*:", line)
    names, signs = [""], list[str]()
    for quoted, sign, other in re.findall(
        rf"(?s)({_QUOTED})|([<>=≤≥]+|!=)|(.)", line[short.end() :] if short else line
    ):
        if sign and sign not in _SIGNS:
            raise BadInput(f"{sign} is not a sign of order; write <, <=, =, >= or >")
        if sign:
            names, signs = [*names, ""], [*signs, _SIGNS[sign]]
        else:
            names[-1] += quoted[1:-1] or other
    if not signs or not all(name.strip() for name in names):
        raise BadInput(
            f"{shown(line)} must be names with a sign between each two, as in {_EXAMPLE}"
        )
    prefix = f"{short[1]}." if short else ""
    return [prefix + name.strip().removeprefix(prefix) for name in names], signs


def _check(term: Term, cast: Cast, points: Sequence[Case]) -> None:
    name, _, inner = term.key.partition(".")
    rules = cast.game.settings.model_fields
    if name == WEIGHTS:
        label, weight = label_and_weight(term.key)
        if all(label not in point.strategies for point in points):
            raise BadInput(f"no strategy called {label!r} plays in this experiment")
        check_weights(cast.strategy(label), {weight: 0})
        return
    if re.fullmatch(r"[-+]?\d+", name):
        raise BadInput("an order is between rules; give a number as a bound, as in RULE = [1, 9]")
    for point in points:
        settings = point.settings(cast.game)
        if name in rules and (values := term.values(cast, point, settings)):
            if not all(map(is_number, values)):
                raise BadInput("it is not a number, so it has no order")
            return
    tables = {rule: _keys_in(rule, cast, settings) for rule in rules}
    if name in rules:
        raise BadInput(f"{name} has no {shown(inner)}{guess_or_choices(inner, tables[name])}")
    if owner := next((rule for rule, keys in tables.items() if name in keys), None):
        raise BadInput(f'write {owner}.{name}, or start the text with "{owner}:"')
    raise BadInput(f"there is no such rule{guess_or_choices(name, rules)}")


def _keys_in(rule: str, cast: Cast, settings: Settings) -> list[str]:
    table = getattr(settings, rule)
    keys = list(table) if isinstance(table, dict) else []
    for override in (each for each in cast.plugin.overrides if each.rule == rule):
        named = [override.keys_of(row) for row in getattr(settings, override.list_name)]
        keys += [*(key for own in named for key in own[1:]), *(own[0] for own in named)]
    return list(dict.fromkeys(keys))


def _circles(links: Sequence[Link]) -> Iterator[str]:
    for link in (each for each in links if each.strict):
        above = {link.high}
        while more := {each.high for each in links if each.low in above} - above:
            above |= more
        if link.low in above:
            yield f"{link.place}: it puts {link.low} below itself; drop a step, or turn its sign"
