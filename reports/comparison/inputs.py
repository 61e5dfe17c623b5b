"""Which points of two runs go together, and every way in which their inputs differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reports.analysis.points import short_label
from reports.data import RunData
from reports.manifest import GAMES, Coded, Manifest, StoredCase, StoredStrategy, code_versions
from reports.page.words import listed, written

ABSENT = "(none)"
RETRAINED = "trained again"
_PACKED = "what the game's pack gives, such as the cells of a file that it reads"


class Difference(NamedTuple):
    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what}: {self.before} → {self.after}"


@dataclass(frozen=True)
class Pair:
    before: int
    after: int
    label: str


def paired_points(before: RunData, after: RunData) -> list[Pair]:
    """By the values that either run varies, else by those that both do, else in order."""
    names = before.varied, after.varied
    either, both = [*names[0], *names[1]], [name for name in names[0] if name in names[1]]
    matches = _matching(before, after, either) or _matching(before, after, both)
    if not matches and len(before.cases()) == len(after.cases()):
        matches = [(point, point) for point in range(len(before.cases()))]
    return [Pair(old, new, _label(before, after, old, new)) for old, new in matches]


def _matching(before: RunData, after: RunData, names: Sequence[str]) -> list[tuple[int, int]]:
    old, new = _by_values(before, names), _by_values(after, names)
    return [
        (first, second)
        for key, points in new.items()
        for second in points
        for first in old.get(key, ())
        if len(points) == 1 or len(old[key]) == 1
    ]


def _by_values(run: RunData, names: Sequence[str]) -> dict[tuple[str, ...], list[int]]:
    points = defaultdict(list)
    for point, case in enumerate(run.cases()):
        values = run.manifest.rules | case.rules | case.values
        points[tuple(written(values.get(name)) for name in names)].append(point)
    return points


def _label(before: RunData, after: RunData, old: int, new: int) -> str:
    labels = dict.fromkeys([short_label(before, old), short_label(after, new)])
    return " → ".join(filter(None, labels))


def differences(before: RunData, after: RunData, pairs: Sequence[Pair]) -> list[Difference]:
    """One that holds at only some of the points says where."""
    places: dict[Difference, list[Pair]] = defaultdict(list)
    lists: dict[tuple[str, ...], list[Difference]] = {}
    played = before.games_played, after.games_played
    cell_rules = before.manifest.cell_rules | after.manifest.cell_rules
    for pair in pairs:
        old, new = before.cases()[pair.before], after.cases()[pair.after]
        rules = before.manifest.rules | old.rules, after.manifest.rules | new.rules
        set_cells = [each.pop(rule, None) for each in rules for rule in cell_rules]
        games = {"games": played[0][pair.before]}, {"games": played[1][pair.after]}
        found = [*_changed("", *rules), *_players(old, new), *_changed("", *games)]
        cells = []
        for name in (name for name in before.manifest.lists if name in after.manifest.lists):
            key = name, rules[0][name], rules[1][name], repr(set_cells)
            if key not in lists:
                rows = before.manifest.rows_of(old, name), after.manifest.rows_of(new, name)
                lists[key] = list(list_differences(name, *rows))
            cells += lists[key]
        if old.packed != new.packed and rules[0] == rules[1] and not cells:
            found.append(Difference(_PACKED, *(f"checksum {c.packed}" for c in (old, new))))
        for difference in dict.fromkeys([*found, *cells]):
            places[difference].append(pair)
    by_point = (
        each if len(at) == len(pairs) else each._replace(what=f"{each.what} ({_where(at)})")
        for each, at in places.items()
    )
    return [*by_point, *_whole_run(before.manifest, after.manifest)]


def _where(pairs: Sequence[Pair]) -> str:
    return listed((pair.label for pair in pairs), 3)


def _changed(place: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    for key in {**old, **new}:
        first, second = old.get(key), new.get(key)
        if (
            isinstance(first or {}, Mapping)
            and isinstance(second or {}, Mapping)
            and (first or second)
        ):
            yield from _changed(f"{place}{key}.", first or {}, second or {})
        elif first != second:
            yield Difference(f"{place}{key}", _text(first), _text(second))


def _text(value: Any) -> str:
    return ABSENT if value is None or value == "" else written(value)


def _players(old: StoredCase, new: StoredCase) -> Iterator[Difference]:
    alone = set(old.strategies) == set(new.strategies) == {old.strategies[0]}
    if old.strategies != new.strategies and not alone:
        yield Difference("strategies", ", ".join(old.strategies), ", ".join(new.strategies))
    yield from _changed("weights.", old.weights, new.weights)


def list_differences(
    name: str, before: Sequence[Mapping[str, Any]], after: Sequence[Mapping[str, Any]]
) -> Iterator[Difference]:
    """Cell by cell. Rows are matched by their first column."""
    old, new = _by_name(before), _by_name(after)
    for key in {**old, **new}:
        if key in old and key in new:
            yield from _changed(f"{name}: {key}, ", old[key], new[key])
        else:
            yield Difference(f"{name}: {key}", _row(old.get(key)), _row(new.get(key)))
    shared = [key for key in old if key in new], [key for key in new if key in old]
    for first, second in zip(*shared, strict=True):
        if first != second:  # the same seed then deals other cards
            yield Difference(f"{name}: the order of the rows", f"{first} first", f"{second} first")
            return


def _by_name(rows: Sequence[Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    seen: Counter[str] = Counter()
    named = {}
    for row in rows:
        seen[name := written(next(iter(row.values())))] += 1
        named[name if seen[name] == 1 else f"{name} (copy {seen[name]})"] = row
    return named


def _row(row: Mapping[str, Any] | None) -> str:
    if row is None:
        return ABSENT
    return ", ".join(f"{key} {written(value)}" for key, value in list(row.items())[1:] if value)


def _whole_run(before: Manifest, after: Manifest) -> Iterator[Difference]:
    for label, old in before.strategies.items():
        if new := after.strategies.get(label):
            weights = _shown(old), _shown(new)
            if old.name == new.name and not old.file:  # A later version may add weights.
                weights = weights[1] | weights[0], weights[0] | weights[1]
            yield from _changed(f"weights.{label}.", *weights)
            yield from _training(label, old, new)
            yield from _code(f"code of the strategy {label}", old, new)
    yield from _code("code of the rules", before.game, after.game)
    yield from _changed("", _settings(before), _settings(after))


def _shown(strategy: StoredStrategy) -> dict[str, Any]:
    """A network is told by its training, as its numbers mean nothing to a reader."""
    hidden = ("network", "training") if "network" in strategy.weights and not strategy.file else ()
    return {name: value for name, value in strategy.weights.items() if name not in hidden}


def _training(label: str, old: StoredStrategy, new: StoredStrategy) -> Iterator[Difference]:
    def told(how: str, strategy: StoredStrategy) -> str:
        done = strategy.training
        return f"{how} on {done.games + done.earlier_games:,} games" if done else "not trained"

    if (old.training or new.training) and old.weights.get("network") != new.weights.get("network"):
        after = told(f"{RETRAINED}," if old.training else "trained", new)
        yield Difference(f"the player “{label}”", told("trained", old), after)


def _code(what: str, old: Coded, new: Coded) -> Iterator[Difference]:
    yield from _changed(what, *({"": f"version {each[:8]}"} for each in code_versions(old, new)))


def _settings(manifest: Manifest) -> dict[str, Any]:
    asked = {name: plan.games for name, plan in manifest.series.items() if name != "games"}
    return {
        "seed": manifest.seed,
        "every deal in every seating": manifest.series[GAMES].mirrored,
        "questions": asked,
        "targets": manifest.targets,
        "version of balance": manifest.versions["balance-sim"],
    }
