"""Moves, events and the table in the game's own words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from simulator.cards import steps as e
from simulator.cards.meaning import steps_meaning
from simulator.cards.piles import Pile, cards_in
from simulator.cards.steps import Assembled
from simulator.game import OVER, MoveWords, player_name
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.effects import WORDS, in_english, read_effect
from simulator.magic_city.packing import other_texts, pack
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import EVENT, HIRELING, LETTERS, TYPE_NAMES, Seat, State, Table
from simulator.magic_city.view import GENERIC_SLOT, card_at

# Moves and events in the game's own words.


_DECLINES = {
    m.TO_TAKE_BACK: "takes nothing more from the reserve",
    m.TO_PLAY: "plays no more",
    m.TO_BUY: "does not buy",
    m.TO_COMPLETE: "completes nothing more",
    m.TO_REACT: "lets the attack through",
}
_ABOUT_A_CARD = {
    m.PICK: "picks {}",
    m.TAKE_BACK: "takes {} from the reserve",
    m.RESERVE: "reserves {}",
    m.DISCARD: "discards {}",
    m.TRASH: "trashes {}",
    m.SPEND: "hands in {}",
    m.RETURN: "returns {} from the discards",
    m.KEEP: "keeps {}",
    m.PUT_BACK: "puts {} on the deck",
    m.STOW: "puts {} into the reserve",
}
# In the order in which one move can bring them.
_SOURCES = {
    s.FROM_POLITICS: "for Politics",
    s.FROM_CHALLENGES: "for the challenge",
    s.FROM_REWARDS: "from the challenge's reward",
    s.FROM_EFFECTS: "from an effect",
    s.TAKEN: "in an attack",
    s.FROM_SPOT: "from a worker spot",
    s.GIFTED: "as a gift",
    s.FROM_AGENDA: "for the agenda",
}


def describe_move(state: State, settings: MagicCity, move: int) -> str:
    return move_words(state.table, settings, move)


def move_words(table: s.Table, settings: MagicCity, move: int) -> str:
    """Raises a LookupError for a number that names no move."""
    kind, first, second = m.parts(move)
    if kind == m.DONE:
        return _DECLINES[table.decision]
    if kind in _ABOUT_A_CARD:
        verb = "pays with {}" if table.decision == m.TO_PAY else _ABOUT_A_CARD[kind]
        return MoveWords(verb, _card(settings, first))
    if kind in (m.EFFECT, m.USE):
        return _play(settings, kind, first, second)
    if kind in (m.BUY, m.GAIN):
        row = (
            "" if first >= GENERIC_SLOT else f"from market {first // settings.market_row_size + 1}"
        )
        verb = "buys" if kind == m.BUY else "takes"
        return MoveWords(verb, _card(settings, card_at(table, first)), row)
    if kind in (m.SWAP, m.COMPLETE):
        letters, points = settings.priced_challenges[table.row[first]]
        verb = "swaps challenge" if kind == m.SWAP else "completes challenge"
        return MoveWords(verb, letters, f"({points} points)")
    if kind == m.KNOCK:
        whose = f"of {player_name(second)}"
        return MoveWords("knocks {} out of the reserve", _card(settings, first), whose)
    if kind in (m.TAKE_POINT, m.STEAL):
        verb = "takes a point" if kind == m.TAKE_POINT else "steals a card"
        return MoveWords(verb, "", f"from {player_name(first)}")
    if kind == m.REACT:
        place = ("from the hand", "from the reserve")[second]
        return MoveWords("cancels the attack with", _card(settings, first), place)
    if kind == m.CHOOSE:
        return _choice(table.effect, settings, first)
    spot = settings.spot_names[first]
    if kind == m.MOVE:
        return MoveWords("moves a worker from", spot, f"to {settings.spot_names[second]}")
    if kind == m.EVICT:
        return MoveWords("evicts a worker", "", f"of {player_name(second)} from {spot}")
    return MoveWords({m.PLACE: "places a worker on", m.RECALL: "recalls a worker from"}[kind], spot)


def _choice(effect: e.Effect, settings: MagicCity, option: int) -> str:
    if effect.asking == e.TARGET:
        return f"chooses {player_name((effect.owner + 1 + option) % settings.players)}"
    if effect.text < s.SPOT_TEXTS:
        text = read_effect(settings.designs[effect.text].effect)
    else:
        text = other_texts(settings)[effect.text]
    options = Assembled(WORDS, text).options[effect.step - pack(settings).texts.starts[effect.text]]
    if effect.asking == e.OFFER:
        return f"{('goes on', 'stops')[option]}: {steps_meaning(WORDS, options[0])}"
    if not options[option]:
        return f"declines: {steps_meaning(WORDS, options[0])}"
    return f"chooses: {steps_meaning(WORDS, options[option])}"


def _play(settings: MagicCity, kind: int, card: int, spot: int) -> MoveWords:
    design, name = settings.designs[card], _card(settings, card)
    if kind == m.EFFECT:
        return MoveWords("plays {} for its effect", name, f"({_meaning(design.effect) or 'none'})")
    if design.type == LETTERS[HIRELING]:
        return MoveWords("plays {} to place a worker", name, f"on {settings.spot_names[spot]}")
    if design.type == LETTERS[EVENT]:
        return MoveWords("plays {} to recall a worker", name, f"from {settings.spot_names[spot]}")
    return MoveWords("plays {} to score", name, str(design.points))


@lru_cache(maxsize=1024)
def _meaning(effect: str) -> str:
    """A sheet's shorthand, such as `knock 2`, means nothing to one who knows only the rules."""
    return in_english(read_effect(effect)) if effect.strip() else ""


