"""The fork loop, and Lost Cities' interventions."""

from dataclasses import replace

import pytest

from experiments.cases import Case
from experiments.lost_cities import handshakes
from experiments.lost_cities.referee import view_of
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.running.runner import play_cases
from experiments.setup.experiment import fresh_seed
from simulator.bans import barred
from simulator.forks.fork import Fork, Moment
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.jit.records import new
from simulator.ledger import ROWS_PER_GAME
from simulator.lost_cities import GAME, HANDSHAKE
from simulator.lost_cities.forks import HANDSHAKES, CardChoice, play_wait_or_never, spare_turns
from simulator.lost_cities.state import NEVER_PLAY
from simulator.match import Match
from tests.conftest import ROOT
from tests.support.asking import DEAF, ask, forked, rows, table_of


class Insisting(Moment):
    insists: int = 0


@kernel
def everywhere(state, rules, moment):
    moment.seat, moment.tags[0] = state.table.to_move, moment.usual_turns
    moment.again = moment.insists == 1
    return True


@kernel
def planned_anew_or_gift(state, rules, moment, arm):
    state.table.scores[moment.seat] += 7 * (arm == 2)
    return moment.planned if arm == 0 else NO_MOVE


EVERYWHERE = Fork(
    ("same", "anew", "gift"),
    ("usual",),
    everywhere,
    planned_anew_or_gift,
    timed=True,
    moment=Insisting,
)


@pytest.mark.parametrize("strategy", ["default", "random"])
def test_an_unaltered_arm_is_the_plain_game_and_no_arm_touches_another(monkeypatch, strategy):
    forks = forked(monkeypatch, EVERYWHERE, 12, strategy)
    games = play_cases(Roster(GameSource("lost-cities")), [Case({}, (strategy,))], 12, seed=1)
    both = forks.merge(games, on="game_id")
    margin = (both.score_0 - both.score_1) * (1 - 2 * both.seat)
    assert len(forks) == games.turns.sum()
    assert (both.margin_same == margin).all() and (both.margin_anew == margin).all()
    assert (both.margin_gift == margin + 7).all()
    assert (both.win_same == both.win_0.where(both.seat == 0, both.win_1)).all()
    assert (both.stalled_same == both.stalled).all()


def test_a_timed_fork_is_told_a_usual_length_but_not_its_own(monkeypatch):
    forks = forked(monkeypatch, EVERYWHERE, 200)
    lengths = forks.groupby("game_id").agg(own=("turn", "size"), usual=("usual", "first"))
    assert lengths.usual.mean() == pytest.approx(lengths.own.mean(), rel=0.05)
    assert abs(lengths.own.corr(lengths.usual)) < 0.25


def test_a_fork_that_never_stops_asking_is_cut_off_within_the_ledger(monkeypatch):
    forks = forked(monkeypatch, EVERYWHERE, 10, settings=EVERYWHERE.settings(insists=1))
    assert forks.groupby("game_id").size().tolist() == [ROWS_PER_GAME // 3] * 10


def test_settings_go_by_name_and_are_stored_in_order():
    assert HANDSHAKES.settings(stage_step=11, sum_step=5) == (5, 11)
    assert HANDSHAKES.settings(sum_step=5) == (5,)
    assert HANDSHAKES.named([5]) == {"sum_step": 5, "stage_step": 0, "denser": 0, "close_total": 0}
    with pytest.raises(TypeError, match=r"not \['suit'\]"):
        HANDSHAKES.settings(suit=1)


def test_too_many_tags_are_refused():
    with pytest.raises(ValueError, match="room for 6 tags"):
        Fork(("a", "b"), "abcdefg", everywhere, planned_anew_or_gift)


def test_waiting_changes_nothing_where_the_player_meant_to_wait():
    forks = rows("handshake_risk", 1500)
    plain = play_cases(
        Roster(GameSource("lost-cities")),
        [Case({}, ("default",))],
        1500,
        seed=fresh_seed(1, "handshake_risk"),
    )
    both = forks.merge(plain, on="game_id")
    margin = (both.score_0 - both.score_1) * (1 - 2 * both.seat)
    assert 0 < both.chosen.mean() < 1
    assert (both.margin_play.where(both.chosen == 1, both.margin_wait) == margin).all()
    assert set(forks.handshake) == {1, 2, 3}
    assert forks.filter(like="overruled").sum().sum() == 0


@pytest.mark.parametrize(("suit", "held"), [(0, 3), (1, 1), (4, 3)])
def test_spare_turns_leave_out_the_numbers_that_fit_the_other_expeditions(suit, held):
    """B7, B9 and W4 fit. B3 is too low, WH is no number, and green is not started."""
    hand = ["YH", "Y8", "B3", "B7", "B9", "WH", "W4", "G10"]
    position = {"hand": hand, "mine": ["B5", "WH"], "theirs": ["R2"], "discards": [], "known": []}
    assert spare_turns(*view_of(position | {"deck": 41}, GAME.settings()), suit) == 21 - held


def test_a_banned_expedition_is_never_started():
    forks = rows("opening", 500, rules={"deals": 2})
    assert (forks.result_never == 0).all() and (forks.result_wait != 0).any()


def test_a_ban_ends_with_its_deal():
    match = Match(GAME, GAME.settings(deals=2))
    moment = new(CardChoice, suit=2, rank=HANDSHAKE)
    play_wait_or_never(match.state, match.rules, moment, HANDSHAKES.arms.index("never"))
    while match.table.rounds == 1:
        assert barred(match.table, NEVER_PLAY + 2) == (match.table.to_move == 0)
        match.apply(match.legal_moves()[-1])
    match.table.to_move = 0
    assert not barred(match.table, NEVER_PLAY + 2)


def test_a_player_that_ignores_a_ban_is_overruled_and_counted():
    answers = ask("handshake_risk", 600, strategies=[DEAF])
    forks = table_of(answers)
    assert f"In {len(forks):,} the player broke its ban" in handshakes.section(answers).method
    assert (forks.overruled_never > 0).all() and (forks.overruled_wait > 0).any()
    assert (forks.overruled_play == 0).all()


EVERY_ARM_PLAYED = replace(HANDSHAKES, brief_arms=())


@pytest.mark.parametrize("strategy", ["default", "learned", "random", DEAF])
def test_arms_that_share_the_games_own_end_give_the_rows_of_playing_each(monkeypatch, strategy):
    deals = 1 if strategy == "learned" else 2  # It would first train for a match.
    asked = {"strategies": [strategy], "rules": {"deals": deals}}
    shared = rows("handshake_risk", 100, **asked)
    questions = GameSource.find("lost-cities", ROOT).plugin.questions
    every_arm = replace(questions["handshake_risk"], method=EVERY_ARM_PLAYED)
    monkeypatch.setitem(questions, "handshake_risk", every_arm)
    assert shared.game_id.duplicated().any()
    assert shared.equals(rows("handshake_risk", 100, **asked))
