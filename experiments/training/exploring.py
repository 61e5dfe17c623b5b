"""Looking for plans that self-play has missed.

Self-play never learns to use what it does not take. So copies of the best player, the incumbent,
are each made to pursue one thing that it seldom does. Successive halving gives more training to
those that improve. One that wins is set free, and replaces the incumbent if it still wins.
"""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from experiments.questions.move_kinds import Use, cards_by, kinds_in_play, word_columns
from experiments.running.backends import progress
from experiments.training.evaluation import Evaluation
from experiments.training.plan import TrainingCase, Weights
from experiments.training.stages import Practice, Snapshot, Stages
from reports.analysis.moves import Catalogue
from reports.manifest import ALWAYS, Gain, StoredPursuit
from simulator.game import players_of
from strategies.learned.player import PURSUIT
from strategies.learned.trainer import Schedule

log = logging.getLogger("balance.exploring")

LEAST_SCALE = 0.1  # of the usual effort; with less, a copy could learn nothing
_MOST_ROUNDS, _MOST_POINTS, _MOST_PLANS, _MOST_NEAR = 3, 3, 4, 2
_TIMES = (ALWAYS, 12, 3, 6, 24)  # Some moves pay only at so many makings, and more are a waste.
_NEGLECTED, _OTHERS = 12, 4  # copies that are trained in a round, of each sort
_MOST_SCREENED = 80
_RUNGS = ((140, 0), (260, 3), (400, 1))  # the steps of each, and the copies that reach it
_FREE_STEPS, _ADOPTION_STEPS = 900, 40
_SELDOM = 0.35  # of the games in which it could, or of its chances
_OFTEN_OFFERED = 0.2  # of games; a copy could learn little from a rarer move
_LATER = 0.3  # of a game's moves
_SCREENING = 0.15  # of an evaluation's usual games
# These are gains, as shares of a win.
_HOPELESS, _NEAR, _IMPROVES, _FAR_AHEAD = -0.25, -0.12, 0.03, 0.2
_MOST_VALUES = 6  # of a column that sorts cards into groups

Advance = Callable[[int], None]


@dataclass
class _Copy:
    about: StoredPursuit
    point: TrainingCase
    pursuit: Weights
    snapshot: Snapshot
    gains: list[Gain] = field(default_factory=list)
    """Before any training, and then after each rung."""

    @property
    def gain(self) -> float:
        return self.gains[-1].share

    @property
    def hope(self) -> float:
        """Its gain if it were to improve as much again."""
        return 2 * self.gain - self.gains[-2].share

    @property
    def is_promising(self) -> bool:
        improves = self.hope - self.gain > _IMPROVES
        return self.gains[-1].low > 0 or (improves and self.hope > _NEAR)

    @property
    def weights(self) -> Weights:
        return {"network": self.snapshot.network, PURSUIT: self.pursuit}


