"""Notable games written out move by move, as a run folder keeps them (`docs/playing.md`)."""

from pydantic import BaseModel, model_validator

PLAYTHROUGH_FORMAT = 1

Rows = list[list[str]]  # A row is a label and its cells, or one line alone.


class StoredStep(BaseModel):
    """A move, and the table after it. A game's first step is its set-up, which has no seat."""

    seat: int | None = None
    words: str = ""
    why: str = ""
    others: list[str] = []
    """The other moves that the player weighed; `why` leads into them."""
    lead: str = ""
    events: list[str] = []
    table: Rows
    seats: list[Rows]


class Playthrough(BaseModel):
    point: int
    game_id: int
    players: list[str]
    steps: list[StoredStep]
    chances: dict[int, list[float]]
    """After some of the steps, each seat's chance to win, from the view of the seat to move."""
    playouts: int
    """Behind each of those."""
    wins: list[float]
    result: str

    @model_validator(mode="after")
    def _fits_together(self) -> "Playthrough":
        by_seat = [self.wins, *self.chances.values()]
        if not self.players or any(len(each) != len(self.players) for each in by_seat):
            raise ValueError("it needs a chance for each player")
        if not all(0 <= step < len(self.steps) - 1 for step in self.chances):
            raise ValueError("it has a chance for a step that it lacks")
        if len(self.steps) < 2 or (self.chances and self.playouts < 1):
            raise ValueError("it needs moves, and playouts behind its chances")
        return self


class Playthroughs(BaseModel):
    format: int = PLAYTHROUGH_FORMAT
    run: int
    """A checksum of what was played, by which a file left by another run is known."""
    games: list[Playthrough]
