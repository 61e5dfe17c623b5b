"""One game of a series, played again move by move."""

from collections.abc import Iterator

from experiments.plugin.cases import Series, seatings
from experiments.plugin.cast import Cast
from simulator.game import players_of
from simulator.jit.kernels import plainly
from simulator.jit.records import clone
from simulator.match import Match
from strategies.strategy import Bot


class Replay:
    """With `uncompiled`, a user's strategies run as plain Python, for a debugger."""

    def __init__(
        self, cast: Cast, series: Series, point: int, game_id: int, uncompiled: bool = False
    ) -> None:
        case, self.uncompiled = series.cases[point], uncompiled
        settings = case.settings(cast.game)
        lineup = case.lineup(players_of(settings))
        orders = seatings(lineup)
        self.seated = [lineup[place] for place in orders[game_id % len(orders)]]
        deal = game_id // len(orders) if series.mirrored else game_id
        self.match = Match(cast.game, settings, case.seed_in(series.seed), deal)
        self.bots = [
            Bot(cast.strategy(name, case), cast.game, self.match.rules) for name in self.seated
        ]

    def next_move(self) -> int:
        seat = int(self.match.table.to_move)
        bot = self.bots[seat]
        uncompiled = self.uncompiled and bot.strategy.is_users
        return plainly(bot.move)(self.match.view, self.match.rngs[seat], uncompiled)

    def lines(self) -> Iterator[str]:
        """Plays the game, telling it in its own words. The last line has the scores."""
        match, narrate = self.match, self.match.game.narrate or (lambda *_: ())
        yield from (f"seat {seat}: {name}" for seat, name in enumerate(self.seated))
        yield from narrate(None, match.state, match.settings)
        while not match.over:
            before, move = clone(match.state), self.next_move()
            match.apply(move)
            words = match.describe(move, before)
            yield f"{match.table.turns}. seat {before.table.to_move} {words}"
            yield from narrate(before, match.state, match.settings)
        yield "scores: " + " ".join(map(str, match.scores))
