"""The named weights of the evaluation."""

from simulator.records import Record
from strategies.magic_city.tables import Tables


class Weights(Record):
    """`docs/magic-city-players.md` explains each. Training leaves the whole numbers alone."""

    # The clock
    pace: float = 0.53
    lag: float = 0.91
    cycle: float = 1.08
    haste: int = 0
    hurry: float = 0.22
    worker_lead: float = -0.03
    abstains: int = 0

    # Owning a card
    own_points: float = 2.88
    own_draw: float = 0.78
    own_play: float = 4.25
    own_trash: float = -0.28
    own_gain: float = 4.27
    own_discount: float = 0.14
    own_worker_step: float = 0.61
    own_hire: float = 5.39
    own_evict: float = 5.23
    own_discard: float = -0.07
    own_knock: float = 0.32
    own_take_point: float = 0.16
    own_timer: float = -0.21
    own_lasting: float = 4.33
    own_any_letter: float = 0.2
    own_hireling: float = 5.25
    own_event: float = 0.66
    usual_played: float = 0.79
    usual_workers: float = 1.06
    usual_reserve: float = 0.84
    usual_challenges: float = 0.27
    draft_engine: float = 0.28
    first_hireling: float = 0.83
    first_event: float = 0.55
    synergy: float = 0.35
    further_unit: float = 1.81
    standard: float = 0.01
    card_cost: float = 0.19

    # Playing a card
    draw: float = 0.54
    play: float = 12.45
    idle_draw: float = 0.3
    spare_play: float = 8.9
    trash: float = 0.75
    gain: float = 1.85
    discount: float = -0.07
    hire: float = 0.53
    evict: float = 0.39
    discard: float = 0.07
    knock: float = 0.99
    take_point: float = 1.71
    swap: float = -0.74
    combo: float = 4.4
    crowd: float = 1.95

    # Workers
    patience: float = 2.46
    action_cost: float = 2.59
    recall: float = 0.15
    move: float = 1.16
    presence: float = -0.21
    worker_synergy: float = -0.22
    turn_order_spot: float = 0.65
    hand_spot: float = 4.93
    reserve_spot: float = 0.05
    hire_spot: float = 6.36
    extra_card_spot: float = 5.17
    free_card_spot: float = -0.03
    swap_spot: float = -0.24
    score_spot: float = 2.66
    market_1_spot: float = 0.28
    market_2_spot: float = 0.09
    market_3_spot: float = 1.42

    # The reserve and challenges
    challenge: float = 0.26
    challenge_synergy: float = 0.85
    missing_letter: float = 0.12
    reserve_synergy: float = 0.6
    reserving: float = 0.27
    thinning: float = 0.77
    immunity: float = 2.93
    keep_room: float = 0.86
    take_back: float = -0.04

    # A fork's private challenge, which training never meets. All but the first are in % of its lure
    quest_slack: int = 4
    quest_early: int = 50
    quest_prize: int = 300
    quest_pick: int = 3
    quest_letter: int = 60
    quest_spot: int = 160

    tables: Tables  # worked out from the others by `stages.prepare`
