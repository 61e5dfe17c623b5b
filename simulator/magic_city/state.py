"""What is on the table, what each seat alone knows, and what nobody knows."""

from functools import lru_cache

import numpy as np

from simulator import game
from simulator.cards.piles import MAX_CARDS, Pile
from simulator.cards.steps import Effect, Texts
from simulator.jit.kernels import kernel
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream

# Card types, and counts of all four packed into one number so that they compare in one step.


POLITICS, EVENT, MAGIC, HIRELING = range(4)
LETTERS = "ABCD"
TYPE_NAMES = ("Politics", "Event", "Magic", "Hireling")

_LANE = 16  # bits for each type's count
_EACH_LANE = 0x0001_0001_0001_0001
_GUARD = 14  # a bit above every count, which a subtraction in its lane may borrow


@kernel
def letter(card_type: int) -> int:
    """One card of a type. Add these up to count several."""
    return 1 << _LANE * int(card_type)


@kernel
def count_of(letters: int, card_type: int) -> int:
    return letters >> _LANE * int(card_type) & 0xFFFF


@kernel
def letter_count(letters: int) -> int:
    halves = letters + (letters >> 2 * _LANE)
    return halves + (halves >> _LANE) & 0xFFFF


@kernel
def missing(needed: int, held: int) -> int:
    """The needed letters that are not held."""
    difference = (needed | _EACH_LANE << _GUARD) - held
    short = difference >> _GUARD & _EACH_LANE
    return difference & short * ((1 << _GUARD) - 1)


@lru_cache(maxsize=1024)
def packed_letters(text: str) -> int:
    return sum(letter(LETTERS.index(character)) for character in text)


MAX_SEATS = 4
MAX_DESIGNS = 500
MAX_LISTED_COPIES = 2000
MAX_ROW_SIZE = 8
MAX_CHALLENGES = 300
MAX_OPEN_CHALLENGES = 12
GENERICS = 4  # a card is its design's number: first the generic of each type, then the list's
MAX_GENERIC_COPIES = 20
MAX_MARKET_DECK = MAX_CARDS - GENERICS * MAX_GENERIC_COPIES
MAX_AGENDAS = 32
MAX_REWARDS = 64  # different ones
MAX_PLAIN_STEPS = 8
MAX_PLAYS = 400  # to the table, by one player in a round; more than any game has cards
MAX_POINTS = 2_000_000_000  # effects take neither a score nor one of its sources further
NO_CARD = -1
NO_CHALLENGE = -1

# The usual spots, in their usual order. A designer's own take numbers that are left over.
TURN_ORDER, HAND_SIZE, RESERVE_SIZE, HIRE, EXTRA_CARD, FREE_CARD, SWAP_CHALLENGE, SCORE = range(8)
MARKET_1, MARKET_2, MARKET_3, GENERIC_MARKET = range(8, 12)
SPOTS = 16
SPOT_NAMES = (
    "turn order", "hand size", "reserve size", "hire", "extra card", "free card",
    "swap challenge", "score", "market 1", "market 2", "market 3", "generic market",
)  # fmt: skip

# A card's text has the card's number. These kinds of text follow, each from this number.
SPOT_TEXTS = GENERICS + MAX_DESIGNS
AGENDA_TEXTS = SPOT_TEXTS + SPOTS
REWARD_TEXTS = AGENDA_TEXTS + MAX_AGENDAS
TEXTS = REWARD_TEXTS + MAX_REWARDS

# Where points come from. What is taken from a player counts against its TAKEN.
FROM_POLITICS, FROM_EFFECTS, FROM_SPOT, FROM_CHALLENGES, TAKEN, GIFTED = range(6)
FROM_REWARDS, FROM_AGENDA = range(6, 8)

# What is counted of each design.
SEEN_IN_DRAFT, PICKED, OFFERED, ACQUIRED, DRAWN, USED_PLAIN, USED_EFFECT, RESERVED = range(8)

DRAFT_PHASE, DRAW_PHASE, ACT_PHASE, WORKER_PHASE, CLEAN_UP_PHASE = range(5)

# The groups that a ban can name. A barred attack may be played, but comes to nothing.
SPOT_BANS, ATTACK_BAN = range(2)
BY_CLEAN_UP, BY_PURCHASES, BY_FREE_CARDS, BY_EFFECTS = range(4)  # what moves the market


class PlainStep(Record):
    verb: int
    amount: int
    counted: int


class Design(Record):
    key: int  # made from what the card says, so that `learned` knows it in any list
    type: int
    points: int
    plain_use: bool
    any_letter: bool  # this and the next three hold while it is in a reserve
    immune: bool
    extra_hand: int
    extra_reserve: int
    copies: int
    plain: bool  # these fields tell all that it does: see `packing.py`
    step_count: int  # 0 if what it does when played is not plain
    steps: Array[PlainStep] = array(MAX_PLAIN_STEPS)


class Challenge(Record):
    letters: int
    points: int
    reward: int  # the number of its text, or 0


class Lists(Record):
    """What the rules need to know of the lists as a whole."""

    plain: bool  # every card and spot is, and there is no reward and no agenda
    events: int  # a bit for each that some text waits for
    spots: int  # a bit for each that the board has
    own_spots: int  # and for each of those that acts by its text
    reordered: bool  # they do not act in the order of their numbers
    spot_order: Array[int] = array(SPOTS)
    agendas: int
    keys: Array[int] = array(TEXTS - SPOT_TEXTS)  # as a design's, for the other texts


