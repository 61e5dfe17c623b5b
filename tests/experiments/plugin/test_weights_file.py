"""A damaged weights file is refused, since it would play badly and say nothing."""

import json
import math

import pytest

from experiments.files.errors import BadInput
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from tests.support.reports import experiment

ROSTER = Roster(GameSource("lost-cities"))
TRAINED = ROSTER.strategy("learned").weights


def loaded(folder, **changes):
    saved = {"format": 1, "game": "lost-cities", "strategy": "default", "weights": {}} | changes
    (folder / "w.json").write_text(json.dumps(saved))
    return ROSTER.including("w.json", folder).strategy("w.json")


def trained(**changes):
    return {"strategy": "learned", "weights": TRAINED | {"network": TRAINED["network"] | changes}}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"weights": {"hope": None}}, "hope must be a number"),
        ({"weights": {"hope": math.nan}}, "hope must be a number"),
        ({"weights": {"hope": 1e300}}, "hope must be a number"),
        ({"weights": {"hope": "1,5"}}, "hope must be a number"),
        ({"weights": {"hurrry": 1}}, "did you mean 'hurry'"),
        ({"strategy": "search", "weights": {"budget": 2.7}}, "budget must be a whole number"),
        ({"strategy": "defualt"}, "did you mean 'default'"),
        ({"strategy": "w.json"}, "names another weights file"),
        ({"hope": 0.1}, "no key 'hope'.*a weight goes in"),
        ({"weights": None}, '"weights" is missing'),
        ({"format": "1"}, '"format" is missing'),
        ({"format": 3, "game": None}, "newer version"),
        ({"game": "magic-city"}, "holds weights for magic-city"),
        (trained(rows=TRAINED["network"]["rows"][:-400]), '"network" is damaged'),
        (trained(slots=TRAINED["network"]["rows"]), "rows do not fit its slots"),
        (trained(point=None), '"network" is damaged'),
        ({"strategy": "learned", "weights": TRAINED | {"training": 1}}, '"training" .* damaged'),
    ],
)
def test_damage_is_named(tmp_path, changes, words):
    with pytest.raises(BadInput, match=rf"w\.json: .*{words}"):
        loaded(tmp_path, **changes)


def test_a_weight_left_out_keeps_its_shipped_value(tmp_path):
    shipped = ROSTER.strategy("default").named_weights
    assert loaded(tmp_path, weights={"hope": 0.1}).named_weights == shipped | {"hope": 0.1}


def test_a_trained_style_keeps_its_switch(tmp_path):
    assert loaded(tmp_path, strategy="staller", weights={"stalls": True}).weights["stalls"]


def test_the_ending_may_be_in_capitals(tmp_path):
    loaded(tmp_path, weights={"hope": 0.1})
    (tmp_path / "w.json").rename(tmp_path / "W.JSON")
    assert ROSTER.including("W.JSON", tmp_path).strategy("W.JSON").weights["hope"] == 0.1


def test_other_json_is_not_called_a_broken_weights_file(tmp_path):
    (tmp_path / "plays.json").write_text('{"games": [], "players": [], "plays": []}')
    with pytest.raises(BadInput, match=r"JSON with the keys \['games', 'players', 'plays'\]"):
        ROSTER.including("plays.json", tmp_path)


@pytest.mark.parametrize(
    ("key", "value", "allowed"),
    [
        ("learned.mixing", -1, "from 0 to 1"),
        ("learned.mixing", 50, "from 0 to 1"),
        ("learned.rarest", 2, "from 0 to 1"),
        ("default.endgame", 7, "from 0 to 1"),
        ("search.budget", -5, "0 or more"),
        ("search.caution", -1.0, "0 or more"),
        ("search.horizon", -1, "0 or more"),
    ],
)
def test_a_value_that_a_weight_cannot_mean_is_refused(key, value, allowed):
    with pytest.raises(BadInput, match=f"must be {allowed}, not {value}"):
        experiment("lost-cities", rules={f"weights.{key}": value})


def test_a_file_keeps_what_training_left_in_it(tmp_path):
    loaded(tmp_path, strategy="search", weights={"caution": -0.1})
    with pytest.raises(BadInput, match="budget must be 0 or more"):
        loaded(tmp_path, strategy="search", weights={"budget": -1})


@pytest.mark.parametrize("name", ["search", "learned", "random"])
def test_our_names_go_only_to_players_of_their_kind(name):
    assert name in experiment("lost-cities", weights={name: {"from": name}}).roster.named
    with pytest.raises(BadInput, match=f"such as my-{name}"):
        experiment("lost-cities", weights={name: {"from": "gambler"}})
