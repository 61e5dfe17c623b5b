"""A figure point by point, and how far each varied rule moves it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import comb, prod
from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.data import MOST_SHOWN, RunData
from reports.page.parts import Cell, Cells, Column, Table
from reports.page.words import Unit, listed, rule_words, spelt, the_players, written
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, bonferroni, student

# Showing a figure point by point. Points have different rules, so they are never pooled.


def _match_up(run: RunData, point: int) -> str:
    values = run.values[point]
    table = f" at a table of {values['players']}" if values["players"] > 2 else ""
    if values["one"] == values["field"]:
        return f"{values['one']} at a table of {values['players']}"
    return f"{values['one']} against {values['field']}{table}"


def point_label(run: RunData, point: int) -> str:
    """As in "3 players, draft size = 8"; empty if nothing is varied."""
    if run.is_tournament:
        return _match_up(run, point)
    values = run.values[point].items()
    return ", ".join(
        f"{value} player{'s' if value != 1 else ''}"
        if name == "players"
        else f"{rule_words(name)} = {written(value)}"
        for name, value in values
    )


def at_point(run: RunData, point: int) -> str:
    """As in " with 3 players", to end a clause; empty if nothing is varied."""
    if run.is_tournament:
        return f" in {_match_up(run, point)}"
    if len(run.values[point]) > 3:
        return f" at setting {point}"
    return f" with {label}" if (label := point_label(run, point)) else ""


def claim_at(run: RunData, point: int, claim: str) -> str:
    """A headline's claim about one point. Rule values get a sentence of their own."""
    if run.varied == ["players"] and (players := run.values[point]["players"]) > 1:
        return f"{claim} with {spelt(players)} players."
    return f"{claim}. That is{at_point(run, point)}." if run.varied else f"{claim}."


