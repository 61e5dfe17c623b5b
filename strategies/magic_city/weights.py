"""The named weights of the evaluation."""

from simulator.jit.records import Record
from strategies.magic_city.tables import RatingTables


class Weights(Record):
    """Each is in points, unless it says otherwise. Training leaves the whole numbers alone.

    They rank moves, and measure nothing: a large `play` only says that such a card goes first.
    """

    # The clock. It plans at most 16 rounds ahead, by the market's pace so far
    pace: float = 0.51  # market cards that it expects two players to take in a round, at first
    lag: float = 1.03  # rounds before a new card is played
    cycle: float = 0.89  # cards played in a round; with `lag`, it gives a new card's uses
    haste: int = 0  # a market draw, ahead or behind
    hurry: float = 0.2  # a market draw to a clear leader; as much less to one who trails
    worker_lead: float = -0.07  # what each extra worker on the board adds to a lead in a round
    abstains: int = 0  # 1 keeps it away from the market, as `passive`
    endgame: int = 1  # 1 searches up to 250 ways to play its turn for a sure win

    # Owning a card: its best use in an ordinary round, for picks, purchases, discards and trashing
    own_points: float = 3.26  # a point that it scores
    own_draw: float = 0.89  # one unit of that step
    own_play: float = 4.84  # one unit of that step
    own_trash: float = -0.3  # one unit of that step
    own_gain: float = 4.9  # one unit of that step
    own_discount: float = 0.13  # one unit of that step
    own_worker_step: float = 0.68  # a place, recall or move
    own_hire: float = 6.01  # one unit of that step
    own_evict: float = 5.98  # one unit of that step
    own_discard: float = -0.11  # one unit of that step
    own_knock: float = 0.28  # one unit of that step
    own_take_point: float = 0.24  # the rival's loss, for each point taken
    own_timer: float = -0.16  # an advance or delay
    own_lasting: float = 3.84  # rounds that a reserve effect is counted for
    own_any_letter: float = 0.32  # counting as any letter
    own_hireling: float = 6.48  # a Hireling's plain use
    own_event: float = 0.67  # an Event's plain use
    usual_played: float = 0.83  # other cards of a type that it expects `score per` to count
    usual_workers: float = 1.06  # the same, as a share of `max_workers`
    usual_reserve: float = 0.83  # the same, as a share of `reserve_size`
    usual_challenges: float = 0.27  # the same, of challenges completed
    draft_engine: float = 0.26  # the extra share, in the draft, for steps that score nothing
    first_hireling: float = 0.68  # the first Hireling; the second gets half, and so on
    first_event: float = 0.46  # the same, for Events
    synergy: float = 0.35  # for a card that scores by a type, each card of that type owned
    further_unit: float = 1.93  # each unit of a step after the first, as a share of the first
    standard: float = 0.01  # standard deviations above the mean worth, to improve a deck
    card_cost: float = 0.17  # each card paid

    # Playing a card
    draw: float = 0.56  # a card drawn, with a play left for it
    play: float = 11.84  # an extra play, on the last play
    idle_draw: float = 0.31  # a card drawn, with no play left for it
    spare_play: float = 7.95  # an extra play, before the last
    trash: float = 0.6  # the share of what the deck gains over the uses left
    gain: float = 1.83  # the same, for a card gained
    discount: float = -0.05  # one unit of that step, when it has any effect
    hire: float = 0.52  # the share of a round on the hire spot
    evict: float = 0.51  # the share of the rival's best place
    discard: float = 0.05  # one unit of that step, when it has any effect
    knock: float = 1.04  # one unit of that step, when it has any effect
    take_point: float = 1.81  # the rival's loss, for each point taken
    swap: float = -0.74  # one unit of that step, when it has any effect
    combo: float = 5.38  # each point that another card would score for this one going first
    crowd: float = 2.15  # how fast harm to one rival loses value as players are added

    # Workers
    patience: float = 2.52  # the rounds that a place is valued over
    action_cost: float = 2.61  # the share of the second best card that a worker action gives up
    recall: float = 0.16  # the share of a better spot's gain that a recall earns
    move: float = 1.16  # the share of what a move gains
    presence: float = -0.21  # a round on any spot
    worker_synergy: float = -0.22  # more, for each point that the hand scores per worker
    turn_order_spot: float = 0.59  # a round there
    hand_spot: float = 4.6  # one more card, in tenths of a point for each round left
    reserve_spot: float = 0.07  # the same, for the reserve
    hire_spot: float = 6.23  # the same, for a worker
    extra_card_spot: float = 4.33  # a round there
    free_card_spot: float = -0.07  # how much better than the deck its card is, in deviations
    swap_spot: float = -0.18  # a round there
    score_spot: float = 2.56  # each of its `spot_points`
    market_1_spot: float = 0.23  # as `free_card_spot`, for that row
    market_2_spot: float = 0.12  # as `free_card_spot`, for that row
    market_3_spot: float = 1.59  # as `free_card_spot`, for that row

    # The reserve. It works towards the open challenge that pays best for each card still needed
    challenge: float = 0.22  # each of a challenge's points
    challenge_synergy: float = 0.79  # each point that its cards score per challenge, for each use
    missing_letter: float = 0.23  # the discount for each letter that it has yet to draw
    reserve_synergy: float = 0.46  # each point that its cards score per reserve card, for each use
    reserving: float = 0.29  # reserving any card
    thinning: float = 0.7  # the share of a card's effect on the deck that reserving it undoes
    immunity: float = 3.58  # a round of it
    keep_room: float = 0.77  # the share of a letter's value lost by taking a needed place
    take_back: float = -0.04  # the share of a card's worth above the deck's, for taking it back

    tables: RatingTables  # worked out from the others by `ratings.prepare`
    step: int  # the address of the rules, for `endgame`
