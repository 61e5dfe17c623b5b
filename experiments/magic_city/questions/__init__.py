"""Magic City's own questions (`docs/methods.md`).

A case that the rules refuse, such as a deck too small for four players, is left out. A fork changes
one seat, drawn by lot and the same in every case, and has the one arm `subject`; join its cases on
`game_id` to get the pairs. Each module tells its tables' own columns.
"""

from experiments.magic_city.questions import (
    parts,
    prices,
    robustness,
    runaway,
    table,
    timer,
)

QUESTIONS = (
    *prices.QUESTIONS,
    *timer.QUESTIONS,
    *parts.QUESTIONS,
    *table.QUESTIONS,
    *robustness.QUESTIONS,
    *runaway.QUESTIONS,
)
