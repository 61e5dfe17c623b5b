"""Kuhn poker worked out exactly, from a player's chance to bet at each of its twelve decisions."""

from itertools import permutations, product

from simulator.match import Match
from strategies.strategy import Bot

HISTORIES = ((), (0,), (1,), (0, 1))
CARDS = (1, 2, 3)


def chances_to_bet(game, strategy, tries=4000):
    chances = {}
    for history, card in product(HISTORIES, CARDS):
        match = Match(game, game.settings())
        for move in history:
            match.apply(move)
        match.view[1].card = card
        bot, view = Bot(strategy, game, match.rules), match.view
        chances[history, card] = sum(bot.move(view, match.rngs[0]) for _ in range(tries)) / tries
    return chances


def first_players_value(first, second):
    def value(cards, history):
        showdown = 1 if cards[0] > cards[1] else -1
        ends = {(0, 0): showdown, (1, 0): 1, (0, 1, 0): -1, (1, 1): 2 * showdown}
        ends[0, 1, 1] = 2 * showdown
        if history in ends:
            return ends[history]
        seat = len(history) % 2
        bet = (first, second)[seat][history, cards[seat]]
        return bet * value(cards, (*history, 1)) + (1 - bet) * value(cards, (*history, 0))

    return sum(value(cards, ()) for cards in permutations(CARDS, 2)) / 6


def exploitability(chances):
    """What a best reply wins in a hand, over both seats. It is 0 at an equilibrium."""

    def pure(histories):
        keys = list(product(histories, CARDS))
        return (dict(zip(keys, bets, strict=True)) for bets in product((0, 1), repeat=6))

    as_first = max(first_players_value(reply, chances) for reply in pure([(), (0, 1)]))
    as_second = max(-first_players_value(chances, reply) for reply in pure([(0,), (1,)]))
    return (as_first + as_second) / 2
