"""The named weights of the evaluation."""

from simulator.records import Record
from strategies.magic_city.tables import Tables


class Weights(Record):
    """`docs/magic-city-players.md` explains each. Training leaves the whole numbers alone."""

    # The clock
    pace: float = 0.49
    lag: float = 0.92
    cycle: float = 1.35
    haste: int = 0
    hurry: float = 0.12
    worker_lead: float = 0.08
    abstains: int = 0

    # Owning a card
    own_points: float = 2.2
    own_draw: float = 0.58
    own_play: float = 3.44
    own_trash: float = -0.22
    own_gain: float = 3.25
    own_discount: float = 0.18
    own_worker_step: float = 0.52
    own_hire: float = 4.17
    own_evict: float = 4.51
    own_discard: float = -0.04
    own_knock: float = 0.33
    own_take_point: float = 0.16
    own_timer: float = -0.2
    own_lasting: float = 3.36
    own_any_letter: float = -0.01
    own_hireling: float = 4.43
    own_event: float = 1.06
    usual_played: float = 0.92
    usual_workers: float = 1.16
    usual_reserve: float = 0.72
    usual_challenges: float = 0.39
    draft_engine: float = 0.27
    first_hireling: float = 0.85
    first_event: float = 0.35
    synergy: float = 0.34
    further_unit: float = 2.13
    standard: float = -0.05
    card_cost: float = 0.29

    # Playing a card
    draw: float = 0.85
    play: float = 12.09
    idle_draw: float = 0.42
    spare_play: float = 9.71
    trash: float = 0.57
    gain: float = 2.6
    discount: float = -0.03
    hire: float = 0.43
    evict: float = 0.66
    discard: float = -0.02
    knock: float = 1.13
    take_point: float = 2.07
    swap: float = -0.73
    combo: float = 3.56
    crowd: float = 1.92

    # Workers
    patience: float = 2.6
    action_cost: float = 1.99
    recall: float = 0.01
    move: float = 1.24
    presence: float = -0.16
    worker_synergy: float = -0.35
    turn_order_spot: float = 0.52
    hand_spot: float = 5.19
    reserve_spot: float = 0.16
    hire_spot: float = 8.05
    extra_card_spot: float = 4.26
    free_card_spot: float = 0.03
    swap_spot: float = -0.3
    score_spot: float = 2.35
    market_1_spot: float = 0.36
    market_2_spot: float = 0.04
    market_3_spot: float = 1.76

    # The reserve and challenges
    challenge: float = 0.23
    challenge_synergy: float = 0.99
    missing_letter: float = 0.16
    reserve_synergy: float = 0.67
    reserving: float = 0.14
    thinning: float = 0.82
    immunity: float = 2.65
    keep_room: float = 1.33
    take_back: float = -0.11

    # A fork's private challenge, which training never meets. All but the first are in % of its lure
    quest_slack: int = 4
    quest_early: int = 50
    quest_prize: int = 300
    quest_pick: int = 3
    quest_letter: int = 60
    quest_spot: int = 160

    tables: Tables  # worked out from the others by `stages.prepare`
