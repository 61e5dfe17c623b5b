"""`tune` over a whole column: a card that misses its own target has its own cell moved."""

import math
from collections.abc import Iterator

import numpy as np

from experiments.balancing.evidence import UNKNOWN, VALUE, Evidence
from experiments.files.errors import log
from experiments.setup.levers import Setting
from experiments.setup.order import Order

_MOST_PASSES = 3
_STRIDES = (1, 2, 3, 4, 6, 8, 12, 16)  # in steps, or in sixteenths of a long range


class Cells:
    def __init__(self, evidence: Evidence, order: Order) -> None:
        self.evidence, self.space, self.order = evidence, evidence.space, order
        cards = [target.figure.card for target in evidence.targets]
        self.targets = {
            number: [place for place, card in enumerate(cards) if card == lever.card]
            for number, lever in enumerate(self.space.levers)
            if lever.card and lever.card in cards and lever.is_scale
        }
        """By lever, the places of its card's targets."""
        self._stuck: set[int] = set()

    def mended(self, start: Setting) -> Setting:
        """The worst card goes first, since others often miss only because of it. Mending one may
        show up another, so only the whole way is judged by all the targets."""
        evidence, way = self.evidence, [start]
        for _ in range(_MOST_PASSES):
            left = [number for number in self.targets if number not in self._stuck]
            while left and not evidence.meets(way[-1]):
                if not (gaps := {n: gap for n in left if (gap := self._gap(way[-1], n))}):
                    break
                number = max(gaps, key=lambda n: gaps[n] if gaps[n] < UNKNOWN else 0)
                left.remove(number)
                if nearer := self._nearer(way[-1], number):
                    way.append(nearer)
                    log.info("Trying: %s", self.space.show(nearer))
                else:
                    self._stuck.add(number)
        if not way[1:] or evidence.meets(way[-1]):
            return way[-1]
        return min(way, key=lambda each: float(evidence.shortfall(evidence.view(each))))

    def miss_others(self, setting: Setting) -> bool:
        """Whether it misses a target that is no card's own."""
        gaps = self.evidence.gaps(self.evidence.view(setting)).sum(axis=0)
        pairs = zip(self.evidence.targets, gaps, strict=True)
        return any(gap and not target.figure.card for target, gap in pairs)

    def _gap(self, setting: Setting, number: int) -> float:
        return float(self.evidence.gaps(self.evidence.view(setting))[:, self.targets[number]].sum())

    def _differs(self, rival: Setting, best: Setting, number: int) -> bool:
        return bool(self.evidence.effect(rival, best)[:, self.targets[number]].any())

    def _nearer(self, best: Setting, number: int) -> Setting | None:
        """The other way is tried only if the likely one does not help."""
        way, now = self._likely_way(best, number), self._gap(best, number)
        for each_way in (way, -way) if now < UNKNOWN else (way,):
            tried = self._walk(best, number, each_way)
            clear = [each for each in tried if self._differs(each, best, number)]
            nearest = min([best, *clear], key=lambda each: self._gap(each, number))
            if nearest != best:
                return nearest
        return None

    def _likely_way(self, best: Setting, number: int) -> int:
        """A card's figures rise with its strength, which a price lowers and other cells raise."""
        evidence, own = self.evidence, self.targets[number]
        view = evidence.view(best)[:, own]
        gaps = evidence.gaps(evidence.view(best))[:, own]
        point, place = np.unravel_index(gaps.argmax(), gaps.shape)
        value, target = view[point, place, VALUE], evidence.targets[own[place]]
        is_strong = target.high - value < value - target.low
        is_price = self.space.levers[number].key.partition(".")[0].endswith(("cost", "price"))
        return 1 if is_strong == is_price else -1

    def _walk(self, best: Setting, number: int, way: int) -> Iterator[Setting]:
        """Plays ever further one way, until the card meets its targets or is surely worse off."""
        evidence, lever = self.evidence, self.space.levers[number]
        here = lever.options[best[number]] if best[number] < len(lever.options) else lever.now[0]
        ahead = [at for at, value in enumerate(lever.options) if way * (value - here) > 0][::way]
        step, least = math.ceil(len(ahead) / _STRIDES[-1]), self._gap(best, number)
        # A card that is never offered may stay so whatever its cell says, so it gets one try.
        strides = _STRIDES if least < UNKNOWN else _STRIDES[-1:]
        for stride in dict.fromkeys(min(step * each, len(ahead)) for each in strides if ahead):
            moved = (*best[:number], ahead[stride - 1], *best[number + 1 :])
            rival = self.order.mended(moved, [number])
            if not rival or not evidence.playable([rival]) or self.order.breaches(rival):
                continue
            evidence.play([rival], 0)
            yield rival
            gap = self._gap(rival, number)
            if not gap or (gap > least and self._differs(rival, best, number)):
                return
            least = min(least, gap)
