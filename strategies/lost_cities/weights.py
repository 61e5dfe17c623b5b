"""The named weights of `default`. Worths and prices are in points."""

from simulator.records import Record


class Weights(Record):
    # What a suit may come to
    hope: float = 0.9  # how much of its fair share of the unseen cards it expects to play
    hope_of_discards: float = 0.5  # the share of unseen cards that the rival lets go, in tenths
    hope_of_bonus: float = 1.0  # how much the bonus for a long expedition counts
    bonus_reach: float = 2.0  # cards short of the bonus at which it starts to count
    # Time
    turn_price: float = 4.0  # the worth of a turn as the cards to play fill the turns left
    ease: float = 0.4  # the share of the turns left that may be filled before they have a price
    hoped_load: float = 0.8  # turns set aside for each card that it expects to draw
    unstarted_load: float = 0.4  # turns set aside for each card held for an unstarted suit
    hurry: float = 5.0  # for playing on, when no turn is spare
    # Playing
    tempo: float = 1.0  # for any play over a discard
    gap_fear: float = 1.0  # how much the unseen cards that a play jumps over count
    pile_gap_fear: float = 0.5  # the same, for a card on top of the discard pile
    start_optimism: float = -2.0  # added to what an unstarted expedition may come to
    start_doubt: float = 1.0  # how unsure that is, for each point still hoped for
    start_fear: float = 1.0  # how much the risk of starting counts
    overrun_fear: float = 3.0  # for each card of a new expedition that it has no spare turn for
    # Handshakes
    handshake_optimism: float = -5.0  # added to the profit that a handshake would multiply
    handshake_doubt: float = 1.0  # how unsure that profit is, for each point still hoped for
    handshake_fear: float = 1.0  # how much the risk of playing one counts
    held_handshake: float = 0.7  # how much of its worth a handshake has while in hand
    hoped_handshake: float = 0.5  # the same, for one that it expects to draw
    # Discarding
    keep: float = 0.8  # how much a discarded card's worth to itself counts
    keep_unstarted: float = 0.15  # the least chance that it gives a suit of being started
    gift_fear: float = 0.7  # how much a discard's worth to the rival counts
    gift_unstarted: float = 0.3  # the chance that the rival starts a suit
    gift_card: float = 1.0  # added to the number of any card that the rival can use
    gift_handshake: float = 5.0  # the number that a handshake counts as, for the rival
    cover: float = 0.3  # for burying a card that the rival can use, by its worth
    # Drawing
    deck_worth: float = 1.0  # how much the average unseen card counts, against a pile's card
    pile_reluctance: float = 1.0  # against any draw from a pile
    pile_unstarted: float = 0.7  # how much a pile's card counts in an unstarted suit
    extra_turn: float = 1.0  # for a pile draw that gains it a turn, by the price of a turn
    rival_turn: float = 1.0  # against a pile draw that gains the rival a turn
    # Set by styles alone
    shuns_handshakes: bool
    stalls: bool  # it goes on drawing from piles, however long the deal has lasted
