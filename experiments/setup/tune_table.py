"""From `[tune]` to levers and their order."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from experiments.cases import BadRules, Case, unlike_in_lists
from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput, Mistakes, log, shown
from experiments.files.lists import named_list
from experiments.files.strategies import check_weights
from experiments.setup.experiment import Experiment, playable_points
from experiments.setup.levers import EVERY, NAMED_EVERY, Lever, Space
from experiments.setup.order import ORDER, Link, Order, Term, is_order, links_of
from experiments.setup.points import (
    STRATEGIES,
    WEIGHTS,
    axis_of,
    dotted,
    is_number,
    label_and_weight,
)
from simulator.jit.records import new

EACH = "each"
_FEWEST_REAL_STEPS = 200
_NEVER_RIGHT = ("must be", "there is no such")


def levers_of(experiment: Experiment) -> Space:
    """Raises BadInput with every mistake."""
    space = order_of(experiment).space
    for key in dict.fromkeys(each.key for each in space.levers):
        if key.partition(".")[2] == EVERY:
            log.warning("%s: %s", experiment.source.place("tune", key), NAMED_EVERY)
    return space


def order_of(experiment: Experiment) -> Order:
    """The levers with the order among them, if any. Raises BadInput with every mistake."""
    return _Reader(experiment).order()


class _Reader:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.roster = experiment, experiment.roster
        self.points = list(playable_points(experiment, experiment.points))
        self.counts = sorted({count for count, _ in self.points})

    def order(self) -> Order:
        levers, links, mistakes = list[Lever](), list[Link](), Mistakes()
        table = dict(self.experiment.file.tune)
        if is_order(self.experiment):
            del table[ORDER]
            with mistakes.gathered():
                points = [point for _, point in self.points]
                links = links_of(self.experiment, points, self._term) if points else []
        columns = []
        for name, wanted in dotted(table, leaves=("choices", "from", "to")):
            with mistakes.gathered(self.experiment.source.place("tune", name)):
                for key, players in self._keys(name) if self.points else ():
                    self._refuse_clashes(key, players, levers)
                    levers.append(Lever(key, players, ()))
                    if rows := self._rows(key):
                        columns.append((name, levers[-1], rows, wanted))
                    else:
                        levers[-1] = self._lever(key, players, wanted)
        for name, column, rows, wanted in columns:
            with mistakes.gathered(self.experiment.source.place("tune", name)):
                levers = self._with_cells(levers, column, rows, wanted)
        mistakes.raise_any()
        return Order(self.experiment, Space(levers, [count for count, _ in self.points]), links)

    def _rows(self, key: str) -> list[Sequence[str]]:
        """For a key with `*`: the keys that name each row, of those that every point has."""
        rule, _, inner = key.partition(".")
        overrides = [each for each in self.roster.plugin.overrides if each.rule == rule]
        if inner != EVERY or not overrides:
            return []
        first, *others = (
            [o.keys_of(row) for o in overrides for row in point.rules[o.list_name].rows]
            for point in unlike_in_lists([point for _, point in self.points])
        )
        rows = {keys[0]: keys for keys in first if all(keys in each for each in others)}
        return [] if EVERY in rows else list(rows.values())

    def _with_cells(
        self, levers: Sequence[Lever], column: Lever, rows: Sequence[Sequence[str]], wanted: Any
    ) -> list[Lever]:
        """The column gives way to a lever for each cell that is not varied or tuned by name."""
        rule, players = column.key.partition(".")[0], column.players
        tidy = next(each.tidy_key for each in self.roster.plugin.overrides if each.rule == rule)
        found = [
            replace(each, card=each.key.partition(".")[2])
            if each.key.startswith(f"{rule}.") and each.options
            else each
            for each in levers
            if each is not column
        ]
        taken = [each.key for each in found if not players or each.players in (None, players)]
        taken += self.experiment.points[0].values
        named = {tidy(key.partition(".")[2]) for key in taken if key.startswith(f"{rule}.")}
        cells, refusals = [], []
        for card in (keys[0] for keys in rows if named.isdisjoint(keys)):
            try:
                lever = self._lever(f"{rule}.{card}", players, wanted)
                cells.append(replace(lever, card=card, is_unnamed=True))
            except BadInput as error:  # Some columns are only for one type of card.
                refusals.append(error)
        if refusals and not cells:
            raise refusals[0]
        return [*found, *cells]

    def _term(self, name: str) -> Term:
        """An order holds for each player count, unless it names one."""
        key, players = next(self._keys(name))
        return Term(key, None if EACH in name.split(".") else players)

    def _keys(self, name: str) -> Iterator[tuple[str, int | None]]:
        """`market_deck_size.3` is for three players, and `.each` is a lever for each count."""
        parts = name.split(".")
        at = next((n for n, p in enumerate(parts) if n and (p == EACH or p.isdecimal())), None)
        if at is None:
            yield name, None
            return
        count = parts.pop(at)
        if parts[0] in (WEIGHTS, "players"):
            raise BadInput("it cannot differ by player count")
        if count != EACH and count not in map(str, self.counts):
            raise BadInput(f"no point has {count} players; add that count to `players` in [vary]")
        for players in self.counts if count == EACH else [int(count)]:
            yield ".".join(parts), players

    def _refuse_clashes(self, key: str, players: int | None, levers: Sequence[Lever]) -> None:
        if key in (STRATEGIES, "players"):
            raise BadInput("it cannot be tuned; put it in [vary], and the targets hold for each")
        for varied in self.experiment.points[0].values:
            if _overlap(varied, f"{key}.{players}" if players else key):
                raise BadInput("it is both varied and tuned; keep one")
        for lever in levers:
            if _overlap(lever.key, key) and (not players or lever.players in (None, players)):
                raise BadInput(f"it is tuned twice, also as {lever.name}; keep one")

    def _lever(self, key: str, players: int | None, wanted: Any) -> Lever:
        points = [point for count, point in self.points if players in (None, count)]
        lever = Lever(key, players, [self._looked_up(key, each) for each in _options(wanted)])
        for value in (lever.options[0], lever.options[-1]) if lever.is_scale else lever.options:
            self._try(lever, value, points[0])
        by_rules = {repr({**point.rules, **point.weights}): point for point in points[:50]}
        held = [v for point in by_rules.values() for v in self._now(lever, point)]
        now = [value for place, value in enumerate(held) if value not in held[:place]]
        options = lever.options
        if isinstance(wanted, list) and any(isinstance(value, float) for value in now):
            options = _real_steps(*wanted)
        if "choices" not in wanted:  # between its bounds, a rule may always stay as it is
            options = sorted({*options, *(v for v in now if is_number(v) and lever.allows(v))})
        return replace(lever, options=options, now=now)

    def _looked_up(self, key: str, value: Any) -> Any:
        kind = self.roster.plugin.lists.get(key)
        if kind is None:
            return value
        if not isinstance(value, str):
            raise BadInput(f"must be choices among spreadsheets, not {shown(value)}")
        options = self.experiment.file.sheets.get(key, SheetOptions())
        return named_list(kind, value, self.experiment.source.folder, options)

    def _try(self, lever: Lever, value: Any, point: Case) -> None:
        """A value that only clashes with other rules is no mistake: the search passes it by."""
        if lever.key.startswith(f"{WEIGHTS}."):
            label, weight = label_and_weight(lever.key)
            if all(label not in point.strategies for _, point in self.points):
                raise BadInput(f"no strategy called {label!r} plays in this experiment")
            check_weights(self.roster.strategy(label), {weight: value})
        try:
            lever.set_on(point, value, self.counts).settings(self.roster.game)
        except BadRules as error:
            for place, _, reason in (mistake.partition(": ") for mistake in error.mistakes):
                if reason.startswith(_NEVER_RIGHT) or ("." in place and place == lever.key):
                    raise BadInput(reason) from None

    def _now(self, lever: Lever, point: Case) -> Sequence[Any]:
        name, _, inner = lever.key.partition(".")
        if name == WEIGHTS:
            label, weight = label_and_weight(lever.key)
            strategy = self.roster.strategy(label, point)
            is_real = isinstance(getattr(new(strategy.weights_type), weight), float)
            return [(float if is_real else int)(strategy.named_weights.get(weight, 0))]
        if name in self.roster.plugin.lists:
            return [point.rules[name]]
        settings = point.settings(self.roster.game)
        value = settings.resolved(leave_out=set(self.roster.plugin.lists))[name]
        if not inner:
            return [
                float(value) if type(settings).model_fields[name].annotation is float else value
            ]
        if inner in value:
            return [value[inner]]
        overrides = (each for each in self.roster.plugin.overrides if each.rule == name)
        return [value for each in overrides for value in each.values_in_force(settings, inner)]


def _overlap(key: str, other: str) -> bool:
    return f"{key}.".startswith(f"{other}.") or f"{other}.".startswith(f"{key}.")


def _options(wanted: Any) -> Sequence[Any]:
    if isinstance(wanted, Mapping) and set(wanted) == {"choices"}:
        if isinstance(wanted["choices"], Mapping):
            raise BadInput("choices are a list, as in {choices = [8, 10]}")
        choices: Any = axis_of(wanted["choices"], sampled=False)
        return sorted(choices) if all(map(is_number, choices)) else list(choices)
    if isinstance(wanted, Mapping) and "step" in wanted:
        return axis_of(wanted, sampled=False)  # type: ignore[return-value]
    bounds = wanted if isinstance(wanted, list) else []
    if len(bounds) != 2 or not all(is_number(end) and abs(end) < 1e15 for end in bounds):
        raise BadInput(
            "must be two bounds such as [60, 100], {from = 60, to = 100, step = 5} or "
            f"{{choices = [...]}}, not {shown(wanted)}"
        )
    low, high = bounds
    if low > high:
        raise BadInput(f"the lower bound comes first: write [{high}, {low}]")
    if isinstance(low, int) and isinstance(high, int):
        return axis_of({"from": low, "to": high}, sampled=False)  # type: ignore[return-value]
    return _real_steps(low, high)


def _real_steps(low: float, high: float) -> list[float]:
    """Some hundreds of round numbers, and the bounds."""
    if low == high:
        return [float(low)]
    digits = -math.floor(math.log10((high - low) / _FEWEST_REAL_STEPS))
    steps = range(math.ceil(low * 10**digits), math.floor(high * 10**digits) + 1)
    inner = (round(step / 10**digits, digits) for step in steps)
    return sorted({float(low), float(high), *(each for each in inner if low < each < high)})
