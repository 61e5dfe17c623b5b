"""Card texts follow the game's way to win. The kernels run as they are written."""

import pytest

import simulator.card_kit as kit
from simulator import OVER, Array, Moves, Record, Row, Rows, Settings, add_move, array, sheet
from simulator.jit.records import new


class Board(kit.CardTable):
    bell: int
    discards: kit.Pile


class Seat(Record):
    pass


class State(kit.CardState):
    table: Board
    seats: Array[Seat] = array(4)


def score(state, rules, seat, amount):
    state.table.scores[seat] += amount


def set_up(state, rules, luck):
    state.table.bell = 2


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)


def apply(state, rules, move):
    kit.resolve_text(state, rules, 0, 0)
    state.table.to_move = OVER


def gains(text, scores=(0, 10, 20, 30), **way):
    """Of each seat when seat 0 plays the text, taking the last option; and each choice's size."""
    words = kit.Words()
    words.verb("score N points")(score)
    words.count("chimes")(lambda table, me, rules, seat: table.bell)
    words.count("chairs")(lambda table, me, rules, seat: seat)

    class Card(Row):
        effect: str = words.column()

    class Rules(Settings):
        players: int = len(scores)
        cards: Rows[Card] = sheet("cards.csv")

    game = kit.card_game(
        name="sides", settings=Rules, state=State, words=words, set_up=set_up,
        legal_moves=legal_moves, apply=apply, **way,
    )  # fmt: skip
    rules, state = game.packed(Rules(cards=(Card(name="Test", effect=text),))), new(State)
    game.set_up(state, rules, 1)
    state.table.scores[: len(scores)], options = scores, []
    while state.table.to_move != OVER:
        game.legal_moves(state.table, state.seats[0], rules, moves := new(Moves))
        options.append(moves.length)
        game.apply(state, rules, int(moves.items[moves.length - 1]))
    return (state.table.scores[: len(scores)] - scores).tolist(), options[1:]


TEAMS = {"teams": ["Red", "Blue"], "team": lambda table, rules, seat: seat % 2}
LOWEST = {"lowest_wins": True}
TOGETHER = {"won": lambda state, rules: True}
STANDING = "if behind: score 1 point; if last: score 2 points; if ahead: score 4 points"


@pytest.mark.parametrize(
    ("way", "text", "expected"),
    [
        ({}, STANDING, [3, 0, 0, 0]),
        (LOWEST, STANDING, [4, 0, 0, 0]),
        (TEAMS, STANDING, [3, 0, 0, 0]),
        (TEAMS | LOWEST, STANDING, [4, 0, 0, 0]),
        ({}, "the leader scores 1 point", [0, 0, 0, 1]),
        (LOWEST, "the leader scores 1 point", [1, 0, 0, 0]),
        (TEAMS, "the leader scores 1 point", [0, 1, 0, 1]),
        (TEAMS | LOWEST, "the leader scores 1 point", [1, 0, 1, 0]),
        (TEAMS, "each opponent scores 1 point", [0, 1, 0, 1]),
        (TEAMS, "each other player scores 1 point", [0, 1, 1, 1]),
        (TOGETHER, "each other player scores 1 point", [0, 1, 1, 1]),
        ({}, "each player scores 1 point per chair they have", [0, 1, 2, 3]),
        ({}, "each opponent scores 1 point per chime", [0, 2, 2, 2]),
    ],
)
def test_who_gains(way, text, expected):
    assert gains(text, **way) == (expected, [])


def test_a_teammates_points_count():
    assert gains(STANDING, scores=(0, 10, 50, 30), **TEAMS)[0] == [4, 0, 0, 0]


def test_a_teammate_is_no_target():
    assert gains("an opponent scores 1 point", **TEAMS) == ([0, 0, 0, 1], [2])


def test_a_lone_player_has_no_opponent():
    text = f"an opponent scores 8 points; {STANDING}"
    assert gains(text, scores=(5,), payoffs=True) == ([0], [])


@pytest.mark.parametrize("word", ["each opponent", "an opponent", "leader", "behind", "last"])
def test_words_of_rivalry_are_refused_where_all_win_together(word):
    text = f"score 1 point if {word}" if word in ("behind", "last") else f"{word} scores 1 point"
    with pytest.raises(ValueError, match=f"'{word}' has no meaning"):
        gains(text, **TOGETHER)


def test_a_count_that_differs_by_seat_must_say_whose():
    with pytest.raises(ValueError, match="whose things are counted"):
        gains("each player scores 1 point per chair")
