"""The `order` that `tune` must keep: reading it, and how one lever pushes others along."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

from experiments.cases import BadRules, Case
from experiments.files.errors import BadInput, Mistakes, shown
from experiments.files.strategies import check_weights
from experiments.plugin.roster import Roster
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import ExperimentSource
from experiments.setup.levers import AS_NOW, Setting, Space
from experiments.setup.points import WEIGHTS, is_number, label_and_weight
from reports.page.words import listed, written
from simulator.errors import guess_or_choices
from simulator.settings import Settings

# Reading `order` under `[tune]`, as in "challenge_points: pair < mixed3 <= pure3".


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

    def values(self, roster: Roster, case: Case, settings: Settings) -> list[Any]:
        name, _, inner = self.key.partition(".")
        if name == WEIGHTS:
            label, weight = label_and_weight(self.key)
            return [roster.strategy(label, case).named_weights.get(weight, 0)]
        if inner and (overrides := [o for o in roster.plugin.overrides if o.rule == name]):
            return [value for each in overrides for value in each.values_in_force(settings, inner)]
        value = settings.resolved(leave_out=set(roster.plugin.lists)).get(name)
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
        lines is not None and ORDER not in experiment.roster.game.settings.model_fields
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
                    _check(terms[-1], experiment.roster, points)
            wrong.raise_any()
            for left, sign, right in zip(terms, signs, terms[1:], strict=False):
                ways = ([(left, right)] if ">" not in sign else []) + (
                    [(right, left)] if "<" not in sign else []
                )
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


def _check(term: Term, roster: Roster, points: Sequence[Case]) -> None:
    name, _, inner = term.key.partition(".")
    rules = roster.game.settings.model_fields
    if name == WEIGHTS:
        label, weight = label_and_weight(term.key)
        if all(label not in point.strategies for point in points):
            raise BadInput(f"no strategy called {label!r} plays in this experiment")
        check_weights(roster.strategy(label), {weight: 0})
        return
    if re.fullmatch(r"[-+]?\d+", name):
        raise BadInput("an order is between rules; give a number as a bound, as in RULE = [1, 9]")
    for point in points:
        settings = point.settings(roster.game)
        if name in rules and (values := term.values(roster, point, settings)):
            if not all(map(is_number, values)):
                raise BadInput("it is not a number, so it has no order")
            return
    tables = {rule: _keys_in(rule, roster, settings) for rule in rules}
    if name in rules:
        raise BadInput(f"{name} has no {shown(inner)}{guess_or_choices(inner, tables[name])}")
    if owner := next((rule for rule, keys in tables.items() if name in keys), None):
        raise BadInput(f'write {owner}.{name}, or start the text with "{owner}:"')
    raise BadInput(f"there is no such rule{guess_or_choices(name, rules)}")


def _keys_in(rule: str, roster: Roster, settings: Settings) -> list[str]:
    table = getattr(settings, rule)
    keys = list(table) if isinstance(table, dict) else []
    for override in (each for each in roster.plugin.overrides if each.rule == rule):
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


_MOST_POINTS = 50  # that guide the pushing; `breaches` looks at all
_MOST_STARTS = 500

Values = Sequence[float]


class _Side(NamedTuple):
    """A term at one point."""

    key: str
    point: int
    players: int


class _Check(NamedTuple):
    link: Link
    low: _Side
    high: _Side


class Order:
    def __init__(self, experiment: Experiment, space: Space, links: Sequence[Link] = ()) -> None:
        self.experiment, self.space, self.links = experiment, space, links
        self._known: dict[tuple[_Side, Setting], Values] = {}
        self._holding: dict[Setting, bool] = {}
        self._breaches: dict[Setting | None, list[tuple[Link, str]]] = {}

    def breaches(self, setting: Setting | None = None) -> list[str]:
        """In words, how a setting or else the current design breaks it. This has the last say."""
        return [words for _, words in self._broken(setting)]

    def start(self) -> Setting:
        """A setting near the current design that keeps it. Raises BadInput if there is none."""
        if not self.links:
            return self.space.home
        for setting, held in islice(self._starts(), _MOST_STARTS):
            if (mended := self.mended(setting, held)) is not None and not self._broken(mended):
                return mended
        nearest = min(self._pushed_both_ways(self.space.home, ()), key=self._count_broken)
        raise BadInput(
            *(
                f"{link.place}: the order and the bounds cannot both hold. At best, {words}. "
                + self._cure(link)
                for link, words in self._broken(nearest) or self._broken(self.space.home)
            )
        )

    def holds(self, setting: Setting) -> bool:
        """Quick enough for a forecast, which weighs thousands of settings."""
        if self.links and setting not in self._holding:
            self._holding[setting] = all(self._passes(check, setting) for check in self._checks)
        return self._holding.get(setting, True)

    def mended(self, setting: Setting, held: Collection[int] = ()) -> Setting | None:
        """With levers, but for the held ones, pushed as far as the order needs."""
        if self.holds(setting):
            return setting
        kept = filter(self.holds, self._pushed_both_ways(setting, held))
        return min(kept, key=self.space.cost, default=None)

    def moves(self, setting: Setting, number: int) -> list[Setting]:
        """The neighbours by one lever, each with the levers that it pushes along."""
        mended = (self.mended(each, [number]) for each in self.space.neighbours(setting, number))
        return [each for each in mended if each is not None]

    def all_moves(self, setting: Setting) -> list[Setting]:
        return [each for number in range(len(setting)) for each in self.moves(setting, number)]

    def _starts(self) -> Iterator[tuple[Setting, list[int]]]:
        """Pushing cannot pick among choices, nor leave a class as it is, so each way is tried."""
        ways = []
        for number, lever in enumerate(self.space.levers):
            own = [(lever.home, False)]
            if not lever.is_scale:
                places = sorted(range(len(lever.values)), key=lever.costs.__getitem__)
                own = [(place, False) for place in places]
            elif lever.values[lever.home] is AS_NOW:
                own.append((lever.home, True))
            ways.append(own if any(number in each for each in self._movers.values()) else own[:1])
        for way in product(*ways):
            yield tuple(place for place, _ in way), [n for n, (_, held) in enumerate(way) if held]

    def _pushed_both_ways(self, setting: Setting, held: Collection[int]) -> Iterator[Setting]:
        """Up as far as the bounds allow and then down finds a setting if there is one. So does
        the reverse, and either may be the smaller change."""
        for upwards in (True, False):
            yield self._pushed(self._pushed(setting, held, upwards), held, not upwards)

    def _pushed(self, setting: Setting, held: Collection[int], upwards: bool) -> Setting:
        before = None
        while setting != before:
            before = setting
            for check in self._checks if upwards else reversed(self._checks):
                for number in self._movers[check.high if upwards else check.low]:
                    if number not in held and not self._passes(check, setting):
                        place = self._place_to_pass(check, setting, number, upwards)
                        setting = (*setting[:number], place, *setting[number + 1 :])
        return setting

    def _place_to_pass(self, check: _Check, setting: Setting, number: int, upwards: bool) -> int:
        """The nearest that passes the check, or else the bound."""
        lever, place, strict = self.space.levers[number], setting[number], check.link.strict
        if not lever.is_scale:
            return place
        if upwards:
            least = max(self._values(check.low, setting))
            needed = (bisect_right if strict else bisect_left)(lever.options, least)
        else:
            most = min(self._values(check.high, setting))
            needed = (bisect_left if strict else bisect_right)(lever.options, most) - 1
        needed = min(max(needed, 0), len(lever.options) - 1)
        if lever.values[place] is AS_NOW:
            return needed
        return max(place, needed) if upwards else min(place, needed)

    def _passes(self, check: _Check, setting: Setting) -> bool:
        low, high = self._values(check.low, setting), self._values(check.high, setting)
        return check.link.holds(low, high)

    def _values(self, side: _Side, setting: Setting) -> Values:
        key = side, tuple(setting[number] for number in self._movers[side])
        if not self._known.get(key):
            self._known[key] = self._looked_up([side], setting)[side]
        return self._known[key]

    def _looked_up(self, sides: Iterable[_Side], setting: Setting | None) -> dict[_Side, Values]:
        """Rules that clash have no values. The search passes them by in any case."""
        roster, by_case = self.experiment.roster, dict[tuple[int, int], list[_Side]]()
        found: dict[_Side, Values] = {}
        for side in dict.fromkeys(sides):
            by_case.setdefault((side.point, side.players), []).append(side)
        for (point, players), own in by_case.items():
            case = self._case(point, players, setting)
            try:
                settings = case.settings(roster.game)
            except BadRules:
                found |= dict.fromkeys(own, ())
            else:
                found |= {side: Term(side.key).values(roster, case, settings) for side in own}
        return found

    def _case(self, point: int, players: int, setting: Setting | None) -> Case:
        case = self.experiment.points[point]
        if players != self.space.counts[point]:
            case = case.with_rules(players=players)
        return case if setting is None else self.space.set_on(case, setting)

    def _checks_at(self, points: Iterable[int]) -> list[_Check]:
        """A term with no player count takes the other term's, or else each point's own."""
        checks = []
        for point, link in product(points, self.links):
            count, low, high = self.space.counts[point], link.low, link.high
            if count == (low.players or high.players or count):
                sides = _Side(low.key, point, count), _Side(high.key, point, high.players or count)
                checks.append(_Check(link, *sides))
        return checks

    @cached_property
    def _checks(self) -> list[_Check]:
        count = len(self.space.counts)
        shares = range(_MOST_POINTS)
        return self._checks_at(sorted({n * (count - 1) // shares[-1] for n in shares}))

    @cached_property
    def _movers(self) -> dict[_Side, list[int]]:
        """The levers that bear on each side, found by moving each from end to end."""
        sides = [side for check in self._checks for side in (check.low, check.high)]
        movers: dict[_Side, list[int]] = {side: [] for side in sides}
        home = self.space.home
        at_home = self._looked_up(sides, home)
        for number, lever in enumerate(self.space.levers):
            count = len(lever.options)
            places = {0, count - 1} if lever.is_scale else range(count)
            seen = [
                self._looked_up(sides, (*home[:number], p, *home[number + 1 :])) for p in places
            ]
            for side, own in movers.items():
                is_named = lever.key == side.key and lever.players in (None, side.players)
                values = {tuple(each[side]) for each in (at_home, *seen) if each[side]}
                if is_named or len(values) > 1:
                    own.append(number)
        return movers

    def _broken(self, setting: Setting | None) -> list[tuple[Link, str]]:
        """Each link that is broken, at the first point where it is."""
        if setting not in self._breaches:
            checks = self._checks_at(range(len(self.space.counts)))
            values = self._looked_up((s for c in checks for s in (c.low, c.high)), setting)
            broken = [c for c in checks if not c.link.holds(values[c.low], values[c.high])]
            checked = Counter(check.link for check in checks)
            self._breaches[setting] = [
                (link, self._in_words(own[0], values, len(own) < checked[link]))
                for link in self.links
                if (own := [check for check in broken if check.link is link])
            ]
        return self._breaches[setting]

    def _count_broken(self, setting: Setting) -> int:
        return len(self._broken(setting))

    def _in_words(self, check: _Check, values: dict[_Side, Values], only_there: bool) -> str:
        link, point = check.link, self.experiment.points[check.low.point]
        low, high = _span(values[check.low]), _span(values[check.high])
        at = ", ".join(f"{name} = {written(value)}" for name, value in point.values.items())
        verb = "is not below" if link.strict else "is above"
        return f"{link.low} ({low}) {verb} {link.high} ({high})" + (
            f" at {at}" if only_there else ""
        )

    def _cure(self, link: Link) -> str:
        checks = [check for check in self._checks if check.link is link]
        moved = {side.key for c in checks for side in (c.low, c.high) if self._movers[side]}
        if fixed := [term for term in (link.low, link.high) if term.key not in moved]:
            return f"Give {listed(fixed)} bounds in [tune], or loosen the order"
        return "Widen the bounds, or loosen the order"


def _span(values: Values) -> str:
    return " to ".join(map(written, sorted({min(values), max(values)})))
