"""An experiment gives checked points, or every mistake at once."""

import json
import re

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.commands.options import changes_of
from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput
from experiments.files.sheets import read_list, write_list
from experiments.magic_city.lists import CARDS
from experiments.setup.experiment_file import ExperimentFile
from experiments.setup.study import load_experiment
from experiments.store.manifest import manifest_of
from simulator.magic_city.settings import Card, MagicCity

GAME = 'game = "magic-city"\n'
NAMES = [
    "Snap Poll",
    "St. Mark",
    "Rich, Famous",
    'The "Boss"',
    "Thieves' Den",
    "7",
    "1984",
    "A: B=C",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("design")
    cards = [Card(name=name, type="A", points=1) for name in NAMES]
    cards += read_list(CARDS.shipped, CARDS, SheetOptions())
    (folder / "cards.csv").write_text(write_list(cards))
    return folder


@pytest.fixture(scope="module")
def load(folder):
    def load(text, **options):
        (folder / "e.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_experiment(str(folder / "e.toml"), changes_of(options))

    return load


def cards_called(name, experiment):
    every = (point.settings(experiment.roster.game).designs for point in experiment.points)
    return [card for designs in every for card in designs if card.name == name]


@pytest.mark.parametrize("name", NAMES)
def test_a_card_is_changed_by_its_name_in_a_file_or_an_option(load, name):
    start, key = GAME + '[rules]\ncards = "cards.csv"\n', json.dumps(name)
    typed = f"'{name}'" if "=" in name else name
    in_file = load(
        f'{start}card_copies.{key} = 4\ncard_effect.{key} = "draw 1; play 1"\n'
        f"[vary]\ncard_points.{key} = [2, 3]"
    )
    by_option = load(
        start,
        set=[f"card_copies.{typed}=4", f"card_effect.{typed}=draw 1; play 1"],
        vary=[f"card_points.{typed}=2,3"],
    )
    expected = [
        Card(name=name, type="A", points=points, copies=4, effect="draw 1; play 1")
        for points in (2, 3)
    ]
    assert cards_called(name, in_file) == cards_called(name, by_option) == expected


def test_effects_challenges_and_whole_lists_can_be_varied(load):
    effects = load(GAME, vary=["card_effect.Hex=,draw 1; play 1,'score 2'"])
    assert [card.effect for card in cards_called("Hex", effects)] == [
        "",
        "draw 1; play 1",
        "score 2",
    ]
    lists = load(GAME + '[vary]\ncards = ["shipped", "cards.csv"]\nchallenge_points.CBA = [9]')
    every = [point.settings(lists.roster.game) for point in lists.points]
    assert [len(each.cards) for each in every] == [60, 60 + len(NAMES)]
    assert all(dict(each.priced_challenges)["ABC"] == 9 for each in every)


def test_a_list_is_the_stand_in_while_most_of_it_is(load, folder):
    (folder / "own.csv").write_text(write_list([Card(name="Hex", type="C", copies=60)]))
    lists = load(GAME + '[vary]\ncards = ["cards.csv", "own.csv"]')
    assert [point.rules["cards"].stand_in for point in lists.points] == [True, False]


def test_every_mistake_is_told_at_once_with_its_line(load):
    text = """game = "magic-city"
gmaes = 10
strategies = ["rushr"]
[rules]
hand_sise = 4
seed = 3
draft_size = 2024-01-01
card_points.Filibustr = 2
[vary]
market_deck_size = [60, 130]
"""
    with pytest.raises(BadInput) as refusal:
        load(text)
    expected = {2: "'games'", 3: "'rusher'", 5: "'hand_size'", 6: "above the first", 7: "a date"}
    expected |= {
        8: "'Filibuster'",
        10: "only 120 copies; lower it or add cards (at market_deck_size = 130)",
    }
    assert len(refusal.value.mistakes) == len(expected)
    for line, words in expected.items():
        assert any(f"line {line}: " in each and words in each for each in refusal.value.mistakes)


def test_a_list_that_cannot_be_read_is_not_blamed_on_its_cards(load):
    with pytest.raises(BadInput, match=r"did you mean 'cards\.csv'") as refusal:
        load(GAME + '[rules]\ncards = "card.csv"\ncard_points.1984 = 2')
    assert len(refusal.value.mistakes) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("game = \u201cmagic-city\u201d", "straight quotes"),
        ("game = magic-city", "put text in quotes"),
        (GAME + "games = 100,000", "100_000"),
        (GAME + '[rules]\ncards = "C:\\Users\\cards.csv"', "write a path with /"),
        (GAME + "[rules]\ncard_points.Snap Vote = 1", "a name with spaces in quotes"),
        (GAME + "players = 3", "below a line [rules]"),
        (GAME + "[targets]\nmean_rounds = [nan, 3]", "nan is not a number"),
        (GAME + "[rules]\nelection_window = 0x" + "f" * 5000, "over the limit of 9,223"),
        (GAME + "[tune]\nx = " + "[" * 30 + "]" * 30, "limit of 10 levels"),
        (GAME + "#" * 500_000, "limit of 500,000 characters"),
        (GAME + "".join(f"k{n} = 1\n" for n in range(5000)), "limit of 5,000 keys"),
        (GAME + "[vary]\nspot_points = {from = 0, to = 99999}", "limit of 10,000 points"),
        (GAME + '[rules]\ncards = "cards.csv"\n[sheets.cards]\ncolumns.nmae = "Nom"', "'name'"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_refusal_names_the_cure_or_the_limit(load, text, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        load(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_experiment_reads_however_it_was_saved(load, encoding):
    text = 'game\u00a0= "magic-city"\r\ntitle = "Cité"\r\n'
    assert load(text.encode(encoding)).file.title == "Cité"


RULES = [*MagicCity.model_fields, "card_points.Hex", "cards.3", "weights.default.x", "strategies"]
WORDS = [*RULES, "from", "to", "step", "2", "3", "default", "Hex", "sheet", "columns", "weights"]
TEXTS = st.one_of(
    st.sampled_from([*WORDS, "all", "skill", "cards.csv", "a\0.py:f", "x.json", "", ".", "/"]),
    st.text(max_size=6),
)
VALUES = st.recursive(
    st.one_of(TEXTS, st.integers(-2, 12), st.integers(), st.floats(), st.booleans(), st.dates()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)
TABLES = st.dictionaries(st.sampled_from(RULES) | TEXTS, VALUES, max_size=2)


def points_or_refusal(load, text, **options):
    try:
        experiment = load(text, **options)
    except BadInput as refusal:
        assert refusal.mistakes
        return
    manifest = json.loads(json.dumps(manifest_of(experiment, [experiment.series]).model_dump()))
    assert len(manifest["series"]["games"]["cases"]) == len(experiment.points) > 0


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.dictionaries(st.sampled_from(list(ExperimentFile.model_fields)), VALUES | TABLES, max_size=2)
)
def test_any_value_for_any_key_gives_points_or_a_refusal(load, content):
    points_or_refusal(load, tomlkit.dumps({"game": "magic-city"} | content))


@pytest.mark.slow
@settings(max_examples=400)
@given(st.sampled_from(["rules", "vary", "weights", "sheets"]), TABLES, st.booleans())
def test_any_table_gives_points_or_a_refusal(load, name, table, listed):
    table = {key: [value] for key, value in table.items()} if listed else table
    points_or_refusal(load, tomlkit.dumps({"game": "magic-city", name: table}))


@settings(max_examples=200)
@given(st.sampled_from(["set", "vary"]), TEXTS, st.text("019.,:-[]{}\"'=e#\n\0 n", max_size=7))
def test_any_option_gives_points_or_a_refusal(load, option, key, value):
    points_or_refusal(load, GAME, **{option: [f"{key}={value}"]})


@given(st.binary(max_size=40))
def test_any_bytes_give_points_or_a_refusal(load, data):
    points_or_refusal(load, GAME.encode() + data)


def test_a_backslash_in_a_path_is_named_as_the_cause(load):
    with pytest.raises(BadInput, match=r"line 3: rules\.cards: .*write a path with /"):
        load(GAME + '[rules]\ncards = "sheets\\new.csv"')


def test_a_mistake_is_placed_at_its_own_key_and_not_at_a_namesake(load):
    text = GAME + 'title = """\nhand_size = 1\n"""\n[vary]\nplayers = [2]\n[rules]\n# hand_size =\n'
    with pytest.raises(BadInput) as refusal:
        load(text + 'card_points = {Nobody = 1}\n"hand_size" = 0\n')
    assert "line 10: rules.hand_size" in str(refusal.value)
