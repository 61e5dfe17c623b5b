"""The one place where kernels are compiled. Importing it imports numba."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from simulator.errors import PlayError
from simulator.jit.compiler import intrinsics, linking
from simulator.jit.compiler.intrinsics import install_vectors
from simulator.jit.compiler.linking import short_errors
from simulator.jit.compiler.store import KernelCache
from simulator.jit.hashes import cache_key
from simulator.jit.kernels import Kernel, reachable
from simulator.jit.records import dtype_of

log = logging.getLogger("balance.compile")


@dataclass(frozen=True)
class Compiled:
    """A kernel as machine code: `run` it from Python, or `call` its address from a kernel."""

    run: Callable[..., Any]
    address: int
    uncompiled: Kernel


def compiled(function: Kernel, arguments: Sequence[type], what: str) -> Compiled:
    """Compile a kernel that takes these records and ints, or load it from the cache.

    It must return a whole number. `what` names it while the user waits.
    """
    with global_compiler_lock:
        return _compiled(function, tuple(arguments), what)


@cache
def _compiled(function: Kernel, arguments: tuple[type, ...], what: str) -> Compiled:
    layouts = [None if kind is int else dtype_of(kind).descr for kind in arguments]
    key = cache_key(function, layouts)
    for code in (each.__code__ for each in reachable(function)):
        PlayError.loaded[code.co_name, code.co_code] = code
    name = re.sub(r"\W+", "_", function.__name__, flags=re.ASCII)[:60] + "_" + key[:24]
    dispatcher = CPUDispatcher(
        linking.renamed(function, name),
        targetoptions={"nopython": True, "nogil": True, **linking.options(function)},
        pipeline_class=linking.WholeProgram,
    )

    def before_compiling() -> None:
        _prepare_numba()
        log.info("Compiling %s", what)
        linking.declare_callees(function)

    dispatcher._cache = KernelCache(name, on_miss=before_compiling)
    argument_types = tuple(map(linking.type_of, arguments))
    with short_errors(function, argument_types):
        dispatcher.compile(types.int64(*argument_types))
    dispatcher.disable_compile()
    result = dispatcher.overloads[argument_types]
    # `print` needs its function's environment, and without it returns with Python's lock held.
    for environment in (
        result._find_referenced_environments() if dispatcher.stats.cache_misses else ()
    ):
        result.library.codegen.set_env(environment.env_name, environment)
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return Compiled(dispatcher, address, function)


@cache
def _prepare_numba() -> None:
    log.info("New code is turned into machine code once, and kept for later runs.")
    intrinsics.install()
    install_vectors()
