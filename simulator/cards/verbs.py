"""From a game's table of effect verbs to the one kernel that carries out any step."""

from collections.abc import Mapping
from typing import Any

from simulator.jit.kernels import Kernel, kernel


def dispatcher(functions: Mapping[int, Kernel]) -> Kernel:
    """(state, rules, step). Compiled code cannot look a function up, so it halves the table."""
    verbs = sorted(functions)
    if len(verbs) == 1:
        return functions[verbs[0]]
    middle = verbs[len(verbs) // 2]
    lower = dispatcher({verb: functions[verb] for verb in verbs if verb < middle})
    upper = dispatcher({verb: functions[verb] for verb in verbs if verb >= middle})

    @kernel
    def dispatch(state: Any, rules: Any, step: Any) -> Any:
        return lower(state, rules, step) if step.verb < middle else upper(state, rules, step)

    return dispatch
