"""What each design and spot is worth under a set of rules, from effects and never from names."""

from simulator.engine import engine_of
from simulator.kernels import kernel
from simulator.magic_city import GAME
from simulator.magic_city import effects as verb
from simulator.magic_city import state as s
from simulator.magic_city.letters import EVENT, HIRELING, POLITICS
from simulator.magic_city.state import Design, Rules, Step
from strategies.magic_city.weights import (
    DRAW_TO_PLAY,
    GAIN_FROM,
    NEVER,
    PER,
    RISKY,
    Rating,
    Weights,
)

SIZE_UNIT = 0.1  # the size and hire weights are in tenths of a point a round
_USUAL_TERMS = 2  # every card is given at least this many, so that the loop over them is regular
_UNWANTED = -100.0


def prepare(weights: Weights, rules: Rules) -> None:
    engine_of(GAME).compile(rate_all, (Weights, Rules), "the card ratings").run(weights, rules)


@kernel
def rate_all(w: Weights, rules: Rules) -> int:
    w.rival_share = 1 / (1 + abs(w.crowd) * (rules.players - 2))
    for card in range(rules.design_count):
        _rate_effect(w.ratings[card], rules.designs[card], w)
        _rate_owning(w.ratings[card], rules.designs[card], rules, w)
    mean, spread = _mean_and_spread(w, rules)
    w.bar = mean + w.standard * spread
    _rate_board(w, rules)
    _rate_markets(w, rules, spread)
    for card in range(rules.design_count if w.abstains else 0):
        _abstain(w.ratings[card], rules.designs[card])
    return 0


@kernel
def _rate_effect(rating: Rating, design: Design, w: Weights) -> None:
    rating.type, rating.counted = design.type, verb.FLAT
    for place in range(design.step_count):
        step = design.steps[place]
        if step.verb != verb.SCORE:
            _add_term(rating, _term_of(step, design), _units(step, w))
        elif step.counted == verb.FLAT:
            rating.sure += step.amount
        else:
            _add_term(rating, PER + step.counted, float(step.amount))
            rating.sure += step.amount * (step.counted == design.type)  # it counts itself
            rating.counted, rating.each = step.counted, step.amount
            rating.counts = step.amount << 8 * step.counted
    rating.term_count = max(rating.term_count, _USUAL_TERMS)


@kernel
def _add_term(rating: Rating, kind: int, amount: float) -> None:
    rating.terms[rating.term_count].kind = kind
    rating.terms[rating.term_count].amount = amount
    rating.term_count += 1
    rating.needs |= 1 << kind


@kernel
def _term_of(step: Step, design: Design) -> int:
    if step.verb == verb.GAIN:
        return GAIN_FROM + step.amount - 1
    if step.verb == verb.DRAW and _has_verb(design, 1 << verb.PLAY):
        return DRAW_TO_PLAY
    return step.verb


@kernel
def _has_verb(design: Design, verbs: int) -> bool:
    found = 0
    for place in range(design.step_count):
        found |= 1 << design.steps[place].verb
    return found & verbs != 0


@kernel
def _units(step: Step, w: Weights) -> float:
    """The best target goes first, so each further unit of a step is worth less."""
    if step.verb == verb.GAIN:
        return 1.0
    if step.verb in (verb.SCORE, verb.TAKE, verb.ADVANCE, verb.DELAY):
        return float(step.amount)
    return 1 + w.further_unit * min(step.amount - 1, 4)


@kernel
def _rate_owning(rating: Rating, design: Design, rules: Rules, w: Weights) -> None:
    points = others = 0.0
    for place in range(design.step_count):
        step = design.steps[place]
        if step.verb == verb.SCORE:
            points += w.own_points * step.amount * _usual_count(step.counted, design, rules, w)
        else:
            others += _units(step, w) * _usual_value(step, rules, w)
    sizes = w.hand_spot * design.extra_hand + w.reserve_spot * design.extra_reserve
    rating.lasting = SIZE_UNIT * sizes + w.immunity * design.immune
    reserved = w.own_lasting * rating.lasting + w.own_any_letter * design.any_letter
    reserved *= rules.reserve_size + rules.max_reserve_size > 0
    rating.worth = max(points + others, _plain_worth(design, rules, w), reserved)
    rating.opening = rating.worth + w.draft_engine * others


@kernel
def _plain_worth(design: Design, rules: Rules, w: Weights) -> float:
    if design.type == POLITICS:
        return w.own_points * design.points
    if not design.plain_use or rules.max_workers == 0:
        return 0.0
    return w.own_event if design.type == EVENT else w.own_hireling


