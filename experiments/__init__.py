"""The Python API: `run`, `open_run` and what they return or raise. All else here is private."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.api import Results, open_run, run
    from experiments.errors import BadInput, BalanceError

__all__ = ["BadInput", "BalanceError", "Results", "open_run", "run"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `balance --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from experiments import api, errors

    return getattr(errors if hasattr(errors, name) else api, name)


def __dir__() -> list[str]:
    return __all__
