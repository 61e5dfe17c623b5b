"""Each fork changes one thing, for the same seat in every case."""

import numpy as np
import pytest

from experiments.magic_city import bans
from experiments.running.runner import play_cases
from experiments.setup.study import load_experiment
from experiments.store.manifest import roster_of, series_of
from simulator.cards.piles import cards_in
from simulator.magic_city import GAME, forks
from simulator.magic_city.state import letter
from simulator.match import Match
from tests.support.asking import table_of
from tests.support.worlds import asked

DEAF = """
from simulator.magic_city import SCORE, holds, move_of, moves, my_player, legal_moves
from simulator import Moves
from simulator.jit.primitives import scratch

def deaf(table, me, rules, rng):
    player = my_player(table)
    if table.decision == moves.TO_ACT and player.pool and not holds(player, SCORE):
        return move_of(moves.PLACE, SCORE)
    listed = scratch(Moves)
    legal_moves(table, me, rules, listed)
    return listed.items[0]
"""


@pytest.fixture(scope="module")
def settings():
    return load_experiment("magic-city").points[0].with_rules(players=3).settings(GAME)


def test_the_unchanged_case_is_the_plain_game_and_all_cases_share_a_subject():
    question = "worker_spots"
    answers = asked(question, 30, players=3)
    manifest = answers.run.manifest
    rows, series = table_of(answers), series_of(manifest, question)
    games = play_cases(roster_of(manifest), series.cases[:1], 30, series.seed)
    own = rows[rows.point == 0]
    scores = games[["score_0", "score_1", "score_2"]].to_numpy()
    is_subject = np.arange(3) == own.seat.to_numpy()[:, None]
    margins = scores[is_subject] - np.where(is_subject, -1, scores).max(axis=1)
    assert own.margin_subject.tolist() == margins.tolist()
    assert (rows.groupby("game_id").seat.nunique() == 1).all()
    assert set(rows.seat) == {0, 1, 2}
    assert not rows.overruled_subject.any()


def test_a_swap_replaces_any_one_pick(settings):
    generic_magic = 2
    for place in range(10):
        match = Match(GAME, settings, deal=place)
        while not forks.only_last_picks_are_left(match.state, match.rules):
            match.apply(match.legal_moves()[0])
        seat = match.table.to_move
        me = match.state.seats[seat]
        assert forks.picks_of(match.state, seat) == 10
        before = cards_in(me.deck) + cards_in(me.pack)
        forks.replace_pick(match.state, match.rules, seat, place, generic_magic)
        after = cards_in(me.deck) + cards_in(me.pack)
        match.apply(*match.legal_moves())
        assert list(np.flatnonzero(np.array(before) != after)) == [place]
        assert after[place] == generic_magic
        assert me.owned_letters == sum(letter(match.rules.designs[card].type) for card in after)


def test_a_player_that_ignores_a_ban_is_overruled_and_counted(tmp_path):
    (tmp_path / "bots.py").write_text(DEAF)
    answers = asked("worker_spots", 4, [f"{tmp_path / 'bots.py'}:deaf"])
    rows = table_of(answers)
    assert set(rows[rows.overruled_subject > 0].barred) == {"score"}
    assert f"{rows.overruled_subject.sum()} moves broke a ban" in bans.spots_section(answers).method
