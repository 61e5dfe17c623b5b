"""Advice from made-up games: the fairest setting, the strongest player, and whose a player is."""

from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from reports.analysis.figures import seat_advantage
from reports.manifest import Outcome
from reports.sections import tournament
from reports.sections.general import general_sections
from reports.sections.sweep import sweep_section
from tests.support.reports import made_up

GAMES = 6000


def run_of(points, today=None):
    """A point is its values, its lineup, and the chance that the first of that lineup wins."""
    rng, frames = np.random.default_rng(1), []
    for point, (_, lineup, chance) in enumerate(points):
        seats, ids = len(lineup), np.arange(GAMES)
        first = ids % seats if len(set(lineup)) > 1 else 0 * ids
        winner = (first + (rng.random(GAMES) >= chance) * rng.integers(1, seats, GAMES)) % seats
        frame = {"point": point, "game_id": ids, "rounds": 5, "turns": 9, "stalled": False}
        for seat in range(seats):
            frame[f"score_{seat}"] = frame[f"win_{seat}"] = (winner == seat).astype(float)
            frame[f"strategy_{seat}"] = pd.Categorical(np.array(lineup)[(seat - first) % seats])
        frames.append(pd.DataFrame(frame))
    games = pd.concat(frames, ignore_index=True)
    games = games.astype({name: "category" for name in games if name.startswith("strategy")})
    run = made_up(games, [lineup for _, lineup, _ in points])
    for case, (values, _, _) in zip(run.cases(), points, strict=True):
        case.values = values
    vars(run.manifest).update(kind="sweep", sample=None, today=today or {}, strategies={})
    return run


def swept(first_wins, today, **varied):
    settings = [dict(zip(varied, each, strict=True)) for each in product(*varied.values())]
    points = [(values, ("a", "a"), first_wins(**values)) for values in settings]
    return sweep_section(run_of(points, today), {"seat_advantage": seat_advantage}).findings


def test_the_fairest_combination_is_named_and_not_the_best_on_average():
    def first_wins(hand, life):
        return 0.5 + 0.1 * (hand - 3) - 0.015 * life

    fairest, *others = swept(first_wins, {"hand": 5, "life": 0}, hand=[5, 4, 3, 2], life=[0, 10])
    assert fairest.text.startswith("The seats are fairest with hand = 3 and life = 0.")
    assert fairest.action == "Try hand = 3 and life = 0."
    assert fairest.rank and not any(each.rank or each.action for each in others)
    (hand,) = (each.text for each in others if each.text.startswith("Setting hand"))
    assert hand.startswith("Setting hand to 3,") and "That is with life = 0." in hand


def test_a_setting_counts_at_its_least_fair_table():
    def first_wins(bonus, strategies):
        return {"x": [0.5, 0.54, 0.8], "y": [0.7, 0.54, 0.5]}[strategies][bonus]

    fairest = swept(first_wins, {}, bonus=[0, 1, 2], strategies=["x", "y"])[0]
    assert fairest.text.startswith("The seats are fairest with bonus = 1.")


def test_where_all_settings_are_as_fair_none_is_named():
    findings = swept(lambda hand: 0.6, {"hand": 5}, hand=[5, 4, 3, 2])
    assert not any("fairest" in each.text for each in findings)


def leader(players, wins, **outcome):
    """`wins` is by lone strategy and field."""
    points = [
        ({"players": players, "one": a, "field": b}, (a, *[b] * (players - 1)), chance)
        for (a, b), chance in wins.items()
    ]
    run = run_of(points)
    run.manifest.game.outcome = Outcome(**outcome)
    return tournament.sections(run)[0].findings[0]


@pytest.mark.parametrize(("lone", "is_beaten"), [(1 / 3, False), (0.25, True)])
def test_the_strongest_wins_alone_and_as_the_field(lone, is_beaten):
    found = leader(3, dict(zip(permutations("ab"), [0.45, lone], strict=True)))
    assert ("a is the strongest" in found.text) == (found.verdict == "matters") == is_beaten
    assert "a lone b" in found.text


@pytest.mark.parametrize(("lone", "is_beaten"), [(1 / 3, False), (0.25, True)])
def test_so_does_the_best_at_a_game_of_payoffs(lone, is_beaten):
    found = leader(3, dict(zip(permutations("ab"), [0.45, lone], strict=True)), payoffs=True)
    assert ("a does best" in found.text) == (found.verdict == "matters") == is_beaten


def test_the_highest_rating_is_not_the_strongest_if_it_loses_a_match_up():
    found = leader(2, {("a", "b"): 0.9, ("a", "c"): 0.45, ("b", "c"): 0.6})
    assert "a is not shown to beat c" in found.text


def general(title, name="a", file=None):
    run = run_of([({}, ("a", "b"), 0.95)])
    run.manifest.strategies = {
        "a": SimpleNamespace(name=name, file=file),
        "b": SimpleNamespace(name="b", file=None),
    }
    return next(each for each in general_sections(run) if each.title == title).findings[0]


@pytest.mark.parametrize("name", ["search", "learned"])
def test_a_users_function_is_not_taken_for_our_player_of_that_name(name):
    assert "more skilful" in general("Strategies", name).action
    assert "more skilful" not in general("Strategies", name, "bots.py").action


def test_unequal_players_do_not_clear_the_seats():
    found = general("Seats")
    assert found.verdict == "undecided" and "one strategy" in found.action


@pytest.mark.parametrize(("chance", "words"), [(0.6, "too often"), (0.1, "too seldom")])
def test_an_unfair_seat_is_said_to_win_too_often_or_too_seldom(chance, words):
    sections = general_sections(run_of([({}, ("a", "a", "a"), chance)]))
    finding = next(each for each in sections if each.title == "Seats").findings[0]
    assert finding.text.startswith(f"The first player wins {words}.")
