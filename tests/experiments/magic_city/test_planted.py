"""In real games, each question finds what was planted, and nothing where nothing differs."""

import numpy as np
import pytest

from reports.analysis.answers import answers_to
from reports.magic_city.questions import (
    bans,
    cards,
    challenges,
    draft,
    players,
    readings,
    seats,
    timer,
    variety,
)
from reports.magic_city.questions.quests import (
    suggested_list,
    suggestions,
    worst_challenge_mispricing,
)
from reports.statistics.estimates import Interval
from tests.support.asking import table_of
from tests.support.worlds import asked, bare_rules

SCORE_SPOT_DECIDES = {"starting_workers": 1, "max_workers": 2, "spot_points": 10}


def rows_of(section, key, by):
    return {row[by]: row for row in section.summary[key]}


def test_a_challenge_costs_the_points_that_its_cards_would_have_scored(tmp_path):
    listed = ("A,1", "AA,9", "AAA,0", "AAAA,6")  # no reserve here holds four cards
    answers = asked(
        "challenge_values", 200, **bare_rules(tmp_path, challenges=listed, open_challenges=0)
    )
    section = challenges.section(answers)
    rows = rows_of(section, "challenge_values", "letters")
    assert [rows[each]["fair"] for each in ("A", "AA", "AAA")] == pytest.approx([1, 2, 3], abs=0.1)
    assert np.isnan(rows["AAAA"]["fair"])
    verdicts = [row["verdict"] for row in rows.values()]
    assert verdicts == ["about right", "overpaid", "underpaid", "cannot tell"]
    assert section.files["suggested-challenges.csv"] == "letters,points\nA,1\nAA,2\nAAA,3\nAAAA,6\n"
    assert worst_challenge_mispricing.estimate(answers).value == pytest.approx(7, abs=0.1)


def test_right_prices_are_left_alone_and_overrides_count_as_printed(tmp_path):
    rules = bare_rules(tmp_path, challenges=("AA,7", "AAA,3", "AAA,3"), open_challenges=0)
    answers = asked("challenge_values", 200, **rules, challenge_points={"pair": 2})
    assert challenges.section(answers).findings[0].verdict == "negligible"
    assert suggested_list(answers) == [("AA", 2), ("AAA", 3), ("AAA", 3)]


def test_suggestions_change_only_what_the_games_rule_out():
    fair = {
        "AB": Interval(3.4, 1.9, 4.9, 900),
        "AC": Interval(-2.0, -3.0, -1.0, 900),
        "AD": Interval(9.0, 8.0, 10.0, 4),
        "BBB": Interval(7.6, 7.0, 8.2, 900),
        "BBBB": Interval(np.nan),
        "CCCC": Interval(np.nan),
    }
    rows = suggestions(list(fair), [2, 2, 2, 4, 6, 6], list(fair.values()))
    assert dict(rows) == {"AB": 2, "AC": 1, "AD": 2, "BBB": 8, "BBBB": 8, "CCCC": 6}


def test_a_card_made_too_strong_is_found_among_the_stand_ins():
    answers = asked("cards", 100, card_effect={"Coachman": "score 15"})
    section = cards.section(answers)
    assert rows_of(section, "card_values", "card")["Coachman"]["verdict"] == "too strong"
    assert "The strongest, Coachman," in section.findings[0].text


def test_cards_that_are_like_the_generic_are_worth_nothing(tmp_path):
    section = cards.section(asked("cards", 61, **bare_rules(tmp_path, open_challenges=0)))
    rows = section.summary["card_values"]
    assert [(row["over_generic"].value, row["verdict"]) for row in rows] == [
        (0, "near average")
    ] * 3
    assert section.findings[0].text.startswith("None of 3 designs")


def test_a_spot_made_too_rich_is_the_dearest_ban_and_is_always_used():
    answers = asked("worker_spots", 100, spot_points=10)
    finding = bans.spots_section(answers).findings[0]
    assert "is from score" in finding.text and finding.verdict == "matters"
    usage = answers_to(answers.run, "usage")
    assert table_of(usage, "spots").query("spot == 'score'").times_acted.mean() > 3
    assert "use score, the favourite" in bans.spot_usage_section(usage).findings[0].text


def test_no_spot_matters_without_workers(tmp_path):
    section = bans.spots_section(asked("worker_spots", 61, **bare_rules(tmp_path)))
    assert {finding.verdict for finding in section.findings} == {"negligible"}


