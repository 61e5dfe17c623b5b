"""`order` under `[tune]`. Passive players' rounds follow the deck alone, so answers are known."""

import itertools
import random
import re
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from experiments.balancing.tuned_files import tuned_toml
from experiments.balancing.tuner import tune
from experiments.commands import balance
from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.order import renamed
from experiments.setup.tune_table import order_of
from tests.support.timer import TIMER, timer

CLASSES = ("pair", "mixed3", "pure3", "mixed4")
COUNTS = "[vary]\nplayers = [2, 3, 4]\n"
# The deck can grow only if three prices rise with it.
LADDER = """
market_deck_size = [24, 40]
challenge_points = {pair = [20, 50], mixed3 = [20, 50], pure3 = [20, %d]}
order = ["market_deck_size <= challenge_points.pair", "challenge_points: pair < mixed3 < pure3"]
"""
PRICES = {"challenge_points": {"pair": 24, "mixed3": 25, "pure3": 27}}


def tuned(rounds, levers, more="", **rules):
    tables = f"{more}[targets]\nmean_rounds = {rounds}\n[tune]\n{levers}"
    return tune(timer(tables, games=600, set=rules), Workers(1)).account


def changes(account):
    return {move.name.removeprefix("challenge_points."): move.value for move in account.changes}


def breaches(line, more="", **rules):
    return order_of(timer(f"{more}[tune]\norder = '{line}'", set=rules)).breaches()


def test_levers_move_together_and_no_further_than_they_must():
    account = tuned([11.5, 12.5], LADDER % 50, **PRICES)
    assert changes(account) == {"market_deck_size": 30, "pair": 30, "mixed3": 31, "pure3": 32}
    assert account.status == "met" and "The order is kept" in account.conclusion


def test_an_order_that_stands_in_the_way_is_kept_and_named():
    account = tuned([11.5, 12.5], LADDER % 29, **PRICES)
    assert changes(account) == {"market_deck_size": 27, "pair": 27, "mixed3": 28, "pure3": 29}
    assert account.status == "missed" and not account.alternatives[0].reached
    assert "stand in the way of mean_rounds" in account.notes[0]
    assert "market_deck_size (30) is above challenge_points.pair" in account.notes[0]


def test_the_order_is_not_blamed_for_a_target_that_is_out_of_reach_anyway():
    account = tuned([50, 60], LADDER % 29, **PRICES)
    assert account.status == "missed" and not any("order" in note for note in account.notes)


@pytest.mark.parametrize("bounds", [[1, 9], [4, 9]])
def test_a_design_that_meets_its_targets_but_breaks_the_order_is_mended(bounds):
    levers = f"challenge_points.pure3 = {bounds}\norder = 'challenge_points: mixed3 < pure3'"
    account = tuned([1, 50], levers, challenge_points={"pure3": 2})
    assert changes(account) == {"pure3": 4}
    assert "breaks the order: challenge_points.mixed3 (3) is not below" in account.notes[0]


def test_an_order_between_player_counts():
    levers = "market_deck_size.each = [24, 40]\norder = 'market_deck_size: 2 > 3 > 4'"
    account = tuned([9.5, 30], levers, COUNTS, market_deck_size=26)
    assert changes(account) == {f"market_deck_size.{n}": 34 - n for n in (2, 3, 4)}


def test_a_class_stands_for_all_its_members():
    line = "challenge_points: pure3 > mixed3 >= pair"
    assert not breaches(line) and not breaches(line, challenge_points={"AB": 3})
    assert breaches(line, challenge_points={"pair": 1, "BA": 4}) == [
        "challenge_points.pair (1 to 4) is above challenge_points.mixed3 (3)"
    ]


def test_it_holds_at_every_player_count_unless_it_names_one():
    rules = {"hand_size": {"2": 5, "3": 5, "4": 2}, "market_deck_size": 26}
    assert breaches("challenge_points.pair < hand_size", COUNTS, **rules) == [
        "challenge_points.pair (2) is not below hand_size (2) at players = 4"
    ]
    assert not breaches("challenge_points.pair < hand_size.3", COUNTS, **rules)


def test_equal_values_and_names_in_quotes():
    line = 'card_points."Landslide Poll" = card_points.Filibuster'
    for points, broken in ((1, 1), (2, 0), (3, 1)):
        rules = {"card_points": {"Landslide Poll": 2, "Filibuster": points}}
        assert len(breaches(line, **rules)) == broken


