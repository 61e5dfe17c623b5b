"""Compiled kernels on disk, filed under a hash of all that went into them.

numba's own cache misses edits to a callee or a constant in another file, and then serves old code.
"""

import contextlib
import hashlib
import io
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simulator.jit.hashes import cache_folder

_KEEP_SECONDS = 30 * 24 * 3600
_SUFFIX = ".kernel"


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
    """One kernel's file. Where nothing can be read or written, the kernel is compiled afresh."""

    def __init__(self, name: str, on_miss: Callable[[], None]) -> None:
        self._path = cache_folder() / f"{name}_{_toolchain()}{_SUFFIX}"
        self._on_miss = on_miss

    def load_overload(self, sig: object, target_context: Any) -> Any:
        payload = self._read()
        if payload is None:
            self._on_miss()
            return None
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *_Loader(io.BytesIO(payload)).load())

    def _read(self) -> bytes | None:
        try:
            data = self._path.read_bytes()
        except OSError:
            return None
        with contextlib.suppress(OSError):
            self._path.touch()
        digest, payload = data[:32], data[32:]
        return payload if hashlib.sha256(payload).digest() == digest else None

    def save_overload(self, sig: object, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        payload = serialize.dumps(result._reduce())
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(
                dir=cache_folder(), suffix=_SUFFIX, delete=False
            ) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            Path(file.name).replace(self._path)
            _clear_out_unused()


@cache
def _clear_out_unused() -> None:
    for path in cache_folder().glob(f"*{_SUFFIX}"):
        if path.stat().st_mtime < time.time() - _KEEP_SECONDS:
            path.unlink()
