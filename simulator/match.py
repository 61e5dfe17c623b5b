"""One game, stepped from Python: for replays, referees, debugging and invariant checks."""

from typing import Any, cast

from simulator.engine import engine_of
from simulator.errors import IllegalMove
from simulator.game import OVER, Game, players_of
from simulator.hooks import Moves
from simulator.jit.records import as_numpy, new
from simulator.luck import FIRST_PLAYER, Stream, luck_of, start_stream
from simulator.settings import Settings


class Match:
    """The game that a sweep with this seed plays on this deal, with the same luck."""

    def __init__(self, game: Game, settings: Settings, seed: int = 1, deal: int = 0) -> None:
        self.game, self.settings, self.engine = game, settings, engine_of(game)
        self.rules = game.packed(settings)
        self.state = cast(Any, new(game.state))
        self.table: Any = self.state.table
        self.rngs = [new(Stream) for _ in range(players_of(settings))]
        luck = luck_of(seed, deal)
        for seat, rng in enumerate(self.rngs):
            start_stream(rng, luck, FIRST_PLAYER - seat)
        self.engine.set_up.run(self.state, self.rules, luck)

    @property
    def over(self) -> bool:
        return bool(self.table.to_move == OVER)

    @property
    def scores(self) -> list[int]:
        return [int(score) for score in self.table.scores[: len(self.rngs)]]

    @property
    def view(self) -> tuple[Any, Any, Any]:
        """(table, me, rules), as the seat to move is handed them."""
        return self.table, self.state.seats[self.table.to_move], self.rules

    def legal_moves(self) -> list[int]:
        moves = new(Moves)
        count = 0 if self.over else self.engine.legal_moves.run(*self.view, moves)
        return list(as_numpy(moves.items)[:count].tolist())

    def describe(self, move: int, before: Any = None) -> str:
        """In words, a move from the present state or from an earlier one."""
        describe_move, state = self.game.describe_move, self.state if before is None else before
        return describe_move(state, self.settings, move) if describe_move else f"move {move}"

    def apply(self, move: int) -> None:
        if not self.engine.step.run(self.state, self.rules, move):
            raise IllegalMove(move)

    def imagined(self, rng: Stream) -> Any:
        """A state that the seat to move cannot tell from the true one."""
        world = new(self.game.state)
        self.engine.imagine.run(*self.view, rng, world)
        return world