def test_a_start_is_found_just_when_the_bounds_allow_one():
    luck, found = random.Random(1), set()
    for _ in range(25):
        lows = [luck.randint(1, 5) for _ in CLASSES]
        bounds = [[low, low + luck.randint(0, 4)] for low in lows]
        signs = luck.choices(["<", "<=", ">", "=="], k=3)
        chain = "{} %s {} %s {} %s {}" % tuple(signs)  # noqa: UP031
        levers = "".join(
            f"challenge_points.{c} = {b}\n" for c, b in zip(CLASSES, bounds, strict=True)
        )
        order = order_of(
            timer(f"[tune]\n{levers}order = 'challenge_points: {chain.format(*CLASSES)}'")
        )
        every = itertools.product(*(range(low, high + 1) for low, high in bounds))
        allowed = [values for values in every if eval(chain.format(*values))]
        found.add(bool(allowed))
        if allowed:
            pairs = zip(order.space.levers, order.start(), strict=True)
            assert tuple(lever.values[place] for lever, place in pairs) in allowed
        else:
            with pytest.raises(BadInput, match="cannot both hold"):
                order.start()
    assert found == {True, False}


def test_of_whole_tables_only_those_that_keep_it_are_chosen():
    levers = "challenge_points.choices = [{}, {pair = 9}, {mixed3 = 1}]"
    account = tuned([1, 50], f"{levers}\norder = 'challenge_points: AAA < pair'")
    assert changes(account) == {"challenge_points": {"pair": 9}}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('"challenge_points: pairs < pure3"', "did you mean 'pair'"),
        ('"challenge_points.pair < pure3"', "write challenge_points.pure3"),
        ('"hand_sise < draft_size"', "did you mean 'hand_size'"),
        ('"hand_size =< draft_size"', "not a sign of order"),
        ('"hand_size, draft_size"', "a sign between each two"),
        ('"hand_size < "', "a sign between each two"),
        ('"hand_size < 9"', "give a number as a bound"),
        ('"discard_hand < hand_size"', "not a number"),
        ('"cards < hand_size"', "not a number"),
        ('"hand_size: 2 < 3"', "no point has 3 players"),
        ('"weights.passive.nerve < hand_size"', "no weight"),
        ('"hand_size < draft_size <= hand_size"', "below itself"),
        ('"hand_size < draft_size"', "cannot both hold. At best, hand_size .4. .* Give draft_size"),
    ],
)
def test_validate_names_a_mistakes_line_and_cure(tmp_path, line, words):
    text = f'{TIMER}[tune]\nhand_size = [4, 6]\norder = [\n"challenge_points: AB < AAA",\n{line}\n]'
    (tmp_path / "a.toml").write_text(text)
    done = CliRunner().invoke(balance, ["validate", str(tmp_path / "a.toml")])
    assert done.exit_code == 2 and re.search(f"line 12: tune.order: .*{words}", done.output)


def test_validate_warns_of_a_design_that_breaks_it(tmp_path, caplog):
    levers = "[tune]\nhand_size = [1, 6]\norder = 'hand_size <= draft_size'"
    (tmp_path / "a.toml").write_text(TIMER + levers)
    done = CliRunner().invoke(balance, ["validate", str(tmp_path / "a.toml")])
    assert done.exit_code == 0 and "breaks the order" in caplog.text


def test_an_order_that_is_not_text_or_not_under_tune():
    with pytest.raises(BadInput, match="must be text such as"):
        timer("[tune]\norder = [1, 2]")
    with pytest.raises(BadInput, match=r"goes below the line \[tune\]"):
        timer("[order]\na = 1")


def test_it_is_kept_in_the_tuned_file():
    line = "order = 'challenge_points: pair < pure3'  # Longer pays more."
    given = timer(
        f"[targets]\nmean_rounds = [1, 50]\n[tune]\nhand_size = [4, 6]\n{line}", games=600
    )
    text = tuned_toml(given, Changes(), tune(given, Workers(1)), Path())
    assert line in text and "order" not in tomllib.loads(text)["rules"]
    moved = renamed(["weights: b.json.x < b.json.y"], lambda name: name.replace("b.", "../b."))
    assert moved == ["weights.../b.json.x < weights.../b.json.y"]