@kernel
def _usual_count(counted: int, design: Design, rules: Rules, w: Weights) -> float:
    if counted <= HIRELING:
        return (counted == design.type) + w.usual_played * rules.plays_per_round / 2
    if counted == verb.PER_WORKER:
        return w.usual_workers * rules.max_workers
    if counted == verb.PER_RESERVE_CARD:
        return w.usual_reserve * rules.reserve_size
    if counted == verb.PER_CHALLENGE:
        return w.usual_challenges * min(rules.open_challenges, rules.challenge_count, 1)
    return 1.0


@kernel
def _usual_value(step: Step, rules: Rules, w: Weights) -> float:
    """Of one unit of a step that scores nothing, over a whole game."""
    workers = rules.max_workers > 0
    if step.verb <= verb.DISCOUNT:
        gain = w.own_gain * step.amount**0.5
        return (w.own_draw, w.own_play, w.own_trash, gain, w.own_discount)[step.verb]
    if step.verb <= verb.MOVE:
        return w.own_worker_step * workers
    if step.verb == verb.HIRE:
        return w.own_hire * (rules.max_workers > rules.starting_workers)
    if step.verb == verb.EVICT:
        return w.own_evict * w.rival_share * workers
    if step.verb == verb.DISCARD:
        return w.own_discard
    if step.verb == verb.KNOCK:
        return w.own_knock * w.rival_share
    if step.verb == verb.TAKE:
        return w.own_points + w.own_take_point * w.rival_share
    if step.verb == verb.SWAP:
        return w.swap
    return w.own_timer + (w.haste if step.verb == verb.ADVANCE else -w.haste)


@kernel
def _mean_and_spread(w: Weights, rules: Rules) -> tuple[float, float]:
    """Of the worth of the market cards."""
    total = squares = 0.0
    for card in range(rules.design_count):
        total += rules.designs[card].copies * w.ratings[card].worth
        squares += rules.designs[card].copies * w.ratings[card].worth ** 2
    mean = total / rules.copy_count
    return mean, max(0.0, squares / rules.copy_count - mean**2) ** 0.5


@kernel
def _rate_board(w: Weights, rules: Rules) -> None:
    sizes = w.spot_rate_per_round if rules.cumulative_sizes else w.spot_rate
    sizes[s.HAND_SIZE] = SIZE_UNIT * w.hand_spot
    sizes[s.RESERVE_SIZE] = SIZE_UNIT * w.reserve_spot
    w.spot_rate_per_round[s.HIRE] = SIZE_UNIT * w.hire_spot
    w.spot_rate[s.TURN_ORDER] = w.turn_order_spot
    w.spot_rate[s.EXTRA_CARD] = w.extra_card_spot * min(
        1, rules.hand_size / rules.plays_per_round / 2
    )
    w.spot_rate[s.SWAP_CHALLENGE] = w.swap_spot
    w.spot_rate[s.SCORE] = w.score_spot * rules.spot_points


@kernel
def _rate_markets(w: Weights, rules: Rules, spread: float) -> None:
    w.spot_rate_per_use[s.FREE_CARD] = w.free_card_spot * spread
    w.spot_draws[s.FREE_CARD] = w.spot_hurry
    for row, choice in enumerate((w.market_1_spot, w.market_2_spot, w.market_3_spot)):
        w.spot_rate[s.MARKET_1 + row] = -card_cost(rules, w) * rules.market_costs[row]
        w.spot_rate_per_use[s.MARKET_1 + row] = choice * spread
        w.spot_draws[s.MARKET_1 + row] = w.spot_hurry


@kernel
def card_cost(rules: Rules, w: Weights) -> float:
    """Of paying one card from the hand: nothing, if it would be discarded anyway."""
    return 0.0 if rules.discard_hand else w.card_cost


@kernel
def _abstain(rating: Rating, design: Design) -> None:
    """Shun every effect that touches the market, and those whose compulsory steps might."""
    gains = 1 << verb.GAIN | 1 << verb.ADVANCE | 1 << verb.DELAY
    if _has_verb(design, gains):
        rating.sure = NEVER
    elif _has_verb(design, 1 << verb.PLACE | 1 << verb.MOVE | 1 << verb.TRASH):
        rating.sure = RISKY
    if rating.sure < 0:
        always_playable = design.type == POLITICS
        rating.worth = design.points if always_playable else _UNWANTED * (2 - design.plain_use)
        rating.opening = rating.worth
