"""Working out the tables: what spots, cards and challenges are worth at each stage of a game."""

from simulator.engine import engine_of
from simulator.jit.kernels import kernel
from simulator.jit.primitives import highest_bit, lowest_bit
from simulator.magic_city import GAME
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.letters import letter_count
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Rules
from strategies.magic_city.ratings import SIZE_UNIT, rate_designs
from strategies.magic_city.tables import LOW_SPOTS, MOST_COST, STAGES, STAGES_A_ROUND, Stage
from strategies.magic_city.texts import MOVES_THE_MARKET, usual_points
from strategies.magic_city.values import ILLEGAL, NEVER, value_of
from strategies.magic_city.weights import Weights

_USUAL_PURCHASES = 2


def prepare(weights: Weights, rules: Rules) -> None:
    weights.step = engine_of(GAME).step.address
    engine_of(GAME).compile(fill_tables, (Weights, Rules), "the card ratings").run(weights, rules)


@kernel
def fill_tables(w: Weights, rules: Rules) -> int:
    tables = w.tables
    rate_designs(w, rules)
    tables.combo, tables.discount = value_of(w.combo), value_of(w.discount)
    tables.take_point = value_of(1 + w.take_point * tables.rival_share)
    for purse in range(MOST_COST + 1):
        for row in range(3):
            tables.too_dear[purse] |= (rules.market_costs[row] > purse) << s.MARKET_1 + row
    for number in range(rules.challenge_count):
        tables.prizes[number] = value_of(w.challenge * rules.challenges[number].points)
        tables.sizes[number] = letter_count(rules.challenges[number].letters)
    for number in range(STAGES):
        _time_stage(tables.stages[number], number / STAGES_A_ROUND, rules, w)
        _rate_spots(tables.stages[number], rules, w)
        _rate_cards(tables.stages[number], rules, w)
    return 0


@kernel
def _time_stage(stage: Stage, left: float, rules: Rules, w: Weights) -> None:
    stage.left, stage.span = left, min(left + 1, abs(w.patience))
    turnover = w.cycle * rules.plays_per_round / 2 / (rules.draft_size + _USUAL_PURCHASES)
    stage.uses = max(0.0, left - w.lag) * min(turnover, 1.0)
    stage.hire = value_of(w.hire * SIZE_UNIT * w.hire_spot * left)
    stage.discard = value_of(w.discard * min(left, 1.0) / (rules.players - 1))
    stage.knock = value_of(w.knock * min(left, 1.0) * w.tables.rival_share)
    stage.presence = value_of(w.presence * stage.span)
    stage.per_worker = value_of(w.worker_synergy * stage.span)
    stage.per_reserve_card = value_of(w.reserve_synergy * stage.uses)
    stage.per_challenge = value_of(w.challenge_synergy * stage.uses)


@kernel
def _rate_spots(stage: Stage, rules: Rules, w: Weights) -> None:
    for spot in range(s.SPOTS):
        stage.spots[spot] = value_of(stage.span * _spot_rate(spot, stage, rules, w))
        says = rules.texts.of[s.SPOT_TEXTS + spot].verbs
        if w.abstains and (says & MOVES_THE_MARKET if says else spot == s.FREE_CARD):
            stage.spots[spot] = NEVER
    _rate_sets(stage, 0, 0, LOW_SPOTS)
    _rate_sets(stage, 1 << LOW_SPOTS, LOW_SPOTS, highest_bit(rules.lists.spots) + 1 - LOW_SPOTS)


@kernel
def _rate_sets(stage: Stage, start: int, first_spot: int, count: int) -> None:
    """Each set of so many spots, in the run of the tables that starts there."""
    best, worst = stage.best_spot, stage.worst_spot
    best[start] = worst[start] = ILLEGAL
    for spots in range(1, 1 << max(0, count)):
        spot, others = first_spot + lowest_bit(spots), start + (spots & spots - 1)
        best[start + spots] = max(best[others], spot + stage.spots[spot])
        worst[start + spots] = max(worst[others], spot - stage.spots[spot])


@kernel
def _spot_rate(spot: int, stage: Stage, rules: Rules, w: Weights) -> float:
    """What one round on a spot brings in, by the end of the game."""
    if rules.lists.own_spots >> spot & 1:
        return w.score_spot * usual_points(rules.texts, rules.texts.starts[s.SPOT_TEXTS + spot])
    if spot in (s.HAND_SIZE, s.RESERVE_SIZE):
        size = w.hand_spot if spot == s.HAND_SIZE else w.reserve_spot
        return SIZE_UNIT * size * (stage.left if rules.cumulative_sizes else min(stage.left, 1.0))
    if spot == s.HIRE:
        return SIZE_UNIT * w.hire_spot * stage.left
    if spot == s.EXTRA_CARD:
        return w.extra_card_spot * min(1.0, rules.hand_size / (rules.plays_per_round + 1))
    if spot == s.SCORE:
        return w.score_spot * rules.spot_points
    if spot == s.FREE_CARD:
        return w.free_card_spot * w.tables.spread * stage.uses + w.haste
    if s.MARKET_1 <= spot <= s.GENERIC_MARKET:
        return _market_rate(spot - s.MARKET_1, stage, rules, w)
    return w.turn_order_spot if spot == s.TURN_ORDER else w.swap_spot


@kernel
def _market_rate(row: int, stage: Stage, rules: Rules, w: Weights) -> float:
    """Buying is optional, so no space is worth less than nothing. It buys no generics."""
    if row == 3 or w.abstains:
        return 0.0
    choice = (w.market_1_spot, w.market_2_spot, w.market_3_spot)[row] * w.tables.spread
    return max(0.0, choice * stage.uses + w.haste - card_cost(rules, w) * rules.market_costs[row])


@kernel
def card_cost(rules: Rules, w: Weights) -> float:
    """Of paying one card from the hand: nothing, if it would be discarded anyway."""
    return 0.0 if rules.discard_hand else w.card_cost


@kernel
def _rate_cards(stage: Stage, rules: Rules, w: Weights) -> None:
    """A card in the reserve has its effect there, and is out of the deck for better or worse."""
    for card in range(rules.design_count):
        rating = w.tables.ratings[card]
        gain = (rating.worth - w.tables.threshold) * stage.uses
        stage.gaining[card] = value_of(w.gain * gain)
        parked = w.reserving + rating.lasting * stage.left - w.thinning * gain
        stage.reserving[card] = value_of(parked) + move_of(m.RESERVE, card)
