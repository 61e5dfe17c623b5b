"""Rule values, card lists and seeds for hypothesis to draw. Every drawn setting is a valid one."""

from typing import Literal, get_args, get_origin

from hypothesis import strategies as st

from simulator.lost_cities.state import LostCities
from simulator.magic_city.effects import DISCARD, VERB_TABLE
from simulator.magic_city.packing import PLAIN_VERBS
from simulator.magic_city.settings import USUAL_SPOTS, Agenda, Card, Challenge, MagicCity, Spot
from tests.support.drawn_texts import agenda_text, card_text, reward_text

seeds = st.integers(0, 2**31)
choices = st.integers(0, 120).flatmap(lambda n: st.binary(min_size=n, max_size=n))  # of legal moves

VERBS = [VERB_TABLE[verb].word for verb in range(PLAIN_VERBS)]
VERBS[DISCARD] = "each opponent must discard"
COUNTED = ("politics", "event", "magic", "hireling", "worker", "reserve card", "challenge")
STEPS = [f"{verb} {amount}" for amount in (1, 2, 3) for verb in VERBS]
STEPS += [f"score 2 per {thing}" for thing in COUNTED]
STEPS += [f"in reserve: {what}" for what in ("hand +1", "hand +2", "reserve +1", "immune")]
STEPS += ["in reserve: any letter"] * 3


def any_value(field):
    """Any value within a parameter's stated limits, most often one near its default."""
    if field.annotation is bool:
        return st.booleans()
    if get_origin(field.annotation) is Literal:
        return st.sampled_from(get_args(field.annotation))
    low, high = limits(field)
    if field.annotation is not int or low is None or high is None:
        return st.just(field.default)
    near = st.integers(max(low, field.default - 3), min(high, field.default + 3))
    return st.one_of(near, near.map(int), st.integers(low, high))


def limits(field):
    return tuple(
        next((getattr(limit, name) for limit in field.metadata if hasattr(limit, name)), None)
        for name in ("ge", "le")
    )


def some_values(settings):
    fields = {
        name: about for name, about in settings.model_fields.items() if not about.is_required()
    }
    return st.fixed_dictionaries({}, optional={name: any_value(f) for name, f in fields.items()})


def any_rules(settings, **lists):
    """For a game that we know only by its parameters."""
    return some_values(settings).map(lambda values: settings(**values | lists)).filter(is_valid)


def is_valid(settings):
    return not any(settings.conflicts())


@st.composite
def lost_cities(draw):
    values = draw(some_values(LostCities))
    values["max_turns"] = draw(st.sampled_from([60, 1, 15, 300]))
    values["deals"] = draw(st.sampled_from([1, 1, 2, 3]))
    ranks = sorted((values.get("lowest_rank", 2), values.get("highest_rank", 10)))
    values["lowest_rank"], values["highest_rank"] = ranks
    cards = values.get("suits", 5) * (ranks[1] - ranks[0] + 1 + values.get("handshakes", 3))
    values["hand_size"] = max(1, min(values.get("hand_size", 8), (cards - 1) // 2))
    return LostCities(**values | ({"suits": 3} if cards < 3 else {}))


@st.composite
def magic_city(draw):
    """Small decks and rows, so that games are short and the rare cases are common."""
    rng = draw(st.randoms(use_true_random=True))
    city = random_city(rng, players=draw(st.integers(2, 4)), steps=draw(step_lists))
    return enriched(rng, city) if draw(st.booleans()) else city


def enriched(rng, city):
    """With texts from the whole language on its cards, and perhaps on the rest of the board."""
    cards = [card.model_copy(update={"effect": card_text(rng)}) for card in city.cards]
    changes = {"cards": cards, "max_rounds": min(city.max_rounds, 12)}
    if rng.random() < 0.5:
        own = [Spot(spot=f"Spot {n}", effect=reward_text(rng)) for n in range(rng.randint(0, 4))]
        spots = rng.sample(USUAL_SPOTS, rng.choice((4, 9, 12))) + own
        changes |= {"spots": rng.sample(spots, len(spots)), "spot_points": 1}
    if rng.random() < 0.5:
        rewards = ({"reward": reward_text(rng)} for _ in city.challenges)
        changes["challenges"] = [c.model_copy(update=next(rewards)) for c in city.challenges]
    if rng.random() < 0.5:
        changes["agendas"] = [Agenda(agenda=f"Plan {n}", effect=agenda_text(rng)) for n in range(5)]
    return MagicCity(**dict(city) | changes)


step_lists = st.just(STEPS) | st.lists(st.sampled_from(STEPS), min_size=3, max_size=12)


def random_city(rng, players, steps=STEPS):
    def either(*values):
        return rng.choice(values)

    draft, row, window = either(1, 4, 6, 8), either(1, 2, 4), either(0, 3, 10)
    deck, workers = players * draft + 3 * row + window + either(0, 6, 12, 25), either(0, 1, 2, 4, 6)
    designs = rng.randint(4, 30)
    copies = -(-deck // designs) + either(0, 1)
    return MagicCity(
        players=players,
        cards=[random_card(rng, f"Card {n}", copies, steps) for n in range(designs)],
        challenges=[random_challenge(rng) for _ in range(either(0, 2, 7, 20))],
        market_deck_size=deck,
        draft_size=draft,
        market_row_size=row,
        election_window=window,
        market_costs=either((1, 2, 3), (0, 1, 1), (2, 0, 5)),
        generic_copies=either(0, 1, 5),
        generic_cost=either(0, 1, 4),
        open_challenges=either(0, 2, 6, 12),
        hand_size=either(1, 3, 5),
        reserve_size=either(0, 1, 3, 5),
        starting_workers=workers,
        max_workers=workers + either(0, 1, 3),
        max_hand_size=either(2, 4, 8),
        max_reserve_size=either(0, 2, 6),
        plays_per_round=either(1, 2, 4),
        spot_points=either(0, 1, 3),
        single_places=either(0, 1, 2),
        size_spots=either("cumulative", "while_present"),
        discard_hand=either(False, True),
        election_end=either("immediate", "finish_round"),
        max_rounds=either(3, 12, 30),
    )


def random_card(rng, name, copies, steps):
    letter, drawn = rng.choice("ABCD"), rng.choices(steps, k=rng.randint(0, 4))
    return Card(
        name=name,
        type=letter,
        copies=copies,
        points=rng.randint(0, 3) * (letter == "A"),
        effect="; ".join(sorted(drawn, key=lambda step: step.startswith("in reserve"))),
        no_recall=letter == "B" and rng.random() < 0.3,
    )


def random_challenge(rng):
    letters = "".join(rng.choices("ABCD", k=rng.choice((1, 2, 2, 3, 4))))
    return Challenge(letters=letters, points=rng.randint(0, 9))
