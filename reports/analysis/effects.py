"""How far each varied parameter moves a figure, the other parameters averaged over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import comb, prod
from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.data import RunData
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, bonferroni, student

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
class Effect:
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
    from_today: "Effect | None" = None
    """From today's level, if it was played, to the one where the figure is farthest from that."""

    @property
    def verdict(self) -> Verdict:
        return self.change.verdict(self.figure.smallest)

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
) -> Iterator[Effect]:
    """Plain averages where every combination was played, and otherwise a least-squares fit."""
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
        curve = estimate.weighted(weights)
        start, end = sorted([int(curve.value.argmin()), int(curve.value.argmax())])
        end = end if end != start else len(seen) - 1
        pairs = comb(min(len(seen), _MOST_FREE_LEVELS) if fit else len(seen), 2)
        level, levels = bonferroni(comparisons * pairs), [parameter.levels[at] for at in seen]
        ends = [(start, end)]
        if parameter.today in levels:
            today = levels.index(parameter.today)
            ends.append((today, int(np.abs(curve.value - curve.value[today]).argmax())))
        effect = None
        for first, last in reversed(ends):
            contrast = weights[last] - weights[first]
            change = estimate.weighted(contrast).interval(level)
            change = fit.widened(change, contrast, level) if fit else change
            effect = Effect(
                figure, parameter, levels, curve, first, last, change, bool(fit), effect
            )
        yield from filter(None, [effect])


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