class Rules(Record):
    players: int
    market_deck_size: int
    draft_size: int
    market_costs: Array[int] = array(3)
    market_row_size: int
    generic_copies: int
    generic_cost: int
    election_window: int
    open_challenges: int
    hand_size: int
    reserve_size: int
    starting_workers: int
    max_workers: int
    max_hand_size: int
    max_reserve_size: int
    plays_per_round: int
    spot_points: int
    single_places: int
    discard_hand: bool
    cumulative_sizes: bool  # size_spots
    finish_round: bool  # election_end
    max_rounds: int
    first_draw: int  # the earliest and latest net draws at which the Election can come
    last_draw: int
    design_count: int  # the generics included
    challenge_count: int
    copy_count: int
    lists: Lists
    challenges: Array[Challenge] = array(MAX_CHALLENGES)
    designs: Array[Design] = array(GENERICS + MAX_DESIGNS)
    copies: Array[int] = array(MAX_LISTED_COPIES, dtype=np.int16)  # every market card
    texts: Texts


class Player(Record):
    """What all can see of one player."""

    hand_count: int
    deck_count: int
    pack_count: int
    on_top: int  # cards that it has put on its deck, which are that pile's last
    workers: int  # owned
    pool: int
    held: int  # a bit for each spot where it has a worker
    doubles: int  # and for each where it holds the double
    placed: Array[int] = array(SPOTS)  # places held
    hand_gain: int  # from the size spots
    reserve_gain: int
    extra_hand: int  # this and the next five come from cards that last
    extra_reserve: int
    immunities: int
    discount: int
    challenge_bonus: int
    toll: int  # what its opponents pay more
    surcharge: int  # what it pays more this round
    any_letters: int  # in its reserve
    reserve_letters: int  # of the cards that count only as themselves
    played_letters: int  # this round
    last_played: int  # 1 + its latest card on the table this round, or 0
    played_before: int  # the same for the card before that
    completed: int
    purchases: int
    points: Array[int] = array(8)  # by source
    spot_rounds: Array[int] = array(SPOTS, dtype=np.int16)  # how often each spot acted for it
    reserve: Pile
    played: Pile
    discards: Pile
    known: Array[int] = array(GENERICS + MAX_DESIGNS, dtype=np.int16)  # seen to enter hand or deck
    ongoing: Pile  # on the table, as `played` are, but at work there


class Offers(Record):
    """Each challenge's history. Narrow numbers keep the state quick to clear and copy."""

    first_round: Array[int] = array(MAX_CHALLENGES, dtype=np.int16)  # 0 until it is turned up
    rounds_open: Array[int] = array(MAX_CHALLENGES, dtype=np.int16)
    completed_by: Array[int] = array(MAX_CHALLENGES, dtype=np.int8)  # 1 + the seat, or 0


class Table(game.Table):
    phase: int
    first_player: int
    turn: int  # how many players have finished this phase
    active: int  # whose turn it is; another seat may have to decide within it
    begun: bool  # the active player's part of this phase is under way
    decision: int
    plays_left: int
    roused: bool  # its triggers for the start of this phase have had their turn
    other_types: int  # a bit for each type of card that will not do for this decision
    pending: int  # an attacking move whose target may yet react, or 0
    counting_votes: bool
    spots: int  # a bit for each that the board has
    due: int  # a bit for each spot that has yet to act for the active player
    due_twice: int  # and for each market space where it has two workers waiting
    rows: int  # the market rows that may be gained from, or the space being bought at
    slot: int  # of the card being paid for, or the challenge being completed
    owed: int  # cards still to pay or to keep, or letters still to hand in
    singles: Array[int] = array(SPOTS)  # places filled, doubles aside
    full: int  # a bit for each spot with none of those free
    doubled: int  # and for each whose double is filled
    market: Array[int] = array(3 * MAX_ROW_SIZE)
    generics: Array[int] = array(GENERICS)  # cards left in each pile
    draws: int  # from the market deck since set-up, less the cards delayed
    election_drawn: bool
    row: Array[int] = array(MAX_OPEN_CHALLENGES)  # the open challenges
    challenges_left: int
    clogged_rounds: int
    effect: Effect
    players: Array[Player] = array(MAX_SEATS)
    market_discards: Pile
    delayed: Pile  # on top of the market deck
    trash: Pile
    offers: Offers


class Seat(Record):
    """A player's own cards."""

    owned_letters: int  # of all its cards, wherever they are
    quest: int  # This and the next are always 0. A designer's strategy may still read them.
    quest_lure: int
    agenda: int  # the number of its text, or 0
    hand: Pile
    deck: Pile  # in no order: each draw is a random one
    pack: Pile  # after the draft, the cards that it is looking at


class State(Record):
    table: Table
    seats: Array[Seat] = array(MAX_SEATS)
    luck: int
    shuffles: Array[int] = array(MAX_SEATS)
    draw_rngs: Array[Stream] = array(MAX_SEATS)
    dice: Stream  # also picks a stolen card
    election_draw: int
    draws_by: Array[int] = array(4, dtype=np.int16)  # each cause's part of the table's draws
    taken_by: int  # the cause of the purchase or gain in hand
    market_deck: Pile  # the last card is the top one
    challenge_top: int  # the challenge deck is a ring, so that cards can go under it
    challenge_deck: Array[int] = array(MAX_CHALLENGES, dtype=np.int16)
    usage: Array[Array[int]] = array(GENERICS + MAX_DESIGNS, 8, dtype=np.int32)  # by design