def _card(settings: MagicCity, card: int) -> str:
    return f"{settings.designs[card].name} ({settings.designs[card].type})"


def card_names(settings: MagicCity, pile: Pile) -> str:
    return ", ".join(_card(settings, card) for card in sorted(cards_in(pile))) or "nothing"


def spots_held(player: s.Player, settings: MagicCity) -> str:
    held = zip(settings.spot_names, player.placed, strict=False)
    return ", ".join(name for name, places in held for _ in range(places)) or "nothing"


def events(old: s.Table, table: s.Table, settings: MagicCity) -> Iterator[str]:
    """What all saw follow a move: dice, points by their source, and the end."""
    if rolls := table.effect.rolls - old.effect.rolls:
        die = "the die" if rolls == 1 else f"the last of {rolls} dice"
        yield f"{die} shows {table.effect.die}"
    if table.effect.cut > old.effect.cut:
        yield "a chain of triggers or plays is cut short"
    yield from _points(old, table, settings)
    if table.to_move == OVER:
        ending = "the Election is drawn" if table.election_drawn else "the game stalls"
        yield f"{ending}, in round {table.rounds}"


def _points(old: s.Table, table: s.Table, settings: MagicCity) -> Iterator[str]:
    """Spots act with no move of their own, so their points must not seem to be this move's."""
    scores = list(old.scores)
    points = [(old.players[n].points, table.players[n].points) for n in range(settings.players)]
    for source, words in _SOURCES.items():
        for seat, (before, after) in enumerate(points):
            if change := after[source] - before[source]:
                scores[seat] += change
                if source == s.FROM_SPOT and not settings.board.own:
                    words = f"from the {settings.spot_names[s.SCORE]} spot"
                then = "then, as workers act, " if source == s.FROM_SPOT else ""
                yield f"{then}{player_name(seat)} scores {change:+} {words}, now {scores[seat]}"


def narrate(before: State | None, after: State, settings: MagicCity) -> Iterator[str]:
    if before is not None:
        yield from (f"    {line}" for line in events(before.table, after.table, settings))


# The table and a player's own cards in words, for a person who plays or watches.


Rows = Iterator[tuple[str, ...]]

_PHASES = ("the draft", "1, drawing", "2, cards or a worker", "3, workers act", "4, clean-up")
_UNSEEN = {
    m.PICK: "picks a card",
    m.KEEP: "keeps a card",
    m.PUT_BACK: "puts a card on the deck",
}