def which_is_which(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """Sentences to follow one with a `value_range`; none if its ends are alike."""
    known = [point for point in run.played_points if np.isfinite(estimate.value[point])]
    ends = [end(known, key=lambda point: estimate.value[point]) for end in (min, max) if known]
    if len({unit.number(estimate.value[point]) for point in ends}) < 2:
        return ""
    least, most = (at_point(run, point) for point in ends)
    if len(run.varied) == 1:
        return f" The least is{least}, and the most{most}."
    return f" The least is{least}. The most is{most}."


def short_label(run: RunData, point: int) -> str:
    """For a legend; empty if nothing is varied."""
    return f"setting {point}" if len(run.values[point]) > 3 else point_label(run, point)


def shown_labels(run: RunData) -> dict[int, str]:
    labels = {point: short_label(run, point) for point in run.shown_points}
    if len(set(labels.values())) < len(labels):
        return {point: f"setting {point}" for point in labels}
    return labels


def each_point(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 rounds (12.0 to 12.2) with 2 players and 14.3 rounds (...) with 3 players"."""
    points = run.shown_points
    intervals = zip(points, estimate[points].intervals(), strict=True)
    return listed(unit.show(interval) + at_point(run, point) for point, interval in intervals)


def value_range(run: RunData, estimate: Estimate, unit: Unit) -> str:
    """As in "12.1 to 14.3 rounds", over all the points."""
    values = sorted(each.value for each in estimate[run.played_points].intervals() if each.known)
    if not values or unit.number(values[0]) == unit.number(values[-1]):
        return unit.show(values[0] if values else float("nan"))
    return f"{unit.number(values[0]).removesuffix('%')} to {unit.show(values[-1])}"


def _value_cells(values: Mapping[str, Any], names: Sequence[str]) -> list[Cell]:
    """Fractions are text, so that they show as they were typed."""
    return [f"{each:g}" if isinstance(each, float) else each for each in map(values.get, names)]


def point_table(
    run: RunData, title: str, shown: Iterable[Figure | tuple[Column, Cells]], every: bool = False
) -> Table:
    """A row for each shown point, or for `every` one. A column is a figure, or a cell a point."""
    pairs = [(each.column, each.of(run)) if isinstance(each, Figure) else each for each in shown]
    own = Table.of(title, (column for column, _ in pairs), (cells for _, cells in pairs))
    few = len(run.cases()) <= 12
    points = range(len(run.cases())) if every or few else run.shown_points
    names, games = run.varied, run.games_played
    numbered = ["Setting"] if len(run.cases()) > MOST_SHOWN else []
    rows = [
        [*(at for _ in numbered), *_value_cells(run.values[at], names), games[at], *own.rows[at]]
        for at in points
    ]
    return Table(title, [*numbered, *names, "Games", *own.columns], rows)


def record_table(
    run: RunData, title: str, columns: Mapping[str, Column], rows: Iterable[Mapping[str, Any]]
) -> Table:
    """From rows for `summary.json`, each of a shown "point", and a column for some keys.

    The first of those names the row, so it comes first and stays in view.
    """
    labels = shown_labels(run)
    where, (name, *keys) = ["Setting"] if len(labels) > 1 else [], columns
    cells = [
        [row[name], *(labels[row["point"]] for _ in where), *map(row.get, keys)] for row in rows
    ]
    return Table(title, [columns[name], *where, *map(columns.__getitem__, keys)], cells)


def players_named(run: RunData) -> str:
    """For a section's method."""
    players = the_players(run.strategies)
    return f"The games were played by {players}; other players may give other figures."


# How far each varied parameter moves a figure, and at which values of the others.


_MOST_FREE_LEVELS = 4  # in a fit, a number with more values than this follows a parabola
_SPARE_POINTS = 3


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    levels: Sequence[Any]
    places: Floats
    """Each point's place in `levels`."""
    numeric: bool
    today: Any = None
    """Its value where it is not varied, if that is known."""


@dataclass(frozen=True, eq=False)
class RuleEffect:
    figure: Figure
    parameter: Parameter
    levels: Sequence[Any]
    """Those that have games."""
    curve: Estimate
    """The figure at each of them."""
    start: int
    end: int
    """The two levels, in order, between which the figure moves most."""
    change: Interval
    fitted: bool
    from_today: "RuleEffect | None" = None
    """From today's level, if it was played, to the one where the figure is farthest from that."""
    held: Mapping[str, Any] = field(default_factory=dict)
    """The other parameters' values where it was measured; none, if it is an average over them."""
    is_tangled: bool = False
    """The fit misses by enough to matter, so parameters may act together in ways that it hides."""

    @property
    def verdict(self) -> Verdict:
        verdict = self.change.verdict(self.figure.smallest)
        return Verdict.UNDECIDED if self.is_tangled and verdict == Verdict.NEGLIGIBLE else verdict

    @property
    def size(self) -> float:
        """In multiples of the smallest change that matters."""
        return self.change.value / self.figure.smallest


def parameters_of(run: RunData, today: Mapping[str, Any] | None = None) -> list[Parameter]:
    parameters = []
    for name in run.varied:
        values: list[Any] = [each.get(name) for each in run.values]
        numeric = all(type(value) in (int, float) for value in values)
        levels = sorted(set(values)) if numeric else list(dict.fromkeys(values))
        place_of = {level: place for place, level in enumerate(levels)}
        places = np.array([place_of[value] for value in values])
        parameters.append(Parameter(name, levels, places, numeric, (today or {}).get(name)))
    return [parameter for parameter in parameters if len(parameter.levels) > 1]


def effects_on(
    figure: Figure, estimate: Estimate, parameters: Sequence[Parameter], comparisons: int
) -> Iterator[RuleEffect]:
    """From the settings themselves if every combination was played, or else from a fit."""
    known = np.isfinite(estimate.error)
    is_grid = len(parameters) == 1 or _is_full_grid(parameters, known)
    if estimate.bounds and not is_grid:  # a noisy maximum is too high, and no fit can undo that
        known &= estimate.error <= figure.smallest / 2
        estimate = replace(estimate, bounds=None)
    if known.sum() < 2:
        return
    estimate, places = estimate[known], [each.places[known] for each in parameters]
    fit = None if is_grid else _Fit.of(parameters, places, estimate.value)
    for number, parameter in enumerate(parameters if is_grid or fit else ()):
        seen = np.unique(places[number])
        if len(seen) < 2:
            continue
        weights = fit.weights(number, seen) if fit else _averaging(places[number], seen)
        overall = _effect(figure, parameter, seen, estimate, weights, comparisons, fit)
        if fit or len(parameters) == 1:
            yield overall
        else:
            yield _in_one_row(overall, estimate, parameters, places, comparisons)


def _effect(
    figure: Figure,
    parameter: Parameter,
    seen: Floats,
    estimate: Estimate,
    weights: Floats,
    comparisons: int,
    fit: "_Fit | None" = None,
) -> RuleEffect:
    """`weights` give the figure at each of the levels that were `seen`, from the points' own."""
    curve, levels = estimate.weighted(weights), [parameter.levels[at] for at in seen]
    pairs = comb(min(len(seen), _MOST_FREE_LEVELS) if fit else len(seen), 2)
    level = bonferroni(comparisons * pairs)

    def between(first: int, last: int) -> RuleEffect:
        contrast = weights[last] - weights[first]
        change = estimate.weighted(contrast).interval(level)
        change = fit.widened(change, contrast, level) if fit else change
        return RuleEffect(figure, parameter, levels, curve, first, last, change, bool(fit))

    start, end = sorted([int(curve.value.argmin()), int(curve.value.argmax())])
    effect = between(start, end if end != start else len(seen) - 1)
    if parameter.today in levels:
        today = levels.index(parameter.today)
        farthest = int(np.abs(curve.value - curve.value[today]).argmax())
        effect = replace(effect, from_today=between(today, farthest))
    if fit:
        unexplained = np.mean(fit.misses**2) - np.mean(estimate.error**2)
        effect = replace(effect, is_tangled=bool(unexplained > (figure.smallest / 2) ** 2))
    return effect


def _in_one_row(
    overall: RuleEffect,
    estimate: Estimate,
    parameters: Sequence[Parameter],
    places: Sequence[Floats],
    comparisons: int,
) -> RuleEffect:
    """An average over a grid holds at none of its settings, and opposite effects cancel in it.

    So the others are held at today's values if it matters there, or else where it does most. The
    average stands in only where it shows an effect that no row has the games to show.
    """
    figure, parameter = overall.figure, overall.parameter
    others = {
        each: at for each, at in zip(parameters, places, strict=True) if each is not parameter
    }
    own = places[parameters.index(parameter)]
    seen = np.unique(own)
    rows = np.lexsort([own, *others.values()]).reshape(-1, len(seen))

    def held(row: Floats) -> dict[str, Any]:
        return {each.name: each.levels[at[row[0]]] for each, at in others.items()}

    def along(row: Floats) -> RuleEffect:
        tried = comparisons * len(rows)
        effect = _effect(figure, parameter, seen, estimate[row], np.eye(len(seen)), tried)
        return replace(effect, held=held(row))

    is_today = np.ones(len(rows), bool)
    for each, at in others.items():
        if each.today in each.levels:
            is_today &= at[rows[:, 0]] == each.levels.index(each.today)
    spans = np.ptp(estimate.value[rows], axis=1)
    widest = along(rows[spans.argmax()])
    nearest = along(rows[np.where(is_today, spans, -1).argmax()])
    found = (each for each in (nearest, widest, overall) if each.verdict == Verdict.MATTERS)
    return next(found, widest)


def _is_full_grid(parameters: Sequence[Parameter], known: Floats) -> bool:
    places = np.array([each.places[known] for each in parameters])
    combinations = prod(len(np.unique(row)) for row in places)
    return bool(known.sum() == combinations == len(set(map(tuple, places.T))))


def _averaging(places: Floats, levels: Floats) -> Floats:
    members = places == levels[:, None]
    return members / members.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class _Fit:
    """A figure as a constant plus one curve for each parameter."""

    bases: Sequence[Floats]
    """For each parameter, its terms at each of its levels."""
    solver: Floats
    """From the points' figures to the coefficients."""
    misses: Floats
    """By how much each point is missed when it is left out of the fit."""

    @classmethod
    def of(
        cls, parameters: Sequence[Parameter], places: Sequence[Floats], values: Floats
    ) -> "_Fit | None":
        """None if the points are too few to tell the parameters apart."""
        bases = [_basis(*pair) for pair in zip(parameters, places, strict=True)]
        terms = (basis[at] for basis, at in zip(bases, places, strict=True))
        design = np.column_stack([np.ones(len(values)), *terms])
        count = design.shape[1]
        if len(values) < count + _SPARE_POINTS or np.linalg.matrix_rank(design) < count:
            return None
        solver = np.linalg.pinv(design)
        leverage = np.minimum((design * solver.T).sum(axis=1), 1 - 1e-6)
        return cls(bases, solver, (values - design @ (solver @ values)) / (1 - leverage))

    def weights(self, parameter: int, levels: Floats) -> Floats:
        first = 1 + sum(basis.shape[1] for basis in self.bases[:parameter])
        basis = self.bases[parameter][levels]
        return self.solver[0] + basis @ self.solver[first : first + basis.shape[1]]  # type: ignore[no-any-return]

    def widened(self, change: Interval, contrast: Floats, level: float) -> Interval:
        """To the luck of the games, add that of which points were sampled."""
        t = student(len(self.misses) - len(self.solver), level)
        reach = float(
            np.hypot(change.high - change.value, t * np.linalg.norm(contrast * self.misses))
        )
        return replace(change, low=change.value - reach, high=change.value + reach)


def _basis(parameter: Parameter, places: Floats) -> Floats:
    """Terms that average to 0 over the points, so that the constant is the overall mean."""
    seen = np.unique(places)
    if parameter.numeric and len(seen) > _MOST_FREE_LEVELS:
        x = np.array(parameter.levels, float)
        x = (x - x.mean()) / x.std()
        terms = np.column_stack([x, x**2])
    else:
        terms = (np.arange(len(parameter.levels))[:, None] == seen[1:]).astype(float)
    return terms - terms[places].mean(axis=0)  # type: ignore[no-any-return]
