"""The Python API: `run`, `open_run` and what they return or raise. All else here is private."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from experiments.files import errors

if TYPE_CHECKING:
    from experiments.api import Results, open_run, run
    from experiments.files.errors import BadInput, BalanceError

__all__ = ["BadInput", "BalanceError", "Results", "open_run", "run"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `balance --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    pass

    for package in ("simulator", "strategies", "reports"):
        found = find_spec(package)
        if found and found.origin and Path(found.origin).parent.parent != Path(__file__).parents[1]:
            raise ImportError(f"{found.origin} hides balance's own {package!r}; rename it")
    from experiments import api

    return getattr(errors if hasattr(errors, name) else api, name)


def __dir__() -> list[str]:
    return __all__
