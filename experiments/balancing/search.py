"""`tune`'s search: first get within the targets, then give back every change that is not needed."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from experiments.balancing.cells import Cells
from experiments.balancing.evidence import VALUE, Evidence
from experiments.files.errors import BadInput, log
from experiments.setup.levers import Setting
from experiments.setup.order import Order
from experiments.setup.points import combinations
from reports.statistics.estimates import Floats

_MOST_STEPS = 40
_FINALISTS = 3
_SMALL_SPACE = 128  # settings; all are tried before giving up
_FAR_TRIES = 48
_ALWAYS_AFFORDABLE = 5000  # games for each neighbour
_WEIGHT_OF_CHANGE = 1e-3  # so that it only tells apart settings that come about as near
_MOST_VALUES_IN_PAIRS = 40
_MOST_SWEEPS = 6
_CORRECTIONS = 3


class AdditiveModel:
    """Forecasts settings that were never played, by adding up each lever's own effect.

    The centre's neighbours by the `free` levers must have been played. They may break the order,
    which is how a lever's own effect is seen; what is proposed keeps it.
    """

    def __init__(
        self, evidence: Evidence, centre: Setting, order: Order, free: Sequence[int]
    ) -> None:
        self.evidence, self.centre, self.order, self.free = evidence, centre, order, free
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
        neighbours = evidence.space.neighbours(self.centre, number) if number in self.free else []
        for setting in [self.centre, *evidence.playable(neighbours)]:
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
        numbers = [number for number in self.free if number != kept]
        limit = np.inf if kept is None else self.evidence.space.cost(self.centre) - 1e-6
        groups = [*itertools.combinations(numbers, 1), *itertools.combinations(numbers, 2)]
        for _ in range(_MOST_SWEEPS):
            before = setting
            for group in groups:
                setting = self._best_of(setting, group, limit)
            if self.order.links:
                for number in numbers:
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


class Search:
    """A local search, which visits only settings that keep the order."""

    def __init__(self, evidence: Evidence, order: Order) -> None:
        self.evidence, self.space, self.order = evidence, evidence.space, order
        self._left: set[Setting] = set()
        affordable = max(evidence.sizes[0], evidence.sizes[-1] // 16, _ALWAYS_AFFORDABLE)
        self._stages = [n for n, size in enumerate(evidence.sizes) if size <= affordable]
        self._cells = Cells(evidence, order)
        # Trying every neighbour of every cell would take too long, so those have their own search.
        self._free = [n for n in range(len(self.space.levers)) if n not in self._cells.targets]

    def best_from(self, start: Setting) -> Setting:
        """The smallest change found that meets the targets, or else the nearest setting."""
        best = self._approach(self._cells.mended(self._playable(start)))
        if self._cells.targets and not self.evidence.meets(best):
            if self._cells.miss_others(best):
                self._free = list(range(len(best)))
                best = self._approach(best)
            best = self._cells.mended(best)
        return self._minimised(best) if self.evidence.meets(best) else self._trimmed(best)

    def out_of_order(self, best: Setting) -> list[Setting]:
        """The few settings that break the order and seem nearest to the targets, after one
        forecast that pays it no heed."""
        evidence = self.evidence
        proposed = self._forecast(best, 0, Order(evidence.experiment, self.space)).proposals()
        broken = itertools.filterfalse(self.order.holds, {*proposed, *evidence.played})
        ranked = sorted(
            (float(evidence.shortfall(evidence.view(each))), self.space.cost(each), each)
            for each in broken
        )
        finalists = [each for _, _, each in ranked[:_FINALISTS]]
        evidence.play(finalists, self._next(0))
        return finalists

    def _forecast(self, best: Setting, stage: int, order: Order) -> AdditiveModel:
        self.evidence.play([best, *self.space.all_neighbours(best, self._free)], stage)
        return AdditiveModel(self.evidence, best, order, self._free)

    def _moves(self, best: Setting) -> list[Setting]:
        return [each for number in self._free for each in self.order.moves(best, number)]

    def _allowed(self, settings: Iterable[Setting]) -> list[Setting]:
        return [each for each in self.evidence.playable(settings) if not self.order.breaches(each)]

    def _meets(self, setting: Setting) -> bool:
        return bool(self._allowed([setting])) and self.evidence.meets(setting)

    def _playable(self, start: Setting) -> Setting:
        for settings in ([start], self.order.all_moves(start), self._spread_sample(start)):
            if playable := self._allowed(settings):
                return min(playable, key=self.space.cost)
        raise BadInput(
            f"[tune]: the rules refuse every setting tried, such as {self.space.show(start)}: "
            f"{self.evidence.refused[start]}"
        )

    def _approach(self, best: Setting) -> Setting:
        """Stuck, it looks again with more games, and then once at a sample of the whole space."""
        stages, has_sampled = list(self._stages), False
        for _ in range(_MOST_STEPS):
            if self.evidence.meets(best) or not self._free:
                break
            self._left.add(best)
            if stages:
                nearer = self._step(best, stages[0])
            elif not (nearer := self._second_look(best)):
                if has_sampled:
                    break
                nearer, has_sampled = self._nearest(self._spread_sample(best), best, 0), True
            if nearer:
                best, stages = nearer, list(self._stages)
                log.info("Nearer: %s", self.space.show(best))
            else:
                stages = stages[1:]
        return best

    def _step(self, best: Setting, stage: int) -> Setting | None:
        rivals = self._moves(best)
        for proposal in self._forecast(best, stage, self.order).proposals():
            if self._meets(proposal):
                return proposal
            rivals.append(proposal)
        return self._nearest(rivals, best, stage)

    def _nearest(self, rivals: Iterable[Setting], best: Setting, stage: int) -> Setting | None:
        """Finds a rival that is clearly nearer, and still is after more games, to rule out luck."""
        evidence = self.evidence
        hopeful = self._unvisited(rivals)
        for each_stage in (stage, self._next(stage)):
            evidence.play([best, *hopeful], each_stage)
            now = float(evidence.shortfall(evidence.view(best)))
            ranked = sorted(
                (evidence.shortfall_beside(each, best), self.space.cost(each), each)
                for each in hopeful
            )
            hopeful = [each for short, _, each in ranked[:_FINALISTS] if short < now - 1e-9]
        return hopeful[0] if hopeful else None

    def _second_look(self, best: Setting) -> Setting | None:
        """A gain may be too small to show in the games that every neighbour can have, so the few
        that seem nearest get more."""
        evidence, stage = self.evidence, self._next(self._stages[-1])
        rivals = self._unvisited(self._moves(best))
        evidence.play(rivals, 0)
        hopeful = sorted(rivals, key=lambda each: float(evidence.shortfall(evidence.view(each))))
        return self._nearest(hopeful[: 2 * _FINALISTS], best, stage)

    def _unvisited(self, settings: Iterable[Setting]) -> list[Setting]:
        return [each for each in self._allowed(settings) if each not in self._left]

    def _next(self, stage: int) -> int:
        return min(stage + 1, len(self.evidence.sizes) - 1)

    def _spread_sample(self, best: Setting) -> list[Setting]:
        places = [
            range(len(lever.values)) if number in self._free else range(at, at + 1)
            for number, (lever, at) in enumerate(zip(self.space.levers, best, strict=True))
        ]
        if math.prod(map(len, places)) <= _SMALL_SPACE:
            return list(itertools.product(*places))
        axes = {str(number): each for number, each in enumerate(places)}
        rows = combinations(axes, _FAR_TRIES, self.evidence.experiment.file.seed)
        return [*filter(None, (self.order.mended(tuple(row.values())) for row in rows))]

    def _minimised(self, best: Setting) -> Setting:
        for _ in range(_MOST_STEPS):
            before = best
            for number in range(len(best)):
                while smaller := self._smaller(self.order.moves(best, number), best):
                    best = smaller
            if best == before:
                best = self._traded(best) or best
            if best == before:
                break
            log.info("A smaller change: %s", self.space.show(best))
        return best

    def _smaller(self, rivals: Iterable[Setting], best: Setting) -> Setting | None:
        smaller = (each for each in rivals if self.space.cost(each) < self.space.cost(best))
        return next(filter(self._meets, sorted(smaller, key=self.space.cost)), None)

    def _traded(self, best: Setting) -> Setting | None:
        """Some levers move further, so that others can go back."""
        if best == self.space.home:
            return None
        forecast = self._forecast(best, 0, self.order)
        trades = itertools.chain(forecast.proposals(), self._repairs(forecast, best))
        return next(filter(None, (self._smaller([each], best) for each in trades)), None)

    def _repairs(self, forecast: AdditiveModel, best: Setting) -> Iterator[Setting]:
        """Side effects too small to forecast show up only once a lever has gone back."""
        for number in self._free:
            for each in self._allowed(self.order.moves(best, number)):
                if self.space.cost(each) < self.space.cost(best):
                    self.evidence.play([each], 0)
                    yield from forecast.repairs(each, number)

    def _trimmed(self, best: Setting) -> Setting:
        """Takes back the changes that bring it no nearer."""
        evidence, stage = self.evidence, self._next(self._stages[-1])
        for number, home in enumerate(self.space.home):
            plainer = self.order.mended((*best[:number], home, *best[number + 1 :]), [number])
            is_smaller = plainer and self.space.cost(plainer) < self.space.cost(best)
            if plainer and is_smaller and self._allowed([plainer]):
                for each_stage in (0, stage):
                    evidence.play([best, plainer], each_stage)
                if evidence.shortfall_beside(plainer, best) <= evidence.shortfall(
                    evidence.view(best)
                ):
                    best = plainer
        return best