@dataclass
class Explorer:
    stages: Stages
    points: Sequence[TrainingCase]
    scale: float
    """Of the usual effort."""
    mixing: float
    incumbent: Snapshot
    earlier: list[Snapshot] = field(default_factory=list)
    """The incumbents that were replaced."""
    adopted: list[StoredPursuit] = field(default_factory=list)
    copies: list[_Copy] = field(default_factory=list)
    """Those that were trained from the present incumbent."""
    _evaluations: dict[tuple[int, str], Evaluation] = field(default_factory=dict)

    def explore(self) -> None:
        for number in range(1, _MOST_ROUNDS + 1):
            purpose = f"round {number}"
            self.copies = self._screened(purpose)
            best = self._halved(self.copies, purpose)
            if not best:
                later = self._later(purpose)
                self.copies += later
                best = self._halved(later, purpose)
            if not best or not self._is_adopted(best, purpose):
                return
            self.copies = []

    def _evaluation(self, point: TrainingCase) -> Evaluation:
        """Of the incumbent. It is kept, since it plays games to learn their length."""
        new = Evaluation(self.stages, self.incumbent.network, point, self.mixing)
        return self._evaluations.setdefault((len(self.earlier), point.key), new)

    def _later(self, purpose: str) -> list[_Copy]:
        """A move that fails as an opening may yet be good in the middle of a game."""
        later = []
        for copy in (each for each in self.copies if each.about.times == 1):
            lengths = self._evaluation(copy.point).lengths
            pursuit = {**copy.pursuit, "start": round(_LATER * float(lengths.mean()))}
            about = copy.about.model_copy(update={"is_late": True})
            later.append(_Copy(about, copy.point, pursuit, self.incumbent))
        self._judge(later, _SCREENING, purpose)
        return later

    def account(self) -> dict[str, Any]:
        """What was tried from the last incumbent, and the other players that are worth a look."""
        free = self._control() if self.copies else None
        control = free.gains[0] if free and free.gain < 0 else Gain()
        tried = [self._stored(each, control) for each in self.copies]
        committed = [each for each in self.copies if each.about.times > 1 and self._is_first(each)]
        ranked = sorted(committed, key=lambda each: (len(each.gains) < 3, -each.gain))
        plans: list[Weights] = [{"network": each.network} for each in self.earlier[::-1]]
        plans += [{**c.weights, "about": self._stored(c, control)} for c in ranked[:_MOST_PLANS]]
        if free and ranked:
            plans.append({"network": free.snapshot.network, "is_control": True})
        adopted = [each.model_dump() for each in self.adopted]
        return {"tried": tried, "adopted": adopted, "plans": plans}

    def near_misses(self, share: float) -> list[Practice]:
        """Pursuits that nearly kept up, though made blindly. They may pay at the right moment."""
        near = {
            each.about.move: each
            for each in sorted(self.copies, key=lambda each: each.gain)
            if each.about.times > 1 and each.gain > _NEAR
        }
        best = sorted(near.values(), key=lambda each: -each.gain)[:_MOST_NEAR]
        return [
            Practice(replace(c.point, share=share / len(best)), pursuit=c.pursuit) for c in best
        ]

    def _is_first(self, copy: _Copy) -> bool:
        return copy.point.key == self.points[0].key

    def _control(self) -> _Copy:
        """A trial's large steps unsettle any copy, so the others are judged beside a free one."""
        about = self.copies[0].about.model_copy(update={"move": "anything", "times": ALWAYS})
        free = _Copy(about, self.points[0], {}, self.incumbent)
        self._try(free, 0, lambda _: None)
        self._judge([free], 1, "a control")
        return free

    def _stored(self, copy: _Copy, control: Gain) -> dict[str, Any]:
        own = copy.gains[-1]
        value, error = own.value - control.value, math.hypot(own.error, control.error)
        gain = Gain(value=round(value, 5), error=round(error, 5), scale=own.scale)
        found = {"gain": gain, "games": copy.snapshot.games - self.incumbent.games}
        found["is_open"] = copy.is_promising or gain.high > 0
        return copy.about.model_copy(update=found).model_dump()

    def _steps(self, rung: int) -> int:
        """However little the effort, a copy that is trained at all gets a fair try."""
        return round(_RUNGS[rung][0] * max(self.scale, 1 if rung == 0 else 0.4))

    def _train(
        self, copy: _Copy, practice: Sequence[Practice], schedule: Schedule, advance: Advance
    ) -> Snapshot:
        """Some of its games are against the incumbent, or it might learn only to beat itself."""
        if not self._evaluation(copy.point).together:
            share = sum(each.case.share for each in practice) / len(practice)
            practice = [
                *practice,
                Practice(replace(copy.point, share=share), self.incumbent.network, copy.pursuit),
            ]
        schedule = replace(schedule, is_unaided=not self.stages.plan.roster.game.has_own_facts)
        return self.stages.train(practice, schedule, copy.snapshot, advance, 1, self.mixing)[0]

    def _judge(self, copies: Sequence[_Copy], share: float, purpose: str) -> None:
        for point in {each.point.key: each.point for each in copies}.values():
            here = [each for each in copies if each.point is point]
            gains = self._evaluation(point).gains([each.weights for each in here], share, purpose)
            for copy, gain in zip(here, gains, strict=True):
                copy.gains.append(gain)
                log.debug(
                    "%s, %s at %s: %+.3f", purpose, copy.about.words, point.case.values, gain.share
                )

    def _screened(self, purpose: str) -> list[_Copy]:
        """All are first played untrained. A move goes on once, and as often as does best."""
        last = len(self.points) - 1
        places = dict.fromkeys(round(last * n / (_MOST_POINTS - 1)) for n in range(_MOST_POINTS))
        most = round(_MOST_SCREENED * min(1, self.scale) ** 0.5)
        copies = [c for place in places for c in list(self._candidates(self.points[place]))[:most]]
        self._judge(copies, _SCREENING, purpose)
        best: dict[object, _Copy] = {}
        for copy in copies:
            key = copy.about.move, copy.about.times > 1
            other = best.setdefault(key, copy)
            if copy.point is other.point:
                is_better = copy.gain > other.gain
            else:  # The report's verdicts are for the first point.
                is_better = copy.gains[0].low > max(other.gains[0].value, _NEAR if key[1] else 0)
            best[key] = copy if is_better else other
        once = [each for each in best.values() if each.about.times == 1]
        others = [each for each in best.values() if each.about.times > 1 and each.gain > _HOPELESS]
        others.sort(key=lambda each: (each.gains[0].low <= 0, not each.about.column, -each.gain))
        share = min(1.0, self.scale)
        return once[: round(_NEGLECTED * share)] + others[: max(1, round(_OTHERS * share))]

    def _candidates(self, point: TrainingCase) -> Iterator[_Copy]:
        """Those that take a card come first. Their order does not go by their words."""
        roster = self.stages.seated(self.incumbent.network, self.mixing)
        player = roster.strategy("learned", replace(point.case, weights={}))
        players = [player] * players_of(point.settings)
        catalogue, uses, _ = kinds_in_play(roster.game, point.settings, players)
        fewest = max(1, _OFTEN_OFFERED * max((use.games for use in uses), default=0))
        kinds = [n for n in catalogue.by_move() if uses[n].games >= fewest]
        kinds = [n for n in kinds if not catalogue.kinds[n].gives_up]
        kinds.sort(key=lambda n: not catalogue.kinds[n].card)

        def copy(members: Sequence[int], times: int, move: str, column: str = "") -> _Copy:
            pursuit = catalogue.only(members) | {"times": times}
            moves = [key for n in members for key in catalogue.keys_of(n)]
            about = StoredPursuit(
                move=move, times=times, column=column, keys=moves, rules=point.key
            )
            return _Copy(about, point, pursuit, self.incumbent)

        for kind in (n for n in kinds if uses[n].games_made < _SELDOM * uses[n].games):
            yield copy([kind], 1, catalogue.kinds[kind].name)
        for (column, value), members in _groups(catalogue, kinds, point).items():
            yield copy(members, ALWAYS, value, column)
        for times in _TIMES:
            for kind in (n for n in kinds if _has_room(uses[n], times)):
                yield copy([kind], times, catalogue.kinds[kind].name)

    def _halved(self, running: Sequence[_Copy], purpose: str) -> _Copy | None:
        """The copy that ends surely ahead of the incumbent, if one does."""
        steps = sum(self._steps(rung) * (n or len(running)) for rung, (_, n) in enumerate(_RUNGS))
        what = f"Trying other plans for {self.stages.plan.title}"
        with progress(what, steps, "steps", quiet=not running) as advance:
            for rung, (_, most) in enumerate(_RUNGS):
                if most:
                    promising = (each for each in running if each.is_promising)
                    running = sorted(promising, key=lambda each: -each.hope)[:most]
                for copy in running:
                    self._try(copy, rung, advance)
                self._judge(running, 0.6 * (1 + rung), f"{purpose}, rung {rung}")
                best = max(running, key=lambda each: each.gain, default=None)
                if best and best.gain > _FAR_AHEAD:
                    break
        return best if best and best.gains[-1].low > 0 else None

    def _try(self, copy: _Copy, rung: int, advance: Advance) -> None:
        practice = [Practice(replace(copy.point, share=1.0), pursuit=copy.pursuit)]
        copy.snapshot = self._train(
            copy, practice, Schedule(self._steps(rung), is_trial=True), advance
        )

    def _is_adopted(self, copy: _Copy, purpose: str) -> bool:
        """It copies its own forced moves for a moment, and then plays freely at every point. It
        must beat the incumbent, and lose to none before that."""
        whole = sum(each.share for each in self.points)
        practice = [Practice(each) for each in self.points]
        practice += [Practice(replace(copy.point, share=whole), pursuit=copy.pursuit)]
        steps = round(_FREE_STEPS * max(self.scale, 0.3))
        with progress(f"Taking up “{copy.about.words}”", steps, "steps") as advance:
            free = self._train(
                copy, practice, Schedule(steps, adoption_steps=_ADOPTION_STEPS), advance
            )
        first, *others = (
            Evaluation(self.stages, rival.network, copy.point, self.mixing).gains(
                [{"network": free.network}], 2, purpose
            )[0]
            for rival in (self.incumbent, *self.earlier)
        )
        log.debug("Set free, it gains %s", [each.share for each in (first, *others)])
        if first.low <= 0 or any(each.high < 0 for each in others):
            return False
        self.adopted.append(StoredPursuit(**self._stored(copy, Gain())))
        self.earlier.append(self.incumbent)
        self.incumbent = free
        return True


def _has_room(use: Use, times: int) -> bool:
    """Whether the pursuit would differ both from ordinary play and from a smaller one."""
    if times == ALWAYS:
        return use.made < 2 * _SELDOM * use.chances and use.chances >= 2 * use.games
    return use.made < use.games * times / 2 and use.chances >= 1.5 * times * use.games


def _groups(
    catalogue: Catalogue, kinds: Sequence[int], point: TrainingCase
) -> dict[tuple[str, str], list[int]]:
    """The kinds that take a card, by each column of a few words, such as a faction."""
    cards, found = [number for number in kinds if catalogue.kinds[number].card], {}
    for column in word_columns(catalogue, point.settings):
        groups = cards_by(column, catalogue, point.settings)
        for value, every in groups.items() if len(groups) <= _MOST_VALUES else ():
            if 1 < len(members := [n for n in every if n in cards]) <= len(cards) / 2:
                found[column, value] = members
    return found
