"""Logs as people keep them, beside made-up runs whose truth is known."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from experiments.files.errors import BadInput
from experiments.sweeping.comparison import matched
from experiments.sweeping.playtest_games import read_playtests
from reports.comparison.placing import LEAD, WON, Placing, Playtest
from reports.comparison.playtests import Playtests
from reports.manifest import Outcome, StoredList
from tests.support.reports import made_up
from tests.support.sheets import as_xlsx

TOGETHER = Outcome(is_judged=True, cooperative=True)
OX = {"name": "Ox", "cost": 3}
THREE = [[41, 12], [-8, 30], [55, 47]]


def run_of(outcome=None, scores=(10, 60), wins=0.3, count=1000):
    rng = np.random.default_rng(0)
    table = {"point": 0, "game_id": np.arange(count), "rounds": rng.integers(8, 16, count)}
    won = np.arange(count) < wins * count
    for seat in range(2):
        table[f"score_{seat}"] = rng.integers(*scores, count)
        table[f"strategy_{seat}"] = "a"
        table[f"win_{seat}"] = (won != seat).astype(float)
        table[f"team_{seat}"] = ["Crew", "Spies"][seat]
    run = made_up(pd.DataFrame(table))
    run.manifest.kind = "sweep"
    run.manifest.game.outcome = outcome or Outcome()
    run.manifest.rules |= {"draft": 10, "fog": False, "costs": [1, 2], "rounds": 12}
    run.manifest.rules |= {"cards": "mine", "card_cost": {}}
    run.manifest.lists["cards"] = {"mine": StoredList(stand_in=False, rows=[OX])}
    return run


@pytest.fixture
def read(tmp_path):
    def read(text, run=None, **headers):
        path = tmp_path / "log.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.replace("|", "\n").encode())
        return read_playtests(path, run or run_of(), headers)

    return read


@pytest.fixture
def compared(read, tmp_path):
    def compared(text, run):
        return matched(run, read(text, run), {}, tmp_path / "log.csv")

    return compared


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("players,score_1,score_2,score gap,turn order|2,41,12,29,Al|2,-8,30,38,Bo|2,55,47,8,", {}),
        ("Player 1,Player 2,Score 1,Score 2|Al,Bo,41,12|Bo,Al,-8,30|Al,Bo,55,47", {}),
        ('players,score_1,score_2|"Al, Bo",41,12|Al & Bo,-8,30|2p,55,47|0,,', {}),
        ("day,Al,Bo|1,41,12|2,-8,30|3,55,47", {"score_1": "Al", "score_2": "Bo"}),
        ("Al,Bo,Cy|41,12,|,-8,30|55,0,47", {"score_1": "Al", "score_2": "Bo", "score_9": "Cy"}),
        ("score_1,score_2,,map,games|41,12,,Coast,2|-8,30,,Hills,1|55,47,,Total,3|,,,Best,1", {}),
        ("map,games,,score_1,score_2|Coast,2,,41,12|Hills,1,,-8,30|Total,3,,55,47", {}),
        ("day,score_1,score_2|1,41,12|2,-8,30|3,55,47|Total,88,89|Average,29,30", {}),
        ("game,player,score|1,Al,41|1,Bo,12|2,Al,-8|2,Bo,30|3,Al,55|3,Bo,47", {}),
        ("game,player,score|1,Al,41|1,Bo,12|2,Al,-8|2,Bo,30|3,Al,55|3,Bo,47|Total,Al,88", {}),
        ("day,score_1,score_2|1,41,12|2,-8,30|3,55,47|Total,88,89|Wins,2,1", {}),
        ("score_1,score_2|41,12|-8,30|55,47||88,89", {}),
        ("day,score_1,score_2|1,41,12|2,-8,30|3,55,47|Total,88,89|Max,55,47|Min,-8,12", {}),
        ("game,player,score|1,Max,41|1,Min,12|2,Max,-8|2,Min,30|3,Max,55|3,Best,47", {}),
        ("host,score_1,score_2,winner|Max,41,12,Max|Min,-8,30,Min|Max,55,47,Max", {}),
        ("score_1,score_2|41,12|-8,30|55,47|88,89", {}),
        ("game,player,score|1,Al,41|2,Al,-8|3,Al,55|1,Bo,12|2,Bo,30|3,Bo,47", {}),
        ("game,score|(no.),|1.0,41|1,12|2,-8|2.0,30|3,55|3,47", {}),
        ("day,name,VP|May,Al,41|,Bo,12|June,Al,-8|,Bo,30|July,Al,55|,Bo,47", {"game": "day"}),
    ],
)
def test_each_layout_gives_the_same_games(read, text, headers):
    games = read(text, **headers).games
    assert [(game.players, game.scores) for game in games] == [(2, each) for each in THREE]


def test_a_workbooks_dates_can_tell_games_apart(read):
    rows = [[date(2024, 5, day), score] for day, own in enumerate(THREE, 1) for score in own]
    games = read(as_xlsx(Log=[["day", "score"], *rows]), game="day").games
    assert [game.scores for game in games] == THREE


def test_a_sheet_with_a_title_blanks_and_units(read):
    lines = [
        "Spring playtests",
        "Date;Spieler;Rounds;Score 1;Score 2;Score 3;Time (min);Notes",
        "3 May;2;12;40;−3;-;45,5;slow start",
        "4 May;2;?;40;0;0;5.0E+01 min;",
        "9 May;3;14;;;;;lost the pad",
        "9 May;2;0;7;8;;0;",
    ]
    assert read("\r\n".join(lines).encode("utf-16"), players="Spieler").games == [
        Playtest(3, 2, 12, [40, -3], 45.5),
        Playtest(4, 2, None, [40, 0], 50),
        Playtest(5, 3, 14, [], None),
        Playtest(6, 2, None, [7, 8], None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("day,Al,Bo|1,41,12", "--column score_1=Ann"),
        ("score_1,score_2,scor 3|4,5,6", r"is it column C \(scor 3\)"),
        ("game,player,score|Chess,Al,4|Chess,Bo,5|Chess,Al,6", "row 2: 'Al' has 2 rows"),
        ("players,first player,winner|2,Ann,Anne", "row 2: is the winner, 'Anne', the first"),
        ("players,first player,winner|2,Ann K,Ann", "row 2: is the winner, 'Ann', the first"),
        ("game,player,seat,score,winner|1,Ann,1,5,Anne|1,Bo,2,4,", "the winner, 'Anne', is none"),
        ("game,score|,4|1,5", "row 2: write which game"),
        ("game,score|#REF!,4|1,5", "row 2, column A.*#REF!"),
        ("game,score,rounds|1,4,10|1,5,11", r"row 2: .* differ in rounds \(10 and 11\)"),
    ],
)
def test_a_doubtful_layout_is_refused(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_scores_of_0_are_blanks_unless_the_game_gives_them(read):
    text = "players,score_1,score_2,minutes|2,41,12,30|2,0,0,31|2,0,0,20"
    sheet = read(text)
    assert [(g.scores, g.minutes) for g in sheet.games] == [([41, 12], 30), ([], 31), ([], 20)]
    assert sheet.notices[0].startswith("Rows 3 and 4: every score is 0")
    sheet = read(text, run_of(scores=(0, 2)))
    assert (sheet.games[1].scores, sheet.notices) == ([0, 0], [])


@pytest.mark.parametrize(
    ("rule", "same", "other", "cure"),
    [
        ("Draft", "10.0", "8", "--vary draft=10,8"),
        ("fog", "no", "true", "--vary fog=false,true"),
        ("costs", "1/2", "1 3", "costs=[1, 2],[1, 3]"),
        ("card_cost.Ox", "3", "4", "--vary card_cost.Ox=3,4"),
    ],
)
def test_games_under_other_rules_are_left_out(compared, rule, same, other, cure):
    text = f"players,rounds,{rule}|2,11,{same}|2,11,{other}|2,11,"
    playtests, (left_out,) = compared(text, run_of())
    assert [game.row for game in playtests.games] == [2, 4]
    assert cure in left_out


def test_wins_lead_for_a_cooperative_game(compared):
    def finding(wins):
        text = "players,rounds,result" + "|2,40,Win" * wins + "|2,40,lost" * (20 - wins) + "|2,40,?"
        playtests, _ = compared(text, run_of(TOGETHER))
        return max(playtests.sections[0].findings, key=lambda each: each.rank).text

    assert finding(20) == "Your people won 20 of 20 games, clearly more than the simulation's 30%."
    assert "won 7 of 20 games, which is not clearly different" in finding(7)
    assert "clearly fewer" in finding(0)


def test_a_blank_among_ticks_may_be_a_loss(read):
    with pytest.raises(BadInput, match="row 3: 'won' is blank"):
        read("players,won|2,x|2,", run_of(TOGETHER))


def test_the_test_of_wins_keeps_its_level():
    run = run_of(TOGETHER)

    def differs(wins):
        games = [Playtest(row, 2, won=row < wins) for row in range(10)]
        return Placing.of(run, "a", games, [0] * 10).differs

    # Of 10 games at 30 %, none is won 2.8 % of the time, 6 or more 4.7 %, and 7 or more 1.1 %.
    assert [wins for wins in range(11) if differs(wins)] == [7, 8, 9, 10]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("players,first player,winner|2,Al,al|2,Al,Bo|2,Bo,draw", None),
        ('players,first player,winner|2,Al,"Al (by 3, just)"|2,Al,Bo (by 2)|2,Bo,P1', None),
        ("players,first player,winner|2,Ann,Ann|2,Ann,Anne|2,Anne,draw", None),
        ("players,first player,winner|2,P1,first|2,1,player 2|2,1,Bo", None),
        ("game,seat,score|1,1,4|1,0,5|2,0,4|2,1,5|3,0,5|3,1,5", None),
        ("players,first player,winner|2,Al,Al|2,Al,Bo|2,Al,no one", None),
        ("players,first player,winner|2,Al,Al|2,Al,Bo|2,Al,yes", None),
        ("game,seat,score,winner|1,1,5,1|1,2,5,|2,1,5,2|2,2,5,2|3,1,5,tie|3,2,5,", None),
        ("game,seat,score|1,2,4|1,1,5|2,1,4|2,2,5|3,1,5|3,2,5", None),
        ("game,seat,score|1,2,5|1,1,4|2,1,5|2,2,4|3,1,5|3,2,5", Outcome(lowest_wins=True)),
        ("game,seat,score,won|1,1,5,x|1,2,5,|2,1,5,|2,2,5,x|3,1,5,|3,2,5,", None),
        ("players,winner|2,spies|2,Crew|2,?", Outcome(teams=["Spies", "Crew"])),
    ],
)
def test_who_won_a_contest_is_compared(compared, text, outcome):
    playtests, _ = compared(text, run_of(outcome))
    assert [game.won for game in playtests.games] == [True, False, None]
    gap = playtests.closest.gaps[0]
    assert gap.measure == WON
    assert gap.expected == pytest.approx(0.7 if outcome and outcome.teams else 0.3, abs=0.001)


def test_the_lead_is_the_winners():
    game = Playtest(2, 3, scores=[1, 5, 20])
    assert [game.figures(Outcome(lowest_wins=each))[LEAD] for each in (False, True)] == [15, 4]


def test_wins_alone_tell_which_players_people_resemble():
    won = np.r_[np.arange(500) < 100, np.arange(500) < 450].astype(float)
    table = {"point": np.repeat([0, 1], 500), "game_id": np.arange(1000), "win_0": won}
    table |= {"rounds": 1, "score_0": 0, "strategy_0": np.repeat(["a", "b"], 500)}
    run = made_up(pd.DataFrame(table), [["a"], ["b"]])
    run.manifest.game.outcome = TOGETHER
    games = [Playtest(row, 1, won=row > 0) for row in range(12)]
    playtests = Playtests(run, games, {"a": [0] * 12, "b": [1] * 12})
    assert playtests.most_alike == ["b"]
    assert (
        "not clearly different from the simulation's 90%" in playtests.sections[0].findings[0].text
    )
