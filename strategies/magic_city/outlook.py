"""What decisions start from: the time left, the lead, and what my cards count."""

from simulator.cards.piles import Pile
from simulator.jit.kernels import kernel
from simulator.jit.primitives import either
from simulator.magic_city.state import Player, Rules, Seat, Table
from simulator.magic_city.view import my_player
from strategies.magic_city.tables import STAGES, STAGES_A_ROUND, Stage
from strategies.magic_city.weights import Weights

_PRIOR_ROUNDS = 3  # the expected pace counts for as much as this many rounds seen
_SAFE_LEAD = 3.0  # with no time left, a lead of this much is as good as any


@kernel
def stage_now(table: Table, rules: Rules, w: Weights) -> Stage:
    """By the rounds to come: from where the Election can lie, and how fast the market has moved."""
    draws_left = (max(rules.first_draw, table.draws + 1) + rules.last_draw) / 2 - table.draws
    expected = (1 + abs(w.pace) * rules.players / 2) * _PRIOR_ROUNDS
    rounds = draws_left * (table.rounds - 1 + _PRIOR_ROUNDS) / (max(table.draws, 0) + expected)
    last = either(table.election_drawn, 0, (rules.max_rounds - table.rounds) * STAGES_A_ROUND)
    return w.tables.stages[max(0, min(int(rounds * STAGES_A_ROUND) - 1, last, STAGES - 1))]


@kernel
def hurry(table: Table, rules: Rules, w: Weights, stage: Stage) -> float:
    """The points that one more market draw is worth.

    A short game suits only a leader, and less so one whose workers will widen the lead.
    """
    rival = _best_rival(table, rules)
    lead = table.scores[table.to_move] - table.scores[rival]
    edge = at_work(my_player(table)) - at_work(table.players[rival])
    standing = (lead - w.worker_lead * edge * stage.left) / (_SAFE_LEAD + stage.left)
    return w.haste + abs(w.hurry) * max(-1.0, min(standing, 1.0 * (lead > 0)))


@kernel
def _best_rival(table: Table, rules: Rules) -> int:
    best = 1 if table.to_move == 0 else 0
    for seat in range(1, rules.players):
        best = seat if (seat != table.to_move) & (table.scores[seat] > table.scores[best]) else best
    return best


@kernel
def at_work(player: Player) -> int:
    return player.workers - player.pool


@kernel
def owned_counts(table: Table, me: Seat, w: Weights) -> int:
    """The sum of `Rating.counts` over my cards outside the reserve."""
    player = my_player(table)
    seen = _counts(player.discards, w) + _counts(player.played, w)
    return seen + _counts(me.hand, w) + _counts(me.deck, w)


@kernel
def _counts(pile: Pile, w: Weights) -> int:
    total = 0
    for place in range(pile.length):
        total += w.tables.ratings[pile.cards[place]].counts
    return total


@kernel
def points_per(counts: int, counted: int) -> int:
    """The points that some cards score, between them, for each one of a thing counted."""
    return counts >> 8 * counted & 255
