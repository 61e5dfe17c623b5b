"""Why a function cannot be compiled, and how to write it, in a designer's words."""

import re

from simulator.jit.kernels import Kernel


def explained(function: Kernel, line: int, complaint: str) -> tuple[int, str]:
    lines = re.sub(r"\x1b\[[0-9;]*m", "", complaint).splitlines()
    telling = (line.strip() for line in lines if line.strip() and not line.startswith("Failed in"))
    return line, re.sub(r"Record\(.*\)", "a record", next(telling, "numba gave no reason"))[:200]
