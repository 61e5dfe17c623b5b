"""Filling the tables: what designs, spots and challenges are worth at each stage of a game.

A design is rated from its effect, and never from its name.
"""

from simulator.cards.vocabulary import ANYWHERE, ON_TABLE
from simulator.engine import engine_of
from simulator.jit.kernels import kernel
from simulator.jit.primitives import highest_bit, lowest_bit
from simulator.magic_city import GAME
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.moves import move_of
from simulator.magic_city.packing import FLAT, PER_CHALLENGE, PER_RESERVE_CARD, PER_WORKER
from simulator.magic_city.state import (
    EVENT,
    HIRELING,
    POLITICS,
    Design,
    PlainStep,
    Rules,
    letter_count,
)
from strategies.magic_city.tables import (
    GAIN_FROM,
    ILLEGAL,
    LOW_SPOTS,
    MOST_COST,
    NEVER,
    NO_PLAIN_USE,
    PER,
    RISKY,
    STAGES,
    STAGES_A_ROUND,
    Rating,
    Stage,
    value_of,
)
from strategies.magic_city.texts import MOVES_THE_MARKET, points_a_round, usual_points
from strategies.magic_city.weights import Weights

SIZE_UNIT = 0.1  # the size and hire weights are in tenths of a point a round
_MOST_UNITS = 4  # of a step, that are likely to find a use
_USUAL_PURCHASES = 2
_UNWANTED = -100.0
_FIXED = 1 << verb.DRAW | 1 << verb.PLAY | 1 << verb.SWAP
_ROUNDS_STAYED = 5  # by a card that stays on the table
_MAY_CORNER = 1 << verb.PLACE | 1 << verb.MOVE | 1 << verb.TRASH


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
def rate_designs(w: Weights, rules: Rules) -> None:
    tables = w.tables
    tables.rival_share = 1 / (1 + abs(w.crowd) * (rules.players - 2))
    for card in range(rules.design_count):
        _rate_playing(tables.ratings[card], card, rules.designs[card], w)
        _rate_owning(tables.ratings[card], rules.designs[card], rules, w)
        if not rules.designs[card].plain:
            _rate_roughly(tables.ratings[card], card, rules, w)
    mean, tables.spread = _mean_and_spread(w, rules)
    tables.threshold = mean + w.standard * tables.spread
    if w.abstains:
        for card in range(rules.design_count):
            _abstain(tables.ratings[card], rules.designs[card], rules.texts.of[card].verbs)


@kernel
def _rate_playing(rating: Rating, card: int, design: Design, w: Weights) -> None:
    rating.type, rating.counted = design.type, FLAT
    rating.use = design.type if design.plain_use else NO_PLAIN_USE
    rating.plain = value_of(design.points) + move_of(m.USE, card)
    for last_play in range(2):
        points = 0.0
        for place in range(design.step_count):
            points += _fixed_points(design.steps[place], design, w, last_play == 1)
        rating.effect[last_play] = value_of(points) + move_of(m.EFFECT, card)
    for place in range(design.step_count):
        _add_term(rating, design.steps[place])


@kernel
def _fixed_points(step: PlainStep, design: Design, w: Weights, last_play: bool) -> float:
    """What a step gives in any position. A card that counts its own type counts itself."""
    if step.verb == verb.SCORE:
        return float(step.amount) if step.counted in (FLAT, design.type) else 0.0
    if step.verb == verb.DRAW:
        idle = last_play and not _has_verb(design, 1 << verb.PLAY)
        return _units(step, w) * (w.idle_draw if idle else w.draw)
    if step.verb == verb.PLAY:
        return _units(step, w) * (w.play if last_play else w.spare_play)
    return w.swap if step.verb == verb.SWAP else 0.0


@kernel
def _add_term(rating: Rating, step: PlainStep) -> None:
    term, amount = step.verb, min(step.amount, _MOST_UNITS)
    if _FIXED >> step.verb & 1 or (step.verb == verb.SCORE and step.counted == FLAT):
        return
    if step.verb == verb.GAIN:
        term, amount = GAIN_FROM + step.amount - 1, 1
    elif step.verb == verb.TAKE:
        amount = step.amount
    elif step.verb == verb.SCORE:
        term, amount = PER + step.counted, step.amount
        rating.counted, rating.each = step.counted, step.amount
        rating.counts = step.amount << 8 * step.counted
    rating.terms[rating.term_count], rating.amounts[rating.term_count] = term, amount
    rating.term_count += 1
    rating.needs |= 1 << term


@kernel
def _has_verb(design: Design, verbs: int) -> bool:
    found = 0
    for place in range(design.step_count):
        found |= 1 << design.steps[place].verb
    return found & verbs != 0


@kernel
def _units(step: PlainStep, w: Weights) -> float:
    """What a step counts for, beside the same step with an amount of 1."""
    if step.verb == verb.GAIN:
        return step.amount**0.5  # type: ignore[no-any-return]
    if step.verb == verb.TAKE:
        return float(step.amount)
    return 1 + w.further_unit * (min(step.amount, _MOST_UNITS) - 1)


