"""The named weights of the evaluation."""

from simulator.records import Record
from strategies.magic_city.tables import Tables


class Weights(Record):
    """`docs/magic-city-players.md` explains each. Training leaves the whole numbers alone."""

    # The clock
    pace: float = 0.52
    lag: float = 2.75
    cycle: float = 2.41
    haste: int = 0
    hurry: float = 0.68
    worker_lead: float = 0.01
    abstains: int = 0

    # Owning a card
    own_points: float = 1.28
    own_draw: float = 0.31
    own_play: float = 2.31
    own_trash: float = 0.03
    own_gain: float = 1.9
    own_discount: float = 0.28
    own_worker_step: float = 0.64
    own_hire: float = 2.15
    own_evict: float = 2.52
    own_discard: float = 0.2
    own_knock: float = 0.28
    own_take_point: float = 0.32
    own_timer: float = -0.2
    own_lasting: float = 3.69
    own_any_letter: float = 0.62
    own_hireling: float = 2.16
    own_event: float = 0.66
    usual_played: float = 1.12
    usual_workers: float = 1.4
    usual_reserve: float = 0.71
    usual_challenges: float = 0.33
    draft_engine: float = 0.15
    first_hireling: float = 0.6
    first_event: float = 0.12
    synergy: float = 0.39
    further_unit: float = 1.31
    standard: float = 0.02
    card_cost: float = 0.38

    # Playing a card
    draw: float = 0.92
    play: float = 5.99
    idle_draw: float = 0.56
    spare_play: float = 4.46
    trash: float = 0.48
    gain: float = 1.74
    discount: float = 0.03
    hire: float = 1.84
    evict: float = 0.67
    discard: float = 0.01
    knock: float = 0.67
    take_point: float = 2.03
    swap: float = -0.38
    combo: float = 3.12
    crowd: float = 2.55

    # Workers
    patience: float = 3.0
    action_cost: float = 1.54
    recall: float = 0.01
    move: float = 0.86
    presence: float = -0.04
    worker_synergy: float = -0.11
    turn_order_spot: float = 0.24
    hand_spot: float = 4.73
    reserve_spot: float = 0.21
    hire_spot: float = 5.79
    extra_card_spot: float = 3.25
    free_card_spot: float = -0.02
    swap_spot: float = -0.18
    score_spot: float = 1.96
    market_1_spot: float = 0.18
    market_2_spot: float = 0.13
    market_3_spot: float = 1.4

    # The reserve and challenges
    challenge: float = 0.34
    challenge_synergy: float = 0.74
    missing_letter: float = 0.19
    reserve_synergy: float = 0.62
    reserving: float = -0.07
    thinning: float = 0.56
    immunity: float = 1.33
    keep_room: float = 0.68
    take_back: float = 0.04

    # A fork's private challenge, which training never meets. All but the first are in % of its lure
    quest_slack: int = 3
    quest_early: int = 50
    quest_prize: int = 200
    quest_pick: int = 3
    quest_letter: int = 30
    quest_spot: int = 100

    tables: Tables  # worked out from the others by `stages.prepare`
