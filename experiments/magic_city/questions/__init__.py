"""Magic City's own questions (`docs/methods-magic-city.md`)."""

from experiments.magic_city.questions import challenges, parts, robustness, runaway, table, timer

QUESTIONS = (
    *challenges.QUESTIONS,
    *timer.QUESTIONS,
    *parts.QUESTIONS,
    *table.QUESTIONS,
    *robustness.QUESTIONS,
    runaway.RUNAWAY_LEADER,
)