@kernel
def _rate_owning(rating: Rating, design: Design, rules: Rules, w: Weights) -> None:
    points = others = 0.0
    for place in range(design.step_count):
        step = design.steps[place]
        if step.verb == verb.SCORE:
            points += w.own_points * step.amount * _usual_count(step.counted, design, rules, w)
        else:
            others += _units(step, w) * _usual_value(step.verb, rules, w)
    sizes = w.hand_spot * design.extra_hand + w.reserve_spot * design.extra_reserve
    rating.lasting = SIZE_UNIT * sizes + w.immunity * design.immune
    reserved = w.own_lasting * rating.lasting + w.own_any_letter * design.any_letter
    if rules.reserve_size == 0:
        reserved = 0.0
    rating.worth = max(points + others, _plain_worth(design, rules, w), reserved)
    rating.opening = rating.worth + w.draft_engine * others


@kernel
def _rate_roughly(rating: Rating, card: int, rules: Rules, w: Weights) -> None:
    """Adds what the design's own fields do not tell."""
    texts = rules.texts
    played = 0.0 if rules.designs[card].step_count else usual_points(texts, texts.starts[card])
    played += points_a_round(texts, card, ON_TABLE) * (
        _ROUNDS_STAYED if texts.of[card].stays else 1
    )
    plays_on = rules.designs[card].step_count == 0 and texts.of[card].verbs >> verb.PLAY & 1
    for last_play in range(2):
        first = (w.play if last_play else w.spare_play) if plays_on else 0.0
        rating.effect[last_play] += value_of(played + first)
    rating.lasting = max(rating.lasting, points_a_round(texts, card, verb.RESERVED))
    used = max(rating.worth, w.own_points * played, w.own_lasting * rating.lasting)
    more = (
        used + w.own_points * points_a_round(texts, card, ANYWHERE) / _ROUNDS_STAYED - rating.worth
    )
    rating.worth, rating.opening = rating.worth + more, rating.opening + more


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
        return (1 if counted == design.type else 0) + w.usual_played * rules.plays_per_round / 2
    if counted == PER_WORKER:
        return w.usual_workers * rules.max_workers
    if counted == PER_RESERVE_CARD:
        return w.usual_reserve * rules.reserve_size
    if counted == PER_CHALLENGE:
        return w.usual_challenges * min(rules.open_challenges, rules.challenge_count, 1)
    return 1.0


@kernel
def _usual_value(action: int, rules: Rules, w: Weights) -> float:
    """What one unit of a verb is usually worth to a card's owner; 0 for one that is not listed."""
    workers, share = rules.max_workers > 0, w.tables.rival_share
    values = (
        (verb.DRAW, w.own_draw),
        (verb.PLAY, w.own_play),
        (verb.TRASH, w.own_trash),
        (verb.GAIN, w.own_gain),
        (verb.DISCOUNT, w.own_discount),
        (verb.PLACE, w.own_worker_step if workers else 0.0),
        (verb.RECALL, w.own_worker_step if workers else 0.0),
        (verb.MOVE, w.own_worker_step if workers else 0.0),
        (verb.HIRE, w.own_hire if rules.max_workers > rules.starting_workers else 0.0),
        (verb.EVICT, w.own_evict * share if workers else 0.0),
        (verb.DISCARD, w.own_discard),
        (verb.KNOCK, w.own_knock * share),
        (verb.TAKE, w.own_points + w.own_take_point * share),
        (verb.SWAP, w.swap),
        (verb.ADVANCE, w.own_timer + w.haste),
        (verb.DELAY, w.own_timer - w.haste),
    )
    for listed, value in values:
        if listed == action:
            return value
    return 0.0


@kernel
def _mean_and_spread(w: Weights, rules: Rules) -> tuple[float, float]:
    """Returns the mean and the standard deviation of the market cards' worth."""
    total = squares = 0.0
    for card in range(rules.design_count):
        total += rules.designs[card].copies * w.tables.ratings[card].worth
        squares += rules.designs[card].copies * w.tables.ratings[card].worth ** 2
    mean = total / rules.copy_count
    return mean, max(0.0, squares / rules.copy_count - mean**2) ** 0.5


@kernel
def _abstain(rating: Rating, design: Design, verbs: int) -> None:
    """Shun every effect that touches the market, and those whose compulsory steps might lead there.

    A card that may have no other use is then the last to be drafted, and the first to be lost.
    """
    if not verbs & (MOVES_THE_MARKET | _MAY_CORNER):
        return
    for last_play in range(2):
        rating.effect[last_play] += NEVER if verbs & MOVES_THE_MARKET else RISKY
    rating.worth = design.points if design.type == POLITICS else _UNWANTED * (2 - design.plain_use)
    rating.opening = rating.worth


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
    """Paying one card from the hand costs nothing, if it would be discarded anyway."""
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
