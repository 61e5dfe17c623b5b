"""The kinds of move at one point, as the manifest keeps them in a case's `notes`."""

from typing import Any

from pydantic import BaseModel

from reports.manifest import Manifest, StoredCase
from simulator.forks.kinds import NO_PEERS

QUESTION = "moves"
WORTH, USE = "move_worth.", "move_use."


class Kind(BaseModel):
    words: str
    name: str
    """The words, less numbers that a rule may change, so that it is the same at every point."""
    peers: int = NO_PEERS
    """It competes with the kinds that have the same number."""
    ease: int = 0
    """How often random play was offered it."""
    sheet: str = ""
    card: str = ""
    """The row of that sheet for which it stands."""
    gives_up: bool = False
    """A card, or the chance to do something; so it is no fault if nobody wants to."""

    @property
    def title(self) -> str:
        return self.card or self.name

    def is_named_by(self, figure: str) -> bool:
        return figure.partition(".")[2] in (self.title, self.name, self.words)


class Catalogue(BaseModel):
    kinds: list[Kind]
    """In the order of the table's `kind` column."""
    left_out: list[str] = []
    """The rarest, where there were too many."""
    keys: list[int] = []
    found: list[int] = []
    arms: int = 0
    wanted: int = 0
    lapse: int = 0
    """This and the four before it are as in `Kinds`."""


def cells_of(manifest: Manifest, case: StoredCase, kind: Kind) -> dict[str, Any]:
    """What its card's row says in this case; nothing, if it stands for no card."""
    rows = manifest.rows_of(case, kind.sheet) if kind.card else []
    row = next((each for each in rows if each["name"] == kind.card), {})
    return {column: cell for column, cell in row.items() if column != "name"}
