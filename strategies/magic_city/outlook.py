"""What every decision starts from: the time left, the lead, and the best move found so far."""

from simulator.game import NO_MOVE
from simulator.kernels import kernel
from simulator.magic_city.letters import letter_count
from simulator.magic_city.piles import Pile
from simulator.magic_city.state import Player, Rules, Seat, Table
from simulator.records import Record
from strategies.magic_city.weights import Weights

_PRIOR_ROUNDS = 3  # the expected pace counts for as much as this many rounds seen
_SAFE_LEAD = 3.0  # with no time left, a lead of this much is as good as any


class Choice(Record):
    """The best move so far. Moves worth `ceiling` or more are left out, to find the next best."""

    move: int
    value: float
    ceiling: float


class Outlook(Record):
    left: float  # rounds to come after this one, up to the horizon
    uses: float  # how often a card gained now would be played
    hurry: float  # the value of one more market draw
    counters: int  # the sum of `Rating.counts` over my cards


@kernel
def consider(choice: Choice, move: int, value: float) -> None:
    """A first move is taken whatever its value, so that no weights leave a player without one."""
    better = (value > choice.value) & (value < choice.ceiling) | (choice.move == NO_MOVE)
    choice.move = move if better else choice.move
    choice.value = value if better & (value < choice.ceiling) else choice.value


@kernel
def look_ahead(look: Outlook, table: Table, me: Seat, rules: Rules, w: Weights) -> None:
    player = table.players[table.to_move]
    look.left = min(rounds_left(table, rules, w), abs(w.horizon))
    look.uses = max(0.0, look.left - w.lag) * w.cycle / max(letter_count(me.owned_letters), 5)
    standing = _lead(table, rules, w.worker_lead * look.left) / (_SAFE_LEAD + look.left)
    look.hurry = w.haste + w.hurry * max(-1.0, min(standing, 1.0))
    look.counters = _counts(me.hand, w) + _counts(me.deck, w)
    look.counters += _counts(player.discards, w) + _counts(player.played, w)


@kernel
def rounds_left(table: Table, rules: Rules, w: Weights) -> float:
    """Expected, from where the Election can still lie and how fast the market has moved."""
    if table.election_drawn:
        return 0.0
    draws_left = (max(rules.first_draw, table.draws + 1) + rules.last_draw) / 2 - table.draws
    expected = (1 + abs(w.pace) * rules.players / 2) * _PRIOR_ROUNDS
    rounds = draws_left * (table.rounds - 1 + _PRIOR_ROUNDS) / (max(table.draws, 0) + expected)
    return max(0.0, min(rounds - 0.5, rules.max_rounds - table.rounds))


@kernel
def _lead(table: Table, rules: Rules, per_worker: float) -> float:
    """Over the best rival, with what the workers on the board are yet to earn."""
    mine, best = 0.0, -1e9
    for seat in range(rules.players):
        prospects = table.scores[seat] + per_worker * at_work(table.players[seat])
        mine = prospects if seat == table.to_move else mine
        best = best if seat == table.to_move else max(best, prospects)
    return mine - best


@kernel
def at_work(player: Player) -> int:
    return player.workers - player.pool


@kernel
def _counts(pile: Pile, w: Weights) -> int:
    total = 0
    for place in range(pile.length):
        total += w.ratings[pile.cards[place]].counts
    return total


@kernel
def counters(counts: int, counted: int) -> int:
    """The points that some cards score, between them, for each one of a thing counted."""
    return counts >> 8 * counted & 255
