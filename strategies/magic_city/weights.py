"""The named weights of the evaluation."""

from simulator.jit.records import Record
from strategies.magic_city.tables import Tables


class Weights(Record):
    """`docs/magic-city-players.md` explains each. Training leaves the whole numbers alone."""

    # The clock
    pace: float = 0.51
    lag: float = 1.03
    cycle: float = 0.89
    haste: int = 0
    hurry: float = 0.2
    worker_lead: float = -0.07
    abstains: int = 0
    endgame: int = 1

    # Owning a card
    own_points: float = 3.26
    own_draw: float = 0.89
    own_play: float = 4.84
    own_trash: float = -0.3
    own_gain: float = 4.9
    own_discount: float = 0.13
    own_worker_step: float = 0.68
    own_hire: float = 6.01
    own_evict: float = 5.98
    own_discard: float = -0.11
    own_knock: float = 0.28
    own_take_point: float = 0.24
    own_timer: float = -0.16
    own_lasting: float = 3.84
    own_any_letter: float = 0.32
    own_hireling: float = 6.48
    own_event: float = 0.67
    usual_played: float = 0.83
    usual_workers: float = 1.06
    usual_reserve: float = 0.83
    usual_challenges: float = 0.27
    draft_engine: float = 0.26
    first_hireling: float = 0.68
    first_event: float = 0.46
    synergy: float = 0.35
    further_unit: float = 1.93
    standard: float = 0.01
    card_cost: float = 0.17

    # Playing a card
    draw: float = 0.56
    play: float = 11.84
    idle_draw: float = 0.31
    spare_play: float = 7.95
    trash: float = 0.6
    gain: float = 1.83
    discount: float = -0.05
    hire: float = 0.52
    evict: float = 0.51
    discard: float = 0.05
    knock: float = 1.04
    take_point: float = 1.81
    swap: float = -0.74
    combo: float = 5.38
    crowd: float = 2.15

    # Workers
    patience: float = 2.52
    action_cost: float = 2.61
    recall: float = 0.16
    move: float = 1.16
    presence: float = -0.21
    worker_synergy: float = -0.22
    turn_order_spot: float = 0.59
    hand_spot: float = 4.6
    reserve_spot: float = 0.07
    hire_spot: float = 6.23
    extra_card_spot: float = 4.33
    free_card_spot: float = -0.07
    swap_spot: float = -0.18
    score_spot: float = 2.56
    market_1_spot: float = 0.23
    market_2_spot: float = 0.12
    market_3_spot: float = 1.59

    # The reserve and challenges
    challenge: float = 0.22
    challenge_synergy: float = 0.79
    missing_letter: float = 0.23
    reserve_synergy: float = 0.46
    reserving: float = 0.29
    thinning: float = 0.7
    immunity: float = 3.58
    keep_room: float = 0.77
    take_back: float = -0.04

    # A fork's private challenge, which training never meets. All but the first are in % of its lure
    quest_slack: int = 4
    quest_early: int = 50
    quest_prize: int = 300
    quest_pick: int = 3
    quest_letter: int = 60
    quest_spot: int = 160

    tables: Tables  # worked out from the others by `stages.prepare`
    step: int  # the address of the rules, for `endgame`
