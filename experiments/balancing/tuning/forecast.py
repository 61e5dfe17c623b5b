"""Forecasts for settings that were never played: each lever's own effect, added up."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from experiments.balancing.tuning.evidence import VALUE, Evidence
from experiments.setup.levers import Setting
from experiments.setup.order import Order
from reports.statistics.estimates import Floats

_WEIGHT_OF_CHANGE = 1e-3  # so that it only tells apart settings that come about as near
_MOST_VALUES_IN_PAIRS = 40
_MOST_SWEEPS = 6
_CORRECTIONS = 3


class Forecast:
    """Around a setting whose neighbours have been played. They may break the order, which is how
    a lever's own effect is seen; what is proposed keeps it."""

    def __init__(self, evidence: Evidence, centre: Setting, order: Order) -> None:
        self.evidence, self.centre, self.order = evidence, centre, order
        self.levers = evidence.space.levers
        self.effects = [self._effects(number) for number in range(len(centre))]
        self.costs = [np.array(lever.costs, float) for lever in self.levers]
        self.base = evidence.view(centre)

    def proposals(self) -> Iterator[Setting]:
        """The best by the forecast; then, as each is played, the best by the corrected one."""
        for _ in range(_CORRECTIONS):
            starts = (self.centre, self.order.start())
            best = min(map(self._improved, starts), key=self._score)
            if best == self.centre or not self.evidence.playable([best]):
                return
            self.evidence.play([best], 0)
            yield best
            surprise = self.evidence.effect(best, self.centre) - self._effect(best)
            self.base = self.evidence.view(self.centre) + np.nan_to_num(surprise)[..., None]

    def repairs(self, setting: Setting, kept: int) -> Iterator[Setting]:
        """For a neighbour that just misses: the other levers make up for its own, if that still
        leaves a smaller change than the centre's. The caller plays each before the next."""
        for _ in range(_CORRECTIONS):
            self.base = self.evidence.view(setting) - self._effect(setting)[..., None]
            missed, setting = setting, self._improved(setting, kept)
            if setting == missed or not self.evidence.playable([setting]):
                return
            yield setting

    def _effects(self, number: int) -> Floats:
        """By value, point and target; 0 is the centre's. A value out of reach gets NaN."""
        lever, evidence = self.levers[number], self.evidence
        effects = np.full(
            (len(lever.values), *evidence.view(self.centre)[..., VALUE].shape), np.nan
        )
        for setting in [
            self.centre,
            *evidence.playable(evidence.space.neighbours(self.centre, number)),
        ]:
            effects[setting[number]] = np.nan_to_num(evidence.effect(setting, self.centre))
        known = np.flatnonzero(~np.isnan(effects[: len(lever.options), 0, 0]))
        if not lever.is_scale or len(known) < 2:
            return effects
        scale, between = np.array(lever.options, float), np.arange(known[0], known[-1] + 1)
        for point, target in np.ndindex(effects.shape[1:]):
            line = effects[:, point, target]
            # A step too small to tell from luck still has its part of a larger step's effect.
            firm = [n for n in known if line[n] or n in (known[0], known[-1], self.centre[number])]
            line[between] = np.interp(scale[between], scale[firm], line[firm])
        return effects

    def _effect(self, setting: Setting, without: tuple[int, ...] = ()) -> Floats:
        own = (self.effects[n][at] for n, at in enumerate(setting) if n not in without)
        return sum(own, np.zeros(self.base.shape[:-1]))

    def _score(self, setting: Setting) -> float:
        view = self.base + self._effect(setting)[..., None]
        change = _WEIGHT_OF_CHANGE * self.evidence.space.cost(setting)
        return float(self.evidence.shortfall(view)) + change

    def _improved(self, setting: Setting, kept: int | None = None) -> Setting:
        """Levers move singly and in pairs, so that one can give way as another takes over."""
        numbers = [number for number in range(len(setting)) if number != kept]
        limit = np.inf if kept is None else self.evidence.space.cost(self.centre) - 1e-6
        groups = [*combinations(numbers, 1), *combinations(numbers, 2)]
        for _ in range(_MOST_SWEEPS):
            before = setting
            for group in groups:
                setting = self._best_of(setting, group, limit)
            for number in numbers if self.order.links else ():
                setting = self._best_push(setting, number, kept, limit)
            if setting == before:
                break
        return setting

    def _best_of(self, setting: Setting, group: tuple[int, ...], limit: float) -> Setting:
        most = _MOST_VALUES_IN_PAIRS if len(group) > 1 else None
        grids = np.meshgrid(*(self._places(n, setting[n], most) for n in group), indexing="ij")
        places = dict(zip(group, map(np.ravel, grids), strict=True))
        if limit < np.inf:  # in a repair, no second lever goes back
            further = np.all(
                [self.costs[n][at] >= self.costs[n][self.centre[n]] for n, at in places.items()],
                axis=0,
            )
            places = {n: at[further] for n, at in places.items()}
        effects = self._effect(setting, group) + sum(
            self.effects[n][at] for n, at in places.items()
        )
        scores = self.evidence.shortfall(self.base + effects[..., None])
        costs = np.sum([self.costs[n][at] for n, at in places.items()], axis=0)
        costs += sum(self.costs[n][at] for n, at in enumerate(setting) if n not in group)
        ranked = np.argsort(scores + _WEIGHT_OF_CHANGE * costs, kind="stable")
        rivals = (
            tuple(int(places[n][rival]) if n in places else at for n, at in enumerate(setting))
            for rival in ranked[costs[ranked] < limit]
        )
        return next(filter(self.order.holds, rivals), setting)

    def _best_push(self, setting: Setting, number: int, kept: int | None, limit: float) -> Setting:
        """One lever moves, and takes along all those that the order ties to it."""
        held, rivals = [number] if kept is None else [number, kept], [setting]
        for place in self._places(number, setting[number], _MOST_VALUES_IN_PAIRS):
            moved = (*setting[:number], place, *setting[number + 1 :])
            pushed = self.order.mended(moved, held)
            if pushed and pushed != moved and self.evidence.space.cost(pushed) < limit:
                rivals.append(pushed)
        return min(rivals, key=self._score)

    def _places(self, number: int, place: int, most: int | None) -> list[int]:
        """Its present place comes first, to win any tie."""
        lever = self.levers[number]
        stride = -(-len(lever.values) // most) if most else 1
        spread = range(place % stride, len(lever.values), stride)
        return list(dict.fromkeys([place, *lever.around(place), *spread]))