@pytest.mark.parametrize(
    ("extra", "verdict"), [(["Thief,Magic,30,0,take 3"], "matters"), ([], "negligible")]
)
def test_attacks_matter_only_where_a_card_attacks(tmp_path, extra, verdict):
    (finding,) = bans.attacks_section(asked("attacks", 61, **bare_rules(tmp_path, *extra))).findings
    assert finding.verdict == verdict and finding.interval.value >= 0


def test_passive_players_follow_the_exact_curve_and_rushers_beat_it():
    rows = timer.section(asked("election_timer", 122)).summary["election_timer"]
    by_field = {(row["field"], row["players"]): row for row in rows if not row["change"]}
    for count, exact in ((2, 24), (3, 34), (4, 44)):
        passive, rushing = by_field["passive", count], by_field["rushing", count]
        assert passive["no_purchases"] == exact
        assert passive["rounds"].value == pytest.approx(exact, abs=0.9)
        assert rushing["rounds"].high < by_field["default", count]["rounds"].low < exact


def test_where_nobody_buys_each_card_of_the_deck_is_a_round(tmp_path):
    section = timer.section(asked("election_timer", 61, **bare_rules(tmp_path, election_window=0)))
    headline, fields, deck, *_ = section.findings
    assert (headline.verdict, fields.verdict) == ("negligible", "negligible")
    assert headline.interval.value == 29
    assert (deck.interval.value, deck.verdict) == (10, "matters")


def test_stalled_games_are_counted(tmp_path):
    answers = asked("election_timer", 4, **bare_rules(tmp_path, max_rounds=3))
    assert f"{answers.played} stalled" in timer.section(answers).method


def test_where_nobody_buys_a_smaller_draft_acts_only_through_the_cards_left(tmp_path):
    section = draft.section(asked("draft_size", 61, **bare_rules(tmp_path)))
    same_deck, _, same_left, others = section.findings
    assert (same_deck.interval.value, same_deck.verdict) == (4, "matters")
    assert (same_left.interval.value, same_left.verdict, others.interval.value) == (
        0,
        "negligible",
        0,
    )


def test_the_first_seat_wins_where_it_takes_the_only_place_that_scores(tmp_path):
    section = seats.section(
        asked("seats", 200, **bare_rules(tmp_path, **SCORE_SPOT_DECIDES, single_places=1))
    )
    assert section.summary["seat_wins"][0]["wins"][0].value > 0.9
    assert section.findings[0].verdict == "matters"


def test_no_seat_is_favoured_where_all_tie(tmp_path):
    section = seats.section(asked("seats", 61, **bare_rules(tmp_path, open_challenges=0)))
    assert [each.interval.value for each in section.findings] == pytest.approx([0] * 3)
    assert "matters" not in {each.verdict for each in section.findings}


@pytest.mark.parametrize(
    ("extra", "verdict"), [(["Jackpot,Politics,1,20,"], "matters"), ([], "negligible")]
)
def test_subsets_differ_only_where_cards_do(tmp_path, extra, verdict):
    section = variety.section(asked("variety", 30, **bare_rules(tmp_path, *extra)))
    (score,) = (each for each in section.findings if "the mean score" in each.text)
    assert score.verdict == verdict


def test_the_reading_that_decides_the_game_is_ranked_first(tmp_path):
    rules = bare_rules(tmp_path, **SCORE_SPOT_DECIDES)
    section = readings.section(asked("open_readings", 100, **rules))
    assert section.summary["open_readings"][0] == "single_places = 1"
    assert section.findings[0].verdict == "matters"
    (idle,) = (each for each in section.findings if each.text.startswith("single_places = 3"))
    assert idle.interval.value == 0 and idle.verdict != "matters"


def test_a_finding_that_is_the_games_holds_for_every_style(tmp_path):
    rules = bare_rules(tmp_path, challenges=("AA,9",), open_challenges=0)
    pair, length = players.section(asked("other_players", 100, **rules)).findings
    assert "overpaid with" in pair.text and "depends on who plays" not in pair.text
    assert length.verdict == "negligible"


def test_the_length_depends_on_who_plays():
    *_, length = players.section(asked("other_players", 100, open_challenges=0)).findings
    assert length.verdict == "matters" and "with rusher to" in length.text


def test_the_headlines_say_what_they_rest_on(tmp_path):
    rules = bare_rules(tmp_path, challenges=("AA,7",), open_challenges=0)
    section = challenges.section(asked("challenge_values", 20, **rules))
    assert "upper bound" in section.findings[0].text.partition(". ")[0]
    assert "upper bound" in section.commands[0][0] and "upper bound" in section.tables[1].note
    headline, fields, *_ = timer.section(asked("election_timer", 4)).findings
    assert headline.text.startswith("In 12 games")
    assert "a slow one (everyone plays challenge-chaser)" in fields.text
