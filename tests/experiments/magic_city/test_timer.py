"""The Election's timer: its length by deck size, what moves the market, and hurrying."""

import pytest

from experiments.magic_city import hurrying, timer
from tests.support.asking import table_of
from tests.support.worlds import asked, bare_rules


def sizes_for(section, rounds):
    rows = section.summary["deck_sizes"]
    return {row["players"]: row["market_deck_size"] for row in rows if row["rounds"] == rounds}


def test_where_nobody_buys_each_card_of_the_deck_is_a_round(tmp_path):
    section = timer.timer_section(
        asked("election_timer", 8, **bare_rules(tmp_path, election_window=0))
    )
    assert section.findings[0].interval.value == 29
    assert sizes_for(section, 13) == {2: 44, 3: 54, 4: 64}
    assert "29.0 rounds with two players, 39.0 with three" in section.findings[0].text
    assert not any(map(str.isdigit, section.findings[0].action))  # It names no length to aim for.
    assert "has 60, 80 and 100 cards" in section.findings[0].text
    assert [row["clean_up"].value for row in section.summary["market_draws"]] == [29, 39, 49]
    assert not any(row["purchases"].value for row in section.summary["market_draws"])


def test_decks_beyond_the_designers_notes_are_said_to_be(tmp_path):
    section = timer.timer_section(asked("election_timer", 8, **bare_rules(tmp_path)))
    assert "outside 60 to 100 departs" in section.findings[0].look_up[0].note


def test_the_deck_named_for_a_length_gives_it_in_other_games():
    sizes = sizes_for(timer.timer_section(asked("election_timer", 1000)), 12)
    named = {str(players): size for players, size in sizes.items()}
    rounds = asked("scores", 1500, market_deck_size=named).games.length.value
    assert rounds.tolist() == pytest.approx([12] * 3, abs=0.5)


@pytest.mark.parametrize("end", ["immediate", "finish_round"])
def test_every_market_draw_has_one_cause(end):
    answers = asked("election_timer", 12, ["random"], election_end=end)
    keys = ["point", "game_id"]
    draws = table_of(answers, "market").set_index(keys).sort_index()
    games = table_of(answers).set_index(keys).sort_index()
    assert draws.sum(axis=1).tolist() == games.election_draw.tolist()
    assert (games.rounds - draws.clean_up).isin([0, 1]).all()
    assert (draws.max() > 0).all()


def test_a_card_that_gains_is_an_effect_and_not_a_free_card(tmp_path):
    rules = bare_rules(tmp_path, "Gift,Magic,60,0,gain 3")
    draws = table_of(asked("election_timer", 4, ["random"], **rules), "market")
    assert draws.effects.any() and not (draws.free_cards + draws.purchases).any()


def test_stalled_games_are_counted(tmp_path):
    answers = asked("election_timer", 4, **bare_rules(tmp_path, max_rounds=3))
    stalled = table_of(answers).stalled.sum()
    assert stalled > 90 and f"{stalled} stalled" in timer.timer_section(answers).method


def test_a_player_trained_to_hurry_shortens_the_game_and_is_judged_by_wins():
    rows = hurrying.section(asked("hurrying", 300, ["learned"])).summary["hurrying"]
    hard = [row for row in rows if row["hurries"] == "hard"]
    assert [row["players"] for row in hard] == [2, 3, 4]
    assert all(row["rounds_cut"].low > 0.5 and row["verdict"] != "pays" for row in hard)


def test_a_heuristic_cannot_be_trained_to_hurry():
    assert not asked("hurrying", 4).played
