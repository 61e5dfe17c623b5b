"""The named weights of the evaluation."""

from simulator.jit.records import Record
from strategies.magic_city.tables import RatingTables


class Weights(Record):
    """Each is in points, unless it says otherwise. Training leaves the whole numbers alone.

    They rank moves, and measure nothing: a large `play` only says that such a card goes first.
    """

    # The clock. It plans at most 16 rounds ahead, by the market's pace so far
    pace: float = 0.67  # market cards that it expects two players to take in a round, at first
    lag: float = 1.25  # rounds before a new card is played
    cycle: float = 0.55  # cards played in a round; with `lag`, it gives a new card's uses
    haste: int = 0  # a market draw, ahead or behind
    hurry: float = 0.37  # a market draw to a clear leader; as much less to one who trails
    worker_lead: float = -0.23  # what each extra worker on the board adds to a lead in a round
    abstains: int = 0  # 1 keeps it away from the market, as `passive`
    endgame: int = 1  # 1 searches up to 250 ways to play its turn for a sure win

    # Owning a card: its best use in an ordinary round, for picks, purchases, discards and trashing
    own_points: float = 8.0  # a point that it scores
    own_draw: float = 0.56  # one unit of that step
    own_play: float = 3.5  # one unit of that step
    own_trash: float = -0.39  # one unit of that step
    own_gain: float = 3.5  # one unit of that step
    own_discount: float = -0.07  # one unit of that step
    own_worker_step: float = 1.09  # a place, recall or move
    own_hire: float = 3.5  # one unit of that step
    own_evict: float = 0.9  # one unit of that step
    own_discard: float = -0.17  # one unit of that step
    own_knock: float = 0.28  # one unit of that step
    own_take_point: float = 0.26  # the rival's loss, for each point taken
    own_timer: float = -0.15  # an advance or delay
    own_lasting: float = 5.76  # rounds that a reserve effect is counted for
    own_any_letter: float = 0.41  # counting as any letter
    own_hireling: float = 3.3  # a Hireling's plain use
    own_event: float = 0.57  # an Event's plain use
    usual_played: float = 0.35  # other cards of a type that it expects `score per` to count
    usual_workers: float = 0.63  # the same, as a share of `max_workers`
    usual_reserve: float = 0.25  # the same, as a share of `reserve_size`
    usual_challenges: float = 0.23  # the same, of challenges completed
    draft_engine: float = 0.7  # the extra share, in the draft, for steps that score nothing
    first_hireling: float = 0.19  # the first Hireling; the second gets half, and so on
    first_event: float = 0.24  # the same, for Events
    synergy: float = 0.6  # for a card that scores by a type, each card of that type owned
    further_unit: float = 1.68  # each unit of a step after the first, as a share of the first
    standard: float = 0.02  # standard deviations above the mean worth, to improve a deck
    card_cost: float = 0.47  # each card paid

    # Playing a card
    draw: float = 0.22  # a card drawn, with a play left for it
    play: float = 13.21  # an extra play, on the last play
    idle_draw: float = 0.05  # a card drawn, with no play left for it
    spare_play: float = 3.21  # an extra play, before the last
    trash: float = 0.29  # the share of what the deck gains over the uses left
    gain: float = 1.82  # the same, for a card gained
    discount: float = -0.33  # one unit of that step, when it has any effect
    hire: float = 0.43  # the share of a round on the hire spot
    evict: float = 0.32  # the share of the rival's best place
    discard: float = 0.02  # one unit of that step, when it has any effect
    knock: float = 1.44  # one unit of that step, when it has any effect
    take_point: float = 1.52  # the rival's loss, for each point taken
    swap: float = -1.27  # one unit of that step, when it has any effect
    combo: float = 6.74  # each point that another card would score for this one going first
    crowd: float = 1.61  # how fast harm to one rival loses value as players are added

    # Workers
    patience: float = 3.33  # the rounds that a place is valued over
    action_cost: float = 2.86  # the share of the second best card that a worker action gives up
    recall: float = 0.19  # the share of a better spot's gain that a recall earns
    move: float = 2.08  # the share of what a move gains
    presence: float = -0.27  # a round on any spot
    worker_synergy: float = -0.43  # more, for each point that the hand scores per worker
    turn_order_spot: float = 0.28  # a round there
    hand_spot: float = 5.36  # one more card, in tenths of a point for each round left
    reserve_spot: float = 0.25  # the same, for the reserve
    hire_spot: float = 8.9  # the same, for a worker
    extra_card_spot: float = 6.09  # a round there
    free_card_spot: float = -0.04  # how much better than the deck its card is, in deviations
    swap_spot: float = -0.32  # a round there
    score_spot: float = 3.0  # each of its `spot_points`
    market_1_spot: float = 0.12  # as `free_card_spot`, for that row
    market_2_spot: float = 0.05  # as `free_card_spot`, for that row
    market_3_spot: float = 2.71  # as `free_card_spot`, for that row

    # The reserve. It works towards the open challenge that pays best for each card still needed
    challenge: float = 0.14  # each of a challenge's points
    challenge_synergy: float = 0.86  # each point that its cards score per challenge, for each use
    missing_letter: float = 0.35  # the discount for each letter that it has yet to draw
    reserve_synergy: float = 0.32  # each point that its cards score per reserve card, for each use
    reserving: float = 0.25  # reserving any card
    thinning: float = 0.56  # the share of a card's effect on the deck that reserving it undoes
    immunity: float = 2.7  # a round of it
    keep_room: float = 0.34  # the share of a letter's value lost by taking a needed place
    take_back: float = 0.09  # the share of a card's worth above the deck's, for taking it back

    tables: RatingTables  # worked out from the others by `ratings.prepare`
    step: int  # the address of the rules, for `endgame`
