"""In real games, each question finds what was planted, and nothing where nothing differs."""

import pytest

from experiments.magic_city import bans, draft, seats, variety
from experiments.magic_city.robustness import players_section, readings_section
from reports.analysis.answers import answers_to
from tests.support.asking import table_of
from tests.support.worlds import asked, bare_rules

SCORE_SPOT_DECIDES = {"starting_workers": 1, "max_workers": 2, "spot_points": 10}


def rows_of(section, key, by):
    return {row[by]: row for row in section.summary[key]}


def test_a_spot_made_too_rich_is_the_dearest_ban_and_is_always_used():
    answers = asked("worker_spots", 100, spot_points=10)
    finding = bans.spots_section(answers).findings[0]
    assert "miss most is score" in finding.text and finding.verdict == "matters"
    usage = answers_to(answers.run, "usage")
    assert table_of(usage, "spots").query("spot == 'score'").times_acted.mean() > 3
    assert "use score, the favourite" in bans.spot_usage_section(usage).findings[0].text


def test_a_spot_that_nobody_uses_is_not_tested(tmp_path):
    section = bans.spots_section(asked("worker_spots", 61, **bare_rules(tmp_path)))
    assert {row["verdict"] for row in section.summary["worker_spots"]} == {"not tested"}
    assert [finding.verdict for finding in section.findings] == ["not tested"]


@pytest.mark.parametrize(
    ("extra", "verdict"), [(["Thief,Magic,30,0,take 3"], "matters"), ([], "negligible")]
)
def test_attacks_matter_only_where_a_card_attacks(tmp_path, extra, verdict):
    (finding,) = bans.attacks_section(asked("attacks", 61, **bare_rules(tmp_path, *extra))).findings
    assert finding.verdict == verdict and finding.interval.value >= 0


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
    """A hand that is kept fills up with the cards that score least."""
    rules = bare_rules(tmp_path, "Prize,Politics,40,20,")
    section = readings_section(asked("open_readings", 100, **rules))
    assert section.summary["open_readings"][0] == "discard_hand = true"
    assert section.findings[0].verdict == "matters"
    (idle,) = (each for each in section.findings if each.text.startswith("election_end"))
    assert idle.verdict != "matters"


def test_a_finding_that_is_the_games_holds_for_every_style(tmp_path):
    rules = bare_rules(tmp_path, challenges=("AA,9",), open_challenges=0)
    (length,) = players_section(asked("other_players", 100, **rules)).findings
    assert length.verdict == "negligible"


def test_the_length_depends_on_who_plays():
    *_, length = players_section(asked("other_players", 100, open_challenges=0)).findings
    assert length.verdict == "matters" and "with rusher to" in length.text