def describe_table(table: Table, settings: MagicCity) -> Rows:
    if table.to_move != OVER:
        yield "phase", _PHASES[table.phase] + _in_hand(table)
    if table.phase == s.DRAFT_PHASE:
        return
    last = settings.cards_after_set_up + 1
    window = f"{last - settings.election_window} to {last}"
    election = "is drawn" if table.election_drawn else f"is one of draws {window}"
    yield "market deck", f"{table.draws} drawn; the Election {election}"
    yield "challenges", _challenges(table, settings)
    size, market = settings.market_row_size, list(table.market)
    for row, cost in enumerate(settings.market_costs):
        cards = market[row * size : (row + 1) * size]
        yield f"market {row + 1}, costs {cost}", _in_full(settings, cards)
    left = zip(TYPE_NAMES, LETTERS, table.generics, strict=True)
    generics = ", ".join(f"{count} {name} ({letter})" for name, letter, count in left)
    yield f"generics, cost {settings.generic_cost}", generics
    for number in sorted(settings.board.own):
        yield f"spot {settings.board.spots[number].spot}", settings.board.spots[number].effect
    for seat in range(settings.players):
        label = player_name(seat) + (", goes first" if seat == table.first_player else "")
        yield label, "\n".join(_player(table.players[seat], settings))


def _in_hand(table: Table) -> str:
    """What is left of the task in hand."""
    if table.decision in (m.TO_ACT, m.TO_PLAY):
        return f"; plays left: {table.plays_left}"
    return f"; cards to pay: {table.owed}" if table.decision == m.TO_PAY else ""


def _challenges(table: Table, settings: MagicCity) -> str:
    def words(number: int) -> str:
        reward = settings.challenges[number].reward
        return "{} for {}".format(*priced[number]) + (f" and {reward}" if reward else "")

    priced = settings.priced_challenges
    return ", ".join(words(each) for each in table.row if each != s.NO_CHALLENGE) or "none"


def _player(player: s.Player, settings: MagicCity) -> Iterator[str]:
    yield (
        f"{player.hand_count} in hand, {player.deck_count} in the deck, "
        f"{player.discards.length} discarded"
    )
    yield f"workers on: {spots_held(player, settings)}; in pool: {player.pool}"
    piles = {"reserve": player.reserve, "played": player.played, "at work": player.ongoing}
    for name, pile in piles.items():
        if pile.length:
            yield f"{name}: {card_names(settings, pile)}"


def _in_full(settings: MagicCity, cards: Iterable[int]) -> str:
    """A line for each card, with its points and its text."""

    def words(card: int) -> str:
        design = designs[card]
        points = f", scores {design.points}" if design.points else ""
        effect = _meaning(design.effect)
        kind = f"{TYPE_NAMES[LETTERS.index(design.type)]}, {design.type}"
        return f"{design.name} ({kind}{points})" + (f": {effect}" if effect else "")

    designs = settings.designs
    return "\n".join(words(card) for card in cards if card != s.NO_CARD) or "nothing"


def describe_seat(me: Seat, settings: MagicCity) -> Rows:
    if me.agenda:
        agenda = settings.agendas[me.agenda - s.AGENDA_TEXTS]
        yield "agenda", f"{agenda.agenda}: {agenda.effect}"
    if me.deck.length:
        # Sorted, since the pile's order would tell what is drawn next.
        designs, counts = settings.designs, sorted(Counter(cards_in(me.deck)).items())
        names = (designs[card].name + (f" x{count}" if count > 1 else "") for card, count in counts)
        yield "deck", ", ".join(names)
    for label, pile in (("hand", me.hand), ("choice", me.pack)):
        if pile.length:
            yield label, _in_full(settings, sorted(cards_in(pile)))


def announce(before: Table, after: Table, settings: MagicCity, move: int) -> Iterator[str]:
    yield _UNSEEN.get(m.parts(move)[0]) or move_words(before, settings, move)
    yield from events(before, after, settings)
