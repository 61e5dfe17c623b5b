"""What each design is worth under a set of rules, from its effect and never from its name."""

from simulator.cards.vocabulary import ANYWHERE, ON_TABLE
from simulator.jit.kernels import kernel
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import plain
from simulator.magic_city.letters import EVENT, HIRELING, POLITICS
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Design, PlainStep, Rules
from strategies.magic_city.tables import GAIN_FROM, NO_PLAIN_USE, PER, Rating
from strategies.magic_city.texts import MOVES_THE_MARKET, points_a_round, usual_points
from strategies.magic_city.values import NEVER, RISKY, value_of
from strategies.magic_city.weights import Weights

SIZE_UNIT = 0.1  # the size and hire weights are in tenths of a point a round
_MOST_UNITS = 4  # of a step, that are likely to find a use
_UNWANTED = -100.0
_FIXED = 1 << verb.DRAW | 1 << verb.PLAY | 1 << verb.SWAP
_ROUNDS_STAYED = 5  # by a card that stays on the table
_MAY_CORNER = 1 << verb.PLACE | 1 << verb.MOVE | 1 << verb.TRASH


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
    for card in range(rules.design_count if w.abstains else 0):
        _abstain(tables.ratings[card], rules.designs[card], rules.texts.of[card].verbs)


@kernel
def _rate_playing(rating: Rating, card: int, design: Design, w: Weights) -> None:
    rating.type, rating.counted = design.type, plain.FLAT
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
        return 1.0 * step.amount * (step.counted == plain.FLAT or step.counted == design.type)
    if step.verb == verb.DRAW:
        idle = last_play and not _has_verb(design, 1 << verb.PLAY)
        return _units(step, w) * (w.idle_draw if idle else w.draw)
    if step.verb == verb.PLAY:
        return _units(step, w) * (w.play if last_play else w.spare_play)
    return w.swap if step.verb == verb.SWAP else 0.0


@kernel
def _add_term(rating: Rating, step: PlainStep) -> None:
    term, amount = step.verb, min(step.amount, _MOST_UNITS)
    if _FIXED >> step.verb & 1 or (step.verb == verb.SCORE and step.counted == plain.FLAT):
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
    reserved *= rules.reserve_size > 0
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
        return (counted == design.type) + w.usual_played * rules.plays_per_round / 2
    if counted == plain.PER_WORKER:
        return w.usual_workers * rules.max_workers
    if counted == plain.PER_RESERVE_CARD:
        return w.usual_reserve * rules.reserve_size
    if counted == plain.PER_CHALLENGE:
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
        (verb.PLACE, w.own_worker_step * workers),
        (verb.RECALL, w.own_worker_step * workers),
        (verb.MOVE, w.own_worker_step * workers),
        (verb.HIRE, w.own_hire * (rules.max_workers > rules.starting_workers)),
        (verb.EVICT, w.own_evict * share * workers),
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
    """Of the worth of the market cards."""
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
