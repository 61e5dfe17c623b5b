"""The search: first get within the targets, then give back every change that is not needed."""

import itertools
from collections.abc import Iterable, Iterator

from experiments.balancing.tuning.evidence import Evidence
from experiments.balancing.tuning.forecast import Forecast
from experiments.files.errors import BadInput, log
from experiments.setup.levers import Setting
from experiments.setup.order import Order
from experiments.setup.points import combinations

_MOST_STEPS = 40
_FINALISTS = 3
_SMALL_SPACE = 128  # settings; all are tried before giving up
_FAR_TRIES = 48
_ALWAYS_AFFORDABLE = 5000  # games for each neighbour


class Search:
    """It stands only on settings that keep the order."""

    def __init__(self, evidence: Evidence, order: Order) -> None:
        self.evidence, self.space, self.order = evidence, evidence.space, order
        self._left: set[Setting] = set()
        affordable = max(evidence.sizes[0], evidence.sizes[-1] // 16, _ALWAYS_AFFORDABLE)
        self._stages = [n for n, size in enumerate(evidence.sizes) if size <= affordable]

    def best_from(self, start: Setting) -> Setting:
        """The smallest change found that meets the targets, or else the nearest setting."""
        best = self._approach(self._playable(start))
        return self._minimised(best) if self.evidence.meets(best) else self._trimmed(best)

    def out_of_order(self, best: Setting) -> list[Setting]:
        """The few settings that break the order and seem nearest to the targets, after one
        forecast that pays it no heed."""
        evidence = self.evidence
        evidence.play([best, *self.space.all_neighbours(best)], 0)
        proposed = Forecast(evidence, best, Order(evidence.experiment, self.space)).proposals()
        broken = itertools.filterfalse(self.order.holds, {*proposed, *evidence.played})
        ranked = sorted(
            (float(evidence.shortfall(evidence.view(each))), self.space.cost(each), each)
            for each in broken
        )
        finalists = [each for _, _, each in ranked[:_FINALISTS]]
        evidence.play(finalists, self._next(0))
        return finalists

    def _allowed(self, settings: Iterable[Setting]) -> list[Setting]:
        return [each for each in self.evidence.playable(settings) if not self.order.breaches(each)]

    def _meets(self, setting: Setting) -> bool:
        return bool(self._allowed([setting])) and self.evidence.meets(setting)

    def _playable(self, start: Setting) -> Setting:
        for settings in ([start], self.order.all_moves(start), self._spread_sample()):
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
            if self.evidence.meets(best):
                break
            self._left.add(best)
            if stages:
                nearer = self._step(best, stages[0])
            elif not (nearer := self._second_look(best)):
                if has_sampled:
                    break
                nearer, has_sampled = self._nearest(self._spread_sample(), best, 0), True
            if nearer:
                best, stages = nearer, list(self._stages)
                log.info("Nearer: %s", self.space.show(best))
            else:
                stages = stages[1:]
        return best

    def _step(self, best: Setting, stage: int) -> Setting | None:
        rivals = self.order.all_moves(best)
        self.evidence.play([best, *self.space.all_neighbours(best)], stage)
        for proposal in Forecast(self.evidence, best, self.order).proposals():
            if self._meets(proposal):
                return proposal
            rivals.append(proposal)
        return self._nearest(rivals, best, stage)

    def _nearest(self, rivals: Iterable[Setting], best: Setting, stage: int) -> Setting | None:
        """One that is clearly nearer, and still is after more games: some seem so by luck."""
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
        rivals = self._unvisited(self.order.all_moves(best))
        evidence.play(rivals, 0)
        hopeful = sorted(rivals, key=lambda each: float(evidence.shortfall(evidence.view(each))))
        return self._nearest(hopeful[: 2 * _FINALISTS], best, stage)

    def _unvisited(self, settings: Iterable[Setting]) -> list[Setting]:
        return [each for each in self._allowed(settings) if each not in self._left]

    def _next(self, stage: int) -> int:
        return min(stage + 1, len(self.evidence.sizes) - 1)

    def _spread_sample(self) -> list[Setting]:
        places = [range(len(lever.values)) for lever in self.space.levers]
        if self.space.size <= _SMALL_SPACE:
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
        self.evidence.play([best, *self.space.all_neighbours(best)], 0)
        forecast = Forecast(self.evidence, best, self.order)
        trades = itertools.chain(forecast.proposals(), self._repairs(forecast, best))
        return next(filter(None, (self._smaller([each], best) for each in trades)), None)

    def _repairs(self, forecast: Forecast, best: Setting) -> Iterator[Setting]:
        """Side effects too small to forecast show up only once a lever has gone back."""
        for number in range(len(best)):
            for each in self._allowed(self.order.moves(best, number)):
                if self.space.cost(each) < self.space.cost(best):
                    self.evidence.play([each], 0)
                    yield from forecast.repairs(each, number)

    def _trimmed(self, best: Setting) -> Setting:
        """Without the changes that bring it no nearer."""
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
