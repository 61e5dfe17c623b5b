"""The named weights of the evaluation, and the tables that are worked out from them."""

from simulator.magic_city.effects import FLAT, MAX_STEPS, VERBS
from simulator.magic_city.state import GENERICS, MAX_DESIGNS, SPOTS
from simulator.records import Array, Record, array

# A term is a part of an effect whose value depends on the position: a verb, or one of these.
PER = len(VERBS)  # plus the thing counted
GAIN_FROM = PER + FLAT  # plus the dearest row, from 0
DRAW_TO_PLAY = GAIN_FROM + 3  # a draw on a card that also gives a play
TERMS = DRAW_TO_PLAY + 1

NEVER = -1e9  # the value of a move that is made only when the rules leave no other
RISKY = -1e6  # and of one that could force such a move


class Term(Record):
    kind: int
    amount: float


class Rating(Record):
    """What one design is good for."""

    type: int
    worth: float  # of an ordinary play of it
    opening: float  # the same in the draft
    lasting: float  # of a round in the reserve
    sure: float  # what its effect gives in any position
    counted: int  # what it scores for each of, or FLAT
    each: float
    counts: int  # the same, packed so that those of many cards add up: see `outlook.counters`
    needs: int  # a bit for each of its terms
    term_count: int
    terms: Array[Term] = array(MAX_STEPS)


class Weights(Record):
    """Values are in points. `docs/magic-city-players.md` explains each."""

    # The clock
    pace: float = 1.0
    horizon: float = 10.0
    lag: float = 1.5
    cycle: float = 3.0
    haste: float = 0.0
    hurry: float = 0.7
    worker_lead: float = 0.3
    abstains: int = 0

    # Owning a card
    own_points: float = 1.0
    own_draw: float = 0.3
    own_play: float = 1.7
    own_trash: float = 0.1
    own_gain: float = 0.4
    own_discount: float = 0.1
    own_worker_step: float = 0.5
    own_hire: float = 0.8
    own_evict: float = 1.5
    own_discard: float = 0.4
    own_knock: float = 0.3
    own_take_point: float = 1.0
    own_timer: float = 0.1
    own_lasting: float = 3.0
    own_any_letter: float = 0.5
    own_hireling: float = 1.2
    own_event: float = 0.5
    usual_played: float = 0.5
    usual_workers: float = 0.8
    usual_reserve: float = 0.7
    usual_challenges: float = 0.7
    draft_engine: float = 0.3
    first_hireling: float = 1.5
    first_event: float = 0.3
    synergy: float = 0.15
    standard: float = 0.5
    card_cost: float = 0.3

    # Playing a card
    draw: float = 0.5
    idle_draw: float = 0.1
    play: float = 2.5
    spare_play: float = 1.5
    trash: float = 0.4
    gain: float = 0.8
    discount: float = 0.1
    hire: float = 1.0
    evict: float = 0.8
    discard: float = 0.4
    knock: float = 0.6
    take_point: float = 1.0
    swap: float = 0.05
    further_unit: float = 0.7
    combo: float = 1.0
    recycle: float = 0.1
    crowd: float = 1.0

    # Workers
    patience: float = 3.5
    action_cost: float = 1.0
    recall: float = 0.5
    move: float = 0.9
    presence: float = 0.2
    worker_synergy: float = 0.3
    turn_order_spot: float = 0.05
    hand_spot: float = 1.5
    reserve_spot: float = 0.3
    hire_spot: float = 4.0
    extra_card_spot: float = 1.8
    free_card_spot: float = 0.4
    swap_spot: float = 0.05
    score_spot: float = 1.0
    market_1_spot: float = 0.5
    market_2_spot: float = 0.6
    market_3_spot: float = 0.7
    spot_hurry: float = 0.5

    # The reserve and challenges
    challenge: float = 1.2
    challenge_synergy: float = 0.7
    letter_odds: float = 0.7
    reserve_synergy: float = 0.7
    reserving: float = 0.0
    thinning: float = 0.3
    immunity: float = 0.2
    keep_room: float = 0.5
    take_back: float = 0.5

    # A fork's private challenge
    quest: float = 1.0
    quest_odds: float = 0.8
    quest_card: float = 0.5
    quest_spot: float = 0.15

    # Worked out by `ratings.prepare`
    bar: float  # the worth above which a card improves a deck
    rival_share: float  # what a point lost by one rival is worth
    spot_rate: Array[float] = array(SPOTS)  # a round there gives this,
    spot_rate_per_round: Array[float] = array(SPOTS)  # this for each round left,
    spot_rate_per_use: Array[float] = array(SPOTS)  # this for each play of a new card,
    spot_draws: Array[float] = array(SPOTS)  # and this many market draws
    ratings: Array[Rating] = array(GENERICS + MAX_DESIGNS)
