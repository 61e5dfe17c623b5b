"""The named weights of `default`. Worths and prices are in points."""

from simulator.jit.records import Record


class Weights(Record):
    # What a suit may come to
    hope: float = 0.71  # how much of its fair share of the unseen cards it expects to play
    hope_of_discards: float = 0.57  # tenths of the unseen cards that it expects the rival to let go
    hope_of_rejects: float = 0.5  # tenths more, of those that the rival can no longer play
    hope_of_bonus: float = 0.98  # how much the bonus for a long expedition counts
    bonus_reach: float = 2.08  # cards short of the bonus at which it starts to count
    # Time
    turn_price: float = 6.5  # the worth of a turn as the cards to play fill the turns left
    handshake_price: float = 0.3  # a turn's rise in price, for one handshake in every suit
    ease: float = 0.35  # the share of the turns left that may be filled before they have a price
    hoped_load: float = 0.49  # turns set aside for each card that it expects to draw
    unstarted_load: float = 0.31  # turns set aside for each card held for an unstarted suit
    hurry: float = 5.44  # for playing on, when no turn is spare
    # Playing
    tempo: float = 0.02  # for any play over a discard
    gap_fear: float = 0.85  # how much the unseen cards that a play jumps over count
    pile_gap_fear: float = 0.53  # the same, for a card on top of the discard pile
    start_optimism: float = -1.53  # added to what an unstarted expedition may come to
    start_doubt: float = 0.69  # how unsure that is, for each point still hoped for
    start_fear: float = 1.37  # how much the risk of starting counts
    overrun_fear: float = 6.02  # for each card of a new expedition that it has no spare turn for
    # Handshakes
    handshake_optimism: float = -2.28  # added to the profit that a handshake would multiply
    handshake_doubt: float = 0.61  # how unsure that profit is, for each point still hoped for
    handshake_fear: float = 1.01  # how much the risk of playing one counts
    held_handshake: float = 0.45  # how much of its worth a handshake has while in hand
    hoped_handshake: float = 0.4  # the same, for one that it expects to draw
    # Discarding
    keep: float = 1.07  # how much a discarded card's worth to itself counts
    keep_unstarted: float = 0.16  # the least chance that it gives a suit of being started
    take_back: float = 0.2  # the share of that worth that is not lost if the rival cannot use it
    gift_fear: float = 0.79  # how much a discard's worth to the rival counts
    gift_unstarted: float = 0.34  # the chance that the rival starts a suit
    gift_card: float = 0.6  # added to the number of any card that the rival can use
    gift_handshake: float = 6.06  # the number that a handshake counts as, for the rival
    # Drawing
    deck_worth: float = 0.39  # how much the average unseen card counts, against a pile's card
    pile_reluctance: float = 0.4  # against any draw from a pile
    pile_unstarted: float = 0.61  # how much a pile's card counts in an unstarted suit
    extra_turn: float = 0.5  # for a pile draw that gains it a turn, by the price of a turn
    rival_turn: float = 1.06  # against a pile draw that gains the rival a turn
    endgame: int = 1  # it counts the last turn out, and takes a sure win
    # Set by styles alone
    shuns_handshakes: bool
    stalls: bool  # it goes on drawing from piles, however long the deal has lasted
