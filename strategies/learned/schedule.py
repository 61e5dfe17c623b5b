"""How the step size and the aims of a training change from its first step to its last."""

import math
from dataclasses import dataclass

from simulator.jit.records import new
from strategies.learned.gradient import Lesson

USUAL_STEPS = 2400  # for an effort of 1
MOVES_PER_STEP = 8192
LONGEST_GAME = 20_000  # moves; a player that has yet to learn may never end a game

_LEARNING_RATE = 0.005  # for up to the usual steps; a longer training gains from smaller ones
_UNAIDED_RATE = 3.2  # this and the next are multiples of that
_WARM_RATE = 0.5
_MOST_SHORT_RATE = 2.2  # a short training that starts from a copy gains from larger steps
_WARM_UP_STEPS = 50
_COPYING_SHARE, _MOST_COPYING_STEPS = 0.08, 400
_GAE_LAMBDA = 0.9
_ENTROPY_BONUS, _LOG_BARRIER, _LAST_SHARE = 0.05, 0.04, 0.08  # both fade to that share
_FIRST_FOR_WIN, _LAST_FOR_WIN = 0.3, 0.8


@dataclass(frozen=True)
class Schedule:
    steps: int
    copies: bool = False
    """It first copies a teacher."""
    is_warm: bool = False
    """It starts from trained weights, which smaller steps disturb less."""
    is_unaided: bool = False
    """The game has no `facts`. Its raw numbers are far from what matters, so steps are larger."""

    @property
    def copying_steps(self) -> int:
        return min(round(_COPYING_SHARE * self.steps), _MOST_COPYING_STEPS) * self.copies

    def left(self, step: int) -> float:
        """The share of self-play that is still to come."""
        return min(1.0, (self.steps - step) / (self.steps - self.copying_steps))

    def learning_rate(self, step: int) -> float:
        """It lingers near 0, so that bluffs and calls stop chasing each other and settle."""
        peak = _LEARNING_RATE * math.sqrt(math.sqrt(min(1.0, USUAL_STEPS / self.steps)))
        peak *= (_WARM_RATE if self.is_warm else 1) * min(1.0, (step + 1) / _WARM_UP_STEPS)
        if self.is_unaided:
            peak *= _UNAIDED_RATE
        elif self.copies:
            peak *= min(max(1.0, USUAL_STEPS / self.steps), _MOST_SHORT_RATE)
        return peak * self.left(step) * self.left(step)

    def lesson(self, step: int, payoffs: bool, win_size: float, points_size: float) -> Lesson:
        """Points teach more quickly at first, but winning is the aim."""
        left = self.left(step)
        fade = _LAST_SHARE + (1 - _LAST_SHARE) * left
        for_win = 0.0 if payoffs else _LAST_FOR_WIN + (_FIRST_FOR_WIN - _LAST_FOR_WIN) * left
        return new(
            Lesson,
            teacher=step < self.copying_steps,
            gae_lambda=_GAE_LAMBDA,
            entropy_bonus=_ENTROPY_BONUS * fade,
            log_barrier=_LOG_BARRIER * fade,
            win_weight=for_win / win_size,
            points_weight=(1 - for_win) / points_size,
        )
