"""Comparing two runs."""

import json

import pytest

from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.setup.study import Study
from experiments.sweeping.comparison import comparisons, write_comparison
from experiments.sweeping.sweep import sweep
from reports.comparison.inputs import list_differences
from tests.conftest import ROOT
from tests.support.reports import experiment, played


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return played(tmp_path_factory.mktemp("base"), games=1000)


def compared(before, after):
    (only,) = comparisons(before, after)
    return only


def by_figure(comparison):
    return {move.figure.name: move for move in comparison.moves}


@pytest.mark.slow
def test_one_changed_cell_is_named_and_its_effect_found(base, tmp_path, balance):
    shipped = (ROOT / "experiments" / "magic_city" / "challenges.csv").read_text("utf-8")
    (tmp_path / "mine.csv").write_text(shipped.replace("\nAB,2", "\nAB,500"), "utf-8")
    played(tmp_path / "after", games=1000, rules={"challenges": str(tmp_path / "mine.csv")})
    *lines, path = balance("compare", base.folder.path, "after").stdout.splitlines()
    assert "* challenges: AB, points: 2 → 500" in lines
    assert "Every difference" in (tmp_path / path).read_text("utf-8")
    (part,) = json.loads((tmp_path / path).with_suffix(".json").read_text("utf-8"))["parts"]
    verdicts = {row["figure"]: row["verdict"] for row in part["figures"]}
    assert (verdicts["challenge_share"], verdicts["mean_rounds"]) == ("matters", "negligible")


def test_a_run_does_not_differ_from_itself(base):
    same = compared(base, base)
    assert same.differences == []
    assert {move.verdict for move in same.moves} == {"negligible"}


def test_another_seed_moves_nothing(base, tmp_path):
    other = compared(base, played(tmp_path, games=1000, seed=77))
    assert [each.what for each in other.differences] == ["seed"]
    assert not other.paired
    assert len(other.moves) > 20
    assert not any(move.is_real for move in other.moves)


def test_one_seed_narrows_the_intervals(base, tmp_path):
    def reach(seed):
        after = played(tmp_path / str(seed), games=1000, seed=seed, rules={"spot_points": 2})
        change = by_figure(compared(base, after))["mean_rounds"].change
        return change.high - change.low

    assert reach(base.manifest.seed) < reach(77) / 10


def test_points_are_matched_by_their_values(base, tmp_path):
    before = played(tmp_path / "a", games=20, vary={"players": [4, 3, 2]})
    after = played(tmp_path / "b", games=20, vary={"players": [3, 4]}, rules={"hand_size": 6})
    both = compared(before, after)
    assert [(pair.before, pair.after) for pair in both.pairs] == [(1, 0), (0, 1)]
    assert both.differences == [("hand_size", "5", "6")]
    assert any("left out: 2" in notice for notice in both.notices())
    assert [(pair.before, pair.after) for pair in compared(base, before).pairs] == [(0, 2)]


def test_a_study_is_compared_game_by_game(base, tmp_path):
    parts = [experiment("lost-cities", 20, "lost"), experiment("magic-city", 20, "magic")]
    study = sweep(Study("both", "", parts), tmp_path / "study", Workers(1))
    assert [each.title for each in comparisons(study, study)] == ["Lost Cities", "Magic City"]
    assert "lost has no match" in " ".join(write_comparison(base, study, tmp_path, "").split())


def test_different_games_are_refused(base, tmp_path):
    with pytest.raises(BadInput, match="name two runs of the same game"):
        comparisons(base, played(tmp_path, "lost-cities", 5))


def test_nothing_of_the_users_is_written_over(base, tmp_path):
    (tmp_path / "compare.html").write_text("mine")
    assert write_comparison(base, base, tmp_path, "").endswith("compare-2.html")
    with pytest.raises(BadInput, match="cannot be written to"):
        write_comparison(base, base, tmp_path / "compare.html", "")
    assert (tmp_path / "compare.html").read_text() == "mine"


def test_added_removed_repeated_and_moved_rows():
    def rows(*cells):
        return [{"letters": letters, "points": points} for letters, points in cells]

    before = rows(("AB", 2), ("AB", 2), ("AC", 2), ("AD", 2))
    after = rows(("AC", 2), ("AB", 2), ("AB", 0), ("BC", 3))
    assert list(list_differences("challenges", before, after)) == [
        ("challenges: AB (copy 2), points", "2", "0"),
        ("challenges: AD", "points 2", "(none)"),
        ("challenges: BC", "(none)", "points 3"),
        ("challenges: the order of the rows", "AB first", "AC first"),
    ]
