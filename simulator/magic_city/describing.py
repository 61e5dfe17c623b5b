"""The table and a player's own cards in words, for a person who plays or watches."""

from collections import Counter
from collections.abc import Iterable, Iterator

from simulator.cards.piles import cards_in
from simulator.game import OVER
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.letters import LETTERS, TYPE_NAMES
from simulator.magic_city.notation import card_names, events, move_words, spots_held
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import Seat, Table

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
        label = f"seat {seat}" + ", first" * bool(seat == table.first_player)
        yield label, "\n".join(_player(table.players[seat], settings))


def _in_hand(table: Table) -> str:
    """What is left of the task in hand."""
    if table.decision in (m.TO_ACT, m.TO_PLAY):
        return f"; plays left: {table.plays_left}"
    return f"; cards to pay: {table.owed}" if table.decision == m.TO_PAY else ""


def _challenges(table: Table, settings: MagicCity) -> str:
    def words(number: int) -> str:
        reward = settings.challenges[number].reward
        return "{} for {}".format(*priced[number]) + f" and {reward}" * bool(reward)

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
        points = f", scores {design.points}" * bool(design.points)
        effect = " ".join(design.effect.split())
        return f"{design.name} ({design.type}{points})" + f": {effect}" * bool(effect)

    designs = settings.designs
    return "\n".join(words(card) for card in cards if card != s.NO_CARD) or "nothing"


def describe_seat(me: Seat, settings: MagicCity) -> Rows:
    if me.agenda:
        agenda = settings.agendas[me.agenda - s.AGENDA_TEXTS]
        yield "agenda", f"{agenda.agenda}: {agenda.effect}"
    if me.deck.length:
        # Sorted, since the pile's order would tell what is drawn next.
        designs, counts = settings.designs, sorted(Counter(cards_in(me.deck)).items())
        names = (designs[card].name + f" x{count}" * (count > 1) for card, count in counts)
        yield "deck", ", ".join(names)
    for label, pile in (("hand", me.hand), ("choice", me.pack)):
        if pile.length:
            yield label, _in_full(settings, sorted(cards_in(pile)))


def announce(before: Table, after: Table, settings: MagicCity, move: int) -> Iterator[str]:
    yield _UNSEEN.get(m.parts(move)[0]) or move_words(before, settings, move)
    yield from events(before, after, settings)
