"""The named weights of the evaluation."""

from simulator.records import Record
from strategies.magic_city.tables import Tables


class Weights(Record):
    """`docs/magic-city-players.md` explains each. Training leaves the whole numbers alone."""

    # The clock
    pace: float = 1.0
    lag: float = 2.0
    cycle: float = 3.0
    haste: int = 0
    hurry: float = 0.5
    worker_lead: float = 0.5
    abstains: int = 0

    # Owning a card
    own_points: float = 0.8
    own_draw: float = 0.3
    own_play: float = 1.4
    own_trash: float = 0.1
    own_gain: float = 0.9
    own_discount: float = 0.1
    own_worker_step: float = 0.5
    own_hire: float = 0.8
    own_evict: float = 2.2
    own_discard: float = 0.4
    own_knock: float = 0.3
    own_take_point: float = 0.4
    own_timer: float = 0.1
    own_lasting: float = 3.0
    own_any_letter: float = 0.5
    own_hireling: float = 1.2
    own_event: float = 0.5
    usual_played: float = 0.5
    usual_workers: float = 0.8
    usual_reserve: float = 0.5
    usual_challenges: float = 0.7
    draft_engine: float = 0.3
    first_hireling: float = 1.0
    first_event: float = 0.3
    synergy: float = 0.15
    further_unit: float = 0.8
    standard: float = 0.2
    card_cost: float = 0.3

    # Playing a card
    draw: float = 0.5
    play: float = 4.5
    idle_draw: float = 0.2
    spare_play: float = 2.5
    trash: float = 0.4
    gain: float = 1.3
    discount: float = 0.1
    hire: float = 1.0
    evict: float = 0.8
    discard: float = 0.4
    knock: float = 0.6
    take_point: float = 1.0
    swap: float = 0.05
    combo: float = 1.5
    crowd: float = 1.0

    # Workers
    patience: float = 4.5
    action_cost: float = 1.0
    recall: float = 0.3
    move: float = 0.9
    presence: float = 0.2
    worker_synergy: float = 0.3
    turn_order_spot: float = 0.05
    hand_spot: float = 2.4
    reserve_spot: float = 0.3
    hire_spot: float = 4.0
    extra_card_spot: float = 2.6
    free_card_spot: float = 0.3
    swap_spot: float = 0.05
    score_spot: float = 1.0
    market_1_spot: float = 0.7
    market_2_spot: float = 0.9
    market_3_spot: float = 1.2

    # The reserve and challenges
    challenge: float = 0.8
    challenge_synergy: float = 0.7
    missing_letter: float = 0.3
    reserve_synergy: float = 0.7
    reserving: float = 0.0
    thinning: float = 0.3
    immunity: float = 0.5
    keep_room: float = 0.5
    take_back: float = 0.5

    # A fork's private challenge, which training never meets. All but the first are in % of its lure
    quest_slack: int = 3
    quest_early: int = 50
    quest_prize: int = 200
    quest_pick: int = 3
    quest_letter: int = 30
    quest_spot: int = 100

    tables: Tables  # worked out from the others by `stages.prepare`
