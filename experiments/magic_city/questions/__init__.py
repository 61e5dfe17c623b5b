"""Magic City's own questions (`docs/methods-magic-city.md`)."""

from experiments.magic_city.questions import (
    ceilings,
    parts,
    prices,
    robustness,
    runaway,
    table,
    timer,
)

QUESTIONS = (
    *prices.QUESTIONS,
    ceilings.CEILINGS,
    *timer.QUESTIONS,
    *parts.QUESTIONS,
    *table.QUESTIONS,
    *robustness.QUESTIONS,
    *runaway.QUESTIONS,
)
