"""What `deck-builder` refuses in a sheet and its rules, and what it warns of."""

from collections.abc import Iterator
from typing import Any

from simulator.card_kit.standard import DRAW, DRAW_TO
from simulator.card_kit.texts import SheetTexts
from simulator.cards.vocabulary import actions_in
from simulator.errors import guess_or_choices

USUAL_DECK, USUAL_PILE, USUAL_LIFE = 10, 10, 50  # where the designer gives none


def conflicts(
    rules: Any, texts: SheetTexts, ally: int, next_turn: int, turn_end: int
) -> Iterator[tuple[str, str]]:
    sold = [card for card in rules.cards if card.copies]
    piles = [rules.pile_size or card.copies for card in sold if card.always]
    others = [card.copies for card in sold if not card.always]
    if not rules.has_row:
        piles += sorted(rules.pile_size or n for n in others)[::-1][: rules.market_size]
    deck = sum(card.starting for card in rules.cards) or USUAL_DECK
    if (most := sum(piles) + sum(others if rules.has_row else []) + rules.players * deck) > 320:
        yield "cards", f"a game could have {most} cards, and the limit is 320; lower `copies`"
    last = rules.cards[rules.end_card] if rules.end_card >= 0 else None
    if rules.end_pile and not last:
        nearest = guess_or_choices(rules.end_pile, (card.name for card in rules.cards))
        yield "end_pile", f"no card has that name{nearest}"
    elif last and not (last.copies and (last.always or len(piles) == len(sold))):
        yield "end_pile", f"{last.name} must have a pile; give it copies, and mark it `always`"
    if rules.empty_piles > len(piles):
        yield "empty_piles", f"the market has only {len(piles)} piles"
    can_kill = rules.life and (texts.using("+N damage") or texts.using("lose N life"))
    if not (rules.has_an_end or can_kill or texts.faults):
        cure = "set `end_pile`, `empty_piles` or `rounds`, or `life` with cards that do damage"
        yield "life", f"the game cannot end; {cure}"
    for card in texts.waiting_for(ally):
        if not texts.kinds_of(card, "faction"):
            yield "cards", f"{card.name} has an ally text, so it needs a faction"
    for card in texts.waiting_for(next_turn):
        if texts.of(card).stays or card in texts.waiting_for(ally):
            yield "cards", f"{card.name} acts next turn, so it cannot stay or have an ally"
    for card in texts.waiting_for(turn_end):
        bodies = (each.body for each in texts.of(card).triggers if each.event == turn_end)
        if any(action.verb in (DRAW, DRAW_TO) for action in actions_in(*bodies)):
            cure = "write 'at the start of your next turn:'"
            yield "cards", f"{card.name} would draw just before the hand is discarded; {cure}"


def doubts(rules: Any, texts: SheetTexts) -> Iterator[str]:
    if rules.stand_in >= 0:
        name = rules.cards[rules.stand_in].name
        yield f"no card is `starting`, so each first deck is {USUAL_DECK} of {name}"
    if rules.pile_size:
        yield f"no card has several `copies`, so a pile has {USUAL_PILE} and the row 1 of each"
    if rules.actions and not any("action" in card.type.lower() for card in rules.cards):
        yield "no card has the type `action`, so `actions` limits nothing"
    bases = [card for card in rules.cards if card.defense or card.monster]
    scoring = [card for card in rules.cards if card.points]
    scoring += texts.using("score N") + texts.using("lose N points")
    idle = {
        "`life` is set, so points": scoring if rules.life else [],
        "`life` is 0, so healing": [] if rules.life else texts.using("+N life"),
        "`life` is 0, so damage": [] if rules.life or bases else texts.using("+N damage"),
        "`actions` has no limit, so +1 action": [] if rules.actions else texts.using("+N action"),
        "`buys` has no limit, so +1 buy": [] if rules.buys else texts.using("+N buy"),
        "the market is piles, so its deck": [] if rules.has_row else texts.naming("market_deck"),
        "the part that is not simulated": [c for c in rules.cards if texts.of(c).not_simulated],
    }
    for what, cards in idle.items():
        if cards:
            yield f"{what} will count for nothing, on {', '.join(card.name for card in cards)}"
    for card in rules.cards:
        if card.type.lower() == "base" and not texts.of(card).stays:
            yield f"{card.name} is a base with no `defense`, so it does not stay in play"
        if card.type.lower() == "monster" and not card.monster:
            yield f"{card.name} is not marked in a column `monster`, so it is bought with coins"
