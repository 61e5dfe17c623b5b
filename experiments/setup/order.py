"""The order that `tune` must keep, and how one lever pushes others along to keep it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from experiments.files.errors import BadInput
from experiments.plugin.cases import BadRules, Case
from experiments.setup.experiment import Experiment
from experiments.setup.levers import AS_NOW, Setting, Space
from experiments.setup.order_lines import Link, Term
from reports.page.words import listed, written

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
        cast, by_case = self.experiment.cast, dict[tuple[int, int], list[_Side]]()
        found: dict[_Side, Values] = {}
        for side in dict.fromkeys(sides):
            by_case.setdefault((side.point, side.players), []).append(side)
        for (point, players), own in by_case.items():
            case = self._case(point, players, setting)
            try:
                settings = case.settings(cast.game)
            except BadRules:
                found |= dict.fromkeys(own, ())
            else:
                found |= {side: Term(side.key).values(cast, case, settings) for side in own}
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
        return f"{link.low} ({low}) {verb} {link.high} ({high})" + f" at {at}" * only_there

    def _cure(self, link: Link) -> str:
        checks = [check for check in self._checks if check.link is link]
        moved = {side.key for c in checks for side in (c.low, c.high) if self._movers[side]}
        if fixed := [term for term in (link.low, link.high) if term.key not in moved]:
            return f"Give {listed(fixed)} bounds in [tune], or loosen the order"
        return "Widen the bounds, or loosen the order"


def _span(values: Values) -> str:
    return " to ".join(map(written, sorted({min(values), max(values)})))
