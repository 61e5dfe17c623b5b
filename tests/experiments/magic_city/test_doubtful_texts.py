"""A text that a designer may mean in two ways is refused, and a stored one keeps its meaning."""

import json
import shutil

import pytest

from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput
from experiments.files.lists import named_list, shipped_list
from experiments.files.sheets import read_list
from experiments.magic_city.lists import CARDS, WORKER_SPOTS
from experiments.store.manifest import read_manifest
from simulator.cards.reading import clarified
from simulator.magic_city.effects import read_agenda, read_effect
from tests.conftest import ROOT

# Each with the two ways to write it, and a clear text for what release 2 played.
UNCLEAR = [
    (
        "Discard 1. If you do, score 3.",
        ("you discard 1", "each opponent must discard 1"),
        "each opponent discards 1; if you do: score 3",
    ),
    (
        "Draw 2, then discard 1.",
        ("you discard 1", "each opponent must discard 1"),
        "draw 2; each opponent discards 1",
    ),
    (
        "discard 1 per worker and draw 1",
        ("you discard 1 per worker", "each opponent must discard 1 per worker"),
        "each opponent discards 1 per worker you have; draw 1",
    ),
    (
        "Each player scores 1 point per worker",
        tuple(f"each player scores 1 point per {whose} worker" for whose in ("their", "your")),
        "every player scores 1 per worker you have",
    ),
    (
        "When trashed: Draw 1 card. Score 2 points.",
        ("then score 2 points", "when played: score 2 points"),
        "score 2; when trashed: draw 1",
    ),
    (
        "In reserve: immune\nDiscount 1",
        ("in reserve: discount 1", "when played: discount 1"),
        "discount 1; in reserve: immune",
    ),
    (
        "Pay 1 card: Draw 2. Score 1.",
        ("pay 1 card: draw 2 and score 1", "pay 1 card: draw 2; score 1"),
        "pay 1 card: draw 2\nscore 1",
    ),
    (
        "Draw up to 6 cards",
        ("draw up to 6 more cards", "draw until you have 6 in hand"),
        "draw up to 6 extra cards",
    ),
    (
        "Each opponent loses 1 if behind",
        ("if behind: each opponent loses 1",),
        "each opponent loses 1 if you are behind",
    ),
]


@pytest.mark.parametrize(("text", "ways", "played"), UNCLEAR)
def test_it_is_refused_with_each_way_to_write_it(text, ways, played):
    with pytest.raises(ValueError) as refusal:
        read_effect(text)
    assert all(repr(way) in str(refusal.value) for way in ways)
    assert read_effect(clarified(read_effect, text)) == read_effect(played)


@pytest.mark.parametrize(
    ("kind", "sheet"),
    [
        (CARDS, "name,type,points,effect\nRiot,B,0,discard 1\n"),
        (WORKER_SPOTS, "spot,effect\nRiot,discard 1\n"),
    ],
)
def test_a_sheet_names_the_cell(kind, sheet, tmp_path):
    (tmp_path / "list.csv").write_text(sheet)
    with pytest.raises(BadInput, match=r"row 2, .*effect.*'you discard 1'"):
        read_list(tmp_path / "list.csv", kind, SheetOptions())


def test_a_clear_text_gets_no_warning():
    assert not list(CARDS.doubts({"effect": "you draw 2 and discard 1"}))


def test_a_starter_list_of_an_earlier_release_is_the_deck_with_engines():
    rows = read_list(ROOT / "tests/data/format-1/cards.csv", CARDS, SheetOptions())
    assert rows == shipped_list(CARDS, "engines").rows


def test_a_stored_run_keeps_the_meaning_of_its_texts(tmp_path):
    shutil.copytree(ROOT / "tests/data/format-1/magic-city", tmp_path / "run")
    stored = json.loads((path := tmp_path / "run/manifest.json").read_bytes())
    (cards,) = stored["lists"]["cards"].values()
    for row, (text, _, _) in zip(cards["rows"], UNCLEAR, strict=False):
        row["effect"] = text
    stored["rules"]["card_effect"] = {"Hex": "discard 2"}
    path.write_text(json.dumps(stored | {"format": 2}))

    rules = read_manifest(path).rules
    assert read_effect(rules["card_effect"]["Hex"]) == read_effect("each opponent discards 2")
    kept = named_list(CARDS, "run", tmp_path, SheetOptions()).rows
    for card, (_, _, played) in zip(kept, UNCLEAR, strict=False):
        assert read_effect(card.effect) == read_effect(played)


@pytest.mark.parametrize("read", [read_effect, read_agenda])
def test_a_type_alone_is_refused_at_the_election(read):
    with pytest.raises(ValueError, match="magic owned"):
        read("at the election: score 2 per magic")
