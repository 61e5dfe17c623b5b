"""Workers: what a round on each spot is worth, and where to place, recall and move."""

from simulator.kernels import kernel
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.effects import PER_WORKER
from simulator.magic_city.letters import count_of, letter_count
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import NO_CARD, SPOTS, Player, Rules, Seat, Table
from simulator.primitives import lowest_bit
from simulator.records import Array, Record, array
from strategies.magic_city.goals import lacking, open_quest
from strategies.magic_city.outlook import Choice, Outlook, consider, counters
from strategies.magic_city.weights import NEVER, Weights

_NOT_YET_ON_SALE = 0.4  # what a market row is worth to a quest before its letter turns up


class Board(Record):
    """The value of a place on each spot, over the rounds that a player plans for."""

    values: Array[float] = array(SPOTS)


@kernel
def rate_spots(board: Board, player: Player, rules: Rules, w: Weights, look: Outlook) -> float:
    """For any player, from what all can see. Returns the rounds planned for."""
    span = min(look.left + 1, w.patience)
    presence = w.presence + w.worker_synergy * counters(look.counters, PER_WORKER)
    for spot in range(SPOTS):
        rate = w.spot_rate[spot] + w.spot_rate_per_round[spot] * look.left
        rate += w.spot_rate_per_use[spot] * look.uses + w.spot_draws[spot] * look.hurry
        board.values[spot] = span * (presence + (rate if spot < s.MARKET_1 else max(rate, 0.0)))
    idle = _idle_spots(player, rules)
    while idle:
        board.values[lowest_bit(idle)] = span * presence
        idle &= idle - 1
    return span


@kernel
def _idle_spots(player: Player, rules: Rules) -> int:
    """A bit for each spot that has no more to give, or whose price is out of reach."""
    idle = (player.workers >= rules.max_workers) << s.HIRE
    if rules.cumulative_sizes:
        idle |= (rules.hand_size + player.hand_gain >= rules.max_hand_size) << s.HAND_SIZE
        full = rules.reserve_size + player.reserve_gain >= rules.max_reserve_size
        idle |= full << s.RESERVE_SIZE
    purse = _purse(player, rules)
    for row in range(3):
        idle |= (rules.market_costs[row] > purse) << s.MARKET_1 + row
    return idle


@kernel
def _purse(player: Player, rules: Rules) -> int:
    """The cards that are usually left in hand to pay with."""
    hand = view.hand_limit(player, rules)
    return max(hand - rules.plays_per_round - view.holds(player, s.EXTRA_CARD), hand // 2)


@kernel
def rate_my_spots(
    board: Board, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    player = view.my_player(table)
    span = rate_spots(board, player, rules, w, look)
    if open_quest(me):
        _favour_quest(board, table, me, rules, span * w.quest_spot * me.quest_lure)
    if w.abstains:
        board.values[s.FREE_CARD] = NEVER


@kernel
def _favour_quest(board: Board, table: Table, me: Seat, rules: Rules, lure: float) -> None:
    """A quest may need a larger reserve, and letters from the market."""
    player = view.my_player(table)
    limit = view.reserve_limit(player, rules)
    if not rules.cumulative_sizes:
        limit -= view.holds(player, s.RESERVE_SIZE)
    if letter_count(me.quest) > limit and not _idle_spots(player, rules) >> s.RESERVE_SIZE & 1:
        board.values[s.RESERVE_SIZE] += lure
    if lacking(me):
        board.values[s.FREE_CARD] += lure * _supply(table, me, rules, 0)
        for row in range(4):
            if view.price(player, rules, row) <= _purse(player, rules):
                board.values[s.MARKET_1 + row] += lure * _supply(table, me, rules, row)


@kernel
def _supply(table: Table, me: Seat, rules: Rules, row: int) -> float:
    start, stop = view.slots_of(rules, row)
    for slot in range(start, stop):
        card = view.card_at(table, slot)
        if card != NO_CARD and count_of(lacking(me), rules.designs[card].type):
            return 1.0
    return _NOT_YET_ON_SALE


@kernel
def placing_value(board: Board, table: Table, spot: int) -> float:
    """A double takes two workers, and a second place on a spot adds less than the first."""
    shared = (table.full | view.my_player(table).held) >> spot & 1
    return min(board.values[spot], board.values[spot] * (1 - 0.5 * shared))


@kernel
def best_place(board: Board, table: Table, spots: int) -> tuple[int, float]:
    """The best of some spots, and its value: NEVER if there is none."""
    best, most = lowest_bit(spots), NEVER
    while spots:
        spot = lowest_bit(spots)
        spots &= spots - 1
        value = placing_value(board, table, spot)
        best, most = (spot if value > most else best), max(value, most)
    return best, most


@kernel
def weakest_place(board: Board, spots: int) -> tuple[int, float]:
    weakest, least = lowest_bit(spots), -NEVER
    while spots:
        spot = lowest_bit(spots)
        spots &= spots - 1
        weakest = spot if board.values[spot] < least else weakest
        least = min(board.values[spot], least)
    return weakest, least


@kernel
def recalling_value(board: Board, player: Player, w: Weights, spot: int, next_best: float) -> float:
    """A recall pays only by freeing a worker for a better spot, when none is in the pool."""
    loss = board.values[spot]
    return w.recall * (next_best - loss) if player.pool == 0 and next_best > loss else -loss - 0.1


@kernel
def next_best_place(board: Board, table: Table, me: Seat) -> float:
    """The value of the spot that one more worker would go to."""
    return best_place(board, table, view.open_spots(table, me, view.my_player(table), 1))[1]


@kernel
def consider_placing(choice: Choice, board: Board, table: Table, me: Seat, cost: float) -> None:
    spots = view.placeable(table, me)
    while spots:
        spot = lowest_bit(spots)
        spots &= spots - 1
        consider(choice, move_of(m.PLACE, spot), placing_value(board, table, spot) - cost)


@kernel
def consider_recalling(
    choice: Choice, board: Board, table: Table, me: Seat, w: Weights, cost: float
) -> None:
    player = view.my_player(table)
    if player.held:
        spot = weakest_place(board, player.held)[0]
        value = recalling_value(board, player, w, spot, next_best_place(board, table, me))
        consider(choice, move_of(m.RECALL, spot), value - cost)


@kernel
def choose_move(choice: Choice, board: Board, table: Table, me: Seat) -> None:
    player = view.my_player(table)
    held = player.held
    while held:
        source = lowest_bit(held)
        held &= held - 1
        targets = view.destinations(table, me, player, source)
        if targets:
            target, value = best_place(board, table, targets)
            consider(choice, move_of(m.MOVE, source, target), value - board.values[source])
