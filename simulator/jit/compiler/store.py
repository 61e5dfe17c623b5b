"""Compiled kernels on disk, filed under a hash of all that went into them.

numba's own cache misses edits to a callee or a constant in another file, and then serves old code.
"""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simulator.jit.cache import KERNELS


@cache
def _toolchain() -> str:
    """A hash of the compiler, our use of it, and the processor that it compiles for."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    # joblib gives its workers a number of threads, which changes no machine code.
    names = os.environ.keys() - {"NUMBA_NUM_THREADS"}
    settings = sorted((name, os.environ[name]) for name in names if name.startswith("NUMBA_"))
    machine = cpu_target.target_context.codegen().magic_tuple()
    facts = (sources, settings, machine, numba.__version__, sys.version)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


class _Loader(pickle.Unpickler):
    """numba would import each function's module again, but the same code may since have moved to
    a user's file of another name. Compiled code never reads that module."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if name != "_rebuild_env":
            return found
        return lambda home, *rest: found(home if home in sys.modules else "builtins", *rest)


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """One kernel's file."""

    def __init__(self, name: str, on_miss: Callable[[], None]) -> None:
        self._name = f"{name}_{_toolchain()}"
        self._on_miss = on_miss

    def load_overload(self, sig: object, target_context: Any) -> Any:
        payload = KERNELS.read(self._name)
        if payload is None:
            self._on_miss()
            return None
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *_Loader(io.BytesIO(payload)).load())

    def save_overload(self, sig: object, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            KERNELS.write(self._name, serialize.dumps(result._reduce()))
