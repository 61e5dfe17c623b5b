"""Plain texts: a few unconditional steps, and four effects from the reserve.

A design's own fields tell all that such a card does, so a heuristic can rate it.
"""

from functools import lru_cache

from simulator.cards import vocabulary as v
from simulator.cards.syntax import Action, Counted, Node, Text
from simulator.jit.kernels import kernel
from simulator.magic_city import effects, words
from simulator.magic_city.letters import count_of
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import MAX_PLAIN_STEPS, Player

PLAIN_VERBS = effects.DELAY + 1
ATTACKS = 1 << effects.EVICT | 1 << effects.DISCARD | 1 << effects.KNOCK | 1 << effects.TAKE

# What a plain step can score by. Before these come the cards of each type played this round.
PER_WORKER, PER_RESERVE_CARD, PER_CHALLENGE, FLAT = 4, 5, 6, 7

_COUNTED = (
    *(Counted(words.CARDS_PLAYED, card_type) for card_type in range(PER_WORKER)),
    *map(Counted, (words.WORKERS, words.IN_RESERVE, words.CHALLENGES, v.FLAT)),
)
_STANDING = (effects.LARGER_HAND, effects.LARGER_RESERVE, effects.ANY_LETTER, effects.IMMUNE)


def plain_steps(text: Text) -> list[tuple[int, int, int]]:
    """The verb, amount and thing counted of each step that it plays; none unless all are plain."""
    steps = [node for node in text.played if isinstance(node, Action) and _is_plain_step(node)]
    if not len(steps) == len(text.played) <= MAX_PLAIN_STEPS:
        return []
    return [(step.verb, step.amount, _COUNTED.index(step.per)) for step in steps]


def _is_plain_step(node: Node) -> bool:
    if not isinstance(node, Action) or node.verb >= PLAIN_VERBS:
        return False
    per = node.per if node.verb == effects.SCORE and node.per in _COUNTED else Counted()
    who = v.EACH_OPPONENT if node.verb == effects.DISCARD else v.YOU
    return node == Action(node.verb, node.amount, who=who, per=per, this_round=node.this_round)


@lru_cache(maxsize=4096)
def is_plain(effect: str) -> bool:
    text = words.read_effect(effect)
    if text.stays or text.triggers or len(plain_steps(text)) < len(text.played):
        return False
    return all(each.action.verb in _STANDING for each in text.standing)


def beyond_plain(settings: MagicCity) -> list[str]:
    """What a heuristic cannot rate under these rules, in a few words each."""
    found = {
        "cards": not all(is_plain(card.effect) for card in settings.designs),
        "spots": bool(settings.board.own),
        "rewards": any(challenge.reward for challenge in settings.challenges),
        "agendas": bool(settings.agendas),
    }
    return [name for name, is_there in found.items() if is_there]


@kernel
def things_counted(player: Player, counted: int) -> int:
    """What a plain `score N per ...` multiplies by; 1 for `score N`."""
    if counted < PER_WORKER:
        return count_of(player.played_letters, counted)
    if counted == PER_WORKER:
        return player.workers - player.pool
    if counted == PER_RESERVE_CARD:
        return player.reserve.length
    return player.completed if counted == PER_CHALLENGE else 1
