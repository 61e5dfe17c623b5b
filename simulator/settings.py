"""A game's rule parameters: what an experiment can set and sweep."""

from collections.abc import Iterator
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

FOR_KEY = "for a key"  # the context of a dump that weights are known by, and that nobody reads


class Settings(BaseModel):
    """Subclass it with one `parameter` for each rule value. It must tell `players`."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)
    added_later: ClassVar[tuple[str, ...]] = ()
    """Parameters that earlier runs lack. At their defaults the game is as it was."""
    only_reported: ClassVar[tuple[str, ...]] = ()
    """Parameters that change no game, so that nobody need train for them."""

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Each parameter that does not go with the others, and why."""
        return iter(())

    def resolved(self, leave_out: set[str] | None = None) -> dict[str, Any]:
        """Every value in force, with the defaults that depend on other values worked out."""
        return self.model_dump(mode="json", exclude=leave_out)


def parameter(default: Any, about: str, low: float | None = None, high: float | None = None) -> Any:
    """A rule value with its default, its meaning in a few words, and its limits."""
    return Field(default, description=about, ge=low, le=high)
